"""The sockets that one process holds on one game."""

import asyncio
from typing import Protocol

from accounts.logins import Login
from games.live import frames
from games.selectors.table import Table

SIGNED_OUT = 4401
NOT_ALLOWED = 4403
NO_SUCH_GAME = 4404
TOO_MANY = 4429
TRY_AGAIN = 4503


class Member(Protocol):
    login: Login | None

    @property
    def player_id(self) -> int | None:
        """The user whose seat this socket shows, if they have one."""

    async def show(self, table: Table, public: frames.Frame) -> None: ...

    async def send_frame(self, frame: frames.Frame) -> None: ...

    async def dismiss(self, code: int) -> None: ...


class Room:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.members: set[Member] = set()
        self.away: frozenset[int] | None = None
        self.loading = asyncio.Lock()

    async def show(self, table: Table) -> None:
        """Gives every member the newer of `table` and the one in hand, if they lack it."""
        if table.version > self.table.version:
            self.table = table
        table = self.table
        public = frames.public_state(table)
        for member in list(self.members):
            await member.show(table, public)

    async def show_away(self, away: frozenset[int], newcomer: Member | None = None) -> None:
        told = list(self.members) if away != self.away else [newcomer] if newcomer else []
        self.away = away
        for member in told:
            await member.send_frame(frames.presence(away))

    async def dismiss_all(self, code: int) -> None:
        for member in list(self.members):
            await member.dismiss(code)

    def seat_ids(self) -> set[int]:
        seats = (self.table.seat_of(member.player_id) for member in self.members)
        return {seat.id for seat in seats if seat}
