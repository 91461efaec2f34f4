"""Moves as numbers. First comes one for each rank, and then one for each set of places in a hand."""

from functools import lru_cache

from games.engine import Cards, Move, Rules, View


def most_left(rules: Rules) -> int:
    """The largest hand that anyone holds at a keep, which is the first."""
    has_keep = rules.max_keep != 0 and rules.tricks(1) > 1
    return rules.hand_size(1) - rules.tricks(1) if has_keep else 0


def action_count(rules: Rules) -> int:
    left = most_left(rules)
    return rules.top_rank + (1 << left if left else 0)


def legal_moves(view: View) -> dict[int, Move]:
    """Each legal move once, by its action, in rising order."""
    rules, hand = view["rules"], tuple(view["hand"])
    if view["phase"] == "play":
        return {card - 1: card for card in hand}
    if view["phase"] == "keep":
        return {rules["top_rank"] + bits: kept for kept, bits in _keeps(hand, rules["max_keep"]).items()}
    return {}


@lru_cache(maxsize=512)
def _keeps(hand: Cards, most: int | None) -> dict[Cards, int]:
    """Of equal cards the first are kept. A second action for one move would double its share of the draws."""
    keeps: dict[Cards, int] = {}
    for bits in range(1 << len(hand)):
        if most is None or bits.bit_count() <= most:
            keeps.setdefault(tuple(card for place, card in enumerate(hand) if bits >> place & 1), bits)
    return keeps
