from django.utils.translation import gettext as _

from accounts.models import User
from games import rules
from games.house.presets import PRESETS, Preset
from games.models import Game

GAMES_LOOKED_AT = 50


def presets_for(user: User) -> list[Preset]:
    """Those that everyone has, and the last house rules that this user chose."""
    hosted = Game.objects.filter(host=user).only("house_rules").order_by("-pk")[:GAMES_LOOKED_AT]
    last = next((game.house for game in hosted if game.house != rules.STANDARD), None)
    return [*PRESETS, *([Preset("last", _("My last choice"), last)] if last else [])]
