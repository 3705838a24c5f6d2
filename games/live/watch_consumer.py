"""The socket through which a page names what it shows, and hears when that changes."""

import contextlib
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from autobahn.exception import Disconnected
from django.conf import settings

from accounts.logins import Login
from games.live import admission, database, runtime, watching
from games.live.direct_consumer import DirectConsumer
from games.live.room import NOT_ALLOWED, TOO_MANY, TRY_AGAIN
from games.live.watching import Watch

WATCHES_PER_SOCKET = 30

Key = Annotated[str, msgspec.Meta(pattern=r"\A[\w/.-]{0,100}\Z")]


class Ping(msgspec.Struct, tag="ping"):
    pass


class WatchThese(msgspec.Struct, tag="watch"):
    """Replaces whatever was watched before."""

    watches: Annotated[list[tuple[str, Key]], msgspec.Meta(max_length=WATCHES_PER_SOCKET)]


class Pong(msgspec.Struct, tag="pong"):
    pass


class Mark(msgspec.Struct, tag="mark"):
    kind: str
    key: str
    mark: str | None


Request = Ping | WatchThese

_requests: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)


class WatchConsumer(DirectConsumer):
    login: Login

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.sockets = runtime.current().watchers.sockets
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.sockets.discard(self)

    async def connect(self) -> None:
        self.watches: set[Watch] = set()
        self.shown: dict[Watch, str | None] = {}
        self.allowance = admission.FrameAllowance()
        await self.accept()
        try:
            self.login = await self.admit(among=self.sockets)
        except admission.TurnedAway as refusal:
            await self.close(refusal.close_code)
        except database.OUTAGE:
            await self.close(TRY_AGAIN)
        else:
            self.sockets.add(self)
            await self.send_frame(Pong())

    async def dismiss(self, code: int) -> None:
        if self in self.sockets:
            self.sockets.discard(self)
            await self.close(code)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self not in self.sockets:
            return
        try:
            self.obey(text_data or "")
        except admission.TurnedAway as refusal:
            await self.dismiss(refusal.close_code)
        else:
            await self.send_frame(Pong())

    def obey(self, text: str) -> None:
        if settings.RATE_LIMITS and not self.allowance.spend():
            raise admission.TurnedAway(TOO_MANY)
        try:
            request = _requests.decode(text)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            raise admission.TurnedAway(NOT_ALLOWED) from None
        if isinstance(request, WatchThese):
            if any(kind not in watching.kinds for kind, _key in request.watches):
                raise admission.TurnedAway(NOT_ALLOWED)
            self.watches = {Watch(kind, key, self.login.user_id) for kind, key in request.watches}
            self.shown = {watch: mark for watch, mark in self.shown.items() if watch in self.watches}

    async def show_marks(self, marks: Mapping[Watch, str | None]) -> None:
        for watch in self.watches & marks.keys():
            if watch not in self.shown or self.shown[watch] != marks[watch]:
                self.shown[watch] = marks[watch]
                await self.send_frame(Mark(watch.kind, watch.key, marks[watch]))

    async def send_frame(self, frame: Pong | Mark) -> None:
        if self in self.sockets:
            with contextlib.suppress(Disconnected):  # Its disconnection is next in the queue.
                await self.send(msgspec.json.encode(frame).decode())
