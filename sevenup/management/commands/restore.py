from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection

from accounts.models import User
from games.models import Game
from sevenup.backups import restoring
from sevenup.backups.archive import BackupError


class Command(BaseCommand):
    help = "Checks a backup, then replaces the whole site with it. The site may be running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file that the backup command made")
        parser.add_argument("--check", action="store_true", help="only check the file")
        parser.add_argument("--no-input", "--noinput", action="store_true", help="don't ask first")

    def handle(self, *args: Any, path: Path, check: bool, no_input: bool, **options: Any) -> None:
        try:
            with restoring.checked(path) as backup:
                users, games = (model._default_manager.using(backup.alias).count() for model in (User, Game))
                self.stdout.write(f"The backup is sound. Accounts: {users}. Games: {games}.")
                if not restoring.sign_ins_fit(backup):
                    self.stdout.write(
                        "It was made with another secret key. Unless this site gets that key, everyone "
                        "must sign in again, and guests will need a sign-in link."
                    )
                if check:
                    return
                if not no_input:
                    self.confirm()
                safety_copy = restoring.replace_site(backup)
        except (BackupError, OSError) as fault:
            raise CommandError(f"Nothing was restored. {fault}") from None
        except DatabaseError as fault:
            raise CommandError(f"Nothing was restored. Can't use the site's database: {fault}") from None
        self.stdout.write("Restored.")
        if safety_copy:
            self.stdout.write(f"The site as it was is in {safety_copy}")

    def confirm(self) -> None:
        name = connection.settings_dict["NAME"]
        try:
            answer = input(f"Replace everything in the {connection.display_name} database {name}? Type yes: ")
        except EOFError:
            raise BackupError("Nobody is there to confirm it: add --no-input.") from None
        if answer.strip().lower() != "yes":
            raise BackupError("The answer wasn't yes.")
