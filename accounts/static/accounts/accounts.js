// Conveniences for the account pages, all of which work without them.
import { el, fill } from "../site/js/dom.js";

function offerBrowserZone(button) {
  const select = document.getElementById(button.dataset.offerZone);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const option = [...select.options].find(({ value }) => value === zone);
  if (!option) return;
  const update = () => (button.parentElement.hidden = select.value === zone);
  button.textContent = fill(gettext("Use %(zone)s"), { zone: option.text });
  button.addEventListener("click", () => {
    select.value = zone;
    select.focus();
    update();
  });
  select.addEventListener("change", update);
  update();
}

// A new password is typed only once, so it can be looked at instead.
function offerToShow(input) {
  const box = el("input", { type: "checkbox" });
  box.addEventListener("change", () => (input.type = box.checked ? "text" : "password"));
  input.form.addEventListener("submit", () => (input.type = "password"));
  input.parentElement.append(el("label", { class: "check password-toggle" }, box, gettext("Show what I type")));
}

// A second click would be refused as a repeat, and hide the code or token that the first one made.
function submitOnce(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 5000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

document.querySelectorAll("[data-offer-zone]").forEach(offerBrowserZone);
document.querySelectorAll("[autocomplete=new-password]").forEach(offerToShow);
document.querySelectorAll("main form").forEach(submitOnce);
document.querySelector("main [aria-invalid=true]")?.focus();
