"""Why the rules refuse a move. The words for people are chosen elsewhere, in their language."""

from dataclasses import dataclass

from games.rules.cards import Suit


class RuleError(Exception):
    pass


class NotYourTurn(RuleError):
    pass


class IllegalMove(RuleError):
    pass


@dataclass(unsafe_hash=True)
class WrongPhase(IllegalMove):
    bidding: bool


@dataclass(unsafe_hash=True)
class BidOutOfRange(IllegalMove):
    most: int


@dataclass(unsafe_hash=True)
class BarredBid(IllegalMove):
    bid: int
    cards: int


class CardNotHeld(IllegalMove):
    pass


@dataclass(unsafe_hash=True)
class MustFollowSuit(IllegalMove):
    suit: Suit


@dataclass(unsafe_hash=True)
class TrumpsNotBroken(IllegalMove):
    pass


class ImpossibleRules(RuleError):
    pass


class LimitNeedsOpenBids(ImpossibleRules):
    pass


@dataclass(unsafe_hash=True)
class DeckTooSmall(ImpossibleRules):
    seats: int
    cards: int
    most: int
