import gc
import os
import random
import secrets
import shutil
from unittest import mock

import pytest
from django.core.management.color import no_style
from django.db import connection
from django.test import TransactionTestCase
from django.utils import translation

# Importing it sets logging up afresh. After OpenSpiel's import, that would close pytest's captured stderr.
import sevenup.asgi  # noqa: F401
from sevenup.helpers import limits
from tests import seeded
from tests.factories import UserFactory
from tests.helpers import gather, start_game
from tests.server import SHARED_FOLDER, prepared_site

pytest.register_assert_rewrite("tests.scores.figures")

TIME_LIMIT = pytest.StashKey()


def pytest_configure(config):
    config.addinivalue_line("markers", "only_on(vendor): runs only on sqlite, or only on postgresql")


def pytest_collection_modifyitems(config, items):
    """Leaves out the tests that are marked for the other kind of database."""
    wanted = [[mark.args[0] for mark in item.iter_markers("only_on")] for item in items]
    others = {item for item, vendors in zip(items, wanted, strict=True) if set(vendors) - {connection.vendor}}
    config.hook.pytest_deselected(items=list(others))
    items[:] = [item for item in items if item not in others]


def pytest_collection_finish():
    gc.freeze()  # What is loaded by now stays for good, so garbage collections needn't walk it.


@pytest.hookimpl(tryfirst=True)
def pytest_timeout_set_timer(item, settings):
    item.stash[TIME_LIMIT] = settings


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item):
    """Starts the time limit afresh. pytest-timeout drops it at a failure, after which a hang is likeliest."""
    if limit := item.stash.get(TIME_LIMIT, None):
        item.ihook.pytest_timeout_cancel_timer(item=item)
        item.ihook.pytest_timeout_set_timer(item=item, settings=limit)


def _failing_a_skip(report):
    if report.skipped and os.environ.get("TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure here. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failing_a_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failing_a_skip((yield))


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Starts from a copy of the database that the runs share, if they do, and so spares the migrations."""
    if not SHARED_FOLDER or connection.vendor != "sqlite":
        return False
    shutil.copy(prepared_site() / "sevenup.sqlite3", connection.settings_dict["TEST"]["NAME"])
    return True


def _empty_the_tables(test_case):
    """Keeps the content types and permissions, which Django's own flush spends 95% of its time remaking."""
    tables = set(connection.introspection.django_table_names(only_existing=True))
    tables -= {"django_content_type", "auth_permission"}
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), sorted(tables)))


@pytest.fixture(scope="session", autouse=True)
def quick_flush():
    with mock.patch.object(TransactionTestCase, "_fixture_teardown", _empty_the_tables):
        yield


@pytest.fixture(autouse=True)
def site_language():
    """The test client leaves its last request's language active."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def seeded_deals(monkeypatch):
    """The same deals on every run, in this process. TEST_SEED picks others."""
    rng = random.Random(seeded.SEED)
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
