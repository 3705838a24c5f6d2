"""What a person sees of a slow game in play: how it stands, and the table at which they make their moves."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from accounts.services import device_sharing
from games.family.models import Family, Member
from games.slow import selectors
from games.slow.services import playing
from games.slow.views import visit_json
from games.table import cache
from games.table.state import Table

AWAY_FOR = (3, 7, 14, 30)  # The days that the page offers.


def visit(request: HttpRequest, table: Table, context: dict[str, Any]) -> HttpResponse:
    """How the game stands. With `?moves`, the table, for as long as any of the visitor's moves wait."""
    me = context["me"]
    user_id = me.user_id if me else None
    if me:
        playing.look(code=table.code, user_id=user_id)
        table = cache.get_table(table.code).worded()
    seen = selectors.visit_of(table, user_id)
    wants_table = "moves" in request.GET
    if not table.in_play or (wants_table and not seen.turns):
        return redirect("games:game", table.code)
    context |= {"table": seen.table, "visit": seen, "badge": _moves_waiting_here(request)}
    if wants_table:
        return render(request, "slow/table.html", context | {"rounds": visit_json(seen), "this_device": None})
    scores = {line.number: line.scores for line in seen.table.sheet}
    context |= {
        "standings": sorted(zip(table.seats, seen.table.totals, strict=True), key=lambda pair: -pair[1]),
        "news": [(each, scores[each.number][me.position], _tricks(table, each)) for each in seen.news],
        "awaited": [seat.name for seat in seen.awaited],
        "away_for": AWAY_FOR,
    }
    return render(request, "slow/visit.html", context)


def room_panel(request: HttpRequest, family: Family, member: Member) -> dict[str, Any]:
    """The member's lines, and one for each game that waits for someone else on their device."""
    games = selectors.open_for(member.user_id, family)
    others = _waiting_for_others_here(request)
    first_turn = next((each for each in games if each.moves), None)
    return {
        "games": games,
        "first_turn": first_turn,  # It heads the room, where a phone shows it without scrolling.
        "lines": [each for each in games if each is not first_turn],
        "others": [
            (user, device_sharing.address_as(user, each.game.get_absolute_url())) for user, each in others
        ],
        "moves": sum(each.moves for each in games) + sum(each.moves for _user, each in others),
    }


def _waiting_for_others_here(request: HttpRequest) -> list[tuple[User, selectors.OpenSlowGame]]:
    others = [user for user in device_sharing.people_here(request) if user.pk != request.user.pk]
    return [(user, each) for user in others for each in selectors.open_for(user.pk) if each.moves]


def _moves_waiting_here(request: HttpRequest) -> int:
    """The number for the app's icon, which everyone on a device shares."""
    return sum(selectors.moves_waiting(user.pk) for user in device_sharing.people_here(request))


def _tricks(table: Table, seen: selectors.RoundSeen) -> list[list[tuple[str, str, bool]]]:
    """Each trick's cards, with who played each and whether it won."""
    return [
        [(card, table.seats[position].name, position == trick.winner) for position, card in trick.plays]
        for trick in seen.view.tricks
    ]
