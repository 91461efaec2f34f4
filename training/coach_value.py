"""Fits the coach's chances of winning to games of `strong` against itself, by TD(λ).

python -m training.coach_value [--rounds N] [--resume]
"""

import argparse
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from tqdm import trange

from coach.estimate import value
from coach.estimate.opponents import draw_moves, move_odds
from coach.estimate.position import Positions
from games.bots.learned.arrays import Floats, softmax
from games.bots.learned.batch import Batch
from games.bots.learned.network import Network, load_networks, save_networks
from games.engine import Rules
from training.optimiser import Learner, new_network

_LAMBDA = 0.8
_STRAYS = 0.2  # The share of turns in which one seat moves at random: the coach must value bad moves too.
_HANDS, _CARD_UNITS = 900, 16
_STEPS_A_ROUND, _LESSONS_A_STEP, _LESSONS_KEPT = 8, 8, 2500


class Lesson(NamedTuple):
    positions: Positions
    wanted: Floats


def random_rules(rng: np.random.Generator) -> Rules:
    rules = Rules.standard(int(rng.choice([2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 5, 6, 6, 7, 8, 9, 10])))
    if rng.random() < 0.6:
        return rules
    top = int(rng.choice([rules.top_rank, int(rng.integers(3, 14))]))
    return replace(
        rules,
        top_rank=top,
        dummy=bool(rng.random() < (0.7 if rules.players == 2 else 0.1)) and rules.players < 10,
        target=None if rng.random() < 0.3 else int(rng.integers(top, 4 * top)),
        max_keep=[None, None, None, 0, 0, 1, 2][rng.integers(7)],
        open_discards=bool(rng.random() < 0.7),
    )


def play(rules: Rules, networks: Mapping[str, Network], rng: np.random.Generator) -> list[Lesson]:
    batch = Batch.start(rules, _HANDS // rules.hands, rng)
    public, games = batch.public, batch.public.games
    path: list[tuple[Positions, np.ndarray]] = []
    moves = np.zeros_like(batch.hands)
    while not batch.over:
        cards = batch.hands.copy(), batch.scores.copy(), public.stock.copy()
        now = Positions(rules, public.round, public.tricks_left, *cards)
        if not path or path[-1][0].round < now.round:
            kept = np.zeros_like(moves) if rules.max_keep == 0 else moves
            path.append((replace(now, hands=kept, dealing=True), np.zeros(games, bool)))
        odds = move_odds(public, batch.hands)
        strays = rng.random(games) < _STRAYS
        stray = strays & (rng.integers(rules.players, size=games) == np.arange(rules.hands)[:, None])
        blind = (odds > 0) * rng.random(games, np.float32) if batch.keeping else batch.hands
        moves = draw_moves(public, np.where(stray, blind, odds), rng)
        path.append((now, strays))
        (batch.keep if batch.keeping else batch.play)(moves)

    lessons, following = [], batch.wins()
    for positions, strays in reversed(path):
        own = value.win_chances(positions, networks=networks)
        # What follows a stray move says nothing of the position before it.
        sound = ~(strays | positions.over)
        if len(which := np.flatnonzero(sound)):
            lessons.append(Lesson(positions.take(which), following[:, which]))
        following = np.where(sound, _LAMBDA * following + (1 - _LAMBDA) * own, own)
    return lessons


def learn(lesson: Lesson, learners: Mapping[str, Learner]) -> None:
    run = value.run({name: learner.network for name, learner in learners.items()}, lesson.positions)
    slope = (lesson.wanted - softmax(run.logits, np.array(True))).reshape(1, -1)
    learners["seats"].add(run.seats, slope)
    for depth, layer in reversed(list(enumerate(learners["seats"].network.layers))):
        slope = layer[:, :-1].T @ slope
        if depth:
            slope *= run.seats[depth] > 0
    by_card = slope[:_CARD_UNITS].reshape(_CARD_UNITS, 1, *run.logits.shape) * run.held
    learners["cards"].add(run.cards, by_card.reshape(_CARD_UNITS, -1) * (run.cards[-1] > 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000, help="batches of games to play")
    parser.add_argument("--resume", action="store_true", help="start from the shipped weights")
    options = parser.parse_args()
    rng = np.random.default_rng(int(options.resume))
    networks = load_networks(value.WEIGHTS) if options.resume else _new_networks(rng)
    learners = {name: Learner(network) for name, network in networks.items()}
    averaged = {name: learner.average for name, learner in learners.items()}
    lessons: deque[Lesson] = deque(maxlen=_LESSONS_KEPT)
    for round in trange(options.rounds, mininterval=5):
        lessons += play(random_rules(rng), averaged, rng)
        for _ in range(_STEPS_A_ROUND):
            for index in rng.integers(len(lessons), size=_LESSONS_A_STEP):
                learn(lessons[index], learners)
            for learner in learners.values():
                learner.step((0.002 if options.resume else 0.004) * (1.05 - round / options.rounds))
        if round % 20 == 0 or round == options.rounds - 1:
            save_networks(value.WEIGHTS, averaged)


def _new_networks(rng: np.random.Generator) -> dict[str, Network]:
    cards = new_network([value.CARD_FEATURES, _CARD_UNITS], rng)
    cards.layers[0] *= 30  # It is a hidden layer of the whole, not an output.
    return {"cards": cards, "seats": new_network([_CARD_UNITS + value.SEAT_FEATURES, 48, 24, 1], rng)}


if __name__ == "__main__":
    main()
