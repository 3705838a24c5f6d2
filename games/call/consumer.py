"""The call's socket. It is apart from the table's, so that neither can hold the other up."""

import contextlib
import time
from typing import Any

import msgspec
from autobahn.exception import Disconnected
from django.conf import settings

from accounts.logins import Login
from games.call import entry, frames, ice, switchboard
from games.call.directory import Caller
from games.call.entry import Ticket
from games.live import admission, database
from games.live.admission import TurnedAway
from games.live.direct_consumer import DirectConsumer
from games.live.room import NOT_ALLOWED, TOO_MANY, TRY_AGAIN
from sevenup.limits import RateLimited

LEFT = 1000

_requests: msgspec.json.Decoder[frames.Request] = msgspec.json.Decoder(frames.Request)


class CallConsumer(DirectConsumer):
    login: Login
    ticket: Ticket
    shown: frames.Roster | None = None
    servers_due = 0.0
    is_dismissed = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.board = switchboard.current()
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.board.drop(self)

    async def dispatch(self, message: Any) -> None:
        try:
            await super().dispatch(message)
        except TurnedAway as refusal:
            await self.board.leave(self, refusal.close_code)
        except RateLimited:
            await self.dismiss(TOO_MANY)
        except database.OUTAGE:
            await self.dismiss(TRY_AGAIN)

    async def connect(self) -> None:
        self.allowance = admission.FrameAllowance()
        await self.accept()
        self.login = await self.admit(among=self.board.phones)
        self.board.phones.add(self)
        await self.send_frame(frames.Pong())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self not in self.board.phones:
            return
        if settings.RATE_LIMITS and not self.allowance.spend():
            raise TurnedAway(TOO_MANY)
        try:
            request = _requests.decode(text_data or "")
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            raise TurnedAway(NOT_ALLOWED) from None
        await self.obey(request)
        await self.send_frame(frames.Pong())

    async def obey(self, request: frames.Request) -> None:
        match request:
            case frames.Ping():
                pass
            case frames.Join(place, device, resume):
                ticket = await database.run(entry.ticket_for, self.login, place)
                if ticket is None:
                    raise TurnedAway(NOT_ALLOWED)
                await self.board.join(self, ticket, device=device, resume=resume)
            case _ if self not in self.board.joined:
                raise TurnedAway(NOT_ALLOWED)
            case frames.Move(place):
                ticket = await database.run(entry.ticket_for, self.login, place)
                if ticket and await self.is_near(ticket):
                    await self.board.move(self, ticket)
                elif ticket:
                    await self.send_frame(frames.Apart(place))
            case frames.Signal():
                await self.board.pass_on(self, request)
            case frames.Leave():
                await self.board.leave(self, LEFT)

    async def is_near(self, ticket: Ticket) -> bool:
        # Read afresh, since a page may reach a rematch before the switchboard has noticed it.
        mine = await database.run(entry.ticket_for, self.login, self.ticket.admission.place)
        return mine is not None and mine.admission.home == ticket.admission.home

    async def show_roster(self, callers: list[Caller]) -> None:
        listed = [
            frames.Listed(caller.user_id, caller.device, caller.name, caller.face) for caller in callers
        ]
        here = self.ticket.admission
        roster = frames.Roster(self.login.user_id, here.place, listed, here.pinned_link)
        if time.monotonic() >= self.servers_due:
            self.servers_due = time.monotonic() + ice.RENEW_AFTER
            await self.send_frame(frames.Servers(ice.servers_for(self.login.user_id)))
        if roster != self.shown:
            self.shown = roster
            await self.send_frame(roster)

    async def send_frame(self, frame: frames.Frame) -> None:
        if self in self.board.phones:
            with contextlib.suppress(Disconnected):  # Its disconnection is next in the queue.
                await self.send(msgspec.json.encode(frame).decode())

    async def dismiss(self, code: int) -> None:
        self.board.drop(self)
        if not self.is_dismissed:
            self.is_dismissed = True
            await self.close(code)
