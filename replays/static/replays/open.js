// A file of more games than the site takes at once is cut up here, and only the chosen part is sent.
import { el, fill } from "../site/js/dom.js";

// Small enough that even the shortest games stay under the number that one page lists.
const PART_BYTES = 500_000;
const [NEWLINE, BRACE] = [0x0a, 0x7b];

const input = document.querySelector("input[type=file]");
const error = el("ul", { class: "errorlist" });
const choice = el("select", { id: "part" });
const chooser = el("div", { class: "field", hidden: true }, el("label", { for: "part" }, gettext("This file is large. Choose the part to open.")), choice);
input.after(el("div", { role: "alert" }, error, chooser));
let parts = [];

/** The file in parts that each begin with a record at the start of a line, or none if it can't be cut so. */
async function cut(file) {
  const found = [];
  let rest = file;
  while (rest.size > PART_BYTES) {
    const bytes = new Uint8Array(await rest.slice(0, PART_BYTES).arrayBuffer());
    const end = bytes.findLastIndex((byte, at) => byte === BRACE && bytes[at - 1] === NEWLINE);
    if (end < 0) return [];
    found.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...found, rest];
}

async function look() {
  const [file] = input.files;
  const large = file?.size > Number(input.dataset.mostBytes);
  const found = large ? await cut(file) : [];
  if (input.files[0] !== file) return;
  parts = found;
  const count = parts.length;
  choice.replaceChildren(...parts.map((_, at) => el("option", {}, fill(gettext("Part %(number)s of %(count)s"), { number: at + 1, count }))));
  // A download is oldest first, and the newest games are the likeliest to be wanted.
  choice.selectedIndex = count - 1;
  chooser.hidden = !count;
  error.replaceChildren(...(large && !count ? [el("li", {}, input.dataset.tooLarge)] : []));
  if (large && !count) input.value = "";
}

input.addEventListener("change", look);
// Going back to the page brings the chosen file back, with no change event.
addEventListener("pageshow", (event) => !event.persisted && look());
input.form.addEventListener("formdata", ({ formData }) => {
  if (parts.length) formData.set(input.name, parts[choice.selectedIndex], input.files[0].name);
});
