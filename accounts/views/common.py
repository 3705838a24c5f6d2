from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.models import User


def signed_in_user(request: HttpRequest) -> User:
    """For views behind login_required."""
    assert isinstance(request.user, User)
    return request.user


def user_or_none(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def next_path(request: HttpRequest, default: str = "home") -> str:
    """Where the visitor was going, if that is on this site."""
    path = request.POST.get("next") or request.GET.get("next", "")
    is_local = path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    return path if is_local and len(path) < 500 else reverse(default)
