"""Reading a player: how likely their bid and their cards were, had they been dealt a given hand."""

from collections.abc import Sequence

import numpy as np

from games.bots.engine.batch import Array, Batch
from games.bots.engine.policy import Policy

# In points: how far from the best a move may be, and still be a likely one.
BID_LOOSENESS, CARD_LOOSENESS = 1.0, 0.6
# People sometimes do what no network would, so no hand is ever ruled out.
ODD_BIDS, ODD_CARDS = 0.02, 0.08


def bid_likelihood(batch: Batch, bids: Sequence[int], policy: Policy) -> Array:
    """For each fresh deal, the chance that the last of these bids is made after the others."""
    *earlier, bid = bids
    batch.bids[:, : len(earlier)], batch.moves = earlier, len(earlier)
    return np.asarray(_chances(batch, policy, BID_LOOSENESS)[:, bid] + ODD_BIDS)


def cards_likelihood(
    batch: Batch, bids: Sequence[int], played: Sequence[int], chosen: Sequence[int], policy: Policy
) -> Array:
    """For each fresh deal, the chance that a seat plays the `chosen` cards, which come first in its hand."""
    batch.bids[:], batch.moves = bids, len(bids)
    likelihood = np.ones(len(batch))
    for card in played[: played.index(chosen[-1]) + 1]:
        if card in chosen:
            likelihood *= _chances(batch, policy, CARD_LOOSENESS)[:, chosen.index(card)] + ODD_CARDS
        batch.apply(np.full(len(batch), card))
    return likelihood


def _chances(batch: Batch, policy: Policy, looseness: float) -> Array:
    _, values = policy.values(batch)
    odds = np.exp((values - values.max(1, keepdims=True)) / looseness)
    return np.asarray(odds / odds.sum(1, keepdims=True))
