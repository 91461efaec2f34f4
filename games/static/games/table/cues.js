// The tab's title and the sounds that call a player back.
import { option } from "./page.js";

const title = document.title;
const sound = option("sound", (on) => on && chime("turn"));
const TUNES = { turn: [440, 660], hurry: [880, 880, 880], end: [330, 440, 550, 660] };
let audio = null;

export function cueTitle(cue) {
  document.title = cue ? `● ${cue} · ${title}` : title;
}

export function chime(tune) {
  // Browsers refuse sound until the page has been touched.
  if (!sound.checked || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  TUNES[tune].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.11;
    const note = new OscillatorNode(audio, { type: "square", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.05, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.1);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.1);
  });
}
