"""People who leave, are removed, or have their accounts merged or deleted, while the others play on."""

import asyncio
import random

import aiohttp

from tests.evenings import Fault
from tests.evenings.browser import Browser
from tests.evenings.evening import PASSWORD

CHANCE = 0.02  # In any one moment.
MOST = 3  # In one evening.
TRIES_TO_RETURN = 0.1  # The chance of that, for each former member in any one moment.

PLACES_OF_FORMER_MEMBERS = """
    SELECT username, games_game.code FROM family_member
    JOIN accounts_user ON accounts_user.id = family_member.user_id
    JOIN family_familygame USING (family_id) JOIN games_game ON games_game.id = game_id
    WHERE family_member.status IN ('left', 'removed') AND games_game.status IN ('lobby', 'playing') AND (
        accounts_user.id = host_id
        OR accounts_user.id IN (SELECT user_id FROM games_seat WHERE game_id = games_game.id)
        OR accounts_user.id IN (SELECT saved_for_id FROM games_seat WHERE game_id = games_game.id)
        OR accounts_user.id IN (SELECT user_id FROM games_latecomer WHERE game_id = games_game.id)
    )
"""
MEMBERSHIP = """
    SELECT user_id, family_member.id, status FROM family_member
    JOIN accounts_user ON accounts_user.id = user_id WHERE ? IN (username, display_name)
"""
TABLES = """
    SELECT games_game.code, status FROM games_game JOIN family_familygame ON game_id = games_game.id
    JOIN family_family ON family_family.id = family_id WHERE family_family.code = ? ORDER BY games_game.id
"""


class Partings:
    def __init__(self, evening):
        self.evening, self.site = evening, evening.site
        self.rng = random.Random(f"{evening.seed} partings")
        self.count = 0
        self.gone = []  # Everyone who no longer takes part.
        self.former = []  # Those of them who still have an account.
        self.removed = []  # Those of them who may not even rejoin.

    def choose(self):
        """This moment's doings. Whoever parts is taken out of the evening's people first."""
        doings = [self._try_to_return(each) for each in self.former if self.rng.random() < TRIES_TO_RETURN]
        evening = self.evening
        if self.count == MOST or not evening.is_lively or self.rng.random() > CHANCE:
            return doings
        person = self.rng.choice([each for each in evening.people if each.is_member])
        ways = [self.leave, self.delete]
        if person is not evening.organiser:  # Whose browser the others use, to be let in.
            ways += [self.merge, self.remove, self.remove] if evening.organiser.is_present else [self.merge]
        way = self.rng.choice(ways)
        if way == self.remove and person in evening.tablet.people:  # It would sign the other one out.
            way = self.leave
        if len(evening.people) > 2 and evening.can_spare(person) and way.__name__ not in evening.without:
            self.count += 1
            evening.people.remove(person)
            self.gone.append(person)
            person.is_present = False
            doings.append(way(person))
        return doings

    def check(self):
        if places := self.site.select(PLACES_OF_FORMER_MEMBERS):
            raise Fault(f"A former member has a place at the family's table.\n{places}")

    async def leave(self, person):
        person.note("leaves the family")
        await person.browser.post(f"{self.evening.room}leave/")
        await self._has_parted(person, "left")

    async def remove(self, person):
        person.note("is removed")
        _user_id, member_id, _status = self._membership(person)
        await self.evening.organiser.browser.post(f"{self.evening.room}remove/", member=member_id)
        await self._has_parted(person, "removed")
        self.removed.append(person)

    async def delete(self, person):
        person.note("is deleted")
        user_id = self._membership(person)[0]
        await person.browser.post("/accounts/delete/", understood="on", password=PASSWORD)
        if self.site.select(MEMBERSHIP, person.name):  # A device that was let in may not do that.
            await self._as_admin(user_id, "delete")
        self._require_gone(user_id)
        await person.close_page()

    async def merge(self, person):
        """They sign up afresh, an admin merges the old account into that, and they play on."""
        person.note("is merged")
        user_id, old_browser = self._membership(person)[0], person.browser
        person.name, person.browser, person.is_guest = f"{person.name}m", Browser(self.site), False
        await self.evening.sign_up(person)
        [(kept_id,)] = self.site.select("SELECT id FROM accounts_user WHERE username = ?", person.name)
        await self._as_admin(user_id, "merge", account=kept_id)
        self._require_gone(user_id)
        await person.come_back()
        await old_browser.give_up()
        self.gone.remove(person)
        self.evening.people.append(person)

    def _membership(self, person):
        [row] = self.site.select(MEMBERSHIP, person.name)
        return row

    def _require_gone(self, user_id):
        if self.site.select("SELECT 1 FROM accounts_user WHERE id = ?", user_id):
            raise Fault(f"A merged or deleted account is still there.\n{user_id}")

    async def _has_parted(self, person, status):
        if self._membership(person)[2] != status:
            raise Fault(f"A member couldn't leave, or be removed.\n{person.name}")
        await person.close_page()
        self.former.append(person)

    async def _as_admin(self, user_id, page, **fields):
        admin = Browser(self.site)
        async with admin.http:
            await admin.get("/accounts/login/")
            await admin.post("/accounts/login/", **await asyncio.to_thread(self.site.admin))
            await admin.post(f"/admin/accounts/user/{user_id}/{page}/", confirmed="yes", **fields)

    async def _try_to_return(self, person):
        """By a link that they were sent, or a page that they still have. `check` says if they got a place."""
        room, browser = self.evening.room, person.browser
        person.note("tries to get back")
        await browser.post(f"{room}play/")
        if person in self.removed:
            await browser.post(f"{room}join/")
        if (await browser.see(room)).button("play"):
            raise Fault(f"A former member was shown the room.\n{person.name}")
        if tables := self.site.select(TABLES, room.split("/")[2]):
            code, status = self.rng.choice(tables[-4:])
            await browser.get(f"/games/{code}/")
            await browser.post(f"/games/{code}/{'rematch' if status == 'finished' else 'join'}/")
            await self._look_in(person, code)

    async def _look_in(self, person, code):
        async with person.browser.socket_at(f"/ws/games/{code}/") as socket:
            message = await socket.receive(self.site.patience)
            if message.type is aiohttp.WSMsgType.TEXT and message.json().get("status") in (
                "lobby",
                "playing",
            ):
                raise Fault(f"A former member was shown an open table.\n{person.name} at {code}")
