import pytest
from django.contrib.sessions.models import Session
from django.db import transaction

from accounts.models import User
from games.family.services import joining, members
from games.live import admission
from games.live.database import run
from games.play.services import hosting, lobby
from tests.family.families import adopt, ended_game, make_family
from tests.scores.results import finish


async def allow_watchers(code, host, allowed):
    url = "https://call.example/"
    await run(hosting.set_options, code=code, by=host.pk, call_url=url, watchers_allowed=allowed)


def closed_with(code):
    return [{"type": "closed", "code": code}]


@pytest.mark.parametrize("origin", [None, "null", "http://localhost:8001", "http://other.example:8000"])
async def test_another_origin_is_refused(connect, game_code, ada, origin):
    assert not (await connect(game_code, ada, origin=origin)).accepted


async def test_those_turned_away_learn_why_and_nothing_else(connect, game_code, ada, stranger):
    assert (await connect(game_code, stranger)).frames == closed_with(admission.NOT_ALLOWED)
    assert (await connect(game_code)).frames == closed_with(admission.NOT_ALLOWED)
    assert (await connect("nosuchgame", ada)).frames == closed_with(admission.NO_SUCH_GAME)


async def test_a_visitor_to_the_lobby_is_shown_out_at_the_deal(connect, lobby_code, ada, stranger):
    visitor = await connect(lobby_code, stranger)
    await run(lobby.start, code=lobby_code, by=ada.pk)
    assert (await visitor.next("closed"))["code"] == admission.NOT_ALLOWED
    assert visitor.state["phase"] == "lobby"


async def test_watchers_get_reactions_but_no_chat_or_call_and_only_while_allowed(connect, game_code, ada):
    await allow_watchers(game_code, ada, True)
    host = await connect(game_code, ada)
    await host.send("chat", text="before")
    await host.next("talk")
    watchers = [await connect(game_code), await connect(game_code, ada, query="?view=tv")]
    await host.send("chat", text="after")
    await host.send("react", emoji="👏")
    for watcher in watchers:
        assert [said["text"] for said in (await watcher.next("talk"))["messages"]] == ["👏"]
        assert (watcher.state["hand"], watcher.state["call_url"]) == ([], None)
        assert await watcher.refusal("chat", text="hi") == "forbidden"
        assert await watcher.refusal("bid", bid=0, step=0) == "forbidden"
    assert host.state["call_url"] == "https://call.example/"
    await allow_watchers(game_code, ada, False)
    assert (await watchers[0].next("closed"))["code"] == admission.NOT_ALLOWED


ENDINGS = {
    "sign-out": lambda: Session.objects.all().delete(),
    "new password": lambda: User.objects.update(password="changed"),
    "deactivation": lambda: User.objects.update(is_active=False),
}


@pytest.mark.parametrize("ending", ENDINGS)
async def test_an_ended_login_is_closed_on_its_next_move_or_check(live, connect, game_code, ada, ending):
    busy, quiet = await connect(game_code, ada), await connect(game_code, ada)
    await run(ENDINGS[ending])
    assert await busy.refusal("bid", bid=0, step=0) == "forbidden"
    assert (await busy.next("closed"))["code"] == admission.SIGNED_OUT
    await live.sockets.check_sign_ins()
    assert (await quiet.next("closed"))["code"] == admission.SIGNED_OUT


async def test_sockets_are_counted_for_each_user(live, connect, game_code, ada, bo, rate_limits, monkeypatch):
    monkeypatch.setattr(admission, "SOCKETS_PER_USER", 1)
    sockets = [await connect(game_code, ada), await connect(game_code, bo)]
    assert (await connect(game_code, ada)).frames == closed_with(admission.TOO_MANY)
    for socket in sockets:
        await socket.close()
    assert (live.sockets.counts, live.hub.groups) == ({}, {})
    assert (await connect(game_code, ada)).state["you"] == 0


async def test_a_burst_is_refused_and_a_flood_is_closed(connect, game_code, ada, rate_limits, monkeypatch):
    monkeypatch.setattr(admission, "FRAMES_IN_A_BURST", 2)
    monkeypatch.setattr(admission, "FRAMES_A_SECOND", 0)
    socket = await connect(game_code, ada)
    for _ in range(5):
        await socket.send("ping")
    await socket.next("closed")
    assert [frame.get("code") for frame in socket.frames[-6:]] == [None] * 2 + ["rate_limited"] * 3 + [
        admission.TOO_MANY
    ]


async def test_a_socket_on_an_old_game_follows_its_familys_members(connect, live, ada, bo, cy, stranger):
    family = await run(make_family, ada, bo, cy)
    game = await run(transaction.atomic(finish), family, {ada: 9, bo: 5})
    removed, staying = await connect(game.code, cy), await connect(game.code, ada)
    await run(joining.join, code=family.code, user=stranger)
    assert (await connect(game.code, stranger)).state
    await run(
        members.remove, code=family.code, by=ada.pk, member_id=(await run(family.members.get, user=cy)).pk
    )
    assert (await connect(game.code, cy)).frames == closed_with(admission.NOT_ALLOWED)
    await live.hub.beat()
    assert (await removed.next("closed"))["code"] == admission.NOT_ALLOWED
    assert len(await staying.drain("state")) == 1


async def test_a_removed_player_hears_no_more_chat_even_before_the_heartbeat(connect, ada, bo, cy):
    family, code = await run(make_family, ada, bo, cy), await run(ended_game, ada, bo, cy)
    await run(adopt, family, code)
    removed, staying = await connect(code, cy), await connect(code, ada)
    member = await run(family.members.get, user=cy)
    await run(members.remove, code=family.code, by=ada.pk, member_id=member.pk)
    await staying.send("chat", text="Cy has gone")
    await staying.next("talk")
    assert await removed.drain("talk") == []
    assert await removed.refusal("chat", text="No, I haven’t") == "forbidden"
