import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import rules
from games.rules import HouseRules, Miss, Order, Trumps
from tests.rules.playouts import hidden_redealt, house_deal, random_house


def position(house, hands, *moves, trump_card="9H"):
    dealt = tuple(tuple(hand.split()) for hand in hands)
    round_ = rules.Round(len(hands) - 1, dealt, trump_card, (None,) * len(hands), house=house)
    for move in moves:
        round_ = round_.after(round_.turn, move)
    return round_


def test_the_orders_of_rounds():
    assert rules.STANDARD.hand_sizes == (1, 2, 3, 4, 5, 6, 7, 6, 5, 4, 3, 2, 1)
    sizes = [HouseRules(order=order, largest_hand=3).hand_sizes for order in Order]
    assert sizes == [(1, 2, 3, 2, 1), (3, 2, 1, 2, 3), (1, 2, 3), (3, 2, 1)]


@pytest.mark.parametrize(
    ("options", "made", "under", "over"),
    [
        ({}, 13, 1, 4),
        ({"miss": Miss.ZERO}, 13, 0, 0),
        ({"miss": Miss.MINUS}, 13, -2, -1),
        ({"bonus": 5}, 8, 1, 4),
        ({"squared": True, "miss": Miss.ZERO}, 19, 0, 0),
    ],
)
def test_what_a_bid_of_three_scores(options, made, under, over):
    assert [HouseRules(**options).points(bid=3, tricks=tricks) for tricks in (3, 1, 4)] == [made, under, over]


@pytest.mark.parametrize(
    ("trumps", "seats", "most"),
    [
        (Trumps.TURNED, 3, 17),
        (Trumps.TURNED, 4, 12),
        (Trumps.NONE_IN_LARGEST, 4, 13),
        (Trumps.ROTATING, 7, 7),
    ],
)
def test_the_largest_hand_is_what_the_deck_allows(trumps, seats, most):
    HouseRules(trumps=trumps, largest_hand=most).check(seats)
    with pytest.raises(rules.DeckTooSmall) as refused:
        HouseRules(trumps=trumps, largest_hand=most + 1).check(seats)
    assert refused.value.most == most


def test_trump_rotates_or_is_missing_from_the_largest_hand():
    def trumps(kind):
        house = HouseRules(trumps=kind, largest_hand=4)
        return [house_deal(random.Random(1), house, 3, number).trump for number in range(1, 8)]

    assert trumps(Trumps.ROTATING) == ["S", "H", "D", "C", None, "S", "H"]
    assert [trump is None for trump in trumps(Trumps.NONE_IN_LARGEST)] == [False] * 3 + [True] + [False] * 3


@pytest.mark.parametrize(("seats", "most"), [(7, 7), (8, 6), (9, 5), (10, 5)])
def test_with_real_cards_up_to_ten_play_the_hands_that_the_deck_allows(seats, most):
    fitted = rules.STANDARD.fitted_to(seats)
    assert fitted.largest_hand == max(rules.STANDARD.hand_sizes_for(seats)) == most
    assert len(rules.STANDARD.hand_sizes_for(seats)) == 13
    fitted.check(seats, real_cards=True)
    with pytest.raises(rules.DeckTooSmall):
        HouseRules(largest_hand=most + 1).check(seats, real_cards=True)


def test_the_card_turned_up_for_trump_is_kept_back():
    sizes = [HouseRules(trumps=trumps, largest_hand=13).cards_for(4, wanted=13) for trumps in Trumps]
    assert sizes == [12, 13, 13]


def test_without_the_limit_the_bids_may_add_up():
    assert position(HouseRules(dealers_limit=False), ["2C", "3C", "4C"], 1, 0).legal_moves() == (0, 1)


def test_trumps_are_led_only_once_broken_or_when_nothing_else_is_left():
    house, hands = HouseRules(break_trumps=True), ["2C AH 5S", "3H 4H 6S", "4C 5C 6C"]
    with pytest.raises(rules.TrumpsNotBroken):
        position(house, hands, 1, 1, 0, "AH")
    assert position(house, hands, 1, 1, 0, "2C", "3H", "4C").legal_moves() == ("4H", "6S")
    assert position(house, ["2H 3H", "2C 3C", "2D 3D"], 1, 1, 1).legal_moves() == ("2H", "3H")


def test_secret_bids_are_made_in_any_order_and_shown_together():
    round_ = position(HouseRules(secret_bids=True, dealers_limit=False), ["2C", "3C", "4C"])
    round_ = round_.after(2, 1).after(0, 0)
    seen = [rules.view_of(round_, seat).bids for seat in (0, 1, 2, None)]
    assert seen == [(0, None, None), (None,) * 3, (None, None, 1), (None,) * 3]
    assert rules.view_of(round_.after(1, 0), None).bids == (0, 0, 1)
    with pytest.raises(rules.NotYourTurn):
        round_.after(2, 0)


def test_on_the_forehead_i_see_every_card_but_mine_and_guessing_tells_nothing():
    round_ = position(HouseRules(forehead=True), ["2C", "3C", "4C"], 0, 0, 0)
    view = rules.view_of(round_, 0)
    assert (view.hand, view.legal, view.foreheads) == (("??",), ("??",), ((1, "3C"), (2, "4C")))
    assert {round_.after(0, named).trick for named in ("??", "2C", "AS")} == {((0, "2C"),)}


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(seats=st.integers(3, 7), rng=st.integers(0, 2**32).map(random.Random))
def test_any_combination_plays_to_the_end_and_shows_nobody_what_it_hides(seats, rng):
    house = random_house(rng, seats)
    house.check(seats)
    for number, cards in enumerate(house.hand_sizes, start=1):
        round_ = house_deal(rng, house, seats, number)
        while round_.movers:
            mover = rng.choice(round_.movers)
            seat = rng.choice([None, mover, *range(seats)])
            assert rules.view_of(hidden_redealt(round_, seat, rng), seat) == rules.view_of(round_, seat)
            round_ = round_.after(mover, rng.choice(rules.view_of(round_, mover).legal))
        assert len({play.card for play in round_.plays}) == seats * cards
        assert sum(round_.taken) == cards
        assert sum(round_.bids) != cards or not house.dealers_limit
