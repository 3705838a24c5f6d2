"""Puts the coach's facts into words, as a good player would say them to a child."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.bots.facts import Claim, Fact
from games.rules import FACE_DOWN, Card, Move, Suit, suit_of
from sevenup.helpers.languages import listed


def suit_name(suit: Suit) -> str:
    # Translators: a suit, with no article. It stands alone, in sentences and in a card's name.
    return {"C": _("clubs"), "D": _("diamonds"), "H": _("hearts"), "S": _("spades")}[suit]


def card_name(card: Card) -> str:
    if card == FACE_DOWN:
        return _("hidden card")
    ranks = {"T": "10", "J": _("jack"), "Q": _("queen"), "K": _("king"), "A": _("ace")}
    # Translators: a card's name, with no article.
    return _("%(rank)s of %(suit)s") % {"rank": ranks.get(card[0], card[0]), "suit": suit_name(suit_of(card))}


def forms(blank: str, cards: Sequence[Card]) -> dict[str, str]:
    """Names the cards for a placeholder three ways, since an article may depend on rank and case."""
    return {
        blank: listed(cards, card_name),
        f"{blank}_subject": listed(cards, _as_subject),
        f"{blank}_object": listed(cards, _as_object),
    }


def _as_subject(card: Card) -> str:
    if card == FACE_DOWN:
        return pgettext("subject", "the hidden card")
    courts = {
        "J": pgettext("subject", "the jack of %(suit)s"),
        "Q": pgettext("subject", "the queen of %(suit)s"),
        "K": pgettext("subject", "the king of %(suit)s"),
        "A": pgettext("subject", "the ace of %(suit)s"),
    }
    return _filled(courts.get(card[0]) or pgettext("subject", "the %(number)s of %(suit)s"), card)


def _as_object(card: Card) -> str:
    if card == FACE_DOWN:
        return pgettext("object", "the hidden card")
    courts = {
        "J": pgettext("object", "the jack of %(suit)s"),
        "Q": pgettext("object", "the queen of %(suit)s"),
        "K": pgettext("object", "the king of %(suit)s"),
        "A": pgettext("object", "the ace of %(suit)s"),
    }
    return _filled(courts.get(card[0]) or pgettext("object", "the %(number)s of %(suit)s"), card)


def _filled(phrase: str, card: Card) -> str:
    return phrase % {"number": "10" if card[0] == "T" else card[0], "suit": suit_name(suit_of(card))}


def in_words(facts: Iterable[Fact], names: Sequence[str]) -> str:
    """One sentence for each fact. `names` are the seats'."""
    return " ".join(_worded(fact, names) for fact in facts)


def experts_choice(move: Move) -> str:
    if isinstance(move, int):
        return _("The expert would bid %(bid)s.") % {"bid": move}
    return _("The expert would play the %(card)s.") % forms("card", [move])


def _worded(fact: Fact, names: Sequence[str]) -> str:
    sentence = (_about_bidding(fact) | _about_playing(fact))[fact.claim]
    filled = sentence % _blanks(fact, names)
    return filled if sentence.startswith("%(name)") else filled[0].upper() + filled[1:]  # A card may lead.


def _blanks(fact: Fact, names: Sequence[str]) -> dict[str, str | int]:
    blanks: dict[str, str | int] = {"number": fact.number}
    if fact.cards:
        blanks |= forms("card", fact.cards[:1]) | forms("best_card", fact.cards[-1:])
        blanks |= forms("card_list", fact.cards)
    if fact.suit:
        blanks["suit"] = suit_name(fact.suit)
    if fact.seat is not None:
        blanks["name"] = names[fact.seat]
    return blanks


def _about_bidding(fact: Fact) -> dict[Claim, str]:
    cards = len(fact.cards)
    return {
        Claim.SURE_WINNERS: ngettext(
            "Your %(card_list)s is the top trump, so it is sure to win a trick.",
            "Your %(card_list)s are the top trumps, so each is sure to win a trick.",
            cards,
        ),
        Claim.LIKELY_WINNERS: ngettext(
            "Your %(card_list)s should win a trick.", "Your %(card_list)s should each win a trick.", cards
        ),
        Claim.POSSIBLE_WINNERS: ngettext(
            "Your %(card_list)s might win a trick, or might not.",
            "Your %(card_list)s each have a chance.",
            cards,
        ),
        Claim.LIKELY_LOSER: _("Your %(card)s doesn’t look like winning, and you have nothing better."),
        Claim.WIN_BETWEEN_THEM: _("Between them, your %(card_list)s could win a trick."),
        Claim.DANGERS: ngettext(
            "Your %(card_list)s could win a trick, so look for a safe time to get rid of it.",
            "Your %(card_list)s could win a trick, so look for a safe time to get rid of them.",
            cards,
        ),
        Claim.HIGH_BUT_LOSABLE: _("Your %(card)s is high, but you should be able to lose with it."),
        Claim.TRUMP_BUT_LOSABLE: _("Your %(card)s is a trump, but you should be able to lose with it."),
        Claim.GUARDED: _("When %(suit)s are led, you can play your little %(card)s instead."),
        Claim.STRONGEST: _("Your best card is the %(card)s."),
        Claim.NEEDS_ITS_SUIT_LED: _("Your %(card)s isn’t a trump, so it can only win if %(suit)s are led."),
        Claim.LEADS_ONLY_CARD: _("You play first, so only trumps or higher %(suit)s can beat you."),
        Claim.ANY_TRUMP_BEATS_IT: _("Trumps are %(suit)s, and the smallest of them would beat you."),
        Claim.ONLY_CARD_IS_TRUMP: _("Only a higher trump can beat it."),
        Claim.NO_TRUMPS: _("Trumps are %(suit)s, and you have none."),
        Claim.CAN_TRUMP: _("You have no %(suit)s, so you can play a trump when they are led."),
        Claim.CAN_SOON_TRUMP: _("Once your %(card)s has gone, you can play a trump when %(suit)s are led."),
        Claim.FOREHEAD_TRUMP: _("You can see the %(card)s, and only a higher trump beats that."),
        Claim.NO_FOREHEAD_TRUMP: _("Trumps are %(suit)s, and nobody else has one."),
        Claim.HIDDEN_CARD_WINS: _("Your hidden card should win."),
        Claim.HIDDEN_CARD_MAY_WIN: _("Your hidden card might win, or might not."),
        Claim.HIDDEN_CARD_LOSES: _("Your hidden card will probably lose."),
        Claim.BARRED: _("You are the dealer, so this time you may not bid %(number)s."),
        Claim.OVERBID: _("The others have already bid for every trick, so let them fight it out."),
        Claim.UNDERBID: ngettext(
            "The others’ bids leave %(number)s trick spare, so it is easier to win one.",
            "The others’ bids leave %(number)s tricks spare, so it is easier to win some.",
            fact.number,
        ),
        Claim.SAFER_BID: _("Bidding %(number)s is safer, but this bid does more to put you ahead."),
        Claim.NO_BETTER_BID: _("Your %(card)s may win one too many, but no other bid works out better."),
    }


def _about_playing(fact: Fact) -> dict[Claim, str]:
    return {
        Claim.NEEDS: ngettext(
            "You still need %(number)s trick.", "You still need %(number)s tricks.", fact.number
        ),
        Claim.NEEDS_ALL: _("You need every trick that is left."),
        Claim.BID_NOTHING: _("You bid 0, so you want to lose every trick."),
        Claim.BID_MET: _("You have won what you bid, so you want no more."),
        Claim.LOST_BUT_TRICKS_PAY: _("You can’t make your bid now, but each trick still helps your score."),
        Claim.LOST: _("You can’t make your bid now, and more tricks won’t help your score."),
        Claim.LAST_CARD: _("Your %(card)s is the only card that you have."),
        Claim.ONLY_FOLLOWER: _("You must follow %(suit)s, and the %(card)s is your only one."),
        Claim.ONLY_LEAD: _("You may not lead a trump yet, so it has to be your %(card)s."),
        Claim.SHEDS: _("Your %(card)s could win later, so get rid of it now, while it is safe."),
        Claim.SHEDS_SPARE: _("Your %(card)s could win one too many later, so get rid of it now."),
        Claim.DUCKS: _("Your %(card)s is safe, because it loses to the %(best_card)s."),
        Claim.DUCKS_UNDER_TRUMP: _("Your %(card)s is safe, because the %(best_card)s is a trump."),
        Claim.DISCARDS: _("Your %(card)s can’t win, because %(suit)s were led and it isn’t a trump."),
        Claim.CANNOT_WIN: _("You can’t beat the %(best_card)s, so let your %(card)s go."),
        Claim.LETS_IT_GO: _("You could beat the %(best_card)s, but wait, and lose with your %(card)s."),
        Claim.EMPTIES_SUIT: _("Then you have no %(suit)s left, and can play a trump when they are led."),
        Claim.TAKES: _("You play last, so your %(card)s wins this one."),
        Claim.TRUMPS_IN: _("You have no %(suit)s, so you can win this one with a trump, your %(card)s."),
        Claim.CANNOT_DUCK: _("But all that you may play beats the %(best_card)s, even your %(card)s."),
        Claim.UNBEATABLE: _("Nobody can beat your %(card)s."),
        Claim.TOP_OF_SUIT: _("Your %(card)s is the top of its suit, so only a trump can beat it."),
        Claim.SHOULD_WIN: _("Your %(card)s should win this one."),
        Claim.MIGHT_WIN: _("Your %(card)s could win this one or lose it."),
        Claim.SHOULD_LOSE: _("Your %(card)s will probably lose this one."),
        Claim.MAY_WIN_UNWANTED: _("Your %(card)s may win this one, but no other card works out better."),
        Claim.MAY_LOSE_UNWANTED: _("Your %(card)s may lose this one, but no other card works out better."),
        Claim.LOWEST: _("Your %(card)s is as low as you can go, so hope that someone beats it."),
        Claim.HIGHER_UNSEEN: ngettext(
            "Just %(number)s card that beats your %(card)s in its own suit could be out there.",
            "There are %(number)s higher %(suit)s that could beat your %(card)s.",
            fact.number,
        ),
        Claim.HIGHER_TRUMPS_UNSEEN: ngettext(
            "Just %(number)s higher trump could be out there.",
            "Only %(number)s higher trumps could be out there.",
            fact.number,
        ),
        Claim.KEEPS_SURE_WINNER: _("Keep your %(card)s: it is the top trump, and wins whenever you play it."),
        Claim.KEEPS_LIKELY_WINNER: _("Keep your %(card)s, which should win later."),
        Claim.KEEPS_BEST_HOPE: _("Keep your %(card)s, your best hope for later."),
        Claim.KEEPS_LOW_CARD: _("Keep your little %(card)s to lose with later."),
        Claim.SHOWN_VOID: _("%(name)s has run out of %(suit)s, and might play a trump."),
        Claim.GIVES_ONE_TOO_MANY: _("That gives %(name)s one trick too many."),
        Claim.TAKES_A_NEEDED_TRICK: _("That spoils the bid of %(name)s, who needed this trick."),
    }
