import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "./browser.js";

const { Socket } = await import("/static/site/js/socket.js");
const HELLO = { type: "hello" };

function open() {
  const heard = [];
  const socket = new Socket("/ws/", {
    onMessage: (message) => heard.push(message.type),
    onChange: () => heard.push(socket.live ? "up" : "down"),
  });
  return { socket, heard };
}

/** Breaks the connection, and gives the milliseconds until the next attempt. */
async function waitAfterDrop() {
  const [broken, start] = [browser.socket, Date.now()];
  broken.drop();
  while (browser.socket === broken && Date.now() - start < 60000) await browser.wait(125);
  return Date.now() - start;
}

test("a socket is live from its first message that is not an error", () => {
  const { socket, heard } = open();
  browser.socket.deliver({ type: "error" });
  assert.equal(socket.send({ n: 1 }), false);

  browser.socket.deliver(HELLO);
  assert.equal(socket.send({ n: 2 }), true);

  assert.equal(browser.socket.url, "wss://punk.test/ws/");
  assert.deepEqual(browser.socket.sent, [{ n: 2 }]);
  assert.deepEqual(heard, ["error", "hello", "up"]);
});

test("the wait doubles up to 15 s, and starts again after a success", async (t) => {
  t.mock.method(Math, "random", () => 1);
  open();
  const waits = [];
  for (let failure = 0; failure < 7; failure++) waits.push(await waitAfterDrop());
  assert.deepEqual(waits, [500, 1000, 2000, 4000, 8000, 15000, 15000]);

  browser.socket.deliver(HELLO);
  assert.equal(await waitAfterDrop(), 500);
});

test("chance shortens a wait by up to half", async (t) => {
  t.mock.method(Math, "random", () => 0);
  open();
  assert.equal(await waitAfterDrop(), 250);
});

test("an attempt that hears nothing for 8 s is given up, and a live socket is not", async () => {
  open();
  await browser.wait(8500);
  browser.socket.deliver(HELLO);
  await browser.wait(60000);

  assert.deepEqual(browser.sockets.map(({ closed }) => closed), [true, false]);
});

test("a connection that was given up is no longer heard", async () => {
  const { socket, heard } = open();
  const old = browser.socket;
  socket.restart();
  old.deliver(HELLO);
  old.drop();

  assert.deepEqual(heard, ["down"]);
});

test("a device that is back online connects at once, and only once", async () => {
  const { socket } = open();
  browser.socket.deliver(HELLO);
  browser.fire("offline");
  assert.equal(socket.live, false);

  browser.fire("online");
  assert.equal(browser.sockets.length, 2);
  await browser.wait(1000);
  browser.socket.deliver(HELLO);
  browser.fire("online");
  assert.equal(browser.sockets.length, 2);
});

test("a tab that is shown again does not sit out the wait", () => {
  open();
  browser.socket.drop();
  document.dispatchEvent(new Event("visibilitychange"));

  assert.equal(browser.sockets.length, 2);
});

test("a page that was left holds no socket until the Back button restores it", async () => {
  open();
  browser.fire("pagehide");
  await browser.wait(60000);
  assert.deepEqual(browser.sockets.map(({ closed }) => closed), [true]);

  browser.fire("pageshow", { persisted: true });
  assert.equal(browser.sockets.length, 2);
});
