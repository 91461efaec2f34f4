// Chances as the reader's language writes them.
const format = (options) => new Intl.NumberFormat(document.documentElement.lang, { style: "percent", ...options }).format;

export const percent = format({});
export const finePercent = format({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const signedPercent = format({ signDisplay: "exceptZero" });

/** Each seat's chance at a step of the replay. */
export function chancesAt({ kind, view }, review) {
  const turn = review.turns[view.turn - 1];
  return kind === "deal" ? turn.before : turn.after;
}
