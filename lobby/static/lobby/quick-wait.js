// Offers a game against bots to someone who has waited a little for a quick match.
const OFFER_MS = 20000;

const room = /** @type {HTMLElement} */ (document.getElementById("waiting"));
setTimeout(() => document.getElementById("meanwhile")?.removeAttribute("hidden"), OFFER_MS);
// Or its live part would be fetched again after every turn of the game.
new MutationObserver(() => room.hidden && document.getElementById("quick-wait")?.remove()).observe(room, {
  attributeFilter: ["hidden"],
});
