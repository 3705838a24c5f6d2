from urllib.parse import urlsplit

from django.dispatch import receiver
from django.urls import Resolver404, resolve

from accounts.models import User
from accounts.signals import invitation_claimed, renamed
from games.models import Game
from games.selectors import tables
from games.services import changes


@receiver(renamed)
def show_new_name(user: User, **kwargs: object) -> None:
    seated, spoken = user.seats.values("game"), user.messages.values("game")
    changes.touch(Game.objects.filter(pk__in=seated.order_by().union(spoken)))


@receiver(invitation_claimed)
def is_gathering_table(path: str, address: str, **kwargs: object) -> bool:
    try:
        page = resolve(urlsplit(path).path)
        if page.view_name != "games:game":
            return False
        table = tables.guarded_table(page.kwargs["code"].lower(), user_id=None, address=address)
    except (Resolver404, Game.DoesNotExist):
        return False
    return table.status == Game.Status.LOBBY
