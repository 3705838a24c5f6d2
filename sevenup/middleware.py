import codecs
import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from sevenup import views
from sevenup.limits import RateLimited

logger = logging.getLogger(__name__)

POLICY = (
    "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'; "
    # Older Safari doesn't count the site's own sockets as 'self'.
    "connect-src 'self' {socket}://{host}"
)


class GuardMiddleware(MiddlewareMixin):
    """Sets the Content-Security-Policy, and gives limits and outages a page of their own."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # No page has a use for NUL, and PostgreSQL can't even look for it. Nor for another charset, some of
        # which can spell lone surrogates.
        query = request.META.get("QUERY_STRING", "")
        is_utf8 = codecs.lookup(request.encoding or "utf-8").name == "utf-8"
        if "\x00" in request.path + query or "%00" in query or not is_utf8:
            return views.bad_request(request)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RateLimited):
            return views.too_many_requests(request, exception)
        if isinstance(exception, OperationalError | InterfaceError):
            logger.error("The database is away: %s", exception)
            return views.unavailable(request)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        socket = "wss" if request.is_secure() else "ws"
        response["Content-Security-Policy"] = POLICY.format(socket=socket, host=request.get_host())
        response.setdefault("Cache-Control", "no-store")
        return response
