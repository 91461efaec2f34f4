// Playing cards, with the same markup as partials/card.html.
import { el, fill } from "./dom.js";

/** What is printed on a card. */
export const cardFace = (rank) => ({ 1: "A", 11: "J", 12: "Q", 13: "K" })[rank] ?? String(rank);

/** What a card is called. */
export function cardName(rank) {
  return { 1: gettext("Ace"), 11: gettext("Jack"), 12: gettext("Queen"), 13: gettext("King") }[rank] ?? String(rank);
}

function label(rank, state) {
  const sentence = {
    winner: gettext("%(card)s, wins"),
    struck: gettext("%(card)s, struck out"),
    neutral: gettext("%(card)s, set aside"),
  }[state];
  return sentence ? fill(sentence, { card: cardName(rank) }) : cardName(rank);
}

/** A card, face down if `rank` is null. `size`: small or large. `state`: winner, struck or neutral. */
export function card(rank, { size = "", state = "" } = {}) {
  if (rank == null) return el("span", { class: `card back ${size}`, role: "img", "aria-label": gettext("Face-down card") });
  const face = cardFace(rank);
  return el(
    "span",
    { class: `card ${size} ${state}`, "data-rank": rank, "data-face": face, role: "img", "aria-label": label(rank, state) },
    el("b", {}, face),
    el("i"),
  );
}

export const cardRow = (ranks, options) => el("span", { class: "cards" }, ranks.map((rank) => card(rank, options)));

/** The state of each card of a trick, {cards, winner, removed}. A card that is unique but not the lowest has none. */
export function trickStates({ cards, winner, removed }) {
  const taken = winner ?? cards.indexOf(removed);
  return cards.map((rank, seat) => {
    if (cards.indexOf(rank) !== cards.lastIndexOf(rank)) return "struck";
    if (seat !== taken) return "";
    return winner == null ? "neutral" : "winner";
  });
}
