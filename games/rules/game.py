"""What spans the rounds: their sizes, the scoring and the final places."""

from collections.abc import Sequence

MIN_SEATS = 3
MAX_SEATS = 7
HAND_SIZES = (1, 2, 3, 4, 5, 6, 7, 6, 5, 4, 3, 2, 1)
EXACT_BID_BONUS = 10


def points(*, bid: int, tricks: int) -> int:
    """A round's score for one player.

    >>> points(bid=2, tricks=2), points(bid=2, tricks=3), points(bid=0, tricks=0)
    (12, 3, 10)
    """
    return tricks + (EXACT_BID_BONUS if tricks == bid else 0)


def places(totals: Sequence[int]) -> tuple[int, ...]:
    """Each total's place, from 1. Ties share a place, and the next is left empty.

    >>> places([80, 95, 95, 12])
    (3, 1, 1, 4)
    """
    return tuple(1 + sum(other > total for other in totals) for total in totals)
