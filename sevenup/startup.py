"""Gets the database and the static files ready. Several processes may do so at the same moment."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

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


def migrate() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def collect_static_files() -> None:
    """Skipped when nothing has changed. Earlier files stay, for pages that are open across an upgrade."""
    digest = hashlib.sha256(django.__version__.encode())
    for path in sorted(Path(settings.STATICFILES_DIRS[0]).rglob("*.*")):
        digest.update(path.name.encode() + path.read_bytes())
    stamp = settings.DATA_DIR / "static.stamp"
    with FileLock(settings.DATA_DIR / "static.lock"):
        collected = (settings.STATIC_ROOT / "staticfiles.json").exists()
        if not (collected and stamp.exists() and stamp.read_text() == digest.hexdigest()):
            call_command("collectstatic", interactive=False, verbosity=0)
            stamp.write_text(digest.hexdigest())
