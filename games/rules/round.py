"""One round, from the deal to the last trick."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from games.rules import errors
from games.rules.cards import DECK, Card, Play, Suit, Trick, suit_of, winning_play
from games.rules.game import MAX_SEATS, MIN_SEATS

Move = int | Card


class Phase(StrEnum):
    BIDDING = "bidding"
    PLAYING = "playing"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that a hand can't stray into a log.
class Round:
    dealer: int
    dealt: tuple[tuple[Card, ...], ...]
    trump_card: Card
    bids: tuple[int | None, ...]
    tricks: tuple[Trick, ...] = ()
    trick: tuple[Play, ...] = ()

    @property
    def seats(self) -> int:
        return len(self.dealt)

    @property
    def cards(self) -> int:
        return len(self.dealt[0])

    @property
    def trump(self) -> Suit | None:
        return suit_of(self.trump_card)

    @property
    def phase(self) -> Phase:
        if None in self.bids:
            return Phase.BIDDING
        return Phase.FINISHED if len(self.tricks) == self.cards else Phase.PLAYING

    @property
    def turn(self) -> int | None:
        match self.phase:
            case Phase.BIDDING:
                return (self.dealer + 1 + self.seats - self.bids.count(None)) % self.seats
            case Phase.PLAYING:
                leader = self.tricks[-1].winner if self.tricks else self.dealer + 1
                return (leader + len(self.trick)) % self.seats
            case Phase.FINISHED:
                return None

    @property
    def plays(self) -> tuple[Play, ...]:
        """Every card played so far, in order."""
        return (*(play for trick in self.tricks for play in trick.plays), *self.trick)

    @property
    def taken(self) -> tuple[int, ...]:
        winners = [trick.winner for trick in self.tricks]
        return tuple(winners.count(seat) for seat in range(self.seats))

    def hand(self, seat: int) -> tuple[Card, ...]:
        gone = {play.card for play in self.plays}
        return tuple(card for card in self.dealt[seat] if card not in gone)

    def restriction(self) -> errors.BarredBid | errors.MustFollowSuit | None:
        """The rule, if any, that narrows the choice of the seat to move."""
        if self.bids.count(None) == 1:
            barred = self.cards - sum(bid or 0 for bid in self.bids)
            return errors.BarredBid(barred, self.cards) if barred >= 0 else None
        if self.trick and self.turn is not None:
            led = suit_of(self.trick[0].card)
            if any(suit_of(card) == led for card in self.hand(self.turn)):
                return errors.MustFollowSuit(led)
        return None

    def legal_moves(self) -> tuple[Move, ...]:
        """The choices of the seat to move."""
        turn = self.turn
        if turn is None:
            return ()
        match self.restriction():
            case errors.BarredBid(bid=barred):
                return tuple(bid for bid in range(self.cards + 1) if bid != barred)
            case errors.MustFollowSuit(suit=led):
                return tuple(card for card in self.hand(turn) if suit_of(card) == led)
        return tuple(range(self.cards + 1)) if self.phase is Phase.BIDDING else self.hand(turn)

    def after(self, seat: int, move: Move) -> "Round":
        """The round once `seat` has made `move`. Raises a RuleError that says why it can't."""
        if seat != self.turn:
            raise errors.NotYourTurn
        if move not in self.legal_moves():
            raise self._fault(seat, move)
        if isinstance(move, int):
            return replace(self, bids=(*self.bids[:seat], move, *self.bids[seat + 1 :]))
        plays = (*self.trick, Play(seat, move))
        if len(plays) < self.seats:
            return replace(self, trick=plays)
        finished = Trick(plays, winning_play(plays, self.trump).seat)
        return replace(self, tricks=(*self.tricks, finished), trick=())

    def _fault(self, seat: int, move: Move) -> errors.IllegalMove:
        bidding = self.phase is Phase.BIDDING
        if isinstance(move, int) != bidding:
            return errors.WrongPhase(bidding)
        if isinstance(move, int) and not 0 <= move <= self.cards:
            return errors.BidOutOfRange(self.cards)
        if isinstance(move, str) and move not in self.hand(seat):
            return errors.CardNotHeld()
        return self.restriction() or errors.IllegalMove()


def deal(*, deck: Sequence[Card], seats: int, cards: int, dealer: int) -> Round:
    """Deals from the top of `deck`, one card at a time from the dealer's left, and turns up the next."""
    if sorted(deck) != sorted(DECK):
        raise ValueError("The deck must hold each of the 52 cards once.")
    if not (MIN_SEATS <= seats <= MAX_SEATS and 0 <= dealer < seats and 0 < seats * cards < len(DECK)):
        raise ValueError(f"Seat {dealer} can't deal {cards} cards to each of {seats} seats.")
    out = seats * cards
    hands = tuple(tuple(deck[(seat - dealer - 1) % seats : out : seats]) for seat in range(seats))
    return Round(dealer=dealer, dealt=hands, trump_card=deck[out], bids=(None,) * seats)
