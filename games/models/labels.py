"""The names that the site itself gives to seats. They are stored in English, and worded for each reader."""

import re

from django.utils.translation import gettext as _

NAMELESS_BOT = "Bot"
FORMER_PLAYER = "Former player"  # An export has no seat's number, so nor has a game imported from one.

_BOT = re.compile(r"(?:(?P<name>.+) \(bot\)|Bot)(?P<repeat> \(\d+\))?")
_FORMER_PLAYER = re.compile(r"Former player(?: (?P<seat>\d+))?(?P<repeat> \(\d+\))?")


def of_bot(name: str) -> str:
    return f"{name} (bot)"


def of_former_player(position: int) -> str:
    return f"Former player {position + 1}"


def is_of_former_player(label: str) -> bool:
    return bool(_FORMER_PLAYER.fullmatch(label))


def worded(label: str, *, is_bot: bool) -> str:
    """The label of a seat with no user, in the active language. One that a person typed stays as it is."""
    if is_bot and (bot := _BOT.fullmatch(label)):
        name = _("%(name)s (bot)") % {"name": bot["name"]} if bot["name"] else _("Bot")
        return name + (bot["repeat"] or "")
    if former := _FORMER_PLAYER.fullmatch(label):
        seat = former["seat"]
        name = _("Former player %(seat)d") % {"seat": int(seat)} if seat else _("Former player")
        return name + (former["repeat"] or "")
    return label
