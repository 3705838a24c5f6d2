"""Reads a whole file."""

from games.sheets.reading.values import Choices, Reading


def read(data: bytes, choices: Choices | None = None) -> Reading:
    """The games in a file, or in pasted text encoded as UTF-8. Raises Unreadable for the file as a whole."""
    raise NotImplementedError
