"""The record of a finished game, `punk-record/1`: writing one, and replaying one to see that it is true."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from games.engine.deal import commitment_of, is_seed
from games.engine.errors import IllegalMove, RecordError, RulesError
from games.engine.game import Game
from games.engine.moves import Move
from games.engine.rules import Rules

RECORD_FORMAT = "punk-record/1"


class Turn(NamedTuple):
    game: Game  # before the moves
    moves: tuple[Move, ...]  # by seat


def make_record(game: Game, names: Sequence[str]) -> dict[str, Any]:
    if game.phase != "over":
        raise RecordError("a game has no record until it is over")
    return {
        "format": RECORD_FORMAT,
        "rules": game.rules.to_dict(),
        "seed": game.seed,
        "commitment": commitment_of(game.seed),
        "seats": [{"name": name} for name in names],
        "rounds": [
            {
                "hands": _lists(round.hands),
                "surplus": list(round.surplus),
                "tricks": [
                    {"cards": list(trick.cards), "winner": trick.winner, "removed": trick.removed}
                    for trick in round.tricks
                ],
                "kept": None if round.kept is None else _lists(round.kept),
            }
            for round in game.rounds
        ],
        "forfeits": list(game.forfeits),
        "scores": list(game.scores),
        "places": list(game.places),
    }


def verify_record(record: Any) -> Game:
    """The finished game, or a RecordError that names the first fault."""
    return _replay(record, [])


def replay(record: Any) -> list[Turn]:
    """Verifies the record and gives each turn: the game before it, and the moves made in it."""
    turns: list[Turn] = []
    _replay(record, turns)
    return turns


def _replay(record: Any, turns: list[Turn]) -> Game:
    game = _start(record)
    rounds = _list(record, "rounds", "the record")
    for number, round in enumerate(rounds, 1):
        if game.phase == "over":
            raise RecordError(f"round {number}: the game was already over")
        game = _replay_round(game, round, f"round {number}", turns)
    if game.phase != "over":
        raise RecordError(f"the record stops before round {len(rounds) + 1}, but the game is not over")

    forfeits = _numbers(record, "forfeits", "the record")
    if len(set(forfeits)) != len(forfeits) or not all(0 <= seat < game.rules.players for seat in forfeits):
        raise RecordError(f"forfeits must be different seats from 0 to {game.rules.players - 1}")
    for seat in forfeits:
        game = game.forfeit(seat)
    _expect(record, "scores", list(game.scores), "the record", "the tricks give")
    _expect(record, "places", list(game.places), "the record", "the scores and forfeits give")
    return game


def _start(record: Any) -> Game:
    if (format := _get(record, "format", "the record")) != RECORD_FORMAT:
        raise RecordError(f'the format is {_show(format)}, not "{RECORD_FORMAT}"')
    try:
        rules = Rules.from_dict(_get(record, "rules", "the record"))
    except RulesError as error:
        raise RecordError(f"rules: {error}") from None
    if not is_seed(seed := _get(record, "seed", "the record")):
        raise RecordError("the seed must be 64 lower-case hex digits")
    if _get(record, "commitment", "the record") != commitment_of(seed):
        raise RecordError("the commitment does not match the seed")
    seats = _list(record, "seats", "the record")
    if len(seats) != rules.players:
        raise RecordError(f"the rules are for {rules.players} players, but there are {len(seats)} seats")
    for number, seat in enumerate(seats):
        if not isinstance(_get(seat, "name", f"seat {number}"), str):
            raise RecordError(f"seat {number}: the name must be text")
    return Game.start(rules, seed)


def _replay_round(game: Game, round: Any, where: str, turns: list[Turn]) -> Game:
    index, rules = game.round - 1, game.rules
    _expect(round, "hands", _lists(game.rounds[index].hands), where, "the seed deals")
    _expect(round, "surplus", list(game.rounds[index].surplus), where, "the seed deals")

    tricks = _list(round, "tricks", where)
    for number, trick in enumerate(tricks, 1):
        here = f"{where}, trick {number}"
        if game.phase != "play" or game.round != index + 1:
            raise RecordError(f"{here}: the {'game' if game.phase == 'over' else 'round'} was already over")
        cards = _numbers(trick, "cards", here)
        if len(cards) != rules.hands:
            raise RecordError(f"{here}: there are {len(cards)} cards for {rules.hands} hands")
        game = _resolve(game, tuple(cards[: rules.players]), here, turns)
        played = game.rounds[index].tricks[-1]
        _expect(trick, "cards", list(played.cards), here, "the dummy's order gives")
        _expect(trick, "winner", played.winner, here, "the cards give")
        _expect(trick, "removed", played.removed, here, "the cards give")

    if game.phase == "play" and game.round == index + 1:
        raise RecordError(f"{where} stops after {len(tricks)} of its {rules.tricks(index + 1)} tricks")
    if game.phase == "keep":
        game = _resolve(game, _kept(round, rules, where), f"{where}, keep", turns)
    kept = game.rounds[index].kept
    _expect(round, "kept", None if kept is None else _lists(kept), where, "it should be")
    return game


def _kept(round: Any, rules: Rules, where: str) -> tuple[Move, ...]:
    kept = _get(round, "kept", where)
    if kept is None:
        raise RecordError(f"the record stops after {where}, but the game is not over")
    if not isinstance(kept, list) or len(kept) != rules.players or not all(map(_is_numbers, kept)):
        raise RecordError(f"{where}: kept must be a list of cards for each of the {rules.players} players")
    return tuple(tuple(cards) for cards in kept)


def _resolve(game: Game, moves: tuple[Move, ...], where: str, turns: list[Turn]) -> Game:
    turns.append(Turn(game, moves))
    try:
        return game.resolve(moves)
    except IllegalMove as error:
        raise RecordError(f"{where}: {error}") from None


def _get(holder: Any, key: str, where: str) -> Any:
    if not isinstance(holder, dict):
        raise RecordError(f"{where} must be a JSON object")
    if key not in holder:
        raise RecordError(f'{where} has no "{key}"')
    return holder[key]


def _list(holder: Any, key: str, where: str) -> list[Any]:
    if not isinstance(value := _get(holder, key, where), list):
        raise RecordError(f"{where}: {key} must be a list")
    return value


def _numbers(holder: Any, key: str, where: str) -> list[int]:
    if not _is_numbers(value := _list(holder, key, where)):
        raise RecordError(f"{where}: {key} must be a list of whole numbers")
    return value


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(type(item) is int for item in value)


def _expect(holder: Any, key: str, true: Any, where: str, source: str) -> None:
    if not _same(value := _get(holder, key, where), true):
        raise RecordError(f"{where} has {key} {_show(value)}, but {source} {_show(true)}")


def _same(value: Any, true: Any) -> bool:
    # Python's == would take true for 1.
    if isinstance(true, list):
        return isinstance(value, list) and len(value) == len(true) and all(map(_same, value, true))
    return type(value) is type(true) and value == true


def _show(value: Any) -> str:
    try:
        text = json.dumps(value)
    except (RecursionError, TypeError, ValueError):
        return "of the wrong kind"
    return text if len(text) <= 200 else text[:200] + "..."


def _lists(hands: Sequence[Sequence[int]]) -> list[list[int]]:
    return [list(hand) for hand in hands]
