"""Every game that a learner can play."""

import pytest

from games import rules
from games.guide import steps
from games.guide.lessons import LEARNER, LESSONS
from games.rules.house import STANDARD

ADVISED = ["1", "AH", "0", "4C", "9H", "1", "3H", "4C", "2S"]


def games_from(moves, seen):
    seen = [*seen, *steps.after(moves)]
    if seen[-1].kind == "end":
        yield moves, seen
    else:
        for move in seen[-1].state.legal:
            yield from games_from([*moves, str(move)], seen)


@pytest.fixture(scope="module")
def games():
    return {tuple(moves): seen for moves, seen in games_from([], [])}


def test_each_lesson_comes_up_whatever_is_chosen(games):
    assert len(games) == 2 * 2 * 4 * 6
    for seen in games.values():
        turns = [step for step in seen if step.kind == "turn"]
        assert [t.state.cards for t in turns if t.state.phase == "bidding"] == [1, 2, 3]

        limit, follow = [t for t in turns if t.state.round == 2][:2]
        assert (limit.state.dealer, limit.state.legal) == (LEARNER, (0, 2))
        assert [seat.bid for seat in limit.state.seats] == [None, 1, 0]
        assert (len(follow.state.hand), follow.state.legal) == (2, ("4C",))
        assert "you must follow it, so tap your 4 of clubs" in follow.says

        (trumped,) = [step for step in seen if "is a trump, so it beats even" in step.says]
        cards = [play.card for play in trumped.state.trick]
        assert (trumped.state.winning, cards[1], trumped.state.trump) == (LEARNER, "3H", "H")
        assert rules.rank_of(cards[0]) > rules.rank_of("3H")

        scores = [step for step in seen if step.kind == "scores"]
        ruff = scores[1].state.last_round.seats[2]
        assert (ruff.bid, ruff.tricks, ruff.points) == (0, 1, 1)
        for step in scores:
            own = step.state.last_round.seats[LEARNER]
            assert own.points == own.tricks + 10 * (own.bid == own.tricks)
            assert f"You get {own.points} point" in step.says
            assert ("would have" in step.says) == (own.bid != own.tricks)
        total = sum(step.state.last_round.seats[LEARNER].points for step in scores)
        assert seen[-1].state.seats[LEARNER].score == total


def test_what_is_said_is_short_and_true_of_the_table(games):
    for step in (step for seen in games.values() for step in seen):
        state, says = step.state, step.says
        assert len(says) <= 105, says
        assert bool(state.may.actions) == (step.kind == "turn")
        if step.kind == "trick":
            led, best = state.trick[0].card, next(p.card for p in state.trick if p.seat == state.winning)
            is_highest = all(rules.rank_of(play.card) <= rules.rank_of(best) for play in state.trick)
            assert says.startswith("You win" if state.winning == LEARNER else "\u2068")
            assert ("is a trump" in says) == (best[1] != led[1])
            assert ("is the highest card" in says) == (is_highest and best[1] == led[1])
        if step.advised is not None:
            assert step.advised in state.legal
        if step.kind == "turn" and "any card" in says:
            assert set(state.legal) == set(state.hand)
        if "won, and so led" in says:
            assert state.seats[state.trick[0].seat].tricks


def test_the_advice_makes_every_bid_and_wins(games):
    seen = games[tuple(ADVISED)]
    bids = [step.says for step in seen if step.kind == "turn" and step.state.phase == "bidding"]
    assert [says[-6:] for says in bids] == [f"try {lesson.bids[LEARNER]}." for lesson in LESSONS]
    advised = [step.advised for step in seen if step.kind == "turn"]
    assert advised == [1, "AH", 0, "4C", None, 1, "3H", None, "2S"]
    assert [seat.score for seat in seen[-1].state.seats] == [32, 23, 1]


def test_the_deals_are_ones_that_a_real_game_could_open_with():
    for number, lesson in enumerate(LESSONS):
        dealt = lesson.dealt()
        cards = [dealt.trump_card, *(card for hand in dealt.dealt for card in hand)]
        assert len(set(cards) & set(rules.DECK)) == 3 * STANDARD.hand_sizes[number] + 1
        assert dealt.dealer == (LESSONS[0].dealer + number) % 3
