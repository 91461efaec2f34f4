// Offers only the table sizes that the variant has, and only as many bots as leave the player a seat.
const form = document.getElementById("new-table");
const variants = JSON.parse(document.getElementById("variants").textContent);

function offer(radios, allowed) {
  const offered = [...radios].filter((radio) => allowed(Number(radio.value)));
  for (const radio of radios) radio.closest("div").hidden = !offered.includes(radio);
  if (offered.length && !offered.some((radio) => radio.checked)) offered.at(-1).checked = true;
}

function update() {
  const { variant, players, bots, rated } = form.elements;
  const chosen = variants[variant.value];
  if (!chosen) return;
  document.getElementById("variant-description").textContent = chosen.description;
  offer(players, (count) => chosen.players.includes(count));
  offer(bots, (count) => count < Number(players.value));
  document.getElementById("level").hidden = bots.value === "0";
  if (rated) rated.closest(".field").hidden = !chosen.rated;
}

form.addEventListener("change", update);
update();
