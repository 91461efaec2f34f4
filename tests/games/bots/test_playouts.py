import numpy as np
import pytest

from games.bots.playouts import count_hands, guess_hands, play_out
from games.engine import view
from tests.games.bots.helpers import FOUR, RULES, label, turns

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("rules", RULES, ids=label)
def test_guesses_fit_the_view_and_play_out_to_one_win(rules):
    rng, played = np.random.default_rng(1), list(turns(rules))
    game, moves = played[len(played) // 2]
    true, guesses = count_hands(game.hands, rules.top_rank), guess_hands(view(game, 1), 20, rng)
    assert (guesses[:, 1] == true[1]).all()
    assert (guesses.sum(2) == true.sum(1)).all()
    if rules.open_discards:
        assert (guesses.sum(1) == true.sum(0)).all()
    wins = play_out(view(game, 1), guesses, rng, {1: [moves[1]] * 20})
    assert wins.shape == (20, rules.players)
    assert wins.sum(1) == pytest.approx(1)


def test_guesses_use_what_the_discards_reveal():
    rng, guessed, blind = np.random.default_rng(2), 0, 0
    for seed in range(30):
        game = next(game for game, _ in turns(FOUR, seed, "normal") if game.round == 2)
        true = count_hands(game.hands, 7)[1:]
        guessed += ((guess_hands(view(game, 0), 300, rng).mean(0)[1:] - true) ** 2).sum()
        blind += ((true.mean(0) - true) ** 2).sum()
    assert guessed < blind


def test_the_last_trick_with_every_move_fixed_gives_the_real_result():
    for seed in range(5):
        *_, (game, moves) = turns(FOUR, seed)
        hands = np.tile(count_hands(game.hands, 7), (450, 1, 1))  # More than one chunk.
        first = {seat: [move] * 450 for seat, move in enumerate(moves)}
        places = game.resolve(moves).places
        wins = play_out(view(game), hands, np.random.default_rng(seed), first)
        assert np.allclose(wins, [(place == 1) / places.count(1) for place in places])


def test_refuses_what_does_not_fit():
    rng = np.random.default_rng(3)
    *_, (game, moves) = turns(FOUR)
    hands = count_hands(game.hands, 7)[None]
    with pytest.raises(ValueError, match="do not fit"):
        play_out(view(game), hands + 1, rng)
    with pytest.raises(ValueError, match="not in its seat's hand"):
        play_out(view(game), hands, rng, {0: [min(set(range(1, 8)) - set(game.hands[0]))]})
    with pytest.raises(ValueError, match="game is over"):
        play_out(view(game.resolve(moves)), hands, rng)
