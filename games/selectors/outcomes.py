"""Reads finished games for the statistics."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils import timezone

from games import rules
from games.models import Bid, Chooser, Game, Play, Round, RoundScore, Seat
from games.stats.outcome import Finisher, Hand, Outcome


def outcomes(games: Sequence[Game]) -> list[tuple[Outcome, list[Seat]]]:
    """Each game's outcome with its seats, in five queries however many games there are."""
    seats: dict[int, list[Seat]] = defaultdict(list)
    for seat in Seat.objects.filter(game__in=games):
        seats[seat.game_id].append(seat)
    hands = _hands(games)
    found = []
    for game in games:
        finishers = tuple(_finisher(game, seat, hands[seat.pk]) for seat in seats[game.pk])
        outcome = Outcome(game.code, timezone.localdate(game.ended_at), finishers, game.coached, game.house)
        found.append((outcome, seats[game.pk]))
    return found


def _finisher(game: Game, seat: Seat, hands: list[Hand]) -> Finisher:
    # A seat that was rated and has no user is a deleted account's.
    is_bare_name = game.real_cards and seat.user_id is None and seat.skill_before is None
    return Finisher(
        seat.user_id, bool(seat.bot_level), seat.score or 0, seat.place or 0, tuple(hands), is_bare_name
    )


def _hands(games: Sequence[Game]) -> dict[int, list[Hand]]:
    houses = {game.pk: game.house for game in games}
    rounds = Round.objects.filter(game__in=games).in_bulk()
    not_chosen = {"round__game__in": games, "chosen_by__in": (Chooser.BOT, Chooser.TIMER)}
    by_bot = {
        pair
        for moves in (Bid.objects.all(), Play.objects.all())
        for pair in moves.filter(**not_chosen).values_list("round", "seat")
    }
    hands = defaultdict(list)
    scores = RoundScore.objects.filter(round__game__in=games).order_by("round__number")
    for round_id, seat_id, position, bid, tricks in scores.values_list(
        "round", "seat", "seat__position", "bid", "tricks"
    ):
        row = rounds[round_id]
        hands[seat_id].append(
            Hand(
                cards=tuple(row.hands[position]) if row.hands else (rules.FACE_DOWN,) * row.cards,
                trump_card=row.trump_card or None,
                bid=bid,
                tricks=tricks,
                as_dealer=row.dealer == position,
                by_bot=(round_id, seat_id) in by_bot,
                set_trump=houses[row.game_id].set_trump(row.number),
            )
        )
    return hands
