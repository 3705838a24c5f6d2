"""The times that members have proposed, and what each is by everyone's clocks."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from games.alerts.models import Preferences
from games.family import belonging
from games.family.models import Family, GameNight, Member, ProposedTime, TimeAnswer
from games.family.selectors import nights


@dataclass(frozen=True)
class Clock:
    """A moment, for the members whose clocks agree on it."""

    shows: datetime | None  # With no zone. None is for those whose zone isn't known.
    people: list[User] = field(default_factory=list)
    asleep: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class OpenTime:
    time: ProposedTime
    clocks: list[Clock]
    said_yes: list[User]
    said_no: list[User]
    instead_of: datetime | None  # The game night that it would take the place of.

    @property
    def asleep(self) -> list[str]:
        return asleep_by(self.clocks)


def asleep_by(clocks: list[Clock]) -> list[str]:
    """The names of those for whom it is night."""
    return [name for clock in clocks for name in clock.asleep]


def open_to_answers(family: Family) -> QuerySet[ProposedTime]:
    """The times still to come that current members have proposed, earliest first."""
    members = belonging.members_of(family).values("user")
    return family.proposed_times.filter(starts_at__gt=timezone.now(), by__in=members).order_by("starts_at")


def answers_in(family: Family) -> QuerySet[TimeAnswer]:
    members = belonging.members_of(family).values("user")
    return TimeAnswer.objects.filter(time__family=family, user__in=members).order_by("pk")


def open_times(family: Family) -> list[OpenTime]:
    times = list(open_to_answers(family).select_related("by"))
    if not times:
        return []
    members, coming = _members_of(family), nights.coming_night(family)
    said = defaultdict(list)
    for answer in answers_in(family).select_related("user"):
        said[answer.time_id, answer.is_coming].append(answer.user)
    return [
        OpenTime(
            time=time,
            clocks=_clocks(members, time.starts_at),
            said_yes=said[time.pk, True],
            said_no=said[time.pk, False],
            instead_of=_replaced_start(coming.night, time.starts_at) if coming else None,
        )
        for time in times
    ]


def clocks_at(family: Family, moment: datetime) -> list[Clock]:
    """What the members' clocks show at this moment, from west to east."""
    return _clocks(_members_of(family), moment)


def data_about(user: User) -> list[dict[str, Any]]:
    """The times that the user has answered, their own among them, for the download of their data."""
    answers = user.time_answers.select_related("time__family").order_by("pk")
    return [
        {
            "family": answer.time.family.name,
            "starts_at": answer.time.starts_at,
            "proposed": answer.time.by_id == user.pk,
            "coming": answer.is_coming,
        }
        for answer in answers
    ]


def _members_of(family: Family) -> list[Member]:
    return list(belonging.members_of(family).select_related("user__alert_preferences").order_by("pk"))


def _clocks(members: list[Member], moment: datetime) -> list[Clock]:
    """A member's night is their quiet hours, or else the usual ones."""
    clocks: dict[datetime | None, Clock] = {}
    for member in members:
        chosen: Preferences | None = getattr(member.user, "alert_preferences", None)
        zone = member.time_zone or (chosen.time_zone if chosen else "")
        shows = moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None) if zone else None
        clock = clocks.setdefault(shows, Clock(shows))
        clock.people.append(member.user)
        hours = chosen if chosen and chosen.has_quiet_hours else Preferences()
        if shows and hours.is_quiet_hour(shows.hour):
            clock.asleep.append(member.user.name)
    return sorted(clocks.values(), key=lambda clock: (clock.shows is None, clock.shows))


def _replaced_start(night: GameNight, moment: datetime) -> datetime | None:
    day = night.day_nearest(moment)
    return None if day in night.skipped_days or night.is_over_on(day, timezone.now()) else night.start_on(day)
