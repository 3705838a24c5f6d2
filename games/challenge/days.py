"""Which day's deal a family is on."""

from datetime import date, datetime, time, timedelta

from django.utils import timezone

from games.family.models import Family

ONE_DAY = timedelta(days=1)


def today(family: Family) -> date:
    """The date in its zone. If the zone changes, an open deal runs its time and a closed one stays shut."""
    local = timezone.localdate(timezone=family.zone)
    latest = family.deals.order_by("day").values_list("day", "ends_at").last()
    if latest is None:
        return local
    day, ends_at = latest
    return day if timezone.now() < ends_at else max(local, day + ONE_DAY)


def end_of(day: date, family: Family) -> datetime:
    return datetime.combine(day + ONE_DAY, time.min, family.zone)


def next_deal_at(family: Family) -> datetime:
    """When today's deal ends. One that has been begun keeps the zone that it began in."""
    day = today(family)
    begun = family.deals.filter(day=day).values_list("ends_at", flat=True).first()
    return begun or end_of(day, family)


def week_of(day: date) -> list[date]:
    """Monday to Sunday."""
    return [day + ONE_DAY * (weekday - day.weekday()) for weekday in range(7)]
