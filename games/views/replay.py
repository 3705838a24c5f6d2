"""Stepping through a game that is over."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.selectors.replay import positions
from games.selectors.review import replay_notes
from games.table.state import Table
from games.views.common import table_page
from sevenup.views import notice


@require_safe
@table_page
def replay(request: HttpRequest, table: Table) -> HttpResponse:
    if table.imported:
        return _missing(request, _("This game was imported, so only its scores are known."))
    if not table.kind.has_hands:
        return _missing(request, _("This game was played with real cards, so only its scores are known."))
    if not (table.is_over and table.round_number):
        return _missing(request, _("A game can be replayed once it has been dealt and is over."))
    rounds = range(1, table.round_number + 1)
    number = _chosen(request, "round", rounds)
    if number is None:
        return _missing(request, _("Choose a round from 1 to %(last)s.") % {"last": rounds[-1]})
    found = positions(table, number)
    last = len(found) - 1
    move = last if request.GET.get("move") == "last" else _chosen(request, "move", range(len(found)))
    if move is None:
        return _missing(request, _("Choose a move from 0 to %(last)s.") % {"last": last})
    replayed = {"positions": found, "move": move, "round": number, "rounds": rounds[-1]}
    replayed["notes"] = replay_notes(table, number)
    return render(request, "games/replay.html", {"table": table, "rounds": rounds, "replay": replayed})


def _chosen(request: HttpRequest, name: str, choices: range) -> int | None:
    return {str(choice): choice for choice in choices}.get(request.GET.get(name) or str(choices[0]))


def _missing(request: HttpRequest, text: str) -> HttpResponse:
    return notice(request, title=_("Nothing to replay here"), text=text, status=404)
