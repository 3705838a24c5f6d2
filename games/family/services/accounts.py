"""What becomes of memberships when an account is merged, deleted, deactivated or renamed.

The core holds, or is about to take, locks on games and users. So a family's games are told after the commit.
"""

import time
from contextlib import suppress
from functools import partial

from django.db import transaction

from accounts.models import User
from games.family.models import Family, Member
from games.family.selectors import families
from games.family.services import changes as family_changes
from games.models import Game
from games.services import changes, locks

# Of two merged accounts' places in one family, the earlier in this list is kept.
PRECEDENCE = [Member.Status.MEMBER, Member.Status.REMOVED, Member.Status.ASKING, Member.Status.LEFT]


def merge(*, duplicate: User, into: User) -> None:
    for family in _lock_families_of(duplicate):
        given = family.members.get(user=duplicate)
        if kept := family.members.filter(user=into).first():
            kept.status = min(kept.status, given.status, key=PRECEDENCE.index)  # type: ignore[arg-type]
            kept.is_organiser |= given.is_organiser
            kept.unconfirmed &= given.unconfirmed
            kept.joined_at = min(kept.joined_at, given.joined_at)
            kept.save()
        else:
            family.members.filter(pk=given.pk).update(user=into)
        _refresh_afterwards(family.code)


def forget(*, user: User) -> None:
    """Takes a user who is being deleted out of their families.

    The role of organiser passes on, and a family with nobody left in it is deleted.
    """
    for family in _lock_families_of(user):
        family.members.filter(user=user).update(status=Member.Status.LEFT, is_organiser=False)
        if family.members.filter(status=Member.Status.MEMBER).exists():
            family_changes.keep_an_organiser(family)
            _refresh_afterwards(family.code)
        else:
            game_ids = list(families.games_of(family).values_list("pk", flat=True))
            transaction.on_commit(partial(changes.touch, Game.objects.filter(pk__in=game_ids)))
            family.delete()


def show_change(*, user: User) -> None:
    """Follows a new name, a deactivation or a reactivation."""
    for code in user.memberships.values_list("family__code", flat=True):
        _refresh_afterwards(code)


def _lock_families_of(user: User) -> list[Family]:
    theirs = Family.objects.filter(pk__in=user.memberships.values("family"))
    return list(theirs.order_by("pk").select_for_update(no_key=True))


def _refresh_afterwards(code: str) -> None:
    transaction.on_commit(partial(_refresh, code, asked_at=time.monotonic()))


def _refresh(code: str, *, asked_at: float) -> None:
    locks.rest(since=asked_at)  # Or a move would wait out both transactions.
    with suppress(Family.DoesNotExist), family_changes.locked(code) as family:
        family_changes.keep_an_organiser(family)
        family_changes.show_members_to_games(family)
