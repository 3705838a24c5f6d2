from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.views.common import wants_json
from games.selectors.review import verdicts
from games.services import reviews
from games.table.state import Table
from games.views.common import table_page
from sevenup.views import notice


@require_safe
@table_page
def review(request: HttpRequest, table: Table) -> HttpResponse:
    """A game's review, or its progress. The first visit puts the game in the queue."""
    if table.imported:
        text = _("This game was imported, so only its scores are known.")
        return notice(request, title=_("Nothing to review here"), text=text, status=404)
    if not table.kind.has_hands:
        text = _("This game was played with real cards, so only its scores are known.")
        return notice(request, title=_("Nothing to review here"), text=text, status=404)
    if not (table.is_over and table.sheet):
        text = _("A game can be reviewed once it is over, if a round was scored.")
        return notice(request, title=_("Nothing to review here"), text=text, status=404)
    rounds = reviews.ask_for(table).reviewed()
    progress = {"done": len(rounds), "rounds": len(table.sheet)}
    if len(rounds) < len(table.sheet) and reviews.is_given_up(table):
        progress["given_up"] = True
    if wants_json(request):
        return JsonResponse(progress)
    found = verdicts(table, rounds) if len(rounds) == len(table.sheet) else []
    found.sort(key=lambda verdict: (verdict.seat != table.seat_of(request.user.pk), -verdict.score))
    return render(request, "games/review.html", {"table": table, "verdicts": found, **progress})
