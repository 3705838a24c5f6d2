"""Who may open a socket, and how much they may send."""

import contextlib
import time

from accounts.logins import Login, read_login
from games import refusals
from games.live import database
from games.live.room import NO_SUCH_GAME, NOT_ALLOWED, TOO_MANY
from games.models import Game
from games.selectors import tables
from games.selectors.table import Table
from games.services import presence
from sevenup import limits

SOCKETS_PER_USER = 40
FRAMES_A_SECOND = 20
FRAMES_IN_A_BURST = 100


class TurnedAway(Exception):
    def __init__(self, close_code: int) -> None:
        self.close_code = close_code


def may_see(table: Table, login: Login | None) -> bool:
    return table.is_visible_to(login.user_id if login else None, is_staff=bool(login and login.is_staff))


def check(*, code: str, session_key: str | None, address: str) -> tuple[Login | None, Table]:
    login = read_login(session_key)
    try:
        table = tables.guarded_table(code, user_id=login.user_id if login else None, address=address)
    except Game.DoesNotExist:
        raise TurnedAway(NO_SUCH_GAME) from None
    except limits.RateLimited:
        raise TurnedAway(TOO_MANY) from None
    if not may_see(table, login):
        raise TurnedAway(NOT_ALLOWED)
    return login, table


def sit_down(*, table: Table, player_id: int | None) -> tuple[Table, frozenset[int]]:
    """Returns the table as it now stands, and who is away from it."""
    if player_id and table.seat_of(player_id):
        # The host may have just removed the seat. And a table that can't be written can still be shown.
        with contextlib.suppress(refusals.Forbidden, *database.OUTAGE):
            presence.arrive(code=table.code, user_id=player_id)
    return tables.get_table(table.code), tables.away_positions(table.id)


class FrameAllowance:
    """A token bucket. Refused frames are charged too, so that a flood can be told from a burst."""

    def __init__(self) -> None:
        self._tokens = float(FRAMES_IN_A_BURST)
        self._counted_at = time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._tokens = min(FRAMES_IN_A_BURST, self._tokens + (now - self._counted_at) * FRAMES_A_SECOND) - 1
        self._counted_at = now
        return self._tokens >= 0

    @property
    def is_flooded(self) -> bool:
        return self._tokens < -FRAMES_IN_A_BURST
