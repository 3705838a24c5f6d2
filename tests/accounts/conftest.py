import pytest

from accounts.services.users import create_guest


@pytest.fixture
def guest(ada):
    return create_guest(name="Nan", invited_by_id=ada.pk)
