import re

import pytest
from django.core.management import CommandError, call_command

from accounts.forms import SignUpForm
from accounts.models import User
from games.play.services import lobby
from tests.accounts.visits import NEW_PASSWORD, account_fields, browser, sign_in, sign_up, who
from tests.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "name", ["Grandpa Joe", "José", "奶奶", "राम", "Бабушка", "مادر\u200cبزرگ", "O’Neil"]
)
def test_sign_up_takes_any_script_and_signs_in(client, name):
    assert sign_up(client, name).url == "/"
    assert who(client).username == name


@pytest.mark.parametrize("name", ["", " ", "\u200b", "\u3164", "...", "a/b", "<b>", "x" * 31])
def test_unusable_names_are_explained(client, name):
    assert list(sign_up(client, name).context["form"].errors) == ["username"]
    assert not User.objects.exists()


@pytest.mark.parametrize("password", ["short", "password"])
def test_weak_passwords_are_refused(client, password):
    assert list(sign_up(client, "Di", password=password).context["form"].errors) == ["password2"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Grandpa ", "grandpa"),
        ("José", "JOSE"),
        ("Ann  Lee", "ann lee"),
        ("O’Neil", "o'neil"),
        ("Ｂｏ", "Bo"),
    ],
)
def test_spellings_of_a_name_are_one_account(client, first, second):
    sign_up(browser(), first)
    assert "Someone already has that username" in sign_up(client, second).text
    sign_in(client, second)
    assert who(client) == User.objects.get()


def test_a_name_taken_after_the_check_is_a_form_error():
    form = SignUpForm(account_fields("Di"))
    assert form.is_valid()
    UserFactory(username="di")
    assert form.store() is None
    assert list(form.errors) == ["username"]


def test_sign_in_takes_login_for_username(client, ada):
    client.post("/accounts/login/", {"login": "ada", "password": PASSWORD})
    assert who(client) == ada


def test_wrong_password_and_closed_account_stay_out(client, ada, bo):
    User.objects.filter(pk=bo.pk).update(is_active=False)
    assert "don’t match" in sign_in(client, "Ada", "not the one").text
    assert "don’t match" in sign_in(client, "Bo", "not the one").text
    assert "has been deactivated" in sign_in(client, " bo").text
    assert who(client) is None


def test_a_second_try_starts_at_the_password(client, ada):
    for page, focused in (
        (client.get("/accounts/login/"), "username"),
        (sign_in(client, "Ada", "no"), "password"),
    ):
        assert re.findall(r'name="(\w+)"[^>]* autofocus', page.text) == [focused]


def test_signing_out_takes_a_post(ada):
    client = browser(ada)
    assert client.get("/accounts/logout/").status_code == 405
    assert who(client) == ada
    client.post("/accounts/logout/")
    assert who(client) is None


def test_a_sign_in_lasts_months_and_is_renewed_by_use(client, ada):
    assert sign_in(client, "Ada").cookies["sessionid"]["max-age"] > 180 * 24 * 3600
    assert "sessionid" in client.get("/").cookies
    assert "sessionid" not in client.get("/").cookies


@pytest.mark.parametrize(("page", "enter", "name"), [("signup", sign_up, "Di"), ("login", sign_in, "Bo")])
def test_an_invitation_survives_the_way_in(client, ada, bo, page, enter, name):
    table = lobby.create_game(host=ada).get_absolute_url()
    form_page = client.get(f"/accounts/{page}/", {"next": table})
    assert f'name="next" value="{table}"' in form_page.text
    assert enter(client, name, next=table, password="").context["next"] == table
    assert enter(client, name, next=table).url == table


@pytest.mark.parametrize("away", ["https://example.com/", "//example.com", "/\\example.com", "/\n", "home"])
def test_next_never_leaves_the_site(ada, away):
    assert sign_in(browser(), "Ada", next=away).url == "/"
    assert sign_up(browser(), "Di", next=away).url == "/"


def test_forms_need_their_csrf_token(ada):
    response = sign_in(browser(enforce_csrf_checks=True), "Ada")
    assert response.status_code == 403
    assert "out of date" in response.text


@pytest.mark.parametrize("page", ["/accounts/login/", "/admin/login/"])
def test_wrong_passwords_lock_one_name_at_one_address(client, staff, bo, rate_limits, page):
    for _ in range(10):
        client.post(page, {"username": "STAFF", "password": "not the one"})
    assert "Too many wrong passwords" in client.post(page, {"username": "Staff", "password": PASSWORD}).text
    assert who(client) is None
    assert sign_in(client, "Bo").status_code == 302
    assert sign_in(browser(REMOTE_ADDR="127.0.0.2"), "Staff").status_code == 302


def test_new_accounts_are_limited_by_address(rate_limits):
    statuses = [sign_up(browser(), f"cousin{n}").status_code for n in range(41)]
    assert statuses == [302] * 40 + [429]


def test_changepassword_takes_a_username_as_it_is_typed_to_sign_in(ada, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", "ádA")
    ada.refresh_from_db()
    assert ada.check_password(NEW_PASSWORD)
    with pytest.raises(CommandError, match="'Ida' does not exist"):
        call_command("changepassword", "Ida")
