// Where the viewer is in the game, and from whose seat. It sends "change", and keeps the address in step.

// How long autoplay rests on a step, in milliseconds. Fast play skips the reveal.
const REST_MS = { slow: 4000, normal: 2000, fast: 900 };

export class Timeline extends EventTarget {
  index = 0;
  /** The seat whose view is shown, or null for all hands. */
  seat = null;
  playing = false;
  speed = "normal";
  #timer = null;
  #addressTimer = null;

  constructor(steps, players) {
    super();
    Object.assign(this, { steps, players });
  }

  get step() {
    return this.steps[this.index];
  }

  get last() {
    return this.steps.length - 1;
  }

  /** The step in which a turn's moves are shown. */
  indexOfTurn(turn) {
    return this.steps.findIndex(({ kind, view }) => view.turn === turn && (kind === "trick" || kind === "keep"));
  }

  /** The part of an address after the #, such as turn=7&seat=2. */
  fragment(index = this.index) {
    const { kind, view } = this.steps[index];
    const place = { deal: `deal=${view.round}`, end: "end" }[kind] ?? `turn=${view.turn}`;
    return this.seat === null ? place : `${place}&seat=${this.seat}`;
  }

  /** Goes where the address says. Whatever in it this game doesn't have is ignored. */
  follow(fragment) {
    const wanted = new URLSearchParams(fragment.replace(/^#/, ""));
    const deal = this.steps.findIndex(({ kind, view }) => kind === "deal" && view.round === Number(wanted.get("deal")));
    const index = wanted.has("end") ? this.last : Math.max(deal, this.indexOfTurn(Number(wanted.get("turn"))));
    const seat = Number.parseInt(wanted.get("seat"), 10);
    if (seat >= 0 && seat < this.players) this.seat = seat;
    else if (index >= 0) this.seat = null;
    if (index >= 0) this.index = index;
    this.pause();
    this.#changed(false);
  }

  /** A move by the reader, which stops autoplay. */
  go(index) {
    this.pause();
    this.#move(index, false);
  }

  goToDeal(direction) {
    const stops = [...this.steps.keys()].filter((index) => this.steps[index].kind === "deal" || index === this.last);
    this.go((direction > 0 ? stops.find((index) => index > this.index) : stops.findLast((index) => index < this.index)) ?? this.index);
  }

  lookFrom(seat) {
    this.seat = seat;
    this.#move(this.index, false);
  }

  toggle() {
    if (this.playing) return this.go(this.index);
    this.playing = true;
    return this.#move(this.index === this.last ? 0 : this.index + 1, true);
  }

  pause() {
    this.playing = false;
    clearTimeout(this.#timer);
  }

  /** For whoever draws, once the step is fully shown: autoplay counts from then. */
  shown() {
    clearTimeout(this.#timer);
    if (this.playing) this.#timer = setTimeout(() => this.#move(this.index + 1, true), REST_MS[this.speed]);
  }

  #move(index, animate) {
    clearTimeout(this.#timer);
    this.index = Math.max(0, Math.min(this.last, index));
    if (this.index === this.last) this.pause();
    // Safari throws at more than a hundred changes of address in ten seconds, which scrubbing would make.
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => history.replaceState(null, "", `#${this.fragment()}`), 150);
    this.#changed(animate && this.speed !== "fast");
  }

  #changed(animate) {
    this.dispatchEvent(new CustomEvent("change", { detail: { animate } }));
  }
}
