import datetime as dt

import pytest

from tests.sheets.reading.samples import games, reading


def sheet(*dates):
    return "Date;Ann;Bo\n" + "".join(f"{date};91;64\n" for date in dates)


@pytest.mark.parametrize(
    "typed",
    [
        "2019/8/17",
        "20190817",
        "43694",
        "2019-08-17T20:15:00",
        "17/08/2019",
        "8/17/19",
        "17.08.19 20:15",
        "17-Aug-19",
        "Saturday, August 17th, 2019",
        "Aug. 17, 2019",
        "17th of August 2019",
        "sábado, 17 de agosto de 2019",
        "samedi 17 août 2019",
        "Sa., 17. August 2019",
    ],
)
def test_spellings(typed):
    assert games(sheet(typed))[0]["date"] == "2019-08-17"


@pytest.mark.parametrize("mark", "/.")
def test_day_and_month_are_never_guessed(mark):
    text = sheet(f"04{mark}05{mark}2020", f"11{mark}05{mark}2020")
    [question] = reading(text).questions
    assert not reading(text).games
    assert games(text, answers={question.key: "day"})[0]["date"] == "2020-05-04"
    assert games(text, answers={question.key: "month"})[0]["date"] == "2020-04-05"


def test_one_clear_date_settles_the_rest():
    assert games(sheet("4/5/2020", "4/19/2020"))[0]["date"] == "2020-04-05"


def test_a_short_year_may_come_first():
    assert [value for value, _label in reading(sheet("20-04-19")).questions[0].options][-1] == "year"


def test_dates_both_ways_round_are_pointed_out():
    text = sheet("19/4/2020", "4/26/2020")
    [question] = reading(text).questions
    [problem] = reading(text, answers={question.key: "day"}).problems
    assert problem.cell.address == "A3"


@pytest.mark.parametrize(("typed", "cause"), [("5 April", "whole date"), ("2920-04-05", "future")])
def test_what_is_no_date(typed, cause):
    assert cause in reading(sheet("2020-04-01", typed)).problems[0].message


def test_times():
    found = reading(sheet("2020-04-05 00:00:00", "4/19/2020 8:15 PM", "43926.75"))
    assert [game.time for game in found.games] == [None, dt.time(20, 15), dt.time(18)]
