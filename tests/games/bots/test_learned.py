"""The batched rules that train `strong`, held to the engine."""

from itertools import combinations

import numpy as np
import pytest

from games.bots.counting import trick_chances
from games.bots.learned.arrays import count, draw
from games.bots.learned.batch import Batch
from games.bots.learned.endgame import outcomes
from games.bots.learned.features import opponents_of
from games.bots.learned.lookahead import look_ahead
from games.bots.learned.policy import within_limit
from games.bots.learned.public import Public
from games.bots.learned.trick import counted_chances, exact_chances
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


@pytest.mark.parametrize("opponents", [1, 2, 3, 6])
def test_counted_chances_match_every_way_to_draw_the_unseen_cards(opponents):
    cards = [1, 2, 2, 2, 4, 4, 5, 5, 5, 5]
    draws = list(combinations(cards, opponents))

    def winner(trick):
        return min((card for card in trick if trick.count(card) == 1), default=None)

    unseen = count([[cards]], 5)
    mine, theirs = counted_chances(unseen * opponents / len(cards), unseen, opponents)
    ranks = range(1, 6)
    assert mine.ravel() == pytest.approx(
        [np.mean([winner((*drawn, rank)) == rank for drawn in draws]) for rank in ranks], abs=1e-4
    )
    assert theirs.ravel() == pytest.approx(
        [np.mean([winner(drawn) == rank for drawn in draws]) for rank in ranks], abs=1e-4
    )


def test_the_last_ace_takes_the_trick_about_as_often_as_it_is_played():
    unseen, expected = count([[[1, 2, 2, 2, 3, 3, 3, 4, 4]]], 4), np.array([0.8, 1.2, 0.7, 0.3], np.float32)
    _mine, theirs = counted_chances(expected.reshape(4, 1, 1), unseen, 3)
    assert theirs[0, 0, 0] == pytest.approx(0.8, abs=0.03)


def test_in_the_last_two_tricks_a_lead_is_worth_what_the_cards_cannot_overtake():
    public = Batch.start(FOUR, 1, np.random.default_rng(4)).public
    public.scores[:, 0], public.tricks_to_end = (13, 15, 2, 17), 2
    public.stock = count([[[3, 3, 3, 4, 4, 5, 5, 5]]], 7)
    standing, after = (chances[..., 0] for chances in outcomes(public))
    assert standing.sum() == pytest.approx(1) and after.sum(0) == pytest.approx(1, abs=1e-5)
    assert standing[2] == 0 < standing[0] < standing[1] < standing[3]
    assert after[3, 3, 3] == 1, "a 4 reaches the target"
    assert after[0, 1, 3] == 0, "no card that is left makes up six points"

    public.tricks_to_end = 1
    standing, after = (chances[..., 0] for chances in outcomes(public))
    assert standing.tolist() == [0, 0, 0, 1] and after[:, 3, 0].tolist() == [0.5, 0, 0, 0.5]


def test_lookahead_prefers_to_block_or_undercut_a_player_about_to_win():
    public = Batch.start(FOUR, 1, np.random.default_rng(4)).public
    public.scores[:, 0] = 15, 19, 5, 5
    guesses = count([[[2], [6], [7]]], 7)[:, None]
    ahead = look_ahead(public, np.array([0]), opponents_of(4)[:1], guesses, public.hidden)
    assert ahead.block[:, 0, 0].argmax() == 1
    assert ahead.harm[1] == pytest.approx(ahead.standing, rel=1e-3)
    assert ahead.value[:2].min() > ahead.value[6].max()
