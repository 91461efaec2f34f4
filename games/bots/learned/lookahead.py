"""A search one trick deep, and two at the end: what each card does to a seat's chance of winning the game."""

from typing import NamedTuple

import numpy as np

from games.bots.learned.arrays import TINY, Floats, Ints, above, below
from games.bots.learned.endgame import LAST_TRICKS, outcomes
from games.bots.learned.public import Public
from games.bots.learned.trick import counted_chances

_DUMMY = -1e4  # Its log-odds: it never wins.


class Lookahead(NamedTuple):
    """Each is shaped (rank, seat, game), but for `standing`, which has no rank."""

    chance: Floats  # That the card takes the trick.
    undercut: Floats  # That an opponent takes it with a lower card.
    gain: Floats  # In winning chances, if it does.
    harm: Floats  # In winning chances, if an opponent takes the trick with this rank.
    block: Floats  # The harm that the card prevents by matching an opponent's.
    value: Floats  # The expected change in winning chances from playing the card.
    standing: Floats  # Winning chances if nobody scores.


def leads(public: Public, tricks: int) -> tuple[Floats, Floats]:
    """Scores as log-odds of winning with `tricks` to come, and the log-odds of one point."""
    rules = public.rules
    best = public.scores.max(0)
    to_target = np.maximum(public.target - best, 0) * 2 / rules.top_rank + 0.3
    to_come = np.minimum(to_target, tricks / rules.hands)
    point = 1 / (0.25 + 0.35 * rules.top_rank * np.sqrt(to_come))
    odds = (public.scores - best) * point
    odds[rules.players :] = _DUMMY
    return odds, point


def stakes(public: Public) -> tuple[Floats, Floats, Floats]:
    """By points alone: each hand's winning chances if nobody takes this trick, what it gains by
    taking it with each rank, and the fraction of their chances that the others then lose."""
    if public.tricks_to_end <= LAST_TRICKS:
        standing, after = outcomes(public)
        gain = np.einsum("hrhg->rhg", after) - standing
        return standing, gain, gain / (1 + TINY - standing)
    odds, point = leads(public, public.tricks_to_end - 1)
    now = np.exp(np.maximum(odds, -25))
    won = np.exp(np.clip(odds + public.rank * point, -25, 25))
    won += (public.scores + public.rank >= public.target) * (odds > _DUMMY) * np.float32(1e12)
    total = now.sum(0)
    total_after = total - now + won
    return now / total, won / total_after - now / total, 1 - total / total_after


def look_ahead(public: Public, seats: Ints, others: Ints, guesses: Floats, unseen: Floats) -> Lookahead:
    """`guesses` is shaped (rank, seat, opponent, game): how each seat expects the others to play."""
    if public.tricks_to_end <= LAST_TRICKS:
        standing, after = outcomes(public)
        change = np.moveaxis(after, 1, 0) - standing[:, None]
        gain, lost = change[:, seats, seats], -change[:, seats[:, None], others]
    else:
        standing, gain, spoil = stakes(public)
        gain, lost = gain[:, seats], spoil[:, others] * standing[seats, None]
    expected = guesses.sum(2)
    harm = (guesses * lost).sum(2) / (expected + TINY)

    chance, theirs = counted_chances(expected, unseen, others.shape[1])
    block = theirs * harm
    # What is left is a card that is matched: a higher one wins, or the trick is neutral.
    undercut = below(theirs)
    matched = np.maximum(1 - chance - undercut, 0)
    later = above(block) / (above(theirs) + 0.25 * (1 - theirs.sum(0)) + 1e-3)
    value = chance * gain - below(block) - matched * later
    return Lookahead(chance, undercut, gain, harm, block, value, standing[seats])
