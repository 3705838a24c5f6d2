"""The games on a user's home page."""

from dataclasses import dataclass

from django.db.models import Max, Prefetch, QuerySet

from accounts.models import User
from games.models import Game, Seat


@dataclass(frozen=True)
class OpenGame:
    game: Game
    others: list[str]
    round_number: int | None
    to_move: str | None
    waits_on_me: bool


def with_seats(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.prefetch_related(Prefetch("seats", Seat.objects.select_related("user")))


def open_games(user: User) -> list[OpenGame]:
    """Those waiting on the user first, then the most recently played."""
    games = Game.objects.filter(seats__user=user, status__in=Game.OPEN).annotate(
        reached=Max("rounds__number")
    )
    found = []
    for game in sorted(with_seats(games), key=lambda game: game.moved_at or game.created_at, reverse=True):
        seats = list(game.seats.all())
        mover = None if game.turn is None else seats[game.turn]
        found.append(
            OpenGame(
                game=game,
                others=[seat.name for seat in seats if seat.user_id != user.pk],
                round_number=game.reached,  # type: ignore[attr-defined]
                to_move=mover.name if mover else None,
                waits_on_me=mover is not None and mover.user_id == user.pk and not game.paused,
            )
        )
    return sorted(found, key=lambda open_game: not open_game.waits_on_me)
