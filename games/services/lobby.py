"""Gathering a table, up to the first deal."""

import secrets
from collections.abc import Sequence

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import SignUpPolicy, User
from accounts.services.users import create_guest
from games import refusals, rules
from games.models import Game, Seat
from games.selectors.table import Table, TableSeat
from games.services import changes, play

OPEN_GAMES_PER_USER = 100
PRACTICE_BOTS = (Seat.Level.EASY, Seat.Level.MEDIUM, Seat.Level.MEDIUM)
BOT_NAMES = ("Pip", "Ruff", "Deuce", "Trey", "Tenace", "Finesse")


@transaction.atomic
def create_game(*, host: User, coached: bool = False, house: rules.HouseRules = rules.STANDARD) -> Game:
    require_possible(house, seats=rules.MIN_SEATS)
    require_room_for_a_game(host.pk)
    game = Game.objects.create(host=host, coached=coached, house_rules=msgspec.to_builtins(house))
    Seat.objects.create(game=game, position=0, user=host)
    return game


@transaction.atomic
def start_practice(*, user: User) -> Game:
    game = create_game(host=user, coached=True)
    for level in PRACTICE_BOTS:
        add_bot(code=game.code, by=user.pk, level=level)
    start(code=game.code, by=user.pk)
    return game


def set_coached(*, code: str, by: int, coached: bool) -> None:
    """Only before the deal, since it decides whether the game is rated."""
    with changes.locked(code) as table:
        changes.require_host(table, by)
        _require_lobby(table)
        changes.reread_and_save(table, coached=coached)


def set_house_rules(*, code: str, by: int, house: rules.HouseRules) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        _require_lobby(table)
        require_possible(house, seats=max(rules.MIN_SEATS, len(table.seats)))
        changes.reread_and_save(table, house_rules=msgspec.to_builtins(house))


def join(*, code: str, user: User) -> None:
    with changes.locked(code) as table:
        if table.seat_of(user.pk):
            return
        require_room_for_a_game(user.pk)
        _add_seat(table, user=user)


def join_as_guest(*, code: str, name: str) -> User:
    """No account is left behind if the table turns the guest away."""
    with changes.locked(code) as table:
        if SignUpPolicy.current_mode() == SignUpPolicy.Mode.CLOSED:
            raise refusals.Refusal(_("Sorry, this site isn’t taking new players just now."))
        if table.status == Game.Status.LOBBY and table.has_seat_called(name):
            raise refusals.Refusal(
                _(
                    "%(name)s already has a seat. If that is you on another device, sign in, or ask the host "
                    "for a sign-in link. If not, add your surname."
                )
                % {"name": name}
            )
        guest = create_guest(name=name, invited_by_id=table.host_id)
        _add_seat(table, user=guest)
        return guest


def add_bot(*, code: str, by: int, level: str) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        if level not in Seat.Level.values:
            levels = ", ".join(Seat.Level.values)
            raise refusals.Refusal(_("A bot’s level is one of: %(levels)s.") % {"levels": levels})
        taken = {seat.name for seat in table.seats}
        names = (_("%(name)s (bot)") % {"name": name} for name in BOT_NAMES)
        _add_seat(table, bot_level=level, label=next((n for n in names if n not in taken), _("Bot")))


def leave(*, code: str, user_id: int) -> None:
    with changes.locked(code) as table:
        if seat := table.seat_of(user_id):  # Otherwise it is a second click on the same button.
            _vacate(table, seat)


def remove_seat(*, code: str, by: int, seat_id: int) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        _vacate(table, find_seat(table, seat_id))


def move_seat(*, code: str, by: int, seat_id: int, places: int) -> None:
    """Moves a seat clockwise, or back if `places` is negative."""
    with changes.locked(code) as table:
        changes.require_host(table, by)
        seat, order = find_seat(table, seat_id), list(table.seats)
        order.insert((seat.position + places) % len(table.seats), order.pop(seat.position))
        _reseat(table, order)


def shuffle_seats(*, code: str, by: int) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        _reseat(table, secrets.SystemRandom().sample(table.seats, len(table.seats)))


def cancel(*, code: str, by: int) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        _require_lobby(table)
        changes.reread_and_save(table, status=Game.Status.CANCELLED, ended_at=timezone.now())


def start(*, code: str, by: int) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        if table.in_play:
            return  # A second click on the same button.
        _require_lobby(table)
        if len(table.seats) < rules.MIN_SEATS:
            raise refusals.Refusal(_("7-Up needs at least three players. Invite someone, or add a bot."))
        play.deal_round(table, number=1, dealer=secrets.randbelow(len(table.seats)))
        now = timezone.now()
        changes.reread_and_save(table, status=Game.Status.PLAYING, started_at=now, moved_at=now)


def require_room_for_a_game(user_id: int) -> None:
    open_seats = Seat.objects.filter(user=user_id, game__status__in=Game.OPEN)
    if settings.RATE_LIMITS and open_seats.count() >= OPEN_GAMES_PER_USER:
        raise refusals.TooMany(
            _("You have %(count)d open games. Finish or leave one first.") % {"count": OPEN_GAMES_PER_USER}
        )


def require_possible(house: rules.HouseRules, *, seats: int) -> None:
    try:
        house.check(seats)
    except rules.ImpossibleRules as fault:
        raise refusals.Refusal(refusals.explain_impossible(fault)) from None


def find_seat(table: Table, seat_id: int) -> TableSeat:
    for seat in table.seats:
        if seat.id == seat_id:
            return seat
    raise refusals.Refusal(_("That player is no longer at the table."))


def _require_lobby(table: Table) -> None:
    if table.status == Game.Status.CANCELLED:
        raise refusals.Refusal(_("This table was cancelled."))
    if table.status != Game.Status.LOBBY:
        raise refusals.Refusal(_("The cards have already been dealt at this table."))


def _add_seat(table: Table, **occupant: object) -> None:
    _require_lobby(table)
    if len(table.seats) >= rules.MAX_SEATS:
        raise refusals.TableFull(_("This table is full: 7-Up takes seven players at most."))
    require_possible(table.house, seats=len(table.seats) + 1)
    Seat.objects.create(game_id=table.id, position=len(table.seats), **occupant)
    changes.reread_and_save(table)


def _vacate(table: Table, seat: TableSeat) -> None:
    """A host who leaves passes the role on. The last person to leave cancels the table."""
    staying = [other for other in table.seats if other != seat]
    people = [other.user_id for other in staying if other.user_id]
    if not people:
        _reseat(table, staying, host=None, status=Game.Status.CANCELLED, ended_at=timezone.now())
    else:
        _reseat(table, staying, host=table.host_id if table.host_id in people else people[0])


def _reseat(table: Table, order: Sequence[TableSeat], **columns: object) -> None:
    _require_lobby(table)
    # Swapping in place would break the unique position on the way, and nothing points to a seat yet.
    seats = Seat.objects.filter(game=table.id)
    rows = {row.pk: row for row in seats.all()}
    seats.delete()
    for position, seat in enumerate(order):
        rows[seat.id].position = position
    Seat.objects.bulk_create(rows[seat.id] for seat in order)
    changes.reread_and_save(table, **columns)
