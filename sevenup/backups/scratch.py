"""A private SQLite database, in which a backup is put together or examined."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.utils import ConnectionHandler

from sevenup.environment import SQLITE_FILE
from sevenup.scratch import scratch_folder


@contextmanager
def scratch_database() -> Iterator[tuple[Database, Path]]:
    with scratch_folder() as folder:
        path = folder / SQLITE_FILE
        options = {"init_command": "PRAGMA synchronous=OFF"}
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
        database = ConnectionHandler({"default": config})["default"]
        database.alias = path.parent.name
        connections[database.alias] = database
        try:
            yield database, path
        finally:
            database.close()
            del connections[database.alias]
