// Tells a player, on any page, that a table of theirs needs them, and takes them to one that has just started.
import { el, setText, toast } from "./dom.js";
import { recall, remember } from "./storage.js";

// With more time than this for a move, nobody needs fetching.
const SLOW_SECONDS = 600;
// A tab in the background waits longer, so that the one in front goes first.
const [GO_MS, GO_HIDDEN_MS] = [3500, 6000];

const calls = new Map();
const dismissed = new Set();
let edited = null;

document.addEventListener("input", (event) => (edited = event.target.form ?? edited));

const tableUrl = (table) => `/tables/${table.id}/`;

const visited = (id) => recall("visited", []).includes(id);

/** A player is taken to a table once at most, whichever tab does it. Answers whether that could be noted. */
export const markVisited = (id) => visited(id) || remember("visited", [...recall("visited", []), id].slice(-100));

const busy = () => Boolean(edited?.isConnected || document.querySelector("[data-playing], dialog[open]"));

function withdraw(id) {
  clearInterval(calls.get(id)?.timer);
  calls.get(id)?.node.remove();
  calls.delete(id);
}

/** Shows the call. If `fetching`, goes to the table once the player has not been busy for a moment. */
function call(table, text, fetching) {
  const go = el("a", { class: "button primary small", href: tableUrl(table) }, gettext("Go to the table"));
  const stay = el("button", { class: "button small", type: "button" }, gettext("Not now"));
  stay.addEventListener("click", () => {
    markVisited(table.id);
    dismissed.add(table.id);
    withdraw(table.id);
  });
  const node = toast(text, { actions: [go, stay], seconds: null });
  let freeSince = performance.now();
  const tick = () => {
    const going = fetching && !busy() && !visited(table.id);
    setText(node.firstChild, going ? `${text} ${gettext("Taking you there…")}` : text);
    if (!going) freeSince = performance.now();
    if (performance.now() - freeSince < (document.hidden ? GO_HIDDEN_MS : GO_MS)) return;
    // Where the visit can't be noted, every page would send the player back again.
    fetching = false;
    if (markVisited(table.id)) location.assign(tableUrl(table));
  };
  tick();
  calls.set(table.id, { node, timer: setInterval(tick, 250) });
}

/** Takes note of the newest state of one of the player's tables. */
export function summon(table) {
  const { id, view } = table;
  const playing = table.status === "playing" && view?.seat != null;
  if (!playing || location.pathname === tableUrl(table)) withdraw(id);
  else if (!calls.has(id) && !dismissed.has(id)) {
    const slow = table.move_seconds > SLOW_SECONDS;
    if (!visited(id) && (table.tournament || view.turn === 1)) {
      call(table, table.tournament ? gettext("Your tournament table is ready.") : gettext("Your table is ready."), !slow);
    } else if (!slow && !view.move) {
      call(table, gettext("It is your move in a running game."), false);
    }
  }
}

/** Takes note of all the player's tables. */
export function summonAll(tables) {
  for (const id of calls.keys()) if (!tables.some((table) => table.id === id)) withdraw(id);
  for (const table of tables) summon(table);
}
