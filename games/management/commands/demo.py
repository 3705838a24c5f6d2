import random
import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from games.refusals import Refusal
from games.services import demo
from sevenup import startup

MOST_GAMES = 10_000


class Command(BaseCommand):
    help = "Fills an empty site with a year of games, played by bots under made-up accounts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--games", type=int, default=150)

    def handle(self, *args: Any, games: int, **options: Any) -> None:
        if not 1 <= games <= MOST_GAMES:
            raise CommandError(f"--games must be from 1 to {MOST_GAMES}, not {games}.")
        startup.migrate()
        password = secrets.token_hex(6)
        try:
            filling = demo.fill(games=games, password=password, rng=random.Random())
            for _game in tqdm(filling, total=games, unit="game", delay=0.1):
                pass
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        self.stdout.write(
            f"Sign in as {demo.USERNAMES[0]}, or any other Demo account, with the password {password}"
        )
