from datetime import UTC, date, datetime, time

import icalendar
import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from games.alerts.models import Preferences
from games.family.calendar_file import calendar_of
from games.family.models import GameNight, ProposedTime
from games.family.selectors import nights, times
from games.family.services import members
from games.family.services import nights as night_services
from games.people.services import accounts
from tests.accounts.visits import browser
from tests.admin.visits import queries
from tests.factories import UserFactory
from tests.family.families import make_family, press, send

FRIDAY = date(2031, 3, 7)  # New York's clocks go forward on the 9th, and London's on the 30th.


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    def to(day, hour=12):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2031, 3, day, hour, tzinfo=UTC))

    to(3)
    return to


@pytest.fixture
def family(ada, bo, cy):
    return make_family(ada, bo, cy, time_zone="Europe/London")


def propose(user, family, day, at="19:00"):
    """Proposes a time on a day of March, and returns the latest proposed time's id."""
    press(user, family, "times", day=f"2031-03-{day:02}", at=at, time_zone="Europe/London")
    return ProposedTime.objects.latest("pk").pk


def every_friday(family, organiser):
    night = {"day": FRIDAY, "at": time(19), "time_zone": "Europe/London", "weekly": True}
    night_services.set_night(code=family.code, by=organiser.pk, **night)


def words(page):
    return " ".join(strip_tags(page.text).split())


def who_is_coming(family):
    return {each.user.name: each.is_coming for each in nights.answers_to(nights.coming_night(family))}


@pytest.mark.parametrize(("day", "in_new_york"), [(6, "Thu 2 p.m."), (13, "Thu 3 p.m."), (31, "Mon 2 p.m.")])
def test_a_time_is_shown_by_each_members_clock_on_that_day(family, ada, bo, day, in_new_york):
    send(ada, family, "time-zone", time_zone="Europe/London")
    send(bo, family, "time-zone", time_zone="America/New_York")
    page = words(browser(ada).get(f"/families/{family.code}/times/", {"day": f"2031-03-{day:02}"}))
    assert f"{in_new_york} Bo {in_new_york[:3]} 7 p.m. Ada Time zone unknown Cy" in page
    assert "will be night" not in page
    assert not ProposedTime.objects.exists()


def test_the_middle_of_someones_night_is_warned_of_before_and_after(family, ada, bo, cy):
    send(bo, family, "time-zone", time_zone="Asia/Tokyo")
    Preferences.objects.create(user=cy, time_zone="Asia/Tokyo", quiet_from=20, quiet_until=4)  # Up early.
    warning = "It will be night for Bo."
    assert warning in words(browser(ada).get(f"/families/{family.code}/times/"))
    propose(ada, family, 6)
    room = words(browser(cy).get(family.get_absolute_url()))
    assert warning in room
    assert "Fri 4 a.m. Bo, Cy" in room


def test_an_unknown_zone_is_refused(family, ada):
    assert send(ada, family, "time-zone", time_zone="../etc").status_code == 409
    assert family.members.get(user=ada).time_zone == ""


@pytest.mark.parametrize(
    ("day", "reason"),
    [
        ("2031-03-02", "already passed"),
        ("0001-01-01", "already passed"),
        ("9999-12-31", "within the next year"),
    ],
)
def test_a_time_out_of_range_is_refused_and_the_form_kept(family, ada, day, reason):
    page = press(ada, family, "times", day=day, at="00:15", time_zone="Asia/Tokyo").text
    assert reason in page
    assert 'value="00:15"' in page
    assert not ProposedTime.objects.exists()


def test_three_times_are_open_at_most_and_the_same_one_again_is_a_yes(family, ada, bo, set_clock):
    for day in 4, 5, 6:
        propose(ada, family, day)
    propose(bo, family, 6)
    assert [each.said_yes for each in times.open_times(family)] == [[ada], [ada], [ada, bo]]
    refused = press(bo, family, "times", day="2031-03-08", at="19:00", time_zone="UTC")
    assert "3 times have been proposed" in refused.text
    set_clock(5)
    propose(bo, family, 8)
    assert sorted(each.starts_at.day for each in ProposedTime.objects.all()) == [5, 6, 8]


def test_a_time_is_withdrawn_by_its_proposer_or_an_organiser(family, ada, bo, cy):
    first, second = propose(bo, family, 5), propose(bo, family, 6)
    assert send(cy, family, "times/withdraw", time=first).status_code == 403
    send(bo, family, "times/withdraw", time=first)
    send(ada, family, "times/withdraw", time=second)
    assert (
        "no longer proposed" in send(cy, family, "times/answer", time=first, answer="yes").json()["message"]
    )
    assert not ProposedTime.objects.exists()


def test_an_agreed_time_becomes_game_night_with_its_answers(family, ada, bo, cy):
    proposed = propose(bo, family, 6)
    for answer in "yes", "no":
        send(cy, family, "times/answer", time=proposed, answer=answer)
    send(ada, family, "times/agree", time=proposed)
    coming = nights.coming_night(family)
    assert (coming.starts_at, coming.night.weekly) == (datetime(2031, 3, 6, 19, tzinfo=UTC), False)
    assert who_is_coming(family) == {"Bo": True, "Cy": False}
    assert not times.open_times(family)


def test_the_second_of_two_like_hours_stays_the_second(family, ada):
    press(ada, family, "times", day="2031-10-26", at="01:30", time_zone="UTC")
    send(ada, family, "times/agree", time=ProposedTime.objects.get().pk)
    assert nights.coming_night(family).starts_at == datetime(2031, 10, 26, 1, 30, tzinfo=UTC)


def test_thursday_instead_moves_one_week_of_a_weekly_night(family, ada, bo, cy, set_clock):
    every_friday(family, ada)
    night_services.answer(code=family.code, user_id=cy.pk, day=FRIDAY, is_coming=True)
    proposed, thursday = propose(bo, family, 6, "20:00"), datetime(2031, 3, 6, 20, tzinfo=UTC)
    assert "Instead of: Friday 7 March, 19:00" in words(browser(cy).get(family.get_absolute_url()))
    send(ada, family, "times/agree", time=proposed)
    assert nights.coming_night(family).starts_at == thursday
    assert who_is_coming(family) == {"Bo": True}  # Cy's yes was to Friday.
    calendar = icalendar.Calendar.from_ical(calendar_of(GameNight.objects.get(), link="https://example.com/"))
    usual, moved = calendar.walk("VEVENT")
    assert (moved["uid"], moved["recurrence-id"].dt, moved.start) == (usual["uid"], usual.start, thursday)
    set_clock(7)
    assert nights.coming_night(family).starts_at == datetime(2031, 3, 14, 19, tzinfo=UTC)


def test_a_skipped_week_can_be_held_later_and_the_night_changed_meanwhile(family, ada, bo, set_clock):
    every_friday(family, ada)
    night_services.skip(code=family.code, by=ada.pk, day=FRIDAY)
    set_clock(8)
    send(ada, family, "times/agree", time=propose(bo, family, 9))
    assert nights.coming_night(family).starts_at.day == 9
    assert 'value="2031-03-14"' in browser(ada).get(f"/families/{family.code}/night/").text
    press(ada, family, "night", day="2031-03-14", at="18:00", time_zone="UTC", weekly="on")
    assert nights.coming_night(family).starts_at == datetime(2031, 3, 14, 18, tzinfo=UTC)
    assert who_is_coming(family) == {}


def test_moving_a_later_week_leaves_the_next_night_and_its_answers(family, ada, bo, set_clock):
    every_friday(family, ada)
    night_services.answer(code=family.code, user_id=bo.pk, day=FRIDAY, is_coming=False)
    send(ada, family, "times/agree", time=propose(bo, family, 13))
    assert (nights.coming_night(family).day, who_is_coming(family)) == (FRIDAY, {"Bo": False})
    set_clock(8)
    assert nights.coming_night(family).starts_at.day == 13


def test_times_and_answers_follow_a_merge_a_removal_and_a_deletion(family, ada, bo, cy):
    adas, _bos = propose(ada, family, 5), propose(bo, family, 6)
    send(bo, family, "times/answer", time=adas, answer="yes")
    send(cy, family, "times/answer", time=adas, answer="no")
    send(bo, family, "time-zone", time_zone="Asia/Tokyo")
    accounts.merge(duplicate=bo, into=cy)
    shown = [(each.time.by, each.said_yes, each.said_no) for each in times.open_times(family)]
    assert shown == [(ada, [ada], [cy]), (cy, [cy], [])]
    data = browser(cy).get("/accounts/data.json").json()
    assert sorted(each["proposed"] for each in data["proposed_times"]) == [False, True]
    assert data["families"][0]["time_zone"] == "Asia/Tokyo"
    members.remove(code=family.code, by=ada.pk, member_id=family.members.get(user=cy).pk)
    assert [(each.time.by, each.said_no) for each in times.open_times(family)] == [(ada, [])]
    accounts.delete_account(user=cy)
    assert ProposedTime.objects.count() == 1


def test_the_room_makes_no_more_queries_for_more_times_and_members(family, ada):
    propose(ada, family, 4)
    client, room = browser(ada), family.get_absolute_url()
    client.get(room)
    few = queries(client, room)
    for number, user in enumerate(UserFactory.create_batch(9)):
        family.members.create(user=user, time_zone="Asia/Tokyo")
        propose(user, family, 4 + number % 3)
    client.get(room)
    assert queries(client, room) == few
