"""One run of a recount: reads and adds up with no lock held, then writes in short transactions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from itertools import groupby

from django.db.models import Q, QuerySet

from games.models import Game, Recount, Seat, Tally
from games.selectors.outcomes import outcomes
from games.services import counting, locks
from games.services.counting import Figures, SeatRating
from games.stats.outcome import Outcome
from games.stats.rating import Skill
from sevenup.batching import batched

GAMES_READ_AT_A_TIME = 200
GAMES_WRITTEN_AT_A_TIME = 10


class Recounting:
    """Works out afresh the figures of the `stale` players, and the ratings that depend on theirs.

    `stale` gives, for each user's id, the moment from which their rating may differ. A changed rating
    passes to whoever meets it afterwards, and from them onwards. With None, it passes to nobody.
    Those in `same_results` keep their totals, which are most of the work: only their opponents have changed.
    """

    def __init__(self, stale: Mapping[int, datetime | None], *, same_results: Collection[int] = ()) -> None:
        self._stale = stale
        self._totals_of = set(stale) - set(same_results)
        self._changed_since = {user_id: since for user_id, since in stale.items() if since}
        self.players = {user_id: Figures() for user_id in stale}
        self._last_games: dict[int, Game] = {}
        self._ratings: list[SeatRating] = []

    def games(self) -> QuerySet[Game]:
        """The games that it has to read, in the order that they count."""
        wanted = Q(pk__in=Seat.objects.filter(user__in=list(self._stale)).values("game"))
        if self._changed_since:
            wanted |= Q(ended_at__gte=min(self._changed_since.values()))
        return _finished().filter(wanted)

    def compute(self) -> None:
        game_ids = list(self.games().values_list("pk", flat=True))
        for some in batched(game_ids, GAMES_READ_AT_A_TIME):
            found = Game.objects.in_bulk(some)
            games = [found[pk] for pk in some if pk in found]
            for game, (outcome, seats) in zip(games, outcomes(games, hands_of=self._totals_of), strict=True):
                self._add(game, outcome, seats)

    def store(self, *, check: Callable[[], object] = lambda: None) -> None:
        """Writes the figures that `compute` found.

        Calls `check` before each write. Leaves a `Recount` for whoever finished a game meanwhile.
        """
        by_game = [list(seats) for _game_id, seats in groupby(sorted(self._ratings), lambda r: r.game_id)]

        def store_ratings(games: Sequence[list[SeatRating]]) -> None:
            check()
            ratings = [each for game in games for each in game]
            locks.lock_games(Game.objects.filter(pk__in={each.game_id for each in ratings}))
            counting.store_ratings(ratings)

        def store_player(user_id: int) -> None:
            check()
            if locks.lock_users([user_id]):
                self._store_tallies(user_id)
                if since := self._first_unread_ending(user_id):
                    Recount.objects.create(user_id=user_id, since=since, totals=user_id in self._totals_of)

        locks.in_short_transactions(batched(by_game, GAMES_WRITTEN_AT_A_TIME), store_ratings)
        locks.in_short_transactions(sorted(self.players), store_player)

    def _add(self, game: Game, outcome: Outcome, seats: Sequence[Seat]) -> None:
        assert game.ended_at
        self._pass_changes_on(counting.rated_seats(outcome, seats), game.ended_at)
        followed = [me for me in outcome.finishers if me.user_id in self.players]
        for me in followed:
            assert me.user_id
            self._last_games[me.user_id] = game
            if me.user_id in self._stale:
                self.players[me.user_id].add_rivals(outcome, me)
            if me.user_id in self._totals_of:
                self.players[me.user_id].add_totals(outcome, me)
        if followed:
            self._ratings += counting.rate(outcome, seats, self.players)

    def _pass_changes_on(self, rated: Sequence[Seat], now: datetime) -> None:
        """Follows the ratings of all who meet a changed one. Until this game, theirs were right."""
        people = {seat.user_id: seat for seat in rated if seat.user_id}
        if not any(self._changed_since[pk] <= now for pk in people if pk in self._changed_since):
            return
        for user_id, seat in people.items():
            self._changed_since[user_id] = min(now, self._changed_since.get(user_id, now))
            if user_id not in self.players:
                self.players[user_id] = Figures(skills={Tally.ALL_TIME: Skill(*seat.skill_before or ())})

    def _store_tallies(self, user_id: int) -> None:
        figures, stored = self.players[user_id], Tally.objects.filter(user=user_id)
        if user_id in self._totals_of:
            stored.exclude(scope__in=list(figures.totals)).delete()
            counting.store_tallies(figures.tallies(user_id))
            return
        for scope, skill in figures.skills.items():
            stored.filter(scope=scope).update(mu=skill.mu, sigma=skill.sigma)
        if user_id in self._stale:
            stored.filter(scope=Tally.EVERY_GAME).update(rivals=figures.stored_rivals())

    def _first_unread_ending(self, user_id: int) -> datetime | None:
        """When the first game ended that this player has finished since the reading began."""
        games = _finished().filter(seats__user=user_id)
        if last := self._last_games.get(user_id):
            games = ended_after(games, last)
        return games.values_list("ended_at", flat=True).first()


def ended_after(games: QuerySet[Game], game: Game) -> QuerySet[Game]:
    """Those that count later than `game`. Games that ended at one moment count in the order of their ids."""
    return games.filter(ended_at__gte=game.ended_at).exclude(ended_at=game.ended_at, pk__lte=game.pk)


def _finished() -> QuerySet[Game]:
    return Game.objects.without_solo().filter(status=Game.Status.FINISHED).order_by("ended_at", "pk")
