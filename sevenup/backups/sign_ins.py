"""Carries sign-ins through a restore: those in the backup work again, unless they were ended since.

A sign-in is signed with the site's secret key, so a backup holds the key. A screen that was removed since
stays removed too.
"""

import hashlib
import logging
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from games.screens.models import Screen
from sevenup import environment

logger = logging.getLogger(__name__)

KEY_TABLE = "backup_secret_key"
ENDED_FOLDER = "ended_sign_ins"

Data = dict[str, Any]


def add_key(database: Path) -> None:
    """Writes the site's key into a backup's database, in a table that earlier releases pass over."""
    with closing(sqlite3.connect(database)) as backup, backup:
        backup.execute("PRAGMA synchronous=OFF")
        backup.execute(f"DROP TABLE IF EXISTS {KEY_TABLE}")  # A site may have been unpacked by hand.
        backup.execute(f"CREATE TABLE {KEY_TABLE} AS SELECT ? AS key", [settings.SECRET_KEY])


def key_in(backup: Database) -> str | None:
    """The backup's secret key. Those of earlier releases have none."""
    if KEY_TABLE not in backup.introspection.table_names():
        return None
    with backup.cursor() as cursor:
        key: str | None = cursor.execute(f"SELECT max(key) FROM {KEY_TABLE}").fetchone()[0]
    return key


def use_key(key: str) -> None:
    """Makes this the site's secret key, in this process and from now on."""
    environment.replace_secret_key(settings.DATA_DIR, key)
    settings.SECRET_KEY = key
    # Or a sign-in's cookie would have one name until the next start, and another afterwards.
    settings.COOKIE_PREFIX = environment.cookie_prefix(key)


def fit_the_key(database: Database) -> bool:
    """Whether the database's latest sign-in, if it has one, was signed with this site's secret key."""
    latest = Session.objects.using(database.alias).order_by("expire_date").last()
    return latest is None or _read(latest, settings.SECRET_KEY) is not None


def note_sign_out(instance: Session, **kwargs: object) -> None:
    """Notes that a sign-in has ended. It receives `post_delete`, since Django deletes sessions too."""
    if instance.expire_date > timezone.now() and _read(instance, settings.SECRET_KEY):
        transaction.on_commit(partial(_note_ended, instance.session_key))


def note_unpairing(instance: Screen, **kwargs: object) -> None:
    if instance.paired_at:
        transaction.on_commit(partial(_note_ended, instance.pairing_name))


def before_restore() -> set[str]:
    """Notes the site's sign-ins that a new password, a deactivation or a deletion has ended.

    Returns those that a change of key has ended. Putting that key back undoes it, so they get no note.
    """
    ended_by_key = set()
    for session in _unexpired():
        data = _read(session, settings.SECRET_KEY)
        if data is None:
            ended_by_key.add(session.session_key)
        elif SESSION_KEY in data and not _user_of(data, settings.SECRET_KEY):
            _note_ended(session.session_key)
    return ended_by_key


def after_restore(*, backups_key: str | None, ended_by_key: set[str]) -> None:
    """Deletes the restored sign-ins that were ended since, and signs the rest with this site's key."""
    for screen in Screen.objects.exclude(member=None):
        if _ended_file(screen.pairing_name).exists():
            screen.delete()
    for session in _unexpired():
        if _ended_file(session.session_key).exists():
            session.delete()
        elif backups_key and backups_key != settings.SECRET_KEY and session.session_key not in ended_by_key:
            data = _read(session, backups_key)
            if data and (user := _user_of(data, backups_key)):
                data[HASH_SESSION_KEY] = user.get_session_auth_hash()
                session.session_data = SessionStore().encode(data)
                session.save(update_fields=["session_data"])


def _unexpired() -> QuerySet[Session]:
    return Session.objects.filter(expire_date__gt=timezone.now())


def _read(session: Session, key: str) -> Data | None:
    """What the session holds, or None if another key signed it."""
    try:
        data: Data = signing.loads(session.session_data, key=key, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return None
    return data


def _user_of(data: Data, key: str) -> User | None:
    """Whom the session signs in, if it still does."""
    user = User.objects.filter(pk=data.get(SESSION_KEY, 0), is_active=True).first()
    return user if user and user._get_session_auth_hash(secret=key) == data.get(HASH_SESSION_KEY) else None


def _ended_file(session_key: str) -> Path:
    """An empty file that says that this sign-in has ended. It outlasts the loss of the database."""
    return Path(settings.DATA_DIR, ENDED_FOLDER, hashlib.sha256(session_key.encode()).hexdigest())


def _note_ended(session_key: str) -> None:
    try:
        _ended_file(session_key).parent.mkdir(exist_ok=True)
        _ended_file(session_key).touch()
    except OSError as fault:  # The sign-out itself has been stored.
        logger.error("A sign-out couldn't be noted, so a restore may undo it: %s", fault)
