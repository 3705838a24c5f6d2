"""Checks a backup, and puts it in the site's place under servers that may be running."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.loader import MigrationLoader
from django.db.models import Max
from django.db.models.functions import Greatest

from accounts.models import SignInLink, User
from games.jobs import queue
from games.models import Game
from sevenup.backups import archive, rows, saving, sign_ins, upgrading
from sevenup.backups.archive import BackupError, scratch_database
from sevenup.helpers import processes

SECONDS_TO_MIGRATE = 3600


@contextmanager
def checked(path: Path) -> Iterator[Database]:
    """The backup as a sound database with this release's tables. The site is not touched."""
    with verified(path) as backup:
        loader = MigrationLoader(backup)
        if set(loader.graph.nodes) - set(loader.applied_migrations):
            backup.close()
            _migrate(Path(backup.settings_dict["NAME"]).parent)
        yield backup


@contextmanager
def verified(path: Path) -> Iterator[Database]:
    """The backup as a sound database, with the tables of the release that made it."""
    with scratch_database() as (backup, file):
        archive.unpack(path, file)
        try:
            if not saving.holds_a_site(backup):
                raise BackupError(f"{path} holds no 7-Up site.")
            loader = MigrationLoader(backup)
            if unknown := saving.unknown_migrations(loader):
                raise BackupError(
                    f"{path} was made by a newer release of 7-Up ({unknown[0]}). Upgrade first."
                )
            _require_every_column(backup, loader)
            with backup.cursor() as cursor:
                if (verdict := cursor.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise DatabaseError(verdict)
            backup.check_constraints()
        except DatabaseError as fault:
            raise BackupError(f"The database in {path} is damaged: {fault}") from None
        yield backup


def _require_every_column(backup: Database, loader: MigrationLoader) -> None:
    """Raises DatabaseError if the backup lacks a table or a column that its own migrations make."""
    names = backup.introspection.table_names()
    for table in saving.stored_tables(loader):
        name = table._meta.db_table
        if name not in names:
            raise DatabaseError(f"it lacks the table {name}.")
        with backup.cursor() as cursor:
            found = {column.name for column in backup.introspection.get_table_description(cursor, name)}
        for field in table._meta.local_concrete_fields:
            if field.column not in found:
                raise DatabaseError(f"its table {name} lacks the column {field.column}.")


def _migrate(data_dir: Path) -> None:
    """Brings the database in this folder up to this release.

    It uses a process that knows no other database, so that no data migration can reach the site's.
    """
    environment = {
        "DJANGO_SETTINGS_MODULE": "sevenup.settings",
        "SEVENUP_DATA_DIR": str(data_dir),
        "DATABASE_URL": "",
    }
    with processes.Worker(django=True, environment=environment) as worker:
        try:
            worker.call(SECONDS_TO_MIGRATE, call_command, "migrate", interactive=False, verbosity=0)
        except Exception as fault:  # A migration may raise anything.
            raise BackupError(f"The backup can't be brought up to this release: {fault!r}") from fault


def replace_site(backup: Database) -> Path | None:
    """Puts the backup in the site's place.

    All or nothing. Returns the safety copy, unless there was nothing to keep.
    """
    upgrading.upgrade()
    site, tables, safety_copy = connections["default"], rows.tables_of(apps), None
    # SQLite is far quicker without its checks of foreign keys, which the backup has passed.
    with site.constraint_checks_disabled(), transaction.atomic():
        rows.lock(site, tables, "ACCESS EXCLUSIVE")
        if User.objects.exists() or Game.objects.exists():
            safety_copy = saving.new_path("before-restore")
            saving.save(safety_copy)
        ended_by_key = sign_ins.before_restore()
        fresh = _unused_version(site, backup)
        # Running servers group sockets by game id, and Django caches the ids that the admin's log refers to.
        new_ids: rows.Renumbering = {
            Game: _new_ids(Game, ["code"], site, backup),
            ContentType: _new_ids(ContentType, ["app_label", "model"], site, backup),
        }
        rows.empty(site, tables)
        for table in tables:
            rows.copy(table, backup, site, new_ids)
        Game.objects.update(version=fresh, step=fresh)
        SignInLink.objects.all().delete()  # Any of them may have had its one use since.
        sign_ins.after_restore(backups_key=sign_ins.key_in(backup), ended_by_key=ended_by_key)
        queue.reset_after_restore()
        queue.schedule_repeats()  # Or the site would seem to have no daily backup coming.
    return safety_copy


def _unused_version(*databases: Database) -> int:
    """A version, and step, higher than any game has had.

    Servers and pages ignore a version that they have passed, and a step must never mean two things. The clock
    covers what no database knows any more: a deleted game, or a page left open on a lost site.
    """
    highest = Max(Greatest("version", "step"), default=0)
    stored = [Game.objects.using(database.alias).aggregate(top=highest)["top"] for database in databases]
    return int(max(*stored, time.time() * 1000)) + 1


def _new_ids(table: rows.ModelClass, key: list[str], site: Database, backup: Database) -> dict[int, int]:
    """New ids for the backup's rows, so that no id comes to mean another row than it does on the site.

    Two rows are the same if the fields in `key` are.
    """

    def ids_in(database: Database) -> dict[tuple[object, ...], int]:
        found = table._base_manager.using(database.alias).order_by("pk").values_list("pk", *key)
        return {row[1:]: row[0] for row in found}

    live = ids_in(site)
    taken = set(live.values())
    unused = count(max(rows.last_id(site, table), rows.last_id(backup, table)) + 1)
    return {
        pk: live.get(name) or next(unused)
        for name, pk in ids_in(backup).items()
        if name in live or pk in taken
    }
