"""Makes an export's file. It only reads the database, and a large one gets a process of its own."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

import msgspec
from django.db import connection
from django.utils.translation import gettext as _

from games.services import apart
from games.sheets.export.files import FORMATS
from games.sheets.export.rows import games_as_rows
from games.sheets.export.selection import Selection
from sevenup import limits
from sevenup.scratch import scratch_folder

MOST_GAMES_ON_A_THREAD = 50
SECONDS_TO_WAIT = 60  # For the large export before this one.
NICENESS = 10
BLOCK = 256 * 1024

_one_large_export = threading.Lock()


def pieces(selection: Selection, extension: str) -> Iterator[bytes]:
    """The file's bytes. `extension` is one of FORMATS."""
    with scratch_folder() as folder:
        path = folder / f"games.{extension}"
        is_large = selection.game_ids()[MOST_GAMES_ON_A_THREAD:].exists()
        if is_large and not connection.in_atomic_block:  # No other process could see an open transaction.
            _write_apart(path, selection)
        else:
            write(path, selection)
        with path.open("rb") as file:
            while block := file.read(BLOCK):
                yield block


def write(path: Path, selection: Selection) -> None:
    FORMATS[path.suffix.removeprefix(".")].write(games_as_rows(selection), path)


def _write_apart(path: Path, selection: Selection) -> None:
    connection.close()  # Or the wait would keep one from the pool.
    if not _one_large_export.acquire(timeout=SECONDS_TO_WAIT):
        raise limits.RateLimited(_("The site is busy with other exports. Try again in a few minutes."))
    try:
        apart.run(_write_nicely, str(path), msgspec.json.encode(selection).decode())
    finally:
        _one_large_export.release()


def _write_nicely(path: str, selection: str) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    write(Path(path), msgspec.json.decode(selection, type=Selection))
