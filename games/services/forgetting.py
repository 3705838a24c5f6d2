"""Makes a person's seats a former player's, when their account is deleted."""

from collections.abc import Sequence

from django.db.models import Case, QuerySet, Value, When

from accounts.models import User
from games import rules, signals
from games.models import Game, labels
from games.services import changes, locks, recounts
from sevenup.batching import batched

GAMES_AT_A_TIME = 100


def leave_old_games(user: User, *, mark: str) -> None:
    """Takes them out of their finished games, a few at a time, ahead of a deletion's last step.

    Leaves the earliest few, so that a small deletion is one transaction. The latest go first, since no
    rating in a game that is left depends on them. If cut off, delete again.
    """
    finished = Game.objects.without_solo().filter(seats__user=user, status=Game.Status.FINISHED)
    ids = list(finished.order_by("-ended_at", "-pk").values_list("pk", flat=True))[:-GAMES_AT_A_TIME]

    def leave(lot: Sequence[int]) -> None:
        games = Game.objects.filter(pk__in=lot)
        locks.lock_games(games)
        locks.hold_accounts(user.pk)
        give_up_seats(user, games, mark=mark)
        changes.touch(games)

    locks.one_at_a_time(batched(ids, GAMES_AT_A_TIME), leave)


def give_up_seats(user: User, games: QuerySet[Game], *, mark: str) -> None:
    """Takes their name off their seats in these locked games. `mark` is the same throughout one deletion."""
    seats = user.seats.filter(game__in=games.values("pk"))
    signals.giving_up_seats.send(sender=User, seats=seats, mark=mark)
    recounts.ask_for_opponents(user.pk, seats=seats)
    anonymous = (
        When(position=position, then=Value(labels.of_former_player(position)))
        for position in range(rules.MAX_REAL_SEATS)
    )
    seats.update(user=None, label=Case(*anonymous), minded=False, present_until=None)
