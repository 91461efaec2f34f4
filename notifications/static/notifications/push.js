// Installs the service worker, and keeps this browser's push subscription with whoever is signed in.
import { get, post, remove } from "../site/js/api.js";
import { el, toast } from "../site/js/dom.js";
import { recall, remember } from "../site/js/storage.js";

/**
 * @typedef {object} Kept What the site was last told. It outlasts a sign-out, so that signing in renews it.
 * @property {string} signIn
 * @property {string} [endpoint]
 * @property {number} [id]
 * @property {number} [at]
 */

const DAY_MS = 24 * 60 * 60 * 1000;
const QUIET_MS = 30 * DAY_MS;
// The browser's own call can wait for ever, as when its push service is switched off.
const SUBSCRIBE_MS = 20000;

// "PLAYER:SESSION", or empty if nobody is signed in or the site sends no pushes.
const signIn = document.getElementById("unread")?.dataset.signIn ?? "";
const panel = document.getElementById("push");
const worker = install();

/** @returns {Kept | null} */
const kept = () => recall("push", null);
/** @param {Kept | null} known */
const isOwn = (known) => Boolean(signIn) && known?.signIn.split(":")[0] === signIn.split(":")[0];

async function install() {
  try {
    // The address names the language, so that a change of language brings a new offline page.
    const address = `/service-worker.js?language=${document.documentElement.lang}`;
    return (await navigator.serviceWorker.register(address)) ? await navigator.serviceWorker.ready : null;
  } catch {
    return null; // Plain http, or a private window.
  }
}

async function state() {
  if (!window.isSecureContext) return "insecure";
  // Only Safari on iPhones and iPads has this property, and it is true once the site is installed.
  if ("standalone" in navigator && !navigator.standalone && !("PushManager" in window)) return "install";
  const registration = await worker;
  if (!registration?.pushManager || !("Notification" in window)) return "unsupported";
  if (Notification.permission === "denied") return "denied";
  return isOwn(kept()) && (await registration.pushManager.getSubscription()) ? "on" : "off";
}

async function subscribe() {
  const manager = (await worker)?.pushManager;
  const { public_key: text } = await get("notifications/push/");
  if (!manager || !text) throw new Error("no push");
  const key = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const old = await manager.getSubscription();
  if (old && String(new Uint8Array(old.options.applicationServerKey ?? [])) !== String(key)) await old.unsubscribe();
  /** @type {PushSubscription} */
  const subscription = await Promise.race([
    manager.subscribe({ userVisibleOnly: true, applicationServerKey: key }),
    new Promise((_resolve, reject) => setTimeout(reject, SUBSCRIBE_MS, new Error("no answer"))),
  ]);
  const { id } = await post("notifications/push/", subscription.toJSON());
  remember("push", { signIn, endpoint: subscription.endpoint, id, at: Date.now() });
}

/** Also drops what the push service still holds for this browser, and what is on the screen. */
async function unsubscribe() {
  const registration = await worker;
  await (await registration?.pushManager?.getSubscription())?.unsubscribe();
  for (const shown of (await registration?.getNotifications?.()) ?? []) shown.close();
}

async function turnOn() {
  // First, since Safari asks only within the tap itself.
  if ((await Notification.requestPermission()) !== "granted") return false;
  await subscribe();
  return true;
}

async function turnOff() {
  const id = kept()?.id;
  if (id) await remove(`notifications/push/${id}/`);
  remember("push", null);
  remember("push-offered", Date.now());
  await unsubscribe();
}

/** @param {Error & {code?: unknown}} error */
function explain(error) {
  const fromSite = typeof error.code === "string";
  toast(fromSite ? error.message : gettext("This browser could not reach its push service. Try again later."));
}

async function renew() {
  const known = kept();
  if (!known) return;
  if (!isOwn(known)) {
    // An error page doesn't say who is signed in.
    if (!document.querySelector("[data-signed-in], [data-signed-out]")) return;
    remember("push", signIn ? null : { signIn: known.signIn });
    return unsubscribe();
  }
  const manager = (await worker)?.pushManager;
  if (!manager || Notification.permission !== "granted") return;
  const same = known.signIn === signIn && known.endpoint === (await manager.getSubscription())?.endpoint;
  if (!same || !known.at || Date.now() - known.at > DAY_MS) await subscribe();
}

/** @param {HTMLElement} box */
async function showState(box) {
  const now = await state();
  for (const part of box.querySelectorAll("[data-state]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-state") !== now);
  }
}

/** Asks where the player is about to wait for others, and then not again for a month. */
async function offer() {
  const place = document.querySelector("[data-offer-push]");
  if (!place || !signIn || Date.now() - recall("push-offered", 0) < QUIET_MS) return;
  const now = await state();
  if (now !== "off" && now !== "install") return;
  const yes =
    now === "off"
      ? el("button", { class: "button primary small", type: "button" }, gettext("Notify me"))
      : el("a", { class: "button primary small", href: "/notifications/settings/" }, gettext("Show me how"));
  const no = el("button", { class: "button small", type: "button" }, gettext("Not now"));
  const question = gettext("Get a notification when you are needed, even with the site closed?");
  const box = el("div", { class: "notice cluster screen-only" }, el("span", {}, question), yes, no);
  for (const button of [yes, no]) {
    button.addEventListener("click", async () => {
      box.remove();
      try {
        if (button === yes && now === "off" && (await turnOn())) toast(gettext("Notifications are on."));
        remember("push-offered", Date.now());
      } catch (error) {
        explain(error);
      }
    });
  }
  place.replaceChildren(box);
}

/** Takes off the screen the pushes that have been read or gone stale. @param {{id: number, kind: string}[]} unread */
export async function closePushesExcept(unread) {
  if (!isOwn(kept())) return;
  for (const shown of (await (await worker)?.getNotifications?.()) ?? []) {
    // A push that could not be read has no id, so nothing says that it is stale.
    if (shown.data?.id && !unread.some(({ id, kind }) => id === shown.data.id || kind === shown.tag)) shown.close();
  }
}

renew()
  .catch(() => {}) // The next page tries again.
  .then(() => (panel ? showState(panel) : offer()));
document.addEventListener("live:updated", offer);

for (const button of panel?.querySelectorAll("button") ?? []) {
  button.addEventListener("click", async () => {
    button.disabled = true;
    await (button.dataset.state === "on" ? turnOff() : turnOn()).catch(explain);
    button.disabled = false;
    if (panel) await showState(panel);
    /** @type {HTMLElement | null | undefined} */ (panel?.querySelector("button:not([hidden])"))?.focus();
  });
}
