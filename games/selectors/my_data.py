"""What the site holds about one user, as plain values."""

from collections import defaultdict
from typing import Any

from accounts.models import User
from games.models import Play, RoundScore, Seat

Record = dict[str, Any]
ACCOUNT_FIELDS = ("username", "display_name", "email", "is_guest", "date_joined", "last_login")


def everything_about(user: User) -> Record:
    said = user.messages.order_by("pk").values_list("game__code", "kind", "text", "sent_at")
    return {
        "account": {name: getattr(user, name) for name in ACCOUNT_FIELDS},
        "preferences": {name: getattr(user, name) for name in User.PREFERENCES},
        "invited_by": user.invited_by.name if user.invited_by else None,
        "guests_invited": [guest.name for guest in user.invited.order_by("pk")],
        "games": _games(user),
        "messages": [dict(zip(("game", "kind", "text", "sent_at"), row, strict=True)) for row in said],
    }


def _games(user: User) -> list[Record]:
    players, rounds = defaultdict(list), _scored_rounds(user)
    for seat in Seat.objects.filter(game__in=user.seats.values("game")).select_related("user"):
        players[seat.game_id].append(
            {"name": seat.name, "bot": bool(seat.bot_level), "score": seat.score, "place": seat.place}
        )
    return [
        {
            "code": seat.game.code,
            "status": seat.game.status,
            "created_at": seat.game.created_at,
            "started_at": seat.game.started_at,
            "ended_at": seat.game.ended_at,
            "hosted": seat.game.host_id == user.pk,
            "seat": seat.position,
            "rating_after": seat.rating,
            "players": players[seat.game_id],
            "rounds": rounds[seat.pk],
        }
        for seat in user.seats.select_related("game").order_by("game")
    ]


def _scored_rounds(user: User) -> defaultdict[int, list[Record]]:
    """By seat. Starting from the scores leaves out any hand that is still in play."""
    played, rounds = defaultdict(list), defaultdict(list)
    scores = list(
        RoundScore.objects.filter(seat__user=user).select_related("round", "seat").order_by("round__number")
    )
    for round_id, card in Play.objects.filter(seat__user=user).order_by("order").values_list("round", "card"):
        played[round_id].append(card)
    for score in scores:
        rounds[score.seat_id].append(
            {
                "number": score.round.number,
                "trump_card": score.round.trump_card,
                "hand": score.round.hands[score.seat.position],
                "played": played[score.round_id],
                "bid": score.bid,
                "tricks": score.tricks,
                "points": score.points,
                "total": score.total,
            }
        )
    return rounds
