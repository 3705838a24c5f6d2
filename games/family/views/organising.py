"""Making a family, its settings, and its list of members."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.services import devices
from accounts.views.common import next_path, signed_in_user
from games import refusals
from games.family import belonging
from games.family.forms import NameForm, SettingsForm, zone_or_default
from games.family.models import Family, Member
from games.family.selectors import families
from games.family.services import members, organising
from games.family.views.common import family_action, forbidden_is_403, members_page, organisers_page
from games.play.views.common import find_table, missing_is_404, posted_number
from games.play.views.setup import house_context
from sevenup.helpers import limits
from sevenup.helpers.languages import listed

NEW_FAMILIES = limits.Limit(
    "family", "20 per hour", gettext_lazy("That is a lot of new families. Try again in an hour.")
)
RENEWALS = limits.Limit(
    "renewal", "20 per day", gettext_lazy("That is a lot of new links. Try again tomorrow.")
)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    user, form = signed_in_user(request), NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        NEW_FAMILIES.spend(user.pk)
        zone = zone_or_default(request.POST.get("time_zone"))
        try:
            return redirect(organising.create(founder=user, name=form.cleaned_data["name"], time_zone=zone))
        except refusals.Refusal as refusal:
            form.add_error(None, refusal.message)
    return render(request, "family/new.html", {"form": form})


@require_POST
@login_required
@missing_is_404()
def from_game(request: HttpRequest, code: str) -> HttpResponse:
    user, table = signed_in_user(request), find_table(request, code)
    NEW_FAMILIES.spend(user.pk)
    zone = zone_or_default(request.POST.get("time_zone"))
    try:
        with forbidden_is_403():
            family = organising.create_from_game(game_code=table.code, founder=user, time_zone=zone)
    except refusals.Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("games:game", table.code)
    messages.success(
        request, _("This is your family’s room. Pin its link in your chat: it works every week.")
    )
    return redirect(family)


@family_action
def add_game(request: HttpRequest, family: Family, user: User, game_code: str) -> None:
    organising.add_game(code=family.code, game_code=find_table(request, game_code).code, by=user)
    messages.success(request, _("That game is now one of the family’s."))


@organisers_page
def settings(request: HttpRequest, family: Family, member: Member) -> HttpResponse:
    form = SettingsForm(request.POST if request.method == "POST" else None, family=family)
    if form.is_valid():
        devices.require_unlimited(request)
        limits.TABLE_ACTIONS.spend(member.user_id)
        try:
            organising.change_settings(code=family.code, by=member.user_id, **form.changes())
        except refusals.Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Saved."))
            return redirect(family)
    return render(request, "family/settings.html", {"family": family, "form": form})


@organisers_page
def house_rules(request: HttpRequest, family: Family, member: Member) -> HttpResponse:
    context = house_context(request, house=family.house)
    form = context["house_form"]
    if not form.is_valid():
        return render(request, "family/house_rules.html", context | {"family": family})
    limits.TABLE_ACTIONS.spend(member.user_id)
    organising.set_house_rules(code=family.code, by=member.user_id, house=form.house)
    messages.success(request, _("Saved. New tables will play by these rules."))
    return redirect(family)


@family_action
def renew_link(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    RENEWALS.spend(user.pk)
    renewed = organising.renew_link(code=family.code, by=user.pk)
    messages.success(request, _("The family has a new link. The old one now works only for members."))
    return renewed.get_absolute_url()


@family_action
def delete(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    organising.delete(code=family.code, by=user.pk)
    messages.success(request, _("The family is deleted. Everyone keeps the games that they played."))
    return reverse("home")


@require_safe
@members_page
def member_list(request: HttpRequest, family: Family, member: Member) -> HttpResponse:
    context = {
        "family": family,
        "member": member,
        "members": families.with_portraits(families.current_members(family)),
        "asking": families.asking_members(family) if member.is_organiser else [],
        "removed": families.removed_members(family) if member.is_organiser else [],
        "successor": belonging.successor_to(member),
        "guests": belonging.guests_of(member.user) if member.is_organiser else [],
    }
    return render(request, "family/members.html", context)


@family_action
def let_in(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    members.let_in(code=family.code, by=user.pk, member_id=posted_number(request, "member"))
    return _back(request, family)


@family_action
def turn_away(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    members.turn_away(code=family.code, by=user.pk, member_id=posted_number(request, "member"))
    return _back(request, family)


@family_action
def remove(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    member_id, key = posted_number(request, "member"), devices.shared_key(request)
    removal = members.remove(code=family.code, by=user.pk, member_id=member_id, own_shared_key=key)
    if removal.signed_out:
        text = _(
            "A device that %(name)s shared or had let in is now signed out for %(names)s. "
            "To come back, they open the family’s link on one of their own, and tap their name."
        )
        messages.warning(request, text % {"name": removal.removed, "names": listed(removal.signed_out)})
    return _back(request, family)


@family_action
def set_organiser(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    member_id, is_organiser = posted_number(request, "member"), "organiser" in request.POST
    members.set_organiser(code=family.code, by=user.pk, member_id=member_id, is_organiser=is_organiser)
    return _back(request, family)


@family_action
def leave(request: HttpRequest, family: Family, user: User) -> str:
    devices.require_unlimited(request)
    members.leave(code=family.code, user_id=user.pk)
    messages.success(request, _("You have left %(family)s.") % {"family": family})
    return reverse("home")


def _back(request: HttpRequest, family: Family) -> str:
    return next_path(request) if "next" in request.POST else reverse("family:members", args=[family.code])
