"""Deleting and merging accounts, with all that they hold at the tables."""

import time
from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import users
from games import refusals, signals
from games.models import Game, Kind, Seat
from games.models.game import new_code
from games.services import (
    changes,
    forgetting,
    lobby,
    locks,
    merging,
    pads,
    play,
    recounts,
    saved_seats,
    take_backs,
)
from games.table.state import Table


def delete_account(*, user: User) -> None:
    """Deletes an account.

    Their seats stay, under an anonymous name, so that other people's scoreboards are whole.
    """
    mark = new_code()
    if not users.is_last_admin(user):  # Who is refused below, and mustn't lose a game first.
        forgetting.leave_old_games(user, mark=mark)
    _delete_the_rest(user, mark)


@transaction.atomic
def _delete_the_rest(user: User, mark: str) -> None:
    signals.deleting.send(sender=User, user=user)
    game_ids = _lock_for_removal(user)
    if users.is_last_admin(user):
        raise refusals.Refusal(_("The site’s only admin can’t be deleted. Make someone else an admin first."))
    for code in user.seats.filter(game__status=Game.Status.LOBBY).values_list("game__code", flat=True):
        lobby.leave(code=code, user_id=user.pk)
    saved_seats.forget(user)
    forgetting.give_up_seats(user, Game.objects.filter(pk__in=game_ids), mark=mark)
    # With no keeper, nobody vouches for their pads' offers.
    Seat.objects.filter(game__host=user).exclude(invited=None).update(invited=None)
    users.erase(user)
    _show_changes(game_ids)


def delete_accounts(doomed: Iterable[User]) -> None:
    """Deletes them one at a time, letting moves in between. A refusal spares that one and the rest."""
    for user in doomed:
        began = time.monotonic()
        delete_account(user=user)
        locks.rest(since=began)


def merge(*, duplicate: User, into: User) -> None:
    """Moves the duplicate's seats, invitations, chat, hosting and guests, then deletes it.

    A guest also gets the duplicate's username, password and email, if it could sign in with them.
    """
    _require_mergeable(duplicate, into)
    merging.move_old_games(duplicate=duplicate, into=into)
    _merge_the_rest(duplicate, into)


def _require_mergeable(duplicate: User, into: User) -> None:
    if duplicate == into:
        raise refusals.Refusal(_("Choose two different accounts."))
    if User.objects.filter(Q(is_staff=True) | Q(is_superuser=True), pk=duplicate.pk).exists():
        raise refusals.Refusal(_("An admin’s account can’t be merged away. Untick “Admin” on it first."))
    shared = duplicate.seats.filter(game__seats__user=into).exclude(game__status=Game.Status.CANCELLED)
    if clash := shared.select_related("game").order_by("game").first():
        reason = _(
            "%(one)s and %(other)s both have a seat in game %(code)s, and one person can’t have two. "
            "Give one of the seats to someone else, or delete that game, then try again."
        )
        raise refusals.Refusal(reason % {"one": duplicate, "other": into, "code": clash.game.code})


@transaction.atomic
def _merge_the_rest(duplicate: User, into: User) -> None:
    signals.merging.send(sender=User, duplicate=duplicate, into=into)
    game_ids = _lock_for_removal(duplicate, heir=into)
    locks.hold_accounts(into.pk)
    for account in duplicate, into:
        account.refresh_from_db()
    _require_mergeable(duplicate, into)  # Again, now that nothing can change.
    duplicate.seats.filter(game__seats__user=into, game__status=Game.Status.CANCELLED).delete()
    recounts.ask_for_opponents(duplicate.pk, seats=duplicate.seats.all(), heir_id=into.pk)
    duplicate.seats.update(user=into, present_until=None)
    duplicate.invitations.exclude(game__seats__invited=into).update(invited=into)
    into.invitations.filter(game__seats__user=into).update(invited=None)
    saved_seats.pass_on(duplicate=duplicate, into=into)
    duplicate.messages.update(author=into)
    duplicate.invited.exclude(pk=into.pk).update(invited_by=into)
    Game.objects.filter(host=duplicate).update(host=into)
    users.erase(duplicate)
    _carry_sign_in_over(duplicate, into)
    User.objects.filter(pk=into.pk, language="").update(language=duplicate.language)
    _show_changes(game_ids)


def _carry_sign_in_over(duplicate: User, into: User) -> None:
    if not duplicate.is_active:
        return
    if into.is_guest and not duplicate.is_guest:
        into.display_name = into.name
        into.username, into.password = duplicate.username, duplicate.password
        into.email = duplicate.email or into.email
        users.save_user(into, fields=["display_name", "username", "password", "email"])
    elif duplicate.email and not into.email:
        into.email = duplicate.email
        users.save_user(into, fields=["email"])


def _lock_for_removal(user: User, *, heir: User | None = None) -> list[int]:
    """Locks every game, then every account, that removing the user may change. Returns the user's games."""
    concerned = Q(pk=user.pk) | Q(invited_by=user) | (Q(pk=heir.pk) if heir else Q(is_superuser=True))
    accounts = User.objects.filter(concerned).values_list("pk", flat=True)
    games = _games_of(user) | _games_of(heir) if heir else _games_of(user)
    while True:
        with transaction.atomic():
            locked = set(locks.lock_games(games))
            if user.pk not in locks.lock_users(accounts.all()):
                raise refusals.Refusal(_("That account has already been deleted."))
            # This stronger lock waits for rows that name the user to be committed, and stops new ones.
            User.objects.select_for_update().get(pk=user.pk)
            game_ids = list(_games_of(user).values_list("pk", flat=True))
            if locked.issuperset(game_ids):
                return game_ids
            # They have just joined a game, which can't be locked after them. Let go, and begin again.
            transaction.set_rollback(True)


def _games_of(user: User) -> QuerySet[Game]:
    theirs = Q(pk__in=user.seats.values("game")) | Q(pk__in=user.messages.values("game")) | Q(host=user)
    expected = Q(pk__in=user.saved_seats.values("game")) | Q(pk__in=user.waits.values("game"))
    return Game.objects.filter(theirs | expected | Q(pk__in=user.invitations.values("game")))


def _hand_on_pad(table: Table) -> None:
    if table.host_id:
        changes.commit(table, table)
    elif table.people:
        pads.hand_on(table, to=table.people[0].user_id)
    else:
        pads.close_early(table)


def _show_changes(game_ids: list[int]) -> None:
    """Outdates the games whose rows have changed. Each open one is announced, with a host if it needs one."""
    games = Game.objects.filter(pk__in=game_ids)
    changes.touch(games)
    for code in games.filter(status__in=Game.OPEN).values_list("code", flat=True):
        with changes.locked(code) as table:
            if table.kind is Kind.PAD:
                _hand_on_pad(table)
            elif table.in_play and not table.people:  # Bots never play to an empty room.
                changes.commit(table, play.closed(table, Game.Status.UNFINISHED))
            elif table.kind is Kind.ONLINE and table.people and table.host_seat is None:
                changes.commit(table, replace(table, host_id=table.people[0].user_id))
            else:
                changes.commit(table, table)
            if table.open_take_back and table.people:
                take_backs.settle(code)
