"""Things that happen in the same instant, on real connections."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from games.engine import verify_record
from games.models import Table
from games.services import clocks, house, moderation, play, records, store, tables
from games.services.state import load_table
from punkbase.errors import Refusal
from tests import factories as make

pytestmark = pytest.mark.django_db(transaction=True)


def together(*calls):
    """Each call's refusal code, or None."""
    start = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            call()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def mover(state, seat, move=None):
    move = make.random_move(state.game, seat) if move is None else move
    return partial(play.make_move, state, state.seats[seat].user_id, state.game.turn, move)


def test_six_players_moving_at_once_all_succeed_and_each_turn_resolves_once():
    table = make.table(6, slug="short")

    while (state := load_table(table.id)).running:
        moves = [mover(state, seat) for seat in range(6)]
        assert together(*moves, *moves[:2]) == [None] * 8
        assert load_table(table.id).version == state.version + 1

    assert verify_record(records.record_of(state.table)).turn * 6 == table.moves.count()


@pytest.mark.parametrize("others", [[], [1, 2]], ids=["first move", "last move"])
def test_of_two_different_moves_from_two_tabs_one_is_stored(others):
    table = make.table(3)
    for seat in others:
        make.move(table, seat)
    state = load_table(table.id)
    cards = [state.game.hands[0][0], state.game.hands[0][-1]]

    codes = together(*(mover(state, 0, card) for card in cards))

    assert sorted(codes, key=str) == [None, "stale_turn" if others else "already_moved"]
    assert table.moves.get(seat=0).card == cards[codes.index(None)]


@pytest.mark.parametrize("locking", [True, False])
def test_the_lock_is_what_keeps_two_bot_tasks_from_moving_twice(locking, monkeypatch):
    table, read, both_in = make.table(1, bots=["easy"]), store.read, threading.Barrier(2)

    def slow_read(table_id, lock=False, wait=True):
        running = read(table_id, lock=lock and locking)
        if lock != locking:
            both_in.wait()
        return running

    monkeypatch.setattr(store, "read", slow_read)
    tasks = [partial(house.move_bots, table.id)] * 2

    if locking:
        together(*tasks)
    else:
        with pytest.raises(RuntimeError, match="changed under its lock"):
            together(*tasks)
    assert table.moves.count() == 1


def test_a_move_that_races_the_clock_is_either_stored_or_refused():
    table = make.table(2, slug="no-target")
    for _ in range(2):
        make.sweep()
        make.pass_time(table, 40)
        state = load_table(table.id)

        code, _ = together(mover(state, 0), clocks.sweep)

        made_by = table.moves.get(turn=state.game.turn, seat=0).made_by
        assert (code, made_by) in [(None, "player"), ("stale_turn", "clock")]


def test_one_of_three_gets_the_last_seat():
    table = make.table(2, empty=1)

    codes = together(*(partial(tables.join_table, table.id, user) for user in make.users(3)))

    assert sorted(codes, key=str) == [None, "table_full", "table_full"]
    assert list(table.seats.values_list("position", flat=True)) == [0, 1, 2]


def test_two_asking_for_a_rematch_meet_at_one_table():
    old = make.finished_table(2, slug="short")

    assert together(*(partial(tables.rematch, old.id, user) for user in make.seated(old))) == [None, None]
    assert Table.objects.get(rematch_of=old).status == "playing"


def test_a_game_is_either_stopped_or_finished_never_both():
    for _ in range(5):
        table = make.table(2)
        second = make.seated(table)[1]

        codes = together(
            partial(play.resign, table.id, second), partial(moderation.cancel_table, table.id, "Stuck")
        )

        table.refresh_from_db()
        assert (table.status, codes) in [
            ("finished", [None, "game_over"]),
            ("cancelled", ["game_over", None]),
        ]
