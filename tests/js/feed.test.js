import assert from "node:assert/strict";
import { test } from "node:test";
import { browser, NOW } from "./browser.js";

const { Feed } = await import("/static/games/table/feed.js");
const MOVE = { turn: 1, card: 3 };
const ON_SOCKET = { type: "move", ...MOVE };

function table(turn = 1, view = {}, rest = {}) {
  return {
    id: "T",
    status: "playing",
    version: turn,
    now: NOW,
    deadline: "2030-01-02T12:00:00Z",
    seats: [{}, {}, {}],
    view: { phase: "play", turn, seat: 0, hand: [1, 3, 5], move: null, waiting: [0, 1, 2], ...view },
    ...rest,
  };
}

/** Opens a table's page. The test may change what the site `has`, and its answer `onMove`. */
function open({ has = table(), live = true, key = null } = {}) {
  const site = { has, onMove: () => ({}) };
  browser.answer = ({ method }) => (method === "GET" ? { json: site.has } : site.onMove());
  const feed = new Feed(has, key);
  const refusals = [];
  feed.addEventListener("refused", ({ detail }) => refusals.push(detail));
  if (live) connect(has);
  return { feed, site, refusals };
}

const connect = (has = table()) => browser.socket.deliver({ type: "table", table: has });
const requests = (method) => browser.requests.filter((request) => request.method === method);
const posted = () => requests("POST").map(({ body }) => body);
const noNetwork = () => Promise.reject(new TypeError("Failed to fetch"));

test("a move shows at once, and is sent once if it is acknowledged", async () => {
  const { feed } = open();
  feed.play({ card: 3 });
  assert.deepEqual([feed.table.view.move, feed.table.view.waiting, feed.unsent], [{ card: 3 }, [1, 2], true]);

  browser.socket.deliver({ type: "ack", turn: 1 });
  await browser.wait(10000);
  assert.deepEqual([browser.socket.sent, posted(), feed.unsent], [[ON_SOCKET], [], false]);
});

test("a move with no acknowledgement in 2 s goes by HTTP, with a private table's key", async () => {
  const { feed } = open({ key: "a&b" });
  feed.play({ card: 3 });
  await browser.wait(1999);
  assert.deepEqual(posted(), []);

  await browser.wait(10000);
  assert.deepEqual(requests("POST"), [{ method: "POST", path: "/api/v1/tables/T/moves/?key=a%26b", body: MOVE }]);
  assert.equal(feed.unsent, false);
});

test("a late acknowledgement of the last turn does not count for this one", async () => {
  const { feed } = open({ has: table(2) });
  feed.play({ keep: [1] });
  browser.socket.deliver({ type: "ack", turn: 1 });
  await browser.wait(2000);

  assert.deepEqual(posted(), [{ turn: 2, keep: [1] }]);
});

test("a socket that breaks under a move hands it to HTTP at once", async () => {
  const { feed } = open();
  feed.play({ card: 3 });
  browser.socket.drop();
  await browser.wait(0);

  assert.deepEqual([posted(), feed.unsent, feed.connection], [[MOVE], false, "polling"]);
});

test("a move made offline is sent on the next socket", async () => {
  const { feed, refusals } = open();
  browser.answer = noNetwork;
  browser.socket.drop();
  feed.play({ card: 3 });
  await browser.wait(5000);
  assert.deepEqual([feed.connection, feed.unsent, refusals], ["offline", true, []]);

  connect();
  assert.deepEqual([feed.connection, browser.socket.sent], ["live", [ON_SOCKET]]);
});

for (const status of [429, 503]) {
  test(`after a ${status} the move is sent again when Retry-After says`, async () => {
    const { feed, site } = open({ live: false });
    site.onMove = () => ({ status, headers: { "Retry-After": "3" } });
    feed.play({ card: 3 });
    await browser.wait(2999);
    assert.deepEqual(posted(), [MOVE]);

    site.onMove = () => ({});
    await browser.wait(1);
    assert.deepEqual([posted(), feed.unsent], [[MOVE, MOVE], false]);
  });
}

test("a move that the site refuses is taken back, with the reason", async () => {
  const { feed, site, refusals } = open();
  site.onMove = () => ({ status: 409, json: { code: "stale_turn", detail: "Too late." } });
  feed.play({ card: 3 });
  browser.socket.deliver({ type: "error", code: "stale_turn" });
  await browser.wait(0);
  assert.deepEqual([refusals, feed.table.view.move], [["Too late."], null]);

  await browser.wait(10000);
  assert.deepEqual(posted(), [MOVE]);
});

test("a move is not sent again once its turn is over", async () => {
  const { feed } = open();
  feed.play({ card: 3 });
  connect(table(2));
  await browser.wait(10000);

  assert.deepEqual([posted(), feed.unsent, feed.table.view.move], [[], false, null]);
});

test("a slow refusal of the last turn's move leaves this turn's alone", async () => {
  const { feed, site, refusals } = open();
  site.onMove = () => new Promise((resolve) => setTimeout(resolve, 1000, { status: 409 }));
  feed.play({ card: 3 });
  await browser.wait(2000);
  connect(table(2));
  feed.play({ card: 5 });
  await browser.wait(1000);

  assert.deepEqual([refusals, feed.table.view.move, feed.unsent], [[], { card: 5 }, true]);
});

for (const [card, told] of [[3, 0], [5, 1]]) {
  test(`a ${card} that another tab played stands in place of this tab's 3`, async () => {
    const { feed, refusals } = open();
    feed.play({ card: 3 });
    connect(table(1, { move: { card }, waiting: [1, 2] }));
    await browser.wait(10000);

    assert.deepEqual([feed.table.view.move, refusals.length, posted()], [{ card }, told, []]);
  });
}

for (const [when, has, sent] of [
  ["while its turn lasts", table(), [MOVE]],
  ["but not in a later turn", table(2), []],
  ["but not if the site has it", table(1, { move: { card: 3 } }), []],
]) {
  test(`a move that a reload cut off is sent by the new page, ${when}`, async () => {
    open().feed.play({ card: 3 });
    browser.reload();
    open({ has, live: false });
    await browser.wait(1000);

    assert.deepEqual(posted(), sent);
  });
}

test("an older answer undoes neither a turn nor a seat's move", () => {
  const { feed } = open({ has: table(2) });
  browser.socket.deliver({ type: "moved", turn: 2, seat: 1 });
  connect(table(2));
  connect(table(1));

  assert.deepEqual([feed.table.view.turn, feed.table.view.waiting], [2, [0, 2]]);
});

test("news of a turn that was missed fetches the table", async () => {
  const { feed, site } = open();
  site.has = table(2);
  browser.socket.deliver({ type: "moved", turn: 2, seat: 1 });
  await browser.wait(0);

  assert.deepEqual([feed.table.view.turn, feed.table.view.waiting], [2, [0, 2]]);
});

test("with no socket the page polls until the game is over", async () => {
  const { feed, site } = open({ live: false });
  site.has = table(2, { phase: "over" }, { status: "finished" });
  await browser.wait(2000);
  assert.equal(feed.table.status, "finished");

  await browser.wait(60000);
  assert.equal(requests("GET").length, 1);
});

test("a silent socket is checked after 20 s, and kept if it missed nothing", async () => {
  open();
  await browser.wait(20000);
  assert.equal(requests("GET").length, 0);

  await browser.wait(5000);
  assert.deepEqual([requests("GET").length, browser.sockets[0].closed], [1, false]);
});

test("a socket that missed the end of an overdue turn is replaced", async () => {
  const { feed, site } = open({ has: table(1, {}, { deadline: NOW }) });
  site.has = table(2);
  await browser.wait(6500);

  assert.deepEqual([feed.table.view.turn, browser.sockets.map(({ closed }) => closed)], [2, [true, false]]);
});

test("a table that has gone reloads the page", async () => {
  open({ live: false });
  browser.answer = () => ({ status: 404 });
  await browser.wait(2000);

  assert.equal(browser.reloads, 1);
});

const slow = (turn) => table(turn, {}, { slow: true });

function show(visible) {
  document.hidden = !visible;
  document.dispatchEvent(new Event("visibilitychange"));
}

test("a quiet slow table is pinged and never read, until a ping goes unanswered", async () => {
  open({ has: slow(1) });
  for (let pings = 1; pings <= 3; pings += 1) {
    await browser.wait(21000);
    assert.equal(browser.socket.sent.length, pings);
    browser.socket.deliver({ type: "pong", now: NOW });
  }
  assert.deepEqual([browser.requests, browser.sockets.length], [[], 1]);

  await browser.wait(28000);
  assert.equal(browser.sockets[0].closed, true);
  assert.notDeepEqual(requests("GET"), []);
});

test("a hidden tab gives up a slow table's socket, and still learns of the next turn", async () => {
  const { feed, site } = open({ has: slow(1) });
  show(false);
  await browser.wait(21000);
  browser.socket.deliver({ type: "pong", now: NOW });
  await browser.wait(600000);
  browser.fire("online");
  assert.deepEqual([browser.requests, browser.sockets.length, browser.socket.closed], [[], 1, true]);

  site.has = slow(2);
  document.dispatchEvent(new CustomEvent("table:changed", { detail: site.has }));
  await browser.wait(1000);
  assert.deepEqual([feed.table.view.turn, browser.sockets.length], [2, 1]);

  show(true);
  assert.deepEqual([feed.connection, browser.sockets.length], ["connecting", 2]);
});

test("a hidden tab keeps a fast table's socket until the game is over", async () => {
  open();
  show(false);
  await browser.wait(60000);
  assert.equal(browser.socket.closed, false);

  connect(table(2, { phase: "over" }, { status: "finished" }));
  await browser.wait(60000);
  assert.deepEqual([browser.sockets.length, browser.socket.closed], [1, true]);
});

test("a hidden tab connects again when the time of its fast table comes", async () => {
  const waiting = { status: "waiting", view: null };
  const { site } = open({ has: table(1, {}, { ...waiting, starts_at: NOW }) });
  show(false);
  await browser.wait(21000);
  browser.socket.deliver({ type: "pong", now: NOW });
  await browser.wait(60000);
  assert.equal(browser.socket.closed, true);

  site.has = table(2, {}, { ...waiting, starts_at: null });
  document.dispatchEvent(new CustomEvent("table:changed", { detail: site.has }));
  await browser.wait(1000);
  assert.equal(browser.socket.closed, false);
});
