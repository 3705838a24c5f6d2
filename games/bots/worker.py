"""How a process that does the bots' thinking begins."""

import multiprocessing
import os
import signal
import threading
from multiprocessing.pool import Pool

LOWEST_PRIORITY = 19


def prepare(niceness: int) -> None:
    # Set before NumPy loads. Its arrays here are small, and extra threads would only take the server's core.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process.
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def at_lowest_priority() -> Pool:
    """One process, for thinking that nobody at a table waits for. It ends with the `with` block."""
    # Spawned, because a fork would copy the server's sockets and locks.
    return multiprocessing.get_context("spawn").Pool(1, prepare, (LOWEST_PRIORITY,))


def _end_with_parent() -> None:
    """A server that is killed outright can't tidy up after itself."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
