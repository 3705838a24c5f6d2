"""Restore a backup, on a new site's first page."""

import re
from unittest.mock import Mock

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client

from accounts.models import User
from accounts.services import links
from sevenup import environment
from sevenup.backups import restoring, saving
from sevenup.helpers import bodies
from sevenup.setup import restore, steps
from tests.accounts.visits import browser, sign_in, who

pytestmark = pytest.mark.django_db(transaction=True)


def link_on_the_first_page():
    page = Client().get(f"/accounts/setup/{links.make_setup_token()}/").text
    return re.search(r'href="([^"]+)">Restore a backup', page)[1]


def upload(link, content, **options):
    return Client().post(link, {"backup": SimpleUploadedFile("mine.backup", content)}, **options)


@pytest.fixture
def moved(staff, ada, settings, tmp_path):
    """A backup, its key and a browser that was signed in, from a site that is now new and has another key."""
    signed_in, key = browser(ada), settings.SECRET_KEY
    saving.save(tmp_path / "old.backup")
    call_command("flush", interactive=False, inhibit_post_migrate=True)
    settings.SECRET_KEY = "the new computer's key"
    settings.COOKIE_PREFIX = environment.cookie_prefix(settings.SECRET_KEY)
    return (tmp_path / "old.backup").read_bytes(), key, signed_in


@pytest.mark.parametrize("given_key", ["", "the new computer's key"])
def test_it_brings_the_site_back_once_with_everyone_signed_in(moved, monkeypatch, given_key):
    backup, key, signed_in = moved
    monkeypatch.setenv("SEVENUP_SECRET_KEY", given_key)
    link = link_on_the_first_page()
    assert "The backup is restored" in upload(link, backup, follow=True).text
    assert who(signed_in).username == "Ada"
    assert (given_key or key) == settings.SECRET_KEY
    assert given_key or (settings.DATA_DIR / "secret_key").read_text() == key
    assert upload(link, backup).status_code == 410
    assert steps.gone_wrong() == []


def test_a_sign_in_after_it_outlasts_the_next_start(moved, settings):
    upload(link_on_the_first_page(), moved[0])
    client = browser()
    client.get("/accounts/login/")
    client.cookies["sessionid"] = "anothersitesonthiscomputer"
    sign_in(client, "Ada")
    settings.COOKIE_PREFIX = environment.cookie_prefix(settings.SECRET_KEY)  # As a start works it out.
    assert client.get("/accounts/settings/").status_code == 200


def test_a_failure_names_the_cause_and_the_link_still_works(moved, monkeypatch):
    backup, link = moved[0], link_on_the_first_page()
    assert "Nothing was restored. mine.backup isn" in upload(link, b"A photo").text
    assert "cut short" in upload(link, backup[:-9]).text
    with monkeypatch.context() as patch:
        patch.setattr(restoring, "replace_site", Mock(side_effect=OperationalError("full")))
        assert "Nothing was restored. full" in upload(link, backup).text
    assert not User.objects.exists()
    assert upload(link, backup).status_code == 302


def test_without_the_first_admins_token_nothing_large_is_taken_and_nothing_restored(moved):
    link = link_on_the_first_page()
    assert bodies.limit_for(link) == restore.MOST_BYTES
    forged = f"/accounts/setup/{links.make_setup_token()}/restore/"
    assert bodies.limit_for(forged) == settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    for wrong in (forged, restore.restore_url("0" * 32)):
        assert upload(wrong, moved[0]).status_code == 410
    assert not User.objects.exists()
