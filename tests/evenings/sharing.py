"""A device that two relatives share, and the browser that each of them has of it."""

import asyncio
from urllib.parse import urlencode

from tests.evenings import Fault
from tests.evenings.browser import Browser


class SharedBrowser(Browser):
    """One person's use of the device. They tap their own face before each thing that they do on it."""

    def __init__(self, device, turn, user_id):
        self.site, self.http = device.site, device.http
        self.device, self.turn, self.user_id = device, turn, user_id

    async def _request(self, method, path, **options):
        async with self.turn:
            changed = await self.device.post(
                "/accounts/here/", accept="application/json", person=self.user_id
            )
            if not changed.ok:
                raise Fault(f"Someone is no longer on the device that they share.\n{self.user_id}")
            if method == "POST":  # With the token of the page that the change has led to.
                fields = options["data"].items() if isinstance(options["data"], dict) else options["data"]
                options["data"] = [field for field in fields if field[0] != "csrfmiddlewaretoken"]
                options["headers"] = options.get("headers", {}) | {"X-CSRFToken": self.csrf_token}
            return await super()._request(method, path, **options)

    def socket_at(self, path):
        """It opens whoever is the current person."""
        return super().socket_at(f"{path}{'&' if '?' in path else '?'}{urlencode({'person': self.user_id})}")

    async def give_up(self):
        """The other person still has it."""


class SharedTablet:
    def __init__(self, evening):
        self.evening, self.browser = evening, Browser(evening.site)
        self.people = ()

    async def give_to(self, owner, newcomer):
        """The owner joins the family on it, and then types the newcomer's name."""
        room, turn = self.evening.room, asyncio.Lock()
        await self.browser.get(room)
        await self.browser.post(f"{room}guest/", name=owner.name)
        await self.browser.post(f"{room}device/add/", name=newcomer.name)
        answer = await self.browser.get("/accounts/here/", accept="application/json")
        ids = {person["name"]: person["id"] for person in (await answer.json())["people"]}
        if set(ids) != {owner.name, newcomer.name}:
            raise Fault(f"Someone couldn't be added to a device.\n{ids}")
        self.people = owner, newcomer
        for person in self.people:
            await person.browser.give_up()
            person.browser, person.is_member = SharedBrowser(self.browser, turn, ids[person.name]), True
            person.note("shares a tablet")

    def check(self):
        for person in self.evening.people:
            state = person.page.state if person.page and isinstance(person.browser, SharedBrowser) else {}
            if state.get("you") is not None and state["seats"][state["you"]]["name"] != person.name:
                raise Fault(f"Someone who shares a device was shown another's seat.\n{person.name}")
