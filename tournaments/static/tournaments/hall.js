// Keeps a page that a room's key opened up to date. It polls: a change must not set a whole room asking at once.
import { refreshLive } from "../site/js/live.js";

export const hall = /** @type {HTMLElement} */ (document.getElementById("hall"));

const polling = setInterval(refreshLive, Number(hall.dataset.pollSeconds) * 1000 * (0.9 + Math.random() * 0.2));
// A phone that comes out of a pocket has had its timers stopped.
document.addEventListener("visibilitychange", () => refreshLive());
hall.addEventListener("live:updated", () => {
  if (!hall.querySelector("[data-ended]")) return;
  clearInterval(polling);
  hall.removeAttribute("data-live-url");
});
