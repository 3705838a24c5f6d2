"""Gets the database and the static files ready. Several processes may do so at the same moment."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from sevenup.backups import saving

logger = logging.getLogger(__name__)

MIGRATION_LOCK = int.from_bytes(b"sevenup")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "startup.lock"):
            yield
        return
    # Processes that share a database needn't share a disk.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _keep_a_copy() -> None:
    if not saving.holds_a_site(connection):
        return
    try:
        path = saving.new_path("before-upgrade")
        saving.save(path)
    except OSError as fault:
        raise CommandError(f"The database wasn't upgraded, since no copy could be kept: {fault}") from None
    logger.info("Upgrading the database. A copy of it as it was is in %s", path)


def migrate() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite":
                _keep_a_copy()
            call_command("migrate", interactive=False, verbosity=0)


def collect_static_files() -> None:
    """Copies the static files to the data directory.

    Skipped when nothing has changed. Earlier files stay, for pages that are open across an upgrade.
    """
    digest = hashlib.sha256(django.__version__.encode())
    sources = Path(settings.STATICFILES_DIRS[0])
    for path in sorted(sources.rglob("*.*")):
        digest.update(bytes(path.relative_to(sources)) + path.read_bytes())
    stamp = settings.DATA_DIR / "static.stamp"
    with FileLock(settings.DATA_DIR / "static.lock"):
        collected = (settings.STATIC_ROOT / "staticfiles.json").exists()
        if not (collected and stamp.exists() and stamp.read_text() == digest.hexdigest()):
            call_command("collectstatic", interactive=False, verbosity=0)
            stamp.write_text(digest.hexdigest())
