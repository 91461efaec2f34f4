// Chances as the reader's language writes them.
export const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" }).format;

/** Each seat's chance at a step of the replay. */
export function chancesAt({ kind, view }, review) {
  const turn = review.turns[view.turn - 1];
  return kind === "deal" ? turn.before : turn.after;
}
