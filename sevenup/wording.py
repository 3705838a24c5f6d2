"""Grammar that many sentences share."""

import re
from collections.abc import Callable, Iterable

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from sevenup.text import fold

_SOUNDS_LIKE_EE = re.compile(r"h?i(?![aeou])")


def listed(items: Iterable[str], shown_as: Callable[[str], str] = str) -> str:
    """A list as a sentence has it: "Ada, Bo and Cy". Each item is passed through `shown_as`."""
    words = list(items)
    if len(words) < 2:
        return "".join(map(shown_as, words))
    if _SOUNDS_LIKE_EE.match(fold(str(words[-1]))):
        # Translators: Spanish has "Ana e Inés". Most languages need no other word here.
        pattern = pgettext("when the last starts with an i", "%(others)s and %(last)s")
    else:
        pattern = _("%(others)s and %(last)s")
    *others, last = map(shown_as, words)
    return pattern % {"others": ", ".join(others), "last": last}
