// Shows a finished analysis beside the replay, and follows the replay from step to step.
import { shortName } from "../games/narrate.js";
import { el, fill, reducedMotion, setText } from "../site/js/dom.js";
import { moveCards, showDecision } from "./decision.js";
import { chancesAt, finePercent, percent, signedPercent } from "./figures.js";
import { Graph, svg } from "./graph.js";

const MOST_MISTAKES = 5;
// Play that costs less than this is as good as the coach can tell.
const SOUND_PLAY = -0.05;

const byId = (id) => document.getElementById(id);

export class Review {
  /** `seat` is the one whose play is looked at first, and `titles` name the timeline's steps. */
  constructor(review, { timeline, names, titles, seat }) {
    Object.assign(this, { review, timeline, names, titles });
    byId("coach-review").hidden = byId("decision").hidden = false;
    this.graph = new Graph(byId("coach-graph"), {
      points: timeline.steps.map((step) => chancesAt(step, review)),
      rounds: [...timeline.steps.keys()].filter((index) => timeline.steps[index].kind === "deal"),
      marks: review.turning_points.map(({ turn, seat: gainer }) => ({ index: timeline.indexOfTurn(turn), seat: gainer })),
      onSeek: (index) => timeline.go(index),
    });
    this.legend = names.map((name, index) => this.#legendButton(name, index));
    byId("coach-legend").replaceChildren(...this.legend);
    byId("decision-seat").addEventListener("change", ({ target }) => this.#choose(Number(target.value)));
    this.#listTurningPoints();
    timeline.addEventListener("change", () => this.#follow(timeline.seat ?? this.seat));
    this.#follow(timeline.seat ?? seat);
  }

  #choose(seat) {
    // One seat's view would hide the hand that is being judged.
    if (this.timeline.seat === null) this.#follow(seat);
    else this.timeline.lookFrom(seat);
  }

  #follow(seat) {
    const { review, timeline, names } = this;
    if (seat !== this.seat) {
      this.seat = seat;
      this.#listMistakes();
      this.#sumUp();
    }
    const chances = chancesAt(timeline.step, review);
    this.legend.forEach((button, index) => {
      button.setAttribute("aria-pressed", index === seat);
      setText(button.lastChild, percent(chances[index]));
    });
    this.graph.draw(timeline.index, seat, fill(gettext("Each player's chance of winning, round by round, with %(name)s picked out."), { name: names[seat] }));
    showDecision(timeline.step, seat, review);
  }

  #legendButton(name, seat) {
    const sample = svg("svg", { width: 26, height: 10, "aria-hidden": "true" }, svg("line", { class: `line series-${seat}`, x1: 0, x2: 26, y1: 5, y2: 5 }));
    const button = el("button", { type: "button" }, sample, el("span", {}, shortName(name)), el("b"));
    button.addEventListener("click", () => this.#choose(seat));
    return button;
  }

  #jump(turn, seat, sign, detail) {
    const index = this.timeline.indexOfTurn(turn);
    const button = el("button", { type: "button" }, sign, el("span", {}, el("b", {}, this.titles[index]), el("span", {}, detail)));
    button.addEventListener("click", () => {
      this.timeline.go(index);
      this.#choose(seat);
      byId("board").scrollIntoView({ block: "start", behavior: reducedMotion() ? "auto" : "smooth" });
    });
    return el("li", {}, button);
  }

  #list(id, items, none) {
    byId(id).replaceChildren(items.length ? el("ul", { class: "coach-jumps plain" }, items) : el("p", { class: "small muted" }, none));
  }

  #listTurningPoints() {
    const items = this.review.turning_points.map(({ turn, seat }, number) => {
      const { before, after } = this.review.turns[turn - 1];
      const values = { name: this.names[seat], before: percent(before[seat]), after: percent(after[seat]) };
      const sign = el("span", { class: "coach-mark", "aria-hidden": "true" }, "ABC"[number]);
      return this.#jump(turn, seat, sign, fill(gettext("%(name)s goes from %(before)s to %(after)s."), values));
    });
    this.#list("coach-turning", items, gettext("No one turn made much difference."));
  }

  #listMistakes() {
    const { seat, review } = this;
    const own = review.turns.flatMap(({ turn, decisions }) => decisions.filter((each) => each.seat === seat).map((each) => ({ turn, ...each })));
    const worst = own.filter(({ verdict }) => verdict === "mistake").sort((one, other) => other.gap - one.gap);
    const items = worst.slice(0, MOST_MISTAKES).map(({ turn, gap, move }) => {
      return this.#jump(turn, seat, moveCards(move), fill(gettext("%(gap)s behind the best choice."), { gap: finePercent(gap) }));
    });
    setText(byId("coach-mistakes-title"), fill(gettext("Worst mistakes: %(name)s"), { name: this.names[seat] }));
    this.#list("coach-mistakes", items, gettext("None that the coach is sure of."));
  }

  #sumUp() {
    const { result, play, luck, play_error: error } = this.review.seats[this.seat];
    const sound = play > Math.min(SOUND_PLAY, -2 * error);
    let sentence;
    if (!this.review.turns.at(-1).decisions.some(({ seat }) => seat === this.seat)) sentence = gettext("%(name)s forfeited. The chance that was given up counts as play.");
    else if (result > 0) sentence = sound ? gettext("The coach finds little to fault. %(name)s also had the luck that every win needs.") : gettext("%(name)s won on luck, in spite of some costly choices.");
    else if (sound) sentence = gettext("The coach finds little to fault. %(name)s lost mostly by bad luck.");
    else sentence = play < luck ? gettext("%(name)s lost more by play than by luck.") : gettext("%(name)s made some costly choices, but lost more by bad luck.");
    setText(byId("coach-verdict"), fill(sentence, { name: this.names[this.seat] }));
    const rows = this.review.seats.map((line, seat) => {
      const margin = line.play_error >= 0.01 && el("small", { class: "muted" }, `±${percent(2 * line.play_error)}`);
      const figures = [[signedPercent(line.play), margin], signedPercent(line.luck), line.mistakes];
      const cells = figures.map((figure) => el("td", { class: "number" }, figure));
      return el("tr", { class: seat === this.seat ? "you" : null }, el("th", { scope: "row", class: "name" }, this.names[seat]), cells);
    });
    byId("coach-seats").replaceChildren(...rows);
  }
}
