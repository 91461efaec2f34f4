// As much of a browser as the connection's modules use, with a clock and a network that the test drives.
import { register } from "node:module";
import { afterEach, beforeEach } from "node:test";
import FakeTimers from "@sinonjs/fake-timers";

register("./static-files.js", import.meta.url);

export const NOW = "2030-01-01T12:00:00Z";

class FakeSocket {
  sent = [];
  closed = false;

  constructor(url) {
    this.url = url;
    browser.sockets.push(this);
  }

  send(text) {
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.closed = true;
  }

  /** The server sends a message. */
  deliver(message) {
    this.onmessage?.({ data: JSON.stringify(message) });
  }

  /** The connection breaks, or fails to open. */
  drop() {
    this.onclose?.();
  }
}

async function fetch(url, { method, body }) {
  const request = { method, path: url.pathname + url.search, body: body && JSON.parse(body) };
  browser.requests.push(request);
  const { status = 200, json = {}, headers = {} } = await browser.answer(request);
  return {
    status,
    ok: status < 400,
    headers: new Headers({ "Content-Type": "application/json", ...headers }),
    json: async () => json,
  };
}

let clock;

export const browser = {
  /** The newest socket. */
  get socket() {
    return this.sockets.at(-1);
  },

  wait: (milliseconds) => clock.tickAsync(milliseconds),

  fire: (type, properties) => browser.window.dispatchEvent(Object.assign(new Event(type), properties)),

  /** A new page in the same tab: timers and listeners go, and storage stays. */
  reload() {
    clock?.reset();
    Object.assign(this, { window: new EventTarget(), sockets: [], requests: [], reloads: 0 });
    const page = { hidden: false, cookie: "csrftoken=token", documentElement: { dataset: { now: NOW } } };
    globalThis.document = Object.assign(new EventTarget(), page);
  },
};

Object.assign(globalThis, {
  WebSocket: FakeSocket,
  fetch,
  gettext: (text) => text,
  addEventListener: (type, listener) => browser.window.addEventListener(type, listener),
  location: { protocol: "https:", host: "punk.test", origin: "https://punk.test", reload: () => browser.reloads++ },
});
browser.reload();

beforeEach(() => {
  const toFake = ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"];
  clock = FakeTimers.install({ now: Date.parse(NOW), toFake });
  const stored = new Map();
  const value = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, text) => stored.set(key, text),
    removeItem: (key) => stored.delete(key),
  };
  Object.defineProperty(globalThis, "localStorage", { value, configurable: true });
  browser.reload();
});

afterEach(() => clock.uninstall());
