// A WebSocket of JSON messages that keeps coming back.
const CONNECT_MS = 8000;
const LONGEST_WAIT_MS = 15000;

export class Socket {
  #socket = null;
  #failures = 0;
  #timer = 0;

  /** True from a connection's first message until it ends. */
  live = false;

  /** True from `rest` until `wake`, which also happens when the tab is shown again. */
  resting = false;

  /** `onChange` is called when `live` changes, and when an attempt to connect fails. */
  constructor(path, { onMessage, onChange = () => {} }) {
    this.url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    Object.assign(this, { onMessage, onChange });
    addEventListener("online", () => this.#connect());
    addEventListener("offline", () => this.restart());
    addEventListener("pagehide", () => this.#drop());
    addEventListener("pageshow", (event) => event.persisted && this.#connect());
    document.addEventListener("visibilitychange", () => !document.hidden && this.wake());
    this.#connect();
  }

  /** Answers whether there was a connection to send on. */
  send(message) {
    if (this.live) this.#socket.send(JSON.stringify(message));
    return this.live;
  }

  /** Gives up on this connection, which may look open and carry nothing, and makes another soon. */
  restart() {
    this.#drop();
    // With jitter, so that a restarted site does not get all its players back in one instant.
    const wait = Math.min(LONGEST_WAIT_MS, 500 * 2 ** this.#failures) * (0.5 + Math.random() / 2);
    this.#failures += 1;
    this.#timer = setTimeout(() => this.#connect(), wait);
    this.onChange();
  }

  /** Closes the connection, and makes no other. */
  rest() {
    this.resting = true;
    this.#drop();
  }

  wake() {
    this.resting = false;
    if (!this.#socket) this.#connect();
  }

  #drop() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    [this.#socket, this.live] = [null, false];
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  #connect() {
    if (this.live || this.resting) return;
    this.#drop();
    this.#timer = setTimeout(() => this.restart(), CONNECT_MS);
    this.#socket = new WebSocket(this.url);
    this.#socket.onclose = () => this.restart();
    this.#socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      const first = !this.live && message.type !== "error";
      if (first) {
        clearTimeout(this.#timer);
        [this.live, this.#failures] = [true, 0];
      }
      this.onMessage(message);
      if (first) this.onChange();
    };
  }
}
