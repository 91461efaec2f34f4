// The result form on a poor connection: what is typed is kept on the phone until the site has it.
import { toast } from "../site/js/dom.js";
import { recall, remember } from "../site/js/storage.js";
import { abortAfter } from "../site/js/timeout.js";
import { Seats } from "./seats.js";

const [WAIT_MS, RETRY_MS] = [12000, 4000];
const KEPT = /^(name\d|number\d|by|played_at|draft)$/;

const form = /** @type {HTMLFormElement} */ (document.getElementById("report"));
const status = /** @type {HTMLElement} */ (document.getElementById("sending"));
const save = /** @type {HTMLElement} */ (document.getElementById("save"));
const storageKey = `result.${form.dataset.member}`;
let [retry, sending] = [0, false];
// When Save was pressed, or 0. With it a reload goes on trying, and the game keeps its time.
let savedAt = 0;

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

function keep() {
  const values = [...new FormData(form)].filter(([name]) => KEPT.test(name));
  return remember(storageKey, { values: Object.fromEntries(values), savedAt });
}

function restore() {
  const draft = recall(storageKey, null);
  if (!draft?.values) return;
  if (draft.savedAt && draft.values.draft === form.dataset.lastDraft) {
    remember(storageKey, null);
    toast(gettext("Your last result was saved."));
    return;
  }
  for (const [name, value] of Object.entries(draft.values)) if (field(name)) field(name).value = value;
  if (draft.values.played_at) field("played_at").closest("details")?.setAttribute("open", "");
  savedAt = draft.savedAt;
}

/** @param {string} text */
function say(text) {
  status.textContent = text;
  status.hidden = !text;
}

/** @param {HTMLElement | null} button The one that was pressed. */
async function send(button) {
  if (sending) return;
  clearTimeout(retry);
  sending = true;
  savedAt ||= Date.now();
  const kept = keep();
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  body.set("waited", String(Math.max(0, Math.floor((Date.now() - savedAt) / 1000))));
  const [name, value] = [button?.getAttribute("name"), button?.getAttribute("value")];
  if (name && value) body.set(name, value);
  if (status.hidden) say(gettext("Saving…"));
  const answer = await fetch(location.pathname, { method: "POST", body, signal: abortAfter(WAIT_MS) }).catch(() => null);
  if (!answer || answer.status >= 500) {
    sending = false;
    const safe = kept ? gettext("The result is kept on this device.") : gettext("Keep this page open.");
    say(`${gettext("No connection. Trying again…")} ${safe}`);
    retry = setTimeout(() => send(button), RETRY_MS);
  } else if (answer.redirected && /\/results\/\d+\/$/.test(answer.url)) {
    remember(storageKey, null);
    location.assign(answer.url);
  } else {
    // Nothing was stored: there is a fault or a question, which the browser now fetches as a page.
    savedAt = 0;
    keep();
    if (name && value) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    form.submit();
  }
}

const seats = new Seats(form, JSON.parse(document.getElementById("last-table")?.textContent ?? "[]"));
if (!("answered" in form.dataset)) restore();
seats.draw();
form.querySelector("[data-question], .errorlist")?.scrollIntoView({ block: "center" });

form.addEventListener("input", () => {
  // What is being changed is not sent until Save is pressed again.
  clearTimeout(retry);
  if (!sending) say("");
  savedAt = 0;
  keep();
  for (const question of form.querySelectorAll("[data-question]")) question.remove();
  save.hidden = false;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter);
});
// The back button may bring this page back as it was, with a draft that has been sent.
addEventListener("pageshow", (event) => event.persisted && location.replace(location.pathname));
if (savedAt) send(null);
