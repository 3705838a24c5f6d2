from django.contrib import admin
from django.http import HttpRequest

from games.models import Game


@admin.register(Game)
class GameAdmin(admin.ModelAdmin[Game]):
    list_display = fields = readonly_fields = ("code", "status", "host", "created_at")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # A game made here would have no host and no seats.
