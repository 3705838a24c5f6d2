"""Several seats on one device: the covered hand."""

import re

from django.test import Client
from playwright.sync_api import expect

from accounts.models import Device
from accounts.services import devices
from games.alerts.models import Preferences
from games.family.services import members
from games.models import Game, Seat
from games.people import presence
from games.play.services import lobby
from games.rules import HouseRules
from games.rules.house import Order
from games.table import cache
from tests.accounts.sharing import share
from tests.browser.driving import PHONE, TABLET
from tests.family.families import adopt, make_family
from tests.helpers import gather, move, play_until, start_game
from tests.waiting import wait_until

CARDS_IN_PAGE = "() => [...document.querySelectorAll('#stage [data-face]')].map((card) => card.dataset.face)"
PRIVATE_WORDS = re.compile(r"You hold|holds the|must|Tap |Your turn|Play the")


def tablet_of(person, first, *others, **options):
    tablet, client = person(**options), Client()
    client.force_login(first)
    cookies = share(client, *others).cookies.items()
    tablet.visit("/healthz").context.add_cookies(
        [{"name": name, "value": cookie.value, "url": tablet.page.url} for name, cookie in cookies]
    )
    return tablet


def is_covered(tablet, table):
    """Waits for that step and its cover, and checks that the page has no card that is still held."""
    tablet.reaches(table.step)
    expect(tablet.page.locator("#cover")).to_be_visible()
    held = {card for seat in table.seats for card in table.round.hand(seat.position)}
    return not held & set(tablet.run(CARDS_IN_PAGE))


def test_three_people_with_one_tablet_play_a_whole_game_and_a_rematch(person, ada, bo, cy):
    house = {"largest_hand": 2, "forehead": True, "secret_bids": True, "dealers_limit": False}
    family = make_family(ada, bo, cy, house_rules=house)
    tablet = tablet_of(person, ada, bo, cy, size=TABLET).visit(family.get_absolute_url())
    page = tablet.page
    page.click("#play")
    page.click("#play-together")
    page.click("#start")
    page.wait_for_selector("#cover")
    code = Game.objects.get().code
    while not (table := cache.get_table(code)).is_over:
        tablet.reaches(table.step)
        if page.locator("#cover").is_visible() or table.round.bids.count(None):
            assert is_covered(tablet, table)
            assert page.locator(".slot[data-bid='0']").count() == 0  # The bids are secret.
            page.click("#cover")
        seat = table.seat_of(int(page.get_attribute("#own-plate .avatar", "data-person")))
        shown, own = set(tablet.run(CARDS_IN_PAGE)), set(table.round.hand(seat.position))
        others = {card for other in table.seats for card in table.round.hand(other.position)} - own
        if table.round.cards == 1:
            assert not own & shown
            assert others & shown == (others if None in table.round.bids else set())
        else:
            assert own <= shown
            assert not others & shown
        assert not PRIVATE_WORDS.search(page.text_content("#announcements"))
        tablet.choice().press("Enter")
        wait_until(lambda table=table: cache.get_table(code).step > table.step)
    expect(page.locator("#standings .mine")).to_have_count(3)
    page.click("#rematch")
    page.click("#start")
    tablet.sees("Pass to")
    assert Seat.objects.filter(game__status="playing").count() == 3


def test_a_couple_take_back_uncover_step_away_and_one_is_removed(person, ada, bo, cy):
    house = HouseRules(order=Order.DOWN, take_backs=True, turn_seconds=60)
    adopt(family := make_family(ada, bo, cy), code := start_game(ada, bo, cy, house=house))
    table = play_until(code, lambda table: table.round.turn == 1 and None not in table.round.bids)
    host, tablet = person(ada).sit(code), tablet_of(person, bo, cy, size=PHONE).sit(code)
    page = tablet.page
    assert is_covered(tablet, table)
    expect(page.locator("#own-plate [data-clock]")).to_be_visible()
    expect(host.page.locator(".badge.absence")).to_have_count(0)
    tablet.button(f"Pass to {bo.name}").click()
    expect(page.locator(".held")).to_have_count(len(table.round.hand(1)))
    page.reload()
    assert is_covered(tablet, table)

    move(table)
    page.click("#ask-take-back")
    tablet.sees(f"{cy.name}, do you agree?")
    tablet.button("Agree").click()
    host.button("Agree").click()
    tablet.sees(f"Pass to {bo.name}")

    tablet.from_menu("Leave our cards uncovered")
    host.sees(f"{bo.name} and {cy.name} leave their cards uncovered.")
    expect(tablet.card(table.round.hand(1)[0])).to_be_visible()
    tablet.button("Switch").click()
    expect(tablet.card(table.round.hand(2)[0])).to_be_visible()
    tablet.from_menu("Cover our cards")
    assert is_covered(tablet, cache.get_table(code))

    tablet.from_menu(f"Only {cy.name} steps away")
    host.sees("Bot playing")
    tablet.from_menu(f"{cy.name} is back")
    expect(host.page.locator(".badge.absence")).to_have_count(0)

    members.leave(code=family.code, user_id=bo.pk)
    tablet.sees("Your turn")
    expect(tablet.card(table.round.hand(2)[0])).to_be_visible()
    expect(page.locator("#cover")).to_have_count(0)


def test_the_coach_is_not_announced_neither_is_alerted_and_one_signs_out(person, ada, bo, cy):
    Preferences.objects.create(user=cy, kinds=["turn"])
    code = gather(ada, bo, cy)
    adopt(make_family(ada, bo, cy), code)
    lobby.set_coached(code=code, by=ada.pk, coached=True)
    lobby.start(code=code, by=ada.pk)
    table = play_until(code, lambda table: table.round.turn == 1)
    tablet = tablet_of(person, bo, cy, size=TABLET).sit(code)
    page = tablet.page
    wait_until(lambda: presence.is_looking(cy.pk, [f"/games/{code}/"]))
    page.click("#cover")
    page.click("#ask-coach")
    expect(page.locator("#show-chances")).to_be_visible()
    assert page.text_content("#coach-why") not in page.text_content("#announcements")
    assert is_covered(tablet, move(table))
    expect(page.locator("#coach-why")).to_be_empty()

    devices.sign_out(Device.objects.get(user=bo))
    tablet.sees("Your turn")
    expect(page.locator("#cover")).to_have_count(0)
