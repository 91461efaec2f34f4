// The slow games that wait for the player's move: their number in the header, and the way to the next.
import { fill, setText } from "./dom.js";

/**
 * @typedef {object} Table
 * @property {string} id
 * @property {string} status
 * @property {boolean} slow
 * @property {string} deadline
 * @property {{seat: number | null, waiting: number[]} | null} view
 */

/** The deadline of each, by the table's address. @type {Map<string, number>} */
const waiting = new Map();

/** Takes note of the newest state of some of the player's tables. @param {Table[]} tables */
export function noteTurns(tables) {
  for (const { id, status, slow, deadline, view } of tables) {
    const mine = slow && status === "playing" && view?.waiting.some((seat) => seat === view.seat);
    if (mine) waiting.set(`/tables/${id}/`, Date.parse(deadline));
    else waiting.delete(`/tables/${id}/`);
  }
  drawCount();
  drawNext();
}

/** Takes note of all the player's tables. @param {Table[]} tables */
export function noteAllTurns(tables) {
  waiting.clear();
  noteTurns(tables);
}

function drawCount() {
  const [link, count] = [document.getElementById("waiting-moves"), waiting.size];
  if (!link) return;
  const words = fill(ngettext("%(count)s game waits for your move", "%(count)s games wait for your move", count), { count });
  link.hidden = !count;
  link.title = words;
  link.setAttribute("aria-label", words);
  setText(document.getElementById("turn-count"), count);
}

function drawNext() {
  const others = [...waiting].filter(([path]) => path !== location.pathname).sort((a, b) => a[1] - b[1]);
  for (const link of document.querySelectorAll("a[data-next-game]")) {
    link.toggleAttribute("hidden", !others.length);
    if (!others.length) continue;
    link.setAttribute("href", others[0][0]);
    link.classList.toggle("primary", !waiting.has(location.pathname));
    setText(link, fill(gettext("Next game (%(count)s)"), { count: others.length }));
  }
}
