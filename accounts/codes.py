"""The short code that goes with a sign-in link: digits, which can be read out in any language."""

import secrets
import string
import unicodedata
from textwrap import wrap

from django.utils.crypto import salted_hmac

LENGTH = 9
_LOOKALIKES = str.maketrans("oOiIlL", "001111")


def new() -> str:
    return "".join(secrets.choice(string.digits) for _ in range(LENGTH))


def grouped(code: str) -> str:
    return " ".join(wrap(code, 3))


def read(typed: str) -> str | None:
    """The code in what was typed, whatever its spacing, dashes or kind of digits, or else None."""
    kept = [char for char in typed.translate(_LOOKALIKES) if char.isalnum()]
    if len(kept) != LENGTH or not all(char.isdecimal() for char in kept):
        return None
    return "".join(str(unicodedata.decimal(char)) for char in kept)


def digest(code: str) -> str:
    """The code's hash, as it is stored.

    Keyed with the site's secret, since a plain hash of so few digits could be undone from a backup.
    """
    return salted_hmac("accounts.codes", code, algorithm="sha256").hexdigest()
