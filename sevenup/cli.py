"""The `sevenup` command, and manage.py: Django's commands, with faults of set-up told in one line."""

import importlib
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    settings = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sevenup.settings")
    try:
        importlib.import_module(settings)
    except ImproperlyConfigured as fault:
        sys.exit(f"7-Up can't start: {fault}")
    execute_from_command_line(sys.argv)
