import itertools

import pytest

from games.rules import HouseRules, Order
from games.selectors.tables import get_table
from games.services import play
from tests.browser.driving import SIZES
from tests.factories import UserFactory
from tests.helpers import play_to_end, play_until, start_game

NAMES = ["Grandpa Maximilianus", "Wilhelmina Margareth", "Bartholomewsworthing", "Great Aunt Anastasia"]

MEASURE = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)]
    .filter((e) => e.checkVisibility({visibilityProperty: true}));
  const box = (e) => ({what: `${e.id} ${e.className} ${e.textContent}`,
    ...e.getBoundingClientRect().toJSON()});
  const page = document.documentElement;
  return {
    parts: shown(".plate, .slot:has(.card), .held, #bids, #prompt, .corner, .bar > *").map(box),
    targets: shown(".stage button").map(box),
    clipped: shown(".plate, .plate .name, #prompt, #advice")
      .filter((e) => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 3).map(box),
    scrolls: page.scrollWidth > innerWidth || page.scrollHeight > innerHeight,
  };
}"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 0.5 and down > 0.5


def faults(page, width, height):
    found = page.evaluate(MEASURE)
    assert len(found["parts"]) > 8
    off_screen = [
        p for p in found["parts"] if min(p["left"], p["top"], width - p["right"], height - p["bottom"]) < -0.5
    ]
    return [
        *(
            ("overlap", a["what"], b["what"])
            for a, b in itertools.combinations(found["parts"], 2)
            if overlap(a, b)
        ),
        *(("off screen", part["what"]) for part in off_screen),
        *(("small", t["what"]) for t in found["targets"] if min(t["width"], t["height"]) < 43.9),
        *(("clipped", part["what"]) for part in found["clipped"]),
        *([("scrolls",)] if found["scrolls"] else []),
    ]


@pytest.mark.parametrize(
    ("seats", "large_print"), [(3, False), (4, False), (5, False), (6, False), (7, False), (7, True)]
)
def test_seven_cards_and_long_names_fit_every_screen(person, seats, large_print):
    users = [UserFactory(display_name=NAMES[i % 4], large_print=large_print) for i in range(seats)]
    code = start_game(*users)
    moments = {
        "dealer bids": lambda t: t.round_number == 7 and t.round.bids.count(None) == 1,
        "last to play": lambda t: len(t.round.trick) == seats - 1,
    }
    found = {}
    for moment, reached in moments.items():
        table = play_until(code, reached)
        for role, user in ("mover", users[table.round.turn]), ("waiting", users[table.round.turn - 1]):
            who = person(user).sit(code)
            for name, size in SIZES.items():
                who.resize(size)
                found[moment, role, name] = faults(who.page, *size)
            who.page.close()
    assert {where: what for where, what in found.items() if what} == {}


@pytest.mark.parametrize("large_print", [False, True])
def test_a_bid_that_has_been_passed_fits_its_plate(person, large_print):
    users = [UserFactory(display_name=NAMES[i % 4], large_print=large_print) for i in range(7)]
    table = get_table(start_game(*users, house=HouseRules(order=Order.DOWN)))
    for _ in users:
        table = play.make_move(code=table.code, user_id=table.to_move.user_id, step=table.step, move=0)
    table = play_until(table.code, lambda table: table.round.tricks)
    for user in users[table.round.turn], users[table.round.turn - 1]:
        who = person(user).sit(table.code)
        who.sees("Won 1, bid 0")
        for size in SIZES.values():
            who.resize(size)
            assert faults(who.page, *size) == []


@pytest.mark.parametrize("seats", [5, 6, 7])
def test_the_score_sheet_shows_every_player_on_a_phone(person, seats):
    users = [UserFactory(display_name=NAMES[i % 4]) for i in range(seats)]
    table = play_to_end(start_game(*users))
    page = person(users[0], size=SIZES["phone"]).visit(f"/games/{table.code}/").page
    spilling = "parts => parts.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert page.locator("html, .sheet-scroller, .sheet th, .sheet td").evaluate_all(spilling) == []
