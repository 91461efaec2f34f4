"""Honest players beside each abuse, on a real site on loopback with its limits on.

    python -m benchmarks.abuse [ABUSE…] [--seconds 15]

Four people play rated games by HTTP, one plays three strong bots, and a Swiss and a league start. The aims:
a move's p99 within five times its quiet value, and no start or rating more than 5 s late.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

import httpx

from benchmarks.abusers import ABUSES, Abuser, abuse, event, random_move
from benchmarks.load import BOT_REPLIES, megabytes, milliseconds
from tests.sites import PASSWORD, Site, wait_for

_MOST_SLOWDOWN, _MOST_LATE = 5, 5.0
_MAKE_TOKENS = f"""
from accounts.services.tokens import issue_token
from django.contrib.auth.hashers import make_password
password = make_password("{PASSWORD}")
for number in range(100):
    print(issue_token(User.objects.create_user(f"player{{number}}")))
User.objects.update(password=password)
"""
_STOP_GAMES = """
from games.services.moderation import cancel_table
from punkbase.errors import Conflict
for id in list(LiveGame.objects.values_list("pk", flat=True)):
    try: cancel_table(id, "Measured")
    except Conflict: pass
"""
# What has not happened by now is as late as it has been so far.
_START_LATE = """
    SELECT date_part('epoch', COALESCE(max(t.started_at), now()) - e.starts_at)
    FROM tournaments_tournament e LEFT JOIN games_table t ON t.event = e.id WHERE e.id = %s GROUP BY e.id
"""
_RATING_LATE = """
    SELECT max(date_part('epoch', COALESCE(r.rated_at, now()) - t.finished_at))
    FROM games_table t LEFT JOIN ratings_ratedgame r ON r.table_id = t.id
    WHERE t.id = ANY(%s) AND t.status = 'finished'
"""
_SINCE_CANCEL = """
    SELECT date_part('epoch', now() - min(finished_at)) FROM tournaments_tournament
    WHERE entrants > 1000 HAVING NOT EXISTS (
        SELECT FROM games_table t JOIN tournaments_tournament e ON e.id = t.event
        WHERE e.entrants > 1000 AND t.status = 'playing'
    )
"""


def p99(samples: list[float]) -> float:
    return sorted(samples)[int(len(samples) * 0.99)]


class Honest:
    def __init__(self, site: Site, tokens: list[str]) -> None:
        self.site, self.tokens = site, tokens
        self.client = httpx.Client(base_url=f"{site.url}/api/v1/", timeout=60, trust_env=False)

    def ask(self, path: str, token: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        answer = self.client.request("GET" if body is None else "POST", path, json=body, headers=headers)
        assert answer.is_success, f"an honest request to {path} got {answer.status_code}: {answer.text}"
        return answer.json()

    def play(
        self, tokens: list[str], bots: list[str], pause: float, until: float
    ) -> tuple[list[str], list[float]]:
        """One game after another. Gives the tables, and how long each move took."""
        tables, took = [], []
        while time.monotonic() < until:
            tables.append(
                self.ask("tables/", tokens[0], {"variant": "standard", "players": 4, "bots": bots})["id"]
            )
            path = f"tables/{tables[-1]}/"
            for token in tokens[1:]:
                self.ask(f"{path}join/", token, {})
            while time.monotonic() < until and self._play_turn(path, tokens, pause, took):
                pass
        return tables, took

    def _play_turn(self, path: str, tokens: list[str], pause: float, took: list[float]) -> bool:
        for token in tokens:
            time.sleep(pause)
            view = self.ask(path, token)["view"]
            if view["phase"] == "over":
                return False
            if view["seat"] in view["waiting"]:
                began = time.perf_counter()
                self.ask(f"{path}moves/", token, random_move(view))
                took.append(time.perf_counter() - began)
        return True

    def announce(self, format: str, start: float) -> str:
        # Twelve players and four rounds is among the slowest leagues to draw.
        made = self.ask("tournaments/", self.tokens[5], event(format, start, rounds=4, move_seconds=3600))
        for token in self.tokens[6:18]:
            self.ask(f"tournaments/{made['id']}/join/", token, {})
        return str(made["id"])


def measure(
    site: Site, honest: Honest, pool: ProcessPoolExecutor, name: str, tokens: list[str], seconds: int
) -> tuple[float, float]:
    """Prints what the honest players met. Gives a move's p99 and the worst lateness."""
    print(f"{name}: {getattr(Abuser, name).__doc__}", flush=True)
    events = [honest.announce("swiss", seconds / 3 + 1), honest.announce("league", seconds / 2 + 1)]
    since, address = datetime.now(UTC), f"127.0.0.{2 + ABUSES.index(name)}"
    abusing = pool.submit(abuse, name, site.url, address, tokens, seconds)
    until = time.monotonic() + seconds
    with ThreadPoolExecutor() as threads:
        against_bots = threads.submit(honest.play, honest.tokens[4:5], ["strong"] * 3, 0.25, until)
        rated, took = honest.play(honest.tokens[:4], [], 0.01, until)
    answers = abusing.result()
    if name == "events":
        stopped = wait_for(lambda: site.sql(_SINCE_CANCEL), what="its tables to stop", step=0.05)[0][0]
        answers += f"; its tables had stopped within {stopped:.2f} s"
    memory = megabytes(site)
    time.sleep(1)

    starts = [site.sql(_START_LATE, [each])[0][0] for each in events]
    rating = site.sql(_RATING_LATE, [rated])[0][0]
    assert rating is not None, "no honest game reached its end"
    replies = [row[0] for row in site.sql(BOT_REPLIES, [against_bots.result()[0], since])]
    print(f"  a move: {milliseconds(took)}")
    print(f"  three bots had replied in {max(replies) * 1000:.0f} ms at most ({len(replies)} turns)")
    print(f"  late: the Swiss {starts[0]:.2f} s, the league {starts[1]:.2f} s, a rating {rating:.2f} s")
    print(f"  site memory {memory:,.0f} MB" + (answers and f"; the abuser got {answers}"))
    for each in events:
        honest.ask(f"tournaments/{each}/cancel/", honest.tokens[5], {"reason": "Measured"})
    if name in ("resigning", "playing"):
        site.shell(_STOP_GAMES)
    return p99(took), max(*starts, rating)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("abuses", nargs="*", metavar="ABUSE", help=f"{', '.join(ABUSES[1:])}; all by default")
    parser.add_argument("--seconds", type=int, default=15)
    arguments = parser.parse_args()
    if unknown := set(arguments.abuses) - set(ABUSES):
        parser.error(f"no such abuse: {', '.join(unknown)}")
    missed = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, env={"PUNK_THROTTLE": "on"}) as site,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        tokens = site.shell(_MAKE_TOKENS).split()
        honest = Honest(site, [tokens.pop() for _ in range(18)])
        # So that nothing is loaded for the first time in the quiet run, which would flatter the rest.
        pool.submit(abuse, "quiet", site.url, "127.0.0.1", [], 0).result()
        honest.play(honest.tokens[:2], ["strong"] * 2, 0.01, time.monotonic() + 2)
        quiet = 0.0
        for name in dict.fromkeys(["quiet", *(arguments.abuses or ABUSES)]):
            move, late = measure(
                site, honest, pool, name, [tokens.pop() for _ in range(7)], arguments.seconds
            )
            quiet = quiet or move
            print(f"  {move / quiet:.1f} times the quiet p99", flush=True)
            if move > quiet * _MOST_SLOWDOWN or late > _MOST_LATE:
                missed.append(name)
        assert "Traceback" not in site.log, site.log
    print(f"Aims missed: {', '.join(missed)}" if missed else "Every aim was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
