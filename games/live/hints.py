"""Tells the other processes which games have changed. Only ids and versions cross the channel layer."""

import asyncio
import contextlib
import logging
from collections.abc import Callable

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

GROUP = "tables"
SEND_TIMEOUT = 2
# Listening afresh now and then replaces a subscription that has died without a word.
LISTEN_FOR = 600


class Hints:
    def __init__(self, on_hint: Callable[[int, int], None]) -> None:
        layer = get_channel_layer()
        assert layer is not None
        self._layer = layer
        self._on_hint = on_hint
        self._unsent: dict[int, int] = {}
        self._has_unsent = asyncio.Event()
        self._is_down = False

    def publish(self, game_id: int, version: int) -> None:
        """Never waits and never fails, whatever state the channel layer is in."""
        self._unsent[game_id] = max(version, self._unsent.get(game_id, 0))
        self._has_unsent.set()

    async def keep_sending(self) -> None:
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            games, self._unsent = [list(hint) for hint in self._unsent.items()], {}
            try:
                async with asyncio.timeout(SEND_TIMEOUT):
                    await self._layer.group_send(GROUP, {"type": "tables.changed", "games": games})
            except Exception as fault:
                self._note_outage(fault)
            else:
                if self._is_down:
                    logger.info("The channel layer is back.")
                self._is_down = False

    async def keep_listening(self) -> None:
        while True:
            try:
                await self._listen()
            except Exception as fault:
                self._note_outage(fault)
                await asyncio.sleep(1)

    async def _listen(self) -> None:
        channel = await self._layer.new_channel()
        try:
            await self._layer.group_add(GROUP, channel)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(LISTEN_FOR):
                    while True:
                        for game_id, version in (await self._layer.receive(channel))["games"]:
                            self._on_hint(game_id, version)
        finally:
            with contextlib.suppress(Exception):
                await self._layer.group_discard(GROUP, channel)

    def _note_outage(self, fault: Exception) -> None:
        if not self._is_down:
            logger.warning("The channel layer is away, so tables catch up on the heartbeat: %r", fault)
        self._is_down = True
