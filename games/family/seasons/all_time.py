"""Ratings and head to head over all of a family's games, for names with no account as for accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from games.family.seasons.results import Player, Result
from games.stats.rating import Skill, after_game
from games.stats.totals import Rivalry

GAMES_IN_A_STRETCH = 100
STRETCHES_REMEMBERED = 200

_Skills = tuple[tuple[Player, Skill], ...]
_Places = tuple[tuple[Player | None, int], ...]


@dataclass(frozen=True)
class Career:
    player: Player
    place: int
    rating: int
    games: int
    wins: int
    first_year: int
    last_year: int


def careers(results: Sequence[Result]) -> list[Career]:
    """Best rating first, given the results oldest first. Equal ratings share a place."""
    years: defaultdict[Player | None, list[int]] = defaultdict(list)
    wins: Counter[Player | None] = Counter()
    for result in results:
        for finish in result.finishes:
            years[finish.player].append(result.day.year)
            wins[finish.player] += finish.place == 1
    ratings = {player: skill.rating for player, skill in _skills(results)}
    best_first = sorted(ratings.values(), reverse=True)
    found = []
    for player, rating in ratings.items():
        place, theirs = best_first.index(rating) + 1, years[player]
        found.append(Career(player, place, rating, len(theirs), wins[player], min(theirs), max(theirs)))
    return sorted(found, key=lambda career: career.place)


def head_to_head(results: Iterable[Result], player: Player) -> dict[Player, Rivalry]:
    rivalries: defaultdict[Player, Rivalry] = defaultdict(Rivalry)
    for result in results:
        if me := next((finish for finish in result.finishes if finish.player == player), None):
            for other in result.finishes:
                if other.player not in (None, player):
                    rivalries[other.player].add(mine=me.score, theirs=other.score)
    return dict(rivalries)


def _skills(results: Sequence[Result]) -> _Skills:
    """Rates the games a stretch at a time, so that a new game costs only the last stretch."""
    games = tuple(tuple((finish.player, finish.place) for finish in result.finishes) for result in results)
    skills: _Skills = ()
    for start in range(0, len(games), GAMES_IN_A_STRETCH):
        skills = _after_stretch(skills, games[start : start + GAMES_IN_A_STRETCH])
    return skills


@lru_cache(maxsize=STRETCHES_REMEMBERED)
def _after_stretch(before: _Skills, games: tuple[_Places, ...]) -> _Skills:
    skills = dict(before)
    for game in games:
        players, places = zip(*game, strict=True)
        after = after_game([skills.get(player, Skill()) for player in players], places)
        skills.update((player, skill) for player, skill in zip(players, after, strict=True) if player)
    return tuple(skills.items())
