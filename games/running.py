"""A game in progress: the engine's game, the moves laid face down, and the clocks.

No database, no real time.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from games.engine import Game, Move, Round, Rules, Trick

# Added to each turn's clock, so that watching the reveal costs a player nothing.
REVEAL_SECONDS = 2
# With a time bank, this much of every turn is free and the rest comes out of the bank.
FREE_SECONDS = 5
TIMEOUTS_IN_A_ROW, TIMEOUTS_IN_A_GAME = 3, 5
# After this long, a house bot's task is taken for lost.
BOT_PATIENCE_SECONDS, BOTS_ALONE_PATIENCE_SECONDS = 2, 15


class Laid(NamedTuple):
    move: Move
    at: float
    by: str


class NewMove(NamedTuple):
    turn: int
    seat: int
    laid: Laid


class NewForfeit(NamedTuple):
    turn: int
    seat: int
    reason: str


@dataclass(slots=True, repr=False)
class Running:
    """Times are Unix seconds.

    What has changed since it was loaded gathers in `new_moves` and `new_forfeits`.
    """

    game: Game
    version: int
    clock_starts: float
    move_seconds: int
    bots: list[str]  # a house level, or ""
    banks: list[float] | None
    timeouts: list[list[int]]  # the turns in which each seat timed out
    laid: dict[int, Laid] = field(default_factory=dict)
    new_moves: list[NewMove] = field(default_factory=list)
    new_forfeits: list[NewForfeit] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return self.game.phase == "over"

    @property
    def waiting(self) -> list[int]:
        return [] if self.over else [seat for seat in range(len(self.bots)) if seat not in self.laid]

    @property
    def waiting_bits(self) -> int:
        return sum(1 << seat for seat in self.waiting)

    @property
    def waiting_bots(self) -> list[int]:
        return [seat for seat in self.waiting if self.bots[seat]]

    @property
    def bots_alone(self) -> bool:
        """Nobody is left to wait for but house bots."""
        return all(bot or seat in self.game.forfeits for seat, bot in enumerate(self.bots))

    @property
    def moves(self) -> dict[int, Move]:
        return {seat: laid.move for seat, laid in self.laid.items()}

    def deadline(self, seat: int) -> float:
        if self.banks is None:
            return self.clock_starts + self.move_seconds
        return self.clock_starts + min(self.move_seconds, FREE_SECONDS + self.banks[seat])

    def due(self, now: float) -> float:
        """When something will need doing if nobody moves."""
        patience = BOTS_ALONE_PATIENCE_SECONDS if self.bots_alone else BOT_PATIENCE_SECONDS
        return min(now + patience if self.bots[seat] else self.deadline(seat) for seat in self.waiting)

    def lay(self, seat: int, move: Move, by: str, now: float) -> None:
        """Lays a waiting seat's move, and resolves the turn if it was the last."""
        self.game.check(seat, move)
        self._lay(seat, Laid(move, now, by))
        self._settle(now)

    def resign(self, seat: int, now: float) -> None:
        self._forfeit(seat, "resigned")
        self._settle(now)

    def time_out(self, passed: float, now: float) -> None:
        """Moves for each player whose deadline is no later than `passed`."""
        turn = self.game.turn
        for seat in self.waiting:
            if self.bots[seat] or self.deadline(seat) > passed:
                continue
            self._lay(seat, Laid(self.game.timeout_move(seat), now, "clock"))
            turns = self.timeouts[seat]
            turns.append(turn)
            in_a_row = turns[-TIMEOUTS_IN_A_ROW:] == list(range(turn - TIMEOUTS_IN_A_ROW + 1, turn + 1))
            if in_a_row or len(turns) >= TIMEOUTS_IN_A_GAME:
                self._forfeit(seat, "timed_out")
        self._settle(now)

    def _lay(self, seat: int, laid: Laid) -> None:
        self.laid[seat] = laid
        self.new_moves.append(NewMove(self.game.turn, seat, laid))

    def _forfeit(self, seat: int, reason: str) -> None:
        self.game = self.game.forfeit(seat)
        self.new_forfeits.append(NewForfeit(self.game.turn, seat, reason))
        self.version += 1

    def _settle(self, now: float) -> None:
        while not self.over:
            for seat in self.game.forfeits:
                if seat not in self.laid:
                    self._lay(seat, Laid(self.game.timeout_move(seat), now, "clock"))
            if len(self.laid) < len(self.bots):
                return
            if self.banks is not None:
                for seat, laid in self.laid.items():
                    if not self.bots[seat]:
                        spent = min(laid.at - self.clock_starts, self.move_seconds) - FREE_SECONDS
                        self.banks[seat] = round(max(0.0, self.banks[seat] - max(0.0, spent)), 3)
            self.game = self.game.resolve(self.moves)
            self.laid = {}
            self.clock_starts = now + REVEAL_SECONDS
            self.version += 1

    def position(self, *, with_seed: bool) -> list[Any]:
        """What changes only when a turn resolves or the clock moves, as JSON.

        Its shape is part of the schema.
        """
        game = self.game
        rounds = [[*round[:2], [[*trick] for trick in round.tricks], *round[3:]] for round in game.rounds]
        state = [game.rules.to_dict(), game.seed if with_seed else "", *game[2:8], rounds, game.forfeits]
        return [state, self.move_seconds, self.bots, self.banks, self.timeouts]

    def laid_json(self) -> dict[str, list[Any]]:
        return {str(seat): [*laid] for seat, laid in self.laid.items()}

    @classmethod
    def from_json(
        cls, position: list[Any], laid: dict[str, list[Any]], version: int, starts: float
    ) -> "Running":
        (rules, seed, phase, turn, hands, pot, won, neutral, rounds, forfeits), *clocks = position
        game = Game(
            Rules(**rules),
            seed,
            phase,
            turn,
            _piles(hands),
            tuple(pot),
            _piles(won),
            tuple(neutral),
            tuple([_round(*round) for round in rounds]),
            tuple(forfeits),
        )
        running = cls(game, version, starts, *clocks)
        running.laid = {int(seat): laid_from_json(*values) for seat, values in laid.items()}
        return running


def laid_from_json(move: int | list[int], at: float, by: str) -> Laid:
    return Laid(move if isinstance(move, int) else tuple(move), at, by)


def _piles(piles: list[list[int]]) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, piles))


def _round(hands: Any, surplus: Any, tricks: Any, kept: Any, discards: Any) -> Round:
    played = tuple([Trick(tuple(cards), winner, removed) for cards, winner, removed in tricks])
    return Round(_piles(hands), tuple(surplus), played, kept and _piles(kept), discards and _piles(discards))
