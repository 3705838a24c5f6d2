"""What the site's sockets have in common."""

from collections.abc import Iterable
from typing import Any, Protocol

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from accounts.logins import Login, read_login
from games.live import admission, database
from games.live.room import SIGNED_OUT, TOO_MANY


class SignedInSocket(Protocol):
    login: Login


class DirectConsumer(AsyncWebsocketConsumer):
    """A socket that its own process writes to, and that never waits for Django's one shared thread."""

    channel_layer_alias = ""  # The process listens once, for all of its sockets.

    async def dispatch(self, message: Any) -> None:
        # The stock method first queues for that thread, to close old connections.
        await getattr(self, get_handler_name(message))(message)

    async def admit(self, *, among: Iterable[SignedInSocket]) -> Login:
        """Returns who is signed in, unless they hold too many of these sockets. Raises TurnedAway."""
        scope: Any = self.scope
        login = await database.run(read_login, scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        if login is None:
            raise admission.TurnedAway(SIGNED_OUT)
        held = sum(socket.login.user_id == login.user_id for socket in among)
        if settings.RATE_LIMITS and held >= admission.SOCKETS_PER_USER:
            raise admission.TurnedAway(TOO_MANY)
        return login
