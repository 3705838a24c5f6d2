"""Links an imported name to a member, and takes their answer. A job then makes the seats follow."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from games import jobs, refusals
from games.family.models import Family, Member
from games.family.services import changes as family_changes
from games.models import Seat
from games.services import locks, old_games
from games.sheets.models import Name
from games.sheets.selectors import imports
from sevenup.text import fold

JOB = "give_old_seats"


def link(*, code: str, by: int, label: str, to: int | None) -> None:
    """Offers a member all of the family's imported games with this name. None makes it a bare name."""
    with family_changes.locked(code) as family:
        family_changes.require_organiser(family, by)
        known = imports.names_with_games().filter(source__family=family)
        names = [name for name in known if fold(name.label) == fold(label)]
        if not names:
            raise refusals.Refusal(_("No imported game has that name any more."))
        if to is not None:
            if to not in family.members.current().values_list("user", flat=True):
                raise refusals.Refusal(_("That person isn’t a member of the family."))
            if _plays_against(family, label, to):
                reason = _("That member has played against %(name)s, so they can’t be one person.")
                raise refusals.Refusal(reason % {"name": names[0].label})
            locks.hold_accounts(to)
        # Their own games need no answer. An earlier yes stands.
        changed = [name for name in names if name.user_id != to or (to == by and not name.accepted)]
        _settle(changed, user_id=to, accepted=to == by)


def _plays_against(family: Family, label: str, user_id: int) -> bool:
    """Whether the user has another seat, or the offer of one, in an imported game with this name."""
    seats = Seat.objects.shown().filter(game__in_import__source__family=family)
    known = list(imports.names_with_games().filter(source__family=family))
    wanted = {name.label for name in known if fold(name.label) == fold(label)}
    theirs = {name.label for name in known if name.user_id == user_id} - wanted
    return seats.filter(label__in=wanted, game__in=seats.filter(label__in=theirs).values("game")).exists()


@transaction.atomic
def answer(*, user_id: int, name_ids: Collection[int], accept: bool) -> int:
    """Returns how many games it concerns. Declining leaves a bare name, and also undoes an earlier yes."""
    theirs = imports.names_with_games().filter(user=user_id)
    theirs = theirs.filter(pk__in=set(theirs.values_list("pk", flat=True)) & set(name_ids))
    rooms = Family.objects.filter(pk__in=theirs.values("source__family")).order_by("pk")
    locked = list(rooms.select_for_update(no_key=True).values_list("pk", flat=True))
    Family.objects.filter(pk__in=locked).update(version=F("version") + 1)
    if accept:
        own_families = Member.objects.current().filter(user=user_id).values("family")
        theirs = theirs.filter(Q(accepted=True) | Q(source__family__in=own_families))
    names = list(theirs)
    if accept:
        _settle([name for name in names if not name.accepted], user_id=user_id, accepted=True)
    else:
        _settle(names, user_id=None, accepted=False)
    return sum(name.games for name in names)


def _settle(names: Iterable[Name], *, user_id: int | None, accepted: bool) -> None:
    for name in names:
        Name.objects.filter(pk=name.pk).update(user=user_id, accepted=accepted, changed_at=timezone.now())
        if accepted or name.accepted:
            jobs.enqueue(JOB, key=str(name.pk), name_id=name.pk)


@jobs.task(JOB)
def give_seats(*, name_id: int) -> None:
    """Gives the name's seats to the account that has accepted them, and takes them from any other."""
    name = imports.names_with_games().filter(pk=name_id).first()
    if name is None:
        return
    seats = Seat.objects.filter(game__in_import__source=name.source_id, label=name.label)
    owner = name.user_id if name.accepted else None
    old_games.give_seats(seats.exclude(user=owner), to=None)
    if owner:
        old_games.give_seats(seats, to=owner)
