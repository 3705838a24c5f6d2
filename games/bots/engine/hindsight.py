"""The calculations for a review: what a move cost, what a deal was worth, and the chances of winning."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games import rules
from games.bots.certainty import are_equals, sensible_moves
from games.bots.engine import search
from games.bots.engine.batch import Array, Batch, Terms
from games.bots.engine.imagine import Numbering
from games.bots.engine.policy import trained

STANDARD_ERRORS = 2.5  # More than 2, because imagined deals are not wholly independent.
LEAST_LOSS = 0.25  # In points. A smaller one is within the engine's own error, however sure the sample is.
DEALS = 600
FUTURES = 4000


class Judgement(NamedTuple):
    suggested: rules.Move
    loss: float = 0.0  # Of the chosen move, against the suggested one.
    noise: float = 0.0
    card_chances: tuple[float, ...] = ()  # After the suggested move, for each card in the hand.


def weigh(view: rules.SeatView, chosen: rules.Move, *, seed: int) -> Judgement:
    """Compares a chosen move with the engine's."""
    suggested = search.by_search(view, sensible_moves(view), seed=seed)
    if suggested == chosen or are_equals(view, suggested, chosen):
        return Judgement(chosen)
    # On fresh deals: the winner of the first search was flattered by the very noise that picked it.
    better, worse = search.prospects(view, (suggested, chosen), seed=seed + 1000)
    losses = better.margins - worse.margins
    noise = max(LEAST_LOSS, STANDARD_ERRORS * float(losses.std(ddof=1)) / len(losses) ** 0.5)
    chances = tuple(round(better.card_chances[card], 2) for card in view.hand)
    return Judgement(suggested, round(float(losses.mean()), 2), round(noise, 2), chances)


def worth_of_deal(played: rules.Round) -> list[float]:
    """Each seat's mean points when medium bots play these very cards."""
    numbering = Numbering(played)
    dealt = [[numbering.number(card) for card in played.dealt[seat]] for seat in numbering.seats]
    points = _play(numbering.batch(np.tile(dealt, (DEALS, 1, 1))))
    return [float(worth) for worth in np.roll(points.mean(0), played.dealer + 1)]


def par(played: rules.Round) -> float:
    """A seat's mean points from a random deal of this size."""
    return float(_random_rounds(played.seats, played.cards, Numbering(played).terms).mean())


def win_chances(totals: Sequence[int], *, after: rules.Round, final_round: int | None = None) -> list[float]:
    """Each seat's chance of winning the game, between players of equal skill. A shared win is split."""
    rng, final, house = np.random.default_rng(0), np.tile(totals, (FUTURES, 1)), after.house
    for ahead, cards in enumerate(house.hand_sizes[after.number : final_round], start=1):
        has_trumps = house.turns_up_trump(cards) or house.set_trump(after.number + ahead) is not None
        points = rng.choice(_random_rounds(len(totals), cards, Terms(house, has_trumps)), FUTURES)
        final += np.roll(points, after.dealer + ahead + 1, axis=1)
    wins = final == final.max(1, keepdims=True)
    return [float(chance) for chance in (wins / wins.sum(1, keepdims=True)).mean(0)]


@functools.lru_cache(maxsize=200)
def _random_rounds(seats: int, cards: int, terms: Terms) -> Array:
    return _play(Batch.shuffled(2 * DEALS, seats, cards, terms, np.random.default_rng(0)))


def _play(batch: Batch) -> Array:
    rng = np.random.default_rng(0)
    while batch.tricks_left:
        batch.apply(trained().choose(batch, whim=search.WHIM, rng=rng))
    return batch.points()
