"""What the engine made of one finished round. Reviews are stored in this shape."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from games import rules


class Decision(Struct, frozen=True):
    seat: int
    index: int  # How many moves of the round came before it.
    chosen: rules.Move
    suggested: rules.Move
    loss: float = 0.0  # In points, against the suggested move.
    noise: float = 0.0

    @property
    def is_bid(self) -> bool:
        return isinstance(self.chosen, int)

    @property
    def is_costly(self) -> bool:
        return self.loss > self.noise


class RoundReview(Struct, frozen=True):
    decisions: list[Decision]
    par: float  # What a seat scores from an average deal of this size.
    luck: list[float]  # What this deal was worth to each seat, above par.
    win_chances: list[float]  # For the whole game, after this round.


def review_round(
    played: rules.Round, *, number: int, totals: Sequence[int], skip: Collection[int]
) -> RoundReview:
    """`skip` holds the indexes of moves that the seat's owner didn't choose."""
    from games.bots.engine import hindsight  # The server reads this module's classes, and needs no NumPy.

    bidders = [(played.dealer + 1 + index) % played.seats for index in range(played.seats)]
    moves: list[tuple[int, rules.Move]] = [
        *((seat, played.bids[seat] or 0) for seat in bidders),
        *played.plays,
    ]
    round_ = rules.Round(played.dealer, played.dealt, played.trump_card, (None,) * played.seats)
    decisions = []
    for index, (seat, move) in enumerate(moves):
        view = rules.view_of(round_, seat)
        if len(view.legal) > 1 and index not in skip:
            decisions.append(Decision(seat, index, move, *hindsight.judge(view, move, seed=index)))
        round_ = round_.after(seat, move)
    par = hindsight.par(played.seats, played.cards)
    return RoundReview(
        decisions=decisions,
        par=par,
        luck=[worth - par for worth in hindsight.worth_of_deal(played)],
        win_chances=hindsight.win_chances(totals, rules.HAND_SIZES[number:], dealer=played.dealer + 1),
    )
