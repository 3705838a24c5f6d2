"""What the site holds about one user, as plain values."""

from collections import defaultdict
from typing import Any

import msgspec

from accounts.models import User
from games.models import Game, Play, RoundScore, Seat, TakeBack
from games.selectors.home import with_seats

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
        "score_pads_kept": _pads_kept(user),
        "invitations": list(user.invitations.order_by("game").values_list("game__code", flat=True)),
        "messages": [dict(zip(("game", "kind", "text", "sent_at"), row, strict=True)) for row in said],
    }


def _games(user: User) -> list[Record]:
    players, rounds, take_backs = defaultdict(list), _scored_rounds(user), _take_backs(user)
    for seat in Seat.objects.filter(game__in=user.seats.values("game")).select_related("user"):
        players[seat.game_id].append(
            {"name": seat.name, "bot": bool(seat.bot_level), "score": seat.score, "place": seat.place}
        )
    return [
        {
            "code": seat.game.code,
            "status": seat.game.status,
            "real_cards": seat.game.real_cards,
            "house_rules": msgspec.to_builtins(seat.game.house),
            "created_at": seat.game.created_at,
            "started_at": seat.game.started_at,
            "ended_at": seat.game.ended_at,
            "hosted": seat.game.host_id == user.pk,
            "seat": seat.position,
            "rating_after": seat.rating,
            "players": players[seat.game_id],
            "rounds": rounds[seat.pk],
            "take_backs": take_backs[seat.pk],
        }
        for seat in user.seats.select_related("game").order_by("game")
    ]


def _pads_kept(user: User) -> list[Record]:
    pads = with_seats(Game.objects.filter(host=user, real_cards=True)).order_by("pk")
    return [
        {
            "code": pad.code,
            "status": pad.status,
            "started_at": pad.started_at,
            "players": [{"name": seat.name, "score": seat.score} for seat in pad.seats.all()],
        }
        for pad in pads
    ]


def _take_backs(user: User) -> defaultdict[int, list[Record]]:
    """By seat. The moves are left out, since a card that was taken back is in a hand again."""
    asked = defaultdict(list)
    requests = TakeBack.objects.filter(seat__user=user).order_by("pk")
    for seat_id, *facts in requests.values_list("seat", "round__number", "status", "asked_at"):
        asked[seat_id].append(dict(zip(("round", "status", "asked_at"), facts, strict=True)))
    return asked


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
                "trump_card": score.round.trump_card or None,
                "hand": score.round.hands[score.seat.position] if score.round.hands else None,
                "played": played[score.round_id],
                "bid": score.bid,
                "tricks": score.tricks,
                "points": score.points,
                "total": score.total,
            }
        )
    return rounds
