"""Rating, voiding and rebuilding at the same time, on real connections."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from games.services.moderation import void_game
from ratings.models import RatedGame
from ratings.services import _store, ledger, rebuild
from tests import factories as make
from tests.ratings.games import finished, rated, rating

pytestmark = pytest.mark.django_db(transaction=True)


def on_own_connection(job):
    try:
        return job()
    finally:
        connection.close()


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(on_own_connection, jobs))


def pause_before_saving(monkeypatch, pause):
    save = _store.save_ratings
    monkeypatch.setattr(_store, "save_ratings", lambda ratings: (pause(), save(ratings)))


def test_overlapping_games_each_heard_twice_are_rated_once_and_in_turn(monkeypatch):
    users = make.users(3)
    tables = [finished(*users[n:], *users[:n]) for n in range(3)]
    pause_before_saving(monkeypatch, lambda: time.sleep(0.05))
    done = together(*(lambda table=table: ledger.rate_game(table.pk) for table in tables * 2))
    assert sum(done) == 3
    assert [rating(user).games for user in users] == [3, 3, 3]
    assert rebuild.check().same


def test_without_the_lock_overlapping_games_would_lose_a_change(monkeypatch):
    users = make.users(2)
    tables = [finished(*users), finished(*users)]
    monkeypatch.setattr(_store, "lock_for_rating", lambda: True)
    barrier = threading.Barrier(2)
    with monkeypatch.context() as patch:
        pause_before_saving(patch, lambda: barrier.wait(20))
        together(*(lambda table=table: ledger.rate_game(table.pk) for table in tables))
    assert rating(users[0]).games == 1
    assert not rebuild.check().same


def test_a_game_that_ends_and_one_that_is_voided_during_a_rebuild_are_both_dealt_with(worker):
    ana, bob = make.users(2)
    first, second, _ = (rated(ana, bob) for _ in range(3))
    late = finished(bob, ana)
    void_game(first.pk, "Before")

    def meanwhile():
        void_game(second.pk, "During")
        return ledger.rate_game(late.pk), rating(ana).games

    seen = []
    rebuild.rebuild(lambda games: seen.extend(together(meanwhile)))
    assert seen == [(False, 3)]  # the worker was not held up, and readers saw the old numbers
    assert rating(ana).games == 2
    worker.lose_tasks()
    worker.run("ratings.sweep")
    worker.drain()
    assert RatedGame.objects.filter(voided=False).count() == rating(ana).games == 2
    assert rebuild.check().same


def test_a_rebuild_waits_for_the_game_that_is_being_rated(monkeypatch):
    ana, bob = make.users(2)
    rated(ana, bob)
    table, half_way = finished(bob, ana), threading.Event()
    pause_before_saving(monkeypatch, lambda: (half_way.set(), time.sleep(0.2)))
    _, report = together(lambda: ledger.rate_game(table.pk), lambda: half_way.wait(20) and rebuild.rebuild())
    assert report == rebuild.Report(games=2)
