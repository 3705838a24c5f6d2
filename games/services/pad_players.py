"""The names on a score pad, and the accounts that agree to stand behind them."""

from collections.abc import Collection, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from games import refusals
from games.models import Game, Seat
from games.selectors.pad_players import Player
from games.selectors.table import Table, TableSeat
from games.services import changes, lobby, tallies
from sevenup.text import fold

UNANSWERED_PER_KEEPER = 100  # For each account invited.


def require_distinct(players: Sequence[Player]) -> None:
    """Two known accounts may share a name. A stranger's is compared by name, as if it had no account."""
    known = [None if player.by_username else player.account for player in players]
    for at, player in enumerate(players):
        for other, account in zip(players[:at], known, strict=False):
            are_alike = (
                account == known[at] if account and known[at] else fold(other.name) == fold(player.name)
            )
            if are_alike:
                raise _listed_twice(player)


def link_for(player: Player, *, keeper: User) -> dict[str, User | None]:
    """A seat's columns. The keeper's own account needs no asking."""
    account = player.account
    if account == keeper:
        return {"user": keeper, "invited": None}
    unanswered = Seat.objects.filter(invited=account, game__host=keeper)
    has_enough = account and settings.RATE_LIMITS and unanswered.count() >= UNANSWERED_PER_KEEPER
    return {"invited": None if has_enough else account}


@transaction.atomic
def name_seat(*, code: str, by: User, seat_id: int, player: Player, everywhere: bool = False) -> None:
    """Respells a bare name, or offers its seat to an account: here, or on all of this keeper's pads."""
    pads = Game.objects.filter(Q(code=code) | Q(host=by, real_cards=True) if everywhere else Q(code=code))
    list(pads.order_by("pk").select_for_update().values_list("pk"))
    with changes.locked(code) as table:
        changes.require_keeper(table, by.pk)
        seat = lobby.find_seat(table, seat_id)
        if seat.user_id:
            raise refusals.Refusal(_("%(name)s has already accepted this seat.") % {"name": seat.name})
        if not _rename(table, seat, player, keeper=by):
            raise _listed_twice(player)
    renamed = [table.id]
    bare = Seat.objects.filter(game__in=pads, user=None).exclude(game=table.id).order_by("-game")
    for other_code, other_id, label in bare.values_list("game__code", "pk", "label"):
        if fold(label) == fold(seat.name):
            with changes.locked(other_code) as other:
                _rename(other, lobby.find_seat(other, other_id), player, keeper=by)
                renamed.append(other.id)
    if player.account == by:
        _recount(renamed, by)


@transaction.atomic
def answer(*, user: User, seat_ids: Collection[int], accept: bool) -> None:
    """Declining leaves a bare name, and also undoes an earlier yes. A repeat changes nothing."""
    theirs = Q(invited=user) if accept else Q(invited=user) | Q(user=user)
    seats = Seat.objects.filter(theirs, pk__in=seat_ids, game__real_cards=True)
    recounted = []
    for code in list(seats.order_by("game").values_list("game__code", flat=True)):
        with changes.locked(code) as table:
            seat, was_seated = seats.filter(game=table.id), table.seat_of(user.pk)
            if accept and not was_seated:
                seat.update(user=user, invited=None)
            elif was_seated and not accept:
                seat.update(user=None, invited=None, label=was_seated.name, skill_before=None, rating=None)
            else:
                seat.update(invited=None)
            if accept or was_seated:
                recounted.append(table.id)
            changes.reread_and_save(table)
    _recount(recounted, user)


def _rename(table: Table, seat: TableSeat, player: Player, *, keeper: User) -> bool:
    """False if the player is on this pad already."""
    others = [other for other in table.seats if other != seat]
    accounts = {other.user_id or other.invited_id for other in others}
    is_here = player.account is not None and player.account.pk in accounts
    if player.account and not player.by_username:
        if is_here:
            return False
    elif any(fold(other.name) == fold(player.name) for other in others):
        return False
    link = {"invited": None} if is_here else link_for(player, keeper=keeper)
    # A username is only an address: the sheet keeps its name until the account accepts.
    Seat.objects.filter(pk=seat.id).update(label=seat.name if player.by_username else player.name, **link)
    changes.reread_and_save(table)
    return True


def _recount(game_ids: Collection[int], user: User) -> None:
    finished = Game.objects.filter(pk__in=game_ids, status=Game.Status.FINISHED)
    tallies.recount_games(finished, also=user.pk)


def _listed_twice(player: Player) -> refusals.Refusal:
    reason = _("%(name)s is on the list twice. If they are two people, add a surname or an initial.")
    return refusals.Refusal(reason % {"name": player.name})
