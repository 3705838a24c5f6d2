"""Carries news of calls to every server process, this one included, through the channel layer.

News may be lost. Callers are announced again at each beat, and browsers repeat what goes unanswered.
"""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable

import msgspec

from games.call.directory import Caller
from games.live.broadcast import Broadcast, Message

logger = logging.getLogger(__name__)

GROUP = "calls"
MOST_UNSENT = 1000


class Here(msgspec.Struct, tag=True):
    callers: list[Caller]
    is_beat: bool = False


class Gone(msgspec.Struct, tag=True):
    caller: Caller


class Passed(msgspec.Struct, tag=True):
    sender: Caller
    to: int
    body: str


News = Here | Gone | Passed

_decoder: msgspec.json.Decoder[News] = msgspec.json.Decoder(News)


class Trunk:
    def __init__(self, on_news: Callable[[News, bool], Awaitable[None]]) -> None:
        """`on_news` is also told whether the news is this process's own."""
        self._broadcast = Broadcast(GROUP, if_away="new callers can't be connected")
        self._on_news = on_news
        self._name = secrets.token_hex(8)
        self._unsent: asyncio.Queue[News] = asyncio.Queue(MOST_UNSENT)

    def publish(self, news: News) -> None:
        """Queues news for every process.

        Never waits. While the channel layer is away, the oldest news gives way.
        """
        if self._unsent.full():
            self._unsent.get_nowait()
        self._unsent.put_nowait(news)

    async def keep_sending(self) -> None:
        while True:
            news = msgspec.json.encode(await self._unsent.get())
            await self._broadcast.send({"type": "calls", "from": self._name, "news": news})

    async def keep_listening(self) -> None:
        await self._broadcast.keep_listening(self._hear)

    async def _hear(self, message: Message) -> None:
        try:
            await self._on_news(_decoder.decode(message["news"]), message["from"] == self._name)
        except Exception:
            logger.exception("News of a call couldn't be acted on.")
