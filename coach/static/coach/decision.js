// One seat's decision in one turn: what each choice was worth, and the verdict.
import { cardRow } from "../site/js/cards.js";
import { el, fill } from "../site/js/dom.js";
import { finePercent, percent } from "./figures.js";

// A smaller swing is not worth calling luck.
const LEAST_LUCK = 0.04;

const byId = (id) => document.getElementById(id);
const sameMove = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function moveCards({ card, keep }) {
  return keep?.length === 0 ? el("span", { class: "small" }, gettext("Nothing")) : cardRow(keep ?? [card], { size: "small" });
}

function verdictOf({ verdict, gap, luck, choices, move }) {
  const { noise } = choices.find((choice) => sameMove(choice.move, move));
  const [title, tone, sentence] = {
    best: [gettext("Best"), "good", gettext("No choice was worth more.")],
    fine: [gettext("Fine"), "", gettext("It is %(gap)s behind the best, within the noise of %(noise)s.")],
    mistake: [gettext("Mistake"), "pink", gettext("It is %(gap)s behind the best, beyond the noise of %(noise)s.")],
    forced: [gettext("Forced"), "", gettext("There was no other choice.")],
    clock: [gettext("Timed out"), "bad", gettext("The clock made this move.")],
  }[verdict];
  const sound = verdict === "best" || verdict === "fine";
  const good = verdict === "mistake" ? gettext("Luck made up for some of it: %(luck)s.") : gettext("Good luck added %(luck)s.");
  const bad = sound ? gettext("Bad luck, not bad play, cost %(luck)s.") : gettext("Bad luck cost another %(luck)s.");
  const values = { gap: finePercent(gap), noise: finePercent(noise), luck: percent(Math.abs(luck)) };
  const sentences = Math.abs(luck) < LEAST_LUCK ? [sentence] : [sentence, luck > 0 ? good : bad];
  return [el("span", { class: `badge ${tone}` }, title), " ", sentences.map((each) => fill(each, values)).join(" ")];
}

function row(choice, { move, choices: [best] }) {
  const made = sameMove(choice.move, move);
  const bar = el("span", { class: `coach-bar${best.value - choice.value > choice.noise ? " worse" : ""}` });
  bar.style.setProperty("--share", choice.value / (best.value || 1));
  const chosen = made && el("span", { role: "img", "aria-label": gettext("The choice that was made") }, "◀");
  return el(
    "tr",
    { class: made ? "you" : null },
    el("th", { scope: "row" }, el("span", { class: "coach-move" }, moveCards(choice.move), chosen)),
    el("td", { class: "number" }, finePercent(choice.value)),
    el("td", { class: "coach-bar-cell" }, bar),
    el("td", { class: "number muted" }, percent(choice.strong)),
  );
}

export function showDecision({ kind, view }, seat, review) {
  const decides = kind === "trick" || kind === "keep";
  const decision = decides && review.turns[view.turn - 1].decisions.find((each) => each.seat === seat);
  const none = decides ? gettext("This player had forfeited, so there is no choice to judge.") : gettext("Step to a trick or a keep to see what each choice was worth.");
  byId("decision-seat").value = seat;
  byId("decision-title").textContent = kind === "keep" ? gettext("What to keep") : gettext("What to play");
  byId("decision-verdict").replaceChildren(...(decision ? verdictOf(decision) : [none]));
  byId("decision-table").hidden = !decision;
  byId("decision-choices").replaceChildren(...(decision ? decision.choices.map((choice) => row(choice, decision)) : []));
}
