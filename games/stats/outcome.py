"""A finished game, reduced to what the statistics need."""

from dataclasses import dataclass
from datetime import date

from games import rules


@dataclass(frozen=True, slots=True, repr=False)
class Hand:
    """One seat's round."""

    cards: tuple[rules.Card, ...]
    trump_card: rules.Card
    bid: int
    tricks: int
    as_dealer: bool = False
    by_bot: bool = False  # A bot chose at least one of its moves.


@dataclass(frozen=True, slots=True)
class Finisher:
    user_id: int | None  # None for a bot, and for an account that has been deleted.
    is_bot: bool
    score: int
    place: int
    hands: tuple[Hand, ...]


@dataclass(frozen=True, slots=True)
class Outcome:
    code: str
    day: date
    finishers: tuple[Finisher, ...]
    coached: bool = False

    @property
    def people(self) -> list[Finisher]:
        return [finisher for finisher in self.finishers if not finisher.is_bot]

    @property
    def is_contest(self) -> bool:
        """One person alone with bots is only practising, as is a table with the coach."""
        return len(self.people) >= 2 and not self.coached

    def lead_of(self, finisher: Finisher) -> int:
        return finisher.score - max(other.score for other in self.finishers if other is not finisher)
