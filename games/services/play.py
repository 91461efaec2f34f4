"""A player's moves, whether they come by page, API or socket."""

import time

from django.utils.translation import gettext as _

from accounts.models import User
from games.engine import Game, IllegalMove, MalformedMove, Move, parse_move
from games.models import LoggedMove
from games.running import Laid, Running
from games.services import announce, store, turns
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


def make_move(state: TableState, user_id: int, turn: int, move: Move) -> None:
    """Returns once the move is committed, now or earlier. `state` may be out of date."""
    started = time.perf_counter()
    if state.table.started_at is None:
        state = load_table(state.id)
    seat = _seat(state, user_id)
    laid = Laid(
        move, time.time(), LoggedMove.By.BOT if state.seats[seat].kind == "bot" else LoggedMove.By.PLAYER
    )
    if not (_append(state, seat, turn, laid) or _resolve(state.id, seat, turn, laid)):
        _lay_under_lock(state.id, seat, turn, laid)
    metrics.observe_move(time.perf_counter() - started)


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


def _append(state: TableState, seat: int, turn: int, laid: Laid) -> bool:
    """The short way for a move that isn't its turn's last.

    Hands are fixed for a turn, so checking needs no lock.
    """
    known = state.running
    if known is None or known.game.turn != turn or seat in known.laid or len(known.waiting) == 1:
        return False
    _check(known.game, seat, laid.move)
    if not store.append_unless_last(state.id, turn, seat, laid):
        return False
    announce.moved(state.id, turn, seat, laid)
    return True


def _resolve(table_id: str, seat: int, turn: int, laid: Laid) -> bool:
    """The short way for a turn's last move."""
    running = store.read(table_id)
    if running is None or running.game.turn != turn or running.waiting != [seat]:
        return False
    _check(running.game, seat, laid.move)
    read_at = running.version
    running.lay(seat, laid.move, laid.by, time.time())
    return turns.store_resolved(table_id, running, read_at)


def _lay_under_lock(table_id: str, seat: int, turn: int, laid: Laid) -> None:
    with turns.locked(table_id) as running:
        if running is not None and running.game.turn == turn and seat not in running.laid:
            _check(running.game, seat, laid.move)
            running.lay(seat, laid.move, laid.by, time.time())
            return
    _accept_repeat(table_id, running, seat, turn, laid.move)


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
