from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection, connections

from accounts.models import User
from games.models import Game
from sevenup import environment
from sevenup.backups import loss, restoring, saving, sign_ins
from sevenup.backups.archive import BackupError

NO_KEY = (
    "It was made with another secret key, by a release whose backups didn't hold the key. To keep everyone "
    "signed in, stop the site, put that key in {file} or SEVENUP_SECRET_KEY, and start it again. "
    "Otherwise everyone must sign in again, and guests will need a sign-in link."
)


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
                key = sign_ins.key_in(backup)
                if key is None and not sign_ins.fit_the_key(backup):
                    self.stdout.write(NO_KEY.format(file=settings.DATA_DIR / "secret_key"))
                if check:
                    return
                if not no_input:
                    self.confirm()
                if folder := loss.clear_the_way():
                    self.stdout.write(f"The damaged database is kept in {folder}")
                elif key:
                    self.adopt_key_if_new(key)
                safety_copy = restoring.replace_site(backup)
        except (BackupError, OSError) as fault:
            raise CommandError(f"Nothing was restored. {fault}") from None
        except DatabaseError as fault:
            raise CommandError(f"Nothing was restored. Can't use the site's database: {fault}") from None
        loss.note_site()
        self.stdout.write("Restored.")
        if key and key != settings.SECRET_KEY:
            self.stdout.write(
                "Its sign-ins now work with this site's own secret key, so leave that as it is."
            )
        if safety_copy:
            self.stdout.write(f"The site as it was is in {safety_copy}")

    def adopt_key_if_new(self, key: str) -> None:
        """Gives the backup's key to a site that has never run, and whose owner has chosen no key."""
        is_new = not (loss.has_had_a_site() or saving.holds_a_site(connections["default"]))
        if is_new and not environment.text("SEVENUP_SECRET_KEY"):
            sign_ins.use_key(key)

    def confirm(self) -> None:
        name = connection.settings_dict["NAME"]
        try:
            answer = input(f"Replace everything in the {connection.display_name} database {name}? Type yes: ")
        except EOFError:
            raise BackupError("Nobody is there to confirm it: add --no-input.") from None
        if answer.strip().lower() != "yes":
            raise BackupError("The answer wasn't yes.")
