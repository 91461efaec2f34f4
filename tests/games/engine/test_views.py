import json
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine import Game, Round, Rules, view, views
from tests import strategies
from tests.factories import played_game, random_move


def plain(value):
    return json.loads(json.dumps(value))


def test_the_view_in_the_api_docs():
    hands = ((1, 2, 3, 3, 5, 6, 7), (1, 2, 2, 4, 6, 6, 7), (1, 3, 4, 4, 5, 7, 7), (1, 2, 3, 4, 5, 5, 6))
    game = Game.start(Rules.standard(4), "0" * 64)._replace(hands=hands).resolve([1, 1, 4, 5])

    assert plain(view(game, 0, {1: 2, 2: 3})) == {
        "rules": {"players": 4, "dummy": False, "top_rank": 7, "target": 21,
                  "max_keep": None, "open_discards": True},
        "phase": "play", "turn": 2, "round": 1, "tricks_left": 3,
        "seat": 0, "hand": [2, 3, 3, 5, 6, 7], "move": None, "waiting": [0, 3],
        "scores": [0, 0, 4, 0], "won": [[], [], [4], []], "neutral": [], "pot": [1, 1, 5],
        "history": [
            {"surplus": [], "tricks": [{"cards": [1, 1, 4, 5], "winner": 2, "removed": 4}],
             "discards": None, "discard_counts": None}
        ],
    }  # fmt: skip


def test_without_a_keep_turn_discards_are_filled_when_the_round_ends():
    game = played_game(Rules(2, True, 7, None, max_keep=0))
    seen = plain(view(game))

    assert (seen["turn"], seen["tricks_left"], seen["waiting"]) == (15, 0, [])
    assert [round["discard_counts"] for round in seen["history"]] == [
        [4] * 3,
        [3] * 3,
        [2] * 3,
        [1] * 3,
        [1] * 3,
        None,
    ]


def with_other_secrets(game, seat, rng):
    """The same game for `seat`, with everything that it can't see changed."""

    def scrambled(cards):
        return tuple(sorted(rng.randint(1, game.rules.top_rank) for _ in cards))

    def others(piles):
        return piles and tuple(pile if at == seat else scrambled(pile) for at, pile in enumerate(piles))

    rounds, pot = [], list(game.pot)
    for round in game.rounds:
        surplus, discards = round.surplus, round.discards
        if not game.rules.open_discards:
            surplus, discards = scrambled(surplus), others(discards)
        rounds.append(Round(others(round.hands), surplus, round.tricks, others(round.kept), discards))
    for card in game.rounds[-1].surplus:
        pot.remove(card)
    pot = tuple(sorted([*pot, *rounds[-1].surplus]))
    return game._replace(
        seed=rng.randbytes(32).hex(), hands=others(game.hands), rounds=tuple(rounds), pot=pot
    )


@settings(max_examples=60)
@given(strategies.rules(), strategies.seeds, st.integers())
def test_games_that_differ_only_in_what_a_seat_cannot_see_give_it_the_same_view(rules, seed, chance):
    rng, game = random.Random(chance), Game.start(rules, seed)

    while game.phase != "over":
        seat = rng.choice([None, *range(rules.players)])
        twin = with_other_secrets(game, seat, rng)
        moves = [random_move(game, each, rng) for each in range(rules.players)]
        laid = {each: moves[each] for each in range(rules.players) if rng.random() < 0.5}
        laid_in_twin = {
            each: move if each == seat else random_move(twin, each, rng) for each, move in laid.items()
        }

        assert view(game, seat, laid) == view(twin, seat, laid_in_twin)
        assert views(game) == [view(game, each) for each in range(rules.players)]
        game = game.resolve(moves)
