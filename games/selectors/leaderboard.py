"""The standings and records among the people that a user has played with."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

from accounts.models import User
from games.models import Game, Tally
from games.selectors import history
from games.selectors.rule_sets import RuleSets, rule_sets
from games.stats.rating import Skill
from games.stats.totals import Rate, Record, Scores, Totals
from sevenup.text import fold


@dataclass(frozen=True)
class Entry:
    place: int
    player: User
    rating: int
    totals: Totals
    scores: Scores  # Under the chosen rules.


@dataclass(frozen=True)
class Held:
    """A record and its holder. The first to set it keeps it, or those who set it in one game share it."""

    name: str
    player: User
    record: Record
    may_open: bool
    shared_with: tuple[User, ...] = ()

    @property
    def players(self) -> tuple[User, ...]:
        return (self.player, *self.shared_with)


@dataclass(frozen=True)
class Leaderboard:
    years: list[str]
    entries: list[Entry]
    records: list[Held]
    rule_sets: RuleSets
    sort: str = "rating"


# What each column ranks by. Higher is better, and having no figure is worst.
MEASURES: dict[str, Callable[[Entry], tuple[float, ...]]] = {
    "games": lambda entry: (entry.totals.games,),
    "wins": lambda entry: (entry.totals.wins.hits, _share(entry.totals.wins), _share(entry.totals.exact)),
    "score": lambda entry: (entry.scores.played > 0, entry.scores.mean_score),
    "bids": lambda entry: (_share(entry.totals.exact),),
    "rating": lambda entry: (entry.rating,),
}


def leaderboard(viewer: User, *, year: str = "", rules_key: str = "", sort: str = "") -> Leaderboard:
    """Ranked by `sort`, one of MEASURES. Without one, all time goes by rating and a year by its wins."""
    if sort not in MEASURES:
        sort = "wins" if year else "rating"
    tallies = Tally.objects.filter(user__in=history.circle(viewer))
    scopes = tallies.values_list("scope", flat=True).distinct()
    rows = list(tallies.filter(scope=year or Tally.ALL_TIME).select_related("user").defer("rivals"))
    all_totals = [row.totals() for row in rows]
    sets = rule_sets(all_totals, key=rules_key)
    entries = [
        Entry(0, row.user, Skill(row.mu, row.sigma).rating, totals, totals.under(sets.chosen.house))
        for row, totals in zip(rows, all_totals, strict=True)
    ]
    years = sorted((scope for scope in scopes if scope.isdigit()), reverse=True)
    return Leaderboard(years, _ranked(entries, MEASURES[sort]), _records(entries, viewer), sets, sort)


def _share(rate: Rate) -> float:
    return rate.hits / rate.tries if rate.tries else -1


def _ranked(entries: list[Entry], measure: Callable[[Entry], tuple[float, ...]]) -> list[Entry]:
    """Best first. Those who are level share a place, and are listed by name."""
    by_name = sorted(entries, key=lambda entry: fold(entry.player.name))
    ranked: list[Entry] = []
    for _figure, level in groupby(sorted(by_name, key=measure, reverse=True), measure):
        place = len(ranked) + 1
        ranked += [replace(entry, place=place) for entry in level]
    return ranked


def _records(entries: list[Entry], viewer: User) -> list[Held]:
    claims: defaultdict[str, dict[User, Record]] = defaultdict(dict)
    for entry in entries:
        for name, record in entry.scores.records.items():
            claims[name][entry.player] = record
    best = {name: _highest(records) for name, records in claims.items()}
    games = Game.objects.shown().filter(
        code__in={r.code for records in best.values() for r in records.values()}
    )
    oldest_first = list(games.order_by("ended_at", "pk").values_list("code", flat=True))
    played = set(games.filter(seats__user=viewer).values_list("code", flat=True))
    held = []
    for name, records in best.items():
        codes = {record.code for record in records.values()}
        # There is none if the game has just been deleted, and the figures are catching up.
        if first := next((code for code in oldest_first if code in codes), None):
            holders = [player for player, record in records.items() if record.code == first]
            player, *others = sorted(holders, key=lambda holder: fold(holder.name))
            held.append(Held(name, player, records[player], first in played, tuple(others)))
    return held


def _highest(records: dict[User, Record]) -> dict[User, Record]:
    top = max(record.value for record in records.values())
    return {player: record for player, record in records.items() if record.value == top}
