"""What the room and a slow game's own pages show, and to whom."""

import html
import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.slow.services import opening
from games.table.cache import get_table
from tests.accounts.sharing import share
from tests.accounts.visits import browser
from tests.family.families import make_family
from tests.slow.games import play_out, play_visit, slow_game, slow_lobby, visit_of


@pytest.fixture
def family(ada, bo, cy):
    return make_family(ada, bo, cy)


def test_the_room_says_your_turn_only_to_those_who_are_awaited(family, ada, bo, cy):
    code = slow_game(family, ada, bo, bots=1)
    play_visit(code, ada)
    pages = {user: browser(user).get(family.get_absolute_url()).text for user in (ada, bo, cy)}
    moves = len(visit_of(code, bo).turns)
    assert "Slow game: your turn" in pages[bo]
    assert f'data-moves="{moves}"' in pages[bo]
    for user in ada, cy:
        assert "your turn" not in pages[user].lower()
        assert f"/games/{code}/" in pages[user]


def test_one_waiting_game_comes_before_play_and_the_others_after(family, ada, bo):
    first, second = (f'href="/games/{slow_game(family, ada, bo, bots=1)}/"' for _ in range(2))
    above, below = browser(ada).get(family.get_absolute_url()).text.split('id="play"')
    assert (first in above, second in above) == (True, False)
    assert (first in below, second in below) == (False, True)


def test_an_open_game_takes_the_place_of_the_rooms_offer_of_one(family, ada, bo):
    def is_offered():
        return (
            "hidden"
            not in re.search(r'id="new-slow"[^>]*', browser(ada).get(family.get_absolute_url()).text)[0]
        )

    assert is_offered()
    slow_lobby(family, bo)
    assert not is_offered()


def test_a_shared_device_is_told_of_everyones_turn_and_leads_to_their_own_moves(family, ada, bo, cy):
    code = slow_game(family, ada, bo, bots=1)
    play_visit(code, ada)
    tablet, moves = share(browser(ada), bo, cy), len(visit_of(code, bo).turns)
    room = tablet.get(family.get_absolute_url()).text
    assert room.count("Your turn") == 1
    for page in room, tablet.get(f"/games/{code}/").text:
        assert f'data-moves="{moves}"' in page
    (address,) = re.findall(r'href="(/accounts/here/\?as=[^"]*)', room)
    assert f"You have {moves} moves" in tablet.get(html.unescape(address), follow=True).text


def test_help_leads_back_to_the_table(family, ada, bo):
    table, phone = f"/games/{slow_game(family, ada, bo, bots=1)}/?moves", browser(ada)
    [address] = re.findall(r'href="(/help/[^"]*)"', phone.get(table).text)
    assert f'href="{table}">Go back' in phone.get(address).text


def test_the_table_is_only_for_someone_with_a_move(family, ada, bo, cy):
    code = slow_game(family, ada, bo, bots=1)
    address = f"/games/{code}/"
    page = browser(ada).get(f"{address}?moves").text
    rounds = json.loads(re.search(r'id="visit"[^>]*>([^<]*)', page)[1])["rounds"]
    assert [each["state"]["hand"] for each in rounds] == [
        list(r.view.hand) for r in visit_of(code, ada).rounds
    ]
    play_visit(code, ada)
    for user in ada, cy:
        assert browser(user).get(f"{address}?moves").url == address
        assert re.search(r"Waiting for <bdi[^>]*>Bo</bdi>\.", browser(user).get(address).text)


def test_a_tv_shows_the_scores_and_nothing_of_a_players_own(family, ada, bo):
    code = slow_game(family, ada, bo, bots=1)
    page = browser(ada).get(f"/games/{code}/tv/").text
    assert "The score so far" in page
    assert "You have" not in page


def test_a_round_that_ended_meanwhile_is_shown_with_its_tricks(family, ada, bo):
    code = slow_game(family, ada, bo, bots=1)
    for user in [ada, bo] * 20:
        if news := visit_of(code, user).news:
            break
        play_visit(code, user)
    page = browser(user).get(f"/games/{code}/").text
    assert f"Round {news[0].number} has ended." in page
    assert all(f"#big-{card}" in page for trick in news[0].view.tricks for _seat, card in trick.plays)


def test_the_others_are_told_who_is_away(family, ada, bo):
    code = slow_game(family, ada, bo, bots=1)
    assert "You are away until" in browser(ada).post(f"/games/{code}/away/", {"days": 7}, follow=True).text
    until = visit_of(code, ada).me.away_until.isoformat()
    assert f'Away until <local-time moment="{until}" day>' in browser(bo).get(f"/games/{code}/").text
    with_bot = browser(ada).post(f"/games/{code}/away/", {"days": 7, "bot_plays": "on"}, follow=True).text
    assert "A bot plays for you until" in with_bot
    assert "when it is your turn" not in with_bot
    assert "way until" not in browser(ada).post(f"/games/{code}/away/", {"days": 0}, follow=True).text


def test_the_wait_is_told_before_a_seat_is_taken(family, ada, bo):
    code = opening.open_game(family_code=family.code, user=ada, wait_days=7).code
    assert "After 7 days, a bot makes the moves" in browser(bo).get(f"/games/{code}/").text


def test_nobody_is_absent_from_the_lobby_and_it_offers_no_coach(family, ada, bo):
    page = browser(ada).get(f"/games/{slow_lobby(family, ada, bo)}/").text
    assert "Not here" not in page
    assert "Turn the coach on" not in page


def test_the_lobby_lists_as_unseated_only_those_in_the_room_who_have_not_joined(family, ada, bo, cy):
    family.members.update(present_until=timezone.now() + timedelta(minutes=1))
    room = browser(ada).get(f"/games/{slow_lobby(family, ada, bo)}/").context["room"]
    assert [face.user_id for face in room["unseated"]] == [cy.pk]


def test_the_result_offers_another_slow_game(family, ada):
    code = slow_game(family, ada, bots=2)
    play_out(code, ada)
    assert get_table(code).is_over
    assert f"/families/{family.code}/slow/" in browser(ada).get(f"/games/{code}/").text
