"""Moves an account's finished games to another, a few at a time, ahead of a merge's last step."""

from django.db.models import QuerySet

from accounts.models import User
from games.models import Game
from games.services import changes, locks, recounts
from sevenup.batching import batched

GAMES_AT_A_TIME = 100


def move_old_games(*, duplicate: User, into: User) -> None:
    """Gives the duplicate's finished games to the other account.

    Leaves the latest few, so that a small merge is one transaction. If cut off, merge again.
    """
    finished = Game.objects.without_solo().filter(seats__user=duplicate, status=Game.Status.FINISHED)
    ids = list(finished.order_by("pk").values_list("pk", flat=True))[:-GAMES_AT_A_TIME]
    lots = batched(ids, GAMES_AT_A_TIME)
    locks.one_at_a_time(lots, lambda lot: _move(Game.objects.filter(pk__in=lot), duplicate, into))


def _move(games: QuerySet[Game], duplicate: User, into: User) -> None:
    locks.lock_games(games)
    locks.hold_accounts(duplicate.pk, into.pk)
    # One that both have come to sit in is left for the last step to refuse.
    games = Game.objects.filter(pk__in=list(games.exclude(seats__user=into).values_list("pk", flat=True)))
    stale = recounts.whom_it_changes(games, also=into.pk)
    recounts.ask({pk: stale.pop(pk) for pk in (duplicate.pk, into.pk) if pk in stale})
    recounts.ask(stale, totals=False)
    duplicate.seats.filter(game__in=games).update(user=into)
    games.filter(host=duplicate).update(host=into)
    changes.touch(games)
