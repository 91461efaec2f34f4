// The newest state of one table, over a socket while there is one and by HTTP when there is not.
import { get, post } from "../../site/js/api.js";
import { Socket } from "../../site/js/socket.js";
import { recall, remember } from "../../site/js/storage.js";
import { serverNow, syncClock } from "../../site/js/time.js";

const ACK_MS = 2000;
const POLL_MS = 1500;
// A message can be lost on a connection that looks sound, so a long silence is checked.
const [QUIET_MS, OVERDUE_MS] = [20000, 3000];
const PONG_MS = 5000;
// A tab that has been hidden this long, at a table where nothing is urgent, keeps only the event stream.
const REST_MS = 30000;

const sameMove = (a, b) => JSON.stringify(a.keep ?? a.card) === JSON.stringify(b.keep ?? b.card);

/** Fires "change", "connection", and with a `detail` "refused", "presence" and "said". */
export class Feed extends EventTarget {
  #table;
  #socket;
  #moved = { turn: 0, seats: new Set() };
  #move = null;
  #resend = 0;
  #heardAt = performance.now();
  #socketHeardAt = 0;
  #pingedAt = null;
  #neededAt = performance.now();
  #fetching = false;
  #reachable = true;
  #tried = false;

  constructor(table, key) {
    super();
    this.#table = table;
    this.key = key;
    this.#socket = new Socket(`/ws/v1/tables/${table.id}/?social=1${key ? `&key=${encodeURIComponent(key)}` : ""}`, {
      onMessage: (message) => this.#onMessage(message),
      onChange: () => this.#onConnection(),
    });
    // A move that a reload cut off is still owed.
    const owed = recall(this.#storageKey, null);
    remember(this.#storageKey, null);
    if (owed && owed.turn === table.view?.turn && table.view.hand && !table.view.move) {
      this.#hold(owed);
      this.#send();
    }
    setInterval(() => this.#check(), 500);
    document.addEventListener("visibilitychange", () => !document.hidden && !this.#over && this.refresh());
    document.addEventListener("table:changed", ({ detail }) => {
      if (this.#socket.resting && detail.id === table.id && detail.version > this.#table.version) this.refresh();
    });
  }

  /** The table, with what has been heard since it was sent and this player's move laid over its view. */
  get table() {
    const { view } = this.#table;
    if (!view || view.phase === "over") return this.#table;
    const mine = view.hand && this.#move?.turn === view.turn ? this.#move.move : null;
    const moved = this.#moved.turn === view.turn ? this.#moved.seats : new Set();
    const waiting = view.waiting.filter((seat) => !moved.has(seat) && !(mine && seat === view.seat));
    return { ...this.#table, view: { ...view, waiting, move: view.move ?? mine } };
  }

  /** live, polling, offline, or connecting before anything is known. */
  get connection() {
    if (this.#socket.live) return "live";
    if (!this.#reachable) return "offline";
    return this.#tried ? "polling" : "connecting";
  }

  /** Whether the player has made a move that the site has not yet stored. */
  get unsent() {
    return Boolean(this.#move && !this.#move.stored);
  }

  /** The API path of this table, or of something under it. */
  path(rest = "") {
    return `tables/${this.#table.id}/${rest}${this.key ? `?key=${encodeURIComponent(this.key)}` : ""}`;
  }

  /** Posts an action that answers with the table. */
  async act(action, body) {
    this.#take(await post(this.path(`${action}/`), body));
  }

  play(move) {
    this.#hold({ turn: this.#table.view.turn, move });
    this.#send();
    this.#fire("change");
  }

  say(phrase) {
    return this.#socket.send({ type: "say", phrase });
  }

  async refresh() {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      const askedAt = Date.now();
      const table = await get(this.path());
      syncClock(table.now, askedAt);
      this.#reachable = true;
      const missed = table.version > this.#table.version;
      const heardAt = this.#heardAt;
      this.#take(table);
      // If the socket does not bring the same news soon, it is dead.
      if (missed && this.#socket.live) setTimeout(() => this.#socketHeardAt <= heardAt && this.#socket.restart(), ACK_MS);
    } catch (error) {
      this.#reachable = !error.passing;
      if (error.status === 404) location.reload();
      else if (error.status === 0 && this.#socket.live) this.#socket.restart();
    } finally {
      [this.#fetching, this.#heardAt] = [false, performance.now()];
      this.#fire("connection");
    }
  }

  get #storageKey() {
    return `move.${this.#table.id}`;
  }

  get #over() {
    return this.#table.status === "finished" || this.#table.status === "cancelled";
  }

  get #unhurried() {
    return !this.unsent && (this.#over || this.#table.slow || Boolean(this.#table.starts_at));
  }

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #check() {
    const silence = performance.now() - this.#heardAt;
    const { view, deadline, status } = this.table;
    this.#restOrWake();
    if (this.#over || this.#socket.resting) return;
    const overdue = status === "playing" && (!view.waiting.length || Date.parse(deadline) < serverNow());
    let patience = overdue ? OVERDUE_MS : QUIET_MS;
    if (!this.#socket.live) patience = POLL_MS;
    if (silence <= patience) return;
    if (this.#unhurried && this.#socket.live && !overdue) this.#ping();
    else this.refresh();
  }

  #restOrWake() {
    if (!document.hidden || !this.#unhurried) {
      this.#neededAt = performance.now();
      if (this.#socket.resting) this.#socket.wake();
    } else if (performance.now() - this.#neededAt > REST_MS) {
      this.#socket.rest();
      [this.#tried, this.#pingedAt] = [false, null];
    }
  }

  /** Such a table can stay open for days, and a ping costs the database nothing. */
  #ping() {
    if (this.#pingedAt === null) {
      this.#pingedAt = performance.now();
      this.#socket.send({ type: "ping" });
    } else if (performance.now() - this.#pingedAt > PONG_MS) {
      this.#socket.restart();
    }
  }

  #onConnection() {
    this.#tried = true;
    if (this.#socket.live) this.#reachable = true;
    if (this.unsent) this.#send();
    this.#fire("connection");
  }

  #onMessage(message) {
    this.#heardAt = this.#socketHeardAt = performance.now();
    this.#pingedAt = null;
    if (message.type === "table") this.#take(message.table);
    else if (message.type === "moved") this.#onMoved(message);
    else if (message.type === "ack") this.#stored(message.turn);
    else if (message.type !== "error") this.#fire(message.type, message);
    // A socket's error does not say whether trying again could help, and an HTTP status does.
    else if (this.unsent) this.#post();
    else if (this.#socket.live) this.#fire("refused", message.detail);
  }

  #onMoved({ turn, seat }) {
    const { view } = this.table;
    if (!view || turn < view.turn) return;
    this.#note(turn, [seat]);
    // Either a whole turn was missed, or the player has moved in another tab.
    if (turn > view.turn || (seat === view.seat && !view.move)) this.refresh();
    this.#fire("change");
  }

  #note(turn, seats) {
    if (turn > this.#moved.turn) this.#moved = { turn, seats: new Set() };
    if (turn === this.#moved.turn) for (const seat of seats) this.#moved.seats.add(seat);
  }

  #take(table) {
    if (table.version < this.#table.version) return;
    syncClock(table.now);
    this.#table = table;
    const { view } = table;
    if (view) {
      // Two answers of one version can cross, so who has moved only ever grows.
      this.#note(view.turn, [...table.seats.keys()].filter((seat) => !view.waiting.includes(seat)));
      if (this.#move && (view.turn > this.#move.turn || !view.hand || table.status !== "playing")) this.#release();
      if (view.move) {
        if (this.unsent && !sameMove(view.move, this.#move.move)) this.#fire("refused", gettext("You had already moved in this turn."));
        this.#release();
        this.#move = { turn: view.turn, move: view.move, stored: true };
      }
    }
    this.#fire("change");
  }

  #hold(move) {
    this.#move = move;
    remember(this.#storageKey, move);
  }

  #release() {
    clearTimeout(this.#resend);
    if (this.unsent) remember(this.#storageKey, null);
    this.#move = null;
  }

  #stored(turn) {
    if (this.#move?.turn !== turn) return;
    const move = this.#move;
    this.#release();
    this.#move = { ...move, stored: true };
    this.#fire("change");
  }

  /** Sending twice is safe: the same move for the same turn is stored once. */
  #send() {
    clearTimeout(this.#resend);
    const { turn, move } = this.#move;
    if (this.#socket.send({ type: "move", turn, ...move })) this.#resend = setTimeout(() => this.#post(), ACK_MS);
    else this.#post();
  }

  async #post() {
    clearTimeout(this.#resend);
    const owed = this.#move;
    try {
      await post(this.path("moves/"), { turn: owed.turn, ...owed.move });
      this.#stored(owed.turn);
    } catch (error) {
      if (this.#move !== owed) return;
      if (error.passing) {
        clearTimeout(this.#resend);
        this.#resend = setTimeout(() => this.#send(), Math.max(1, error.retryAfter) * 1000);
      } else {
        this.#release();
        this.#fire("refused", error.message);
        this.#fire("change");
      }
    }
    this.refresh();
  }
}
