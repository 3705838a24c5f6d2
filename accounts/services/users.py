"""Writes to accounts."""

import secrets

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.signals import renamed


class UsernameTaken(Exception):
    """Somebody took the name after the form had checked it."""


def create_guest(*, name: str, invited_by_id: int | None) -> User:
    """A real account with no password. Its username leaves the plain name free for a sign-up."""
    stem = slugify(name, allow_unicode=True)[:20] or "guest"
    while True:
        guest = User(
            username=f"{stem}-{secrets.token_hex(3)}", display_name=name, invited_by_id=invited_by_id
        )
        guest.set_unusable_password()
        try:
            save_user(guest)
        except UsernameTaken:
            continue
        return guest


def save_user(user: User, *, fields: list[str] | None = None) -> None:
    """Stores a new account, or changes to one, and lets the user's tables know."""
    is_new = user.pk is None
    try:
        with transaction.atomic():
            user.save(update_fields=fields and [*fields, "username_key"])
            if fields and "password" in fields:
                user.sign_in_links.all().delete()
            if not is_new:
                renamed.send(sender=User, user=user)
    except IntegrityError:
        raise UsernameTaken from None


@transaction.atomic
def save_password(user: User) -> None:
    """A new password ends every other way in, unused sign-in links included."""
    user.save(update_fields=["password"])
    user.sign_in_links.all().delete()


def is_last_admin(user: User) -> bool:
    return user.is_superuser and list(_admins().values_list("pk", flat=True)) == [user.pk]


def lock_admins() -> None:
    """Stops two admins from each leaving the site to the other."""
    list(_admins().select_for_update(no_key=True))


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True).order_by("pk")


def set_active(people: QuerySet[User], *, active: bool) -> int:
    """Open sockets notice on their next move or heartbeat. Returns how many accounts changed."""
    return people.exclude(is_active=active).update(is_active=active)


@transaction.atomic
def erase(user: User) -> None:
    """Removes an account that holds no seats, and its name from the admin's history."""
    about = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=user.pk)
    about.update(object_repr=_("A deleted account"))
    User.objects.filter(pk=user.pk).delete()
