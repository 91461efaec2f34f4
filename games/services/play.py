"""A player's moves, whether they come by page, API or socket."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.models import User
from games.engine import Game, IllegalMove, MalformedMove, Move, parse_move
from games.models import LoggedMove, Seat
from games.running import Running
from games.services import store, turns
from games.services.state import TableState, load_table
from punkbase import metrics
from punkbase.errors import Conflict, Forbidden, Invalid

_LAST_TURN = 1000


def read_move(body: dict[str, object]) -> tuple[int, Move]:
    """The turn and move in `{"turn": 2, "card": 3}` or `{"turn": 5, "keep": [1, 3]}`."""
    turn = body.get("turn")
    if type(turn) is not int or not 1 <= turn <= _LAST_TURN:
        raise Invalid(_("A move must name its turn, as a whole number from 1."), code="malformed")
    try:
        return turn, parse_move(body)
    except MalformedMove:
        detail = _("A move has either “card”, a whole number, or “keep”, a list of whole numbers.")
        raise Invalid(detail, code="malformed") from None


class Attempt(NamedTuple):
    state: TableState  # may be out of date
    user_id: int
    turn: int
    move: Move


def make_move(state: TableState, user_id: int, turn: int, move: Move) -> None:
    """Returns once the move is committed, now or earlier. `state` may be out of date."""
    started = time.perf_counter()
    if make_moves([Attempt(state, user_id, turn, move)]) == [None]:
        make_move_carefully(state, user_id, turn, move)
    metrics.observe_move(time.perf_counter() - started)


def make_moves(attempts: Sequence[Attempt]) -> list[Running | None]:
    """The short way: lays the moves on their callers' copies of the games, and stores all in one statement.

    Gives each move's game as it was stored. None means that the move needs `make_move_carefully`: it is
    wrong, it ends its game, or the game is busy.
    """
    games = _store_on({each.state.id: each.state.running for each in attempts}, attempts)
    if left := [each for each, game in zip(attempts, games, strict=True) if game is None]:
        # A copy may have been out of date. After an outage all are, so this too is done for all at once.
        again = iter(_store_on(store.read_all([each.state.id for each in left]), left))
        games = [game or next(again) for game in games]
    return games


def make_move_carefully(state: TableState, user_id: int, turn: int, move: Move) -> None:
    """Makes the move under the game's lock, accepts it as a repeat, or says why it is refused."""
    if state.table.started_at is None:
        state = load_table(state.id)
    seat = _seat(state, user_id)
    # Only a move that is awaited and legal takes the lock, so wrong ones can't hold up the game or a thread.
    running = store.read(state.id)
    if running and running.awaits(seat, turn):
        _check(running.game, seat, move)
        with turns.locked(state.id) as running:
            if running and running.awaits(seat, turn):
                running.lay(seat, move, _maker(state.seats[seat]), time.time())
                return
    _accept_repeat(state.id, running, seat, turn, move)


def resign(table_id: str, user: User) -> None:
    """Forfeits the game. Resigning again changes nothing."""
    state = load_table(table_id)
    seat = _seat(state, user.pk)
    with turns.locked(table_id) as running:
        if running is not None:
            if seat not in running.game.forfeits:
                running.resign(seat, time.time())
            return
    if not load_table(table_id).seats[seat].forfeit:
        raise _game_over()


def _seat(state: TableState, user_id: int) -> int:
    seat = state.seat_of(user_id)
    if seat is None:
        raise Forbidden(_("You have no seat at this table."), code="not_seated")
    if seat.position is None:
        raise Conflict(_("This game has not started."), code="not_started")
    return seat.position


def _maker(seat: Seat) -> str:
    return LoggedMove.By.BOT if seat.kind == "bot" else LoggedMove.By.PLAYER


def _store_on(copies: Mapping[str, Running | None], attempts: Sequence[Attempt]) -> list[Running | None]:
    changes: dict[str, store.Change] = {}
    laid = []
    for state, user_id, turn, move in attempts:
        change = changes.get(state.id) or _begin_change(state, copies.get(state.id))
        after = change and _with_move(change.running, state.seat_of(user_id), turn, move)
        if change and after:
            changes[state.id] = change._replace(running=after)
        laid.append(state.id if after else "")
    stored = turns.store_unlocked(list(changes.values()))
    return [changes[table_id].running if table_id in stored else None for table_id in laid]


def _begin_change(state: TableState, known: Running | None) -> store.Change | None:
    if known is None or state.table.started_at is None:
        return None
    # A copy that came through Redis has no seed, and the next round is dealt from it.
    return store.Change.of(state.id, replace(known, game=known.game._replace(seed=state.table.seed)))


def _with_move(running: Running, seat: Seat | None, turn: int, move: Move) -> Running | None:
    if seat is None or seat.position is None or not running.awaits(seat.position, turn):
        return None
    after = running.copy()
    try:
        after.lay(seat.position, move, _maker(seat), time.time())
    except IllegalMove:
        return None
    return None if after.over else after


def _accept_repeat(table_id: str, running: Running | None, seat: int, turn: int, move: Move) -> None:
    logged = LoggedMove.objects.filter(table_id=table_id, turn=turn, seat=seat).first()
    # The clock's moves never match, or someone who forfeited could find the hidden card by trying each.
    by_player = logged is not None and logged.made_by != LoggedMove.By.CLOCK
    if logged and by_player and move == (logged.card if logged.keep is None else tuple(logged.keep)):
        return
    if running is None:
        raise _game_over()
    if seat in running.game.forfeits:
        raise Conflict(_("You have forfeited this game."), code="forfeited")
    if turn > running.game.turn:
        detail = _("The game is only at turn %(turn)d.") % {"turn": running.game.turn}
        raise Conflict(detail, code="future_turn")
    if not by_player:
        raise Conflict(_("Your time ran out, and the clock moved for you."), code="stale_turn")
    if turn < running.game.turn:
        raise Conflict(_("That turn is over, and you made another move in it."), code="stale_turn")
    raise Conflict(_("You have already made another move in this turn."), code="already_moved")


def _check(game: Game, seat: int, move: Move) -> None:
    try:
        game.check(seat, move)
    except IllegalMove as error:
        details = {
            "card_expected": _("This turn is a trick: play a card."),
            "keep_expected": _("This turn is a keep: choose the cards to keep."),
            "not_in_hand": _("That card is not in your hand."),
            "keep_too_many": _("That is more cards than you may keep: the most is %(most)s.")
            % {"most": game.rules.max_keep},
        }
        raise Invalid(details[error.code], code=error.code) from None


def _game_over() -> Conflict:
    return Conflict(_("This game is over."), code="game_over")
