"""The engine's opinion of a turn, for the player whose turn it is."""

from dataclasses import dataclass
from enum import Enum, auto

from games import rules
from games.bots.sense import sensible_moves


class Reason(Enum):
    ONLY_MOVE = auto()
    LIKELIEST_BID = auto()
    BEST_PAYING_BID = auto()
    TAKE_A_NEEDED_TRICK = auto()
    WAIT_FOR_A_LATER_TRICK = auto()
    DUCK = auto()
    LEAST_RISK = auto()
    BID_IS_LOST = auto()
    LIMIT_THE_DAMAGE = auto()


@dataclass(frozen=True, repr=False)
class Advice:
    move: rules.Move
    reason: Reason
    makes_bid: dict[rules.Move, float]  # After each legal move, the chance of making one's bid.
    card_chances: dict[rules.Card, float]  # After the suggested move, that each card takes a trick.


def advise(view: rules.SeatView, *, effort: float = 1.0, seed: int | None = None) -> Advice:
    from games.bots.engine import search  # The server reads this module's classes, and needs no NumPy.

    as_held = [card for card in view.hand if card in view.legal]
    prospects = search.prospects(view, as_held or view.legal, effort=effort, seed=seed)
    best = search.best([prospect for prospect in prospects if prospect.move in sensible_moves(view)])
    makes_bid = {prospect.move: prospect.makes_bid for prospect in prospects}
    return Advice(
        best.move, _reason(view, best.move, makes_bid, best.card_chances), makes_bid, best.card_chances
    )


def _reason(
    view: rules.SeatView,
    move: rules.Move,
    makes_bid: dict[rules.Move, float],
    chances: dict[rules.Card, float],
) -> Reason:
    assert view.seat is not None
    if len(view.legal) == 1:
        return Reason.ONLY_MOVE
    if isinstance(move, int):
        return Reason.LIKELIEST_BID if makes_bid[move] == max(makes_bid.values()) else Reason.BEST_PAYING_BID
    need = (view.bids[view.seat] or 0) - view.taken[view.seat]
    if not 0 <= need <= len(view.hand):
        return Reason.BID_IS_LOST if view.house.miss is rules.Miss.TRICKS else Reason.LIMIT_THE_DAMAGE
    if need:
        return Reason.TAKE_A_NEEDED_TRICK if chances[move] >= 0.5 else Reason.WAIT_FOR_A_LATER_TRICK
    return Reason.DUCK if chances[move] < 0.5 else Reason.LEAST_RISK
