"""The names that a page offers, for `door/parts/names.html`."""

from django.template import Context

from games.door.places import Place
from games.selectors.namesakes import named
from sevenup.slots import Values


def names_at(place: Place, page: Context) -> Values | None:
    people = [(person, name) for person, name in named(place.people()) if person != page.get("user")]
    return {"place": place, "people": people} if people else None
