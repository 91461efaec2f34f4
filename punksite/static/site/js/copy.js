// Copying text to the clipboard.
import { el, toast } from "./dom.js";

/**
 * Copies `text` and says so. Where the browser refuses, the text is left selected in a field after `button`.
 * Call it straight from a click: browsers allow copying only then.
 * @param {string} text
 * @param {HTMLElement} button The button that was pressed.
 * @param {string} [message] What to say once the text is copied.
 */
export async function copyText(text, button, message = gettext("Copied.")) {
  document.getElementById("text-to-copy")?.remove();
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // There is no clipboard API over plain HTTP, which is how a club's own network serves the site.
    if (!copyBySelecting(text, button)) {
      toast(gettext("It is selected. Copy it by hand."));
      return;
    }
  }
  toast(message);
}

/**
 * @param {string} text
 * @param {HTMLElement} button
 */
function copyBySelecting(text, button) {
  // A textarea, since an input drops line breaks. Beside the button, since a modal dialog makes the rest inert.
  const field = el("textarea", { id: "text-to-copy", readonly: true, rows: 2, "aria-label": gettext("Text to copy") }, text);
  button.after(field);
  field.focus();
  field.setSelectionRange(0, field.value.length);
  if (!document.execCommand("copy")) return false;
  field.remove();
  button.focus();
  return true;
}

/** Makes each `<button data-copy="ID" hidden>` appear, and copy the value or text of the element with that id. */
export function offerCopying() {
  const show = () => {
    for (const button of document.querySelectorAll("[data-copy]")) button.removeAttribute("hidden");
  };
  show();
  document.addEventListener("live:updated", show);
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("[data-copy]");
    if (!(button instanceof HTMLElement)) return;
    const source = document.getElementById(button.dataset.copy ?? "");
    const isField = source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement;
    if (source) copyText(isField ? source.value : source.textContent, button);
  });
}
