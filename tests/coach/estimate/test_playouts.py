import random

import numpy as np
import pytest

from coach.estimate import playouts
from coach.estimate.choices import Choice
from coach.estimate.opponents import guess_deals, move_odds, odds_as_read
from coach.estimate.playouts import played_gaps, settled
from games.bots import choose
from games.bots.learned.arrays import count
from games.bots.learned.public import Public
from games.bots.playouts import guess_hands, play_out
from games.engine import Game, Rules, view, views

SEED = "ef" * 32


def after_turns(turns, pick):
    game = Game.start(Rules(4, False, 7, None), SEED)
    for _ in range(turns):
        game = game.resolve([pick(seen) for seen in views(game)])
    return game


def test_players_who_always_played_their_lowest_card_are_expected_to_go_on():
    seen = view(after_turns(10, lambda seen: min(seen["hand"]) if seen["phase"] == "play" else ()), 0)
    public, own = Public.from_views([seen]), count([[seen["hand"]]] * 200, 7)[:, 0]
    hands = guess_deals(public, np.zeros(200, int), own, np.random.default_rng(0))
    as_strong = move_odds(public.repeated(200), hands.copy())
    as_read = odds_as_read(public, 0, hands, as_strong)
    assert as_read.sum(0) == pytest.approx(1, abs=1e-4) and not as_read[hands == 0].any()
    mean_card = [(odds[:, 1:].mean((1, 2)) * np.arange(1, 8)).sum() for odds in (as_read, as_strong)]
    assert mean_card[0] < mean_card[1] - 0.3


def test_the_last_tricks_agree_with_whole_playouts():
    rng, arrays = random.Random(2), np.random.default_rng(2)
    game = after_turns(19, lambda seen: choose("easy", seen, rng))
    seen = max(views(game), key=lambda seen: (len(set(seen["hand"])) > 1, seen["scores"][seen["seat"]]))
    seat, low, high = seen["seat"], min(seen["hand"]), max(seen["hand"])
    hands = guess_hands(seen, 1500, arrays)
    wins = [play_out(seen, hands, arrays, {seat: [card] * 1500})[:, seat].mean() for card in (low, high)]
    assert played_gaps(seen, low, high, 1500)[0].mean() == pytest.approx(wins[0] - wins[1], abs=0.05)
    assert not played_gaps(seen, low, low, 50).any(), "both choices meet the same luck"


def test_playouts_find_the_card_that_surely_wins():
    game = Game.start(Rules(3, False, 4, 1), SEED)._replace(hands=((1, 1, 1, 4), (2, 2, 3, 4), (2, 3, 3, 4)))
    _ace, four = settled(view(game, 0), [Choice(1, 1, 0.02, 1), Choice(4, 0.95, 0.1, 0)], 4, 200)
    assert four.value < 0.9 - four.noise


@pytest.mark.parametrize(
    ("as_strong", "as_read", "mistake", "best"),
    [(0.1, 0.06, True, 1), (0.3, -0.01, False, 1), (0, 0.3, False, 1), (-0.1, -0.1, False, 2)],
)
def test_a_mistake_must_be_worse_in_playouts_however_the_others_play(
    monkeypatch, as_strong, as_read, mistake, best
):
    monkeypatch.setattr(playouts, "played_gaps", lambda *_: np.repeat([[as_strong], [as_read]], 100, 1))
    choices = settled(None, [Choice(1, 0.5, 0.02, 0.7), Choice(2, 0.3, 0.03, 0.3)], 2, 100)
    made = next(choice for choice in choices if choice.move == 2)
    assert (choices[0].move, choices[0].value - made.value > made.noise) == (best, mistake)
