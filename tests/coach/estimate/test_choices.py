import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from coach.estimate.choices import weigh, weigh_quickly
from coach.estimate.opponents import guess_deals
from coach.estimate.position import Positions
from games.bots.learned.arrays import count
from games.bots.learned.public import Public
from games.engine import Game, Rules, make_record, replay, view, views
from tests import factories as make
from tests import strategies

SEED = "ef" * 32


def turns_of(rules, seed=SEED):
    return replay(make_record(make.played_game(rules, seed, random.Random(seed)), ["x"] * rules.players))


def with_other_hidden_cards(game, seat, rng):
    """The same game to `seat`, with the other hands dealt anew and another seed."""
    hidden = [card for other, hand in enumerate(game.hands) if other != seat for card in hand]
    rng.shuffle(hidden)
    hands = [
        hand if other == seat else tuple(sorted(hidden.pop() for _ in hand))
        for other, hand in enumerate(game.hands)
    ]
    return game._replace(hands=tuple(hands), seed=rng.randbytes(32).hex())


@pytest.mark.parametrize("rules", [Rules.standard(2), replace(Rules.standard(4), open_discards=False)])
def test_a_seats_choices_do_not_depend_on_what_it_cannot_see(rules):
    rng, changed = random.Random(1), 0
    for game, _moves in turns_of(rules)[:10]:
        seat = game.turn % rules.players
        true, other = (weigh(views(each), 20) for each in (game, with_other_hidden_cards(game, seat, rng)))
        assert [choice.move for choice in true[seat]] == [choice.move for choice in other[seat]]
        assert [c[1:] for c in true[seat]] == [pytest.approx(c[1:], abs=1e-5) for c in other[seat]]
        changed += true[seat - 1] != other[seat - 1]
    assert changed >= 8, "the other seats, whose hands did change, should have noticed"


@settings(max_examples=15, deadline=None)
@given(strategies.rules(), strategies.seeds)
def test_positions_follow_the_engine_and_guesses_fit_the_view(rules, seed):
    turns, top = turns_of(rules, seed), rules.top_rank
    for game, moves in turns:
        cards = [[move] if isinstance(move, int) else move for move in moves]
        cards += [game.hands[-1][: game.phase == "play"]] * rules.dummy
        after, true = Positions.of(game).after(count([cards], top)), game.resolve(moves)
        assert after.scores[:, 0].tolist() == list(true.scores)
        assert after.over[0] == (true.phase == "over")
        assert (after.stock == Positions.of(true).stock).all()
        if true.phase != "over":
            assert (after.round, after.tricks_left) == (true.round, true.tricks_left)
            assert after.dealing or (after.hands == Positions.of(true).hands).all()

    game, moves = turns[len(turns) // 2]
    public, own = Public.from_views([view(game)]), count([[game.hands[1]]] * 5, top)[:, 0]
    guesses = guess_deals(public, np.full(5, 1), own, np.random.default_rng(0))
    assert (guesses[:, 1] == own).all() and (guesses.sum(0) == len(game.hands[1])).all()
    assert (guesses.sum(1, keepdims=True) <= public.hidden).all()
    for seat, choices in enumerate(weigh(views(game), 2, made=dict(enumerate(moves)))):
        assert moves[seat] in [choice.move for choice in choices]
        for choice in choices:
            game.check(seat, choice.move)
            assert 0 <= choice.value <= 1


def test_a_card_that_surely_wins_the_game_is_worth_all_and_the_others_are_clearly_worse():
    game = Game.start(Rules(3, False, 3, 1), SEED)._replace(hands=((1, 2, 3), (1, 2, 3), (1, 2, 3)))
    game = game.resolve([1, 1, 1])
    assert {choice.move for choice in weigh_quickly(view(game, 0))} == {2, 3}
    # With all three aces in hand, an ace can't be matched.
    game = Game.start(Rules(3, False, 4, 1), SEED)._replace(hands=((1, 1, 1, 4), (2, 2, 3, 4), (2, 3, 3, 4)))
    ace, four = weigh_quickly(view(game, 0))
    assert (ace.move, ace.value) == (1, 1) and four.value < 1 - four.noise


def test_the_stated_error_is_how_much_the_estimate_really_varies(monkeypatch):
    seen, seeded, runs = view(Game.start(Rules.standard(4), SEED), 0), np.random.default_rng, []
    for seed in range(30):
        monkeypatch.setattr(np.random, "default_rng", lambda _turn, seed=seed: seeded(seed))
        runs.append(min(weigh([seen], 30)[0]))
    stated = np.mean([choice.play_error for choice in runs])
    assert np.std([choice.play for choice in runs]) == pytest.approx(stated, rel=0.4)


def test_fewer_guesses_mean_more_noise():
    seen = view(Game.start(Rules.standard(4), SEED), 0)
    few, many = (np.mean([choice.noise for choice in weigh([seen], deals)[0]]) for deals in (12, 400))
    assert few > many
