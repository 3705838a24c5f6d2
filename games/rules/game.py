"""What spans the rounds: the final places."""

from collections.abc import Sequence


def places(totals: Sequence[int]) -> tuple[int, ...]:
    """Each total's place, from 1. Ties share a place, and the next is left empty.

    >>> places([80, 95, 95, 12])
    (3, 1, 1, 4)
    """
    return tuple(1 + sum(other > total for other in totals) for total in totals)
