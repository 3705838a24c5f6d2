"""What the networks are told. All of it is known to the seat that is to move."""

import numpy as np

from games.bots.engine.batch import ABOVE, BELOW, BIT, RANK, SUIT, SUIT_BITS, Array, Batch

BID_FEATURES = 58
CARD_FEATURES = 45

count = np.bitwise_count


def _columns(rows: int, *columns: Array | float) -> Array:
    table = np.empty((len(columns), rows), np.float32)
    for index, column in enumerate(columns):
        table[index] = column
    return table.T


def _unbeaten(share_out: float) -> Array:
    """By the number of higher cards unseen: the chance that none is among a given share of them."""
    return ((1 - min(1.0, share_out)) ** np.arange(14)).astype(np.float32)


def for_bid(batch: Batch) -> Array:
    seats, cards, position = batch.seats, batch.cards, batch.position
    hand, is_secret = batch.dealt[:, position], batch.terms.house.secret_bids
    heard = batch.bids[:, : 0 if is_secret else position]
    is_trump = BIT[hand] & batch.trump_bits != 0
    # Closing the gap that the turned-up card leaves makes the king the top trump when the ace is turned.
    rank = RANK[hand] + (is_trump & (hand < batch.trump_card[:, None]))
    slots = np.arange(len(batch))[:, None] * 26 + rank + 13 * is_trump
    ranks_held = np.bincount(slots.ravel(), minlength=len(batch) * 26).reshape(len(batch), 26)
    plain_lengths = count((batch.held[:, position, None] & ~batch.trump_bits) & SUIT_BITS)
    top = _unbeaten((seats - 1) * cards / (51 - cards))[12 - rank]
    bid_so_far = heard.sum(1)
    summary = _columns(
        len(batch),
        is_trump.sum(1) / 2,
        *np.sort(plain_lengths, axis=1)[:, 1:].T / 2,
        (top * is_trump).sum(1),
        (top * ~is_trump).sum(1),
        (rank * is_trump).sum(1) / 12,
        *(cards == size for size in range(1, 8)),
        max(0, cards - 7) / 4,
        *(seats == size for size in range(3, 8)),
        cards / seats,
        position / (seats - 1),
        position == 0,
        position == seats - 1,
        bid_so_far / cards,
        (bid_so_far - heard.shape[1] * cards / seats) / 2,
        (heard > 0).sum(1) / 3,
        heard[:, :1].sum(1) / 2,
        heard.max(1, initial=0) / 2,
        (seats - 1 - position) / 3,
        is_secret,
        not batch.terms.has_trumps,
    )
    return np.hstack([ranks_held, summary], dtype=np.float32)


def for_cards(batch: Batch, deals: Array, card: Array) -> Array:
    """One row for each candidate: `card[i]`, played in deal `deals[i]`."""
    every, turn, left = np.arange(len(batch)), batch.turn, batch.tricks_left
    after = batch.seats - 1 - batch.position
    follows = batch.position > 0
    trumps, strength = batch.trump_bits, batch.strength
    mine = batch.held[every, turn]
    unseen = ~(batch.seen | mine)
    unseen_count = 51 - (batch.moves - batch.seats) - left
    unbeaten = _unbeaten(((batch.seats - 1) * left - batch.position) / unseen_count)

    hand = batch.dealt[every, turn]
    top = unbeaten[count(ABOVE[hand] & unseen[:, None])] * (BIT[hand] & mine[:, None] != 0)
    top_trumps = (top * (BIT[hand] & trumps != 0)).sum(1)
    needs = batch.bids - batch.taken
    need, holder_need = needs[every, turn], needs[every, batch.best_seat]
    later_voids = np.zeros(len(batch), np.int64)
    later_hungry, later_full, last_need = np.zeros((3, len(batch)))
    for step in range(1, after + 1):
        seat = (turn + step) % batch.seats
        voids = batch.voids[every, seat]
        later_voids |= voids * (trumps & ~voids != 0)  # Only a seat that may still hold trumps is a danger.
        last_need = needs[every, seat]
        later_hungry += last_need > 0
        later_full += last_need == 0
    situation = _columns(
        len(batch),
        *(need < 0, need == 0, need == 1, need > left, need == left),
        need / 2,
        left / 4,
        1 / left,
        not follows,
        after == 0,
        after / 3,
        batch.seats / 5,
        count(mine & trumps) / 2,
        count(unseen & trumps) / 8,
        top_trumps,
        top.sum(1) - top_trumps,
        (needs.clip(0).sum(1) - need.clip(0)) / left,
        (needs.clip(0).sum(1) - left) / 2,
        follows & (holder_need == 0),
        follows & (holder_need > 0),
        later_hungry / 2,
        later_full / 2,
        last_need > 0,
        follows & (BIT[batch.best_card] & trumps != 0),
        follows * count(ABOVE[batch.best_card] & unseen) / 6,
        (mine[:, None] & ~trumps & SUIT_BITS != 0).sum(1) / 2,
        (RANK[hand] * (BIT[hand] & mine[:, None] != 0)).sum(1) / (6 * left),
        not trumps,
    )

    mine, unseen, suit = mine[deals], unseen[deals], SUIT[card]
    led = batch.led[deals] if follows else suit
    beats = (
        strength[led, card] > strength[led, batch.best_card[deals]] if follows else np.ones(len(card), bool)
    )
    higher = count(ABOVE[card] & unseen)
    holds = beats * _unbeaten(after * left / unseen_count)[higher]
    is_trump = BIT[card] & trumps != 0
    candidate = _columns(
        len(card),
        is_trump,
        suit == led,
        beats,
        RANK[card] / 6,
        higher / 6,
        count(BELOW[card] & unseen) / 6,
        unbeaten[higher],
        unbeaten[higher] * is_trump,
        holds,
        holds * np.where(need[deals] == 0, -1, 1),
        count(ABOVE[card] & mine),
        count(BELOW[card] & mine),
        count(SUIT_BITS[suit] & mine) == 1,
        later_voids[deals] & SUIT_BITS[led] != 0,
        count(SUIT_BITS[led] & unseen) / 8,
        RANK[card] * is_trump / 6,
        count(SUIT_BITS[suit] & unseen) / 8,
    )
    return np.hstack([situation[deals], candidate])
