"""Runs heavy Python in a process of its own. On a thread it would take the interpreter from the tables."""

import gc
import multiprocessing
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import django
from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string

from games.bots import worker

T = TypeVar("T")

KEPT_SECONDS = 180


class _Helper:
    """A process that has Django set up, and makes calls until its pipe is closed."""

    def __init__(self) -> None:
        # Spawned, because a fork would copy the server's sockets and locks.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=[far_end], daemon=True)
        with far_end:
            self.process.start()

    def call(self, path: str, arguments: tuple[str, ...]) -> Any:
        try:
            self.pipe.send((path, arguments))
            return self.pipe.recv()
        except (EOFError, ConnectionError):
            self.end()
            status = self.process.exitcode
            raise ChildProcessError(
                f"{path} ended with status {status}. The server's log says why."
            ) from None

    def end(self) -> None:
        self.pipe.close()
        self.process.join()


_kept: list[tuple[_Helper, threading.Timer]] = []  # One at most.
_keeping = threading.Lock()


def run(function: Callable[..., T], *arguments: str, keep: bool = False) -> T:
    """Calls a module's function in another process, and waits for what it returns.

    Starting one takes about a second. With `keep`, it stays for a few minutes to serve the next call.
    """
    if multiprocessing.current_process().daemon:  # This is such a process already.
        return function(*arguments)
    helper = _take_kept() or _Helper()
    result: T = helper.call(f"{function.__module__}.{function.__name__}", arguments)
    if not (keep and _keep(helper)):
        helper.end()
    return result


def _keep(helper: _Helper) -> bool:
    with _keeping:
        if _kept:
            return False
        timer = threading.Timer(KEPT_SECONDS, _end_kept)
        timer.daemon = True
        _kept.append((helper, timer))
        timer.start()
        return True


def _take_kept() -> _Helper | None:
    with _keeping:
        if not _kept:
            return None
        helper, timer = _kept.pop()
    timer.cancel()
    return helper if helper.process.is_alive() else None


def _end_kept() -> None:
    if helper := _take_kept():
        helper.end()


def _set_up_django() -> None:
    """Someone is waiting, and these two savings nearly halve the time that it takes."""
    settings.INSTALLED_APPS = [app for app in settings.INSTALLED_APPS if app != "daphne"]
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()


def _serve(pipe: Any) -> None:
    worker.prepare(niceness=0)  # It may take the write lock, and mustn't be starved while it has it.
    _set_up_django()
    while True:
        try:
            path, arguments = pipe.recv()
        except EOFError:
            return
        pipe.send(import_string(path)(*arguments))
        connections.close_all()
