"""The yardstick: about 1,200 weights that score each rank by counting cards, blind to the history."""

from pathlib import Path

from games.bots.learned.arrays import Flags, Floats, Ints, below, shares
from games.bots.learned.features import Features, opponents_of
from games.bots.learned.network import load_networks
from games.bots.learned.policy import Pass, Policy, run
from games.bots.learned.public import Public
from games.bots.learned.trick import exact_chances


class Reference(Policy):
    def play(
        self, public: Public, seats: Ints, hands: Floats, wanted: Flags, read: Pass | None = None
    ) -> Pass:
        return run(self.networks["play"], _features(public, seats, hands), wanted)

    def keep(self, public: Public, seats: Ints, hands: Floats, wanted: Flags) -> Pass:
        return run(self.networks["keep"], _features(public, seats, hands), wanted)


def load_policy(path: Path) -> Policy:
    networks = load_networks(path)
    return Policy(networks) if "read" in networks else Reference(networks)


def _features(public: Public, seats: Ints, hands: Floats) -> Features:
    rules, rank = public.rules, public.rank
    opponents = rules.hands - 1
    unseen = public.hidden - hands
    odds = shares(unseen)
    chance = exact_chances(odds, opponents)
    mine = public.scores[seats]
    best = public.scores[opponents_of(rules.hands)[seats]].max(1)
    target = public.target
    return Features(
        [
            3 * rank / rules.top_rank - 1.5,
            rank == 1,
            hands - 1,
            below(hands) * (2 / public.size) - 1,
            2 * unseen / opponents - 1,
            2 * below(odds) - 1,
            3 * chance - 1,
            2 * chance * rank - 1,
            mine + rank >= target,
            best + rank >= target,
        ],
        [
            3 / public.size - 1,
            public.tricks_left / rules.hands - 0.5,
            2 * public.round / rules.top_rank - 1,
            (mine - best) / rules.top_rank,
        ],
    )
