"""The names on a score pad, and the accounts that agree to stand behind them.

A seat's `label` is the sheet's own name for it. It outlasts any account that is offered the seat or takes it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from games import refusals
from games.models import Game, Seat
from games.selectors.pad_players import Player, pads_with_name, unaccepted_offers
from games.services import lobby, locks, pad_changes
from games.services.pad_changes import SeatColumns
from games.table.state import UNSTORED, Table, TableSeat
from sevenup.batching import batched
from sevenup.text import fold

UNANSWERED_PER_KEEPER = 100  # For each account invited.
PADS_AT_A_TIME = 100

# The columns to change on a seat, given the other seats of its pad. It may refuse.
_Change = Callable[[Seat, list[Seat]], SeatColumns]


@dataclass
class Reach:
    """How many pads a change was made on, and how many it had to leave as they were."""

    changed: int = 1
    left: int = 0


def require_distinct(players: Sequence[Player]) -> None:
    """Refuses a player who is listed twice.

    Two known accounts may share a name. A stranger's is compared by name, as if it had no account.
    """
    known = [None if player.by_username else player.account for player in players]
    for at, player in enumerate(players):
        for other, account in zip(players[:at], known, strict=False):
            are_alike = (
                account == known[at] if account and known[at] else fold(other.name) == fold(player.name)
            )
            if are_alike:
                raise _listed_twice(player)


def link_for(player: Player, *, keeper: User) -> SeatColumns:
    """A new seat's columns. One offer too many leaves a bare name."""
    return _link(player, keeper) if _room_for_offers(player, keeper) > 0 else {"invited_id": None}


def seat_for(player: Player, *, keeper: User, position: int) -> TableSeat:
    name = player.label or player.name
    seat = TableSeat(UNSTORED, position, name, user_id=None, bot_level="", minded=False, label=name)
    return replace(seat, **link_for(player, keeper=keeper))


def new_seat(table: Table, player: Player, *, keeper: User, position: int) -> TableSeat:
    """`seat_for`, on a locked pad that has players already."""
    others = _seats_by_game([table.id])[table.id]
    if _is_among(player, others):
        raise _listed_twice(player)
    seat = seat_for(player, keeper=keeper, position=position)
    # A stranger's account may be on it already. To refuse would tell that it exists.
    return replace(seat, invited_id=None) if _has_account(others, player) else seat


def name_seat(
    *, code: str, by: User, seat_id: int, player: Player, everywhere: bool = False, keep_name: bool = False
) -> Reach:
    """Respells a seat's name, or offers it to an account: here, or on all of this keeper's pads.

    Respelling leaves an offer standing. With `keep_name`, the seat is only offered.
    """
    room = _room_for_offers(player, by)

    def rename(seat: Seat, others: list[Seat]) -> SeatColumns:
        nonlocal room
        if seat.user_id:
            raise refusals.Refusal(_("%(name)s has already accepted this seat.") % {"name": seat.name})
        if _is_among(player, others):
            raise _listed_twice(player)
        if not _is_offered(seat, player):
            if room <= 0:
                reason = _("%(name)s has yet to accept %(count)d of your offers, so no more can be made.")
                raise refusals.TooMany(reason % {"name": player.name, "count": UNANSWERED_PER_KEEPER})
            room -= 1
        columns = _link(player, by)
        if _has_account(others, player):  # A stranger's: to refuse would tell that it exists.
            columns["invited_id"] = None
        return columns if keep_name or player.by_username else columns | {"label": player.name}

    return _change_seat(code, by, seat_id, rename, everywhere=everywhere, account=player.account)


def unlink_seat(*, code: str, by: User, seat_id: int, everywhere: bool = False) -> Reach:
    """Makes a seat a bare name again: withdraws its offer, or takes it from the account that accepted."""
    return _change_seat(code, by, seat_id, lambda seat, _others: _bare(seat), everywhere=everywhere)


def answer(*, user: User, seat_ids: Collection[int], accept: bool) -> None:
    """Accepts or declines seats that are offered to the user.

    Declining leaves a bare name, and also undoes an earlier yes. A repeat changes nothing.
    """
    theirs = Q(invited=user) if accept else Q(invited=user) | Q(user=user)
    seats = Seat.objects.with_real_cards().filter(theirs, pk__in=seat_ids)

    def answer_on(games: QuerySet[Game]) -> None:
        game_ids = locks.lock_games(games)
        locks.hold_accounts(user.pk)
        seated_in = set(user.seats.filter(game__in=game_ids).values_list("game", flat=True))
        updates: dict[Seat, SeatColumns] = {}
        for seat in seats.filter(game__in=game_ids).select_related("user"):
            if seat.user_id:
                updates[seat] = _bare(seat)
            elif accept and seat.game_id not in seated_in:
                updates[seat] = {"user_id": user.pk, "invited_id": None, "asked_as": ""}
                seated_in.add(seat.game_id)
            else:  # `asked_as` stays, or the keeper would learn that a stranger's account exists.
                updates[seat] = {"invited_id": None}
        pad_changes.commit_seats(updates)

    _in_batches(sorted(set(seats.values_list("game", flat=True))), answer_on)


def _link(player: Player, keeper: User) -> SeatColumns:
    """The columns that tie a seat to the player's account, or offer it.

    The keeper's own account needs no asking.
    """
    if player.account == keeper:
        return {"user_id": keeper.pk, "invited_id": None, "asked_as": ""}
    if player.by_username:
        return {"invited_id": _id_of(player), "asked_as": player.name}
    return {"invited_id": _id_of(player), "asked_as": ""} if player.account else {}


def _id_of(player: Player) -> int | None:
    return player.account.pk if player.account else None


def _bare(seat: Seat) -> SeatColumns:
    columns: SeatColumns = {"invited_id": None, "asked_as": ""}
    if seat.user_id:
        columns |= {"user_id": None}
    return columns if seat.label else columns | {"label": seat.name}


def _room_for_offers(player: Player, keeper: User) -> float:
    is_offer = player.by_username or player.account not in (None, keeper)
    if is_offer and settings.RATE_LIMITS:
        return UNANSWERED_PER_KEEPER - unaccepted_offers(keeper, player)
    return math.inf


def _is_offered(seat: Seat, player: Player) -> bool:
    if player.by_username:
        return fold(seat.asked_as) == fold(player.name)
    return player.account is not None and seat.invited_id == player.account.pk


def _has_account(seats: list[Seat], player: Player) -> bool:
    return player.account is not None and any(player.account.pk in (s.user_id, s.invited_id) for s in seats)


def _is_among(player: Player, seats: list[Seat]) -> bool:
    """Whether the player has one of these seats.

    As in `require_distinct`, only an account that the keeper knows is compared as an account.
    """
    if player.account and not player.by_username:
        return _has_account(seats, player)
    return any(fold(seat.name) == fold(player.name) or _is_offered(seat, player) for seat in seats)


def _change_seat(
    code: str, keeper: User, seat_id: int, change: _Change, *, everywhere: bool, account: User | None = None
) -> Reach:
    """Changes one seat, and then perhaps its like on the keeper's other pads, newest first."""
    held = (keeper.pk, account.pk if account else None)
    with pad_changes.kept(code, keeper.pk) as table:
        locks.hold_accounts(*held)
        others = _seats_by_game([table.id])[table.id]
        chosen = lobby.find_seat(table, seat_id)
        first = others.pop(chosen.position)
        pad_changes.commit(table, table.with_seat(replace(chosen, **change(first, others))))
    reach, name = Reach(), fold(first.label)

    def change_on(games: QuerySet[Game]) -> None:
        game_ids = locks.lock_games(games.filter(host=keeper))
        locks.hold_accounts(*held)
        updates = {}
        for seats in _seats_by_game(game_ids).values():
            if seat := next((s for s in seats if s.user_id == first.user_id and fold(s.label) == name), None):
                try:
                    updates[seat] = change(seat, [other for other in seats if other != seat])
                except refusals.Refusal:
                    reach.left += 1
        reach.changed += len(updates)
        pad_changes.commit_seats(updates)

    if everywhere:
        _in_batches(pads_with_name(keeper, like=first), change_on)
    return reach


def _seats_by_game(game_ids: Collection[int]) -> dict[int, list[Seat]]:
    found = defaultdict(list)
    for seat in Seat.objects.filter(game__in=game_ids).prefetch_related("user").order_by("-game", "position"):
        found[seat.game_id].append(seat)
    return found


def _in_batches(game_ids: Sequence[int], write: Callable[[QuerySet[Game]], None]) -> None:
    """Each batch of pads has a short transaction of its own, so that moves get their turn."""
    batches = (Game.objects.filter(pk__in=some) for some in batched(game_ids, PADS_AT_A_TIME))
    locks.one_at_a_time(batches, write)


def _listed_twice(player: Player) -> refusals.Refusal:
    reason = _("%(name)s is on the list twice. If they are two people, add a surname or an initial.")
    return refusals.Refusal(reason % {"name": player.name})
