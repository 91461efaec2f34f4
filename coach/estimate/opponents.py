"""What the other seats may hold, and what they may do with it."""

import numpy as np

from games.bots.learned.arrays import Floats, Ints, draw, floats, shares
from games.bots.learned.features import guess_plays, opponents_of
from games.bots.learned.policy import weights_of, within_limit
from games.bots.learned.public import Public
from games.bots.strong import shipped_policy

_ANY_CARD, _FITTINGS = 0.3, 6


def guess_deals(public: Public, seats: Ints, own: Floats, rng: np.random.Generator) -> Floats:
    """A deal for each of `seats`, which holds that column of `own` and sees only `public` besides.

    The other hands lean towards what their keeps and discards suggest.
    """
    hands, deals = public.rules.hands, np.arange(len(seats))
    others = (seats + np.arange(1, hands)[:, None]) % hands
    leaning = public.held[:, :, 0][:, others]
    leaning = leaning / (leaning.sum(1, keepdims=True) + 1e-6) + 1e-3
    unseen = public.hidden[:, 0] - own
    drawn = np.zeros_like(leaning)
    for other in list(range(hands - 1)) * public.size:
        card = draw(unseen * leaning[:, other], rng)
        drawn[:, other] += card
        unseen -= card
    guesses = np.empty((len(own), hands, len(seats)), np.float32)
    guesses[:, others, deals] = drawn
    guesses[:, seats, deals] = own
    return guesses


def move_odds(public: Public, hands: Floats) -> Floats:
    """How `strong` would move from each hand. `public` has a game for each deal in `hands`."""
    players = public.rules.players
    position = public, np.arange(players), hands[:, :players]
    if public.tricks_left:
        odds = hands.copy()  # Left as it is, the dummy's hand is its odds.
        odds[:, :players] = shipped_policy().card_chances(*position)
        return odds
    wanted = shipped_policy().keep_chances(*position)[: public.size]
    # Always as many copies, so that the random numbers that one deal gets don't depend on any other deal.
    odds = np.zeros((public.size, *hands.shape), np.float32)
    odds[: len(wanted), :, :players] = wanted
    return odds


def odds_as_read(public: Public, seat: int, hands: Floats, odds: Floats) -> Floats:
    """How the others would play from each of a seat's guessed deals, going by their play so far.

    `strong`'s `odds` are loosened, and then tilted until their mean is its forecast of each player.
    """
    others = opponents_of(public.rules.hands)[[seat]]
    reads = weights_of(shipped_policy().read(public))
    forecast = guess_plays(public, hands[:, [seat], :1], others, reads)[:, 0]
    theirs = (1 - _ANY_CARD) * odds[:, others[0]] + _ANY_CARD * shares(hands[:, others[0]])
    for _ in range(_FITTINGS):
        theirs = shares(theirs * (forecast + 1e-3) / (theirs.mean(2, keepdims=True) + 1e-3))
    tilted = odds.copy()
    tilted[:, others[0]] = theirs
    tilted[:, public.rules.players :] = odds[:, public.rules.players :]  # The dummy has no habits.
    return tilted


def draw_moves(public: Public, odds: Floats, rng: np.random.Generator) -> Floats:
    """The cards played or kept by each hand, counted by rank."""
    if public.tricks_left:
        return draw(odds, rng)
    return within_limit(floats(rng.random(odds.shape, np.float32) < odds).sum(0), public.rules.max_keep)
