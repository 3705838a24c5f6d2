"""The standings and records among the people that a user has played with."""

from dataclasses import dataclass

from accounts.models import User
from games import rules
from games.models import Game, Tally
from games.selectors import history
from games.selectors.rule_sets import RuleSets, rule_sets
from games.stats.rating import Skill
from games.stats.totals import Record, Scores, Totals


@dataclass(frozen=True)
class Entry:
    place: int
    player: User
    rating: int
    totals: Totals
    scores: Scores  # Under the chosen rules.


@dataclass(frozen=True)
class Held:
    """A record and its holder. Whoever got there first keeps it."""

    name: str
    player: User
    record: Record
    may_open: bool


@dataclass(frozen=True)
class Leaderboard:
    years: list[str]
    entries: list[Entry]
    records: list[Held]
    rule_sets: RuleSets


def leaderboard(viewer: User, *, year: str = "", rules_key: str = "") -> Leaderboard:
    tallies = Tally.objects.filter(user__in=history.circle(viewer))
    scopes = tallies.values_list("scope", flat=True).distinct()
    rows = list(tallies.filter(scope=year or Tally.ALL_TIME).select_related("user").defer("rivals"))
    ratings = [Skill(row.mu, row.sigma).rating for row in rows]
    all_totals = [row.totals() for row in rows]
    sets = rule_sets(all_totals, key=rules_key)
    entries = [
        Entry(place, row.user, rating, totals, totals.under(sets.chosen.house))
        for row, totals, rating, place in zip(rows, all_totals, ratings, rules.places(ratings), strict=True)
    ]
    entries.sort(key=lambda entry: (entry.place, entry.player.name))
    years = sorted((scope for scope in scopes if scope.isdigit()), reverse=True)
    return Leaderboard(years, entries, _records(entries, viewer), sets)


def _records(entries: list[Entry], viewer: User) -> list[Held]:
    claims = [(name, e.player, record) for e in entries for name, record in e.scores.records.items()]
    best: dict[str, tuple[User, Record]] = {}
    for name, player, record in sorted(claims, key=lambda claim: (-claim[2].value, claim[2].day)):
        best.setdefault(name, (player, record))
    played = Game.objects.filter(
        code__in=[record.code for _player, record in best.values()], seats__user=viewer
    )
    codes = set(played.values_list("code", flat=True))
    return [Held(name, player, record, record.code in codes) for name, (player, record) in best.items()]
