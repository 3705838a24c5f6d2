"""The yardstick: a Channels consumer that passes each move to its table, and stores nothing.

It has no rules either. Its frames are the size of the site's, so that the client works as hard.
"""

from collections import Counter
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings

settings.configure(CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}})

SEATS = [{"name": "player", "bid": 1, "tricks": 0, "score": 40, "bot": None, "minded": False}] * 4
PLAYS = [{"seat": 0, "card": "2C"}] * 4
seated: Counter[str] = Counter()


class Relay(AsyncJsonWebsocketConsumer):
    async def dispatch(self, message: Any) -> None:
        # With no database, it can skip the stock method's wait to close old connections.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.table = self.scope["path"].split("/")[-2]
        self.seat = seated[self.table]
        seated[self.table] += 1
        await self.channel_layer.group_add(self.table, self.channel_name)
        await self.accept()
        await self.moved({"step": 0})

    async def receive_json(self, content: dict[str, Any], **kwargs: Any) -> None:
        await self.channel_layer.group_send(self.table, {"type": "moved", "step": content["step"] + 1})

    async def moved(self, event: dict[str, Any]) -> None:
        step = event["step"]
        turn = {"type": "state", "phase": "playing", "step": step, "turn": step % 4, "you": self.seat}
        await self.send_json({**turn, "legal": ["2C"], "seats": SEATS, "trick": PLAYS, "last_trick": PLAYS})


application = Relay.as_asgi()
