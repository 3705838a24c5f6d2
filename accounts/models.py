"""Users, their sign-in links and devices, and the site's sign-up policy."""

import hashlib
import secrets
from contextlib import suppress
from datetime import datetime
from typing import ClassVar

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from accounts import agents, faces
from accounts.names import NAME_LENGTH, UsernameKeyField, validate_username
from sevenup.helpers import addresses
from sevenup.helpers.text import fold, tidy


def fingerprint(password_hash: str) -> str:
    return hashlib.sha256(password_hash.encode()).hexdigest()


def session_secret(password: str, guest_secret: str, guest_secret_for: str, sign_in_epoch: int) -> str:
    """What a user's sessions are signed with, from the columns of these names. A change ends them all."""
    secret = guest_secret if guest_secret and guest_secret_for == fingerprint(password) else password
    return f"{secret}:{sign_in_epoch}" if sign_in_epoch else secret


class UserManager(DjangoUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username_key=fold(username or ""))

    def create_guest(self, *, name: str, invited_by_id: int | None) -> "User":
        """Makes an account with no password. Its username leaves the plain name free for a sign-up."""
        stem = slugify(name, allow_unicode=True)[:20] or "guest"
        while True:
            guest = self.model(
                username=f"{stem}-{secrets.token_hex(3)}", display_name=name, invited_by_id=invited_by_id
            )
            guest.set_unusable_password()
            with suppress(IntegrityError), transaction.atomic():  # The username may be taken.
                guest.save()
                return guest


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
    last_visit = models.DateTimeField(_("last visit"), null=True, editable=False)

    # Rises at each deactivation and reactivation, which ends sessions and reset mails for good.
    sign_in_epoch = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # A guest's sessions are signed with their unusable password. It is kept when they add a real one, and
    # stands in for the one with this fingerprint, so that their devices stay signed in until it changes.
    guest_secret = models.CharField(max_length=128, default="", db_default="", editable=False)
    guest_secret_for = models.CharField(max_length=64, default="", db_default="", editable=False)

    # The face: a photo, whose key changes with it, or else the picture that they chose, or else an animal.
    photo_key = models.CharField(max_length=16, default="", db_default="", editable=False)
    picture = models.CharField(max_length=16, default="", db_default="", editable=False)
    animal = models.CharField(max_length=16, default="", db_default="", editable=False)  # See given_animal.

    # One of the site's LANGUAGES, or blank until a browser of theirs has been seen.
    language = models.CharField(max_length=16, default="", db_default="", editable=False)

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
    SHOWN_TO_OTHERS = frozenset({"username", "display_name", "picture", "animal", "photo_key"})
    REQUIRED_FIELDS: ClassVar[list[str]] = []

    is_locked_admin = False  # SharedDeviceMiddleware sets it on a request's user, in place of their rank.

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
    def face(self) -> faces.Face:
        if self.photo_key:
            return faces.of_account(self.pk, self.name, faces.address_of_photo(self.pk, self.photo_key))
        picture = self.worn_picture
        return faces.of_account(self.pk, self.name, faces.address_of(picture) if picture else None)

    @property
    def given_animal(self) -> str:
        """Their face until they choose one. It follows the id, unless another was stored to avoid a clash."""
        return self.animal or list(faces.PICTURES)[self.pk % len(faces.PICTURES)]

    @property
    def worn_picture(self) -> str | None:
        """The one of faces.PICTURES that they show. None for a photo, or for their initial."""
        return None if self.photo_key or self.picture == faces.INITIAL else self.picture or self.given_animal

    @property
    def print_and_sound(self) -> str:
        """Which of the two are on, as a guest's open page is told it."""
        return " ".join(name for name in ("large_print", "sound") if getattr(self, name))

    @property
    def is_guest(self) -> bool:
        return not self.has_usable_password()

    @property
    def is_privileged(self) -> bool:
        return self.is_staff or self.is_superuser

    @property
    def last_seen(self) -> datetime | None:
        """The later of the last visit and the last sign-in."""
        return max(filter(None, (self.last_visit, self.last_login)), default=None)

    @property
    def session_secret(self) -> str:
        return session_secret(self.password, self.guest_secret, self.guest_secret_for, self.sign_in_epoch)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        # With Django's own salt, so that sessions which were signed with the password alone stay valid.
        salt = "django.contrib.auth.models.AbstractBaseUser.get_session_auth_hash"
        return salted_hmac(salt, self.session_secret, secret=secret, algorithm="sha256").hexdigest()

    def get_full_name(self) -> str:
        return self.name

    def get_short_name(self) -> str:
        return self.name

    def signed_in_devices(self) -> list["Device"]:
        """The devices whose sign-in still stands, the last used first."""
        return Device.objects.filter(user=self).order_by("-last_used_at", "-pk").signed_in()


class SignInLink(models.Model):
    """A single-use way in. Only hashes of its token and code are kept.

    With no user, it makes the first admin, and has no code.
    """

    token_hash = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sign_in_links")
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
    code_hash = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001  NULLs never clash.
    code_expires_at = models.DateTimeField(null=True)
    # Set if it carries this device's sign-in to another browser, which then may do no more than the device.
    from_device = models.ForeignKey("Device", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Sign-in link for {self.user or 'the first admin'}"


class LentSession(models.Model):
    """A guest's session that began with a link made by someone else, who may have used it themselves."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="lent")
    user = models.ForeignKey(User, models.CASCADE, related_name="lent_sessions")

    def __str__(self) -> str:
        return f"A session lent to {self.user}"


class DeviceQuerySet(models.QuerySet["Device"]):
    def signed_in(self) -> list["Device"]:
        """Those whose sign-in still stands."""
        unexpired = self.filter(session__expire_date__gt=timezone.now(), user__is_active=True)
        return [
            device
            for device in unexpired.select_related("session", "user", "let_in_by")
            if device.session.get_decoded().get(HASH_SESSION_KEY) == device.user.get_session_auth_hash()
        ]

    def sharing(self, key: str) -> list["Device"]:
        """The sign-ins of the browser that has this key, the oldest first. The key may be a cookie's."""
        is_key = key.isascii() and key.isalnum()
        return self.filter(shared_key=key).order_by("pk").signed_in() if is_key else []


class Device(models.Model):
    """One person's sign-in on one browser. A session from before these were kept gets one when next used."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="device")
    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    user_agent = models.CharField(max_length=agents.LENGTH, blank=True)
    last_used_at = models.DateTimeField()
    let_in_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    let_in_at = models.DateTimeField(null=True, help_text="Set only if somebody else let it in.")
    is_limited = models.BooleanField(default=False, help_text="It may play, but not take the account over.")
    # The same for all who share a browser. The last one left keeps it, or leaving would unlock their account.
    shared_key = models.CharField(max_length=32, default="", db_default="", db_index=True, editable=False)

    objects = DeviceQuerySet.as_manager()

    def __str__(self) -> str:
        return agents.describe(self.user_agent)

    @property
    def shared_with(self) -> list[str]:
        """The names of the others who are signed in on this browser."""
        return [other.user.name for other in Device.objects.sharing(self.shared_key) if other != self]

    @property
    def may_have_icon(self) -> bool:
        """Whether it may also be a home-screen icon, to which iOS copies the browser's cookies."""
        is_apple = any(name in self.user_agent for name in ("iPhone", "iPad", "Macintosh"))
        return is_apple and not agents.is_chat_app(self.user_agent)


class MailOutage(models.Model):
    """Marks that the last try at reaching the mail server failed. There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    since = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Mail has been failing since {self.since}"


class SignUpPolicy(models.Model):
    """Who may make an account. There is one row at most."""

    class Mode(models.TextChoices):
        OPEN = "open", _("Open: anyone who finds the site")
        INVITATION = "invitation", _("By invitation only: people with a family’s link, or an open table’s")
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
        """The stored mode. Until one is chosen, a public site that has an admin asks for an invitation."""
        if chosen := cls.objects.values_list("mode", flat=True).first():
            return str(chosen)
        is_public = addresses.is_public(settings.SITE_URL) and User.objects.filter(is_superuser=True).exists()
        return cls.Mode.INVITATION if is_public else cls.Mode.OPEN

    @classmethod
    def require_invitations(cls) -> None:
        """Makes sign-up invitation-only, unless it is closed."""
        if cls.current_mode() != cls.Mode.CLOSED:
            cls.objects.update_or_create(pk=1, defaults={"mode": cls.Mode.INVITATION})
