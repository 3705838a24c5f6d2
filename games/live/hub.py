"""Keeps every socket of this process up to date."""

import logging

from accounts import logins
from games.live import database
from games.live.room import NO_SUCH_GAME, SIGNED_OUT, TRY_AGAIN, Member, Room
from games.models import Game
from games.selectors import tables
from games.selectors.table import Table
from games.services import presence

logger = logging.getLogger(__name__)


class Hub:
    def __init__(self) -> None:
        self.rooms: dict[int, Room] = {}
        self._seats_held: set[int] = set()

    def enter(self, member: Member, table: Table) -> Room:
        room = self.rooms.setdefault(table.id, Room(table))
        room.members.add(member)
        if seat := table.seat_of(member.player_id):
            self._seats_held.add(seat.id)
        return room

    def leave(self, member: Member, room: Room) -> None:
        room.members.discard(member)
        if not room.members and self.rooms.get(room.table.id) is room:
            del self.rooms[room.table.id]

    async def show(self, table: Table) -> None:
        room = self.rooms.get(table.id)
        if room and table.version > room.table.version:
            await room.show(table)

    async def catch_up(self, game_id: int, version: int | None) -> None:
        """Loads a game that has changed elsewhere. A `version` of None says that it may be gone."""
        room = self.rooms.get(game_id)
        if room is None:
            return
        async with room.loading:
            if version is not None and version <= room.table.version:
                return
            try:
                await room.show(await database.run(tables.get_table, room.table.code))
            except Game.DoesNotExist:
                await room.dismiss_all(NO_SUCH_GAME)
            except database.OUTAGE:
                pass  # The heartbeat reports it, and tries again.
            except Exception:
                logger.exception("Game %s can't be read.", game_id)
                await room.dismiss_all(TRY_AGAIN)

    async def beat(self) -> None:
        """Mends whatever a lost hint, a sign-out or a departure has left out of date."""
        if not (self.rooms or self._seats_held):
            return
        await self._check_logins()
        game_ids = list(self.rooms)
        stored = await database.run(tables.versions, game_ids)
        for game_id in game_ids:
            await self.catch_up(game_id, stored.get(game_id))
        await self._renew_presence()

    async def _check_logins(self) -> None:
        members = [member for room in self.rooms.values() for member in room.members if member.login]
        valid = await database.run(logins.still_valid, {m.login for m in members if m.login})
        for member in members:
            if member.login not in valid:
                await member.dismiss(SIGNED_OUT)

    async def _renew_presence(self) -> None:
        rooms = dict(self.rooms)
        before = {game_id: room.away for game_id, room in rooms.items()}
        here = {game_id: room.seat_ids() for game_id, room in rooms.items()}
        held = set().union(*here.values())
        left, self._seats_held = self._seats_held - held, held
        away = await database.run(presence.renew, here=here, left=left)
        for game_id, room in rooms.items():
            if room.away == before[game_id]:  # Otherwise an arrival has brought newer word meanwhile.
                await room.show_away(away.get(game_id, frozenset()))
