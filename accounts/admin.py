from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.services import users
from accounts.views.links import make_link


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    """All staff can find a user and make them a sign-in link. Changes are for superusers."""

    fieldsets = [
        (None, {"fields": ["username", "display_name", "email", "password"]}),
        (_("Rights"), {"fields": ["is_active", "is_staff", "is_superuser"]}),
        (_("History"), {"fields": ["invited_by", "date_joined", "last_login"]}),
    ]
    readonly_fields = ["invited_by", "date_joined", "last_login"]
    list_display = ["username", "display_name", "email", "is_guest", "is_active", "last_login"]
    list_filter = ["is_active", "is_staff"]
    search_fields = ["username", "username_key", "display_name", "email"]
    actions = ["make_sign_in_link"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return request.user.is_staff

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        users.save_user(obj)

    @admin.display(boolean=True, description=_("guest"))
    def is_guest(self, user: User) -> bool:
        return user.is_guest

    @admin.action(description=_("Make a sign-in link for the selected user"))
    def make_sign_in_link(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse | None:
        if chosen.count() != 1:
            self.message_user(request, _("Select one user: a link signs in one person."), messages.ERROR)
            return None
        return make_link(request, chosen.get().pk)
