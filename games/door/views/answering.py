"""What those who may let someone in see and send."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts.services import devices
from accounts.views.common import signed_in_user, wants_json
from games import refusals
from games.door import selectors, services
from games.door.models import Knock


class CodeForm(forms.Form):
    code = forms.IntegerField(
        label=gettext_lazy("The code on their screen"),
        min_value=1000,
        max_value=9999,
        widget=forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"}),
        error_messages=dict.fromkeys(
            ("invalid", "min_value", "max_value"), gettext_lazy("The code has four digits.")
        ),
    )


class AnswerForm(forms.Form):
    knock = forms.IntegerField()
    answer = forms.TypedChoiceField(choices=Knock.Answer.choices, coerce=Knock.Answer)


@require_safe
@login_required
def page(request: HttpRequest) -> HttpResponse:
    """Needs no script, and finds a quiet knock by its code."""
    form = CodeForm(request.GET if "code" in request.GET else None)
    code = str(form.cleaned_data["code"]) if form.is_valid() else ""
    knocks = selectors.knocks_for(signed_in_user(request), code=code)
    return render(request, "door/knocks.html", {"form": form, "code": code, **_listed(knocks)})


@require_POST
def show(request: HttpRequest) -> HttpResponse:
    """The strip's contents. It is a post because it tells the askers that someone is there."""
    knocks = selectors.knocks_for(signed_in_user(request)) if request.user.is_authenticated else []
    services.note_seen(knocks)
    return render(request, "door/parts/knocks.html", _listed(knocks))


@require_POST
def answer(request: HttpRequest) -> HttpResponse:
    try:
        knock = _answer(request)
    except (refusals.Refusal, PermissionDenied) as refusal:
        if wants_json(request):
            is_forbidden = isinstance(refusal, refusals.Forbidden | PermissionDenied)
            return JsonResponse({"message": str(refusal)}, status=403 if is_forbidden else 409)
        messages.error(request, str(refusal))
        return redirect("door:knocks")
    if wants_json(request):
        return HttpResponse(status=204)
    is_yes = knock.answer == Knock.Answer.YES
    text = _("%(name)s can come in now.") if is_yes else _("That device won’t be let in as %(name)s.")
    messages.success(request, text % {"name": knock.guest.name})
    return redirect("door:knocks")


def _answer(request: HttpRequest) -> Knock:
    if not request.user.is_authenticated:
        raise refusals.Forbidden(_("You have been signed out."))
    form = AnswerForm(request.POST)
    if not form.is_valid():
        raise refusals.BadMessage(_("An answer names a request, and is “yes” or “no”."))
    devices.require_unlimited(request)
    chosen = form.cleaned_data
    return services.answer(knock_id=chosen["knock"], by=signed_in_user(request), answer=chosen["answer"])


def _listed(knocks: list[Knock]) -> dict[str, Any]:
    return {"knocks": [(knock, selectors.has_rival(knock)) for knock in knocks]}
