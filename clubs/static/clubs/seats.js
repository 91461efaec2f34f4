// Lets players be tapped into the rows of a seats form, which otherwise takes typed names.
import { el, fill } from "../site/js/dom.js";

const MOST_NAMES = 14;

/** @param {string} name */
const plain = (name) => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/đ|dj/g, "d");

export class Seats {
  /**
   * @param {HTMLFormElement} form
   * @param {string[]} lastTable The names that are offered first.
   */
  constructor(form, lastTable) {
    this.form = form;
    this.lastTable = lastTable;
    const options = [...form.querySelectorAll("datalist option")].map((option) => option.getAttribute("value") ?? "");
    this.names = [...new Set([...lastTable, ...options])];
    this.rows = [...form.querySelectorAll(".seat-row")].map((row) => {
      const [name, number] = row.querySelectorAll("input");
      name.readOnly = true;
      name.tabIndex = -1;
      name.removeAttribute("list");
      return { row: /** @type {HTMLElement} */ (row), name, number };
    });
    this.buttons = el("div", { class: "picker-names", role: "group", "aria-label": gettext("Who played?") });
    const find = gettext("Find a member");
    this.search = el("input", { type: "search", placeholder: find, "aria-label": find, autocomplete: "off" });
    this.search.hidden = this.names.length <= MOST_NAMES;
    this.search.addEventListener("input", () => this.draw());

    const box = /** @type {HTMLElement} */ (form.querySelector(".seats"));
    box.replaceChildren(...this.rows.map(({ row }) => row));
    const hint = el("p", { class: "muted" }, gettext("Tap who played, then type their points."));
    box.before(el("div", { class: "picker" }, hint, this.buttons, this.search));
    form.addEventListener("keydown", (event) => this.#onEnter(event));
    form.addEventListener("change", () => this.#label());
  }

  /** Shows the rows that are in use, and the names to choose from. */
  draw() {
    for (const { row, name } of this.rows) row.hidden = !name.value;
    const seated = this.#seated().map(({ name }) => name.value);
    const wanted = plain(this.search.value.trim());
    const found = this.names.filter((name) => plain(name).includes(wanted)).slice(0, MOST_NAMES);
    const shown = [...new Set([...found, ...(wanted ? [] : seated)])];
    const buttons = shown.map((name) => this.#button(name, [name], { "aria-pressed": String(seated.includes(name)) }));
    if (!wanted && this.lastTable.length) {
      const again = this.#button(gettext("Same as last game"), this.lastTable, { class: "picker-again" });
      buttons.unshift(again);
    }
    this.buttons.replaceChildren(...buttons);
    if (!found.length) this.buttons.append(gettext("No member has such a name."));
    this.#label();
  }

  #seated() {
    return this.rows.filter(({ name }) => name.value);
  }

  /**
   * @param {string} text
   * @param {string[]} names One player to add or take away, or a whole table.
   * @param {Record<string, string>} attributes
   */
  #button(text, names, attributes) {
    const button = el("button", { type: "button", ...attributes }, text);
    button.addEventListener("click", () => {
      const seated = this.#seated().map(({ name }) => name.value);
      const whole = !attributes["aria-pressed"];
      const toggled = seated.includes(text) ? seated.filter((name) => name !== text) : [...seated, text];
      this.#seat(whole ? names : toggled);
      if (whole) this.rows[0].number.focus();
      else [...this.buttons.children].find((other) => other.textContent === text)?.focus({ preventScroll: true });
    });
    return button;
  }

  /** @param {string[]} names */
  #seat(names) {
    const numbers = new Map(this.rows.map(({ name, number }) => [name.value, number.value]));
    this.rows.forEach(({ row, name, number }, index) => {
      name.value = names[index] ?? "";
      number.value = (name.value && numbers.get(name.value)) || "";
      for (const error of row.querySelectorAll(".errorlist")) error.remove();
      for (const input of [name, number]) input.removeAttribute("aria-invalid");
    });
    this.search.value = "";
    this.draw();
    this.form.dispatchEvent(new Event("input"));
  }

  #label() {
    const places = new FormData(this.form).get("by") === "places";
    const sentence = places ? gettext("Place: %(name)s") : gettext("Points: %(name)s");
    for (const { name, number } of this.rows) number.setAttribute("aria-label", fill(sentence, { name: name.value }));
  }

  /**
   * Enter takes the first name found, or goes on to the next number. After the last number it saves.
   * @param {KeyboardEvent} event
   */
  #onEnter(event) {
    if (event.key !== "Enter") return;
    const numbers = this.#seated().map(({ number }) => number);
    const at = numbers.indexOf(/** @type {HTMLInputElement} */ (event.target));
    if (event.target === this.search) {
      event.preventDefault();
      if (this.search.value.trim()) this.buttons.querySelector("[aria-pressed=false]")?.click();
      this.search.focus();
    } else if (at >= 0 && at < numbers.length - 1) {
      event.preventDefault();
      numbers[at + 1].focus();
    }
  }
}
