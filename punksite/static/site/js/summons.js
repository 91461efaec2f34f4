// Tells a player, on any page, that a table of theirs needs them, and takes them to one that has just started.
import { cueTitle, soundCall } from "./cues.js";
import { el, setText, toast } from "./dom.js";
import { recall, remember } from "./storage.js";
import { hasUnsaved, keepUnsaved } from "./unsaved.js";

// A tab in the background waits longer, so that the one in front goes first.
const [GO_MS, GO_HIDDEN_MS] = [3500, 6000];

const calls = new Map();
const dismissed = new Set();

const tableUrl = (table) => `/tables/${table.id}/`;

const visited = (id) => recall("visited", []).includes(id);

/** A player is taken to a table once at most, whichever tab does it. Answers whether that could be noted. */
export const markVisited = (id) => visited(id) || remember("visited", [...recall("visited", []), id].slice(-100));

const busy = () => hasUnsaved() || Boolean(document.querySelector("[data-playing], dialog[open]"));

function withdraw(id) {
  clearTimeout(calls.get(id)?.timer);
  calls.get(id)?.node.remove();
  if (calls.delete(id)) review();
}

/** Shows the call. If `fetching`, goes to the table once the player has not been busy for a moment. */
function call(table, text, fetching) {
  const go = el("a", { class: "button primary small", href: tableUrl(table) }, gettext("Go to the table"));
  const stay = el("button", { class: "button small", type: "button" }, gettext("Not now"));
  keepUnsaved(go);
  stay.addEventListener("click", () => {
    markVisited(table.id);
    dismissed.add(table.id);
    withdraw(table.id);
  });
  const node = toast(text, { actions: [go, stay], seconds: null });
  calls.set(table.id, { table, text, fetching, node, timer: null });
  soundCall();
  review();
}

// Events drive this, and each call has one timer. A tab that has been hidden for five minutes runs a timer
// that repeats, or that another timer has set, only once a minute.
function review() {
  for (const each of calls.values()) {
    const going = mayFetch(each);
    setText(each.node.firstChild, going ? `${each.text} ${gettext("Taking you there…")}` : each.text);
    if (going) each.timer ??= setTimeout(leaveFor, document.hidden ? GO_HIDDEN_MS : GO_MS, each);
    else stopTimer(each);
  }
  cueTitle([...calls.values()][0]?.text ?? null, "call");
}

const mayFetch = ({ table, fetching }) => fetching && !busy() && !visited(table.id);

function stopTimer(each) {
  clearTimeout(each.timer);
  each.timer = null;
}

function leaveFor(each) {
  each.timer = null;
  if (mayFetch(each)) {
    // Where the visit can't be noted, every page would send the player back again.
    each.fetching = false;
    if (markVisited(each.table.id)) location.assign(tableUrl(each.table));
  }
  review();
}

// Any typing, in a search box too, starts the wait again.
document.addEventListener("input", () => {
  calls.forEach(stopTimer);
  review();
});
addEventListener("storage", review);
new MutationObserver(review).observe(document.body, { subtree: true, attributeFilter: ["data-playing", "open"] });

/** Takes note of the newest state of one of the player's tables. */
export function summon(table) {
  const { id, slow, view } = table;
  const playing = table.status === "playing" && view?.seat != null;
  // A slow game can wait, and calls by a notification alone.
  if (!playing || slow || location.pathname === tableUrl(table)) withdraw(id);
  else if (!calls.has(id) && !dismissed.has(id)) {
    if (!visited(id) && (table.tournament || view.turn === 1)) {
      call(table, table.tournament ? gettext("Your tournament table is ready.") : gettext("Your table is ready."), true);
    } else if (!view.move) {
      call(table, gettext("It is your move in a running game."), false);
    }
  }
}

/** Takes note of all the player's tables. */
export function summonAll(tables) {
  for (const id of calls.keys()) if (!tables.some((table) => table.id === id)) withdraw(id);
  for (const table of tables) summon(table);
}
