"""Every position of one round, with all hands open. Only for games that are over."""

from typing import Any

from games import rules
from games.models import Round
from games.rules.cards import in_hand_order
from games.selectors import rounds
from games.selectors.rounds import Made
from games.selectors.table import Table


def positions(table: Table, number: int) -> list[dict[str, Any]]:
    """The deal, then the table after each move, in the shape of the socket's states."""
    if not table.is_over:
        raise ValueError("The hands of a game in play are secret.")
    row = Round.objects.get(game=table.id, number=number)
    round_ = rounds.as_dealt(row, table.house)
    found = [_position(table, number, round_, None)]
    for made in rounds.moves_of([row.pk])[row.pk]:
        round_ = round_.after(made.position, made.move)
        found.append(_position(table, number, round_, made))
    return found


def _position(table: Table, number: int, round_: rules.Round, last: Made | None) -> dict[str, Any]:
    # A finished trick stays on the felt until the next lead.
    taken = round_.tricks[-1] if round_.tricks and not round_.trick else None
    trick = taken.plays if taken else round_.trick
    is_scored = round_.phase is rules.Phase.FINISHED
    scored = table.sheet[: number if is_scored else number - 1]
    bot_moved = last.position if last and not last.by_person else None
    position = {
        # The last bid is shown among the other bids, before the felt is cleared for play.
        "phase": "playing" if trick else "bidding",
        "you": None,
        "round": number,
        "rounds": len(table.house.hand_sizes),
        "cards": round_.cards,
        "dealer": round_.dealer,
        "turn": round_.turn,
        "movers": round_.movers,
        "house": {"secret_bids": False},
        "foreheads": [],
        "trump_card": round_.trump_card,
        "trump": round_.trump,
        "trick": [{"seat": play.seat, "card": play.card} for play in trick],
        "winning": rules.winning_play(trick, round_.trump).seat if trick else None,
        "last": last and {"seat": last.position, "move": last.move, "by_bot": not last.by_person},
        "hands": [in_hand_order(round_.hand(seat), round_.trump) for seat in range(round_.seats)],
        "points": [score.points for score in scored[-1].scores] if is_scored else None,
        "seats": [
            {
                "name": seat.name,
                "bid": round_.bids[seat.position],
                "has_bid": round_.bids[seat.position] is not None,
                "tricks": round_.taken[seat.position],
                "score": scored[-1].scores[seat.position].total if scored else 0,
                "bot": seat.bot_level or None,
                "minded": seat.position == bot_moved and not seat.bot_level,
            }
            for seat in table.seats
        ],
    }
    return position | {"takenBy": taken.winner} if taken else position
