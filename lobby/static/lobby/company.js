// Who is here is asked again only when someone is using the page, so an idle tab costs the site nothing.
import { refreshLive } from "../site/js/live.js";

const FRESH_MS = 20000;
let askedAt = Date.now();

function refresh() {
  if (document.hidden || Date.now() - askedAt < FRESH_MS) return;
  askedAt = Date.now();
  refreshLive();
}

for (const type of ["visibilitychange", "pointermove", "keydown", "scroll"]) {
  document.addEventListener(type, refresh, { passive: true });
}
