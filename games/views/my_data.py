"""Downloading one's data, and deleting one's account."""

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from accounts.forms import DeleteAccountForm
from accounts.services.users import is_last_admin
from accounts.views.common import signed_in_user
from games import refusals
from games.selectors.my_data import everything_about
from games.services import people
from sevenup import limits

DOWNLOADS = limits.Limit("data", "20 per hour", _("That is a lot of downloads. Try again in an hour."))


@login_required
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    DOWNLOADS.spend(user.pk)
    return JsonResponse(
        everything_about(user),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="7-up-data.json"'},
    )


@sensitive_post_parameters()
@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = DeleteAccountForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            people.delete_account(user=user)
        except refusals.Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            logout(request)
            messages.success(request, _("Your account is deleted. Thank you for playing."))
            return redirect("home")
    return render(request, "accounts/delete.html", {"form": form, "is_last_admin": is_last_admin(user)})
