// Refuses a file that is too large here, before it is sent for the site to refuse.
import { el } from "../site/js/dom.js";

const input = document.querySelector("input[type=file]");
const error = el("ul", { class: "errorlist" });
input.after(el("div", { role: "alert" }, error));

input.addEventListener("change", () => {
  const tooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
  error.replaceChildren(...(tooLarge ? [el("li", {}, input.dataset.tooLarge)] : []));
  if (tooLarge) input.value = "";
});
