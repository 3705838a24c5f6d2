"""What a round on a score pad may say, and the words for what it may not."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from games import refusals
from games.table import pad
from games.table.pad import Line
from games.table.state import Table


def by_position(table: Table, line: Line, seat_ids: Sequence[int] | None) -> Line:
    """A line that was written for these seats, which may since have been joined or left, for today's."""
    seats = len(table.seats if seat_ids is None else seat_ids)
    if len(line.bids) != seats or (line.tricks is not None and len(line.tricks) != seats):
        raise refusals.BadMessage(_("Give a figure for each of the %(seats)d players.") % {"seats": seats})
    if not all(0 <= position < seats for position in line.out):
        raise refusals.BadMessage(_("Only a player on this score pad can sit out."))
    places = {pk: at for at, pk in enumerate([s.id for s in table.seats] if seat_ids is None else seat_ids)}
    return pad.rearranged(line, [places.get(seat.id) for seat in table.seats])


def check(table: Table, number: int, line: Line) -> None:
    if len(table.seats) - len(line.out) < pad.FEWEST_IN_A_ROUND:
        raise refusals.IllegalMove(_("A round needs at least two players."))
    for position in line.out:
        if line.bids[position] is not None or (line.tricks and line.tricks[position]):
            reason = _("%(name)s sits this round out, and so has no bid or tricks.")
            raise refusals.IllegalMove(reason % {"name": table.seats[position].name})
    deal = pad.deal_of(table, number, line.out)
    bids = [bid for bid in line.bids if bid is not None]
    if not all(0 <= figure <= deal.cards for figure in (*bids, *(line.tricks or ()))):
        reason = _("Bids and tricks in this round are from 0 to %(most)d.")
        raise refusals.IllegalMove(reason % {"most": deal.cards})
    if line.tricks and len(bids) < len(deal.order):
        raise refusals.IllegalMove(_("Everyone must bid before the round is scored."))
    if line.tricks and sum(line.tricks) != deal.cards:
        reason = _("The tricks add up to %(sum)d, but must add up to %(cards)d.")
        raise refusals.IllegalMove(reason % {"sum": sum(line.tricks), "cards": deal.cards})


def check_dealers_limit(table: Table, number: int, line: Line) -> None:
    deal = pad.deal_of(table, number, line.out)
    bids = [bid for position in deal.order if (bid := line.bids[position]) is not None]
    if len(bids) < len(deal.order):
        return
    *others, last = bids
    if last == table.house.barred_bid(cards=deal.cards, bid_by_others=sum(others)):
        reason = _("%(name)s deals, and can’t bid %(bid)d: the bids may not add up to %(cards)d.")
        name = table.seats[deal.dealer].name
        raise refusals.IllegalMove(reason % {"name": name, "bid": last, "cards": deal.cards})
