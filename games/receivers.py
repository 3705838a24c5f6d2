from django.dispatch import receiver

from accounts.models import User
from accounts.signals import renamed
from games.models import Game
from games.services import changes


@receiver(renamed)
def show_new_name(user: User, **kwargs: object) -> None:
    changes.touch(Game.objects.filter(seats__user=user))
