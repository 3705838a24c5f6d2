"""Settings for a site that may push to the tests' own service."""

import os

from sevenup.settings import *  # noqa: F403

PUSH_STAND_IN = os.environ["TEST_PUSH_SERVICE"]
