from contextlib import suppress
from typing import Any

from django.contrib.auth.management.commands import changepassword

from accounts.models import User


class Command(changepassword.Command):
    help = "Sets an account's password. Capitals and accents in its username don't matter."

    def handle(self, *args: Any, **options: Any) -> Any:
        with suppress(User.DoesNotExist):  # Django's own command says so.
            options["username"] = User.objects.get_by_natural_key(options["username"]).username
        return super().handle(*args, **options)
