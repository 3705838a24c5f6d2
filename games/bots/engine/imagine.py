"""Deals that a seat could be facing, in proportion to how well each explains what it has seen."""

import numpy as np

from games import rules
from games.bots.engine.batch import BIT, SUIT, Array, Batch
from games.bots.engine.policy import Policy

CANDIDATES = 4  # Hands drawn for each one kept.
BID_LOOSENESS = 1.5  # In points: how far from the best a bid may be, and still be a likely one.
ODD_BIDS = 0.02  # People sometimes bid what no network would.


class Numbering:
    """Translates between the rules' cards and seats and the engine's."""

    def __init__(self, *, trump_card: rules.Card, dealer: int, seats: int) -> None:
        first = 13 * rules.SUITS.index(rules.suit_of(trump_card))
        self.cards = rules.DECK[first:] + rules.DECK[:first]
        self.seats = [(dealer + 1 + index) % seats for index in range(seats)]
        self.trump_card = self.cards.index(trump_card)

    def number(self, move: rules.Move) -> int:
        return move if isinstance(move, int) else self.cards.index(move)


def imagine(
    view: rules.SeatView, deals: int, policy: Policy, rng: np.random.Generator
) -> tuple[Batch, Numbering]:
    """Deals the hidden hands one by one, keeping those that fit the seat's bid and the suits it lacks."""
    numbering = Numbering(trump_card=view.trump_card, dealer=view.dealer, seats=view.seats)
    tricks = [*(trick.plays for trick in view.tricks), view.trick]
    plays = [play for trick in tricks for play in trick]
    bids = [bid for seat in numbering.seats if (bid := view.bids[seat]) is not None]
    known, lacking = [], []
    for seat in numbering.seats:
        cards = [play.card for play in plays if play.seat == seat] + (
            list(view.hand) if seat == view.seat else []
        )
        known.append([numbering.number(card) for card in cards])
        lacking.append(_suits_lacked(seat, tricks, numbering))

    size = deals * CANDIDATES
    unseen = np.setdiff1d(np.arange(52), [numbering.trump_card, *(card for hand in known for card in hand)])
    dealt = np.zeros((size, view.seats, view.cards), np.int64)
    used = np.zeros(size, np.int64)
    for seat in sorted(range(view.seats), key=lambda seat: -len(lacking[seat])):
        dealt[:, seat, : len(known[seat])] = known[seat]
        if not (wanted := view.cards - len(known[seat])):
            continue
        taken = BIT[unseen] & used[:, None] != 0
        # Above 1 is a suit that the seat lacks, and above 2 a card already dealt.
        order = (
            rng.random(taken.shape, np.float32) + np.isin(SUIT[unseen], lacking[seat]) + np.float32(2) * taken
        )
        drawn = order.argpartition(wanted - 1, axis=1)[:, :wanted]
        dealt[:, seat, len(known[seat]) :] = unseen[drawn]
        used |= BIT[unseen[drawn]].sum(1)
        weights = np.where(np.take_along_axis(order, drawn, 1).max(1) < 1, 1, 1e-9)
        if seat < len(bids):
            weights *= _likelihood(dealt[:, seat], bids[: seat + 1], view.seats, numbering.trump_card, policy)
        kept = _resample(weights, rng)
        dealt, used = dealt[kept], used[kept]

    batch = Batch.of(dealt[::CANDIDATES], np.full(deals, numbering.trump_card))
    for move in (*bids, *(numbering.number(play.card) for play in plays)):
        batch.apply(np.full(deals, move))
    return batch, numbering


def _suits_lacked(seat: int, tricks: list[tuple[rules.Play, ...]], numbering: Numbering) -> list[int]:
    lacked = {
        numbering.number(trick[0].card) // 13
        for trick in tricks
        for play in trick
        if play.seat == seat and rules.suit_of(play.card) != rules.suit_of(trick[0].card)
    }
    return sorted(lacked)


def _likelihood(hands: Array, bids: list[int], seats: int, trump_card: int, policy: Policy) -> Array:
    """For each hand, the chance that its holder makes the last of these bids."""
    *earlier, bid = bids
    earlier_bids = np.broadcast_to(np.array(earlier, np.int64), (len(hands), len(earlier)))
    values = policy.bid_values(hands, np.full(len(hands), trump_card), earlier_bids, seats)
    if len(bids) == seats and (barred := hands.shape[1] - sum(earlier)) >= 0:
        values[:, barred] = -np.inf
    odds = np.exp((values - values.max(1, keepdims=True)) / BID_LOOSENESS)
    return odds[:, bid] / odds.sum(1) + ODD_BIDS  # type: ignore[no-any-return]


def _resample(weights: Array, rng: np.random.Generator) -> Array:
    """Systematic resampling, which adds less noise than independent draws."""
    marks = (np.arange(len(weights)) + rng.random()) / len(weights) * weights.sum()
    return np.asarray(np.searchsorted(weights.cumsum(), marks)).clip(max=len(weights) - 1)
