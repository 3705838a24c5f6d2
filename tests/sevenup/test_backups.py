import gzip
import hashlib
import os
import random
import sqlite3
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from io import StringIO

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import Device, SignInLink, User
from accounts.services import devices, links
from games import jobs
from games.jobs import queue
from games.models import Game, Job, Message
from games.table import cache, changes
from games.table.reading import read_table
from sevenup.backups import archive, rows
from tests.accounts.visits import browser, who
from tests.factories import UserFactory
from tests.helpers import gather, move
from tests.pad.sheets import fill, start_pad
from tests.scores.old_games import bring_in, totals_only, with_rounds, write
from tests.server import PATIENCE

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def command(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def backup(game_code, tmp_path):
    command("backup", tmp_path / "site.backup")
    return tmp_path / "site.backup"


def edit_bytes(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def edit_database(sql):
    def edit(path):
        inside = path.with_suffix(".inside")
        archive.unpack(path, inside)
        with closing(sqlite3.connect(inside)) as connection:
            connection.executescript(sql)
        archive.pack(inside, path)

    return edit


def test_a_bad_file_is_refused_with_the_cause_and_nothing_is_touched(backup, game_code, tmp_path):
    good, table = backup.read_bytes(), move(cache.get_table(game_code))
    for spoil, cause in [
        (edit_bytes(lambda data: b""), "isn't a 7-Up backup"),
        (edit_bytes(lambda data: b"SQLite format 3\0" + data), "isn't a 7-Up backup"),
        (edit_bytes(lambda data: data[:-1]), "cut short"),
        (edit_bytes(lambda data: data[:30]), "cut short"),
        (edit_bytes(lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:]), "checksum"),
        (edit_bytes(lambda data: data.replace(b"format 1", b"format 2", 1)), "newer release"),
        (
            edit_database("INSERT INTO django_migrations VALUES (999, 'games', '9999_x', '2030-01-01')"),
            "newer",
        ),
        (edit_database("DELETE FROM games_game"), "is damaged"),
        (edit_database("DROP TABLE games_message"), "lacks the table games_message"),
        (edit_database("ALTER TABLE games_message DROP COLUMN text"), "lacks the column text"),
        (edit_database("DROP TABLE django_migrations"), "holds no 7-Up site"),
        (lambda path: archive.pack(path, path), "is damaged"),
        (lambda path: path.unlink(), "No such file"),
    ]:
        backup.write_bytes(good)
        spoil(backup)
        with pytest.raises(CommandError, match=cause):
            command("restore", "--no-input", backup)
    assert read_table(game_code).version == table.version
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("pages", "cause"), [(None, "isn't a database"), (250_000, "would unpack to 1,024 MB"), (2, "holds more")]
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_early(tmp_path, pages, cause):
    bomb, unpacked = tmp_path / "bomb", tmp_path / "unpacked"
    header = struct.pack(">16sH10xI", b"SQLite format 3", 4096, pages) if pages else b""
    packed = gzip.compress(header) + gzip.compress(bytes(1_000_000)) * 1024
    bomb.write_bytes(b"7-Up backup, format 1\n%s\n%s" % (hashlib.sha256(packed).hexdigest().encode(), packed))
    with pytest.raises(archive.BackupError, match=cause):
        archive.unpack(bomb, unpacked)
    assert unpacked.stat().st_size < 10_000


def test_a_restore_brings_back_the_jobs_that_were_under_way(game_code, tmp_path):
    jobs.enqueue("tidy")
    queue.claim(["tidy"])
    command("backup", tmp_path / "site.backup")
    Job.objects.all().delete()
    command("restore", "--no-input", tmp_path / "site.backup")
    assert jobs.run_due("tidy") == 1


def test_a_restore_brings_back_old_games_as_they_were(ada, tmp_path):
    ten = [ada, *"ABCDEFGHI"]
    games = bring_in(
        ada, with_rounds(ten, random.Random(1), sits_out=0.3), totals_only(dict.fromkeys(ten, 7))
    )
    before = [read_table(game.code) for game in games]
    hidden = write(ada, totals_only(dict.fromkeys(ten, 8))).get().code
    command("backup", tmp_path / "site.backup")
    Game.objects.all().delete()
    command("restore", "--no-input", tmp_path / "site.backup")
    for table in before:
        restored = read_table(table.code)
        assert (restored.kind, restored.sheet, restored.totals) == (table.kind, table.sheet, table.totals)
    assert Game.objects.get(code=hidden).status == Game.Status.HIDDEN


def test_a_backup_needs_no_lock_that_a_move_holds(game_code, tmp_path):
    def back_up():
        try:
            command("backup", tmp_path / "site.backup")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as elsewhere, changes.locked(game_code) as table:
        move(table)
        elsewhere.submit(back_up).result(timeout=PATIENCE)
    assert "is sound" in command("restore", "--check", tmp_path / "site.backup")


def test_a_backup_is_private_and_never_overwrites(backup, tmp_path):
    assert os.name == "nt" or backup.stat().st_mode & 0o777 == 0o600
    with pytest.raises(CommandError, match="already exists"):
        command("backup", backup)
    with pytest.raises(CommandError, match="no folder"):
        command("backup", tmp_path / "missing" / "site.backup")
    assert command("backup") != command("backup")


def test_restore_asks_first_and_its_safety_copy_undoes_it(backup, monkeypatch, tmp_path):
    later = User.objects.filter(pk=UserFactory().pk)
    assert "Accounts: 3. Games: 1." in command("restore", "--check", backup)
    for typed, cause in [("no\n", "wasn't yes"), ("", "--no-input")]:
        monkeypatch.setattr("sys.stdin", StringIO(typed))
        with pytest.raises(CommandError, match=cause):
            command("restore", backup)
    assert later.exists()
    monkeypatch.setattr("sys.stdin", StringIO("yes\n"))
    command("restore", backup)
    assert not later.exists()
    command("restore", "--no-input", *(tmp_path / "backups").iterdir())
    assert later.exists()


def test_a_restore_that_fails_part_way_changes_nothing(backup, game_code, monkeypatch):
    table, copy = move(cache.get_table(game_code)), rows.copy

    def fill_the_disk(model, source, target, *rest):
        if model is Message and target.alias == "default":
            raise OSError("No space left on device")
        copy(model, source, target, *rest)

    monkeypatch.setattr(rows, "copy", fill_the_disk)
    with pytest.raises(CommandError, match="Nothing was restored"):
        command("restore", "--no-input", backup)
    stored = read_table(game_code)
    assert (stored.version, stored.round) == (table.version, table.round)


def test_no_id_or_sign_in_link_is_used_twice(ada, tmp_path):
    links.make_setup_token()
    assert SignInLink.objects.exists()
    command("backup", tmp_path / "site.backup")
    user, game = UserFactory(), cache.get_table(gather(ada))
    command("restore", "--no-input", tmp_path / "site.backup")
    assert UserFactory().pk > user.pk
    assert cache.get_table(gather(ada)).id > game.id
    assert not SignInLink.objects.exists()


def test_another_sites_game_never_takes_the_id_of_a_live_one(backup, game_code):
    live = cache.get_table(game_code)
    edit_database("UPDATE games_game SET code = 'elsewhere'")(backup)
    command("restore", "--no-input", backup)
    restored = cache.get_table("elsewhere")
    assert restored.id != live.id
    assert (restored.seats, restored.round) == (live.seats, live.round)
    command("restore", "--no-input", backup)
    assert Game.objects.get().pk == restored.id


def test_another_sites_log_takes_the_ids_that_running_servers_know(staff, ada, tmp_path):
    LogEntry.objects.log_actions(staff.pk, [ada], CHANGE)
    command("backup", backup := tmp_path / "site.backup")
    edit_database(
        "UPDATE django_content_type SET id = id + 1000;"
        "UPDATE auth_permission SET content_type_id = content_type_id + 1000;"
        "UPDATE django_admin_log SET content_type_id = content_type_id + 1000;"
    )(backup)
    command("restore", "--no-input", backup)
    LogEntry.objects.log_actions(staff.pk, [ada], CHANGE)
    assert [entry.get_edited_object() for entry in LogEntry.objects.all()] == [ada, ada]


def test_another_key_is_pointed_out_for_a_backup_that_holds_none(client, ada, settings, tmp_path):
    client.force_login(ada)
    command("backup", tmp_path / "site.backup")
    edit_database("DROP TABLE backup_secret_key")(tmp_path / "site.backup")
    assert "secret key" not in command("restore", "--check", tmp_path / "site.backup")
    settings.SECRET_KEY = "another"
    assert "another secret key" in command("restore", "--check", tmp_path / "site.backup")


def lose_everything():
    call_command("flush", interactive=False)


def test_sign_ins_work_on_a_site_that_has_another_key(ada, bo, settings, tmp_path):
    gran = User.objects.create_guest(name="Gran", invited_by_id=ada.pk)
    browsers = [browser(user) for user in (ada, gran, bo)]
    bo.set_password("so that his phone is signed out")
    bo.save()
    command("backup", tmp_path / "site.backup")
    lose_everything()
    settings.SECRET_KEY = "another"
    assert "leave that as it is" in command("restore", "--no-input", tmp_path / "site.backup")
    assert [who(each) for each in browsers] == [ada, gran, None]


def test_a_guest_who_visits_before_the_restore_is_known_after_it(ada, tmp_path):
    gran = User.objects.create_guest(name="Gran", invited_by_id=ada.pk)
    tablet = browser(gran)
    tablet.get("/")
    command("backup", tmp_path / "site.backup")
    lose_everything()
    for page in ("/", "/accounts/login/", "/"):
        assert tablet.get(page).wsgi_request.user.is_anonymous
    command("restore", "--no-input", tmp_path / "site.backup")
    assert tablet.get("/").wsgi_request.user == gran


def test_sign_ins_that_were_ended_since_stay_ended(ada, bo, cy, tmp_path):
    tablet, lost_phone, library, bos, cys = (browser(user) for user in (ada, ada, ada, bo, cy))
    command("backup", tmp_path / "site.backup")
    devices.sign_out(Device.objects.get(session=lost_phone.session.session_key))
    copied = library.cookies["sessionid"].value
    library.post("/accounts/logout/")
    library.cookies["sessionid"] = copied
    bo.set_password("so that his phone is signed out")
    bo.save()
    User.objects.filter(pk=cy.pk).update(is_active=False)
    for _over_the_site_and_then_over_nothing in range(2):
        command("restore", "--no-input", tmp_path / "site.backup")
        assert [who(each) for each in (tablet, lost_phone, library, bos, cys)] == [ada, *[None] * 4]
        lose_everything()


def test_a_restore_does_not_undo_a_change_of_key(ada, settings, tmp_path):
    phone = browser(ada)
    command("backup", tmp_path / "site.backup")
    settings.SECRET_KEY = "changed to sign everyone out"
    command("restore", "--no-input", tmp_path / "site.backup")
    assert who(phone) is None


def test_undoing_a_restore_brings_back_the_later_sign_ins(backup, ada, tmp_path):
    phone = browser(ada)
    command("restore", "--no-input", backup)
    command("restore", "--no-input", *(tmp_path / "backups").iterdir())
    assert who(phone) == ada


def test_a_score_pad_comes_back_with_its_date_and_invitations(ada, bo, tmp_path):
    code = fill(start_pad(ada, ada, bo, "Gran", day=date(1987, 12, 25)))
    command("backup", tmp_path / "site.backup")
    Game.objects.all().delete()
    command("restore", "--no-input", tmp_path / "site.backup")
    assert (Game.objects.get().played_on, bo.invitations.count()) == (date(1987, 12, 25), 1)
    assert read_table(code).totals == (23, 20, 0)
