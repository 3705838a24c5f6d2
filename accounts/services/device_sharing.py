"""Several people on one device: adding someone, and changing from one to another.

Each has a session and a Device of their own, so whatever ends one person's sign-in leaves the rest. Their
Devices have the same `shared_key`. The session cookie names the current person, and a second cookie holds
the key, which finds the others when the current person's sign-in has ended.
"""

import secrets
import time

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import agents, logins, proof
from accounts.models import Device, User
from accounts.services import devices

MOST_PEOPLE = 8
SECONDS_TO_ADD = 1800  # Long enough to ask to come in, and be answered.
_ADDING_SINCE = "adding_someone_since"  # A key of the session.
_OPEN_AS_SALT = "accounts.open_as"


def people_here(request: HttpRequest) -> list[User]:
    """Everyone who is signed in on this device, in the order that they were added."""
    if key := _key_of(request):
        return [device.user for device in Device.objects.sharing(key)]
    return [request.user] if isinstance(request.user, User) else []


def require_room(request: HttpRequest) -> None:
    if len(people_here(request)) >= MOST_PEOPLE:
        text = _("A device can have %(most)s people at most. Sign one of them out first.")
        raise PermissionDenied(text % {"most": MOST_PEOPLE})


@transaction.atomic
def add(request: HttpRequest, user: User) -> None:
    """Signs someone in beside the current person, who stays current."""
    session = SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    Device.objects.create(
        session_id=str(session.session_key),
        user=user,
        user_agent=agents.of(request),
        last_used_at=timezone.now(),
        shared_key=_share(request),
    )
    proof.lock(request.session)


def expect_someone(request: HttpRequest) -> None:
    """Has whoever signs in here shortly be added, where they would have taken the current person's place."""
    request.session[_ADDING_SINCE] = time.time()


def is_adding(request: HttpRequest) -> bool:
    """Whether signing in here would leave everyone else signed in."""
    is_expected = time.time() - request.session.get(_ADDING_SINCE, 0) < SECONDS_TO_ADD
    return bool(_key_of(request) or (is_expected and request.user.is_authenticated))


def sign_in(request: HttpRequest, user: User) -> None:
    """Django's `login`, except that on a shared device it signs nobody out."""
    make_way_for(request, user)
    auth.login(request, user)


def make_way_for(request: HttpRequest, user: User) -> None:
    """Puts the current person's session aside, if they are to stay. Call it just before `login`."""
    if request.user == user or not is_adding(request) or change_to(request, user.pk):
        return
    require_room(request)
    request.META[devices.SHARED_KEY] = _share(request)
    _use(request, SessionStore())


def change_to(request: HttpRequest, user_id: int) -> bool:
    """Makes this person the current one. Says whether they are on this device."""
    if request.user.pk == user_id:
        return True
    device = next(
        (each for each in Device.objects.sharing(_key_of(request)) if each.user_id == user_id), None
    )
    if device:
        _use_device(request, device)
        request.user = device.user
    return device is not None


def fall_back(request: HttpRequest) -> Device | None:
    """For a visitor who isn't signed in: changes to whoever else last used the device, if anyone did."""
    others = Device.objects.sharing(request.COOKIES.get(logins.SHARED_COOKIE, ""))
    device = max(others, key=lambda each: each.last_used_at, default=None)
    if device:
        _use_device(request, device)
    return device


def unlock(request: HttpRequest) -> None:
    """Notes that the current person has proved who they are. If they are alone here, the sharing ends."""
    if not (key := _key_of(request)):
        return
    if len(people_here(request)) > 1:
        proof.unlock(request.session)
    else:
        Device.objects.filter(shared_key=key).update(shared_key="")
        request.META[devices.SHARED_KEY] = ""


def address_as(user: User, path: str) -> str:
    """An address that changes to this person, and goes on to the path. Another site can't make one up."""
    signed = signing.Signer(salt=_OPEN_AS_SALT).sign(str(user.pk))
    return reverse("accounts:here", query={"as": signed, "next": path})


def person_named_by(signed: str) -> int | None:
    """The id in an address from `address_as`."""
    try:
        return int(signing.Signer(salt=_OPEN_AS_SALT).unsign(signed))
    except signing.BadSignature:
        return None


def _key_of(request: HttpRequest) -> str:
    """The key of those who share this device, or "" if nobody does."""
    if request.user.is_authenticated:
        return devices.shared_key(request)
    key = request.COOKIES.get(logins.SHARED_COOKIE, "")
    return key if Device.objects.sharing(key) else ""


def _share(request: HttpRequest) -> str:
    """Marks the device as shared, if it isn't yet, and returns its key."""
    if key := _key_of(request):
        return key
    assert isinstance(request.user, User)
    row = Device.objects.filter(pk=devices.note_use(request, request.user).pk)
    row.filter(shared_key="").update(shared_key=secrets.token_hex(16))  # Another tab may have been first.
    key = request.META[devices.SHARED_KEY] = row.get().shared_key
    return key


def _use_device(request: HttpRequest, device: Device) -> None:
    _use(request, SessionStore(device.session_id))
    request.META[devices.SHARED_KEY] = device.shared_key


def _use(request: HttpRequest, session: SessionStore) -> None:
    """Has the response give the browser this session, and outdates every form that it was given before."""
    if proof.lock(request.session):
        request.session.save()
    request.session = session
    session.modified = True
    rotate_token(request)
