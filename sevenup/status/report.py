"""Runs the checks."""

import logging
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseFault
from django.utils.translation import gettext as _

from sevenup.status.findings import Check, Finding, Level, checks, fault

logger = logging.getLogger(__name__)


def everything() -> list[tuple[Check, Finding]]:
    """Runs every check, and notes which slow ones found trouble."""
    found = {name: _run(check) for name, check in checks.items()}
    troubled = [name for name, finding in found.items() if checks[name].slow and finding.level != Level.OK]
    try:
        _note().unlink(missing_ok=True)  # It may be another user's, if `doctor` was run with sudo.
        if troubled:
            _note().write_text("\n".join(troubled))
    except OSError as error:
        logger.warning("The findings couldn't be kept for the admin's front page: %s", error)
    return [(checks[name], finding) for name, finding in found.items()]


def in_trouble() -> list[Check]:
    """The quick checks that find trouble now, and the slow ones that did when they were last run."""
    try:
        noted = _note().read_text().split()
    except FileNotFoundError:
        noted = []
    return [
        check
        for name, check in checks.items()
        if (name in noted if check.slow else _run(check).level != Level.OK)
    ]


def _run(check: Check) -> Finding:
    """Runs one check. One that breaks is a fault of its own, and the others still run."""
    try:
        return check.look()
    except DatabaseFault:
        return fault(_("This can’t be checked without the database."), _("Mend the database first."))
    except Exception as error:
        logger.exception("The check %s broke.", check.look.__name__)
        text = _("This couldn’t be checked: %(error)s") % {"error": error}
        return fault(text, _("The server’s log has the details."))


def _note() -> Path:
    return Path(settings.DATA_DIR, "troubled_checks")
