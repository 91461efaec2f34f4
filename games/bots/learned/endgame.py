"""The last two tricks, in which a lead is worth exactly what the cards left can't overtake."""

import numpy as np

from games.bots.learned.arrays import Floats, above, floats, shares
from games.bots.learned.public import Public
from games.bots.learned.trick import counted_chances

LAST_TRICKS = 2


def outcomes(public: Public) -> tuple[Floats, Floats]:
    """Each hand's winning chances if nobody takes the next trick, and if some hand does with some rank.

    They are shaped (hand, game) and (hand, rank, taker, game).
    """
    hands = public.rules.hands
    playing = floats(np.arange(hands) < public.rules.players)
    scores = public.scores[:, None, None] - (1 - playing[:, None, None, None]) * 1000
    taken = scores + np.eye(hands, dtype=np.float32)[:, None, :, None] * public.rank
    overtaking = _overtaking(public) * (public.tricks_to_end > 1)
    return _chances(public, scores, overtaking)[:, 0, 0], _chances(public, taken, overtaking)


def _overtaking(public: Public) -> Floats:
    """For each deficit from none up, a hand's chance to make it good in the last trick. A tie counts half."""
    stock, hands = public.stock[:, 0], public.rules.hands
    takes = counted_chances(shares(stock) * hands, stock, hands)[1] / np.float32(hands)
    ends = takes.sum(0, keepdims=True), above(takes) + takes / 2, np.zeros_like(takes[:1])
    return np.concatenate(ends)


def _chances(public: Public, scores: Floats, overtaking: Floats) -> Floats:
    best = scores.max(0)
    deficit = np.minimum(best - scores, len(overtaking) - 1).astype(np.intp)
    overtakes = overtaking[deficit, np.arange(public.games)] * (best < public.target)
    chances: Floats = overtakes + (1 - overtakes.sum(0)) * shares(floats(deficit == 0))
    return chances
