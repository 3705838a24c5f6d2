"""How every write to a game begins and ends: lock it, change it, bump its version, announce it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from games import refusals, rules
from games.models import Game
from games.selectors import tables, timing
from games.selectors.table import Table, TableSeat

# Sent after the commit, with `table`. It is only a hint: the server's heartbeat finds what is missed.
table_changed = Signal()


@contextmanager
def locked(code: str) -> Iterator[Table]:
    """A transaction in which nobody else can change the game. Raises Game.DoesNotExist."""
    with transaction.atomic():
        # This statement and the one in `save` are plain SQL: building them in the ORM was a third of a move.
        for_update = "FOR UPDATE" if connection.features.has_select_for_update else ""
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT version FROM games_game WHERE code = %s {for_update}", [code])
            found = cursor.fetchone()
        if found is None:
            raise Game.DoesNotExist
        yield tables.recall(code, found[0]) or tables.read_table(code)


def save(table: Table) -> Table:
    """Stores `table` as the game's next version."""
    table = replace(table, version=table.version + 1)
    mover = table.to_move
    times = map(connection.ops.adapt_datetimefield_value, (table.moved_at, timing.due_at(table)))
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE games_game SET version = %s, step = %s, turn = %s, moved_at = %s, due_at = %s "
            "WHERE id = %s",
            [table.version, table.step, mover.position if mover else None, *times, table.id],
        )
    transaction.on_commit(partial(_announce, table))
    return table


def reread_and_save(table: Table, **columns: object) -> Table:
    """Like `save`, for a change that was made to the rows and not to the value."""
    game = Game.objects.filter(pk=table.id)
    if columns:
        game.update(turn=None, due_at=None, **columns)
    return save(tables.read_table(table.code))


def touch(games: QuerySet[Game]) -> None:
    """Marks games as changed by something outside them, such as a player's new name."""
    Game.objects.filter(pk__in=games.values("pk")).update(version=F("version") + 1)


def require_seat(table: Table, user_id: int | None) -> TableSeat:
    seat = table.seat_of(user_id)
    if seat is None:
        raise refusals.Forbidden(_("Only the players at this table can do that."))
    return seat


def require_current(table: Table, step: int) -> None:
    """Secret bids are made all at once, so they don't put each other's `step` out of date."""
    round_, leeway = table.round, 0
    if round_ and table.house.secret_bids and round_.phase is rules.Phase.BIDDING:
        leeway = round_.seats - round_.bids.count(None)
    if not table.step - leeway <= step <= table.step:
        raise refusals.Stale


def require_unpaused(table: Table) -> None:
    if table.paused:
        raise refusals.Paused(_("The game is paused."))


def require_host(table: Table, user_id: int) -> None:
    if table.host_id != user_id:
        raise refusals.Forbidden(_("Only the host can do that."))


def require_keeper(table: Table, user_id: int) -> None:
    if not table.real_cards:
        raise refusals.Refusal(_("This game has no score pad: it is played here, and scores itself."))
    if table.host_id != user_id:
        raise refusals.Forbidden(_("Only the person keeping score can do that."))


def _announce(table: Table) -> None:
    tables.remember(table)
    table_changed.send_robust(sender=Game, table=table)
