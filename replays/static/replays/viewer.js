// The replay page.
import { namesOf } from "../games/narrate.js";
import { startCoach } from "../coach/coach.js";
import { setText } from "../site/js/dom.js";
import { connectControls } from "./controls.js";
import { offerDealCheck } from "./deal.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { listTurns } from "./turns.js";
import { narration, stepTitle } from "./words.js";

const { record, steps, you } = JSON.parse(document.getElementById("replay-data").textContent);
const names = namesOf(record);
const timeline = new Timeline(steps, names.length);
const stage = new Stage(document.getElementById("board"), record, you);

timeline.addEventListener("change", async ({ detail }) => {
  const { step, seat } = timeline;
  setText(document.getElementById("narration"), narration(step, record, seat));
  if (await stage.show(step, seat, detail.animate)) timeline.shown();
});
connectControls(timeline);
listTurns(document.getElementById("turns"), timeline, names);
offerDealCheck(record);
addEventListener("hashchange", () => timeline.follow(location.hash));
timeline.follow(location.hash);

const coach = document.getElementById("coach");
if (coach) startCoach(coach, { timeline, names, titles: steps.map(stepTitle), you, seat: you ?? record.places.indexOf(1) });
