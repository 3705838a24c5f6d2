import random

import pytest

from games import jobs
from games.family.selectors.results import history_of
from games.models import Game, Recount, Round, RoundScore, Seat, Tally
from games.selectors import history, my_data
from games.selectors.profile import profile
from games.services import old_games, recounts
from tests.accounts.visits import browser
from tests.factories import UserFactory
from tests.family.families import make_family
from tests.stats.figures import assert_the_jobs_leave_what_a_full_recount_gives, snapshot
from tests.stats.old_games import bring_in, totals_only, with_rounds, write

pytestmark = pytest.mark.django_db


def totals_of(user):
    return Tally.objects.get(user=user, scope=Tally.EVERY_GAME).totals()


def test_games_are_on_no_page_until_they_are_shown_nor_once_they_are_hidden():
    mum, kid, stranger = UserFactory.create_batch(3)
    family = make_family(mum, kid)
    full = with_rounds([mum, kid, "Grandpa"], random.Random(1))
    games = write(mum, full, totals_only({mum: 90, kid: 80, "Grandpa": 70}), family=family)

    def traces():
        jobs.run_due(recounts.JOB)
        return [
            browser(mum).get(games[0].get_absolute_url()).status_code != 404,
            bool(history.past_games(mum, kept_too=True)),
            kid in history.circle(mum),
            bool(profile(mum.username, viewer=mum).ratings),
            bool(my_data.everything_about(mum)["games"]),
            bool(history_of(family).results),
            Tally.objects.exists(),
        ]

    assert not any(traces())
    old_games.delete(Game.objects.none())
    old_games.show(games)
    assert set(Recount.objects.values_list("user_id", flat=True)) == {mum.pk, kid.pk}
    assert all(traces())
    assert browser(stranger).get(games[0].get_absolute_url()).status_code in (403, 404)
    old_games.delete(games)
    assert games.count() == 2

    old_games.hide(games)
    assert not any(traces())
    old_games.delete(games)
    assert not any(model.objects.exists() for model in (Game, Seat, Round, RoundScore))


def test_a_name_is_given_to_an_account_and_taken_back():
    mum, kid, nan = UserFactory.create_batch(3)
    games = [totals_only({mum: 50, kid: 60, "Nan": 70})] * 3 + [totals_only({mum: 1, nan: 2, "Nan": 3})]
    bring_in(mum, *games)
    before, seats = snapshot(), Seat.objects.filter(label="Nan")

    assert old_games.give_seats(seats, to=nan.pk) == 3
    assert old_games.give_seats(seats, to=nan.pk) == 0
    assert_the_jobs_leave_what_a_full_recount_gives()
    assert (totals_of(nan).games, totals_of(nan).wins.hits) == (4, 3)

    assert old_games.give_seats(seats, to=None) == 3
    jobs.run_due(recounts.JOB)
    assert snapshot() == before
