"""A short slow game, from the room to its result."""

from datetime import timedelta

from playwright.sync_api import expect

from games.family.models import Family
from games.family.services import members
from games.play.services import lobby
from games.table.cache import get_table
from tests.browser.driving import CHOICES, PHONE
from tests.family.families import make_family
from tests.slow.games import let_time_pass, play_visit, visit_of

NOTE_BADGE = "navigator.setAppBadge = async (moves) => { window.badge_ = moves; };"
PRESS_ON = """(offered) => setInterval(() => {
  [...document.querySelectorAll(offered)].find((each) => each.offsetParent)?.click();
}, 20)"""


def make_every_move(who):
    """Presses whatever the table offers, until the page that follows it."""
    who.run(PRESS_ON, f"{CHOICES}, #go-on, #summary button")
    expect(who.page.locator("#slow-turn, #result")).to_be_visible()


def test_a_slow_game_lasts_over_restarts_a_removal_and_a_missed_deadline(person, server, ada, bo, cy):
    family = make_family(ada, bo, cy)
    Family.objects.update(house_rules={"order": "up", "largest_hand": 3})
    room = family.get_absolute_url()
    host, other = person(ada, size=PHONE), person(bo)
    other.page.add_init_script(NOTE_BADGE)
    host.visit(room).page.click("#new-slow")
    host.button("Open a slow game").click()
    host.sees("Start when everyone has a seat")
    code = host.page.url.split("/")[-2]
    other.visit(room).page.click("#room-slow a")
    other.button("Take a seat").click()
    other.sees("You can close this page")
    other.visit(room)
    lobby.join(code=code, user=cy)
    host.page.click("#start")
    host.sees("You have 1 move")
    expect(other.page.get_by_role("link", name="Slow game: your turn")).to_be_in_viewport(ratio=1)
    assert other.run("window.badge_") == 1

    host.page.click("#make-moves")
    host.sees("1 round is waiting for your move")
    expect(host.choice()).to_be_visible()
    server.kill()
    host.choice().click()
    host.sees("can’t be reached")
    server.start()
    host.button("Try again").click()
    host.sees("Your move didn’t arrive")
    host.choice().click()
    host.sees("Your move is saved")
    make_every_move(host)
    host.sees("Waiting for")

    other.visit(f"/games/{code}/?moves")
    expect(other.choice()).to_be_visible()
    play_visit(code, bo)  # On another device.
    other.choice().click()
    other.sees("That move has been made already")

    members.remove(code=family.code, by=ada.pk, member_id=family.members.get(user=cy).pk)
    play_visit(code, ada)
    assert visit_of(code, bo).turns
    server.stop()
    let_time_pass(timedelta(days=3, minutes=1))
    server.start()
    other.visit(f"/games/{code}/").sees("The seat is still yours")

    for _day in range(20):
        play_visit(code, bo)
        if get_table(code).is_over:
            break
        make_every_move(host.visit(f"/games/{code}/?moves"))
    host.visit(f"/games/{code}/").sees("Final scores")
    assert len(get_table(code).sheet) == 3
    other.visit(room).sees("By turns")
    assert other.run("window.badge_") == 0
