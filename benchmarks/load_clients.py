"""The load benchmark's players and spectators. They are lean, since they take CPU from the site."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import orjson
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri


class Tally:
    """What a group of clients saw, and how they are to play."""

    def __init__(self) -> None:
        self.sockets = 0
        self.errors: Counter[str] = Counter()
        self.tables: list[str] = []
        self.finished: list[str] = []
        self.last_move: dict[tuple[str, int], float] = {}  # by table and version
        self.rest = 0.0  # a fixed wait before each move
        self.rules: dict[str, Any] = {}
        self.go = asyncio.Event()
        self.go.set()
        self.start()

    def start(self) -> None:
        self.reveals: list[float] = []
        self.games = 0


class Socket(asyncio.Protocol):
    def __init__(self, uri: str, token: str | None, hear: Callable[["Socket", bytes], None]) -> None:
        self._protocol, self._token, self._hear = ClientProtocol(parse_uri(uri)), token, hear
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        request = self._protocol.connect()
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        self._protocol.send_request(request)
        self._flush()

    def data_received(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                self._hear(self, bytes(event.data))
        self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.closed.done():
            self.closed.set_result(None)

    def send(self, message: dict[str, Any]) -> None:
        if not self.transport.is_closing():
            self._protocol.send_text(orjson.dumps(message))
            self._flush()

    def _flush(self) -> None:
        if data := b"".join(self._protocol.data_to_send()):
            self.transport.write(data)


class Api:
    def __init__(self, port: int) -> None:
        self._port = port

    async def post(self, path: str, token: str, **body: Any) -> Any:
        data = orjson.dumps(body)
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        head = (
            f"POST /api/v1/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
            f"Authorization: Bearer {token}\r\nContent-Length: {len(data)}\r\n\r\n"
        )
        try:
            writer.write(head.encode() + data)
            status, _, answer = (await reader.read()).partition(b"\r\n\r\n")
        finally:
            writer.close()
        if not status.startswith(b"HTTP/1.1 2"):
            raise ConnectionError(f"{status[9:12].decode()} {answer[:200].decode()}")
        return orjson.loads(answer)

    async def watch(self, table_id: str, token: str | None, hear: Callable[[Socket, bytes], None]) -> None:
        """Returns when either end closes the socket."""
        socket = Socket(f"ws://127.0.0.1:{self._port}/ws/v1/tables/{table_id}/", token, hear)
        await asyncio.get_running_loop().create_connection(lambda: socket, "127.0.0.1", self._port)
        try:
            await socket.closed
        finally:
            socket.transport.close()


async def keep_playing(
    api: Api, tokens: list[str], bots: tuple[str, ...], pause: float, tally: Tally, delay: float
) -> None:
    await asyncio.sleep(delay)
    while True:
        try:
            table = {"variant": "standard", "players": len(tokens) + len(bots), "bots": bots, **tally.rules}
            table_id = (await api.post("tables/", tokens[0], **table))["id"]
            for token in tokens[1:]:
                await api.post(f"tables/{table_id}/join/", token)
            tally.tables.append(table_id)
            await asyncio.gather(*(_play(api, table_id, token, pause, tally) for token in tokens))
            tally.games += 1
            tally.finished.append(table_id)
        except OSError as error:
            tally.errors[str(error)] += 1
            await asyncio.sleep(1)


async def _play(api: Api, table_id: str, token: str, pause: float, tally: Tally) -> None:
    version, over = 0, False

    def move(socket: Socket, view: dict[str, Any], version: int) -> None:
        if not tally.go.is_set():
            asyncio.get_running_loop().call_later(0.1, move, socket, view, version)
            return
        hand = view["hand"]
        chosen = {"card": random.choice(hand)} if view["phase"] == "play" else {"keep": hand[:1]}
        tally.last_move[table_id, version] = time.perf_counter()
        socket.send({"type": "move", "turn": view["turn"], **chosen})

    def hear(socket: Socket, data: bytes) -> None:
        nonlocal version, over
        message = orjson.loads(data)
        if message["type"] == "error":
            tally.errors[message["code"]] += 1
        if message["type"] != "table" or message["table"]["version"] <= version:
            return
        table, view = message["table"], message["table"]["view"]
        if moved_at := tally.last_move.get((table_id, version)):
            tally.reveals.append(time.perf_counter() - moved_at)
        version, over = table["version"], table["status"] != "playing"
        if over:
            socket.transport.close()
        # The slowest of four takes `pause` on average.
        elif wait := tally.rest or random.uniform(0, pause * 1.25):
            asyncio.get_running_loop().call_later(wait, move, socket, view, version)
        else:
            move(socket, view, version)

    tally.sockets += 1
    try:
        await api.watch(table_id, token, hear)
    finally:
        tally.sockets -= 1
    if not over:
        raise ConnectionError("a player's socket was closed")


async def spectate(api: Api, table_id: str, players: Tally, crowd: Tally, delay: float) -> None:
    version = 0

    def hear(socket: Socket, data: bytes) -> None:
        nonlocal version
        message = orjson.loads(data)
        if message["type"] == "table":
            crowd.sockets += not version
            if moved_at := players.last_move.get((table_id, version)):
                crowd.reveals.append(time.perf_counter() - moved_at)
            version = message["table"]["version"]

    await asyncio.sleep(delay)
    await api.watch(table_id, None, hear)
    crowd.errors["a spectator's socket was closed"] += 1
