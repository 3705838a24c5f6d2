"""Undoing a person's latest move, and the bots' moves since, once the other people agree."""

from dataclasses import replace

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from games import refusals
from games.models import Bid, Play, TakeBack
from games.selectors import rounds, tables
from games.services import changes

REQUESTS_A_ROUND = 10  # For each seat.


def ask(*, code: str, user_id: int | None, step: int) -> None:
    """`step` may be behind by the bots' moves, but the move in question must have been on show."""
    with changes.locked(code) as table:
        seat = changes.require_seat(table, user_id)
        if not table.house.take_backs:
            raise refusals.Forbidden(_("This table plays without take-backs."))
        changes.require_unpaused(table)
        earlier = TakeBack.objects.filter(round=table.round_id)
        # A double tap must not go on to undo the move before.
        if step > table.step or earlier.filter(status=TakeBack.Status.GRANTED, step__gte=step).exists():
            raise refusals.Stale
        if table.open_take_back:
            raise refusals.IllegalMove(_("A take-back is already waiting for an answer."))
        if table.may_take_back != seat.position:
            raise refusals.IllegalMove(
                _("It is too late: somebody has moved since, the round is over, or hidden things were shown.")
            )
        assert table.round_id
        made = rounds.moves_of([table.round_id])[table.round_id]
        undone = made[max(index for index, move in enumerate(made) if move.by_person) :]
        if step <= table.step - len(undone):
            raise refusals.Stale
        if settings.RATE_LIMITS and earlier.filter(seat=seat.id).count() >= REQUESTS_A_ROUND:
            raise refusals.TooMany(_("That is enough take-backs for one round."))
        moves = [[move.position, move.move] for move in undone]
        TakeBack.objects.create(round_id=table.round_id, seat_id=seat.id, moves=moves, step=table.step)
        settle(code)


def answer(*, code: str, user_id: int | None, request_id: int, agree: bool) -> None:
    """The asker's own no withdraws the request."""
    with changes.locked(code) as table:
        seat, asked = changes.require_seat(table, user_id), table.open_take_back
        if asked is None or asked.id != request_id:
            raise refusals.Stale(_("That take-back has been settled."))
        request = TakeBack.objects.filter(pk=asked.id)
        if agree:
            request.update(agreed=sorted({*asked.agreed, seat.position} - {asked.position}))
        elif seat.position == asked.position:
            request.update(status=TakeBack.Status.WITHDRAWN)
        else:
            request.update(status=TakeBack.Status.REFUSED)
        settle(code)


def settle(code: str) -> None:
    """Saves the locked game, and first undoes the moves if nobody is left to agree."""
    table = tables.read_table(code)
    if table.open_take_back and not table.yet_to_agree:
        request = TakeBack.objects.get(pk=table.open_take_back.id)
        bidders = [position for position, move in request.moves if isinstance(move, int)]
        cards = [move for _position, move in request.moves if isinstance(move, str)]
        Bid.objects.filter(round=table.round_id, seat__position__in=bidders).delete()
        Play.objects.filter(round=table.round_id, card__in=cards).delete()
        request.status = TakeBack.Status.GRANTED
        request.save()
        table = replace(tables.read_table(code), step=table.step + 1)
    # A person's time starts afresh after the interruption.
    changes.save(table if table.open_take_back else replace(table, moved_at=timezone.now()))
