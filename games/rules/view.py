"""The one place that decides what a seat may see of a round in play."""

from dataclasses import dataclass

from games.rules.cards import Card, Play, Suit, Trick, in_hand_order
from games.rules.errors import IllegalMove
from games.rules.round import Move, Phase, Round


@dataclass(frozen=True, slots=True, repr=False)
class SeatView:
    seat: int | None
    phase: Phase
    dealer: int
    cards: int
    turn: int | None
    trump_card: Card
    trump: Suit | None
    bids: tuple[int | None, ...]
    taken: tuple[int, ...]
    tricks: tuple[Trick, ...]
    trick: tuple[Play, ...]
    hand: tuple[Card, ...]
    legal: tuple[Move, ...]
    restriction: IllegalMove | None

    @property
    def seats(self) -> int:
        return len(self.bids)


def view_of(round_: Round, seat: int | None) -> SeatView:
    """What `seat` knows. A watcher's seat is None."""
    turn = round_.turn
    to_move = seat is not None and seat == turn
    return SeatView(
        seat=seat,
        phase=round_.phase,
        dealer=round_.dealer,
        cards=round_.cards,
        turn=turn,
        trump_card=round_.trump_card,
        trump=round_.trump,
        bids=round_.bids,
        taken=round_.taken,
        tricks=round_.tricks,
        trick=round_.trick,
        hand=() if seat is None else in_hand_order(round_.hand(seat), round_.trump),
        legal=round_.legal_moves() if to_move else (),
        restriction=round_.restriction() if to_move else None,
    )
