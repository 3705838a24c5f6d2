"""Letting in, promoting and removing a family's members, and leaving it."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Device, DeviceQuerySet, SignInLink, User
from accounts.services import devices
from games import refusals
from games.family import belonging
from games.family.models import Family, Member
from games.family.selectors import families
from games.family.services import changes, joining
from games.models import Game, Latecomer, Seat, labels
from games.play.services import hosting, seating, solo, take_backs
from games.table import changes as table_changes
from games.table import locks
from games.table.state import Table


def let_in(*, code: str, by: int, member_id: int) -> None:
    """Admits someone who is asking, or who was removed."""
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find_member(family, member_id)
        if member.status == Member.Status.LEFT:
            raise refusals.Refusal(_("%(name)s has left. Send them the link.") % {"name": member})
        if reason := joining.why_not_approved(family, member):
            raise refusals.Refusal(reason)
        if member.status != Member.Status.MEMBER:
            joining.admit(family, member)


def turn_away(*, code: str, by: int, member_id: int) -> None:
    """Says no to someone who is asking. If another organiser has just said yes, that stands."""
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find_member(family, member_id)
        if member.status == Member.Status.MEMBER:
            raise refusals.Refusal(_("%(name)s has been let in already.") % {"name": member})
        _end_membership(family, member, Member.Status.REMOVED)


class Concerned(NamedTuple):
    """Whom a member's removal concerns, by name."""

    removed: str
    signed_out: list[str]


def remove(*, code: str, by: int, member_id: int, own_shared_key: str = "") -> Concerned:
    """Removes a member, and signs their relatives out of any device that the member may be holding.

    The link doesn't let them back in, and they keep the games that they played. `own_shared_key` is that of
    the device which the organiser is using, if it is shared. Nobody is signed out of it.
    """
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find_member(family, member_id)
        if member.user_id == by:
            raise refusals.Refusal(_("To remove yourself, leave the family."))
        _end_membership(family, member, Member.Status.REMOVED)
        # A browser that they let in as a relative may be their own. The relative has only to ask again.
        relatives = _people_left_by(family, member).exclude(pk=by)
        let_in = Device.objects.filter(let_in_by=member.user_id, user__in=relatives)
        ending = let_in | _sharing_with(family, member)
        if own_shared_key:
            ending = ending.exclude(shared_key=own_shared_key)
        signed_out = sorted({device.user.name for device in ending.signed_in()})
        for device in ending:
            devices.sign_out(device)
        return Concerned(member.user.name, signed_out)


def _sharing_with(family: Family, former: Member) -> DeviceQuerySet:
    """The members' sign-ins on the devices that this person shares, where one tap changes to them.

    Two who were both added, and never took part, are left alone: anyone could found a family of them.
    """
    others = belonging.members_of(family)
    if former.unconfirmed:
        others = others.filter(unconfirmed=False)
    keys = Device.objects.filter(user=former.user_id).exclude(shared_key="").values("shared_key")
    return Device.objects.filter(shared_key__in=keys, user__in=others.values("user"))


def leave(*, code: str, user_id: int) -> None:
    with changes.locked(code) as family:
        member = changes.require_member(family, user_id)
        if family.members.current().count() == 1:
            raise refusals.Refusal(
                _("You are the only member. To close the family, delete it in its settings.")
            )
        _end_membership(family, member, Member.Status.LEFT)


def set_organiser(*, code: str, by: int, member_id: int, is_organiser: bool) -> None:
    with changes.locked(code) as family:
        changes.require_organiser(family, by)
        member = _find_member(family, member_id)
        if not belonging.member_of(family, member.user_id):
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


def unseat_former_member(*, user_id: int) -> None:
    """Frees what an upgrade or a merge has left someone holding in families that they are no longer in."""
    former = Member.objects.filter(user=user_id, status__in=belonging.FORMER)
    for code in list(former.values_list("family__code", flat=True)):
        with suppress(Family.DoesNotExist), changes.locked(code) as family:
            if member := former.filter(family=family).first():
                _end_membership(family, member, Member.Status(member.status))


def _find_member(family: Family, member_id: int) -> Member:
    member = family.members.select_related("user").filter(pk=member_id).first()
    if member is None:
        raise refusals.Refusal(_("That person is no longer in the family."))
    return member


def _end_membership(family: Family, member: Member, status: Member.Status) -> None:
    """Ends a membership, and frees what it held. `belonging` refuses the person everything else."""
    user_id = member.user_id
    family.members.filter(pk=member.pk).update(status=status, is_organiser=False, present_until=None)
    member.screens.all().delete()  # It may be in their home, and coming back doesn't pair it again.
    changes.keep_an_organiser(family)
    seats = Seat.objects.filter(Q(user=user_id) | Q(saved_for=user_id)).values("game")
    waits = Latecomer.objects.filter(user=user_id).values("game")
    games, theirs = families.games_of(family), Q(pk__in=seats) | Q(pk__in=waits)
    their_pads = games.pads().filter(host=user_id)
    table_changes.touch(families.open_games_of(family) | their_pads)  # Together, to lock them in order.
    if organiser := belonging.members_of(family).filter(is_organiser=True).order_by("pk").first():
        their_pads.update(host=organiser.user_id)  # A scorekeeper can change a season.
    open_games = games.filter(theirs, status__in=Game.OPEN, real_cards=False).order_by("pk")
    for game_code in list(open_games.values_list("code", flat=True)):
        with table_changes.locked(game_code) as table:
            _unseat(table, user_id)
    unfinished_deals = family.deals.filter(attempts__user=user_id, attempts__score=None).values("seed")
    solo.delete(Game.objects.filter(seats__user=user_id, seed__in=unfinished_deals))
    # An inviter can sign in as their guests, which would be a way back in.
    relatives = _people_left_by(family, member)
    guest_ids = locks.lock_users(relatives.filter(invited_by=user_id).values_list("pk", flat=True))
    User.objects.filter(pk__in=guest_ids).update(invited_by=None)
    SignInLink.objects.filter(made_by=user_id, user__in=relatives).delete()


def _people_left_by(family: Family, member: Member) -> QuerySet[User]:
    """The other people at the family's places, over whom this member loses any say on leaving.

    Someone who was added and never took part keeps their earlier guests, or anyone could take those from
    them by founding a family and removing them.
    """
    seated = Seat.objects.filter(game__in_family__family=family, user__date_joined__gte=family.created_at)
    waiting = Latecomer.objects.filter(game__in_family__family=family, game__status__in=Game.OPEN)
    people = User.objects.exclude(pk=member.user_id).filter(
        Q(pk__in=family.members.exclude(status__in=belonging.FORMER).values("user"))
        | Q(pk__in=seated.values("user"))
        | Q(pk__in=waiting.values("user"))
    )
    return people.filter(date_joined__gte=family.created_at) if member.unconfirmed else people


def _unseat(table: Table, user_id: int) -> None:
    """Frees a seat in a lobby, and gives one in play to a bot. A game with no other person in it ends."""
    after = table.without_latecomer(user_id)
    seat = table.seat_of(user_id) or table.seat_saved_for(user_id)
    if seat is None:
        table_changes.commit(table, after)
    elif table.in_lobby:
        table_changes.commit(table, seating.without(after, seat))
    elif table.people == [seat]:
        hosting.close_early(table)
    else:
        bot = replace(seat, user_id=None, bot_level=seating.STAND_IN_LEVEL, label=labels.NAMELESS_BOT)
        bot = replace(bot, minded=False, coached=False, saved_as="", saved_for_id=None)
        take_backs.commit_settled(table, seating.with_a_host(after.with_seat(bot)))
