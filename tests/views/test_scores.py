import csv
import io

import pytest

from accounts.models import User
from games.models import RoundScore
from tests.helpers import play_to_end, play_until
from tests.views.visits import press, visit


def rows(user, code):
    return list(csv.DictReader(io.StringIO(visit(user, code, "scores.csv").content.decode("utf-8-sig"))))


def test_the_spreadsheet_holds_every_stored_score(game_code, ada):
    assert rows(ada, game_code) == []
    play_to_end(game_code)
    stored = RoundScore.objects.order_by("round__number", "seat__position")
    columns = ("round__number", "round__cards", "seat__user__username", "bid", "tricks", "points", "total")
    assert [list(row.values()) for row in rows(ada, game_code)] == [
        [str(cell) for cell in row] for row in stored.values_list(*columns)
    ]
    assert len(stored) == 13 * 3


@pytest.mark.parametrize(
    ("name", "cell"), [("=1+1", "'=1+1"), ("@A1", "'@A1"), ("a;-1", "a;'-1"), ('Zoë, "Z"', 'Zoë, "Z"')]
)
def test_names_are_never_formulas(game_code, ada, name, cell):
    User.objects.filter(pk=ada.pk).update(display_name=name)
    play_until(game_code, lambda table: table.round_number == 2)
    assert rows(ada, game_code)[0]["Player"] == cell


def test_the_scoreboard_names_everyone_on_the_top_score(game_code, ada):
    table = play_to_end(game_code)
    best = [seat.name for seat in table.seats if table.totals[seat.position] == max(table.totals)]
    assert visit(ada, game_code).context["winners"] == best


def test_a_game_ended_early_keeps_its_finished_rounds(game_code, ada):
    play_until(game_code, lambda table: table.round_number == 3)
    assert press(ada, game_code, "end").context["table"].status == "unfinished"
    assert [row["Round"] for row in rows(ada, game_code)] == ["1"] * 3 + ["2"] * 3


def test_the_spreadsheet_tells_excel_its_encoding(game_code, ada):
    assert visit(ada, game_code, "scores.csv").content.startswith(b'\xef\xbb\xbf"Round"')
