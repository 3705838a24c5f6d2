"""The coach for one seat. The whole table's is `lobby.set_coached`."""

from dataclasses import replace

from django.utils.translation import gettext as _

from games import refusals
from games.services import changes, lobby
from games.table.policy import Action


def allow(*, code: str, by: int, seat_id: int, coached: bool) -> None:
    """Lets one person ask the coach, or stops them. Harmless to repeat."""
    with changes.locked(code) as table:
        changes.require(table, by, Action.ALLOW_COACH)
        seat = lobby.find_seat(table, seat_id)
        if seat.user_id is None:
            raise refusals.Refusal(_("Only a person can have the coach."))
        if seat.coached != coached:
            after = replace(table, start_asked_at=None)  # The host is plainly there.
            changes.commit(table, after.with_seat(replace(seat, coached=coached)))


def record_question(*, code: str, user_id: int | None) -> None:
    """Takes a seat that was given the coach in play out of the ratings.

    It waits for the person's own question, or a host could wipe out a rival's win.
    """
    with changes.locked(code) as table:
        changes.require(table, user_id, Action.ASK_COACH)
        seat = changes.require_seat(table, user_id)
        if not seat.was_coached:
            changes.commit(table, table.with_seat(replace(seat, was_coached=True)))
