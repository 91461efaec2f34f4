"""Train a policy: `python -m training.train strong|reference|exploiter OUT.npz --minutes N`."""

import argparse
import time
from pathlib import Path

import numpy as np

from games.bots.learned.network import Network, load_networks, save_networks
from games.bots.learned.policy import Policy
from games.engine import Rules
from training.episode import Episode
from training.league import alone_against, draw_rules, draw_seating
from training.optimiser import Learner, new_network
from training.reference import Reference, load_policy

_CRITIC = [56, 48, 24, 1]
_FULL = {"read": [49, 56, 28, 3], "play": [65, 80, 40, 1], "keep": [51, 48, 24, 3], "critic": _CRITIC}
_SMALL = {"play": [14, 24, 18, 1], "keep": [14, 20, 3], "critic": _CRITIC}
SIZES = {"strong": _FULL, "exploiter": _FULL, "reference": _SMALL}
_FOUR = Rules.standard(4)
_REPORT_SECONDS = 120


def main(argv: list[str] | None = None) -> None:
    options = _parse(argv)
    rng = np.random.default_rng(options.seed)
    networks = {name: new_network(layers, rng) for name, layers in SIZES[options.role].items()}
    if options.start:
        networks |= load_networks(options.start)
    learners = {name: Learner(network) for name, network in networks.items()}
    averages = {name: learner.average for name, learner in learners.items()}
    kind = Reference if options.role == "reference" else Policy
    rivals = [load_policy(path) for path in options.rival]

    began = reported = time.process_time()
    played = 0
    while (progress := (time.process_time() - began) / 60 / options.minutes) < 1:
        episode = _episode(options, kind(networks), rivals, learners, rng)
        first, last = options.temperature
        episode.learn(first * (last / first) ** progress, 0.1 if options.role == "strong" else 0)
        for learner in learners.values():
            learner.step(options.rate * (1 - 0.9 * progress))
        played += episode.batch.public.games
        if time.process_time() - reported > _REPORT_SECONDS:
            reported = time.process_time()
            _save(options.out, averages)
            print(
                f"{progress:4.0%} {played:9,} games ",
                _report(kind(averages), rivals, options.report_games, rng),
                flush=True,
            )
    _save(options.out, averages)
    print(f"done {played:9,} games ", _report(kind(averages), rivals, options.report_games, rng))


def _episode(
    options: argparse.Namespace,
    policy: Policy,
    rivals: list[Policy],
    learners: dict[str, Learner],
    rng: np.random.Generator,
) -> Episode:
    role = options.role
    rules = draw_rules(rng) if role == "strong" else _FOUR
    games = 1024 // rules.hands
    rival = rivals[rng.integers(len(rivals))] if rivals else None
    # The rivals were trained on the standard four-player game only.
    with_rival = rival is not None and rules == _FOUR
    if role == "exploiter" or (with_rival and isinstance(rival, Reference) and rng.random() < options.alone):
        seating = alone_against(rules, 2 * games, None)
    else:
        lone = not isinstance(rival, Reference)
        seating = draw_seating(
            rules, games, rng, scripted=options.scripted, rivals=0.25 * with_rival, lone=lone
        )
    return Episode(rules, seating, policy, rival, rng, learners)


def _report(policy: Policy, rivals: list[Policy], games: int, rng: np.random.Generator) -> str:
    """Rough win shares at four players, to watch progress by. The benchmarks give the real ones."""
    fields: list[tuple[str | None, Policy | None]] = [(kind, None) for kind in ("random", "lowest", "greedy")]
    fields += [(None, rival) for rival in rivals]
    shares = [
        (
            kind or "rival",
            Episode(_FOUR, alone_against(_FOUR, games, kind), policy, rival, rng).batch.wins()[0].mean(),
        )
        for kind, rival in fields
    ]
    return "  ".join(f"{name} {share:.1%}" for name, share in shares)


def _save(path: Path, networks: dict[str, Network]) -> None:
    partial = path.with_suffix(".partial.npz")
    save_networks(partial, networks)
    partial.replace(path)


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training.train", description=__doc__)
    parser.add_argument("role", choices=SIZES)
    parser.add_argument("out", type=Path, help="where the weights go")
    parser.add_argument("--minutes", type=float, required=True, help="of CPU time")
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--rival", type=Path, action="append", default=[], help="weights to play against")
    parser.add_argument(
        "--scripted", type=float, default=0.35, help="the share of tables with scripted players"
    )
    parser.add_argument(
        "--alone", type=float, default=0, help="how often a reference rival has all the other seats"
    )
    parser.add_argument("--rate", type=float, default=0.003, help="the first learning rate")
    parser.add_argument(
        "--temperature", type=float, nargs=2, default=[0.01, 0.003], help="the first and last entropy bonus"
    )
    parser.add_argument("--report-games", type=int, default=1000, help="for each figure of progress")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(argv)
    if options.role == "exploiter" and not options.rival:
        parser.error("an exploiter needs a --rival to train against")
    return options


if __name__ == "__main__":
    main()
