"""The list of imports, where an admin can undo one that nobody else is left to."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import PlainAdmin
from games.sheets.models import Import
from games.sheets.services import drafts


@admin.register(Import)
class ImportAdmin(PlainAdmin[Import]):
    list_display = ["__str__", "family", "keeper", "state", "new_games", "changed_at"]
    list_display_links = None
    list_select_related = ["family", "keeper"]
    ordering = ["-changed_at"]
    actions = ["undo_imports"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Import]:
        return Import.objects.exclude(state=Import.State.GONE)

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.changelist_view, "changelist")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Import | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Imports of old scores")})

    @admin.action(description=_("Undo"), permissions=["change"])
    def undo_imports(self, request: HttpRequest, chosen: QuerySet[Import]) -> HttpResponse:
        def undo(form: object) -> str:
            for code in list(chosen.values_list("code", flat=True)):
                drafts.undo(code=code, by=None)
            return str(_("Their games are off the site."))

        return self.ask(
            request,
            title=_("Undo these imports?"),
            text=_("All of their games are deleted, and everyone’s figures are counted again."),
            button=_("Undo"),
            act=undo,
        )
