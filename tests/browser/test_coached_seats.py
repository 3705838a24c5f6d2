from playwright.sync_api import expect

from games.models import Seat
from tests.browser.driving import PHONE
from tests.browser.layout import faults
from tests.helpers import play_until, start_game


def test_the_host_allows_the_coach_in_play_and_its_player_is_warned_before_asking(person, ada, bo, cy):
    code = play_until(start_game(ada, bo, cy), lambda table: table.round.turn == 1).code
    host, learner = (person(user, size=PHONE).visit(f"/games/{code}/") for user in (ada, bo))
    learner.sees("Your turn")
    coach = learner.page.locator("#ask-coach")
    expect(coach).to_be_hidden()

    host.button("Menu").click()
    host.button("Coach for one player").click()
    host.page.get_by_role("button", name="Allow the coach for").nth(1).click()
    host.sees("Coach on")
    assert faults(host) == {}

    learner.page.evaluate("() => { window.confirm = () => false; }")
    coach.click()
    assert not Seat.objects.get(user=bo).was_coached
    learner.page.evaluate("() => { window.confirm = () => true; }")
    coach.click()
    host.sees("asked the coach, and isn’t rated.")
    assert Seat.objects.get(user=bo).was_coached
