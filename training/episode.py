"""One batch of games, and the gradients that it gives: actor-critic with an entropy bonus."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from games.bots.learned.arrays import Floats, draw, floats, shares, softmax, zeros
from games.bots.learned.batch import Batch
from games.bots.learned.policy import KEEP_OUTPUTS, Pass, Policy, copy_chances, weights_of, within_limit
from games.engine import Rules
from training.critic import judge
from training.league import Seating
from training.luck import weigh_trick
from training.optimiser import Learner
from training.scripted import Scripted

_LAMBDA = 0.75  # How far an advantage trusts what happened later over the critic.
# More is at stake in the last tricks, so it takes a larger bonus to keep their play mixed.
_LATE_MIXING = 6
_READ_SHARE = 0.3  # The reader has a label for every card, so it needs only some of the tricks.


class _Turn(NamedTuple):
    network: str
    run: Pass
    score: Floats  # The gradient of the move's log-probability, by logit.
    entropy: Floats  # The gradient of the entropy, by logit.
    at_once: Floats | float  # The gradient of what the trick itself is expected to bring.
    luck: Floats | float
    value: Floats
    critic: list[Floats]
    running: Floats


class Episode:
    """Plays one batch. With `learners` it remembers what `learn` needs."""

    def __init__(
        self,
        rules: Rules,
        seating: Seating,
        policy: Policy,
        rival: Policy | None,
        rng: np.random.Generator,
        learners: Mapping[str, Learner] | None = None,
    ) -> None:
        self.seating, self.policy, self.rival, self.rng = seating, policy, rival, rng
        self.learners = learners or {}
        self.batch = Batch.start(rules, seating.learner.shape[1], rng)
        self.scripted = Scripted(seating.kinds, rules.top_rank, rng)
        self.plain = ~seating.learner & ~seating.rival
        # Features are the main cost, so they are made only for the seats that a network may hold.
        self.seats = np.arange(np.flatnonzero(seating.learner.any(1))[-1] + 1)
        habits = np.tanh(self.scripted.habits / 3) * self.plain
        self.who = np.concatenate([[floats(self.plain), floats(seating.rival)], habits[:5]])
        self.turns: list[_Turn] = []
        while not self.batch.over:
            if self.batch.keeping:
                self._keep()
            else:
                self._play()

    def learn(self, temperature: float, place_weight: float) -> None:
        """The reward is the win, and by `place_weight` the share of opponents beaten."""
        scores, (hands, games) = self.batch.scores, self.plain.shape
        beaten = shares(np.sign(scores[:, None] - scores).sum(1) + (len(scores) - 1))
        reward = (1 - place_weight) * self.batch.wins() + place_weight * beaten
        target, advantage = reward, zeros(hands, games)
        # A card matters less at a larger table, where a fair share is smaller.
        temperature *= min(4 / len(scores), 1.3)
        for turn in reversed(self.turns):
            target = target - turn.luck
            error = advantage[: len(scores)] = (target - turn.value) * turn.running
            self.learners["critic"].add(turn.critic, (error - error.mean(0)).reshape(1, -1))
            slope = turn.score * advantage[self.seats] + turn.at_once + temperature * turn.entropy
            self.learners[turn.network].add(turn.run.trace, slope.reshape(len(slope), -1)[:, turn.run.places])
            blended = _LAMBDA * target + (1 - _LAMBDA) * turn.value
            target = np.where(turn.running > 0, blended, reward)

    def _play(self) -> None:
        public, hands, seats = self.batch.public, self.batch.hands, self.seats
        mine = hands[:, seats]
        wanted = (mine > 0) & self.seating.learner[seats]
        read = self.policy.read(public) if "read" in self.policy.networks else None
        run = self.policy.play(public, seats, mine, wanted & self.batch.running, read)
        own = softmax(run.logits[0], wanted)
        chances = np.zeros_like(hands)
        chances[:, seats] = own
        if self.plain.any():
            chances += self.scripted.card_chances(public, hands) * self.plain
        if self.rival and self.seating.rival.any():
            theirs = (hands > 0) & self.seating.rival
            chances += softmax(
                self.rival.play(public, np.arange(hands.shape[1]), hands, theirs).logits[0], theirs
            )
        cards = draw(chances, self.rng)
        if self.learners:
            surprise = -np.log(own + 1e-20)
            entropy = own * (surprise - (own * surprise).sum(0))
            merit, luck = weigh_trick(public, chances, cards, self.rng)
            score, at_once = cards[:, seats] - own, own * merit[:, seats]
            self._remember("play", run, score[None], entropy[None], at_once, luck[: public.rules.players])
            if read and self.rng.random() < _READ_SHARE:
                self._teach_reader(read, chances)
        self.batch.play(cards)

    def _keep(self) -> None:
        public, hands, seats = self.batch.public, self.batch.hands, self.seats
        mine = hands[:, seats]
        run = self.policy.keep(
            public, seats, mine, (mine > 0) & self.seating.learner[seats] & self.batch.running
        )
        copies = max(int(hands.max()), KEEP_OUTPUTS)
        chances = self.scripted.keep_chances(public, hands, copies) * self.plain
        own = copy_chances(run.logits, mine) * self.seating.learner[seats]
        chances[: len(own), :, seats] += own
        if self.rival and self.seating.rival.any():
            chances += self.rival.keep_chances(public, np.arange(hands.shape[1]), hands) * self.seating.rival
        wanted = floats(self.rng.random(chances.shape, np.float32) < chances)
        if self.learners:
            own = own[:KEEP_OUTPUTS]
            score = wanted[:KEEP_OUTPUTS, :, seats] - own
            self._remember("keep", run, score, -0.5 * run.logits * own * (1 - own))
        self.batch.keep(within_limit(wanted.sum(0), self.batch.rules.max_keep))

    def _remember(
        self,
        network: str,
        run: Pass,
        score: Floats,
        entropy: Floats,
        at_once: Floats | float = 0,
        luck: Floats | float = 0,
    ) -> None:
        value, trace = judge(self.learners["critic"].network, self.batch, self.who)
        running = floats(self.batch.running)
        entropy = entropy * (1 + _LATE_MIXING / self.batch.public.tricks_to_end)
        self.turns.append(_Turn(network, run, score, entropy, at_once, luck, value, trace, running))

    def _teach_reader(self, read: Pass, chances: Floats) -> None:
        """Move one onlooker's guess at each hand towards the odds that the hand really played by."""
        hands = self.batch.hands
        onlooker = np.roll(hands, self.rng.integers(1, hands.shape[1]), 1)
        cases = floats(np.array([onlooker == 0, onlooker == 1, onlooker > 1]))
        guess = shares((weights_of(read) * cases).sum(0) * (self.batch.public.hidden - onlooker))
        slope = cases * (chances - guess) * self.batch.running - 1e-5 * read.logits
        self.learners["read"].add(read.trace, slope.reshape(len(slope), -1)[:, read.places])
