"""Reads what a call needs to know of those who ask to be on it. It runs on a database thread."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from accounts import logins
from accounts.faces import Face
from accounts.logins import Login
from accounts.models import User
from games.call.places import Admission, Doorkeeper
from sevenup.limits import Limit

JOINS = Limit("call", "120 per minute", _("That is a lot of calls. Wait a minute."))


@dataclass(frozen=True, slots=True)
class Ticket:
    admission: Admission
    name: str
    face: Face


def ticket_for(login: Login, place: str) -> Ticket | None:
    """One person's ticket for a place, if they belong there. Raises RateLimited."""
    JOINS.spend(login.user_id)
    return tickets_for([(login, place)]).get((login, place))


def tickets_for(asking: Collection[tuple[Login, str]]) -> dict[tuple[Login, str], Ticket]:
    """The tickets for many at once. Leaves out those who are signed out, or don't belong at their place."""
    valid = logins.still_valid({login for login, _place in asking})
    users = User.objects.in_bulk({login.user_id for login in valid})
    doorkeeper, tickets = Doorkeeper(), {}
    for login, place in asking:
        user = users.get(login.user_id) if login in valid else None
        if user and (admission := doorkeeper.admit(place, user.pk)):
            tickets[login, place] = Ticket(admission, user.name, user.face)
    return tickets
