"""How long a rebuild takes on a large site, and rating a game and the rating pages with it.

    python -m benchmarks.rating_rebuild [--games 100000] [--users 10000]

It starts a database of its own and fills the ledger with the inputs of games of four people, so the first
rebuild has to write every row, as after voiding the oldest game.
One player, whose pages are the ones timed, is in a twentieth of all games.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import django
import psutil
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.utils.module_loading import import_string
from tqdm import tqdm

from punksite.launcher.folder import DataFolder
from punksite.launcher.servers import Servers

_REQUESTS = 10
_FRESH_GAMES = 200  # left waiting, to time live rating


def copy_rows(label: str, rows: Iterable[dict[str, Any]], total: int) -> None:
    """COPY, with the model's defaults for what a row leaves out."""
    meta = apps.get_model(label)._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    defaults = {field.column: field.get_default() for field in fields}
    columns = ", ".join(map(connection.ops.quote_name, defaults))
    with connection.cursor() as cursor, cursor.copy(f"COPY {meta.db_table} ({columns}) FROM STDIN") as copy:
        for row in tqdm(rows, desc=label, total=total, leave=False, disable=None):
            copy.write_row(list((defaults | row).values()))


@transaction.atomic
def fill(games: int, users: int) -> None:
    user = apps.get_model("accounts.User")
    people = user.objects.bulk_create(user(username=f"p{n}", is_staff=True) for n in range(users))
    user.objects.update(is_superuser=True)
    busy, *others = [person.pk for person in people]
    variant = apps.get_model("games.Variant").objects.get(slug="standard").pk
    rng, now = random.Random(1), datetime.now(UTC)
    played = []
    for number in range(games + _FRESH_GAMES):
        seated = rng.sample(others, 4)
        if number % 20 == 0:
            seated[rng.randrange(4)] = busy
        played.append((f"t{number}", now - timedelta(seconds=20 * (games + _FRESH_GAMES - number)), seated))

    def seats() -> Iterator[dict[str, Any]]:
        for table, at, seated in played:
            for place, player in enumerate(seated, 1):
                who = {"user_id": player, "name": f"p{player - busy}", "kind": "person", "active": False}
                yield {"table_id": table, "position": place - 1, "place": place, "finished_at": at, **who}

    def changes() -> Iterator[dict[str, Any]]:
        outputs = ("formula_version", "before", "after", "deviation_before", "deviation_after")
        blank = dict.fromkeys((*outputs, "expected", "actual", "refund"), 0) | {
            "ladder": "main",
            "forfeit": False,
        }
        for order, (_, at, seated) in enumerate(played[:games], 1):
            for i, player in enumerate(seated):
                pairs = [
                    {"user": o, "score": float(i < j), "weight": 1.0} for j, o in enumerate(seated) if j != i
                ]
                yield {
                    **blank,
                    "game_id": order,
                    "user_id": player,
                    "played_at": at,
                    "pairs": json.dumps(pairs),
                }

    finished = {"variant_id": variant, "rules": "{}", "players": 4, "rated": True, "status": "finished"}
    copy_rows("games.Table", ({**finished, "id": id, "finished_at": at} for id, at, _ in played), games)
    copy_rows("games.Seat", seats(), 4 * games)
    copy_rows("ratings.RatedGame", ({"table_id": id} for id, _, _ in played[:games]), games)
    copy_rows("ratings.Change", changes(), 4 * games)


def cpu_seconds() -> float:
    """This process's and its database backend's, which unlike the clock ignore other work on the machine."""
    backend = psutil.Process(connection.connection.info.backend_pid).cpu_times()
    return time.process_time() + backend.user + backend.system


def timed(name: str, job: Callable[[], object]) -> None:
    clock, cpu = time.perf_counter(), cpu_seconds()
    result = job()
    print(f"{name:<34}{time.perf_counter() - clock:>6.1f} s ({cpu_seconds() - cpu:.1f} s of CPU)  {result}")


def analyse() -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def measure(games: int, users: int) -> None:
    fill(games, users)
    analyse()
    rebuild = import_string("ratings.services.rebuild.rebuild")
    timed("Rebuild, every row rewritten", rebuild)
    analyse()
    timed("Rebuild, nothing changed", rebuild)
    timed(f"Rating {_FRESH_GAMES} more games", import_string("ratings.services.ledger.rate_missed"))
    timed("The sweep, with nothing to do", import_string("ratings.tasks.sweep"))

    client = Client(HTTP_HOST="localhost")
    client.force_login(apps.get_model("accounts.User").objects.named("p1"))
    lowest = apps.get_model("ratings.Rating").objects.order_by("rating").first().user.username
    for path in (
        *("/leaderboard/", f"/leaderboard/?around={lowest}", "/leaderboard/?group=inactive"),
        *("/players/p0/", "/players/p2/", "/api/v1/users/p0/", "/api/v1/users/p0/ratings/main/"),
        *("/api/v1/leaderboards/main/", "/admin/ratings/change/", "/admin/ratings/change/?q=p2"),
        *("/admin/ratings/change/?ladder__exact=bots", "/admin/ratings/rating/"),
    ):
        assert client.get(path).status_code == 200, path
        clock, cpu = time.perf_counter(), cpu_seconds()
        for _ in range(_REQUESTS):
            client.get(path)
        clock, cpu = (1000 * s / _REQUESTS for s in (time.perf_counter() - clock, cpu_seconds() - cpu))
        print(f"{path:<46}{clock:>5.0f} ms ({cpu:.0f} ms of CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--users", type=int, default=10_000)
    options = parser.parse_args()
    for name in ("DATABASE_URL", "REDIS_URL"):  # never a real site's
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder, Servers(DataFolder.open(folder)) as servers:
        os.environ.update(servers.environment(), DJANGO_SETTINGS_MODULE="punksite.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        measure(options.games, options.users)
        connection.close()


if __name__ == "__main__":
    main()
