"""The site behind a real nginx: set up as docs/server.md says, and with each of the usual mistakes."""

import shutil

import pytest
from playwright.sync_api import expect

from tests import nginx as recipe
from tests.browser.driving import PHONE, Person
from tests.factories import PASSWORD
from tests.server import SeededServer


@pytest.fixture(scope="module")
def nginx(tmp_path_factory):
    return recipe.Nginx(tmp_path_factory.mktemp("nginx"))


@pytest.fixture(scope="module")
def site(nginx, tmp_path_factory):
    with SeededServer(tmp_path_factory.mktemp("site"), SEVENUP_URL=nginx.url, SEVENUP_PROXY="on") as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture(scope="module")
def unset_site(site, tmp_path_factory):
    """A second site, with no settings."""
    folder = tmp_path_factory.mktemp("unset")
    shutil.copytree(site.data_dir / "static", folder / "static")  # Saves collecting them again.
    with SeededServer(folder) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture
def visitor(browser, nginx):
    who = Person(browser, nginx.url, size=PHONE, ignore_https_errors=True)
    yield who
    who.context.close()


def sign_up(who, name, site=""):
    who.visit(f"{site}/accounts/signup/")
    who.page.locator("[name=username]").fill(name)
    for box in ("password1", "password2"):
        who.page.locator(f"[name={box}]").fill(PASSWORD)
    with who.page.expect_navigation():
        who.page.locator("main form button.primary").click()


def open_lobby(who, site=""):
    who.visit(f"{site}/games/new/")
    who.button("Create table").click()
    expect(who.page.locator(".connection")).to_be_attached()


def deal(who):
    """Starts a game with bots. The table shows only once its socket is up."""
    who.page.locator("#start-with-bots").click()
    expect(who.page.locator("#stage[data-step]")).to_be_visible()


def test_the_recipe_works_as_written(nginx, site, visitor):
    logged = len(site.output)
    with nginx.before(site):
        sign_up(visitor, "Ada", f"http://{recipe.HOST}:{nginx.plain_port}")
        open_lobby(visitor)
        deal(visitor)
        assert visitor.errors == []  # Once nginx stops, whatever is still loading fails.
    assert visitor.page.url.startswith(nginx.url)
    assert all(cookie["secure"] for cookie in visitor.context.cookies())
    assert "server.md" not in site.output[logged:]


@pytest.mark.parametrize(
    ("mistake", "logged"),
    [
        ("NO_PROTO", "send X-Forwarded-Proto"),
        ("NO_VISITOR_ADDRESS", "send X-Forwarded-For"),
        ("NO_PORT", ""),
        ("NO_HOST", ""),
        ("NO_REFERRER", ""),
    ],
)
def test_a_game_starts_in_spite_of(nginx, site, visitor, mistake, logged):
    with nginx.before(site, getattr(recipe, mistake)):
        with visitor.page.expect_request(lambda request: request.method == "POST") as form:
            sign_up(visitor, mistake)
        assert form.value.header_value("Origin") == nginx.url  # Not "null".
        open_lobby(visitor)
        deal(visitor)
    site.wait_for(logged)


@pytest.mark.parametrize(
    ("mistake", "mend"),
    [("SAYS_HTTP", "send X-Forwarded-Proto: https"), ("OTHER_HOST", "pass on the Host header")],
)
def test_the_first_page_and_the_log_explain(nginx, site, visitor, mistake, mend):
    with nginx.before(site, getattr(recipe, mistake)):
        visitor.visit("/").sees(mend)
    site.wait_for(mend)


def test_without_upgrade_the_lobby_and_table_explain_and_recover(nginx, site, visitor):
    mend = "pass on the Upgrade and Connection headers"
    banner = visitor.page.locator(".connection")
    with nginx.before(site, recipe.NO_UPGRADE):
        sign_up(visitor, "Bo")
        open_lobby(visitor)
        visitor.sees(mend)
    site.wait_for(mend)
    with nginx.before(site):
        expect(banner).to_be_empty()
        deal(visitor)
    expect(banner).to_have_text("Connection lost. Reconnecting…")
    with nginx.before(site, recipe.NO_UPGRADE):
        visitor.sees(mend)


def test_with_no_settings_it_works_unless_the_proxy_hides_the_address(nginx, unset_site, visitor):
    with nginx.before(unset_site, recipe.NO_PORT):
        sign_up(visitor, "Cy")
        visitor.sees("Set SEVENUP_URL to the address that people open, with its port")
    unset_site.wait_for("with its port")
    with nginx.before(unset_site, recipe.NO_PROTO):
        sign_up(visitor, "Cy")
        open_lobby(visitor)
        assert visitor.page.locator("[data-copy]").first.get_attribute("data-copy").startswith(nginx.url)
        deal(visitor)
    unset_site.wait_for("wasn’t told about.*SEVENUP_PROXY=on")


def test_other_sites_on_the_same_host_sign_nobody_out(nginx, site, unset_site, visitor):
    neighbour = f"http://{recipe.HOST}:{unset_site.port}"
    with nginx.before(site):
        sign_up(visitor, "Di", neighbour)
        visitor.sees("Di")
        sign_up(visitor, "Eve")
        open_lobby(visitor)
        # As any other Django site there would, with CSRF_COOKIE_HTTPONLY.
        theirs = {"value": "x" * 32, "url": nginx.url, "httpOnly": True}
        visitor.context.add_cookies([{"name": name, **theirs} for name in ("sessionid", "csrftoken")])
        deal(visitor)
        token = visitor.page.evaluate("import('/static/js/http.js').then((http) => http.csrfToken())")
        own_name = visitor.page.locator("html").get_attribute("data-csrf-cookie")
        assert token == {cookie["name"]: cookie["value"] for cookie in visitor.context.cookies()}[own_name]
    open_lobby(visitor, neighbour)
