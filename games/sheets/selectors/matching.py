"""Works out who each name in a file is: a member, another name's owner, or someone with no account.

A *choice* says so in text, as a form posts it and a draft stores it: "user:7", "name:Grandpa" or "".
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from accounts.models import User
from games.family.models import Family, Member
from games.family.selectors import members
from games.sheets.models import Import, Name
from games.sheets.reading import Game
from games.sheets.selectors import imports
from sevenup.text import fold

NO_ACCOUNT = ""
OTHER_NAMES_OFFERED = 40


class Person(NamedTuple):
    label: str
    user_id: int | None = None


@dataclass(frozen=True)
class Match:
    name: str  # As the file has it.
    games: int
    choice: str
    person: Person

    @property
    def key(self) -> str:
        return fold(self.name)


@dataclass(frozen=True)
class KnownName:
    """A name in a family's imported games, over all its imports."""

    label: str
    games: int
    user: User | None
    games_waiting: int  # For the member to accept them.

    @property
    def is_waiting(self) -> bool:
        return self.games_waiting > 0


def as_user(user_id: int) -> str:
    return f"user:{user_id}"


def as_name(name: str) -> str:
    return f"name:{name}"


def accounts_for(source: Import) -> list[User]:
    """Those to whom its names may be matched."""
    if source.family_id is None:
        return [source.keeper] if source.keeper else []
    current = Member.objects.current().filter(family=source.family_id).select_related("user")
    return [member.user for member in current]


def remembered(source: Import) -> dict[str, Person]:
    """Who each folded name was last said to be, in the imports alongside this one."""
    earlier = Name.objects.filter(source__in=imports.alongside(source)).order_by("changed_at", "pk")
    return {
        spelling: Person(name.label, name.user_id)
        for name in earlier
        for spelling in (fold(name.label), *name.spellings)
    }


class Matching:
    """A draft's names, commonest first, each as it has been chosen or else as it is best guessed."""

    def __init__(self, source: Import, games: Iterable[Game]) -> None:
        counts = Counter(player.name for game in games for player in game.players if not player.bot)
        self._accounts = accounts_for(source)
        self._users = {as_user(user.pk): user.pk for user in self._accounts}
        self._remembered = remembered(source)
        self._names = {fold(name): name for name, _count in counts.most_common()}
        self._choices = {key: self._choice(key, source.matches.get(key)) for key in self._names}
        self.matches = [
            Match(name, counts[name], self._choices[key], self._person(key))
            for key, name in self._names.items()
        ]

    @property
    def people(self) -> dict[str, Person]:
        """By the name that the file has."""
        return {match.name: match.person for match in self.matches}

    def account_options(self) -> list[tuple[str, str]]:
        return [(as_user(face.user_id), face.name) for face in members.faces(self._accounts)]

    def name_options(self) -> list[tuple[str, str]]:
        """The names of which another may be a second spelling."""
        earlier = {fold(person.label): person.label for person in self._remembered.values()}
        offered = [*self._names.values(), *(name for key, name in earlier.items() if key not in self._names)]
        chosen = [each.removeprefix("name:") for each in self._choices.values() if each.startswith("name:")]
        names = {*offered[:OTHER_NAMES_OFFERED], *chosen}
        return [(as_name(name), name) for name in sorted(names, key=fold)]

    def _choice(self, key: str, said: str | None) -> str:
        if said is not None and (said in (NO_ACCOUNT, *self._users) or self._other_key(said)):
            return said
        if person := self._remembered.get(key):
            if fold(person.label) != key:
                return as_name(self._names.get(fold(person.label), person.label))
            return next((choice for choice, pk in self._users.items() if pk == person.user_id), NO_ACCOUNT)
        called = [user for user in self._accounts if key in (fold(user.name), user.username_key)]
        return as_user(called[0].pk) if len(called) == 1 else NO_ACCOUNT

    def _other_key(self, choice: str) -> str | None:
        key = fold(choice.removeprefix("name:"))
        return key if choice.startswith("name:") and (key in self._names or key in self._remembered) else None

    def _spelling(self, key: str) -> str:
        """A name keeps the capitals and accents with which it first came."""
        earlier = self._remembered.get(key)
        return earlier.label if earlier and fold(earlier.label) == key else self._names[key]

    def _person(self, key: str) -> Person:
        followed: list[str] = []
        while key in self._choices and (other := self._other_key(self._choices[key])):
            if key in followed:  # Each was said to be the other.
                return Person(self._spelling(min(followed[followed.index(key) :])))
            followed.append(key)
            key = other
        if key in self._choices:
            return Person(self._spelling(key), self._users.get(self._choices[key]))
        label, user_id = self._remembered[key]
        return Person(label, user_id if user_id in self._users.values() else None)


def first_clash(games: Sequence[Game], people: dict[str, Person]) -> tuple[Game, str, str] | None:
    """A game in which two names have been matched to one person, and those names."""
    for game in games:
        seated: dict[int | str, str] = {}
        for player in game.players:
            if not player.bot:
                label, user_id = people[player.name]
                if other := seated.get(user_id or label):
                    return game, other, player.name
                seated[user_id or label] = player.name
    return None


def known_names(family: Family) -> list[KnownName]:
    """Commonest first."""
    alike: dict[str, list[Name]] = {}
    names = imports.names_with_games().filter(source__family=family).select_related("user")
    for name in names.order_by("-changed_at", "-pk"):
        alike.setdefault(fold(name.label), []).append(name)
    known = [
        KnownName(
            label=latest.label,
            games=sum(name.games for name in (latest, *rest)),
            user=latest.user,
            games_waiting=sum(name.games for name in (latest, *rest) if name.is_waiting),
        )
        for latest, *rest in alike.values()
    ]
    return sorted(known, key=lambda name: (-name.games, fold(name.label)))
