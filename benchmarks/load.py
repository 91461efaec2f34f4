"""Real games over real WebSockets, against a real site on loopback, beside pgbench on the same database.

    python -m benchmarks.load [flat-out] [steady] [spectators] [bots] [--seconds 30]

The clients share the machine with the site, so their CPU counts against it.
"""

import argparse
import asyncio
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
import uvloop

from benchmarks.load_clients import Api, Tally, keep_playing, spectate
from tests.sites import Site

# One lock, insert, update and commit: the least that a stored move can cost.
FLOOR = """
\\set id random(1, 250)
BEGIN;
SELECT version FROM floor_table WHERE id = :id FOR UPDATE;
INSERT INTO floor_move (table_id, card) VALUES (:id, 3);
UPDATE floor_table SET version = version + 1 WHERE id = :id;
COMMIT;
"""
# From the move that ended a turn to the last bot's move in the next.
BOT_REPLIES = """
    SELECT date_part('epoch', bots - before) FROM (
        SELECT max(made_at) FILTER (WHERE made_by = 'bot') AS bots,
            lag(max(made_at)) OVER (PARTITION BY table_id ORDER BY turn) AS before
        FROM games_loggedmove WHERE table_id = ANY(%s) GROUP BY table_id, turn
    ) turns WHERE before >= %s AND bots IS NOT NULL
"""
MAKE_TOKENS = """
from accounts.services.tokens import issue_token
for number in range({count}):
    print(issue_token(User.objects.create_user(f"load{{number}}")))
"""


def pgbench(site: Site, folder: Path, seconds: int) -> float:
    site.sql("CREATE TABLE IF NOT EXISTS floor_move (id bigserial PRIMARY KEY, table_id int, card int)")
    site.sql("CREATE TABLE IF NOT EXISTS floor_table (id int PRIMARY KEY, version int)")
    site.sql("INSERT INTO floor_table SELECT generate_series(1, 250), 0 ON CONFLICT DO NOTHING")
    (folder / "floor.sql").write_text(FLOOR)
    program = Path(psutil.Process(site.pid("postgres")).exe()).with_name("pgbench")
    options = [
        "--no-vacuum",
        "--client=16",
        "--jobs=2",
        f"--time={seconds}",
        f"--file={folder / 'floor.sql'}",
    ]
    said = subprocess.run([program, *options, site.database_url], capture_output=True, text=True, check=True)
    return float(re.findall(r"tps = ([\d.]+)", said.stdout)[0])


def processes(site: Site) -> list[psutil.Process]:
    launcher = psutil.Process(site.process.pid)
    return [launcher, *launcher.children(recursive=True)]


def megabytes(site: Site) -> float:
    """Proportional set size, so that memory which processes share counts once."""
    return sum(process.memory_full_info().pss for process in processes(site)) / 1e6


def cpu_seconds(site: Site) -> dict[str, float]:
    spent = {"clients": time.process_time()}
    for part in ("web", "live", "default", "analysis", "postgres", "redis"):
        parent = psutil.Process(site.pid(part))
        spent[part] = sum(sum(each.cpu_times()[:4]) for each in [parent, *parent.children(recursive=True)])
    return spent


def milliseconds(samples: list[float]) -> str:
    if not samples:
        return "no samples"
    ordered = sorted(samples)
    p50, p99 = (ordered[int(len(ordered) * share)] * 1000 for share in (0.5, 0.99))
    return f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, most {ordered[-1] * 1000:.0f} ms ({len(ordered):,} samples)"


class Load:
    def __init__(self, site: Site, folder: Path, seconds: int) -> None:
        self.site, self.folder, self.seconds = site, folder, seconds
        self.api = Api(site.port)
        self._tokens = site.shell(MAKE_TOKENS.format(count=3000)).split()

    def tokens(self, count: int) -> list[str]:
        return [self._tokens.pop() for _ in range(count)]

    @contextmanager
    def playing(
        self, tables: int, people: int = 4, bots: tuple[str, ...] = (), pause: float = 0, stagger: float = 0
    ) -> Iterator[Tally]:
        """`tables` groups that each play one game after another."""
        tally = Tally()
        groups = [
            asyncio.create_task(
                keep_playing(self.api, self.tokens(people), bots, pause, tally, stagger * number / tables)
            )
            for number in range(tables)
        ]
        try:
            yield tally
        finally:
            for group in groups:
                group.cancel()

    def stop_games(self) -> None:
        """Or their time-outs would be part of the next measurement."""
        self.site.shell(
            "from games.services.moderation import cancel_table\n"
            "for id in list(LiveGame.objects.values_list('pk', flat=True)): cancel_table(id, 'Measured')"
        )

    async def measure(self, tally: Tally, seconds: float) -> float:
        """Prints what happened in the next `seconds`, and gives the stored moves a second."""
        tally.start()
        cpu, since = cpu_seconds(self.site), datetime.now(UTC)
        await asyncio.sleep(seconds)
        until, cpu_after = datetime.now(UTC), cpu_seconds(self.site)
        reveals, games, sockets = list(tally.reveals), tally.games, tally.sockets
        elapsed = (until - since).total_seconds()
        query = "SELECT made_by, count(*) FROM games_loggedmove WHERE made_at BETWEEN %s AND %s GROUP BY 1"
        stored = dict(self.site.sql(query, [since, until]))
        rate = stored.get("player", 0) / elapsed
        print(f"  {rate:,.0f} stored moves a second from {sockets:,} sockets; {games} games finished")
        print(f"  last move to reveal: {milliseconds(reveals)}")
        print(f"  errors: {dict(tally.errors) or 'none'}; time-outs: {stored.get('clock', 0)}")
        shares = ", ".join(f"{part} {(cpu_after[part] - cpu[part]) / elapsed:.0%}" for part in cpu)
        print(f"  site memory {megabytes(self.site):,.0f} MB; share of a core: {shares}", flush=True)
        return rate

    async def flat_out(self) -> None:
        before = pgbench(self.site, self.folder, 8)
        with self.playing(16, stagger=3) as tally:
            await asyncio.sleep(5)
            rate = await self.measure(tally, self.seconds)
        await asyncio.sleep(1)
        after = pgbench(self.site, self.folder, 8)
        floor = (before + after) / 2
        print(
            f"  pgbench: {before:,.0f} a second before, {after:,.0f} after; the site did {rate / floor:.0%}"
        )

    async def steady(self) -> None:
        with self.playing(250, pause=5, stagger=30) as tally:
            await asyncio.sleep(35)
            # Long enough for games to end and new ones to start.
            await self.measure(tally, self.seconds * 4)

    async def bots(self) -> None:
        organiser = self.tokens(1)[0]
        with self.playing(12) as finished:
            while len(finished.finished) < 12:
                await asyncio.sleep(0.5)
        with self.playing(20, people=1, bots=("strong",) * 3, pause=0, stagger=2) as tally:
            tally.rest = 1
            await asyncio.sleep(3)
            for table_id in finished.finished:
                await self.api.post(f"tables/{table_id}/analysis/", organiser)
            starts_at = (datetime.now(UTC) + timedelta(seconds=4)).isoformat()
            event = {"name": "Load", "format": "swiss", "variant": "standard", "table_size": 4, "rounds": 7}
            made = await self.api.post(
                "tournaments/", organiser, **event, starts_at=starts_at, bots={"easy": 1000}
            )
            await self.measure(tally, self.seconds)
        replies = self.site.sql(BOT_REPLIES, [tally.tables, datetime.fromisoformat(starts_at)])
        print(f"  all three bots had replied: {milliseconds([seconds for (seconds,) in replies])}")
        tables = self.site.sql("SELECT count(*) FROM games_table WHERE event = %s", [made["id"]])[0][0]
        print(
            f"  meanwhile {len(finished.finished)} analyses were queued and {tables} tournament tables seated"
        )
        await self.api.post(f"tournaments/{made['id']}/cancel/", organiser, reason="Measured")

    async def spectators(self) -> None:
        for count in (0, 500):
            with self.playing(1) as tally:
                tally.rest, tally.rules = 1, {"variant": "no-target"}
                tally.go.clear()
                while not tally.tables:
                    await asyncio.sleep(0.1)
                crowd = Tally()
                watching = [
                    asyncio.create_task(spectate(self.api, tally.tables[0], tally, crowd, number * 0.005))
                    for number in range(count)
                ]
                while crowd.sockets + crowd.errors.total() < count:
                    await asyncio.sleep(0.1)
                print(f" with {count} spectators:")
                tally.go.set()
                await self.measure(tally, 24)
                if count:
                    print(
                        f"  at the spectators: {milliseconds(crowd.reveals)}; errors: {crowd.errors.total()}"
                    )
                for spectator in watching:
                    spectator.cancel()
            await asyncio.to_thread(self.stop_games)


SCENARIOS = {
    "flat-out": (Load.flat_out, "16 tables of four, each player moving at once"),
    "steady": (Load.steady, "250 tables of four, a turn about every 5 s"),
    "spectators": (Load.spectators, "one table of four, a turn a second"),
    # Last, since its analyses outlive it.
    "bots": (
        Load.bots,
        "20 people against strong bots, a turn a second, during analysis and a 1,000-entrant round",
    ),
}


async def run(load: Load, names: list[str]) -> None:
    for name in names:
        scenario, description = SCENARIOS[name]
        print(f"{name}: {description}", flush=True)
        await asyncio.wait_for(scenario(load), load.seconds * 4 + 180)
        await asyncio.sleep(1)
        load.stop_games()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="all four by default")
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--web-processes", default="1")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - set(SCENARIOS):
        parser.error(f"no such scenario: {', '.join(unknown)}")
    environment = {"PUNK_WEB_PROCESSES": arguments.web_processes}
    with tempfile.TemporaryDirectory() as folder, Site(folder, env=environment) as site:
        uvloop.run(run(Load(site, Path(folder), arguments.seconds), arguments.scenarios or list(SCENARIOS)))
        if failed := "Traceback" in site.log:
            print(site.log, file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
