"""Every position of one round, with all hands open. Only for games that are over."""

from dataclasses import dataclass
from typing import Any

from games import rules
from games.models import Chooser, Round
from games.rules.cards import in_hand_order
from games.selectors.table import Table


@dataclass(frozen=True)
class Made:
    seat: int
    move: rules.Move
    by_bot: bool


def positions(table: Table, number: int) -> list[dict[str, Any]]:
    """The deal, then the table after each move, in the shape of the socket's states."""
    if not table.is_over:
        raise ValueError("The hands of a game in play are secret.")
    row = Round.objects.get(game=table.id, number=number)
    round_ = rules.Round(row.dealer, tuple(map(tuple, row.hands)), row.trump_card, (None,) * len(row.hands))
    stored: list[tuple[int, rules.Move, str]] = [
        *row.bids.order_by("pk").values_list("seat__position", "amount", "chosen_by"),
        *row.plays.order_by("order").values_list("seat__position", "card", "chosen_by"),
    ]
    found = [_position(table, number, round_, None)]
    for seat, move, chooser in stored:
        round_ = round_.after(seat, move)
        found.append(_position(table, number, round_, Made(seat, move, chooser != Chooser.PERSON)))
    return found


def _position(table: Table, number: int, round_: rules.Round, last: Made | None) -> dict[str, Any]:
    # A finished trick stays on the felt until the next lead.
    taken = round_.tricks[-1] if round_.tricks and not round_.trick else None
    trick = taken.plays if taken else round_.trick
    is_scored = round_.phase is rules.Phase.FINISHED
    scored = table.sheet[: number if is_scored else number - 1]
    bot_moved = last.seat if last and last.by_bot else None
    position = {
        # The last bid is shown among the other bids, before the felt is cleared for play.
        "phase": "playing" if trick else "bidding",
        "you": None,
        "round": number,
        "rounds": len(rules.HAND_SIZES),
        "cards": round_.cards,
        "dealer": round_.dealer,
        "turn": round_.turn,
        "trump_card": round_.trump_card,
        "trump": round_.trump,
        "trick": [{"seat": play.seat, "card": play.card} for play in trick],
        "winning": rules.winning_play(trick, round_.trump).seat if trick else None,
        "last": last and {"seat": last.seat, "move": last.move, "by_bot": last.by_bot},
        "hands": [in_hand_order(round_.hand(seat), round_.trump) for seat in range(round_.seats)],
        "points": [score.points for score in scored[-1].scores] if is_scored else None,
        "seats": [
            {
                "name": seat.name,
                "bid": round_.bids[seat.position],
                "tricks": round_.taken[seat.position],
                "score": scored[-1].scores[seat.position].total if scored else 0,
                "bot": seat.bot_level or None,
                "minded": seat.position == bot_moved and not seat.bot_level,
            }
            for seat in table.seats
        ],
    }
    return position | {"takenBy": taken.winner} if taken else position
