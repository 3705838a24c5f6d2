from zoneinfo import ZoneInfo

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models import Game
from games.models.game import CODE_LENGTH, new_code
from games.rules import HouseRules

NAME_LENGTH = 60


class Family(models.Model):
    """Any circle of people who play together."""

    code = models.CharField(_("code"), max_length=CODE_LENGTH, unique=True, default=new_code, editable=False)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    house_rules = models.JSONField(default=dict, help_text="The options. One that is missing is standard.")
    call_url = models.URLField(_("video call"), max_length=500, blank=True)
    needs_approval = models.BooleanField(_("newcomers need an organiser’s approval"), default=False)
    time_zone = models.CharField(
        _("time zone"), max_length=64, default="UTC", help_text=_("Where its days and years begin.")
    )
    version = models.PositiveBigIntegerField(default=1, help_text="Grows with every change to its room.")
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("family")
        verbose_name_plural = _("families")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("family:room", args=[self.code])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def house(self) -> HouseRules:
        return msgspec.convert(self.house_rules, HouseRules)


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> "MemberQuerySet":
        return self.filter(status=Member.Status.MEMBER, user__is_active=True)

    def here(self) -> "MemberQuerySet":
        return self.current().filter(present_until__gt=timezone.now())


class Member(models.Model):
    class Status(models.TextChoices):
        ASKING = "asking", _("Asking to join")
        MEMBER = "member", _("Member")
        LEFT = "left", _("Has left")
        REMOVED = "removed", _("Removed")  # The link alone doesn't let them back in.

    family = models.ForeignKey(Family, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships", verbose_name=_("user")
    )
    status = models.CharField(_("status"), max_length=7, choices=Status, default=Status.MEMBER)
    is_organiser = models.BooleanField(_("organiser"), default=False)
    unconfirmed = models.BooleanField(default=False, help_text="Added by the founder, and yet to tap Play.")
    joined_at = models.DateTimeField(_("joined"), default=timezone.now)
    present_until = models.DateTimeField(null=True, help_text="Renewed while this person has the room open.")

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [
            models.UniqueConstraint(fields=["family", "user"], name="member_once"),
            models.CheckConstraint(
                condition=Q(is_organiser=False) | Q(status="member"), name="organiser_is_a_member"
            ),
        ]

    def __str__(self) -> str:
        return self.user.name


class FamilyGame(models.Model):
    """Makes a game one of a family's. A game has one family at most."""

    game = models.OneToOneField(Game, models.CASCADE, related_name="in_family")
    family = models.ForeignKey(Family, models.CASCADE, related_name="games")

    def __str__(self) -> str:
        return f"{self.game} of {self.family}"
