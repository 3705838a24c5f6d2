from django.contrib import admin

from games.models import Game


@admin.register(Game)
class GameAdmin(admin.ModelAdmin[Game]):
    list_display = fields = readonly_fields = ["code", "status", "host", "created_at"]
