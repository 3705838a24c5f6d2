"""Keeps past seasons as they were when a player deletes their account."""

from django.dispatch import receiver

from accounts.models import User
from games.family.models import FormerSeat
from games.models import Game
from games.models.game import new_code
from games.signals import deleting


@receiver(deleting)
def keep_place_of(user: User, **kwargs: object) -> None:
    seats = user.seats.filter(game__in_family__isnull=False).exclude(game__status=Game.Status.LOBBY)
    FormerSeat.objects.filter(seat__in=seats).delete()  # A seat that they were given may be marked already.
    player = new_code()
    FormerSeat.objects.bulk_create(
        FormerSeat(seat_id=pk, player=player) for pk in seats.values_list("pk", flat=True)
    )
