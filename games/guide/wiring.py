"""Where the guided game is offered."""

from django.template import Context

from games.models import Game, Seat
from sevenup import slots


@slots.fills("welcome.learn", "guide/parts/button.html")
@slots.fills("rules.learn", "guide/parts/button.html")
def to_everyone(page: Context) -> slots.Values:
    return {}


@slots.fills("invitation.learn", "guide/parts/invitation.html")
@slots.fills("home.learn", "guide/parts/home.html")
def to_new_players(page: Context) -> slots.Values | None:
    user = page["user"]
    finished = Seat.objects.filter(user=user.pk, game__status=Game.Status.FINISHED)
    return None if user.is_authenticated and finished.exists() else {}
