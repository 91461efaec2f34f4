import json
from itertools import pairwise, product
from math import prod
from random import Random

import pytest

from games.bots import LEVELS, choose, choose_all, strong
from games.bots.counting import trick_chances, unseen_cards
from games.bots.strength import RATINGS
from games.duel.match import Seat
from games.engine import Game, Rules, judge, view
from tests.games.bots.helpers import FOUR, RULES, label, turns
from training.yardsticks import against, lowest, scripted

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("rules", [*RULES, Rules.standard(10)], ids=label)
def test_every_level_moves_legally_from_the_view_as_json(rules):
    for game, _ in turns(rules):
        seat = game.turn % rules.players
        seen = json.loads(json.dumps(view(game, seat)))
        for level in LEVELS:
            game.check(seat, choose(level, seen, Random(game.turn)))
        assert seen == json.loads(json.dumps(view(game, seat)))


@pytest.mark.parametrize("rules", [FOUR, Rules(2, False, 8, None, max_keep=2)], ids=label)
def test_strongs_chances_cover_only_legal_moves_and_add_up(rules):
    for game, _ in turns(rules):
        chances = strong.move_chances(view(game, 1))
        assert sum(chances.values()) == pytest.approx(1, abs=1e-5)
        for move in chances:
            game.check(1, move)


@pytest.mark.parametrize("level", LEVELS)
def test_play_is_mixed_and_fixed_by_the_generator(level):
    seen = [view(Game.start(FOUR, "5" * 64), 0)] * 60
    moves = choose_all(level, seen, [Random(seed) for seed in range(60)])
    assert len(set(moves)) > 1
    assert moves[:10] == [choose(level, seen[0], Random(seed)) for seed in range(10)]


def test_strong_in_bulk_plays_each_game_as_it_would_alone():
    for positions in zip(*(turns(FOUR, seed) for seed in range(3)), strict=False):
        seen = [view(game, 2) for game, _ in positions]
        alone = [choose("strong", one, Random(seed)) for seed, one in enumerate(seen)]
        assert choose_all("strong", seen, [Random(seed) for seed in range(3)]) == alone


def test_refuses_an_unknown_level_and_a_spectator():
    game = Game.start(FOUR, "0" * 64)
    with pytest.raises(ValueError, match="no house bot 'hard'"):
        choose("hard", view(game, 0), Random())
    with pytest.raises(ValueError, match="view of a seat"):
        choose("easy", view(game), Random())


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below_and_is_rated_above_it(weaker, stronger):
    assert against(Seat(stronger), Seat(weaker), FOUR, 256, "levels").interval(0)[0] > 0.25
    assert RATINGS[stronger] > RATINGS[weaker]


@pytest.mark.parametrize(("players", "waits"), [(6, False), (7, True), (10, True)])
def test_from_seven_players_normal_holds_a_card_back_until_its_rivals_are_gone(players, waits):
    # The other aces are gone, and every other 3 is still out.
    start = view(Game.start(Rules.standard(players), "0" * 64), 0)
    seen = {**start, "hand": [1, 3], "pot": [1] * (players - 1)}
    aces = choose_all("normal", [seen] * 200, [Random(seed) for seed in range(200)]).count(1)
    assert (aces > 190) == waits


def test_strong_notices_a_habit():
    # Counting cards alone wins under half of these games.
    assert against(Seat("strong"), scripted(lowest), FOUR, 128, "habit").share(0) > 0.65


def test_unseen_cards_are_the_other_hands():
    for game, _ in turns(Rules.standard(2)):
        others = [card for hand in game.hands[1:] for card in hand]
        assert unseen_cards(view(game, 0)) == [others.count(rank) for rank in range(1, 8)]


@pytest.mark.parametrize("opponents", [1, 2, 3, 5])
def test_trick_chances_match_every_way_the_trick_can_go(opponents):
    odds = [0.3, 0.0, 0.1, 0.4, 0.2]
    wanted = [
        sum(
            prod(odds[card - 1] for card in cards)
            for cards in product(range(1, 6), repeat=opponents)
            if judge((mine, *cards), 10).winner == 0
        )
        for mine in range(1, 6)
    ]
    assert trick_chances([10 * chance for chance in odds], opponents) == pytest.approx(wanted)
