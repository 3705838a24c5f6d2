"""Every release must take over the sites in tests/stored/, and whatever is backed up from them."""

import asyncio
import json
import sqlite3
from contextlib import closing

from games.jobs.queue import REPEAT_KEY
from sevenup.backups import archive
from tests.server import ROOT
from tests.system import stores
from tests.system.player import Player
from tests.waiting import eventually, wait_until

STORED = ROOT / "tests" / "stored"
LOBBY, MID_TRICK, FINISHED = "/games/prm53fhq7udb/", "/games/9d3j63ujtrtk/", "/games/72s98574r8g7/"
ADDED_TO_BY_MIGRATIONS = {"django_content_type", "auth_permission", "games_job", "games_recount"}
RENAMED = {"tally": "playerstats", "wishes": "preferences", "gaze": "pagevisit"}
CHANGED_ON_PURPOSE = {
    "games_game": {"version", "step"},  # By a restore.
    "django_content_type": {"model"},  # When a model is renamed.
}


def run(server, *arguments):
    server.launch(*map(str, arguments))
    assert server.wait() == 0, server.output


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def remove_repeating_jobs(database):
    """Returns their names. Each restore queues them anew, so their times differ."""
    with closing(sqlite3.connect(database)) as connection, connection:
        return set(connection.execute("DELETE FROM games_job WHERE key = ? RETURNING name", [REPEAT_KEY]))


def load_dump(server, name="first.sql"):
    server.data_dir.mkdir()
    with closing(sqlite3.connect(server.data_dir / "sevenup.sqlite3")) as connection:
        connection.executescript((STORED / name).read_text(encoding="utf-8"))


def new_type_ids(before, after):
    """A restore gives each content type the id that the site knows it by."""
    sql = "SELECT id, app_label, model FROM django_content_type"
    now = {(app, model): new for new, app, model in query(after, sql)}
    return {old: now[app, RENAMED.get(model, model)] for old, app, model in query(before, sql)}


def rows_of(database, table, columns, type_ids):
    """JSON objects are put in one order, since PostgreSQL reorders their keys."""

    def comparable(column, value):
        if column == ("id" if table == "django_content_type" else "content_type_id"):
            return type_ids.get(value, value)
        is_json = isinstance(value, str) and value.startswith(("{", "["))
        return json.dumps(json.loads(value), sort_keys=True) if is_json else value

    quoted = ", ".join(f'"{column}"' for column in columns)
    return {tuple(map(comparable, columns, row)) for row in query(database, f"SELECT {quoted} FROM {table}")}


def assert_nothing_is_lost(before, after):
    """Compares every row and column of one SQLite file with another, which may have a later schema."""
    type_ids = new_type_ids(before, after)
    for (table,) in query(before, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in ("django_migrations", "sqlite_sequence"):
            columns = {column[1] for column in query(before, f"PRAGMA table_info({table})")}
            kept = columns - CHANGED_ON_PURPOSE.get(table, set())
            was, now = rows_of(before, table, kept, type_ids), rows_of(after, table, kept, {})
            assert was <= now if table in ADDED_TO_BY_MIGRATIONS else was == now, table


async def play_on(url, until):
    async with Player(url) as host:
        await host.sign_in("test-host")
        assert [seat["score"] for seat in (await host.sit(FINISHED))["seats"]] == [89, 87, 93]
        for page in (f"{FINISHED}sheet/", f"{FINISHED}replay/", "/players/test-host/", "/leaderboard/"):
            async with host.http.get(page) as answer:
                assert answer.status == 200

        assert (await host.sit(LOBBY))["phase"] == "lobby"
        await host.post(f"{LOBBY}start/")
        await host.next_state(lambda state: state["round"] == 1)

        state = await host.sit(MID_TRICK)
        assert (state["round"], [play["card"] for play in state["trick"]]) == (3, ["TH", "7D"])
        await host.play_against_bots(until)
        assert until(host.state)

        assert (await host.sit(await host.deal_with_bots()))["round"] == 1


def test_the_stored_database_is_migrated_and_played_on(make_server):
    server = make_server(SEVENUP_BOT_DELAY=0)
    load_dump(server)
    asyncio.run(play_on(server.start().url, lambda state: state["status"] == "finished"))


async def play_on_by_house_rules(url):
    finished, taken_back, pad = "/games/ajwc8ewupux8/", "/games/k86mmbu8b2n8/", "/games/dmrqqb4ea6p9/"
    async with Player(url) as host:
        await host.sign_in("test-host")
        for game, totals in (finished, [10, 11, 5]), (pad, [23, 20, 0]):
            assert [seat["score"] for seat in (await host.sit(game))["seats"]] == totals
        for page, text in (
            (f"{finished}review/", "Luck of the deal"),
            (pad, "Gran"),
            ("/players/test-host/", "23"),
        ):
            async with host.http.get(page) as answer:
                assert text in await answer.text()
        state = await host.sit(taken_back)
        assert (state["hand"], state["trump"], state["take_back"]["status"]) == (["4D", "7S"], "S", "granted")
        await host.play_against_bots(until=lambda state: state["status"] == "finished")
        assert host.state["round"] == 2


def test_stored_house_rules_take_backs_reviews_and_pads_open(make_server):
    server = make_server(SEVENUP_BOT_DELAY=0)
    load_dump(server, "second.sql")
    asyncio.run(play_on_by_house_rules(server.start().url))


async def play_on_in_the_family(url):
    room, mid_trick = "/families/dusauhf4txad/", "/games/ryxhsfyg3c7k/"
    async with Player(url) as host:
        await host.sign_in("test-host")
        for page, text in (room, "The Test family"), (f"{room}seasons/2019/", "Grandpa"):
            async with host.http.get(page) as answer:
                assert text in await answer.text()
        state = await host.sit(mid_trick)
        assert (state["round"], [play["card"] for play in state["trick"]]) == (2, ["6S"])
        async with host.http.get(state["seats"][0]["face"]["picture"]) as photo:
            assert photo.content_type == "image/jpeg"
        await host.play_against_bots(until=lambda state: state["status"] == "finished")
        assert host.state["round"] == 3


def test_the_stored_family_is_migrated_and_played_on(make_server):
    server = make_server(SEVENUP_BOT_DELAY=0)
    load_dump(server, "third.sql")
    asyncio.run(play_on_in_the_family(server.start().url))
    assert server.stop() == 0
    assert "Traceback" not in server.output


async def play_on_as_the_guest(url):
    async with Player(url) as gran:
        gran.http.cookie_jar.update_cookies({"sessionid": "gayp9s25crrl92tyvo8yae040b4wskxu"})
        async with gran.http.get("/families/2m3qe54rq9tq/") as room:
            assert "The Split family" in await room.text()
        state = await gran.sit("/games/pjhrcnwfpb3p/")
        assert (state["round"], len(state["trick"]), state["you"]) == (2, 1, 2)


def test_the_second_releases_site_is_upgraded_with_its_sign_ins_and_backs_itself_up(make_server):
    server = make_server(SEVENUP_SECRET_KEY="the fourth stored site")
    load_dump(server, "fourth.sql")
    database = server.data_dir / "sevenup.sqlite3"
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE django_session SET expire_date = '2999-01-01'")
        connection.execute("DELETE FROM games_job WHERE key != 'asked for'")
        connection.execute("UPDATE games_job SET due_at = '2020-01-01', changed_at = '2020-01-01'")
    asyncio.run(play_on_as_the_guest(server.start().url))

    def is_backed_up():
        waiting = query(database, "SELECT error FROM games_job WHERE key = 'asked for'")
        assert waiting in ([], [("",)])
        return not waiting

    wait_until(is_backed_up)
    assert len(list(server.data_dir.glob("backups/daily-*.backup"))) == 1
    assert server.stop() == 0
    assert "Traceback" not in server.output


def test_postgresql_loses_nothing_in_an_upgrade_or_a_restore(make_server, tmp_path):
    def assert_it_holds(stored):
        run(site, "backup", tmp_path / stored.name)
        archive.unpack(stored, tmp_path / "before")
        archive.unpack(tmp_path / stored.name, tmp_path / "after")
        assert_nothing_is_lost(tmp_path / "before", tmp_path / "after")

    with stores.postgres() as url:
        site = make_server(DATABASE_URL=url)
        run(
            site,
            "shell",
            "--command",
            "from tests.system.earlier_site import load; load('every-state.backup')",
        )
        run(site, "migrate")
        assert_it_holds(STORED / "every-state.backup")

        run(site, "flush", "--no-input")
        run(site, "restore", "--no-input", STORED / "third.backup")
        assert_it_holds(STORED / "third.backup")


def test_the_stored_backup_moves_to_postgresql_and_back_and_is_played_on(make_server, tmp_path):
    direct, returned = make_server("direct"), make_server("returned")
    direct.prepare_database()
    returned.prepare_database()
    run(direct, "restore", "--no-input", STORED / "first.backup")
    run(direct, "backup", tmp_path / "from-sqlite")
    with stores.postgres() as url:
        moved = make_server("moved", DATABASE_URL=url, SEVENUP_BOT_DELAY=0)
        run(moved, "restore", "--no-input", tmp_path / "from-sqlite")
        run(moved, "backup", tmp_path / "from-postgresql")
        asyncio.run(play_on(moved.start().url, lambda state: state["round"] == 4))
        asyncio.run(restore_under_a_player(moved.url, make_server("moved", DATABASE_URL=url), tmp_path))
        moved.stop()
    run(returned, "restore", "--no-input", tmp_path / "from-postgresql")

    before, after = (server.data_dir / "sevenup.sqlite3" for server in (direct, returned))
    assert remove_repeating_jobs(before) == remove_repeating_jobs(after) != set()
    assert_nothing_is_lost(before, after)


async def restore_under_a_player(url, commands, folder):
    async with Player(url) as player:
        await player.sign_up("test-newcomer")
        await player.sit(await player.deal_with_bots())
        await player.play_against_bots(until=lambda state: True)
        saved = player.state
        await asyncio.to_thread(run, commands, "backup", folder / "live")
        await player.play_against_bots(until=lambda state: state["round"] == 3)
        latest = player.state

        await asyncio.to_thread(run, commands, "restore", "--no-input", folder / "live")
        restored = await player.next_state(lambda state: state["round"] == 1)
        assert restored["version"] > latest["version"]
        assert restored["step"] > latest["step"]
        assert restored | {"version": 0, "step": 0} == saved | {"version": 0, "step": 0}
        await player.play_against_bots(until=lambda state: state["round"] == 2)


def test_an_older_site_is_copied_before_migrating_and_the_copy_restores_live(make_server, tmp_path):
    server, commands = make_server(SEVENUP_BOT_DELAY=0), make_server()
    load_dump(server)
    run(commands, "migrate", "games", "0001")
    server.start()
    [copy] = (server.data_dir / "backups").iterdir()
    assert str(copy) in server.output
    archive.unpack(copy, tmp_path / "copy")
    assert query(tmp_path / "copy", "SELECT name FROM django_migrations WHERE app = 'games'") == [
        ("0001_initial",)
    ]

    asyncio.run(restore_under_a_player(server.url, commands, tmp_path))
    run(commands, "restore", "--no-input", copy)
    assert query(server.data_dir / "sevenup.sqlite3", "SELECT count(*) FROM games_game") == [(3,)]


async def wait_for_the_review(url):
    async def is_shown():
        async with host.http.get("/games/ajwc8ewupux8/review/") as page:
            return "Luck of the deal" in await page.text()

    async with Player(url) as host:
        await host.sign_in("test-host")
        await eventually(is_shown)


def test_a_review_that_the_release_had_queued_is_carried_on(make_server):
    server = make_server()
    load_dump(server, "second.sql")
    database = server.data_dir / "sevenup.sqlite3"
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE games_review SET rounds = '[]', due_at = '2025-01-01 00:00:00'")
    run(server, "migrate")
    assert query(database, "SELECT key FROM games_job WHERE name = 'review'") == [("ajwc8ewupux8",)]
    asyncio.run(wait_for_the_review(server.start().url))
    assert server.stop() == 0
    assert "Traceback" not in server.output
