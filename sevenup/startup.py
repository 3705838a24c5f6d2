"""Gets the database and the static files ready. Several processes may do so at the same moment."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

logger = logging.getLogger(__name__)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    with FileLock(settings.DATA_DIR / "startup.lock"):
        yield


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
