"""Runs Daphne in the foreground."""

import asyncio
import gc
from collections.abc import Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.conf import settings
from django.core.management import CommandError

from games.live import runtime


class _Daphne(Server):  # type: ignore[misc]
    listen_fault = ""

    def listen_error(self, failure: Any) -> None:
        cause = getattr(failure.value, "socketError", failure.value)
        self.listen_fault = getattr(cause, "strerror", None) or str(cause)
        self.stop()


def run(*, host: str, port: int, on_ready: Callable[[int], None]) -> None:
    """Serves until SIGINT or SIGTERM. `on_ready` is told the port, which the system picks if it is 0."""
    from sevenup.asgi import application  # Reads the static files' manifest, so it must be collected first.

    def ready() -> None:
        runtime.current()
        on_ready(server.listening_addresses[0][1])
        gc.freeze()  # What is loaded by now stays for good, so collections needn't walk it.

    def schedule_ready() -> None:
        # Daphne calls this before its loop runs, when a Ctrl+C would still end in a traceback.
        if not server.listen_fault:
            asyncio.get_event_loop().call_soon(ready)

    server = _Daphne(
        application,
        endpoints=build_endpoint_description_strings(host=host, port=port),
        ready_callable=schedule_ready,
        ping_interval=15,
        ping_timeout=15,
        websocket_max_message_size=settings.DAPHNE_WEBSOCKET_MAX_MESSAGE_SIZE,
        websocket_max_frame_size=settings.DAPHNE_WEBSOCKET_MAX_FRAME_SIZE,
    )
    server.run()
    if server.listen_fault:
        raise CommandError(
            f"Can't listen on {host}:{port}: {server.listen_fault}. Choose another --host or --port."
        )
