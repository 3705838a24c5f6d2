import pytest

from accounts.services.users import create_guest
from tests.accounts.visits import browser


@pytest.fixture
def owner(staff):
    return browser(staff)


@pytest.fixture
def guest(ada):
    return create_guest(name="Nan", invited_by_id=ada.pk)
