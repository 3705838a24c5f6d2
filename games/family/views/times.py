"""Proposing a time, answering it, and learning a member's time zone."""

from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from games import refusals
from games.family.forms import TimeForm, time_zones
from games.family.models import Family, Member
from games.family.selectors.times import asleep_by, clocks_at
from games.family.services import times
from games.family.views.common import members_page, posted_yes, script_action
from games.family.views.nights import USUAL_TIME
from games.play.views.common import posted_number
from sevenup.helpers import limits


@require_http_methods(["GET", "HEAD", "POST"])
@members_page
def propose(request: HttpRequest, family: Family, member: Member) -> HttpResponse:
    """The form, with its time by everyone's clocks. A GET takes the fields too, to show another time."""
    is_posted = request.method == "POST"
    form, clocks = TimeForm(request.POST if is_posted else _usual(family, member) | request.GET.dict()), []
    if form.is_valid():
        try:
            starts_at = times.start_of(**form.cleaned_data)
            clocks = clocks_at(family, starts_at)
            if is_posted:
                limits.TABLE_ACTIONS.spend(member.user_id)
                times.propose(code=family.code, user_id=member.user_id, starts_at=starts_at)
                return redirect(f"{family.get_absolute_url()}#thread")
        except refusals.Forbidden:
            raise
        except refusals.Refusal as refusal:
            form.add_error(None, refusal.message)
    context = {"family": family, "form": form, "clocks": clocks, "asleep": asleep_by(clocks)}
    return render(request, "family/propose_time.html", context)


@script_action
def answer(request: HttpRequest, family: Family, member: Member) -> None:
    time_id, is_coming = posted_number(request, "time"), posted_yes(request)
    times.answer(code=family.code, user_id=member.user_id, time_id=time_id, is_coming=is_coming)


@script_action
def withdraw(request: HttpRequest, family: Family, member: Member) -> None:
    times.withdraw(code=family.code, by=member.user_id, time_id=posted_number(request, "time"))


@script_action
def make_game_night(request: HttpRequest, family: Family, member: Member) -> str:
    times.make_game_night(code=family.code, by=member.user_id, time_id=posted_number(request, "time"))
    return _("That time is now game night.")


@script_action
def note_time_zone(request: HttpRequest, family: Family, member: Member) -> None:
    if (zone := request.POST.get("time_zone", "")) not in time_zones():
        raise refusals.BadMessage(_("The site doesn’t know that time zone."))
    times.note_time_zone(member, zone)


def _usual(family: Family, member: Member) -> dict[str, Any]:
    zone = member.time_zone or family.time_zone
    tomorrow = timezone.localdate(timezone=ZoneInfo(zone)) + timedelta(days=1)
    return {"day": tomorrow, "at": USUAL_TIME, "time_zone": zone}
