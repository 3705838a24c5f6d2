"""Running a table: pausing, minding a seat, ending early, a rematch, and the host's options."""

from datetime import timedelta

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from games import refusals
from games.models import Game, Seat
from games.selectors import tables
from games.selectors.table import Table, TableSeat
from games.services import changes, lobby, pads, play, take_backs

# A tablet left awake on the sofa is connected, yet its owner is just as absent.
IDLE_AFTER = timedelta(seconds=60)


def set_paused(*, code: str, by: int, paused: bool) -> None:
    with changes.locked(code) as table:
        changes.require_seat(table, by)
        _require_in_play(table)
        if table.paused != paused:
            changes.reread_and_save(table, paused=paused, moved_at=timezone.now())


def mind_seat(*, code: str, by: int, position: int) -> None:
    """Lets a bot move for an absent person."""
    with changes.locked(code) as table:
        absent = _require_in_charge(table, by)
        seat = next((seat for seat in table.people if seat.position == position), None)
        if seat is None or position not in absent:
            raise refusals.Refusal(_("A bot can only mind the seat of someone who is away."))
        Seat.objects.filter(pk=seat.id).update(minded=True)
        if table.open_take_back:
            take_backs.settle(code)
        else:
            changes.reread_and_save(table)


def end_early(*, code: str, by: int) -> None:
    with changes.locked(code) as table:
        if table.real_cards:
            changes.require_keeper(table, by)
        else:
            _require_in_charge(table, by)
        if table.in_play:
            close_early(table)


def close_early(table: Table) -> None:
    if table.real_cards:
        pads.close_early(table)
    else:
        changes.save(play.close_game(table, Game.Status.UNFINISHED))


def set_options(*, code: str, by: int, call_url: str, watchers_allowed: bool) -> None:
    with changes.locked(code) as table:
        changes.require_host(table, by)
        changes.reread_and_save(table, call_url=call_url, watchers_allowed=watchers_allowed)


def rematch(*, code: str, by: int) -> str:
    """Seats everyone at a new table and returns its code. All who ask get the same one."""
    with changes.locked(code) as table:
        changes.require_seat(table, by)
        _require_played_here(table)
        if not table.is_over:
            raise refusals.Refusal(_("A rematch has to wait until this game is over."))
        existing = Game.objects.filter(code=table.rematch_code).exclude(status=Game.Status.CANCELLED).first()
        if existing:
            return existing.code
        lobby.require_room_for_a_game(by)
        game = Game.objects.create(
            host_id=by,
            call_url=table.call_url,
            watchers_allowed=table.watchers_allowed,
            coached=table.coached,
            house_rules=msgspec.to_builtins(table.house),
        )
        coming = [s for s in Seat.objects.filter(game=table.id).select_related("user") if _can_play_again(s)]
        Seat.objects.bulk_create(
            Seat(game=game, position=position, user=seat.user, label=seat.label, bot_level=seat.bot_level)
            for position, seat in enumerate(coming)
        )
        changes.reread_and_save(table, rematch=game)
        return game.code


def _can_play_again(seat: Seat) -> bool:
    return seat.user.is_active if seat.user else bool(seat.bot_level)


def _require_played_here(table: Table) -> None:
    if table.real_cards:
        raise refusals.Refusal(_("That isn’t for a game with real cards."))


def _require_in_play(table: Table) -> None:
    _require_played_here(table)
    if not table.in_play:
        raise refusals.Refusal(_("This game isn’t being played."))


def _require_in_charge(table: Table, user_id: int) -> set[int]:
    """Lets through the host, or any player while the host is absent. Returns the absent positions."""
    changes.require_seat(table, user_id)
    _require_in_play(table)
    absent = set(tables.away_positions(table.id))
    absent.update(seat.position for seat in table.seats if seat.minded or _is_idle(table, seat))
    host = table.host_seat
    if host and host.user_id != user_id and host.position not in absent:
        raise refusals.Forbidden(_("While the host is here, only the host can do that."))
    return absent


def _is_idle(table: Table, seat: TableSeat) -> bool:
    waited = timezone.now() - table.moved_at if table.moved_at else timedelta()
    return seat.position in table.idle or (seat in table.movers and not table.paused and waited >= IDLE_AFTER)
