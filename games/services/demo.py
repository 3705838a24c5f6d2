"""Made-up history, for looking round a site."""

import random
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games import bots, refusals, rules
from games.models import Bid, Chooser, Game, Play, Round, RoundScore, Seat
from games.services import tallies
from sevenup.text import fold

USERNAMES = tuple(
    f"Demo {animal}" for animal in ("Badger", "Heron", "Otter", "Fox", "Wren", "Hare", "Newt", "Owl")
)
MOST_SLIPS = 0.3  # How often the weakest of them moves at random, so that the leaderboard has an order.


def fill(*, games: int, password: str, rng: random.Random) -> Iterator[None]:
    """Yields after each game. Stores all of it or none."""
    with transaction.atomic():
        if Game.objects.exists() or User.objects.filter(username_key__in=map(fold, USERNAMES)).exists():
            raise refusals.Refusal(
                "This site already has games or demo accounts. Point SEVENUP_DATA_DIR at an empty folder."
            )
        hashed, joined = make_password(password), timezone.now() - timedelta(days=366)
        users = [
            User.objects.create(username=name, password=hashed, date_joined=joined) for name in USERNAMES
        ]
        slips = {user: MOST_SLIPS * index / (len(users) - 1) for index, user in enumerate(users)}
        for days_ago in sorted((rng.uniform(0, 365) for _game in range(games)), reverse=True):
            players = rng.sample(users, rng.choice((3, 4, 4, 5, 5, 6, 7)))
            played = play_out([slips[user] for user in players], rng)
            store(players, played, ended_at=timezone.now() - timedelta(days=days_ago))
            yield
        tallies.recount(user.pk for user in users)


def play_out(slips: Sequence[float], rng: random.Random) -> list[rules.Round]:
    rounds = []
    for dealer, cards in enumerate(rules.STANDARD.hand_sizes, start=rng.randrange(len(slips))):
        deck = rng.sample(rules.DECK, len(rules.DECK))
        round_ = rules.deal(deck=deck, seats=len(slips), cards=cards, dealer=dealer % len(slips))
        while (turn := round_.turn) is not None:
            view = rules.view_of(round_, turn)
            slipped = view.phase is rules.Phase.PLAYING and rng.random() < slips[turn]
            round_ = round_.after(turn, rng.choice(view.legal) if slipped else bots.choose(view, "easy"))
        rounds.append(round_)
    return rounds


def store(players: Sequence[User], played: Sequence[rules.Round], *, ended_at: datetime) -> Game:
    """Writes a whole game at once, as the play service would have. Tallies are the caller's job."""
    began = ended_at - timedelta(minutes=10 * len(players))
    game = Game.objects.create(
        status=Game.Status.FINISHED,
        host=players[0],
        created_at=began,
        started_at=began,
        moved_at=ended_at,
        ended_at=ended_at,
    )
    seats = Seat.objects.bulk_create(Seat(game=game, position=i, user=user) for i, user in enumerate(players))
    rows = Round.objects.bulk_create(
        Round(
            game=game,
            number=number,
            cards=r.cards,
            dealer=r.dealer,
            hands=r.dealt,
            trump_card=r.trump_card or "",
        )
        for number, r in enumerate(played, start=1)
    )
    bids, plays, scores, totals = [], [], [], [0] * len(seats)
    for row, round_ in zip(rows, played, strict=True):
        for seat in (seats[position] for position in round_.clockwise):
            bid, tricks = round_.bids[seat.position] or 0, round_.taken[seat.position]
            points = rules.STANDARD.points(bid=bid, tricks=tricks)
            totals[seat.position] += points
            bids.append(Bid(round=row, seat=seat, amount=bid, chosen_by=Chooser.PERSON))
            scores.append(
                RoundScore(
                    round=row, seat=seat, bid=bid, tricks=tricks, points=points, total=totals[seat.position]
                )
            )
        plays += [
            Play(round=row, seat=seats[play.seat], order=order, card=play.card, chosen_by=Chooser.PERSON)
            for order, play in enumerate(round_.plays)
        ]
    Bid.objects.bulk_create(bids)
    Play.objects.bulk_create(plays)
    RoundScore.objects.bulk_create(scores)
    for seat, score, place in zip(seats, totals, rules.places(totals), strict=True):
        seat.score, seat.place = score, place
    Seat.objects.bulk_update(seats, ["score", "place"])
    return game
