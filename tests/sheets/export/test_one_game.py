"""One game's CSV is in its reader's language, and can be imported again."""

import pytest

from accounts.models import User
from games.models import Game
from games.rules import HouseRules, Order
from tests.accounts.visits import browser
from tests.family.families import make_family
from tests.helpers import play_to_end, start_game
from tests.sheets.importing import imported


@pytest.mark.parametrize("language", ["es", "fr", "de"])
def test_a_translated_file_is_read_back_with_its_rounds(language, ada, bo, cy):
    table = play_to_end(start_game(ada, bo, cy, house=HouseRules(order=Order.UP, largest_hand=2)))
    played = Game.objects.get()
    scores = {seat.name: seat.score for seat in played.seats.all()}
    User.objects.update(language=language)
    file = browser(ada).get(f"/games/{table.code}/scores.csv").content
    assert b"Player" not in file
    played.delete()

    imported(ada, make_family(ada), file)

    game = Game.objects.get()
    assert {seat.name: seat.score for seat in game.seats.all()} == scores
    assert game.rounds.count() == 2
