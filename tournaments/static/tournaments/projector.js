// Makes the projector's names as large as its screen allows. A field too large to read takes turns, a sheet at a time.
import { hall } from "./hall.js";

const MOST_NAMES = 110;
const MOST_COLUMNS = 6;
const SHEET_MS = 10000;
const TRIAL_PX = 20;
const TOOLS_MS = 3000;

let turn = 0;

function fit() {
  const list = document.getElementById("names");
  const space = list?.parentElement;
  if (!list || !space) return;
  const names = [...list.children];
  const sheets = Math.max(1, Math.ceil(names.length / MOST_NAMES));
  const size = Math.max(1, Math.ceil(names.length / sheets));
  names.forEach((name, index) => {
    name.toggleAttribute("hidden", Math.floor(index / size) !== turn % sheets);
  });
  document.getElementById("sheet")?.replaceChildren(sheets > 1 ? `(${(turn % sheets) + 1}/${sheets})` : "");

  list.classList.add("measuring");
  list.style.fontSize = `${TRIAL_PX}px`;
  let best = { rows: size, pixels: 0 };
  for (let columns = 1; columns <= MOST_COLUMNS; columns++) {
    const rows = Math.ceil(size / columns);
    list.style.setProperty("--rows", String(rows));
    const scale = Math.min(space.clientWidth / list.offsetWidth, space.clientHeight / list.offsetHeight);
    const pixels = Math.min(TRIAL_PX * scale * 0.98, space.clientHeight / 12);
    if (pixels > best.pixels) best = { rows, pixels };
  }
  list.style.setProperty("--rows", String(best.rows));
  list.style.fontSize = `${best.pixels}px`;
  list.classList.remove("measuring");
}

fit();
document.fonts.ready.then(fit);
hall.addEventListener("live:updated", fit);
window.addEventListener("resize", fit);
setInterval(() => {
  turn += 1;
  fit();
}, SHEET_MS);

let hiding = 0;
document.addEventListener("pointermove", () => {
  document.body.classList.add("pointing");
  clearTimeout(hiding);
  hiding = window.setTimeout(() => document.body.classList.remove("pointing"), TOOLS_MS);
});

const fullScreen = /** @type {HTMLElement} */ (document.getElementById("full-screen"));
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", () => {
  document.documentElement.requestFullscreen();
  fullScreen.blur();
});

// Browsers offer this only over HTTPS, and take it back when the tab is hidden.
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
stayAwake();
document.addEventListener("visibilitychange", stayAwake);
