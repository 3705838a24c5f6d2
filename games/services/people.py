"""Deleting and merging accounts, with all that they hold at the tables."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import users
from games import refusals, rules
from games.models import Game, Seat
from games.selectors.table import Table
from games.services import changes, lobby, pads, play, take_backs, tallies


@transaction.atomic
def delete_account(*, user: User) -> None:
    """Their seats stay, under an anonymous name, so that other people's scoreboards are whole."""
    game_ids = _lock_games_of(user)
    users.lock_admins()
    if users.is_last_admin(user):
        raise refusals.Refusal(_("The site’s only admin can’t be deleted. Make someone else an admin first."))
    for code in user.seats.filter(game__status=Game.Status.LOBBY).values_list("game__code", flat=True):
        lobby.leave(code=code, user_id=user.pk)
    opponents = _finishers_with(user)
    for position in range(rules.MAX_SEATS):
        label = _("Former player %(seat)d") % {"seat": position + 1}
        user.seats.filter(position=position).update(user=None, label=label, minded=False, present_until=None)
    Seat.objects.filter(game__host=user).update(invited=None)  # Nobody is left to vouch for these.
    users.erase(user)
    _show_changes(game_ids)
    tallies.recount(opponents)


@transaction.atomic
def merge(*, duplicate: User, into: User) -> None:
    """Moves the duplicate's seats, invitations, chat, hosting and guests, then deletes it."""
    if duplicate == into:
        raise refusals.Refusal(_("Choose two different accounts."))
    if duplicate.is_staff or duplicate.is_superuser:
        raise refusals.Refusal(_("An admin’s account can’t be merged away. Untick “Admin” on it first."))
    game_ids = _lock_games_of(duplicate)
    shared = duplicate.seats.filter(game__seats__user=into)
    shared.filter(game__status=Game.Status.CANCELLED).delete()
    if clash := shared.select_related("game").order_by("game").first():
        reason = _(
            "%(one)s and %(other)s both have a seat in game %(code)s, and one person can’t have two. "
            "Give one of the seats to someone else, or delete that game, then try again."
        )
        raise refusals.Refusal(reason % {"one": duplicate, "other": into, "code": clash.game.code})
    affected = _finishers_with(duplicate)
    duplicate.seats.update(user=into, present_until=None)
    duplicate.invitations.exclude(game__seats__invited=into).update(invited=into)
    into.invitations.filter(game__seats__user=into).update(invited=None)
    duplicate.messages.update(author=into)
    duplicate.invited.exclude(pk=into.pk).update(invited_by=into)
    Game.objects.filter(host=duplicate).update(host=into)
    users.erase(duplicate)
    _show_changes(game_ids)
    tallies.recount([into.pk, *affected])


def _lock_games_of(user: User) -> list[int]:
    """Games are locked before users, as they are when a game ends."""
    theirs = Q(pk__in=user.seats.values("game")) | Q(pk__in=user.messages.values("game")) | Q(host=user)
    theirs |= Q(pk__in=user.invitations.values("game"))
    games = Game.objects.filter(theirs).order_by("pk").select_for_update().values_list("pk", flat=True)
    list(games.all())
    # With the user locked too, no new seat or message can appear, so the second reading is complete.
    if not User.objects.select_for_update().filter(pk=user.pk).first():
        raise refusals.Refusal(_("That account has already been deleted."))
    return list(games.all())


def _finishers_with(user: User) -> set[int | None]:
    """Those whose head-to-head figures name this user."""
    finished = user.seats.filter(game__status=Game.Status.FINISHED).values("game")
    return set(Seat.objects.filter(game__in=finished).order_by().values_list("user", flat=True).distinct())


def _hand_on_pad(table: Table) -> None:
    if table.host_id:
        changes.save(table)
    elif table.people:
        changes.reread_and_save(table, host=table.people[0].user_id)
    else:
        pads.close_early(table)


def _show_changes(game_ids: list[int]) -> None:
    games = Game.objects.filter(pk__in=game_ids)
    changes.touch(games)
    for code in games.filter(status__in=Game.OPEN).values_list("code", flat=True):
        with changes.locked(code) as table:
            if table.real_cards:
                _hand_on_pad(table)
            elif table.in_play and not table.people:  # Bots never play to an empty room.
                changes.save(play.close_game(table, Game.Status.UNFINISHED))
            elif table.people and table.host_seat is None:
                changes.reread_and_save(table, host=table.people[0].user_id)
            else:
                changes.save(table)
            if table.open_take_back and table.people:
                take_backs.settle(code)
