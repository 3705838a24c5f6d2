import random

import pytest

from games import rules
from games.bots import easy
from tests.rules.playouts import TABLES, playout, random_deal


def choice(hands, *moves):
    """Seat 2 has dealt, and hearts are trump."""
    round_ = rules.Round(2, tuple(tuple(hand.split()) for hand in hands), "9H", (None,) * 3)
    for move in moves:
        round_ = round_.after(round_.turn, move)
    return easy.choose(rules.view_of(round_, round_.turn))


def test_every_choice_is_legal():
    rng = random.Random(1)
    for table in TABLES * 4:
        for round_ in list(playout(random_deal(rng, *table), rng))[:-1]:
            assert easy.choose(rules.view_of(round_, round_.turn)) in round_.legal_moves()


@pytest.mark.parametrize(("hand", "bid"), [("AH KH", 2), ("2C 3D", 0), ("AH 2C", 1)])
def test_it_bids_its_sure_tricks(hand, bid):
    assert choice([hand, "5S 6S", "7S 8S"]) == bid


@pytest.mark.parametrize(("bid", "card"), [(1, "QC"), (0, "9C")])
def test_playing_last_it_wins_cheaply_or_ducks_high(bid, card):
    assert choice(["TC 2S 3S 4S", "3C 5S 6S 7S", "2C 9C QC AC"], 1, 1, bid, "TC", "3C") == card


@pytest.mark.parametrize("seats", [3, 5, 7])
def test_it_scores_far_more_than_random_players(seats):
    rng, totals = random.Random(seats), [0] * seats
    for cards in rules.STANDARD.hand_sizes * 15:
        round_ = random_deal(rng, seats, cards)
        while (turn := round_.turn) is not None:
            view = rules.view_of(round_, turn)
            round_ = round_.after(turn, easy.choose(view) if turn == 0 else rng.choice(view.legal))
        for seat in range(seats):
            totals[seat] += rules.STANDARD.points(bid=round_.bids[seat], tricks=round_.taken[seat])
    assert totals[0] > 1.5 * max(totals[1:])
