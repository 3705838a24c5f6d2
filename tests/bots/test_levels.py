import random
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from games import bots, rules
from games.bots.coach import advise
from games.bots.engine import hindsight, search
from games.bots.engine.imagine import Numbering, imagine
from games.bots.engine.policy import trained
from games.bots.review import review_round
from tests.rules.playouts import TABLES, hidden_redealt, playout, random_deal, random_house_deal

QUICK = 0.05


def position(hands, *moves):
    """The last seat has dealt, and hearts are trump."""
    dealt = tuple(tuple(hand.split()) for hand in hands)
    round_ = rules.Round(len(hands) - 1, dealt, "9H", (None,) * len(hands))
    for move in moves:
        round_ = round_.after(round_.turn, move)
    return round_


def movers_view(round_):
    return rules.view_of(round_, round_.turn)


def some_positions(seed):
    rng = random.Random(seed)
    deals = [*(random_deal(rng, *table) for table in TABLES), *(random_house_deal(rng) for _ in range(60))]
    return [rng.choice(list(playout(deal, rng))[:-1]) for deal in deals]


@pytest.mark.parametrize("level", bots.LEVELS)
def test_a_seeded_choice_is_legal_and_blind_to_the_hidden_cards(level):
    rng = random.Random(1)
    for round_ in some_positions(2):
        deals = round_, hidden_redealt(round_, round_.turn, rng)
        first, second = (bots.choose(movers_view(deal), level, effort=QUICK, seed=3) for deal in deals)
        assert first == second
        assert first in movers_view(round_).legal


@pytest.mark.parametrize("level", bots.LEVELS)
def test_every_level_plays_a_forehead_round_out(level):
    house = rules.HouseRules(forehead=True)
    round_ = rules.deal(deck=rules.DECK, seats=3, cards=1, dealer=0, house=house)
    while round_.turn is not None:
        round_ = round_.after(round_.turn, bots.choose(movers_view(round_), level, effort=QUICK, seed=3))
    assert sum(round_.taken) == 1


@pytest.mark.parametrize("level", bots.LEVELS)
def test_no_level_blunders(level):
    ace = position(["KH QH", "JH TH", "AH 2C", "3D 4D"], 2, 2)
    can_duck = position(["TC 2D", "3C 3D", "AC 9C"], 1, 0, 0, "TC", "3C")
    for seed in range(10):
        assert bots.choose(movers_view(ace), level, effort=QUICK, seed=seed) > 0
        assert bots.choose(movers_view(can_duck), level, effort=QUICK, seed=seed) == "9C"


@pytest.mark.parametrize(("hand", "searches"), [("8C 9C", 0), ("8H TH", 0), ("7C 9C", 1)])
def test_the_expert_spends_no_search_on_cards_that_do_the_same_work(hand, searches):
    view = movers_view(position([hand, "3C 3D", "AC 2D"], 1, 0, 0))
    with mock.patch.object(search, "prospects", wraps=search.prospects) as prospects:
        assert bots.choose(view, "expert", effort=QUICK, seed=1) in hand.split()
    assert prospects.call_count == searches


def test_the_engines_arrays_play_by_the_rules():
    rng = random.Random(4)
    for _ in range(120):
        round_ = random_house_deal(rng)
        names = Numbering(round_)
        dealt = [[[names.number(card) for card in round_.dealt[seat]] for seat in names.seats]]
        batch = names.batch(np.array(dealt))
        while round_.turn is not None:
            options, legal = batch.options()
            assert names.seats[batch.turn[0]] == round_.turn
            assert set(options[legal]) == set(map(names.number, round_.legal_moves()))
            move = rng.choice(round_.legal_moves())
            round_ = round_.after(round_.turn, move)
            batch.apply(np.array([names.number(move)]))
        scored = [
            round_.house.points(bid=round_.bids[seat], tricks=round_.taken[seat]) for seat in names.seats
        ]
        assert (batch.tricks_left, batch.points()[0].tolist()) == (0, scored)


def test_imagined_hands_respect_voids_and_read_the_bids():
    round_ = position(["AC 2C 3S", "2D 3D 4D", "3C 5S 6S"], 1, 0, 3, "AC", "2D", "3C")
    batch, names = imagine(movers_view(round_), 300, trained(), np.random.default_rng(0))
    suits = np.array([card[1] for card in names.cards])[batch.dealt]
    assert all(len({*deal.ravel(), names.trump_card}) == 10 for deal in batch.dealt)
    assert not (suits[:, 1] == "C").any()
    assert (suits[:, 2] == "H").mean() > 2 * (suits[:, 1] == "H").mean()


def test_imagined_hands_read_the_cards_that_were_chosen():
    def holds_a_middling_club(card):
        """The second seat wants no trick, so under an ace it sheds the highest club that it has."""
        round_ = position(["AC 2D 3D", f"{card} 4D 5D", "2C 5S 6S"], 1, 0, 0, "AC", card, "2C")
        batch, names = imagine(rules.view_of(round_, 0), 1000, trained(), np.random.default_rng(0))
        middling = [names.number(f"{rank}C") for rank in "789TJ"]
        return np.isin(batch.dealt[:, 1, 1:], middling).any(1).mean()

    assert holds_a_middling_club("KC") > 2 * holds_a_middling_club("3C")


@pytest.mark.parametrize(("miss", "card"), [(rules.Miss.TRICKS, "AC"), (rules.Miss.MINUS, "2D")])
def test_over_its_bid_the_easy_bot_takes_tricks_only_while_they_pay(miss, card):
    round_ = position(["AS AC 2D", "2S 3C 4C", "3S 5C 6C"], 0, 0, 0, "AS", "2S", "3S")
    assert bots.choose(movers_view(replace(round_, house=rules.HouseRules(miss=miss))), "easy") == card


def test_the_coach_knows_a_sure_thing():
    advice = advise(movers_view(position(["AH KH", "2C 3C", "2D 3D"])), seed=1)
    assert advice.move == 2
    assert (advice.makes_bid, advice.card_chances) == ({0: 0, 1: 0, 2: 1}, {"AH": 1, "KH": 1})


def test_the_coach_lists_cards_as_the_hand_holds_them():
    view = movers_view(position(["AH 2S KC", "2C 3C 4C", "2D 3D 4D"], 1, 0, 0))
    assert tuple(advise(view, effort=QUICK, seed=1).makes_bid) == view.hand == ("KC", "2S", "AH")


def test_on_the_forehead_the_expert_reads_its_card_from_the_bids_before_it():
    def chance_after(*bids):
        round_ = replace(
            position(["2H", "3C", "4D"]), house=rules.HouseRules(forehead=True, dealers_limit=False)
        )
        for bid in bids:
            round_ = round_.after(round_.turn, bid)
        return advise(movers_view(round_), seed=1).card_chances[rules.FACE_DOWN]

    # The leader bids 0 on seeing a trump, and the only one that it can be seeing is mine.
    assert chance_after(0, 0) > 0.5 > 0.2 > chance_after(1, 0)


@pytest.mark.parametrize("level", bots.LEVELS)
def test_every_level_plays_whole_rounds_under_any_house_rules(level):
    rng = random.Random(6)
    for round_ in (deal for _ in range(80) if (deal := random_house_deal(rng)).cards <= 2):
        while round_.movers:
            view = rules.view_of(round_, rng.choice(round_.movers))
            move = bots.choose(view, level, effort=QUICK, seed=1)
            assert move in view.legal
            round_ = round_.after(view.seat, move)


def test_the_coach_and_the_review_work_under_any_house_rules():
    rng = random.Random(5)
    for _ in range(25):
        view = movers_view(rng.choice(list(playout(random_house_deal(rng), rng))[:-1]))
        advice = advise(view, effort=QUICK, seed=1)
        assert (advice.move in view.legal, tuple(advice.card_chances)) == (True, view.hand)
    house = rules.HouseRules(
        largest_hand=2, forehead=True, trumps=rules.Trumps.ROTATING, miss=rules.Miss.MINUS
    )
    dealt = rules.Round(2, (("AS",), ("2C",), ("3D",)), None, (None,) * 3, house=house)
    review = review_round(dealt, in_turn(0, 0, 0, "AS", "2C", "3D"), totals=[-1, 10, 10])
    assert review.decisions[0].suggested == 1
    assert sum(review.win_chances) == pytest.approx(1)


def in_turn(*moves, minded=()):
    return [(index % 3, move, index not in minded) for index, move in enumerate(moves)]


def test_a_review_prices_a_blunder_and_skips_forced_and_minded_moves():
    dealt = replace(position(["AH", "2C", "3D"]), number=13)
    review = review_round(dealt, in_turn(0, 0, 0, "AH", "2C", "3D", minded={1}), totals=[90, 90, 10])
    [blunder] = review.decisions
    assert (blunder.seat, blunder.chosen, blunder.suggested, blunder.is_costly) == (0, 0, 1, True)
    assert blunder.loss >= 10
    assert review.par + review.luck[0] == pytest.approx(11, abs=0.2)
    assert review.win_chances == [0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("hand", "agreed"), [("8C 9C", 2), ("8H TH", 2), ("8C TC", 1), ("8C 9S", 1), ("AC 2D", 1)]
)
def test_a_review_takes_cards_that_do_the_same_work_for_one_choice(hand, agreed):
    view = movers_view(position([hand, "2C 3C", "3D 4D"], 1, 0, 0))
    assert sum(hindsight.weigh(view, card, seed=1).suggested == card for card in view.hand) == agreed


def test_the_leader_is_the_favourite_but_no_certainty_with_rounds_to_come():
    dealt = replace(position(["AH", "2C", "3D"]), number=11)
    chances = review_round(dealt, [], totals=[80, 90, 70]).win_chances
    assert sum(chances) == pytest.approx(1)
    assert 1 > chances[1] > chances[0] > chances[2]
