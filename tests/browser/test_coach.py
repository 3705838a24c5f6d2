import re

from django.utils import timezone
from playwright.sync_api import expect

from games.models import Review
from games.services import hosting, play
from tests.browser.driving import PHONE, SIZES
from tests.browser.test_accessibility import violations
from tests.browser.test_layout import faults
from tests.helpers import play_until, start_game


def test_practice_starts_in_one_tap_and_the_coach_advises(person, ada):
    who = person(ada, size=PHONE, touch=True).visit("/")
    who.button("Practice").tap()
    who.sees("Coach on")
    who.sees("Your turn to bid")
    for size in SIZES.values():
        who.resize(size)
        assert faults(who.page, *size) == []
    who.button("Coach").tap()
    expect(who.page.locator("#coach-move")).to_contain_text("Bid")
    expect(who.page.locator("#coach-cards li")).to_contain_text(["%"])
    assert violations(who.page) == []


def test_a_review_shows_progress_survives_a_restart_and_links_into_the_replay(person, server, ada, bo, cy):
    table = play_until(start_game(ada, bo, cy), lambda table: True)
    while table.round_number < 5:  # Everyone bids all that they may, which the engine is sure to dispute.
        user_id, move = table.to_move.user_id, max(table.round.legal_moves())
        table = play.make_move(code=table.code, user_id=user_id, step=table.step, move=move)
    hosting.end_early(code=table.code, by=ada.pk)
    who = person(ada, size=PHONE).visit(f"/games/{table.code}/")
    who.page.get_by_role("link", name="Review").click()
    expect(who.page.get_by_role("progressbar")).to_be_visible()
    server.kill()
    Review.objects.update(due_at=timezone.now())  # As the dead process's lease would, in a while.
    server.start()
    expect(who.page.get_by_text("Luck of the deal")).to_have_count(3, timeout=90_000)
    assert violations(who.page) == []
    who.page.locator(".decisions a").first.dispatch_event("click")
    expect(who.page).to_have_url(re.compile(r"/replay/\?round=\d&move=\d+"))
