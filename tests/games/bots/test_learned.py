"""The batched rules that train `strong`, held to the engine."""

import numpy as np
import pytest

from games.bots.counting import trick_chances
from games.bots.learned.arrays import count, draw
from games.bots.learned.batch import Batch
from games.bots.learned.features import opponents_of
from games.bots.learned.lookahead import exact_chances, look_ahead
from games.bots.learned.policy import within_limit
from games.bots.learned.public import Public
from games.engine import view
from tests.games.bots.helpers import FOUR, RULES, label, turns


@pytest.mark.parametrize("rules", RULES, ids=label)
def test_a_batch_follows_the_engine_and_knows_what_a_view_tells(rules, monkeypatch):
    top, played = rules.top_rank, list(turns(rules))
    last = played[-1][0].resolve(played[-1][1])

    def deal_as_the_engine_did(batch):
        dealt = last.rounds[batch.public.round]
        batch.hands = count([dealt.hands], top)
        batch.public.deal(count([[dealt.surplus]], top))

    monkeypatch.setattr(Batch, "_deal", deal_as_the_engine_did)
    batch = Batch.start(rules, 1, np.random.default_rng(1))
    for game, moves in played:
        assert not batch.over
        assert batch.keeping == (game.phase == "keep")
        assert (batch.hands == count([game.hands], top)).all()
        for name, value in vars(Public.from_views([view(game)])).items():
            assert np.array_equal(value, getattr(batch.public, name)), name
        if batch.keeping:
            batch.keep(count([moves + [()] * rules.dummy], top))
        else:
            batch.play(count([[[card] for card in moves] + [game.hands[-1][:1]] * rules.dummy], top))
    assert batch.over
    assert batch.scores[:, 0].tolist() == list(last.scores)
    assert (batch.wins()[:, 0] > 0).tolist() == [place == 1 for place in last.places]


@pytest.mark.parametrize("rules", RULES, ids=label)
def test_deals_fill_every_hand_from_the_cards_left_and_a_result_stays(rules):
    rng = np.random.default_rng(2)
    batch = Batch.start(rules, 40, rng)
    while not batch.over:
        assert (batch.hands.sum(0) == batch.public.size).all()
        assert (batch.hands.sum(1, keepdims=True) <= batch.public.hidden).all()
        ended, scores = ~batch.running, batch.scores.copy()
        if batch.keeping:
            kept = within_limit(np.minimum(batch.hands, 1), rules.max_keep)
            batch.keep(kept)
            assert (batch.hands >= kept)[:, : rules.players].all()
        else:
            batch.play(draw(batch.hands, rng))
        assert (batch.scores == scores)[:, ended].all()


def test_deals_are_even():
    hands = Batch.start(FOUR, 4000, np.random.default_rng(3)).hands
    assert hands.mean(2) == pytest.approx(np.ones((7, 4)), abs=0.06)


@pytest.mark.parametrize("opponents", [1, 3, 4, 9])
def test_batched_chances_match_the_plain_ones(opponents):
    odds = [0.3, 0.0, 0.1, 0.35, 0.25]
    batched = exact_chances(np.array(odds, np.float32)[:, None], opponents)
    assert batched.ravel() == pytest.approx(trick_chances(odds, opponents), abs=1e-6)


def test_lookahead_prefers_to_block_or_undercut_a_player_about_to_win():
    public = Batch.start(FOUR, 1, np.random.default_rng(4)).public
    public.scores[:, 0] = 15, 19, 5, 5
    guesses = count([[[2], [6], [7]]], 7)[:, None]
    ahead = look_ahead(public, np.array([0]), opponents_of(4)[:1], guesses)
    assert ahead.block[:, 0, 0].argmax() == 1
    assert ahead.harm[1] == pytest.approx(ahead.standing, rel=1e-3)
    assert ahead.value[:2].min() > ahead.value[6].max()
