import pytest

from tests.family.families import make_family


@pytest.fixture
def family(ada, bo, cy):
    """Ada organises it."""
    return make_family(ada, bo, cy)
