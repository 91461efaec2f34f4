// The tab's title and the sounds that call a player back.
import { play } from "../../site/js/cues.js";
import { option } from "./page.js";

export { cueTitle } from "../../site/js/cues.js";

const sound = option("sound", (on) => on && chime("turn"));

export function chime(tune) {
  if (sound.checked) play(tune);
}
