"""What one ill-mannered visitor can do within the limits. Each runs in a process and address of its own."""

import json
import random
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx

from tests.sites import PASSWORD

_RECORD = Path(__file__).parents[1] / "tests/records/ten.json"
_STRONG_TABLE = {"variant": "standard", "players": 10, "bots": ["strong"] * 9}


def in_seconds(seconds: float) -> str:
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def event(format: str, start: float, **settings: Any) -> dict[str, Any]:
    usual = {"name": "Benchmark", "variant": "standard", "table_size": 4}
    return {**usual, "format": format, "starts_at": in_seconds(start), **settings}


def random_move(view: dict[str, Any]) -> dict[str, Any]:
    hand = view["hand"]
    return {"turn": view["turn"]} | (
        {"card": random.choice(hand)} if view["phase"] == "play" else {"keep": []}
    )


class Abuser:
    def __init__(self, url: str, address: str, tokens: list[str], seconds: float) -> None:
        transport = httpx.HTTPTransport(local_address=address)
        self.client = httpx.Client(base_url=url, transport=transport, timeout=60, trust_env=False)
        self.tokens, self.until = tokens, time.monotonic() + seconds
        self.statuses: Counter[int] = Counter()
        self.slowest = 0.0
        self.note = ""

    def send(self, method: str, path: str, token: str = "", **options: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {token}"} if token else self._csrf()
        began = time.monotonic()
        answer = self.client.request(method, path, headers=headers, **options)
        self.statuses[answer.status_code] += 1
        self.slowest = max(self.slowest, time.monotonic() - began)
        if answer.status_code >= 400:
            time.sleep(0.1)  # as over a real network; or the client itself would take a core from the site
        return answer

    def api(self, path: str, token: str = "", **body: Any) -> Any:
        answer = self.send("POST", f"/api/v1/{path}", token, json=body)
        return answer.json() if answer.is_success and answer.content else None

    def _csrf(self) -> dict[str, str]:
        return {"X-CSRFToken": self.client.cookies.get("csrftoken") or ""}

    def repeat(self, threads: int, act: Callable[[int], object]) -> None:
        def loop(number: int) -> None:
            while time.monotonic() < self.until:
                act(number)

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(loop, range(threads)))

    def wait(self) -> None:
        time.sleep(max(0, self.until - time.monotonic()))

    def quiet(self) -> None:
        """Nothing"""
        self.wait()

    def uploads(self) -> None:
        """Six 2 MB files of records at once, signed out"""
        line = json.dumps(json.loads(_RECORD.read_text()), separators=(",", ":")).encode() + b"\n"
        file = line * (1_990_000 // len(line))
        self.send("GET", "/replays/open/")
        self.repeat(6, lambda _: self.send("POST", "/replays/open/", files={"file": ("games.jsonl", file)}))

    def schema(self) -> None:
        """The API's schema, from 12 threads"""
        self.repeat(12, lambda _: (self.send("GET", "/api/schema/"), time.sleep(0.1)))

    def passwords(self) -> None:
        """The right password, from 30 threads"""
        self.repeat(30, lambda _: self.api("account/recovery-code/", self.tokens[0], password=PASSWORD))

    def resigning(self) -> None:
        """A guest leaves 40 tables to nine strong bots each"""
        self.send("GET", "/")
        self.send("POST", "/play/")
        for _ in range(40):
            if table := self.api("tables/", **_STRONG_TABLE):
                self.api(f"tables/{table['id']}/resign/")
        self.wait()

    def events(self) -> None:
        """Ten events of 2,000 strong bots and 10 rounds"""
        token, wanted = self.tokens[0], {"rounds": 10, "bots": {"strong": 2000}}
        made = [self.api("tournaments/", token, **event("swiss", 1, **wanted)) for _ in range(10)]
        self.wait()
        began, ids = time.monotonic(), [each["id"] for each in made if each]
        for event_id in ids:
            self.api(f"tournaments/{event_id}/cancel/", token, reason="Measured")
        self.note = f"{len(ids)} accepted; cancelling answered in {time.monotonic() - began:.2f} s"

    def league(self) -> None:
        """Six players join and leave a league, which is drawn again each time"""
        later = [in_seconds(days * 86400) for days in range(1, 5)]
        wanted = event("league", 0.5, rounds=5, bots={"easy": 11}, round_times=later)
        path = f"tournaments/{self.api('tournaments/', self.tokens[0], **wanted)['id']}/"

        def join_and_leave(number: int) -> None:
            for action in ("join", "withdraw"):
                self.api(f"{path}{action}/", self.tokens[1 + number])
                time.sleep(random.uniform(0.3, 0.7))

        self.repeat(6, join_and_leave)
        self.api(f"{path}cancel/", self.tokens[0], reason="Measured")

    def playing(self) -> None:
        """One player moves at 30 tables of nine strong bots, twice a second at each"""
        token = self.tokens[0]
        tables = [self.api("tables/", token, **_STRONG_TABLE) for _ in range(30)]

        def move(number: int) -> None:
            time.sleep(0.5)
            path = f"tables/{tables[number]['id']}/"
            view = self.send("GET", f"/api/v1/{path}", token).json().get("view")
            if view and view["seat"] in view["waiting"]:
                self.api(f"{path}moves/", token, **random_move(view))

        self.repeat(30, move)


ABUSES = ("quiet", "uploads", "schema", "passwords", "resigning", "events", "league", "playing")


def abuse(name: str, url: str, address: str, tokens: list[str], seconds: float) -> str:
    """Gives a line on how the site answered."""
    abuser = Abuser(url, address, tokens, seconds)
    getattr(abuser, name)()
    answers = ", ".join(f"{count:,} × {status}" for status, count in sorted(abuser.statuses.items()))
    return "; ".join(filter(None, [answers, answers and f"slowest {abuser.slowest:.1f} s", abuser.note]))
