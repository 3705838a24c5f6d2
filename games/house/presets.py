from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games.rules import STANDARD, HouseRules, Miss, Order, Trumps


class Preset(NamedTuple):
    key: str
    name: StrOrPromise
    house: HouseRules


PRESETS = (
    Preset("standard", _("Standard 7-Up"), STANDARD),
    Preset("short", _("Short game"), HouseRules(largest_hand=4)),
    Preset("gentle", _("Gentle"), HouseRules(largest_hand=5, dealers_limit=False, take_backs=True)),
    Preset("party", _("Party"), HouseRules(forehead=True, secret_bids=True, dealers_limit=False)),
    Preset(
        "cutthroat",
        _("Cut-throat"),
        HouseRules(order=Order.DOWN_UP, miss=Miss.MINUS, trumps=Trumps.NONE_IN_LARGEST, break_trumps=True),
    ),
)
