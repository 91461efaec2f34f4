// The room before the game: who is here, the invitation, and bots for the empty seats.
import { post } from "../../site/js/api.js";
import { card } from "../../site/js/cards.js";
import { copyText } from "../../site/js/copy.js";
import { el, fill, setText } from "../../site/js/dom.js";
import { namesOf } from "../narrate.js";
import { announce, changes, onPress, part } from "./page.js";

const OFFER_BOTS_MS = 20000;

function offerBots() {
  if (part("waiting").hidden) return;
  part("filling").classList.add("offered");
  part("filling").scrollIntoView({ block: "nearest" });
  announce(part("offer").textContent);
}

/** Why this player can't fill the table, or whom it would cost a seat. */
function explainFilling(table) {
  const { seats, you } = table;
  if (you === null) return "";
  if (!table.can_fill) {
    const name = namesOf(table)[seats.findIndex((seat) => !seat.bot && !seat.away)];
    return fill(gettext("%(name)s has waited longest and can fill the table with bots. If they leave the site, the next player can."), { name });
  }
  const anyAway = seats.some((seat, position) => seat.away && position !== you);
  return anyAway && !table.slow ? gettext("Bots would also take the seats of those who are away.") : "";
}

export class WaitingRoom {
  #changed = changes();
  #offer = 0;

  constructor(feed, ratings) {
    this.ratings = ratings;
    onPress(part("copy"), () => copyText(part("invitation").value, part("copy"), gettext("Link copied. Send it to your friends.")));
    part("invitation").addEventListener("focus", (event) => event.target.select());
    onPress(part("fill"), () => feed.act("fill", { level: part("fill-level").value }));
    onPress(part("leave"), async () => {
      this.leaving = true;
      try {
        await post(feed.path("leave/"));
      } catch (error) {
        this.leaving = false;
        throw error;
      }
      location.assign(part("leave").dataset.next);
    });
  }

  show(table) {
    const seated = table.you !== null;
    const count = table.players - table.seats.length;
    const text = fill(ngettext("Waiting for %(count)s more player", "Waiting for %(count)s more players", count), { count });
    setText(part("waiting-title"), text);
    if (this.#changed(namesOf(table))) announce(`${namesOf(table).join(", ")}. ${text}`);
    const taken = table.seats.map(({ kind, away }, position) => {
      const name = namesOf(table)[position];
      const own = position === table.you;
      const notes = [own && gettext("You"), away && !own && gettext("Away"), kind === "bot" && gettext("Bot"), this.ratings.label(table, position)];
      const back = card(null);
      back.setAttribute("aria-hidden", "true");
      return el("li", {}, back, el("strong", {}, name), el("span", { class: "muted" }, notes.filter(Boolean).join(" · ")));
    });
    const free = Array.from({ length: count }, () =>
      el("li", {}, el("span", { class: "card blank" }), el("span", { class: "muted" }, gettext("Empty seat"))),
    );
    part("waiting-seats").replaceChildren(...taken, ...free);
    part("join").hidden = seated;
    part("leave").hidden = !seated;
    part("filling").hidden = !table.can_fill;
    setText(part("fill-note"), explainFilling(table));
    if (table.can_fill) this.#offer ||= setTimeout(offerBots, OFFER_BOTS_MS);
  }
}
