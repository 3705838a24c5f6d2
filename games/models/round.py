from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models.game import Game, Seat


class Chooser(models.TextChoices):
    PERSON = "person", _("person")
    BOT = "bot", _("bot")
    TIMER = "timer", _("timer")


class Round(models.Model):
    """A deal. What became of it is in its bids and plays, which only a take-back removes."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    cards = models.PositiveSmallIntegerField()
    dealer = models.PositiveSmallIntegerField()
    hands = models.JSONField(help_text="The cards dealt, as a list for each position.")
    trump_card = models.CharField(max_length=2, blank=True, help_text="Blank if none was turned up.")
    sitting_out = models.JSONField(
        default=list, help_text="On a score pad, until it is scored: the positions that aren't dealt in."
    )

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="round_once_per_number")]

    def __str__(self) -> str:
        return f"Round {self.number}"


class Bid(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="bids", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="bids")
    amount = models.PositiveSmallIntegerField()
    chosen_by = models.CharField(max_length=6, choices=Chooser)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "seat"], name="bid_once_per_seat")]

    def __str__(self) -> str:
        return f"Bid of {self.amount}"


class Play(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="plays", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="plays")
    order = models.PositiveSmallIntegerField(help_text="From 0, within the round.")
    card = models.CharField(max_length=2)
    chosen_by = models.CharField(max_length=6, choices=Chooser)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "order"], name="play_once_per_turn"),
            models.UniqueConstraint(fields=["round", "card"], name="play_once_per_card"),
        ]

    def __str__(self) -> str:
        return f"Play of {self.card}"


class RoundScore(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="scores", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="scores")
    bid = models.PositiveSmallIntegerField()
    tricks = models.PositiveSmallIntegerField()
    points = models.IntegerField()
    total = models.IntegerField(help_text="The seat's points in this round and all before it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "seat"], name="score_once_per_seat")]

    def __str__(self) -> str:
        return f"{self.points} points"
