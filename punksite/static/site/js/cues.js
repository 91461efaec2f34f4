// The tab's title and the sounds that call a player back.
import { recall } from "./storage.js";

const title = document.title;
const TUNES = { turn: [440, 660], hurry: [880, 880, 880], end: [330, 440, 550, 660], call: [660, 880, 660, 880] };
// A browser that refuses sound leaves the request waiting until the next tap, when the tune would mean nothing.
const LATEST_MS = 1500;

/** @type {Record<string, string | null>} By their source, the most pressing first. */
const cues = { call: null, table: null, inbox: null };
/** @type {AudioContext | null} */
let audio = null;

/** @param {string | null} cue @param {"call" | "table" | "inbox"} source */
export function cueTitle(cue, source = "table") {
  cues[source] = cue;
  const shown = Object.values(cues).find(Boolean);
  document.title = shown ? `● ${shown} · ${title}` : title;
}

/** @param {keyof typeof TUNES} tune */
export async function play(tune) {
  const askedAt = performance.now();
  audio ??= new AudioContext();
  const context = audio;
  await context.resume();
  if (performance.now() - askedAt > LATEST_MS) return;
  TUNES[tune].forEach((frequency, index) => {
    const start = context.currentTime + index * 0.11;
    const note = new OscillatorNode(context, { type: "square", frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.05, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.1);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + 0.1);
  });
}

/** Sounds if the player has turned sound on, or has not chosen and is looking elsewhere. */
export function soundCall() {
  if (recall("option.sound", document.hidden)) play("call");
}

// WebKit lets a page make sound only if it first did so within a tap.
function unlock() {
  if (audio?.state === "running" || recall("option.sound", null) === false) return;
  audio ??= new AudioContext();
  audio.resume();
}

for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, unlock, { capture: true });
