"""What a browser needs to put the site on a home screen."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from sevenup import languages


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    # A browser fetches this without its cookies, so the page names the language.
    language = languages.offered(request.GET.get("language")) or translation.get_language()
    with translation.override(language):
        tagline = _("Your family’s card table")
    description = {
        "name": "7-Up",
        "short_name": "7-Up",
        "description": tagline,
        "lang": language,
        "id": "/",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#10382b",
        "theme_color": "#10382b",
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker controls only what lies below its own path, so this stub stands at the root."""
    return HttpResponse(f'importScripts("{static("js/worker.js")}");\n', content_type="text/javascript")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("img/icon-192.png"))
