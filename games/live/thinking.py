"""Runs the engine in processes of its own, at a low priority, so that it can't slow a table down."""

import asyncio
import functools
import logging
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import ParamSpec, TypeVar

from games import bots, rules
from games.bots import worker

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

WORKERS = max(1, min(4, (os.cpu_count() or 1) - 1))
BOT_PATIENCE = 4.0  # Seconds.
SEEDED_PATIENCE = 120.0  # A seeded move that takes longer is asked for again.


class Thinkers:
    """A pool of processes that think. They start when they are first needed."""

    def __init__(self, *, workers: int, niceness: int) -> None:
        self._workers, self._niceness = workers, niceness
        self._pool: ProcessPoolExecutor | None = None
        self._waiting = 0

    @property
    def effort(self) -> float:
        """How hard the expert should think, up to 1. Shrinks as the queue grows, so that the wait doesn't."""
        return min(1.0, 2 * self._workers / (self._waiting + 1))

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        # Spawned, because a fork would copy the server's sockets and locks.
        pool = self._pool = self._pool or ProcessPoolExecutor(
            self._workers, multiprocessing.get_context("spawn"), worker.prepare, (self._niceness,)
        )
        self._waiting += 1
        try:
            return await asyncio.wrap_future(pool.submit(functools.partial(function, *args, **kwargs)))
        except BrokenExecutor:
            if self._pool is pool:
                self.stop()
            raise
        finally:
            self._waiting -= 1

    async def bot_move(self, view: rules.SeatView, level: str) -> rules.Move:
        if level != "easy" and len(view.legal) > 1:
            try:
                async with asyncio.timeout(BOT_PATIENCE):
                    return await self.run(bots.choose, view, level, effort=self.effort)
            except Exception as fault:
                logger.warning("A bot failed with %s, so it made a simple move.", type(fault).__name__)
        return bots.choose(view, "easy")

    async def seeded_move(self, view: rules.SeatView, level: str, seed: int) -> rules.Move:
        """The same move under any load: it thinks in full, and raises rather than make a simpler one."""
        if len(view.legal) == 1:
            return view.legal[0]
        async with asyncio.timeout(SEEDED_PATIENCE):
            return await self.run(bots.choose, view, level, seed=seed)

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool = None
