"""Small operations on arrays whose first axis is the rank."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import prod

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

TINY = 1e-6


def zeros(*shape: int) -> Floats:
    return np.zeros(shape, np.float32)


def floats(values: Flags | Ints) -> Floats:
    return values.astype(np.float32)


@cache
def ranks(top_rank: int) -> Floats:
    """1 to `top_rank`, shaped to broadcast over hands and games."""
    return np.arange(1, top_rank + 1, dtype=np.float32).reshape(-1, 1, 1)


@cache
def _triangle(size: int) -> Floats:
    return np.tri(size, k=-1, dtype=np.float32)


def below(values: Floats) -> Floats:
    """For each rank, the sum over the lower ranks. Much faster than `cumsum` on this axis."""
    return (_triangle(len(values)) @ values.reshape(len(values), -1)).reshape(values.shape)


def above(values: Floats) -> Floats:
    """For each rank, the sum over the higher ranks."""
    return (_triangle(len(values)).T @ values.reshape(len(values), -1)).reshape(values.shape)


def shares(weights: Floats) -> Floats:
    """Weights scaled to sum to one along the first axis, or all zero."""
    scaled: Floats = weights / (weights.sum(0) + 1e-30)
    return scaled


def softmax(logits: Floats, allowed: Flags) -> Floats:
    masked = np.where(allowed, logits, np.float32(-1e9))
    return shares(np.exp(np.maximum(masked - masked.max(0), -40)) * allowed)


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def draw(weights: Floats, rng: np.random.Generator) -> Floats:
    """One rank for each column, drawn by weight and marked with a one."""
    running = weights.copy()
    for rank in range(1, len(running)):
        running[rank] += running[rank - 1]
    point = (1 - rng.random(weights.shape[1:], np.float32)) * running[-1]
    marked = floats(running >= point)
    marked[1:] -= marked[:-1].copy()
    return marked


def count(games: Sequence[Sequence[Iterable[int]]], top_rank: int) -> Floats:
    """Each game's hands of cards as counts, shaped (rank, hand, game)."""
    shape = len(games), len(games[0]), top_rank
    hands = (hand for hands in games for hand in hands)
    places = [at * top_rank + card - 1 for at, hand in enumerate(hands) for card in hand]
    counts = np.bincount(np.array(places, np.intp), minlength=prod(shape))
    return np.ascontiguousarray(counts.reshape(shape).T, np.float32)
