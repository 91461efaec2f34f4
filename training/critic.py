"""Each player's prospects, judged with every hand in sight. It serves training and never plays."""

import numpy as np

from games.bots.learned import features
from games.bots.learned.arrays import Floats, floats, shares, zeros
from games.bots.learned.batch import Batch
from games.bots.learned.lookahead import leads
from games.bots.learned.network import Network
from games.bots.learned.public import rough_chances

_RANKS = 8


def judge(network: Network, batch: Batch, who: Floats) -> tuple[Floats, list[Floats]]:
    """Expected rewards, shaped (player, game), and the trace. `who` describes each hand's player."""
    public, hands, players = batch.public, batch.hands, batch.rules.players
    mine = np.minimum(hands, 1)
    theirs = hands.sum(1, keepdims=True) - hands
    points = mine * public.rank * rough_chances(shares(theirs), batch.rules.hands - 1)
    odds, point = leads(public, public.tricks_to_end)
    odds = np.maximum(odds, -4)
    by_rank = zeros(3, _RANKS, *hands.shape[1:])
    by_rank[:, : len(hands)] = [hands[:_RANKS], points[:_RANKS], public.held[:_RANKS]]
    standing, closeness = features.race(public)
    inputs = [
        *by_rank.reshape(-1, *hands.shape[1:]),
        *(public.stock[:3, 0] * (2 / batch.rules.hands) - 1),
        *features.setting(public),
        *who,
        *(who[:4].mean(1)),
        float(batch.keeping),
        odds,
        np.minimum(point, 2),
        standing,
        closeness,
        closeness.max(0),
        points.sum(0) - 1,
        points.max(0),
        (floats(theirs == 0) * points).sum(0),
        mine.sum(0) / public.size,
    ]
    columns = features.stack(inputs, hands.shape[1:])[:, : players * public.games]
    trace = network.trace(columns)
    logits = trace[-1].reshape(players, -1) + 0.7 * odds[:players]
    return shares(np.exp(logits - logits.max(0))), trace
