"""The fixed list of habits that are looked for, and of the rules by which a player's card is guessed.

Each is plain enough to say in a sentence, and depends only on what the seat could see.
"""

from collections.abc import Callable
from typing import NamedTuple

from coach.habits.decisions import Decision
from games.bots.counting import hands_at, trick_chances, unseen_cards
from games.engine import Cards, View


class Hand(NamedTuple):
    """A hand's ranks, as a player who counts the cards sees them."""

    ranks: list[int]
    unseen: dict[int, int]  # How many more of each rank may be in the other hands.
    takes: dict[int, float]  # Its chance of taking the trick, if the others play at random.
    needs: int | None  # Points to the target.

    @classmethod
    def of(cls, view: View) -> "Hand":
        ranks, unseen, target = sorted(set(view["hand"])), unseen_cards(view), view["rules"]["target"]
        takes = trick_chances(unseen, hands_at(view) - 1)
        return cls(
            ranks,
            {rank: unseen[rank - 1] for rank in ranks},
            {rank: takes[rank - 1] for rank in ranks},
            None if target is None else target - view["scores"][view["seat"]],
        )

    @property
    def richest(self) -> int:
        return max(self.ranks, key=lambda rank: rank * self.takes[rank])

    @property
    def surest(self) -> int:
        return max(self.ranks, key=self.takes.__getitem__)


class Keep(NamedTuple):
    kept: Cards
    discarded: Cards
    middle: float  # Halfway from the ace to the top rank.

    @classmethod
    def of(cls, view: View, kept: Cards) -> "Keep":
        discarded = list(view["hand"])
        for card in kept:
            discarded.remove(card)
        return cls(kept, tuple(discarded), (view["rules"]["top_rank"] + 1) / 2)


CARD_HABITS: dict[str, Callable[[Hand, int], bool]] = {
    "plays_lowest": lambda hand, card: card == hand.ranks[0],
    "plays_highest": lambda hand, card: card == hand.ranks[-1],
    "plays_middle": lambda hand, card: hand.ranks[0] < card < hand.ranks[-1],
    "grabs_points": lambda hand, card: card == hand.richest,
    "risks_clash": lambda hand, card: hand.unseen[card] == max(hand.unseen.values()),
    "misses_finish": lambda hand, card: hand.needs is not None and card < hand.needs,
}
KEEP_HABITS: dict[str, Callable[[Keep], bool]] = {
    "keeps_nothing": lambda keep: not keep.kept,
    "keeps_everything": lambda keep: not keep.discarded,
    "keeps_high": lambda keep: any(card > keep.middle for card in keep.kept),
    "discards_low": lambda keep: any(card <= keep.middle for card in keep.discarded),
}
# Habits overlap, and the plainer of two comes first.
HABITS = (*CARD_HABITS, *KEEP_HABITS)


def habit_moves(decision: Decision) -> dict[str, set[object]]:
    """For each habit, the legal moves that would show it."""
    if decision.view["phase"] == "play":
        hand = Hand.of(decision.view)
        return {name: {card for card in hand.ranks if fits(hand, card)} for name, fits in CARD_HABITS.items()}
    keeps = [Keep.of(decision.view, move) for move in decision.strong if isinstance(move, tuple)]
    return {name: {keep.kept for keep in keeps if fits(keep)} for name, fits in KEEP_HABITS.items()}


def guesses(decision: Decision) -> dict[str, object]:
    """The card that each rule names. The first is the best guess at `strong`'s own."""
    hand = Hand.of(decision.view)
    return {
        "favourite": max(hand.ranks, key=decision.strong.__getitem__),
        "lowest": hand.ranks[0],
        "second_lowest": hand.ranks[1],
        "highest": hand.ranks[-1],
        "richest": hand.richest,
        "surest": hand.surest,
        "rarest": min(hand.ranks, key=hand.unseen.__getitem__),
    }
