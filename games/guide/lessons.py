"""The three deals, how the bots play them, and what is said about each whatever the learner does."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games import rules

LEARNER, PIP, RUFF = range(3)
HOUSE = rules.HouseRules(order=rules.Order.UP, largest_hand=3)


@dataclass(frozen=True, kw_only=True)
class Lesson:
    dealer: int
    hands: tuple[str, str, str]  # By seat.
    trump_card: rules.Card
    bids: tuple[int, int, int]  # What the learner is advised to bid, and what each bot wants to.
    opening: tuple[StrOrPromise, ...]
    before_bid: tuple[StrOrPromise, ...] = ()
    bid_advice: StrOrPromise
    closing: tuple[StrOrPromise, ...] = ()

    def dealt(self) -> rules.Round:
        hands = tuple(tuple(hand.split()) for hand in self.hands)
        no_bids = (None,) * len(hands)
        return rules.Round(self.dealer, hands, self.trump_card, no_bids, house=HOUSE, number=len(hands[0]))

    def bots_move(self, round_: rules.Round) -> rules.Move:
        """The allowed bid nearest to its own, or the first allowed card of its hand."""
        assert round_.turn is not None
        legal, wanted = round_.legal_moves(), self.bids[round_.turn]
        if round_.phase is rules.Phase.BIDDING:
            return min(legal, key=lambda bid: abs(int(bid) - wanted))
        return legal[0]


LESSONS = (
    # The ace can't lose.
    Lesson(
        dealer=RUFF,
        hands=("AH", "9H", "QH"),
        trump_card="2C",
        bids=(1, 0, 1),
        opening=(
            _("Welcome! You’ll play three short rounds with two bots. Nothing counts, so take your time."),
            _("Everyone plays one card, and the best card wins them all. That is called a trick."),
            _("Your cards are at the bottom. Never mind the card marked “Trump” until round 3."),
        ),
        bid_advice=_("First you bid: say how many tricks you’ll win. An ace is the highest card, so try 1."),
    ),
    # The learner deals, so meets the limit, and plays last to a club that they must follow.
    Lesson(
        dealer=LEARNER,
        hands=("4C 9H", "KC 5D", "9C 7D"),
        trump_card="8S",
        bids=(0, 1, 0),
        opening=(_("Now you have two cards, so there are two tricks. You are the dealer, who bids last."),),
        before_bid=(
            _("The dealer has a limit: the bids may not add up to the number of tricks. Someone must miss!"),
        ),
        bid_advice=_(
            "The others bid 1 in all, so you can’t bid 1: that would make 2. Your cards are low, so try 0."
        ),
        closing=(_("Ruff bid 0 but won a trick. Too many is as wrong as too few, so Ruff gets no bonus."),),
    ),
    # Only the learner has a trump, and can't lead before playing it, so it always beats a higher card.
    Lesson(
        dealer=PIP,
        hands=("3H 4C 2S", "7D QS JC", "AD KD 9C"),
        trump_card="TH",
        bids=(1, 0, 1),
        opening=(
            _("Each round, one card is turned up. Its suit is called trumps, and this time it is hearts."),
            _("Even the smallest trump beats any card of another suit. Your trumps are marked with a star."),
        ),
        bid_advice=_("Your 3 of hearts is a trump, so it may well win. Your other cards are low, so try 1."),
    ),
)

FAREWELL = _("Now you can play 7-Up! A real game has 13 rounds, and whoever has the most points wins.")
