"""From features to moves: one network reads the table, one plays and one keeps."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from games.bots.learned import features
from games.bots.learned.arrays import Flags, Floats, Ints, sigmoid, softmax, zeros
from games.bots.learned.network import Network
from games.bots.learned.public import Public

KEEP_OUTPUTS = 3  # For the first copy of a rank, the second, and any more.


class Pass(NamedTuple):
    """A network's run over some ranks, with what training needs to go back through it."""

    logits: Floats  # (output, rank, seat, game), and zero where not asked.
    places: Ints  # The flat index of each rank asked about.
    trace: list[Floats]


def run(network: Network, inputs: features.Features, wanted: Flags) -> Pass:
    index, columns = inputs.rows(wanted)
    trace = network.trace(columns)
    logits = zeros(len(trace[-1]), *wanted.shape)
    for output, values in zip(logits, trace[-1], strict=True):
        output.ravel()[index] = values
    return Pass(logits, index, trace)


class Policy:
    def __init__(self, networks: Mapping[str, Network]) -> None:
        self.networks = networks

    def read(self, public: Public) -> Pass:
        possible = np.broadcast_to(public.hidden > 0, public.held.shape)
        return run(self.networks["read"], features.reading(public), possible)

    def play(
        self, public: Public, seats: Ints, hands: Floats, wanted: Flags, read: Pass | None = None
    ) -> Pass:
        reads = weights_of(read or self.read(public))
        return run(self.networks["play"], features.playing(public, seats, hands, reads), wanted)

    def keep(self, public: Public, seats: Ints, hands: Floats, wanted: Flags) -> Pass:
        return run(self.networks["keep"], features.keeping(public, seats, hands), wanted)

    def card_chances(self, public: Public, seats: Ints, hands: Floats) -> Floats:
        """The chance of playing each rank, shaped like `hands`."""
        return softmax(self.play(public, seats, hands, hands > 0).logits[0], hands > 0)

    def keep_chances(self, public: Public, seats: Ints, hands: Floats) -> Floats:
        """The chance of wanting each card, shaped (copy, rank, seat, game)."""
        return copy_chances(self.keep(public, seats, hands, hands > 0).logits, hands)


def weights_of(read: Pass) -> Floats:
    weights: Floats = np.exp(np.clip(read.logits, -12, 12))
    return weights


def copy_chances(logits: Floats, hands: Floats) -> Floats:
    copies = np.arange(max(int(hands.max()), KEEP_OUTPUTS))
    held = copies[:, None, None, None] < hands
    return sigmoid(logits)[np.minimum(copies, KEEP_OUTPUTS - 1)] * held


def within_limit(wanted: Floats, max_keep: int | None) -> Floats:
    """The lowest `max_keep` of the cards wanted, which are counted by rank."""
    if max_keep is None or max_keep >= len(wanted):
        return wanted
    return np.diff(np.minimum(wanted.cumsum(0), max_keep), axis=0, prepend=np.float32(0))
