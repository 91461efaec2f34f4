"""Does farming pay? A cheat wins 50 games against their own fresh accounts, beside an honest league.

    python -m benchmarks.rating_farming [RESULTS.csv]

The league is the file's games, or else a simulated one. Games go through the site's own weights and formula.
"""

import argparse
import copy
import itertools
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ratings.pairs import HISTORY_GAMES, MAIN, History, Pair, PastGame, Player, opponents_on, weigh
from ratings.plain import Ladder
from ratings.sheets import read_sheet
from ratings.standing import Standing, apply_game

CHEAT = 1_000_000
WINS = 50
Game = list[Player]


class MainLadder:
    """The site's `main` ladder, in memory."""

    def __init__(self) -> None:
        self.standings: dict[int, Standing] = defaultdict(Standing)
        self.past: dict[int, tuple[PastGame, ...]] = defaultdict(tuple)
        self.now = datetime(2026, 1, 1, tzinfo=UTC)

    def play(self, game: Game, after: timedelta = timedelta(minutes=5)) -> dict[int, list[Pair]]:
        self.now += after
        histories = {p.user: History(self.past[p.user], self.standings[p.user].best_lead) for p in game}
        results = {
            player.user: [weigh(player, o, at=self.now, histories=histories, bot_ratings={}) for o in others]
            for player, others in opponents_on(MAIN, game).items()
        }
        forfeits = {player.user for player in game if player.forfeit}
        for user, step in apply_game(self.standings, results, self.now).items():
            self.standings[user] = step.standing
            latest = PastGame(self.now, user in forfeits, results[user])
            self.past[user] = (latest, *self.past[user])[:HISTORY_GAMES]
        return results

    def leaderboard(self) -> list[float]:
        ranked = (standing for standing in self.standings.values() if not standing.is_provisional(MAIN))
        return sorted((standing.skill.rating for standing in ranked), reverse=True)

    def copy(self) -> "MainLadder":
        other = copy.copy(self)
        other.standings, other.past = copy.copy(self.standings), copy.copy(self.past)
        return other


def people(users: Sequence[int], *, losers_forfeit: bool = False) -> Game:
    """A game that finished in this order."""
    return [
        Player("person", min(place, 2) if losers_forfeit else place, losers_forfeit and place > 1, user)
        for place, user in enumerate(users, 1)
    ]


def simulated_league(players: int, games: int, spread: float = 25) -> Iterator[Game]:
    """True strengths differ by `spread` points. Gumbel luck gives each pair Elo's chances."""
    rng = random.Random(1)
    strength = {user: rng.gauss(0, spread) * math.log(10) / 400 for user in range(1, players + 1)}
    for _ in range(games):
        table = rng.sample(list(strength), rng.choice((3, 4, 4, 4, 5)))
        yield people(sorted(table, key=lambda user: math.log(rng.expovariate(1)) - strength[user]))


def recorded_league(path: Path) -> Iterator[Game]:
    users: dict[str, int] = defaultdict(itertools.count(1).__next__)
    for game in read_sheet(path.read_bytes(), needs_dates=False).games:
        yield [Player("person", place, user=users[name]) for name, place in game.places.items()]


def farm(accounts: int, size: int, *, forfeit: bool = False, seasoned: bool = False) -> Iterator[Game]:
    rng = random.Random(2)
    puppets = range(CHEAT + 1, CHEAT + 1 + accounts)
    if seasoned:  # no longer fresh: they have each played ten games without the cheat
        yield from (people(rng.sample(puppets, size)) for _ in range(10 * accounts // size))
    turns = itertools.cycle(puppets)
    for _ in range(WINS):
        losers = list(itertools.islice(turns, size - 1))
        yield people([CHEAT, *rng.sample(losers, len(losers))], losers_forfeit=forfeit)


SCHEMES = {
    "Fresh accounts resign every game": lambda: farm(150, 4, forfeit=True),
    "1 fresh account, tables of 2": lambda: farm(1, 2),
    "3 fresh accounts, tables of 4": lambda: farm(3, 4),
    "15 fresh accounts, tables of 4": lambda: farm(15, 4),
    "150 fresh accounts, tables of 4": lambda: farm(150, 4),
    "450 fresh accounts, tables of 10": lambda: farm(450, 10),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path)
    path = parser.parse_args().file
    league = MainLadder()
    for game in recorded_league(path) if path else simulated_league(200, 8000):
        league.play(game, after=timedelta(hours=1))
    board = league.leaderboard()
    print(f"Honest leaderboard: {len(board)} players, first {board[0]:.0f}, tenth {board[:10][-1]:.0f}\n")

    print(f"{f'{WINS} wins':<46}{'No rules':>9}{'Rating':>8}{'Listed':>8}{'Would rank':>12}")
    not_fresh = {"15 accounts with 10 games among themselves": lambda: farm(15, 4, seasoned=True)}
    for name, scheme in (SCHEMES | not_fresh).items():
        site, unguarded = league.copy(), Ladder()
        for game in scheme():
            site.play(game)
            unguarded.rate({str(player.user): player.place for player in game})
        cheat = site.standings[CHEAT]
        listed = "no" if cheat.is_provisional(MAIN) else "yes"
        rank = 1 + sum(rating > cheat.skill.rating for rating in board)
        plain = unguarded.skills[str(CHEAT)].rating
        print(f"{name:<46}{plain:>9.0f}{cheat.skill.rating:>8.0f}{listed:>8}{rank:>12}")


if __name__ == "__main__":
    main()
