"""The family's thread, live."""

from playwright.sync_api import expect

from tests.browser.driving import PHONE
from tests.family.families import make_family
from tests.waiting import wait_until


def test_a_line_and_a_time_arrive_while_another_is_being_typed(person, ada, bo):
    family = make_family(ada, bo)
    mum = person(ada, timezone_id="UTC").visit(family.get_absolute_url())
    son = person(bo, size=PHONE, timezone_id="Asia/Tokyo").visit(family.get_absolute_url())
    wait_until(lambda: not family.members.filter(time_zone=""))
    mum.page.click("#thread-line")
    mum.page.fill("#chat-text", "Half a thou")

    son.page.click("#thread-line")
    son.page.fill("#chat-text", "<b>Thursday</b> instead?")
    son.button("Send").click()
    expect(mum.page.locator("#chat-log")).to_contain_text("Bo joined the family")
    expect(mum.page.locator("#chat-log")).to_contain_text("<b>Thursday</b> instead?")
    son.page.get_by_role("link", name="Propose a time").click()
    son.page.get_by_label("Time", exact=True).fill("12:00")
    son.sees("It will be night for Ada.")
    son.button("Propose this time").click()

    mum.page.get_by_role("button", name="No", exact=True).click()
    son.sees("1 yes, 1 no")
    expect(son.page.locator("#chat-form")).to_be_in_viewport(ratio=1)
    mum.button("Make it game night").click()
    expect(mum.page.locator("#night-time")).to_contain_text("1 coming")  # The whole room was redrawn.
    expect(mum.page.locator("#chat-text")).to_have_value("Half a thou")
    expect(son.page.locator("#chat-log .said")).to_have_count(1)
