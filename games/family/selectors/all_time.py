"""A family's all-time ratings and head to head, with names, for showing."""

from collections.abc import Sequence
from dataclasses import dataclass

from accounts.faces import Face
from games.family.seasons.all_time import Career, head_to_head
from games.family.seasons.results import Account, Name
from games.family.selectors.results import History
from games.stats.totals import Rivalry
from sevenup.text import fold


@dataclass(frozen=True)
class Row:
    name: str
    face: Face
    career: Career
    is_mine: bool

    @property
    def has_no_account(self) -> bool:
        return isinstance(self.career.player, Name)

    @property
    def key(self) -> str:
        """Names this player in an address."""
        player = self.career.player
        if isinstance(player, Account):
            return f"account-{player.user_id}"
        return f"name-{player.key}" if self.has_no_account else f"former-{player.key}"


def rows(history: History, *, viewer_id: int) -> list[Row]:
    people = history.people(career.player for career in history.careers)
    found = [Row(*people[each.player], each, each.player == Account(viewer_id)) for each in history.careers]
    return sorted(found, key=lambda row: (row.career.place, fold(row.name)))


def chosen(among: Sequence[Row], *, key: str) -> Row | None:
    """The player with this key, or else the viewer, or else the leader."""
    return max(among, key=lambda row: (row.key == key, row.is_mine), default=None)


def rivals(history: History, row: Row, *, among: Sequence[Row]) -> list[tuple[Row, Rivalry]]:
    """Those met most often first."""
    met = head_to_head(history.results, row.career.player)
    found = [(other, met[other.career.player]) for other in among if other.career.player in met]
    return sorted(found, key=lambda pair: (-pair[1].games, fold(pair[0].name)))
