"""Several people on one device."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from accounts import logins, proof
from accounts.models import Device, SignUpPolicy, User
from accounts.services import device_sharing, devices, users
from games.people.services import accounts
from tests.accounts.sharing import change_to, names_on, share
from tests.accounts.visits import (
    browser,
    link_for,
    new_password_fields,
    sign_in,
    who,
    with_password,
)
from tests.door.visits import ask, let_in
from tests.factories import PASSWORD, UserFactory
from tests.family.families import make_family, names_in, press

JSON = {"Accept": "application/json"}


@pytest.fixture
def family(ada, bo, guest):
    return make_family(ada, bo, guest)


@pytest.fixture
def adding(family):
    return f"/families/{family.code}/device/add/"


@pytest.fixture
def tablet(ada, bo, guest):
    return share(browser(ada), bo, guest)


def unlock(client, password=PASSWORD):
    return client.post("/accounts/unlock/", {"own_password": password})


def test_a_new_name_joins_the_family_and_the_device(ada, family, adding):
    tablet = browser(ada)
    Device.objects.all().delete()  # As a session from before devices were kept has none.
    assert names_on(tablet) == ["Ada"]
    assert "Who’s playing?" in tablet.post(adding, {"name": "Pop"}, follow=True).text
    assert (who(tablet), names_on(tablet)) == (ada, ["Ada", "Pop"])
    assert "Pop" in names_in(family)
    pop = User.objects.get(display_name="Pop")
    assert change_to(tablet, pop).status_code == 302
    assert who(tablet) == pop
    assert tablet.post(adding, {"name": "Nan"}).context["form"].errors  # Typing a name never signs anyone in.
    assert names_on(tablet) == ["Ada", "Pop"]


def test_a_new_name_needs_what_it_would_at_the_familys_link(ada, bo, family, adding, rate_limits):
    tablet, family.needs_approval = browser(bo), True
    family.save()
    assert "once an organiser lets them in" in tablet.post(adding, {"name": "Pop"}, follow=True).text
    assert (names_on(tablet), names_in(family)) == (["Bo", "Pop"], ["Ada", "Bo", "Nan"])

    SignUpPolicy.objects.update_or_create(defaults={"mode": SignUpPolicy.Mode.CLOSED})
    assert "isn’t taking new players" in tablet.post(adding, {"name": "Tom"}).text
    assert 429 in (tablet.post(adding, {"name": "Tom"}).status_code for _ in range(100))
    assert names_on(tablet) == ["Bo", "Pop"]


def test_a_member_is_let_in_or_types_their_password(ada, bo, guest, family, adding):
    tablet, place = browser(ada), f"family/{family.code}"
    tablet.get(adding)
    assert "will sign" not in ask(place, guest, tablet).get("/door/wait/").text
    let_in(place, guest, by=bo, client=tablet)
    assert (who(tablet), guest.devices.get().is_limited) == (guest, True)
    assert "/login/" in ask(place, bo, tablet).reply.url
    sign_in(tablet, "Bo", "a wrong guess")
    assert names_on(tablet) == ["Ada", "Nan"]
    sign_in(tablet, "Bo")
    assert (who(tablet), names_on(tablet)) == (bo, ["Ada", "Nan", "Bo"])
    assert who(ask(place, guest, tablet)) == guest  # Nobody is asked twice.
    assert tablet.get("/accounts/password/").status_code == 403  # And the limit has stayed with her.
    sign_in(tablet, "Bo")
    assert names_on(tablet) == ["Ada", "Nan", "Bo"]


def test_signing_in_on_a_device_that_is_not_shared_takes_it_over(ada, bo):
    phone = browser(ada)
    sign_in(phone, "Bo")
    assert names_on(phone) == ["Bo"]


def test_only_someone_on_the_device_can_be_changed_to(tablet, ada, cy):
    elsewhere = share(browser(cy), UserFactory())
    for person in (cy.pk, "", "None", "²", 10**30):
        assert tablet.post("/accounts/here/", {"person": person}).status_code == 403
    assert change_to(elsewhere, ada, headers=JSON).status_code == 403
    assert change_to(browser(), ada, headers=JSON).status_code == 403
    assert (who(tablet), who(elsewhere), names_on(browser())) == (ada, cy, [])


def test_a_device_takes_only_so_many(ada, adding):
    tablet = share(browser(ada), *UserFactory.create_batch(device_sharing.MOST_PEOPLE - 1))
    assert "8 people at most" in tablet.post(adding, {"name": "Pop"}).text
    assert sign_in(tablet, "Bo").status_code == 403
    assert (who(tablet), len(names_on(tablet))) == (ada, 8)


def test_each_keeps_their_language_and_print(tablet, ada, bo):
    User.objects.filter(pk=ada.pk).update(language="en")
    User.objects.filter(pk=bo.pk).update(language="de", large_print=True)
    for person, language, is_large in (bo, "de", True), (ada, "en", False):
        page = change_to(tablet, person, follow=True)
        assert (page["Content-Language"], 'class="large-print' in page.text) == (language, is_large)


@pytest.mark.parametrize("is_current", [True, False])
@pytest.mark.parametrize("how", ["signed out", "new password", "deactivated", "deleted", "merged"])
def test_whatever_ends_one_sign_in_leaves_the_rest(tablet, ada, bo, cy, guest, how, is_current):
    change_to(tablet, bo if is_current else guest)
    bo.set_password("something else")
    {
        "signed out": lambda: devices.sign_out(bo.devices.get()),
        "new password": lambda: users.save_password(bo),
        "deactivated": lambda: users.set_active(User.objects.filter(pk=bo.pk), active=False),
        "deleted": lambda: accounts.delete_account(user=bo),
        "merged": lambda: accounts.merge(duplicate=bo, into=cy),
    }[how]()
    key = tablet.cookies["sessionid"].value, str(ada.pk), tablet.cookies[logins.SHARED_COOKIE].value
    assert logins.read_login(*key).user_id == ada.pk
    assert names_on(tablet) == ["Ada", "Nan"]
    assert who(tablet) in (ada, guest)
    assert change_to(tablet, bo).status_code == 403


def test_signing_out_here_leaves_the_rest_and_says_so(ada, bo):
    tablet = share(browser(ada), bo)
    assert "Shared with" in browser(bo).get("/accounts/devices/").text
    assert "Bo is still signed in" in tablet.post("/accounts/logout/", follow=True).text
    assert "Shared with" not in browser(bo).get("/accounts/devices/").text
    tablet.post("/accounts/logout/")
    assert names_on(tablet) == []


def test_a_removed_member_cant_go_on_as_someone_whom_they_added(ada, bo, family, adding):
    tablet = browser(bo)
    tablet.post(adding, {"name": "Pop"})
    press(ada, family, "remove", member=family.members.get(user=bo).pk)
    change_to(tablet, User.objects.get(display_name="Pop"))
    assert tablet.get(adding).status_code == 403


def test_a_password_changed_here_keeps_everyone(tablet, ada):
    unlock(tablet)
    tablet.post("/accounts/password/", new_password_fields(old_password=PASSWORD))
    assert (who(tablet), names_on(tablet)) == (ada, ["Bo", "Nan", "Ada"])


def test_a_page_left_open_never_acts_as_the_next_person(tablet, ada, bo):
    tablet.handler.enforce_csrf_checks = True

    def token():
        return re.search(r'middlewaretoken" value="(\w+)"', tablet.get("/accounts/here/").text)[1]

    adas = token()
    tablet.post("/accounts/here/", {"person": bo.pk, "csrfmiddlewaretoken": adas})
    rename = {"display_name": "Ada L"}
    assert tablet.post("/accounts/settings/", rename | {"csrfmiddlewaretoken": adas}).status_code == 403
    for sent in adas, token():  # A script reads the newest token from the cookie.
        fields = rename | {"csrfmiddlewaretoken": sent, "signed_in_as": ada.pk}
        assert "Nothing was changed" in tablet.post("/accounts/settings/", fields).text
    assert not User.objects.filter(**rename)


def test_an_admins_powers_need_the_password_each_time(staff, guest, monkeypatch):
    tablet = share(with_password(staff), guest)

    def has_powers():
        (status,) = {tablet.get(path).status_code for path in ("/admin/", "/setup/", "/accounts/data.json")}
        assert logins.read_login(tablet.session.session_key).is_locked == (status == 403)
        return status == 200

    assert not has_powers()
    unlock(tablet, "a wrong guess")
    assert not has_powers()
    unlock(tablet)
    assert has_powers()
    change_to(tablet, guest)
    change_to(tablet, staff)
    assert not has_powers()
    unlock(tablet)
    monkeypatch.setattr(proof, "GOOD_FOR_SECONDS", 0)
    assert not has_powers()
    assert User.objects.get(pk=staff.pk).is_superuser


def test_the_last_one_left_is_locked_until_they_type_their_password(staff, guest):
    tablet = share(browser(staff), guest)
    change_to(tablet, guest)
    tablet.post("/accounts/logout/")
    assert (tablet.get("/admin/").status_code, who(tablet)) == (403, staff)
    unlock(tablet)
    assert (tablet.get("/admin/").status_code, staff.devices.get().shared_key) == (200, "")


def test_an_admin_with_no_password_cannot_be_given_one_by_a_tap(ada, guest):
    User.objects.filter(pk=guest.pk).update(is_staff=True, is_superuser=True)
    tablet = share(browser(ada), guest)
    change_to(tablet, guest)
    assert tablet.get("/accounts/password/").status_code == 403


def test_a_sign_in_link_replaces_a_forgotten_password(tablet, bo, staff):
    tablet.post(link_for(staff, bo))
    assert tablet.post("/accounts/password/", new_password_fields()).status_code == 302
    assert (who(tablet), len(names_on(tablet))) == (bo, 3)


def test_a_yes_without_the_password_lets_in_only_a_limited_device(ada, bo, guest, family):
    tablet, phone = share(browser(ada), bo), ask(f"family/{family.code}", guest)
    tablet.post("/door/answer/", {"knock": phone.session["door_knock"], "answer": "yes"})
    phone.post("/door/enter/")
    assert (who(phone), guest.devices.get().is_limited) == (guest, True)


def test_one_persons_visits_keep_the_others_signed_in(tablet):
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    tablet.get("/accounts/here/")
    assert not Session.objects.filter(expire_date__lt=timezone.now() + timedelta(days=300))


def test_they_come_back_from_a_backup_on_a_site_with_another_key(
    transactional_db, tablet, settings, tmp_path
):
    call_command("backup", tmp_path / "site.backup")
    call_command("flush", interactive=False)
    settings.SECRET_KEY = "another"
    call_command("restore", "--no-input", tmp_path / "site.backup")
    del tablet.cookies[logins.SHARED_COOKIE]  # Its name follows the key.
    assert names_on(tablet) == ["Ada", "Bo", "Nan"]
    assert logins.SHARED_COOKIE in tablet.cookies
