"""Whom a keeper can put on a score pad, and the invitations that come of it."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Prefetch, Q

from accounts.models import User
from games.models import Game, Seat
from games.selectors import history
from games.table.state import Table, TableSeat
from sevenup.text import fold

NAMES_SUGGESTED = 16
SEATS_LOOKED_AT = 200


@dataclass(frozen=True)
class Player:
    name: str
    account: User | None = None
    # Asked for as a stranger, with `name` as the username. The keeper is never told if it exists.
    by_username: bool = False
    label: str = ""  # What the sheet calls them, if not `name`.


@dataclass(frozen=True)
class Listed:
    """A seat, as its keeper may know it."""

    seat: TableSeat
    label: str
    account: User | None  # The one that has accepted it.
    offered_to: str  # As `AddressBook.find` takes it, or empty.


@dataclass(frozen=True)
class Invitations:
    keeper: User
    seats: list[Seat]


class AddressBook:
    """The accounts that a keeper knows: their own, those they have played with or kept score for."""

    def __init__(self, keeper: User) -> None:
        self.keeper = keeper
        self._kept = Seat.objects.on_pads().filter(game__host=keeper)
        known = Q(pk__in=history.circle(keeper)) | Q(pk__in=self._kept.values("user"))
        self.known = User.objects.filter(known, is_active=True).order_by("username_key").in_bulk()
        self._sharing_a_name = Counter(fold(user.name) for user in self.known.values())

    def find(self, typed: str) -> Player:
        """The player whom a typed name stands for.

        A plain name never reaches a stranger's account, however alike the two are. "@username" does.
        """
        name = typed.removeprefix("@").strip()
        key, by_username = fold(name), typed.startswith("@")
        named = [user for user in self.known.values() if fold(user.name) == key and not by_username]
        if len(named) != 1:
            named = [user for user in self.known.values() if user.username_key == key]
        if named:
            return Player(named[0].name, named[0])
        if not by_username:
            return Player(name)
        return Player(name, User.objects.filter(username_key=key, is_active=True).first(), by_username=True)

    def spelling(self, user: User) -> str:
        """What `find` takes for this account."""
        return user.name if self._sharing_a_name[fold(user.name)] == 1 else f"@{user.username}"

    def spellings(self, table: Table) -> list[str]:
        """The players of an earlier pad, to start another with."""
        return [
            self.spelling(each.account)
            if each.account and each.account.is_active
            else each.offered_to or each.label
            for each in self.listed(table)
        ]

    def listed(self, table: Table) -> list[Listed]:
        """A pad's seats. Raises Game.DoesNotExist if it has been discarded."""
        rows = Seat.objects.filter(game=table.id).select_related("user", "invited")
        if not rows:
            raise Game.DoesNotExist
        return [
            Listed(seat, row.label or row.name, row.user, self._offered_to(row))
            for seat, row in zip(table.seats, rows, strict=True)
        ]

    def _offered_to(self, seat: Seat) -> str:
        if seat.invited and seat.invited.pk in self.known:
            return self.spelling(seat.invited)
        username = seat.asked_as or (seat.invited.username if seat.invited else "")
        return f"@{username}" if username and not seat.user_id else ""

    def suggestions(self) -> list[str]:
        """The keeper, the names on their latest pads, then the other accounts."""
        latest = self._kept.select_related("invited").order_by("-game", "position")[:SEATS_LOOKED_AT]
        names = [
            self.spelling(self.keeper),
            *map(self._suggestion, latest),
            *map(self.spelling, self.known.values()),
        ]
        return list({fold(name): name for name in names if name}.values())[:NAMES_SUGGESTED]

    def _suggestion(self, seat: Seat) -> str:
        """An offered seat is suggested as it was asked for, so that choosing it repeats the offer."""
        if seat.user_id in self.known:
            return self.spelling(self.known[seat.user_id])
        return self._offered_to(seat) or seat.label


def unaccepted_offers(keeper: User, player: Player) -> int:
    """How many of the keeper's offers this player has yet to accept.

    A stranger's are counted by the username typed, so that the count says nothing of the account.
    """
    seats = Seat.objects.filter(game__host=keeper, user=None)
    if not player.by_username:
        return seats.filter(invited=player.account).count()
    typed = Counter(seats.exclude(asked_as="").values_list("asked_as", flat=True))
    return sum(count for username, count in typed.items() if fold(username) == fold(player.name))


def pads_with_name(keeper: User, *, like: Seat) -> list[int]:
    """The ids of the keeper's other pads with a seat of the same name and account, newest first."""
    seats = Seat.objects.on_pads().filter(game__host=keeper, user=like.user_id).order_by()
    labels = [n for n in seats.values_list("label", flat=True).distinct() if fold(n) == fold(like.label)]
    return sorted(
        set(seats.filter(label__in=labels).values_list("game", flat=True)) - {like.game_id}, reverse=True
    )


def invitations_to(user: User) -> list[Invitations]:
    """The seats that are offered to the user, by keeper, each one's newest first."""
    seats = (
        Seat.objects.filter(invited=user, game__host__isnull=False)
        .select_related("game__host")
        .prefetch_related(Prefetch("game__seats", Seat.objects.select_related("user")))
        .order_by("game__host", "-game")
    )
    return [Invitations(host, list(some)) for host, some in groupby(seats, lambda s: s.game.host) if host]
