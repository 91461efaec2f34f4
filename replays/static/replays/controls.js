// The buttons, the slider and the keys.
import { copyText } from "../site/js/copy.js";
import { setText } from "../site/js/dom.js";
import { recall, remember } from "../site/js/storage.js";
import { stepTitle } from "./words.js";

const byId = (id) => document.getElementById(id);

export function connectControls(timeline) {
  const [scrub, viewpoint, speed] = ["scrub", "viewpoint", "speed"].map(byId);
  const actions = {
    first: () => timeline.go(0),
    back: () => timeline.go(timeline.index - 1),
    autoplay: () => timeline.toggle(),
    forward: () => timeline.go(timeline.index + 1),
    last: () => timeline.go(timeline.last),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  scrub.max = timeline.last;
  scrub.addEventListener("input", () => timeline.go(scrub.valueAsNumber));
  viewpoint.addEventListener("change", () => timeline.lookFrom(viewpoint.value === "" ? null : Number(viewpoint.value)));
  speed.value = recall("replay-speed", "normal");
  timeline.speed = speed.value ||= "normal";
  speed.addEventListener("change", () => remember("replay-speed", (timeline.speed = speed.value)));
  // A private game's players come without its key, which whoever they pass the address to will need.
  const address = byId("copy-link")?.dataset.address;
  if (address) history.replaceState(null, "", address + location.hash);
  byId("copy-link")?.addEventListener("click", ({ currentTarget }) => {
    const link = new URL(`${address}#${timeline.fragment()}`, location.href).href;
    copyText(link, currentTarget, gettext("The link is copied."));
  });
  document.addEventListener("keydown", (event) => onKey(event, timeline, actions));

  timeline.addEventListener("change", () => {
    const title = stepTitle(timeline.step);
    scrub.value = timeline.index;
    scrub.setAttribute("aria-valuetext", title);
    setText(byId("step-title"), title);
    viewpoint.value = timeline.seat ?? "";
    byId("autoplay").setAttribute("aria-pressed", timeline.playing);
    // Not `disabled`, which would take the focus from whoever steps to the end by keyboard.
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", timeline.index === 0);
    for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", timeline.index === timeline.last);
  });
}

function onKey(event, timeline, actions) {
  const { key, target, shiftKey } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.closest("input:not([type=range]), select, textarea, dialog, header, .table-scroll")) return;
  if (key === " " && target.closest("button, summary")) return;
  const nextSeat = (timeline.seat ?? -1) + 1;
  const action = {
    arrowleft: shiftKey ? () => timeline.goToDeal(-1) : actions.back,
    arrowright: shiftKey ? () => timeline.goToDeal(1) : actions.forward,
    home: actions.first,
    end: actions.last,
    " ": actions.autoplay,
    v: () => timeline.lookFrom(nextSeat < timeline.players ? nextSeat : null),
  }[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}
