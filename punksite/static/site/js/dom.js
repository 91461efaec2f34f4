// Building elements without innerHTML, so that users' text stays text.

/** el("a", {class: "button", href}, "Text", child). Attributes and children that are null or false are left out. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

/** Fills the named placeholders of a translated sentence. */
export const fill = (sentence, values) => interpolate(sentence, values, true);

/** Leaves equal text alone, so that a live region does not repeat itself. */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * A message over the page. It goes after `seconds`, or with null when the caller removes it.
 * @param {string} text
 * @param {{actions?: HTMLElement[], seconds?: number | null}} options
 */
export function toast(text, { actions = [], seconds = 5 } = {}) {
  const node = el("div", { class: "toast" }, el("p", {}, text), actions.length ? el("div", { class: "cluster" }, actions) : []);
  document.getElementById("toasts").append(node);
  if (seconds) setTimeout(() => node.remove(), seconds * 1000);
  return node;
}
