"""Which language to use for whom. docs/languages.md gives the order in words."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation


def offered(code: str | None) -> str | None:
    """The site's nearest language to `code`, such as de for de-at, if it has one."""
    try:
        return translation.get_supported_language_variant(code or "")
    except LookupError:
        return None


def of_person(saved: str) -> str:
    """The language for someone whose browser isn't there to ask, as in a mail."""
    return offered(saved) or settings.LANGUAGE_CODE


def of_browser(cookies: Mapping[str, str], accept_language: str) -> str:
    """What Django's LocaleMiddleware would choose, for a connection that doesn't pass through it."""
    request = HttpRequest()
    request.COOKIES = dict(cookies)
    request.META["HTTP_ACCEPT_LANGUAGE"] = accept_language
    return translation.get_language_from_request(request)
