from io import StringIO

import pytest
from django.core.management import call_command

from games import jobs
from games.challenge import selectors, services
from games.challenge.models import Attempt, Deal, Reply
from games.family.models import Family
from games.models import Game, Round
from games.table import cache
from tests.accounts.visits import browser
from tests.challenge.deals import begin, finish
from tests.helpers import play_to_end, play_until

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Deal, Attempt, Reply)]


def hands_of(code):
    return list(Round.objects.filter(game__code=code).order_by("number").values_list("hands", "trump_card"))


def test_a_restored_deal_goes_on_with_the_same_cards_and_stays_secret(
    family, ada, bo, cy, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    finished, halfway = finish(family, ada), play_until(begin(family, bo), lambda at: at.round_number == 4)
    stored = everything()
    assert all(stored)
    call_command("backup", tmp_path / "site.backup", stdout=StringIO())
    Family.objects.all().delete()
    Game.objects.all().delete()

    call_command("restore", "--no-input", tmp_path / "site.backup", stdout=StringIO())
    cache._remembered.clear()  # As the restart would.
    assert everything() == stored
    assert [jobs.pending(job).count() for job in (services.EXPERT_JOB, services.MIDNIGHT_JOB)] == [1, 1]
    assert [begin(family, user) for user in (ada, bo)] == [finished.code, halfway.code]
    assert cache.get_table(halfway.code).round == halfway.round
    assert browser(bo).get(f"/games/{finished.code}/").status_code == 404
    assert selectors.comparison(Deal.objects.get(), bo.pk) is None

    totals = {ada: finished.totals[0], bo: play_to_end(halfway.code).totals[0]}
    entries = selectors.comparison(Deal.objects.get(), bo.pk).entries
    assert {entry.user: entry.score for entry in entries} == totals
    assert hands_of(halfway.code) == hands_of(finished.code)
    assert hands_of(begin(family, cy)) == hands_of(finished.code)[:1]
