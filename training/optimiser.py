"""Gradients of a network, and the SOAP optimiser (Adam in the gradients' own eigenbasis)."""

from itertools import pairwise

import numpy as np

from games.bots.learned.arrays import Floats
from games.bots.learned.network import Network

_MOMENTUM, _MEMORY, _REFRESH = 0.9, 0.99, 20


def new_network(sizes: list[int], rng: np.random.Generator) -> Network:
    layers = [
        rng.normal(0, np.sqrt(2 / inputs), (outputs, inputs + 1)).astype(np.float32)
        for inputs, outputs in pairwise(sizes)
    ]
    layers[-1] *= 0.01
    return Network(layers)


class Learner:
    """Gathers a network's gradients over a batch and then takes one step up them."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.average = Network([layer.copy() for layer in network.layers])
        self.gradients = [np.zeros_like(layer) for layer in network.layers]
        self._directions = [_Soap(layer) for layer in network.layers]

    def add(self, trace: list[Floats], slope: Floats) -> None:
        """Go back through one run. `slope` is the objective's gradient at the outputs."""
        for depth in reversed(range(len(self.gradients))):
            self.gradients[depth][:, :-1] += slope @ trace[depth].T
            self.gradients[depth][:, -1] += slope @ np.ones(slope.shape[1], np.float32)
            if depth:
                weights = self.network.layers[depth][:, :-1].T
                slope = weights * slope if len(slope) == 1 else weights @ slope
                slope *= trace[depth] > 0

    def step(self, rate: float) -> None:
        if not self.gradients[-1].any():
            return
        parts = self.network.layers, self.average.layers, self.gradients, self._directions
        for layer, average, gradient, direction in zip(*parts, strict=True):
            layer += rate * (direction(gradient) - 0.005 * layer)
            # Self-play circles an equilibrium; the running average of the weights sits nearer to it.
            average += max(0.004, 5 / (direction.steps + 4)) * (layer - average)
            gradient.fill(0)


class _Soap:
    def __init__(self, layer: Floats) -> None:
        self.steps = 0
        self.mean, self.square = np.zeros(layer.shape), np.zeros(layer.shape)
        self.spreads = [np.zeros((size, size)) for size in layer.shape]
        self.bases = [np.eye(size) for size in layer.shape]

    def __call__(self, raw: Floats) -> Floats:
        gradient = raw.astype(np.float64)
        for spread, side in zip(self.spreads, (gradient, gradient.T), strict=True):
            spread += (1 - _MEMORY) * (side @ side.T - spread)
        if self.steps % _REFRESH == 0 or self.steps < _REFRESH:
            bases = [np.linalg.eigh(spread)[1] for spread in self.spreads]
            left, right = ((new.T @ old) ** 2 for new, old in zip(bases, self.bases, strict=True))
            self.square, self.bases = left @ self.square @ right.T, bases
        self.steps += 1
        left, right = self.bases
        self.mean += (1 - _MOMENTUM) * (gradient - self.mean)
        self.square += (1 - _MEMORY) * ((left.T @ gradient @ right) ** 2 - self.square)
        mean = left.T @ self.mean @ right / (1 - _MOMENTUM**self.steps)
        size = np.sqrt(self.square / (1 - _MEMORY**self.steps))
        step: Floats = (left @ (mean / (size + 1e-4 * size.mean() + 1e-20)) @ right.T).astype(np.float32)
        return step
