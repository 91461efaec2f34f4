// What the table page's modules share.
import { el, toast } from "../../site/js/dom.js";
import { recall, remember } from "../../site/js/storage.js";

export const part = (id) => document.getElementById(id);

/** Says something to a screen reader, after whatever it is already saying. */
export function announce(text) {
  const log = part("announcements");
  log.append(el("p", {}, text));
  if (log.children.length > 8) log.firstChild.remove();
}

/** Runs a button's request once at a time, and shows a refusal. */
export function onPress(button, action) {
  button.addEventListener("click", async () => {
    if (button.getAttribute("aria-disabled") === "true") return;
    button.setAttribute("aria-disabled", "true");
    try {
      await action();
    } catch (error) {
      toast(error.message);
    } finally {
      button.removeAttribute("aria-disabled");
    }
  });
}

/** A checkbox whose state this browser remembers. */
export function option(name, onChange = () => {}) {
  const box = part(`option-${name}`);
  box.checked = recall(`option.${name}`, box.defaultChecked);
  box.addEventListener("change", () => {
    remember(`option.${name}`, box.checked);
    onChange(box.checked);
  });
  return box;
}

/** Gives a function that is true when its arguments differ from those of the call before. */
export function changes() {
  let last;
  return (...values) => last !== (last = JSON.stringify(values));
}
