"""How a process that does the bots' thinking begins."""

import multiprocessing
import os
import signal
import threading


def prepare(niceness: int) -> None:
    # Set before NumPy loads. Its arrays here are small, and extra threads would only take the server's core.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process.
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A server that is killed outright can't tidy up after itself."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
