"""Who may let whom in. docs/admin.md gives the reasons."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from accounts.models import User
from games.door import places
from games.door.models import Knock
from games.door.places import Place
from games.table.circles import Circle


def can_be_let_in(user: User) -> bool:
    return user.is_active and user.is_guest and not user.is_privileged


def approvers_at(place: Place, guest: User) -> list[User]:
    """Those who may let this guest in here, as things stand now."""
    if not (can_be_let_in(guest) and place.knows(guest)):
        return []
    circles = [circle for kind in places.kinds.values() for circle in kind.circles_of(guest)]
    ids = {voucher for voucher in place.vouchers_for(guest) if _is_close_enough(voucher, guest.pk, circles)}
    if guest.invited_by_id:  # Who could make a sign-in link anyway.
        ids.add(guest.invited_by_id)
    return list(User.objects.filter(pk__in=ids - {guest.pk}, is_active=True).order_by("pk"))


def approvers_of(knock: Knock) -> list[User]:
    place = place_of(knock)
    return approvers_at(place, knock.guest) if place else []


def place_of(knock: Knock) -> Place | None:
    kind = places.kinds.get(knock.place_kind)
    return kind.load(knock.place_code) if kind else None


def could_be_asked(user: User) -> bool:
    """Whether a knock could be for this user to answer.

    Errs towards yes. It spares everybody else's pages a socket.
    """
    guests = user.invited.filter(is_active=True, password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return guests.exists() or any(kind.is_any_run_by(user) for kind in places.kinds.values())


def _is_close_enough(voucher_id: int, guest_id: int, circles: list[Circle]) -> bool:
    """Whether vouching for this guest would gain the voucher nothing.

    A voucher could let in a browser of their own. That must not make an outsider a member, or anyone an
    organiser. A circle that the guest was merely added to makes nobody an insider of those that they chose.
    """
    chosen = [circle for circle in circles if guest_id not in circle.unconfirmed_ids] or circles
    if chosen and not any(voucher_id in circle.member_ids for circle in chosen):
        return False
    return all(voucher_id in circle.organiser_ids for circle in circles if guest_id in circle.organiser_ids)
