"""Narrows a bot's choice: the moves that are certain to make its bid, and those that make no sense."""

from collections.abc import Iterator, Sequence

from games.bots.knowledge import Knowledge
from games.rules import DECK, Card, Move, Phase, Play, SeatView, Suit, suit_of, winning_play

MOST_CARDS = 7  # The search doubles with each card, and a longer hand is hardly ever certain.

Hand = frozenset[Card]


def certain_moves(view: SeatView) -> tuple[Move, ...]:
    """The moves after which the seat can make its bid whatever the others hold.

    It may miss some: in later tricks, it lets the others play an unseen card more than once.
    """
    if view.is_blind or len(view.hand) > MOST_CARDS:
        return ()
    proof = _Proof(Knowledge(view))
    return tuple(move for move in view.legal if proof.holds_for(move))


def holds_trick(card: Card, view: SeatView) -> bool:
    """Whether the card would beat all that lie on the table."""
    return winning_play((*view.trick, Play(-1, card)), view.trump).card == card


def are_equals(view: SeatView, one: Move, other: Move) -> bool:
    """Whether two cards do the same work: one suit, and nobody else can play a card between them."""
    if isinstance(one, int) or isinstance(other, int) or suit_of(one) != suit_of(other):
        return False
    low, high = sorted(map(DECK.index, (one, other)))
    gone = (play.card for trick in view.tricks for play in trick.plays)
    return set(DECK[low:high]) <= {*view.hand, view.trump_card, *gone}


def sensible_moves(view: SeatView) -> tuple[Move, ...]:
    """The legal moves, less a bid of 0 with the ace of trumps, and a last card that spoils a made bid."""
    assert view.seat is not None
    moves = view.legal
    if len(moves) == 1:
        return moves
    if view.phase is Phase.BIDDING:
        if f"A{view.trump}" in view.hand:
            moves = tuple(bid for bid in moves if bid != 0)
    elif len(view.trick) == view.seats - 1 and view.taken[view.seat] == view.bids[view.seat]:
        moves = tuple(card for card in moves if not holds_trick(str(card), view))
    return moves or view.legal


def careful_moves(view: SeatView) -> tuple[Move, ...]:
    """The moves left to easy and medium, which may be playing for a person and mustn't waste their bid."""
    return (len(view.legal) > 1 and certain_moves(view)) or sensible_moves(view)


class _Proof:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.view = known, known.view
        self.tops = set(filter(known.is_top, self.view.hand))
        self.settled: dict[tuple[Hand, int, int], bool] = {}

    def holds_for(self, move: Move) -> bool:
        view, me, hand = self.view, self.known.me, frozenset(self.view.hand)
        if isinstance(move, int):
            return self._can_take_exactly(move, hand, self.known.leader)
        need = (view.bids[me] or 0) - view.taken[me]
        best = winning_play(view.trick, view.trump) if view.trick else None
        return self._is_safe(move, need, hand, best, self.known.around_me(self.known.leader)[1])

    def _can_take_exactly(self, need: int, hand: Hand, leader: int) -> bool:
        if not 0 <= need <= len(hand & self.tops):
            return False
        if hand and (hand, need, leader) not in self.settled:
            before, after = self.known.around_me(leader)
            self.settled[hand, need, leader] = all(
                any(self._is_safe(card, need, hand, best, after) for card in self._legal(hand, led))
                for led, best in self._openings(before)
            )
        return not hand or self.settled[hand, need, leader]

    def _is_safe(self, card: Card, need: int, hand: Hand, best: Play | None, after: Sequence[int]) -> bool:
        """Whether the bid can still be made for certain, whoever takes the trick that `card` is played to."""
        me = self.known.me
        if best is None or self.known.beats(card, best.card):
            best = Play(me, card)
        winners = best.seat, *self.known.threats(best.card, after)
        return all(self._can_take_exactly(need - (winner == me), hand - {card}, winner) for winner in winners)

    def _openings(self, before: Sequence[int]) -> Iterator[tuple[Suit | None, Play | None]]:
        """Each way in which a trick may reach this seat: the suit led, and the play that holds it."""
        if not before:
            yield None, None
            return
        known, (leader, *followers) = self.known, before
        for led in sorted({suit_of(card) for card in known.unseen if known.may_hold(leader, card)}):
            for card in known.unseen:
                if suit_of(card) in (led, self.view.trump):
                    seats = before if suit_of(card) == led else followers
                    yield from ((led, Play(seat, card)) for seat in seats if known.may_hold(seat, card))

    def _legal(self, hand: Hand, led: Suit | None) -> list[Card]:
        view, cards = self.view, sorted(hand)
        if led:
            return [card for card in cards if suit_of(card) == led] or cards
        gone = self.known.played | (set(view.hand) - hand)
        if view.house.break_trumps and not any(suit_of(card) == view.trump for card in gone):
            return [card for card in cards if suit_of(card) != view.trump] or cards
        return cards
