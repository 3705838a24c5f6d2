from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin


class StaySignedInMiddleware(MiddlewareMixin):
    """Renews a sign-in once a month, so that it runs out only after a long absence."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code != 200 or not request.session.accessed:
            return response
        month = timezone.now().strftime("%Y-%m")
        if request.user.is_authenticated and request.session.get("renewed") != month:
            request.session["renewed"] = month
        return response
