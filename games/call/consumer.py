"""The call's socket. It is separate from the table's, so that neither can hold the other up."""

import time
from typing import Any
from urllib.parse import parse_qs

import msgspec

from accounts.logins import Login
from games.call import frames, households, hub, selectors, servers
from games.call.hub import Caller
from games.call.selectors import Ticket
from games.live import database, requests
from games.live.admission import NOT_ALLOWED, TurnedAway
from games.live.base_consumer import BaseConsumer
from games.screens.selectors import pairing_of

LEFT = 1000


class CallConsumer(BaseConsumer[frames.Request, Login | None]):
    """A person's socket or, with `?view=tv`, a paired screen's."""

    decoder = msgspec.json.Decoder(frames.Request)
    caller_id: int
    ticket: Ticket
    shown: frames.Roster | None = None
    servers_due = 0.0
    relay_given = ""

    async def enter(self) -> None:
        self.hub = hub.current()
        scope: Any = self.scope
        if parse_qs(scope["query_string"].decode("latin-1")).get("view") == ["tv"]:
            self.pairing = await database.run(pairing_of, scope["cookies"])
            if self.pairing is None:
                raise TurnedAway(NOT_ALLOWED)
            self.caller_id = households.caller_id_of(self.pairing.screen_id)
            self.admit(None, f"screen {self.pairing.screen_id}")
        else:
            login = await self.require_login()
            self.caller_id = login.user_id
            self.admit(login)
        await self.send_frame(frames.Pong())

    def leave(self) -> None:
        if self.is_admitted:
            self.hub.drop(self)
        super().leave()

    async def turn_away(self, code: int) -> None:
        """Also takes the caller off the call at once. Someone whose socket merely closes stays listed."""
        await self.hub.leave(self, code)

    async def obey(self, request: frames.Request) -> None:
        match request:
            case requests.Ping():
                pass
            case frames.Join(place):
                ticket = await self.ticket_for(place)
                if ticket is None:
                    raise TurnedAway(NOT_ALLOWED)
                await self.hub.join(self, ticket, request)
            case _ if self not in self.hub.joined:
                raise TurnedAway(NOT_ALLOWED)
            case frames.Move() | frames.SameRoom() if self.pairing:
                raise TurnedAway(NOT_ALLOWED)
            case frames.SameRoom():
                await self.hub.rearrange(self, request)
            case frames.Move(place):
                ticket = await self.ticket_for(place)
                if ticket and await self.shares_home(ticket):
                    await self.hub.move(self, ticket)
                elif ticket:
                    await self.send_frame(frames.Apart(place))
            case frames.Signal():
                await self.hub.pass_on(self, request)
            case frames.Leave():
                await self.hub.leave(self, LEFT)
        await self.send_frame(frames.Pong())

    async def ticket_for(self, place: str) -> Ticket | None:
        if self.login:
            return await database.run(selectors.ticket_for, self.login, place)
        return await database.run(selectors.ticket_for_screen, self.pairing) if self.pairing else None

    async def shares_home(self, ticket: Ticket) -> bool:
        """Whether the ticket is for a call of the same family, or lone table, as the present one."""
        # Read afresh, since a page may reach a rematch before the call hub has noticed it.
        mine = await self.ticket_for(self.ticket.admission.place)
        return mine is not None and mine.admission.home == ticket.admission.home

    async def show_roster(self, callers: list[Caller]) -> None:
        listed = [
            frames.Listed(each.id, each.device, each.name, each.face, each.companions, each.household)
            for each in callers
        ]
        here = self.ticket.admission
        screens, may_listen = self.ticket.screens, any(map(self.is_owner_who_chose_it, callers))
        roster = frames.Roster(self.caller_id, here.place, listed, here.pinned_link, screens, may_listen)
        if time.monotonic() >= self.servers_due or self.relay_given != servers.relay_url:
            self.relay_given = servers.relay_url
            self.servers_due = time.monotonic() + servers.RENEW_AFTER
            await self.send_frame(frames.Servers(servers.servers_for(self.caller_id)))
        if roster != self.shown:
            self.shown = roster
            await self.send_frame(roster)

    def is_owner_who_chose_it(self, caller: Caller) -> bool:
        """Whether this caller paired this screen, and has themselves made it their room's speaker."""
        theirs = caller.household
        if not (self.pairing and theirs):
            return False
        return caller.id == theirs.by == self.pairing.user_id and theirs.speaker == self.caller_id
