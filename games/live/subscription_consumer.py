"""The socket through which a page names what it shows, and hears when that changes."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from accounts.logins import Login
from games.live.admission import NOT_ALLOWED, TurnedAway
from games.live.base_consumer import BaseConsumer
from games.live.requests import Ping
from games.live.subscription_kinds import KINDS
from games.live.subscriptions import Subscription, TokenReader

SUBSCRIPTIONS_PER_SOCKET = 30

Key = Annotated[str, msgspec.Meta(pattern=r"\A[\w/.-]{0,100}\Z")]


class Subscribe(msgspec.Struct, tag="watch"):
    """Replaces the socket's subscriptions with these, each a kind and a key."""

    watches: Annotated[list[tuple[str, Key]], msgspec.Meta(max_length=SUBSCRIPTIONS_PER_SOCKET)]


class Pong(msgspec.Struct, tag="pong"):
    pass


class Mark(msgspec.Struct, tag="mark"):
    kind: str
    key: str
    mark: str | None


Request = Ping | Subscribe


class SubscriptionConsumer(BaseConsumer[Request, Login]):
    decoder = msgspec.json.Decoder(Request)

    async def enter(self) -> None:
        self.subscriptions: dict[Subscription, TokenReader] = {}
        self.shown: dict[Subscription, str | None] = {}
        self.admit(await self.require_login())
        self.runtime.subscribers.sockets.add(self)
        await self.send_frame(Pong())

    def leave(self) -> None:
        super().leave()
        self.runtime.subscribers.sockets.discard(self)

    async def obey(self, request: Request) -> None:
        if isinstance(request, Subscribe):
            if any(kind not in KINDS for kind, _key in request.watches):
                raise TurnedAway(NOT_ALLOWED)
            self.subscriptions = {
                Subscription(kind, key, self.login.user_id): KINDS[kind] for kind, key in request.watches
            }
            self.shown = {each: token for each, token in self.shown.items() if each in self.subscriptions}
        await self.send_frame(Pong())

    async def show_tokens(self, tokens: Mapping[Subscription, str | None]) -> None:
        for each in self.subscriptions.keys() & tokens.keys():
            if each not in self.shown or self.shown[each] != tokens[each]:
                self.shown[each] = tokens[each]
                await self.send_frame(Mark(each.kind, each.key, tokens[each]))
