from typing import Any

from django.core.management import BaseCommand

from accounts.models import User
from games.services import tallies


class Command(BaseCommand):
    help = "Works out every player's statistics and rating again from the stored games."

    def handle(self, *args: Any, **options: Any) -> None:
        user_ids = list(User.objects.values_list("pk", flat=True))
        tallies.recount(user_ids)
        self.stdout.write(f"Recounted the games of {len(user_ids)} accounts.")
