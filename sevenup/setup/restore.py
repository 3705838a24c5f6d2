"""Restore a backup, on a new site's first page. The first admin's link is the key to it."""

import logging
import shutil

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage import default_storage
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from filelock import FileLock

from accounts.models import User
from accounts.services import links
from accounts.views.links import dead_link
from sevenup import environment
from sevenup.backups import restoring, sign_ins
from sevenup.backups.archive import BackupError
from sevenup.helpers import files
from sevenup.helpers.bodies import body_limit

logger = logging.getLogger(__name__)

MOST_BYTES = 250 * 1024**2  # A site of 10,000 games makes a backup of 67 MB.
SALT = "sevenup.setup.restore"


class BackupForm(forms.Form):
    backup = forms.FileField(
        label=gettext_lazy("The backup file"),
        help_text=gettext_lazy("Its name ends in .backup. It can be up to 250 MB."),
    )


def restore_url(token: str) -> str:
    """The page's address. The token is signed, so that a stranger's upload is refused before it is stored."""
    return reverse("restore", args=[signing.TimestampSigner(salt=SALT).sign(token)])


def _token_in(signed: str) -> str:
    try:
        return signing.TimestampSigner(salt=SALT).unsign(signed, max_age=links.LIFETIME)
    except signing.BadSignature:
        return ""


@body_limit(MOST_BYTES, only_if=_token_in)
def restore(request: HttpRequest, signed: str) -> HttpResponse:
    token = _token_in(signed)
    form = BackupForm(request.POST, request.FILES) if request.method == "POST" else BackupForm()
    try:
        links.check_setup_link(token)
        if form.is_valid():
            _restore(form.cleaned_data["backup"], token)
            logger.info("A backup was restored from the first admin's link.")
            # The request's own store signs with the key that the backup's may have replaced.
            request._messages = default_storage(request)  # type: ignore[attr-defined]
            messages.success(request, _("The backup is restored, with its accounts and games."))
            if new_token := links.make_setup_token():  # It had no admin either.
                return redirect("accounts:setup", new_token)
            return redirect("setup:page")
    except links.DeadLink:
        return dead_link(request)
    except (BackupError, DatabaseError, OSError) as fault:
        form.add_error("backup", _("Nothing was restored. %(error)s") % {"error": fault})
    return render(request, "setup/restore.html", {"form": form, "token": token})


def _restore(upload: UploadedFile, token: str) -> None:
    with files.scratch_folder() as folder:
        path = folder / "uploaded.backup"
        with path.open("wb") as file:
            shutil.copyfileobj(upload, file)
        try:
            with restoring.checked(path) as backup, FileLock(settings.DATA_DIR / "restore.lock"):
                links.check_setup_link(token)  # Again: the upload may have been sent twice.
                _replace_site(backup)
        except BackupError as fault:
            raise BackupError(str(fault).replace(str(path), upload.name or path.name)) from None


def _replace_site(backup: Database) -> None:
    own_key, key = settings.SECRET_KEY, sign_ins.key_in(backup)
    if key and _may_change_key():
        sign_ins.use_key(key)
    try:
        restoring.replace_site(backup)
    except Exception:
        if own_key != settings.SECRET_KEY:
            sign_ins.use_key(own_key)
        raise


def _may_change_key() -> bool:
    """Whether the site can take the backup's key, on which its calendar links depend.

    Otherwise it keeps its own, and the restore signs the sign-ins again.
    """
    has_other_processes = bool(settings.REDIS_URL)
    return not (environment.text("SEVENUP_SECRET_KEY") or has_other_processes or User.objects.exists())
