"""Adds to the user admin what needs to know about games: seeing them, merging and deleting."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts.admin.users import UserAdmin
from accounts.models import User
from games.admin.forms import ChooseAccountForm
from games.models import Seat
from games.refusals import Refusal
from games.services import people

admin.site.unregister(User)


@admin.register(User)
class PlayerAdmin(UserAdmin):
    list_display = [*UserAdmin.list_display, "games"]
    actions = [*UserAdmin.actions, "delete_accounts"]
    refusals = (Refusal,)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        seats = Seat.objects.filter(user=OuterRef("pk")).order_by().values("user").annotate(n=Count("pk"))
        return super().get_queryset(request).annotate(game_count=Coalesce(Subquery(seats.values("n")), 0))

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<int:object_id>/merge/", self.merge_view, "merge"), *super().get_urls()]

    @admin.display(description=_("games"), ordering="game_count")
    def games(self, user: Any) -> str:
        words = ngettext("%d game", "%d games", user.game_count) % user.game_count
        url = reverse("admin:games_game_changelist", query={"player": user.pk})
        return format_html('<a href="{}">{}</a>', url, words)

    def merge_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        duplicate = self.find(request, object_id)

        def merge(form: ChooseAccountForm) -> str:
            kept = form.cleaned_data["account"]
            people.merge(duplicate=duplicate, into=kept)
            self.log_change(request, kept, str(_("Merged a duplicate into this account.")))
            return _("Merged into %(name)s. If they can’t sign in, make them a sign-in link.") % {
                "name": kept
            }

        return self.ask(
            request,
            title=_("Merge %(name)s into another account") % {"name": duplicate},
            text=_(
                "Choose the account to keep. It gets the games, chat and guests of %(name)s, "
                "which is then deleted. This can’t be undone."
            )
            % {"name": duplicate},
            button=_("Merge"),
            form=partial(ChooseAccountForm, among=User.objects.exclude(pk=duplicate.pk)),
            act=merge,
        )

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return self.delete_accounts(request, User.objects.filter(pk=self.find(request, object_id).pk))

    @admin.action(description=_("Delete the selected users"), permissions=["delete"])
    def delete_accounts(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse:
        doomed = list(chosen)

        def delete(form: object) -> str:
            if request.user in doomed:
                raise Refusal(_("You can’t delete your own account here. Do that under Settings."))
            self.log_deletions(request, chosen)
            for user in doomed:
                people.delete_account(user=user)
            return ngettext("%d account deleted.", "%d accounts deleted.", len(doomed)) % len(doomed)

        return self.ask(
            request,
            title=ngettext("Delete %d account?", "Delete %d accounts?", len(doomed)) % len(doomed),
            text=_(
                "To be deleted for good, with their chat and statistics: %(names)s. Scoreboards will say "
                "“Former player”, and a bot will finish any game in play."
            )
            % {"names": ", ".join(map(str, doomed))},
            button=_("Delete"),
            act=delete,
        )
