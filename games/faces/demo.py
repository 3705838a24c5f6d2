"""Pictures for most of the demo's players."""

from collections.abc import Sequence

from django.dispatch import receiver

from accounts.models import User
from games.faces import services
from games.signals import demo_filled

PICTURES = {
    "Demo Badger": "bear",
    "Demo Fox": "fox",
    "Demo Wren": "hen",
    "Demo Hare": "rabbit",
    "Demo Newt": "frog",
    "Demo Owl": "owl",
}


@receiver(demo_filled)
def choose_pictures(users: Sequence[User], **kwargs: object) -> None:
    for user in users:
        services.choose_picture(user=user, picture=PICTURES.get(user.username, ""))
