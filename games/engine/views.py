"""All that one seat may know. Whatever leaves the server during a game is built here."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from games.engine.game import Game
from games.engine.moves import Move, move_to_dict

# As in the API, but a sequence may be a tuple. Views of one turn share their parts: don't change them.
View: TypeAlias = dict[str, Any]


def view(game: Game, seat: int | None = None, moves: Mapping[int, Move] | None = None) -> View:
    """What `seat`, or a spectator, sees when `moves` have been laid face down in this turn."""
    moves = moves or {}
    return seat_view(_face_up(game, moves), game, seat, moves)


def views(game: Game) -> list[View]:
    """Every player's view at the start of the turn."""
    public = _face_up(game, {})
    return [seat_view(public, game, seat, {}) for seat in range(game.rules.players)]


def seat_view(public: View, game: Game, seat: int | None, moves: Mapping[int, Move]) -> View:
    """Adds a seat's own cards to a spectator's view. Whoever has forfeited is a spectator."""
    if seat is None or seat in game.forfeits:
        return public
    own = public.copy()
    own["seat"] = seat
    own["hand"] = game.hands[seat]
    if seat in moves:
        own["move"] = move_to_dict(moves[seat])
    return own


def _face_up(game: Game, moves: Mapping[int, Move]) -> View:
    rules = game.rules
    shown = rules.open_discards
    pot = list(game.pot)
    if not shown:
        for card in game.rounds[-1].surplus:
            pot.remove(card)
    return {
        "rules": rules.to_dict(),
        "phase": game.phase,
        "turn": game.turn,
        "round": len(game.rounds),
        "tricks_left": game.tricks_left,
        "seat": None,
        "hand": None,
        "move": None,
        "waiting": []
        if game.phase == "over"
        else [seat for seat in range(rules.players) if seat not in moves],
        "scores": game.scores,
        "won": game.won,
        "neutral": game.neutral,
        "pot": pot,
        "history": [
            {
                "surplus": surplus if shown else None,
                "tricks": [
                    {"cards": cards, "winner": winner, "removed": card} for cards, winner, card in tricks
                ],
                "discards": discards if shown else None,
                "discard_counts": None if discards is None else list(map(len, discards)),
            }
            for _, surplus, tricks, _, discards in game.rounds
        ],
    }
