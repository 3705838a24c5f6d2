"""What a visitor does, for tests that go through the pages."""

from urllib.parse import urlsplit

from django.contrib.auth import get_user
from django.test import Client

from tests.factories import PASSWORD

NEW_PASSWORD = "thirteen long rounds"


def browser(user=None, **defaults):
    client = Client(**defaults)
    if user:
        client.force_login(user)
    return client


def who(client):
    user = get_user(client)
    return user if user.is_authenticated else None


def account_fields(username, password=PASSWORD, **more):
    return {"username": username, "password1": password, "password2": password, **more}


def new_password_fields(**more):
    return {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD, **more}


def sign_up(client, username, **more):
    return client.post("/accounts/signup/", account_fields(username, **more))


def sign_in(client, username, password=PASSWORD, **more):
    return client.post("/accounts/login/", {"username": username, "password": password, **more})


def ask_for_link(maker, user):
    return browser(maker).post(f"/accounts/users/{user.pk}/link/")


def link_for(maker, user):
    return urlsplit(ask_for_link(maker, user).context["url"]).path
