"""Finds the games of a file that are on the site already, however they came and whatever the layout.

Two games are the same if they have one day and the same totals, someone is known to be in both, and nobody
who is has a different total. So a name that has been respelled or deleted since doesn't make a game new.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from games.models import Game, Seat
from games.models.game import GameQuerySet
from games.sheets import reading
from games.sheets.models import Import
from games.sheets.selectors import matching
from games.sheets.selectors.matching import Person
from sevenup.text import fold

MARGIN = timedelta(days=2)  # More than any two time zones differ by.


class Line(NamedTuple):
    total: int
    known_as: set[str | int | None]  # Folded names, and users' ids.


def zone_of(source: Import) -> tzinfo:
    return source.family.zone if source.family else timezone.get_default_timezone()


def among(games: Sequence[reading.Game], *, source: Import, people: dict[str, Person]) -> set[str]:
    """The keys of the repeats. Each stored game answers for one, so twins in one file both count."""
    if not games:
        return set()
    zone, folded, repeats = zone_of(source), cache(fold), set()
    stored = defaultdict(list)
    for day, lines in _stored_games(source, [game.date for game in games]):
        stored[day, _totals(lines)].append(lines)
    for game in games:
        lines = []
        for player in game.players:
            label, user_id = Person(player.name) if player.bot else people[player.name]
            lines.append(Line(player.total, {folded(player.name), folded(label), user_id} - {None}))
        alike = (stored.get((day, _totals(lines)), []) for day in _days_of(game, zone))
        for candidates in alike:
            if twin := next((other for other in candidates if _agree(lines, other)), None):
                candidates.remove(twin)
                repeats.add(game.key)
                break
    return repeats


def _days_of(game: reading.Game, zone: tzinfo) -> list[date]:
    """An export may have been dated in another zone."""
    if game.time and game.time.tzinfo:
        return [game.date, datetime.combine(game.date, game.time).astimezone(zone).date()]
    return [game.date]


def _totals(lines: list[Line]) -> tuple[int, ...]:
    return tuple(sorted(line.total for line in lines))


def _agree(ours: list[Line], theirs: list[Line]) -> bool:
    in_both = [
        line.total in totals
        for line in ours
        if (totals := [other.total for other in theirs if line.known_as & other.known_as])
    ]
    return bool(in_both) and all(in_both)


def _stored_games(source: Import, days: list[date]) -> Iterator[tuple[date, list[Line]]]:
    first, last = (datetime.combine(day, time(), UTC) for day in (min(days), max(days)))
    in_span = Q(played_on__range=(first.date(), last.date())) | Q(
        ended_at__range=(first - MARGIN, last + MARGIN)
    )
    games = _games_beside(source).filter(in_span).with_status(*Game.OVER)
    zone, folded, lines = zone_of(source), cache(fold), defaultdict(list)
    offered = {key: person.user_id for key, person in matching.remembered(source).items()}
    columns = ("game", "score", "user", "invited", "label", "user__display_name", "user__username")
    seats = Seat.objects.filter(game__in=games.values("pk")).order_by().values_list(*columns)
    for game_id, score, user_id, invited_id, label, *names in seats:
        account = user_id or invited_id or offered.get(folded(label))
        known_as = {account, *(folded(name) for name in (label, *names) if name)} - {None}
        lines[game_id].append(Line(score or 0, known_as))
    for game_id, played_on, ended_at in games.values_list("pk", "played_on", "ended_at"):
        yield played_on or timezone.localdate(ended_at, zone), lines[game_id]


def _games_beside(source: Import) -> GameQuerySet:
    """The family's games or, with no family, those that the keeper has kept or played."""
    if source.family_id:
        return Game.objects.filter(in_family__family=source.family_id)
    played = Seat.objects.filter(user=source.keeper_id).values("game")
    return Game.objects.without_solo().filter(Q(host=source.keeper_id) | Q(pk__in=played))
