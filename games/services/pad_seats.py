"""Who is on a score pad that has begun: adding a latecomer, their head start, and removing a player."""

from dataclasses import replace

from django.utils.translation import gettext as _

from accounts.models import User
from games import refusals, rules
from games.selectors.pad_players import Player
from games.services import lobby, locks, pad_changes, pad_players, pads
from games.table import pad
from games.table.state import Table, TableSeat


def add(
    *, code: str, by: User, player: Player, after_seat_id: int | None = None, points: int = 0
) -> TableSeat:
    """Seats a player on the left of another, or last. `points` is their head start, or their final total.

    They play the round in hand unless its bidding has begun, and then sit out until they are dealt in.
    """
    pads.require_points(points)
    with pad_changes.kept(code, by.pk) as table:
        require_room(table)
        locks.hold_accounts(by.pk, player.account.pk if player.account else None)
        position = lobby.find_seat(table, after_seat_id).position + 1 if after_seat_id else len(table.seats)
        seat = pad_players.new_seat(table, player, keeper=by, position=position)
        seat = replace(seat, head_start=0 if table.totals_only else points)
        after = pad.with_seats(table, [*table.seats[:position], seat, *table.seats[position:]])
        if after.totals_only:
            totals = (*table.totals[:position], points, *table.totals[position:])
            after = replace(after, given_totals=totals)
        pad_changes.commit(table, after)
    return seat


def require_room(table: Table) -> None:
    if len(table.seats) >= rules.MAX_REAL_SEATS:
        raise refusals.Refusal(
            _("A score pad takes at most %(most)d players.") % {"most": rules.MAX_REAL_SEATS}
        )
    if not (table.in_play or table.totals_only):
        raise refusals.Refusal(_("This game is over, so nobody can join it."))


def set_head_start(*, code: str, by: int, seat_id: int, points: int) -> None:
    pads.require_points(points)
    with pad_changes.kept(code, by) as table:
        seat = lobby.find_seat(table, seat_id)
        if seat not in latecomers(table):
            raise refusals.Refusal(_("Only someone who missed the first round can start with points."))
        pad_changes.commit(table, pad.added_up(table.with_seat(replace(seat, head_start=points))))


def latecomers(table: Table) -> list[TableSeat]:
    """The seats whose head start can be changed."""
    first = table.sheet[0].scores if table.sheet else ()
    return [seat for seat in table.seats if seat.head_start or (first and first[seat.position].sat_out)]


def remove(*, code: str, by: int, seat_id: int) -> None:
    with pad_changes.kept(code, by) as table:
        seat = lobby.find_seat(table, seat_id)
        if reason := _why_it_stays(table, seat):
            raise refusals.Refusal(reason)
        pad_changes.commit(table, pad.with_seats(table, [each for each in table.seats if each != seat]))


def removable(table: Table) -> list[TableSeat]:
    return [seat for seat in table.seats if not _why_it_stays(table, seat)]


def _why_it_stays(table: Table, seat: TableSeat) -> str:
    if pad.has_played(table, seat.position):
        return _("%(name)s has played a round, and stays on the sheet. They can sit out.") % {
            "name": seat.name
        }
    if len(table.seats) <= rules.MIN_SEATS:
        return _("7-Up needs at least three players.")
    if (
        table.open_round
        and len(table.seats) - len({seat.position, *table.open_round.out}) < pad.FEWEST_IN_A_ROUND
    ):
        return _("A round needs at least two players.")
    return ""
