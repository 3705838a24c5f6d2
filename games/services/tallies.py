"""Keeps each player's totals and rating in step with their finished games."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from games.models import Game, Seat, Tally
from games.selectors.outcomes import outcomes
from games.stats.outcome import Outcome
from games.stats.rating import Skill, after_game
from games.stats.totals import Rivalry, Totals

GAMES_AT_A_TIME = 200


@dataclass
class _Running:
    totals: Totals = field(default_factory=Totals)
    rivals: dict[int, Rivalry] = field(default_factory=dict)
    skill: Skill = field(default_factory=Skill)


_Book = defaultdict[tuple[int, str], _Running]


def count_game(game_id: int) -> None:
    """Adds a game that has just finished. Call it in the transaction that finished it."""
    [(outcome, seats)] = outcomes([Game.objects.get(pk=game_id)])
    user_ids = _lock(seat.user_id for seat in seats)
    book: _Book = defaultdict(_Running)
    for row in Tally.objects.filter(user__in=user_ids, scope__in=_scopes(outcome)):
        book[row.user_id, row.scope] = _Running(row.totals(), row.rivalries(), Skill(row.mu, row.sigma))
    _store(book, _add(book, outcome, seats, user_ids))


@transaction.atomic
def recount(user_ids: Iterable[int | None]) -> None:
    """Works these players' figures out afresh, after games were given to or taken from them.

    Everyone else keeps their rating, and is met again at the strength they had at the time.
    """
    counted = _lock(user_ids)
    theirs = Seat.objects.filter(user__in=counted).values("game")
    games = list(Game.objects.filter(pk__in=theirs, status=Game.Status.FINISHED).order_by("ended_at", "pk"))
    book: _Book = defaultdict(_Running)
    rated = [
        seat
        for start in range(0, len(games), GAMES_AT_A_TIME)
        for outcome, seats in outcomes(games[start : start + GAMES_AT_A_TIME])
        for seat in _add(book, outcome, seats, counted)
    ]
    Tally.objects.filter(user__in=counted).delete()
    _store(book, rated)


def recount_games(games: QuerySet[Game], *, since: datetime | None = None, also: int | None = None) -> None:
    """For finished games that are new, changed or moved in time, and may come before others.

    A rating passes its change on to whoever met it afterwards, so those people are recounted too.
    """
    moments = [moment for moment in games.values_list("ended_at", flat=True) if moment]
    if not moments:
        return
    seats = Seat.objects.filter(game__in=games, user__isnull=False)
    seats.update(skill_before=None, rating=None)  # The game may no longer be rated.
    earliest = min([*moments, since] if since else moments)
    later = Seat.objects.filter(game__status=Game.Status.FINISHED, game__ended_at__gte=earliest)
    affected: set[int | None] = set()
    reached = {also, *seats.values_list("user", flat=True)}
    while new := reached - affected - {None}:
        affected |= new
        met = Seat.objects.filter(game__in=later.filter(user__in=new).values("game"))
        reached = set(met.order_by().values_list("user", flat=True).distinct())
    recount(affected)


def _lock(user_ids: Iterable[int | None]) -> set[int]:
    """Two games that end together may share players. Taking the locks in order avoids a deadlock."""
    users = User.objects.filter(pk__in={pk for pk in user_ids if pk}).order_by("pk")
    return set(users.select_for_update(no_key=True).values_list("pk", flat=True))


def _scopes(outcome: Outcome) -> list[str]:
    return [Tally.EVERY_GAME, *([Tally.ALL_TIME, str(outcome.day.year)] if outcome.is_contest else [])]


def _add(book: _Book, outcome: Outcome, seats: list[Seat], counted: Collection[int]) -> list[Seat]:
    """Returns the seats whose rating it has set."""
    for me in outcome.people:
        if me.user_id is None or me.user_id not in counted:
            continue
        for scope in _scopes(outcome):
            book[me.user_id, scope].totals.add(outcome, me)
        rivals = book[me.user_id, Tally.EVERY_GAME].rivals
        for other in outcome.people:
            if other.user_id and other is not me:
                rivals.setdefault(other.user_id, Rivalry()).add(mine=me.score, theirs=other.score)
    people = [seat for seat, finisher in zip(seats, outcome.finishers, strict=True) if finisher.is_rated]
    return _rate(book, outcome, people, counted) if outcome.is_contest else []


def _rate(book: _Book, outcome: Outcome, people: list[Seat], counted: Collection[int]) -> list[Seat]:
    before = [
        book[seat.user_id, Tally.ALL_TIME].skill
        if seat.user_id and seat.user_id in counted
        else Skill(*seat.skill_before or ())
        for seat in people
    ]
    rated = []
    for seat, old, new in zip(
        people, before, after_game(before, [s.place or 0 for s in people]), strict=True
    ):
        if seat.user_id and seat.user_id in counted:
            seat.skill_before, seat.rating = list(old), new.rating
            rated.append(seat)
            for scope in _scopes(outcome):
                book[seat.user_id, scope].skill = new
    return rated


def _store(book: _Book, rated: list[Seat]) -> None:
    rows = [
        Tally(
            user_id=user_id,
            scope=scope,
            counts=msgspec.to_builtins(running.totals, str_keys=True),
            rivals=msgspec.to_builtins(running.rivals, str_keys=True),
            mu=running.skill.mu,
            sigma=running.skill.sigma,
        )
        for (user_id, scope), running in book.items()
    ]
    figures = ["counts", "rivals", "mu", "sigma"]
    Tally.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["user", "scope"], update_fields=figures
    )
    Seat.objects.bulk_update(rated, ["skill_before", "rating"], batch_size=GAMES_AT_A_TIME)
