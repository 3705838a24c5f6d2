"""Letting in, promoting and removing a family's members, and leaving it."""

from django.utils.translation import gettext as _

from accounts.models import User
from games import refusals
from games.family.models import Family, Member
from games.family.selectors import families
from games.family.services import changes, joining
from games.models import Game
from games.services import latecomers, lobby, locks


def let_in(*, code: str, by: int, member_id: int) -> None:
    """Admits someone who is asking, or who was removed."""
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find(family, member_id)
        if member.status == Member.Status.LEFT:
            raise refusals.Refusal(_("%(name)s has left. Send them the link.") % {"name": member})
        if member.status != Member.Status.MEMBER:
            joining.admit(family, member)


def turn_away(*, code: str, by: int, member_id: int) -> None:
    """Says no to someone who is asking. If another organiser has just said yes, that stands."""
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find(family, member_id)
        if member.status == Member.Status.MEMBER:
            raise refusals.Refusal(_("%(name)s has been let in already.") % {"name": member})
        _part(family, member, Member.Status.REMOVED)


def remove(*, code: str, by: int, member_id: int) -> None:
    """Removes a member. The link doesn't let them back in. They keep the games that they played."""
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find(family, member_id)
        if member.user_id == by:
            raise refusals.Refusal(_("To remove yourself, leave the family."))
        _part(family, member, Member.Status.REMOVED)
        # An inviter can sign in as their guests, which would be a way back in.
        came_by_the_door = User.objects.filter(
            invited_by=member.user_id, memberships__family=family, date_joined__gte=family.created_at
        )
        guest_ids = locks.lock_users(came_by_the_door.values_list("pk", flat=True))
        User.objects.filter(pk__in=guest_ids).update(invited_by=None)


def leave(*, code: str, user_id: int) -> None:
    with changes.locked(code) as family:
        member = changes.require_member(family, user_id)
        if family.members.current().count() == 1:
            raise refusals.Refusal(
                _("You are the only member. To close the family, delete it in its settings.")
            )
        _part(family, member, Member.Status.LEFT)
        changes.keep_an_organiser(family)


def set_organiser(*, code: str, by: int, member_id: int, is_organiser: bool) -> None:
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find(family, member_id)
        if not families.member_of(family, member.user_id):
            raise refusals.Refusal(_("%(name)s is no longer a member.") % {"name": member})
        if not (is_organiser or family.members.current().filter(is_organiser=True).exclude(pk=member.pk)):
            raise refusals.Refusal(_("A family needs an organiser. Make someone else one first."))
        family.members.filter(pk=member.pk).update(is_organiser=is_organiser)
        changes.show_members_to_games(family)


def appoint(*, code: str, user: User) -> None:
    """Makes any account an organiser. The caller checks that an admin asks for it."""
    with changes.locked(code) as family:
        member = family.members.filter(user=user).first() or Member(family=family, user=user)
        member.is_organiser = True
        joining.admit(family, member)


def _find(family: Family, member_id: int) -> Member:
    member = family.members.select_related("user").filter(pk=member_id).first()
    if member is None:
        raise refusals.Refusal(_("That person is no longer in the family."))
    return member


def _part(family: Family, member: Member, status: Member.Status) -> None:
    family.members.filter(pk=member.pk).update(status=status, is_organiser=False, present_until=None)
    changes.show_members_to_games(family)
    gathering = families.games_of(family).filter(status=Game.Status.LOBBY, seats__user=member.user_id)
    for game_code in list(gathering.values_list("code", flat=True)):
        lobby.leave(code=game_code, user_id=member.user_id)
    waited_at = families.games_of(family).filter(status__in=Game.OPEN, latecomers__user=member.user_id)
    for game_code in list(waited_at.values_list("code", flat=True)):
        latecomers.stop_waiting(code=game_code, user_id=member.user_id)
