"""What the site's sockets share: how one is admitted, throttled, read, written to and dismissed."""

import logging
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qs

import msgspec
from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils.translation import gettext as _

from accounts.logins import SHARED_COOKIE, Login, read_login
from games import refusals
from games.live import admission, database, requests, runtime
from games.live.admission import NOT_ALLOWED, SIGNED_OUT, TOO_MANY, TRY_AGAIN, TurnedAway
from games.screens.selectors import Pairing
from sevenup.helpers import activity
from sevenup.helpers.limits import RateLimited

logger = logging.getLogger(__name__)

RequestT = TypeVar("RequestT")
LoginT = TypeVar("LoginT", bound=Login | None)


class BaseConsumer(AsyncWebsocketConsumer, ABC, Generic[RequestT, LoginT]):
    """The base of every consumer. A subclass gives a `decoder`, `enter` and `obey`.

    Only its own process writes to it, and it never waits for Django's one shared thread.
    """

    channel_layer_alias = ""  # The process listens once, for all of its sockets.
    decoder: msgspec.json.Decoder[RequestT]
    login: LoginT
    pairing: Pairing | None = None  # In place of a sign-in, on a paired screen.
    is_admitted = False
    is_dismissed = False

    @abstractmethod
    async def enter(self) -> None:
        """Finds out who has come, calls `admit`, and sends the first frames. Raises TurnedAway."""

    @abstractmethod
    async def obey(self, request: RequestT) -> None:
        """Carries out one request. Raises a Refusal or TurnedAway."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.runtime = runtime.current()
        self.allowance = admission.FrameAllowance()
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.leave()  # Channels skips disconnect() when an exception ends the socket.

    async def dispatch(self, message: Any) -> None:
        # The stock method first queues for the shared thread, to close old connections.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        await self.accept()  # Even to turn it away: a browser learns nothing from a refused handshake.
        try:
            await self.enter()
        except TurnedAway as refusal:
            await self.dismiss(refusal.close_code)
        except database.OUTAGE:
            await self.dismiss(TRY_AGAIN)
        except Exception:
            logger.exception("The socket at %s can't be opened.", self.scope["path"])
            await self.dismiss(TRY_AGAIN)

    async def read_login(self) -> Login | None:
        """The visitor's sign-in. Raises TurnedAway if the address names a person who isn't on the device."""
        scope: Any = self.scope
        cookies = scope["cookies"]
        person = parse_qs(scope["query_string"].decode("latin-1")).get("person", [""])[0]
        session_key, shared_key = cookies.get(settings.SESSION_COOKIE_NAME), cookies.get(SHARED_COOKIE, "")
        login = await database.run(read_login, session_key, person, shared_key)
        if person and login is None:
            raise TurnedAway(SIGNED_OUT)
        return login

    async def require_login(self) -> Login:
        login = await self.read_login()
        if login is None:
            raise TurnedAway(SIGNED_OUT)
        return login

    def admit(self, login: LoginT, address: str = "") -> None:
        """Counts the socket as this person's or, with no sign-in, as the address's. Raises TurnedAway."""
        self.login = login
        self.runtime.sockets.add(self, holder=login.user_id if isinstance(login, Login) else address)
        self.is_admitted = True

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_admitted:
            return
        try:
            if settings.RATE_LIMITS and not self.allowance.spend():
                raise refusals.TooMany(_("Too many messages at once. Slow down."))
            request = requests.decode(text_data, self.decoder)
            if not isinstance(request, requests.Ping):  # An open page pings with nobody in front of it.
                activity.note()
            await self.obey(request)
        except refusals.Refusal as refusal:
            await self.refuse(refusal, text_data)
        except TurnedAway as refusal:
            await self.turn_away(refusal.close_code)
        except RateLimited:
            await self.dismiss(TOO_MANY)
        except database.OUTAGE:
            await self.dismiss(TRY_AGAIN)

    async def refuse(self, refusal: refusals.Refusal, text: str | None) -> None:
        """Answers a frame that was refused. By default that ends the socket."""
        await self.turn_away(TOO_MANY if isinstance(refusal, refusals.TooMany) else NOT_ALLOWED)

    async def send_frame(self, frame: msgspec.Struct) -> None:
        """Sends a frame. Never raises, since one socket's trouble must not cost the others theirs."""
        if not self.is_admitted:
            return
        try:
            await self.send(msgspec.json.encode(frame).decode())
        except Disconnected:
            logger.info("A socket closed as it was being written to.")
            self.leave()
        except Exception:
            logger.exception("A frame couldn't be sent, so its socket is being closed.")
            self.leave()
            self.runtime.spawn(self.dismiss(TRY_AGAIN))

    async def turn_away(self, code: int) -> None:
        """Dismisses someone who has no right to stay, as against one who may soon be back."""
        await self.dismiss(code)

    async def dismiss(self, code: int) -> None:
        self.leave()
        if not self.is_dismissed:
            self.is_dismissed = True
            await self.close(code)

    def leave(self) -> None:
        """Takes the socket off the process's lists. It may be called again, or before `admit`."""
        self.is_admitted = False
        self.runtime.sockets.discard(self)
