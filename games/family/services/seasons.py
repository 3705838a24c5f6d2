"""Keeps past seasons as they were when a player deletes their account."""

from django.db.models import QuerySet
from django.dispatch import receiver

from games.family.models import FormerSeat
from games.models import Seat
from games.signals import giving_up_seats


@receiver(giving_up_seats)
def keep_their_place(seats: QuerySet[Seat], mark: str, **kwargs: object) -> None:
    seats = seats.filter(game__in_family__isnull=False)
    FormerSeat.objects.filter(seat__in=seats).delete()  # A seat that they were given may be marked already.
    FormerSeat.objects.bulk_create(
        FormerSeat(seat_id=pk, player=mark) for pk in seats.values_list("pk", flat=True)
    )
