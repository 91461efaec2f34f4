"""Whatever players, organisers and admins do, a tournament ends and its standings add up."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from accounts.services.closing import close_account
from games.services import moderation, play
from punkbase.errors import Refusal
from tests import factories as make
from tests.tournaments import events as ev
from tournaments.models import Format, Result
from tournaments.services import entries, organising

pytestmark = pytest.mark.django_db


def meddle(tournament, user, rng):
    organiser, tables = tournament.organiser, ev.playing(tournament)
    entry = rng.choice(list(tournament.entries.order_by("id")))
    acts = [
        *[lambda: entries.join(tournament.id, user)] * 3,
        lambda: entries.withdraw(tournament.id, user),
        lambda: entries.pause(tournament.id, user),
        lambda: close_account(user),
        lambda: organising.remove(tournament.id, organiser, entry.pk, "Why not"),
        lambda: organising.pause(tournament.id, organiser, "Why not"),
        *[lambda: organising.resume(tournament.id, organiser)] * 2,
        lambda: tables and moderation.cancel_table(rng.choice(tables).id, "Why not"),
        lambda: tables and play.resign(rng.choice(tables).id, user),
        *[lambda: tables and ev.finish(rng.choice(tables))] * 4,
    ]
    with suppress(Refusal):
        rng.choice(acts)()


@pytest.mark.parametrize("seed", range(1))
@pytest.mark.parametrize("format_", Format.values)
def test_it_ends_and_adds_up(worker, caplog, format_, seed):
    rng = random.Random(f"{format_}{seed}")
    people = make.users(5)
    people += [make.user(kind="bot", owner=people[0]) for _ in range(2)]
    tournament = ev.event(
        people[: rng.randint(2, 7)],
        slug="short",
        format=format_,
        minutes=2,
        rounds=3,
        games_per_match=2,
        table_size=rng.randint(3, 5),
        bots={"easy": rng.choice([0, 3])},
        fillers=rng.choice(["", "easy"]),
        allow_bot_accounts=True,
    )
    ev.begin(tournament, worker)
    for _ in range(25):
        meddle(tournament, rng.choice(people), rng)
        if rng.random() < 0.4:
            ev.pass_time(tournament, worker, seconds=11)
    with suppress(Refusal):
        organising.resume(tournament.id, tournament.organiser)
    ev.pass_time(ev.run_to_end(tournament, worker), worker, seconds=10)

    assert (tournament.status, tournament.due_at, ev.playing(tournament)) == ("finished", None, [])
    assert "Traceback" not in caplog.text
    points = Counter()
    for result in Result.objects.exclude(entry=None):
        points[result.entry_id] += result.points
    for entry in tournament.entries.all():
        assert entry.points == pytest.approx(points[entry.pk] + entry.bonus)
