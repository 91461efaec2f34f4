"""Learns Punk against three random players, and prints its share of the wins before and after.

It is REINFORCE with a linear policy, in numpy. From a checkout:

    pip install ".[rl]"
    python examples/train.py
"""

import argparse

import numpy as np

from games.environment import parallel_env

LEARNER = "player_0"
RANKS = np.arange(1, 8)
FEATURES = 2 * len(RANKS) + 3
BATCH, RATE = 20, 0.5


def describe(env, observation):
    """The learner's legal actions, and a row of features for each."""
    parts, moves = env.layout.split(observation["observation"]), env.legal_moves(LEARNER)
    rows = np.zeros((len(moves), FEATURES))
    for row, move in zip(rows, moves.values(), strict=True):
        if isinstance(move, int):
            # Its rank, how many copies the others may hold, and how many lower cards.
            copies, lower = 4 * parts["unseen"][move - 1], parts["unseen"][: move - 1].sum()
            row[move - 1], row[-3:] = 1, (copies, copies == 0, lower)
        else:
            np.add.at(row, [len(RANKS) + card - 1 for card in move], 1)
    return list(moves), rows


def play(env, weights, rng):
    """One game: the learner's share of the win, and the gradient of the log chance of its moves."""
    observations, _infos = env.reset()
    gradient = np.zeros(FEATURES)
    while env.agents:
        legal = {agent: np.flatnonzero(observations[agent]["action_mask"]) for agent in env.agents}
        actions = {agent: own[rng.integers(len(own))] for agent, own in legal.items()}

        own, features = describe(env, observations[LEARNER])
        logits = features @ weights
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        chosen = rng.choice(len(own), p=chances)
        actions[LEARNER] = own[chosen]
        gradient += features[chosen] - chances @ features

        observations, rewards, *_rest = env.step(actions)
    return rewards[LEARNER], gradient


def train(env, rng, games):
    weights = np.zeros(FEATURES)
    for _ in range(games // BATCH):
        wins, gradients = map(np.array, zip(*(play(env, weights, rng) for _ in range(BATCH)), strict=True))
        weights += RATE * (wins - wins.mean()) @ gradients / BATCH
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=2000, help="games to learn from")
    parser.add_argument("--trials", type=int, default=1000, help="games for each measurement")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    env, rng = parallel_env(players=4), np.random.default_rng([options.seed, 1])
    env.reset(seed=options.seed)
    for games in (0, options.games):
        weights = train(env, rng, games)
        wins = [play(env, weights, rng)[0] for _ in range(options.trials)]
        margin = 196 * np.std(wins) / len(wins) ** 0.5
        print(f"After {games} games it wins {np.mean(wins):.1%} ± {margin:.1f} of {len(wins)}.")


if __name__ == "__main__":
    main()
