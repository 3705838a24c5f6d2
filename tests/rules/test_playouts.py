import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import rules
from tests.rules.playouts import TABLES, hidden_redealt, playout, random_deal

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
any_round = given(table=st.sampled_from(TABLES), rng=st.integers(0, 2**32).map(random.Random))


@quick
@any_round
def test_a_round_uses_every_card_once_and_somebody_misses_their_bid(table, rng):
    seats, cards = table
    *before, end = playout(random_deal(rng, *table), rng)
    assert len(before) == seats + seats * cards
    assert sorted(end.plays) == sorted((seat, card) for seat in range(seats) for card in end.dealt[seat])
    assert len({end.trump_card, *(play.card for play in end.plays)}) == seats * cards + 1
    assert sum(end.taken) == cards != sum(end.bids)
    assert (end.phase, end.legal_moves()) == (rules.Phase.FINISHED, ())


@quick
@any_round
def test_only_the_legal_moves_of_the_seat_to_move_are_taken(table, rng):
    round_ = rng.choice(list(playout(random_deal(rng, *table), rng)))
    for seat in range(round_.seats):
        for move in {*range(-1, 9), *rules.DECK} - set(rules.view_of(round_, seat).legal):
            with pytest.raises(rules.IllegalMove if seat == round_.turn else rules.NotYourTurn):
                round_.after(seat, move)


@quick
@any_round
def test_redealing_the_hidden_cards_leaves_a_view_unchanged(table, rng):
    for round_ in playout(random_deal(rng, *table), rng):
        seat = rng.choice([None, round_.turn, *range(round_.seats)])
        assert rules.view_of(hidden_redealt(round_, seat, rng), seat) == rules.view_of(round_, seat)
