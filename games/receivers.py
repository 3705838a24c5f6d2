from django.dispatch import receiver

from accounts.models import User
from accounts.signals import renamed
from games.models import Game
from games.services import changes


@receiver(renamed)
def show_new_name(user: User, **kwargs: object) -> None:
    seated, spoken = user.seats.values("game"), user.messages.values("game")
    changes.touch(Game.objects.filter(pk__in=seated.order_by().union(spoken)))
