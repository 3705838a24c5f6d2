"""An import's own page, in each of its states, and the buttons that answer and undo it."""

import functools

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.views.common import next_path, signed_in_user
from games import refusals
from games.family.selectors import families
from games.family.views.common import forbidden_is_403
from games.sheets.models import Import
from games.sheets.selectors import imports
from games.sheets.services import drafts, names
from games.sheets.views import preview
from games.views.common import View, posted_numbers
from sevenup import limits


def import_page(view: View) -> View:
    """Hands the view its Import in place of the code, if the visitor may see it."""

    @login_required
    @functools.wraps(view)
    def checked(request: HttpRequest, code: str) -> HttpResponse:
        try:
            source = Import.objects.select_related("family", "keeper").get(code=code.lower())
            if not imports.may_see(source, request.user.pk):
                raise PermissionDenied(_("This import is private to its family."))
            with forbidden_is_403():
                return view(request, source)
        except Import.DoesNotExist:
            raise Http404 from None

    return checked


@import_page
def page(request: HttpRequest, source: Import) -> HttpResponse:
    if source.state == Import.State.DRAFT:
        return preview.change(request, source) if request.method == "POST" else preview.show(request, source)
    if request.method == "POST":  # A second tap, or a page that was left open.
        return redirect(source)
    user = signed_in_user(request)
    its_names = imports.names_with_games().filter(source=source)
    is_member = bool(source.family and families.member_of(source.family, user.pk))
    first, last = imports.span_of(source)
    context = {
        "source": source,
        "family": source.family if is_member else None,
        "may_manage": imports.may_manage(source, user.pk),
        "names": its_names.select_related("user").order_by("-games", "label"),
        "accepted": its_names.filter(user=user, accepted=True),
        "offer": imports.offer_among(its_names, user.pk) if is_member else None,
        "first": first,
        "last": last,
    }
    return render(request, "sheets/import.html", context)


@require_POST
@import_page
def undo(request: HttpRequest, source: Import) -> HttpResponse:
    user = signed_in_user(request)
    limits.TABLE_ACTIONS.spend(user.pk)
    drafts.undo(code=source.code, by=user.pk)
    if source.state == Import.State.DRAFT:
        messages.success(request, _("The file is discarded."))
    else:
        messages.success(request, _("The import is undone. None of its games count."))
    return redirect(reverse("sheets:home", args=[source.family.code]) if source.family else "home")


@require_POST
@login_required
def answer(request: HttpRequest) -> HttpResponse:
    user, accept = signed_in_user(request), request.POST.get("answer") != "decline"
    limits.TABLE_ACTIONS.spend(user.pk)
    try:
        games = names.answer(user_id=user.pk, name_ids=posted_numbers(request, "name"), accept=accept)
    except refusals.Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect(next_path(request))
    if not accept:
        messages.success(request, _("Those games aren’t on your record. They stay under the name alone."))
    elif games:
        news = ngettext(
            "%(count)d old game is joining your record.",
            "%(count)d old games are joining your record.",
            games,
        )
        messages.success(request, news % {"count": games})
    else:
        messages.error(request, _("Those games are no longer offered to you."))
    return redirect(next_path(request))
