from typing import ClassVar

from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.names import NAME_LENGTH, UsernameKeyField, validate_username
from sevenup.text import fold, tidy


class UserManager(DjangoUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username_key=fold(username or ""))


class User(AbstractUser):
    class Theme(models.TextChoices):
        DEVICE = "device", _("Follow my device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    username = models.CharField(
        _("username"),
        max_length=NAME_LENGTH,
        unique=True,
        validators=[validate_username],
        error_messages={"unique": _("Someone already has that username. If it is you, sign in instead.")},
    )
    username_key = UsernameKeyField(unique=True, editable=False)
    display_name = models.CharField(_("name at the table"), max_length=NAME_LENGTH, blank=True)
    invited_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="invited", verbose_name=_("invited by")
    )

    theme = models.CharField(_("colours"), max_length=6, choices=Theme, default=Theme.DEVICE)
    large_print = models.BooleanField(_("large print"), default=False)
    four_colours = models.BooleanField(_("a colour for each suit"), default=False)
    sound = models.BooleanField(_("chime on my turn"), default=False)
    vibration = models.BooleanField(_("vibrate on my turn"), default=False)
    notifications = models.BooleanField(_("notify me of my turn when I’m in another window"), default=False)
    spoken_turns = models.BooleanField(_("speak the turns aloud"), default=False)
    auto_play = models.BooleanField(_("play my card for me when only one is allowed"), default=False)

    PREFERENCES = (
        "large_print",
        "four_colours",
        "sound",
        "vibration",
        "notifications",
        "spoken_turns",
        "auto_play",
        "theme",
    )
    REQUIRED_FIELDS: ClassVar[list[str]] = []

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")

    def __str__(self) -> str:
        return self.username

    def clean(self) -> None:
        super().clean()
        self.display_name = tidy(self.display_name)
        if User.objects.filter(username_key=fold(self.username)).exclude(pk=self.pk).exists():
            raise ValidationError({"username": self.unique_error_message(User, ["username"])})

    @classmethod
    def normalize_username(cls, username: str | None) -> str:
        return tidy(username or "")  # The admin's form passes None for a name that it has refused.

    @property
    def name(self) -> str:
        return self.display_name or self.username

    @property
    def is_guest(self) -> bool:
        return not self.has_usable_password()

    def get_full_name(self) -> str:
        return self.name

    def get_short_name(self) -> str:
        return self.name


class SignInLink(models.Model):
    """A single-use way in. Only a hash of its token is kept. With no user, it makes the first admin."""

    token_hash = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sign_in_links")
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user or 'the first admin'}"


class SignUpPolicy(models.Model):
    """Who may make an account. There is one row at most; without it, sign-up is open."""

    class Mode(models.TextChoices):
        OPEN = "open", _("Open: anyone who finds the site")
        INVITATION = "invitation", _("By invitation only: people with the link to a table that is gathering")
        CLOSED = "closed", _("Closed: nobody, not even guests")

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    mode = models.CharField(
        _("who may join"),
        max_length=10,
        choices=Mode,
        default=Mode.OPEN,
        help_text=_("People who have an account can always sign in, and you can always add a user yourself."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("sign-up")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_sign_up_policy")]

    def __str__(self) -> str:
        return str(_("Who may join"))

    @classmethod
    def current_mode(cls) -> str:
        return cls.objects.values_list("mode", flat=True).first() or cls.Mode.OPEN
