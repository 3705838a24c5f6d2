"""Plays each move out on the same imagined deals, and reports what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from games import rules
from games.bots.certainty import are_equals
from games.bots.engine.batch import BIT, Array, Batch
from games.bots.engine.imagine import Numbering, imagine
from games.bots.engine.policy import trained

MOVES_IMAGINED = 24_000  # For one decision, over all of its deals and choices.
FEWEST_DEALS, MOST_DEALS = 24, 500
INSTINCT_WORTH = 60  # How many imagined deals the network's own opinion counts for.
MOST_CONTENDERS = 5
HOPELESS = 4.0  # Points behind the network's favourite.
WHIM = 0.5  # In points: how far the medium bot strays from the network's opinion.
RIVALS_WHIM = 0.8  # How far imagined rivals stray. A plan that needs perfect rivals fails against real ones.


@dataclass(frozen=True)
class Prospect:
    move: rules.Move
    instinct: float  # The network's value, beside the other moves'.
    margins: Array  # In each imagined deal, the mover's points less the mean of the others'.
    makes_bid: float
    card_chances: dict[rules.Card, float]  # That each card now in hand takes a trick.

    @property
    def worth(self) -> float:
        return float(self.margins.sum() + INSTINCT_WORTH * self.instinct) / (
            len(self.margins) + INSTINCT_WORTH
        )


def best(choices: Sequence[Prospect]) -> Prospect:
    return max(choices, key=lambda prospect: prospect.worth)


def by_instinct(view: rules.SeatView, moves: Sequence[rules.Move], seed: int | None) -> rules.Move:
    """The networks' choice, with no search."""
    rng = np.random.default_rng(seed)
    values = _instincts(*imagine(view, 1, trained(), rng, reads=False), moves)
    return moves[int(np.argmax(values + WHIM * rng.gumbel(size=len(moves))))]


def by_search(
    view: rules.SeatView, moves: Sequence[rules.Move], *, effort: float = 1.0, seed: int | None
) -> rules.Move:
    """The best move by search, among the few that the networks take seriously. Equal cards count as one."""
    values = _instincts(*imagine(view, 1, trained(), np.random.default_rng(0), reads=False), moves)
    serious = [moves[i] for i in np.argsort(-values) if values[i] > values.max() - HOPELESS]
    contenders: list[rules.Move] = [
        move for i, move in enumerate(serious) if not any(are_equals(view, move, one) for one in serious[:i])
    ]
    if len(contenders) == 1:
        return contenders[0]
    return best(prospects(view, contenders[:MOST_CONTENDERS], effort=effort, seed=seed)).move


def prospects(
    view: rules.SeatView, moves: Sequence[rules.Move], *, effort: float = 1.0, seed: int | None = None
) -> list[Prospect]:
    """What comes of each move, when it is played out on the same imagined deals."""
    cards_to_come = view.seats * len(view.hand) - len(view.trick)
    deals = max(FEWEST_DEALS, int(effort * min(MOST_DEALS, MOVES_IMAGINED / (len(moves) * cards_to_come))))
    rng = np.random.default_rng(seed)
    imagined, numbering = imagine(view, deals, trained(), rng)
    me = int(imagined.turn[0])
    batch = imagined.select(np.tile(np.arange(deals), len(moves)))
    if view.is_blind and not batch.is_bidding:
        batch.apply(batch.dealt[:, me, 0])
    else:
        batch.apply(np.repeat([numbering.number(move) for move in moves], deals))
    _play_out(batch, me, deals, rng)

    margins = batch.margins()[:, me].reshape(len(moves), deals)
    made = (batch.bids == batch.taken)[:, me].reshape(len(moves), deals).mean(1)
    hand = batch.dealt[:, me, view.cards - len(view.hand) :]  # Those played come first, then the view's.
    won = (batch.winners[:, None] & BIT[hand] != 0).reshape(len(moves), deals, len(view.hand)).mean(1)
    instincts = _instincts(imagined, numbering, moves) if len(moves) > 1 else [0.0]
    return [
        Prospect(
            move,
            float(instincts[i]),
            margins[i],
            float(made[i]),
            dict(zip(view.hand, won[i].tolist(), strict=True)),
        )
        for i, move in enumerate(moves)
    ]


def _play_out(batch: Batch, me: int, deals: int, rng: np.random.Generator) -> None:
    """Plays the deals to their end. Copies share the rivals' whims, so that luck favours no move."""
    while batch.tricks_left:
        options, values = trained().values(batch)
        whims = np.tile(rng.gumbel(0, RIVALS_WHIM, (deals, values.shape[1])), (len(batch) // deals, 1))
        whims[batch.turn == me] = 0
        batch.apply(options[np.arange(len(batch)), (values + whims).argmax(1)])


def _instincts(imagined: Batch, numbering: Numbering, moves: Sequence[rules.Move]) -> Array:
    """The networks' value of each move. They see no hidden card, so any one imagined deal will do."""
    options, values = trained().values(imagined.select(np.arange(1)))
    return np.array([values[0, list(options[0]).index(numbering.number(move))] for move in moves])
