import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine import Game, IllegalMove, Rules, RulesError, Trick, judge, make_record, verify_record
from tests import strategies
from tests.factories import played_game, random_move

SEED = "ab" * 32


@pytest.mark.parametrize(
    ("players", "cards", "target", "tricks", "surplus"),
    [
        (2, 21, 21, [3, 3, 3, 3, 2, 1], [0, 0, 0, 0, 0, 1]),
        (3, 21, 21, [3, 3, 3, 3, 2, 1], [0, 0, 0, 0, 0, 1]),
        (4, 28, 21, [4, 4, 4, 3, 2, 1], [0, 0, 0, 0, 1, 3]),
        (5, 40, 28, [5, 5, 5, 4, 3, 2, 1], [0, 0, 0, 0, 1, 3, 6]),
        (6, 54, 28, [6, 6, 6, 5, 4, 3, 2, 1], [0, 0, 0, 0, 1, 3, 6, 10]),
    ],
)
def test_standard_rules_match_the_published_table(players, cards, target, tricks, surplus):
    rules = Rules.standard(players)

    assert (len(rules.deck), rules.target, rules.dummy) == (cards, target, players == 2)
    assert rules.schedule() == list(zip(range(rules.top_rank, 1, -1), tricks, surplus, strict=True))


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("players", {"players": 1}),
        ("players", {"players": 11}),
        ("players", {"players": 4.0}),
        ("dummy", {"players": 10, "dummy": True}),
        ("dummy", {"dummy": 0}),
        ("top_rank", {"top_rank": 2}),
        ("top_rank", {"top_rank": 14}),
        ("target", {"target": 0}),
        ("target", {"target": True}),
        ("max_keep", {"max_keep": -1}),
        ("open_discards", {"open_discards": None}),
    ],
)
def test_unplayable_rules_name_their_key(key, changes):
    with pytest.raises(RulesError) as caught:
        Rules.from_dict(Rules.standard(4).to_dict() | changes)
    assert caught.value.key == key


@pytest.mark.parametrize(
    ("cards", "players", "winner", "removed"),
    [((1, 1, 4, 5), 4, 2, 4), ((4, 6, 4, 6), 4, None, 4), ((3, 3, 3), 3, None, 3), ((5, 5, 7), 2, None, 7)],
)
def test_the_lowest_unique_card_wins(cards, players, winner, removed):
    assert judge(cards, players) == Trick(cards, winner, removed)


def test_equal_points_share_a_place_and_forfeits_share_the_last():
    game = Game.start(Rules.standard(5), SEED)._replace(won=((7,), (3, 4), (5,), (1,), (8, 8)))

    assert game.forfeit(4).places == (1, 1, 3, 4, 5)
    assert game.forfeit(4).forfeit(3).places == (1, 1, 3, 4, 4)


def test_illegal_moves_are_refused_by_kind():
    def code(game, move):
        with pytest.raises(IllegalMove) as caught:
            game.check(0, move)
        return caught.value.code

    playing = Game.start(Rules(3, False, 7, None, max_keep=1), SEED)
    keeping = playing._replace(phase="keep", hands=((2, 3), (1, 1), (4, 5)))

    assert [code(playing, 8), code(playing, ())] == ["not_in_hand", "card_expected"]
    assert [code(keeping, move) for move in (2, (2, 2), (2, 3))] == [
        "keep_expected",
        "not_in_hand",
        "keep_too_many",
    ]
    assert code(played_game(), 1) == "game_over"


@settings(max_examples=150)
@given(strategies.rules(), strategies.seeds, st.integers())
def test_no_card_is_made_or_lost_and_the_game_ends(rules, seed, chance):
    rng, game, plans = random.Random(chance), Game.start(rules, seed), rules.schedule()

    for _ in range(sum(plan.tricks + 1 for plan in plans)):
        assert rules.target is None or max(game.scores) < rules.target
        game = game.resolve([random_move(game, seat, rng) for seat in range(rules.players)])
        piles = [*game.hands, *game.won, game.pot, game.neutral]
        assert Counter(card for pile in piles for card in pile) == Counter(rules.deck)
        if game.phase == "over":
            break

    assert game.phase == "over"
    for round, plan in zip(game.rounds, plans, strict=False):
        assert ({len(hand) for hand in round.hands}, len(round.surplus)) == ({plan.hand_size}, plan.surplus)
    assert len(game.rounds) == len(plans) or max(game.scores) >= rules.target
    assert verify_record(make_record(game, ["x"] * rules.players)) == game


def test_a_time_out_plays_each_card_equally_often_and_keeps_nothing():
    game = Game.start(Rules.standard(4), SEED)._replace(hands=((1, 1, 2, 7),) * 4)

    played = Counter(game._replace(turn=turn).timeout_move(0) for turn in range(4000))

    assert [round(played[card] / 1000) for card in (1, 2, 7)] == [2, 1, 1]
    assert game._replace(phase="keep").timeout_move(0) == ()


def test_a_game_does_not_print_its_secrets():
    assert repr(Game.start(Rules.standard(4), SEED)) == "<Game for 4, turn 1, play>"
