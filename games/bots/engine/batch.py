"""Many deals of one round, all at the same point in it, held in arrays.

A card is a number: 13 times its suit, plus its rank. Trumps are suit 0. Seats count from the dealer's left.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from games import rules

Array = NDArray[Any]

CARDS = np.arange(52)
SUIT, RANK = CARDS // 13, CARDS % 13
BIT = 1 << CARDS
SUIT_BITS = 0x1FFF << 13 * np.arange(4)
ABOVE = SUIT_BITS[SUIT] & ~(2 * BIT - 1)
BELOW = SUIT_BITS[SUIT] & (BIT - 1)
# STRENGTH[led suit, card]: the greatest takes the trick.
STRENGTH = np.array([np.where(SUIT == 0, 14 + RANK, (led == SUIT) * (1 + RANK)) for led in range(4)])
# POINTS[bid, tricks]
_MOST = range(max(rules.HAND_SIZES) + 1)
POINTS = np.array([[rules.points(bid=bid, tricks=tricks) for tricks in _MOST] for bid in _MOST])


@dataclass
class Batch:
    dealt: Array  # [deal, seat, slot]
    held: Array  # [deal, seat], as bits
    bids: Array  # [deal, seat]
    taken: Array  # [deal, seat]
    voids: Array  # [deal, seat], the bits of every suit that the seat has shown it lacks
    trump_card: Array
    seen: Array  # The bits of the cards that everyone has seen.
    winners: Array  # The bits of the cards that took a trick.
    leader: Array
    led: Array
    best_card: Array
    best_seat: Array
    moves: int = 0

    @classmethod
    def of(cls, dealt: Array, trump_card: Array) -> Self:
        winners, leader, led, best_card, best_seat = np.zeros((5, len(dealt)), np.int64)
        bids, taken, voids = np.zeros((3, *dealt.shape[:2]), np.int64)
        held, seen = BIT[dealt].sum(2), BIT[trump_card]
        return cls(
            dealt, held, bids, taken, voids, trump_card, seen, winners, leader, led, best_card, best_seat
        )

    @classmethod
    def shuffled(cls, deals: int, seats: int, cards: int, rng: np.random.Generator) -> Self:
        decks = rng.random((deals, 52)).argsort(1)
        decks = (decks - decks[:, -1:] // 13 * 13) % 52  # Makes the turned-up card's suit 0.
        return cls.of(decks[:, : seats * cards].reshape(deals, seats, cards), decks[:, -1])

    def __len__(self) -> int:
        return len(self.dealt)

    def select(self, deals: Array) -> Self:
        """A copy of the given deals, which may repeat."""
        arrays = (field.name for field in fields(self) if field.name != "moves")
        return replace(self, **{name: getattr(self, name)[deals] for name in arrays})

    @property
    def seats(self) -> int:
        return int(self.dealt.shape[1])

    @property
    def cards(self) -> int:
        return int(self.dealt.shape[2])

    @property
    def is_bidding(self) -> bool:
        return self.moves < self.seats

    @property
    def tricks_left(self) -> int:
        return min(self.cards, self.cards + 1 - self.moves // self.seats)

    @property
    def position(self) -> int:
        """How many have moved before the mover, in the bidding or in this trick."""
        return self.moves % self.seats

    @property
    def turn(self) -> Array:
        return np.asarray((self.leader + self.position) % self.seats)

    def options(self) -> tuple[Array, Array]:
        """Each deal's bids or cards, and which of them are legal."""
        if self.is_bidding:
            bids = np.broadcast_to(np.arange(self.cards + 1), (len(self), self.cards + 1))
            barred = bids + self.bids.sum(1, keepdims=True) == self.cards
            return bids, ~(barred & (self.position == self.seats - 1))
        deals, turn = np.arange(len(self)), self.turn
        hand, allowed = self.dealt[deals, turn], self.held[deals, turn]
        if self.position:
            following = allowed & SUIT_BITS[self.led]
            allowed = np.where(following, following, allowed)
        return hand, BIT[hand] & allowed[:, None] != 0

    def apply(self, move: Array) -> None:
        if self.is_bidding:
            self.bids[:, self.position] = move
        else:
            self._play(move)
        self.moves += 1

    def points(self) -> Array:
        return POINTS[self.bids, self.taken]

    def margins(self) -> Array:
        """Each seat's points less the mean of the others'."""
        points = self.points()
        return points - (points.sum(1, keepdims=True) - points) / (self.seats - 1)  # type: ignore[no-any-return]

    def _play(self, card: Array) -> None:
        deals, turn = np.arange(len(self)), self.turn
        self.held[deals, turn] ^= BIT[card]
        self.seen = self.seen | BIT[card]
        if self.position == 0:
            self.led, self.best_card, self.best_seat = SUIT[card], card, turn
            return
        self.voids[deals, turn] |= SUIT_BITS[self.led] * (SUIT[card] != self.led)
        beats = STRENGTH[self.led, card] > STRENGTH[self.led, self.best_card]
        self.best_card = np.where(beats, card, self.best_card)
        self.best_seat = np.where(beats, turn, self.best_seat)
        if self.position == self.seats - 1:
            self.taken[deals, self.best_seat] += 1
            self.winners = self.winners | BIT[self.best_card]
            self.leader = self.best_seat
