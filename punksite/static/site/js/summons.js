// Tells a player, on any page, that a table of theirs needs them, and takes them to one that has just started.
import { el, toast } from "./dom.js";
import { recall, remember } from "./storage.js";

// With more time than this for a move, nobody needs fetching.
const SLOW_SECONDS = 600;
// A tab in the background waits longer, so that the one in front goes first.
const [GO_MS, GO_HIDDEN_MS] = [3500, 6000];

const calls = new Map();
const dismissed = new Set();
let edited = null;

document.addEventListener("input", (event) => (edited = event.target.form ?? edited));

export const tableUrl = (table) => `/tables/${table.id}/`;

const visited = (id) => recall("visited", []).includes(id);

/** A player is taken to a table once at most, whichever tab does it. Answers whether that could be noted. */
export const markVisited = (id) => visited(id) || remember("visited", [...recall("visited", []), id].slice(-100));

const busy = () => Boolean(edited?.isConnected || document.querySelector("[data-playing], dialog[open]"));

function withdraw(id) {
  clearTimeout(calls.get(id)?.timer);
  calls.get(id)?.node.remove();
  calls.delete(id);
}

/** Takes note of the newest state of one of the player's tables. */
export function summon(table) {
  const { id, view } = table;
  const playing = table.status === "playing" && view?.seat != null;
  if (!playing || location.pathname === tableUrl(table)) return withdraw(id);
  if (calls.has(id) || dismissed.has(id)) return undefined;

  const slow = table.move_seconds > SLOW_SECONDS;
  const ready = !visited(id) && Boolean(table.tournament || view.turn === 1);
  if (!ready && (slow || view.move)) return undefined;

  const going = ready && !slow && !busy();
  let text = ready ? gettext("Your table is ready.") : gettext("You are in a game that is running.");
  if (ready && table.tournament) text = gettext("Your tournament table is ready.");
  const go = el("a", { class: "button primary small", href: tableUrl(table) }, gettext("Go to the table"));
  const stay = el("button", { class: "button small", type: "button" }, going ? gettext("Stay here") : gettext("Not now"));
  stay.addEventListener("click", () => {
    markVisited(id);
    dismissed.add(id);
    withdraw(id);
  });
  const node = toast(going ? `${text} ${gettext("Taking you there…")}` : text, { actions: [go, stay], seconds: null });
  const leave = () => {
    if (visited(id)) withdraw(id);
    else if (!busy() && markVisited(id)) location.assign(tableUrl(table));
    else node.firstChild.textContent = text;
  };
  return calls.set(id, { node, timer: going ? setTimeout(leave, document.hidden ? GO_HIDDEN_MS : GO_MS) : 0 });
}

/** Takes note of all the player's tables. */
export function summonAll(tables) {
  for (const id of calls.keys()) if (!tables.some((table) => table.id === id)) withdraw(id);
  for (const table of tables) summon(table);
}
