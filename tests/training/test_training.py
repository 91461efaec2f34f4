import numpy as np
import pytest

from games.bots.learned.network import load_networks
from games.bots.learned.policy import Policy
from games.bots.strong import WEIGHTS
from games.engine import Rules
from training import train
from training.episode import Episode
from training.league import alone_against, draw_rules, draw_seating
from training.optimiser import Learner, new_network
from training.reference import Reference

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    network = new_network([3, 5, 4, 2], rng)
    network.layers = [layer.astype(np.float64) for layer in network.layers]
    inputs, slope = rng.normal(size=(3, 6)), rng.normal(size=(2, 6))
    learner = Learner(network)
    learner.add(network.trace(inputs), slope)
    before = (network(inputs) * slope).sum()
    for layer, gradient in zip(network.layers, learner.gradients, strict=True):
        for place in np.ndindex(layer.shape):
            layer[place] += 1e-7
            assert ((network(inputs) * slope).sum() - before) / 1e-7 == pytest.approx(
                gradient[place], abs=1e-5
            )
            layer[place] -= 1e-7


def test_a_policy_learns_to_beat_random_play():
    rng, rules = np.random.default_rng(2), Rules.standard(4)
    networks = {name: new_network(sizes, rng) for name, sizes in train.SIZES["reference"].items()}
    learners = {name: Learner(network) for name, network in networks.items()}
    for _ in range(20):
        episode = Episode(
            rules, alone_against(rules, 128, "random"), Reference(networks), None, rng, learners
        )
        episode.learn(0.003, 0)
        for learner in learners.values():
            learner.step(0.03)
    episode = Episode(rules, alone_against(rules, 1000, "random"), Reference(networks), None, rng)
    assert episode.batch.wins()[0].mean() > 0.3


def test_the_league_gives_finite_gradients_under_any_rules():
    rng, networks = np.random.default_rng(3), load_networks(WEIGHTS)
    learners = {name: Learner(network) for name, network in networks.items()}
    for _ in range(8):
        rules = draw_rules(rng)
        seating = draw_seating(rules, 8, rng, scripted=0.4, rivals=0.3)
        Episode(rules, seating, Policy(networks), Policy(networks), rng, learners).learn(0.01, 0.1)
    for learner in learners.values():
        assert all(np.isfinite(gradient).all() and gradient.any() for gradient in learner.gradients)


def test_the_command_writes_weights_shaped_like_the_shipped_ones(tmp_path, capsys):
    train.main(["strong", str(tmp_path / "new.npz"), "--minutes", "0.0001", "--report-games", "10"])

    def shapes(path):
        return {name: [layer.shape for layer in net.layers] for name, net in load_networks(path).items()}

    assert shapes(tmp_path / "new.npz") == shapes(WEIGHTS)
    assert "greedy" in capsys.readouterr().out
