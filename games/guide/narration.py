"""What is said about a position, in a sentence or two."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import rules
from games.guide.lessons import LEARNER
from games.table.card_words import forms, suit_name
from games.table.state import Score


def of_move(seat: int, move: rules.Move, names: Sequence[str]) -> str:
    if isinstance(move, int):
        text = _("You bid %(bid)s.") if seat == LEARNER else _("%(name)s bids %(bid)s.")
        return text % {"name": names[seat], "bid": move}
    text = _("You play the %(card)s.") if seat == LEARNER else _("%(name)s plays the %(card)s.")
    return text % {"name": names[seat], **forms("card", [move])}


def of_turn_to_play(round_: rules.Round, names: Sequence[str]) -> tuple[str, rules.Card | None]:
    """The words, and the card that they name, if any."""
    first = str(round_.legal_moves()[0])
    if not round_.trick:
        if round_.tricks:
            return _("You won the trick, so you lead the next one. Tap any card."), None
        text = _("You play first, which is called leading. Tap your %(card)s.")
        return text % forms("card", [first]), first

    lead = round_.trick[0]
    blanks = {"name": names[lead.seat], "suit": suit_name(rules.suit_of(lead.card))}
    if round_.restriction():
        text = _("%(name)s led %(suit)s. If you have that suit, you must follow it, so tap your %(card)s.")
        return text % {**blanks, **forms("card", [first])}, first
    if trump := next((card for card in round_.hand(LEARNER) if rules.suit_of(card) == round_.trump), None):
        text = _("%(name)s led %(suit)s. You have none, so any card will do. Try your trump, the %(card)s.")
        return text % {**blanks, **forms("card", [trump])}, trump
    # No deal comes to this in its first trick.
    text = _("%(name)s won, and so led next. You have no %(suit)s to follow with, so tap any card.")
    return text % blanks, None


def of_trick(trick: rules.Trick, names: Sequence[str]) -> str:
    """Who won it, and why."""
    led = rules.suit_of(trick.plays[0].card)
    best = dict(trick.plays)[trick.winner]
    highest = max((play.card for play in trick.plays), key=rules.rank_of)
    if rules.suit_of(best) != led:
        why = _("The %(best_card)s is a trump, so it beats even the %(card)s.")
    elif rules.rank_of(highest) > rules.rank_of(best):
        why = _("The %(card)s is higher, but it can’t win, because %(suit)s were led.")
    else:
        why = _("The %(best_card)s is the highest card of the suit that was led.")
    who = _("You win the trick!") if trick.winner == LEARNER else _("%(name)s wins the trick.")
    blanks = {**forms("best_card", [best]), **forms("card", [highest]), "suit": suit_name(led)}
    return f"{who % {'name': names[trick.winner]}} {why % blanks}"


def of_score(score: Score) -> str:
    if score.made:
        text = ngettext(
            "Each trick is 1 point, and winning exactly your bid adds 10. You get %(points)s point.",
            "Each trick is 1 point, and winning exactly your bid adds 10. You get %(points)s points.",
            score.points,
        )
    else:
        text = ngettext(
            "You get %(points)s point: 1 for each trick. Winning exactly your bid would have added 10.",
            "You get %(points)s points: 1 for each trick. Winning exactly your bid would have added 10.",
            score.points,
        )
    return text % {"points": score.points}
