"""Runs heavy Python in a process of its own. On a thread it would take the interpreter from the tables."""

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import django
from django.utils.module_loading import import_string

from games.bots import worker

T = TypeVar("T")


def run(function: Callable[..., T], *arguments: str) -> T:
    """Calls a module's function in a new process that has Django set up, and waits for what it returns."""
    path = f"{function.__module__}.{function.__name__}"
    # Spawned, because a fork would copy the server's sockets and locks.
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_call, args=[path, arguments, sender], daemon=True)
    with sender:
        process.start()
    with receiver, suppress(EOFError):  # If it dies first, its status says so.
        result: T = receiver.recv()
    process.join()
    if process.exitcode:
        raise ChildProcessError(f"{path} ended with status {process.exitcode}. The server's log says why.")
    return result


def _call(path: str, arguments: tuple[str, ...], sender: Any) -> None:
    worker.prepare(niceness=0)  # It may take the write lock, and mustn't be starved while it has it.
    django.setup()
    sender.send(import_string(path)(*arguments))
