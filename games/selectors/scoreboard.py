"""A game's result, for showing."""

from dataclasses import dataclass

from games import rules
from games.selectors.table import Table, TableSeat


@dataclass(frozen=True)
class Standing:
    seat: TableSeat
    place: int
    tied: bool
    score: int
    bids_made: int


def standings(table: Table) -> list[Standing]:
    places = rules.places(table.totals)
    rows = [
        Standing(
            seat,
            place,
            places.count(place) > 1,
            score,
            sum(r.scores[seat.position].made for r in table.sheet),
        )
        for seat, place, score in zip(table.seats, places, table.totals, strict=True)
    ]
    return sorted(rows, key=lambda row: row.place)
