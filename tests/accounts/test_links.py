import pytest
from django.utils import timezone

from accounts.models import SignInLink, User
from accounts.services import links
from tests.accounts.visits import account_fields, ask_for_link, browser, link_for, new_password_fields, who
from tests.factories import UserFactory


@pytest.fixture
def helper(db):
    return UserFactory(username="Helper", is_staff=True)


@pytest.mark.parametrize(
    ("maker", "owner", "status"),
    [
        ("ada", "ada", 200),
        ("guest", "guest", 200),
        ("ada", "guest", 200),
        ("helper", "ada", 200),
        ("staff", "helper", 200),
        ("bo", "guest", 403),
        ("bo", "ada", 403),
        ("guest", "ada", 403),
        ("helper", "staff", 403),
    ],
)
def test_who_may_make_a_link(request, db, maker, owner, status):
    response = ask_for_link(request.getfixturevalue(maker), request.getfixturevalue(owner))
    assert response.status_code == status
    assert SignInLink.objects.exists() == (status == 200)


def test_making_a_link_needs_a_sign_in_and_a_real_user(client, staff):
    assert client.post(f"/accounts/users/{staff.pk}/link/").url.startswith("/accounts/login/")
    assert browser(staff).post(f"/accounts/users/{10**30}/link/").status_code == 403


def test_a_link_outlives_previews_and_works_once(client, ada):
    link = link_for(ada, ada)
    assert client.head(link).status_code == client.get(link).status_code == 200
    assert who(client) is None
    client.post(link)
    assert who(client) == ada
    assert browser().post(link).status_code == 410


def test_the_token_is_not_stored(ada):
    token = link_for(ada, ada).split("/")[-2]
    assert token not in str(SignInLink.objects.values().get())


def test_a_link_expires(client, ada):
    link = link_for(ada, ada)
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.post(link).status_code == 410


@pytest.mark.parametrize("change", [{"is_staff": False}, {"is_active": False}])
def test_a_link_dies_with_its_makers_right(client, helper, ada, change):
    link = link_for(helper, ada)
    User.objects.filter(pk=helper.pk).update(**change)
    assert client.post(link).status_code == 410


def test_a_guests_password_shuts_the_inviter_out(ada, guest):
    inviters_device, unused = browser(), link_for(ada, guest)
    inviters_device.post(link_for(ada, guest))
    browser(guest).post("/accounts/password/", account_fields("Nan"))
    assert who(inviters_device) is None
    assert browser().post(unused).status_code == 410
    assert ask_for_link(ada, guest).status_code == 403


def test_a_link_replaces_a_forgotten_password(client, staff, ada):
    spare = link_for(staff, ada)
    client.post(link_for(staff, ada))
    assert client.post("/accounts/password/", new_password_fields()).status_code == 302
    assert browser().post(spare).status_code == 410


def test_links_are_limited(ada, rate_limits):
    assert [ask_for_link(ada, ada).status_code for _ in range(31)] == [200] * 30 + [429]


def test_staff_make_a_link_from_the_admin(client, helper, ada, bo):
    def act(*chosen):
        fields = {"action": "make_sign_in_link", "_selected_action": [user.pk for user in chosen]}
        return browser(helper).post("/admin/accounts/user/", fields, follow=True)

    assert "Select one user" in act(ada, bo).text
    client.post(act(ada).context["url"])
    assert who(client) == ada


def setup_link():
    return f"/accounts/setup/{links.make_setup_token()}/"


def test_the_first_admin_is_made_once(client, db):
    link, from_an_earlier_start = setup_link(), setup_link()
    assert client.get(link).status_code == client.post(link, account_fields("")).status_code == 200
    client.post(link, account_fields("Owner"))
    assert who(client).is_superuser
    assert client.get("/admin/").status_code == 200
    for dead in (link, from_an_earlier_start):
        assert browser().post(dead, account_fields("Second")).status_code == 410
    assert links.make_setup_token() is None


def test_the_first_admin_may_have_an_account_already(ada):
    client = browser(ada)
    client.post(setup_link(), {"promote": ""})
    assert who(client) == User.objects.get(is_superuser=True) == ada


def test_one_kind_of_link_is_not_the_other(client, ada):
    assert client.post(link_for(ada, ada).replace("link", "setup"), account_fields("Di")).status_code == 410
    assert client.post(setup_link().replace("setup", "link")).status_code == 410
