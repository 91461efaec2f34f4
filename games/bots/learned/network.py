"""Small networks, and their file."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from games.bots.learned.arrays import Floats


class Network:
    """Dense layers with ReLU between them. A layer's last column is its bias."""

    def __init__(self, layers: list[Floats]) -> None:
        self.layers = layers

    def __call__(self, inputs: Floats) -> Floats:
        return self.trace(inputs)[-1]

    def trace(self, inputs: Floats) -> list[Floats]:
        """The inputs, one case a column, and what each layer makes of them."""
        values = [inputs]
        for layer in self.layers:
            output = layer[:, :-1] @ values[-1]
            output += layer[:, -1:]
            if layer is not self.layers[-1]:
                # Against a row of zeros this is three times as fast as against the number.
                np.maximum(output, np.zeros(output.shape[1], np.float32), out=output)
            values.append(output)
        return values


def load_networks(path: Path) -> dict[str, Network]:
    networks: dict[str, Network] = {}
    with np.load(path) as stored:
        for key in sorted(stored):
            name = key.partition(".")[0]
            networks.setdefault(name, Network([])).layers.append(stored[key].astype(np.float32))
    return networks


def save_networks(path: Path, networks: Mapping[str, Network]) -> None:
    layers = {
        f"{name}.{depth}": layer
        for name, network in networks.items()
        for depth, layer in enumerate(network.layers)
    }
    np.savez_compressed(path, allow_pickle=False, **layers)
