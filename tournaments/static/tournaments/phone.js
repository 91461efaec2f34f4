// Narrows a room's list of names to what is typed.
import { hall } from "./hall.js";

const search = document.getElementById("search");

if (search instanceof HTMLInputElement) {
  const narrow = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of hall.querySelectorAll("li[data-plain]")) {
      const name = `${row.querySelector("a")?.textContent?.toLowerCase()} ${row.getAttribute("data-plain")}`;
      row.toggleAttribute("hidden", !words.every((word) => name.includes(word)));
    }
  };
  search.addEventListener("input", narrow);
  hall.addEventListener("live:updated", narrow);
}
