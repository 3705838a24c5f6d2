"""Runs the sockets' database work on threads of its own, off the event loop."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

OUTAGE = (OperationalError, InterfaceError)


@functools.cache
def _threads() -> ThreadPoolExecutor:
    # SQLite has one writer, so a queue of one thread beats several that poll for its lock.
    return ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 8, thread_name_prefix="tables")


def _call(work: Callable[[], T]) -> T:
    keep_connection = connection.vendor == "sqlite"  # On PostgreSQL, closing returns it to the pool.
    try:
        return work()
    except Error:
        keep_connection = False
        raise
    finally:
        if not keep_connection:
            connection.close()


async def run(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    work = functools.partial(function, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_threads(), _call, work)
