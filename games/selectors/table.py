"""One version of a game, as an immutable value that threads and sockets can share."""

from dataclasses import dataclass, replace
from datetime import datetime

from games import rules
from games.models import Game


@dataclass(frozen=True, slots=True)
class TableSeat:
    id: int
    position: int
    name: str
    user_id: int | None
    bot_level: str
    minded: bool

    @property
    def is_moved_by_bot(self) -> bool:
        return self.user_id is None or self.minded


@dataclass(frozen=True, slots=True)
class Score:
    bid: int
    tricks: int
    points: int
    total: int

    @property
    def made(self) -> bool:
        return self.bid == self.tricks


@dataclass(frozen=True, slots=True)
class ScoredRound:
    number: int
    cards: int
    dealer: int
    trump: rules.Suit | None
    scores: tuple[Score, ...]


@dataclass(frozen=True, slots=True)
class LastTrick:
    round_number: int
    number: int
    trick: rules.Trick


@dataclass(frozen=True, slots=True)
class Said:
    id: int
    kind: str
    author_id: int
    name: str
    text: str
    target: int | None
    sent_at: datetime


@dataclass(frozen=True, slots=True, repr=False)
class Table:
    """Holds every hand. What leaves the server goes through `view`."""

    id: int
    code: str
    version: int
    step: int
    status: str
    host_id: int | None
    paused: bool
    watchers_allowed: bool
    call_url: str
    rematch_code: str | None
    moved_at: datetime | None
    seats: tuple[TableSeat, ...]
    talk: tuple[Said, ...]
    sheet: tuple[ScoredRound, ...] = ()
    round: rules.Round | None = None
    round_id: int | None = None
    round_number: int | None = None
    last_trick: LastTrick | None = None
    coached: bool = False

    @property
    def in_play(self) -> bool:
        return self.status == Game.Status.PLAYING

    @property
    def is_over(self) -> bool:
        return self.status in Game.OVER

    @property
    def to_move(self) -> TableSeat | None:
        turn = self.round.turn if self.round and self.in_play else None
        return None if turn is None else self.seats[turn]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(score.total for score in self.sheet[-1].scores) if self.sheet else (0,) * len(self.seats)

    @property
    def host_seat(self) -> TableSeat | None:
        return self.seat_of(self.host_id)

    @property
    def people(self) -> list[TableSeat]:
        return [seat for seat in self.seats if seat.user_id is not None]

    def seat_of(self, user_id: int | None) -> TableSeat | None:
        return None if user_id is None else next((s for s in self.seats if s.user_id == user_id), None)

    def view(self, position: int | None) -> rules.SeatView | None:
        return rules.view_of(self.round, position) if self.round else None

    def after_move(self, round_: rules.Round, moved_at: datetime | None) -> "Table":
        """One step on, with `round_` as that move left it."""
        assert self.round_number
        last_trick = self.last_trick
        if round_.tricks and not round_.trick:
            last_trick = LastTrick(self.round_number, len(round_.tricks), round_.tricks[-1])
        return replace(self, round=round_, last_trick=last_trick, step=self.step + 1, moved_at=moved_at)

    def is_visible_to(self, user_id: int | None, *, is_staff: bool) -> bool:
        if self.watchers_allowed or is_staff or self.seat_of(user_id):
            return True
        return self.status == Game.Status.LOBBY and user_id is not None
