"""Signing up and in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordResetForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from accounts import forms
from accounts.models import SignUpPolicy
from accounts.signals import invitation_claimed
from accounts.views.common import next_path, user_or_none
from sevenup import limits


@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and (visitor := user_or_none(request)) and visitor.is_guest:
        return redirect("accounts:password")  # A second account would leave the guest's games behind.
    mode = SignUpPolicy.current_mode()
    if mode == SignUpPolicy.Mode.CLOSED or (
        mode == SignUpPolicy.Mode.INVITATION and not _is_invited(request)
    ):
        context = {"sign_up_mode": mode, "next": next_path(request)}
        return render(request, "accounts/no_sign_up.html", context, status=403)
    form = forms.SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        limits.NEW_ACCOUNTS.spend(limits.address_of(request))
        if user := form.store():
            login(request, user)
            return redirect(next_path(request))
    return render(request, "accounts/sign_up.html", {"form": form, "next": next_path(request)})


def _is_invited(request: HttpRequest) -> bool:
    answers = invitation_claimed.send(
        sender=None, path=next_path(request), address=limits.address_of(request)
    )
    return any(answer for _receiver, answer in answers)


class SignInView(auth_views.LoginView):
    form_class = forms.SignInForm
    template_name = "accounts/sign_in.html"

    def get_redirect_url(self) -> str:
        return next_path(self.request)


class ForgottenPasswordView(auth_views.PasswordResetView):
    """Explains sign-in links, and offers a mail where the site can send one."""

    template_name = "accounts/forgotten.html"
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_subject.txt"
    success_url = reverse_lazy("accounts:login")

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(can_mail=bool(settings.EMAIL_HOST), **kwargs)

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        if not settings.EMAIL_HOST:
            return redirect("accounts:forgotten")
        limits.RESET_MAILS_FROM_ADDRESS.spend(limits.address_of(self.request))
        limits.RESET_MAILS.spend(form.cleaned_data["email"].casefold())
        self.extra_email_context = {"site_url": settings.SITE_URL}
        messages.success(self.request, _("If an account has that address, a mail is on its way to it."))
        return super().form_valid(form)


class ResetPasswordView(auth_views.PasswordResetConfirmView):
    form_class = forms.NewPasswordForm
    template_name = "accounts/reset.html"
    post_reset_login = True
    success_url = reverse_lazy("home")
