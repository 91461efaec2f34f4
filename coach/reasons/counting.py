"""What a seat knows for certain, by counting cards and points."""

from collections.abc import Collection

from games.bots.counting import unseen_cards
from games.engine import Cards, Rules, View


class Count:
    """About the coming trick, which in a keep is the next round's first."""

    def __init__(self, view: View, out: Collection[int] = ()) -> None:
        self.view, self.out = view, out
        self.rules = Rules.from_dict(view["rules"])
        self.seat: int = view["seat"]
        self.hand: Cards = tuple(view["hand"])
        self.keeping: bool = view["phase"] == "keep"
        self.last_trick: bool = view["round"] + self.keeping == self.rules.top_rank - 1
        self.rivals = [seat for seat in range(self.rules.players) if seat != self.seat and seat not in out]
        self.score: int = view["scores"][self.seat]
        self.best_rival: int = max((view["scores"][seat] for seat in self.rivals), default=0)
        self._unseen = unseen_cards(view)

    def copies(self, card: int, kept: Cards = ()) -> int:
        """How many the other hands can hold. A new deal draws on all that are not `kept`."""
        return self._in_game(card) - kept.count(card) if self.keeping else self._unseen[card - 1]

    def lower(self, card: int) -> int:
        """The lower cards that are unseen, or in a keep, still in the game."""
        return sum(map(self.copies, range(1, card)))

    def kept_by_rivals(self, card: int) -> int:
        """The fewest copies that rivals kept from the last round and still hold."""
        history = self.view["history"]
        if self.keeping or len(history) < 2 or not self.rules.open_discards:
            return 0
        before, now = history[-2:]
        # What was neither set aside nor face up at the end of that round was kept by someone.
        gone = [trick["removed"] for past in history[:-2] for trick in past["tricks"]]
        shown = [*before["surplus"], *(each for cards in before["discards"] for each in cards)]
        shown += [each for trick in before["tricks"] for each in trick["cards"]]
        kept = self.rules.hands - (gone + shown).count(card)
        # The view doesn't say which cards the seat itself kept, so any of its own may be among them.
        played = sum(trick["cards"].count(card) for trick in now["tricks"])
        return int(max(kept - played - self.hand.count(card), 0))

    @property
    def needs(self) -> int | None:
        return None if self.rules.target is None else self.rules.target - self.score

    @property
    def rival_needs(self) -> int | None:
        """The fewest points with which a rival wins in this trick, if the seat gains by stopping that."""
        if self.last_trick:
            return self.score - self.best_rival + 1 if self.score >= self.best_rival else None
        return None if self.rules.target is None else self.rules.target - self.best_rival

    @property
    def leader(self) -> int | None:
        """The rival who is ahead of everyone else."""
        first = [seat for seat in self.rivals if self.view["scores"][seat] == self.best_rival]
        return first[0] if len(first) == 1 and self.best_rival > self.score else None

    def prize(self, card: int) -> float:
        """The share of first place that taking the trick with `card` settles."""
        score = self.score + card
        if self.needs is not None and card >= self.needs:
            return 1
        if not self.last_trick or score < self.best_rival:
            return 0
        return 1 / (1 + sum(self.view["scores"][seat] == score for seat in self.rivals))

    def _in_game(self, card: int) -> int:
        return int(self._unseen[card - 1] + self.hand.count(card) + self.view["pot"].count(card))
