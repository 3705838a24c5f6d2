"""The list of a user's signed-in devices."""

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Device
from accounts.services import devices
from accounts.views.common import signed_in_user
from sevenup import views


@login_required
def device_list(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    devices.note_use(request, user)
    listed = devices.signed_in(user)
    this = next((device for device in listed if device.session_id == request.session.session_key), None)
    if request.method == "POST":
        chosen = next((device for device in listed if str(device.pk) == request.POST.get("device")), None)
        return _sign_out(request, chosen, this)
    context = {"devices": sorted(listed, key=lambda device: device != this), "this": this}
    return render(request, "accounts/devices.html", context)


def _sign_out(request: HttpRequest, chosen: Device | None, this: Device | None) -> HttpResponse:
    if chosen is None:
        messages.info(request, _("That device isn’t signed in any more."))
    elif chosen == this:
        logout(request)
        return redirect("home")
    else:
        if not chosen.is_limited:
            devices.require_unlimited(request)
        devices.sign_out(chosen)
        messages.success(request, _("Signed out: %(device)s.") % {"device": chosen})
    return redirect("accounts:devices")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's 403 page. A limited device is offered the code that lifts its limit."""
    if not isinstance(exception, devices.LimitedDevice):
        return views.forbidden(request, exception)
    back = request.path if request.method == "GET" else reverse("accounts:settings")
    return render(request, "accounts/limited.html", {"text": str(exception), "next": back}, status=403)
