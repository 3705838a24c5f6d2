"""Reads finished games for the statistics."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils import timezone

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
        finishers = tuple(
            Finisher(s.user_id, bool(s.bot_level), s.score or 0, s.place or 0, tuple(hands[s.pk]))
            for s in seats[game.pk]
        )
        found.append(
            (Outcome(game.code, timezone.localdate(game.ended_at), finishers, game.coached), seats[game.pk])
        )
    return found


def _hands(games: Sequence[Game]) -> dict[int, list[Hand]]:
    rounds = Round.objects.filter(game__in=games).in_bulk()
    by_bot = {
        pair
        for moves in (Bid.objects.all(), Play.objects.all())
        for pair in moves.filter(round__game__in=games, chosen_by=Chooser.BOT).values_list("round", "seat")
    }
    hands = defaultdict(list)
    scores = RoundScore.objects.filter(round__game__in=games).order_by("round__number")
    for round_id, seat_id, position, bid, tricks in scores.values_list(
        "round", "seat", "seat__position", "bid", "tricks"
    ):
        row = rounds[round_id]
        cards, minded = tuple(row.hands[position]), (round_id, seat_id) in by_bot
        hands[seat_id].append(Hand(cards, row.trump_card, bid, tricks, row.dealer == position, minded))
    return hands
