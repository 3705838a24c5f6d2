"""Tells apart accounts with the same name, where they are listed away from a table."""

from collections.abc import Iterable

from accounts.models import User
from games.table.names import told_apart


def named(people: Iterable[User]) -> list[tuple[User, str]]:
    """Each person with a name of their own, in the order given. The newer of two namesakes gets a number."""
    people = list(people)
    oldest_first = sorted(people, key=lambda person: person.pk)
    names = dict(zip(oldest_first, told_apart([person.name for person in oldest_first]), strict=True))
    return [(person, names[person]) for person in people]
