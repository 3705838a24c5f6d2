"""Which games go into an export."""

from datetime import datetime, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from games.family.models import Family
from games.family.selectors import past
from games.models import Game
from games.selectors import history


class Selection(NamedTuple):
    """A family's games that are over or, with no family, those in a user's history."""

    user_id: int
    family_id: int | None = None
    time_zone: str | None = None  # Where its days begin, if not in the site's zone.
    year: int | None = None

    @classmethod
    def of(cls, user_id: int, family: Family | None, *, year: int | None = None) -> "Selection":
        return cls(user_id, family.pk, family.time_zone, year) if family else cls(user_id, year=year)

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.time_zone) if self.time_zone else timezone.get_default_timezone()

    def game_ids(self) -> QuerySet[Game, int]:
        """In the order that they count."""
        if self.family_id:
            games = past.game_ids(Family(pk=self.family_id))
        else:
            games = history.past_games(User(pk=self.user_id), kept_too=True)
        if self.year:
            start, end = (datetime(year, 1, 1, tzinfo=self.zone) for year in (self.year, self.year + 1))
            ended_then = Q(played_on=None, ended_at__gte=start, ended_at__lt=end)
            games = games.filter(Q(played_on__year=self.year) | ended_then)
        return games.order_by("ended_at", "pk")

    def years(self) -> list[int]:
        """From the latest game's year back to the first one's."""
        moments = self.game_ids().values_list("played_on", "ended_at")
        ends = filter(None, (moments.first(), moments.last()))
        years = [(day or ended_at.astimezone(self.zone)).year for day, ended_at in ends if ended_at]
        return list(range(max(years), min(years) - 1, -1)) if years else []
