"""Where calls plug into the pages."""

from django.template import Context

from games.call import checks, onlookers, places  # noqa: F401
from games.live.watching import Watch
from games.models import Kind
from sevenup import slots


@slots.fills("page.head", "call/parts/head.html")
@slots.fills("page.end", "call/parts/impossible.html")
def call_at_table(page: Context) -> slots.Values | None:
    """For a game's live pages, when they are shown to someone who belongs there."""
    table = page.get("table")
    if not table or "config" not in page or page.get("tv"):
        return None
    if table.kind is not Kind.ONLINE or not table.is_known_to(page["user"].pk):
        return None
    link = table.call_url if page.get("in_company") else ""
    return {"place": places.of_game(table.code), "pinned_link": link, "in_bar": table.in_play}


@slots.fills("room.head", "call/parts/head.html")
@slots.fills("room.end", "call/parts/impossible.html")
def call_in_room(page: Context) -> slots.Values:
    """For the room, at the family's link and on a member's home page."""
    family = page["family"]
    return {"place": places.of_family(family.pk), "pinned_link": family.call_url, "in_bar": False}


@slots.fills("call", "call/parts/buttons.html")
def buttons(page: Context) -> slots.Values | None:
    values = call_in_room(page) if "here" in page else call_at_table(page)
    if values is None:
        return None
    watch = Watch("call", values["place"], page["user"].pk)
    return values | {"callers": onlookers.names_on_calls([watch]).get(watch, [])}
