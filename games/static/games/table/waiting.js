// The room before the game: who is here, the invitation, and bots for the empty seats.
import { post } from "../../site/js/api.js";
import { card } from "../../site/js/cards.js";
import { el, fill, setText, toast } from "../../site/js/dom.js";
import { announce, changes, namesOf, onPress, part } from "./page.js";

const OFFER_BOTS_MS = 20000;

async function copyInvitation() {
  const field = part("invitation");
  field.select();
  // The clipboard API is missing on plain HTTP, which is how a club's own network serves the site.
  const copied = await (navigator.clipboard?.writeText(field.value).then(() => true, () => false) ?? document.execCommand("copy"));
  toast(copied ? gettext("Link copied. Send it to your friends.") : gettext("The link is selected. Copy it from the field."), { seconds: 3 });
}

function offerBots() {
  if (part("waiting").hidden) return;
  part("filling").classList.add("offered");
  part("filling").scrollIntoView({ block: "nearest" });
  announce(part("offer").textContent);
}

export class WaitingRoom {
  #changed = changes();
  #offer = 0;

  constructor(feed, ratings) {
    this.ratings = ratings;
    onPress(part("copy"), copyInvitation);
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
    const taken = table.seats.map(({ name, kind }, position) => {
      const notes = [position === table.you && gettext("You"), kind === "bot" && gettext("Bot"), this.ratings.label(table, position)];
      const back = card(null);
      back.setAttribute("aria-hidden", "true");
      return el("li", {}, back, el("strong", { title: name }, name), el("span", { class: "muted" }, notes.filter(Boolean).join(" · ")));
    });
    const free = Array.from({ length: count }, () =>
      el("li", {}, el("span", { class: "card blank" }), el("span", { class: "muted" }, gettext("Empty seat"))),
    );
    part("waiting-seats").replaceChildren(...taken, ...free);
    part("join").hidden = seated;
    part("leave").hidden = !seated;
    part("filling").hidden = !table.can_fill;
    if (table.can_fill) this.#offer ||= setTimeout(offerBots, OFFER_BOTS_MS);
  }
}
