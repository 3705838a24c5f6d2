import pytest

from tests.pad.sheets import start_pad


@pytest.fixture
def pad(ada, bo):
    """Two rounds. Ada keeps score and deals first, Bo is invited, and Gran is just a name."""
    return start_pad(ada, ada, bo, "Gran")
