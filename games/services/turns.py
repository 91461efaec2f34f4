"""How a running game changes: read it, change it, store it, and then tell the rest."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from django.db import transaction

from games.models import Seat, Table
from games.running import Running
from games.services import announce, endings, store
from punkbase import broadcast, jobs
from punkbase.tasks import enqueue


@contextmanager
def locked(table_id: str, *, wait: bool = True) -> Iterator[Running | None]:
    """Yields the game to be changed, or None if it isn't running or, without `wait`, is being changed."""
    with transaction.atomic():
        running = store.read(table_id, lock=True, wait=wait)
        if running is None:
            yield None
            return
        version = running.version
        yield running
        _store(table_id, running, version)


def wake_bots(table_id: str, running: Running, owner: str = "") -> None:
    """Bots that nobody waits for play in the share of `owner`, or else of the table's event or opener."""
    if not running.waiting_bots:
        return
    if running.bots_alone:
        jobs.order("games.play_out", table_id, owner=owner or _owner(table_id))
    else:
        enqueue("games.move_bots", table_id)


def _owner(table_id: str) -> str:
    event, creator_id = Table.objects.values_list("event", "creator_id").get(pk=table_id)
    return jobs.user_share(creator_id) if creator_id else f"event:{event}"


def store_resolved(table_id: str, running: Running, read_at: int) -> bool:
    """Stores, with no lock, a turn that was read while it waited for one seat and that its move has resolved.

    Anything else that can happen to such a turn raises the version, and then this stores nothing. The end of
    a game takes more than one statement, so it is left to `locked`.
    """
    return not running.over and _store(table_id, running, read_at)


def _store(table_id: str, running: Running, read_at: int) -> bool:
    now, moved_on = time.time(), running.version != read_at
    if not store.save(table_id, running, now, read_at=read_at):
        return False
    for turn, seat, reason in running.new_forfeits:
        Seat.objects.filter(table_id=table_id, position=seat).update(
            forfeit=reason, forfeit_turn=turn, forfeited_at=datetime.fromtimestamp(now, UTC)
        )

    if running.over:
        _finish(table_id, running, datetime.fromtimestamp(now, UTC))
    if running.over or running.new_forfeits:
        announce.changed(table_id)
    elif moved_on:
        announce.resolved(table_id, running)
    else:
        for turn, seat, laid in running.new_moves:
            announce.moved(table_id, turn, seat, laid)
    if moved_on:
        wake_bots(table_id, running)
    return True


def _finish(table_id: str, running: Running, now: datetime) -> None:
    game = running.game
    Table.objects.filter(pk=table_id).update(
        status=Table.Status.FINISHED, version=running.version, finished_at=now, abandoned=game.abandoned
    )
    store.save_results(table_id, game, now)
    # The job that played house bots alone delivers their result too, so that its owner pays for that.
    endings.announce(table_id, send=not all(running.bots))
    broadcast.nudge("lobby")
