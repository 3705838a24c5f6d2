"""Serves the scripts' translations, at an address that changes with them so that browsers can keep them."""

import functools
import hashlib

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlencode
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from sevenup import languages

KEEP = "public, max-age=31536000, immutable"


def address() -> str:
    """For the active language."""
    language = translation.get_language()
    return f"{reverse('translations')}?{urlencode({'language': language, 'v': _fingerprint(language)})}"


@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    asked = languages.offered(request.GET.get("language"))
    response = HttpResponse(_script(asked or translation.get_language()), "text/javascript; charset=utf-8")
    if asked and request.GET.get("v") == _fingerprint(asked):
        response["Cache-Control"] = KEEP
    return response


@functools.cache
def _script(language: str) -> bytes:
    with translation.override(language):
        return JavaScriptCatalog(packages=["sevenup"]).get(HttpRequest()).content


@functools.cache
def _fingerprint(language: str) -> str:
    return hashlib.sha256(_script(language)).hexdigest()[:12]
