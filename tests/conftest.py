import os
import random
import secrets

import pytest
from django.utils import translation

# Importing it sets logging up afresh. After OpenSpiel's import, that would close pytest's captured stderr.
import sevenup.asgi  # noqa: F401
from sevenup import limits
from tests.factories import UserFactory
from tests.helpers import gather, start_game

pytest.register_assert_rewrite("tests.stats.figures")


@pytest.fixture(autouse=True)
def site_language():
    """The test client leaves its last request's language active."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def seeded_deals(monkeypatch):
    """The same deals on every run, in this process. TEST_SEED picks others."""
    rng = random.Random(os.environ.get("TEST_SEED", "7"))
    monkeypatch.setattr(secrets, "SystemRandom", lambda: rng)
    monkeypatch.setattr(secrets, "randbelow", rng.randrange)


@pytest.fixture
def ada(db):
    return UserFactory(username="Ada")


@pytest.fixture
def bo(db):
    return UserFactory(username="Bo")


@pytest.fixture
def cy(db):
    return UserFactory(username="Cy")


@pytest.fixture
def stranger(db):
    return UserFactory(username="Stranger")


@pytest.fixture
def staff(db):
    return UserFactory(username="Staff", is_staff=True, is_superuser=True)


@pytest.fixture
def lobby_code(ada, bo, cy):
    """A table that is still gathering: Ada, who hosts, then Bo and Cy."""
    return gather(ada, bo, cy)


@pytest.fixture
def game_code(ada, bo, cy):
    """The same table, just dealt."""
    return start_game(ada, bo, cy)


@pytest.fixture
def rate_limits(settings):
    """Turns the limits on, with nothing counted yet."""
    settings.RATE_LIMITS = True
    settings.REDIS_URL = ""
    limits.counters.cache_clear()
    yield
    limits.counters.cache_clear()
