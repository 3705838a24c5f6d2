import msgspec
from django.db import models

from games.bots.review import RoundReview
from games.models.game import Game


class Review(models.Model):
    """The engine's look back at a game. It grows a round at a time, so a restart loses at most one."""

    game = models.OneToOneField(Game, models.CASCADE, related_name="review")
    rounds = models.JSONField(default=list)
    due_at = models.DateTimeField(
        null=True, db_index=True, help_text="When a process may take it up, if unfinished."
    )

    def __str__(self) -> str:
        return f"Review of game {self.game_id}"

    def reviewed(self) -> list[RoundReview]:
        return msgspec.convert(self.rounds, list[RoundReview])
