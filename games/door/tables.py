"""A table, as a place to ask to come in."""

from contextlib import suppress
from typing import Self

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import User
from games import refusals
from games.door import places
from games.models import Game, Kind, Seat
from games.selectors import history
from games.services import latecomers
from games.table import cache
from games.table.state import Table
from games.views.common import find_table
from sevenup.text import fold


@places.register
class TablePlace(places.Place):
    kind = "table"

    def __init__(self, table: Table) -> None:
        self.table, self.code, self._circle = table, table.code, table.circle
        self._is_open = table.kind is Kind.ONLINE and table.status in Game.OPEN
        self.url = reverse("games:game", args=[table.code])

    @classmethod
    def find(cls, request: HttpRequest, code: str) -> Self:
        return cls(find_table(request, code))

    @classmethod
    def load(cls, code: str) -> Self | None:
        try:
            return cls(cache.get_table(code))
        except Game.DoesNotExist:
            return None

    @classmethod
    def is_any_run_by(cls, user: User) -> bool:
        hosted_the_last = Game.objects.filter(rematch=OuterRef("pk"), host=user)
        open_tables = Game.objects.filter(seats__user=user, status__in=Game.OPEN, real_cards=False)
        return open_tables.filter(Q(host=user) | Exists(hosted_the_last)).exists()

    def people(self) -> list[User]:
        """Those seated and, while it is open, those expected. A score pad's link has never shown names."""
        if self.table.kind is not Kind.ONLINE or self.table.status == Game.Status.CANCELLED:
            return []
        offered = Q(pk__in=[seat.user_id for seat in self.table.people])
        if self._is_open:
            offered |= Q(pk__in=[seat.saved_for_id for seat in self.table.seats if seat.saved_for_id])
            offered |= Q(pk__in=[late.user_id for late in self.table.hopefuls])
            offered |= Q(pk__in=Seat.objects.filter(game__rematch=self.table.id).values("user"))
            offered |= Q(pk__in=self._circle.member_ids if self._circle else ())
        return sorted(User.objects.filter(offered, is_active=True), key=lambda user: fold(user.name))

    def person_called(self, name: str) -> User | None:
        return history.hosts_companion_called(self.table, name)

    def knows(self, guest: User) -> bool:
        if super().knows(guest):
            return True
        if not (self._is_open and self.table.host_id):
            return False
        return history.circle(User(pk=self.table.host_id)).filter(pk=guest.pk).exists()

    def vouchers_for(self, guest: User) -> set[int]:
        """The ids of those who may let this guest in here.

        Having played against a guest is not enough: anyone can open a table, a rematch or a circle.
        """
        hosts, circle = self.table.host_ids if self._is_open else set(), self._circle
        if circle and guest.pk in circle.member_ids - circle.unconfirmed_ids:
            return (hosts & circle.member_ids) | circle.organiser_ids
        in_charge = hosts | (circle.organiser_ids if circle and hosts else set())
        if self._has_come(guest):
            return in_charge
        return hosts_of(guest, among=in_charge if self.table.is_known_to(guest.pk) else hosts)

    def _has_come(self, guest: User) -> bool:
        if self.table.seat_of(guest.pk):
            return _seats_taken_by(guest).filter(game=self.table.id).exists()
        return self.table.is_in_company(guest.pk)

    def lead_in(self, guest: User) -> str:
        if self._is_open:
            with suppress(refusals.Refusal, Game.DoesNotExist):  # The table's page says why there is no seat.
                latecomers.come(code=self.code, user=guest)
        return self.url


def hosts_of(guest: User, *, among: set[int]) -> set[int]:
    """Those of these people at whose tables the guest has sat down."""
    seats = _seats_taken_by(guest).filter(game__host__in=among, game__real_cards=False)
    return set(seats.values_list("game__host", flat=True))


def _seats_taken_by(guest: User) -> QuerySet[Seat]:
    """Leaves out a rematch that the guest never opened, since any player can seat them at one."""
    is_rematch = Exists(Game.objects.filter(rematch=OuterRef("game")))
    return Seat.objects.filter(Q(present_until__isnull=False) | ~is_rematch, user=guest)
