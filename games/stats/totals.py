"""One player's running totals. Games are added in the order that they ended."""

import math
from datetime import date

from msgspec import Struct, field

from games import rules
from games.stats.outcome import Finisher, Hand, Outcome

UNSEEN_CARDS = len(rules.DECK) - 1  # All but the turned-up trump.


class Rate(Struct, array_like=True):
    hits: int = 0
    tries: int = 0

    def add(self, hit: bool) -> None:
        self.hits += hit
        self.tries += 1

    @property
    def percent(self) -> int | None:
        return round(100 * self.hits / self.tries) if self.tries else None


class Record(Struct, array_like=True, frozen=True):
    value: int
    code: str
    day: date


class Luck(Struct, array_like=True):
    """How many cards of some kind were dealt, against how many a fair shuffle deals."""

    dealt: int = 0
    expected: float = 0.0
    variance: float = 0.0

    def add(self, *, dealt: int, cards: int, in_deck: int) -> None:
        share = in_deck / UNSEEN_CARDS
        self.dealt += dealt
        self.expected += cards * share
        self.variance += cards * share * (1 - share) * (UNSEEN_CARDS - cards) / (UNSEEN_CARDS - 1)

    @property
    def usual(self) -> tuple[int, int]:
        """The range that about 19 in 20 fair shuffles fall in."""
        spread = 1.96 * math.sqrt(self.variance)
        return max(0, round(self.expected - spread)), round(self.expected + spread)


class Totals(Struct):
    wins: Rate = field(default_factory=Rate)
    points: int = 0
    exact: Rate = field(default_factory=Rate)
    exact_by_size: dict[int, Rate] = field(default_factory=dict)
    exact_as_dealer: Rate = field(default_factory=Rate)
    exact_zeros: Rate = field(default_factory=Rate)
    bid_too_high: int = 0
    bid_too_low: int = 0
    win_streak: int = 0
    exact_streak: int = 0
    trumps: Luck = field(default_factory=Luck)
    aces: Luck = field(default_factory=Luck)
    records: dict[str, Record] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return self.wins.tries

    @property
    def mean_score(self) -> float:
        return self.points / self.games if self.games else 0.0

    def add(self, outcome: Outcome, me: Finisher) -> None:
        won = me.place == 1
        self.wins.add(won)
        self.points += me.score
        self.win_streak = self.win_streak + 1 if won else 0
        bids_made, longest_run = [], 0
        for hand in me.hands:
            self._add_deal(hand)
            if not hand.by_bot:
                self._add_bid(hand)
                longest_run = max(longest_run, self.exact_streak)
                bids_made += [hand.bid] if hand.bid == hand.tricks else []
        feats = {
            "score": me.score,
            "lead": outcome.lead_of(me),
            "bids_made": len(bids_made),
            "highest_bid": max(bids_made, default=0),
            "exact_streak": longest_run,
            "win_streak": self.win_streak,
        }
        for name, value in feats.items():
            if value > (self.records[name].value if name in self.records else 0):
                self.records[name] = Record(value, outcome.code, outcome.day)

    def _add_deal(self, hand: Hand) -> None:
        size, trump = len(hand.cards), rules.suit_of(hand.trump_card)
        trumps = sum(rules.suit_of(card) == trump for card in hand.cards)
        aces = sum(card.startswith("A") for card in hand.cards)
        self.trumps.add(dealt=trumps, cards=size, in_deck=len(rules.RANKS) - 1)
        self.aces.add(dealt=aces, cards=size, in_deck=len(rules.SUITS) - hand.trump_card.startswith("A"))

    def _add_bid(self, hand: Hand) -> None:
        made = hand.bid == hand.tricks
        self.exact.add(made)
        self.exact_by_size.setdefault(len(hand.cards), Rate()).add(made)
        if hand.as_dealer:
            self.exact_as_dealer.add(made)
        if hand.bid == 0:
            self.exact_zeros.add(made)
        self.bid_too_high += hand.bid > hand.tricks
        self.bid_too_low += hand.bid < hand.tricks
        self.exact_streak = self.exact_streak + 1 if made else 0


class Rivalry(Struct, array_like=True):
    ahead: int = 0
    level: int = 0
    behind: int = 0

    def add(self, *, mine: int, theirs: int) -> None:
        self.ahead += mine > theirs
        self.level += mine == theirs
        self.behind += mine < theirs

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind
