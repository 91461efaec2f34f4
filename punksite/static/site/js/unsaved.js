// Whether leaving this page would lose something: typed text, or a secret that is shown only once.

const CHOICES = ["checkbox", "radio", "range"];

/** @type {Set<HTMLInputElement | HTMLTextAreaElement>} */
const typedIn = new Set();

/** A search or a filter is typed again in a moment, and holds nobody back. @param {HTMLInputElement | HTMLTextAreaElement} field */
const isSearch = (field) => field.type === "search" || Boolean(field.closest("[role=search], form[method=get]"));

document.addEventListener("input", ({ target }) => {
  const takesText = target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && !CHOICES.includes(target.type));
  if (takesText && !isSearch(target)) typedIn.add(target);
});

export function hasUnsaved() {
  // A form that came back with errors holds what was typed as its defaults.
  const held = document.querySelector(".secret, [data-unsaved], form[method=post] [aria-invalid=true]");
  return Boolean(held) || [...typedIn].some((field) => field.isConnected && field.value !== field.defaultValue);
}

/** Makes a link open a new tab whenever this one has something to lose. @param {HTMLElement} link */
export function keepUnsaved(link) {
  link.addEventListener("click", () => {
    if (hasUnsaved()) link.setAttribute("target", "_blank");
    else link.removeAttribute("target");
  });
}
