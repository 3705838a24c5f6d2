"""Trains the bots' two networks by self-play: .venv/bin/python -m scripts.train_bots [--batches N]

At a decision, every legal move is played out to the end of the round on the same deal. The networks learn
how each move's margin differs from the others', then play by what they have learnt, and so improve.
"""

import argparse
from itertools import pairwise

import numpy as np
from tqdm import trange

from games import rules
from games.bots.engine import features
from games.bots.engine.batch import Array, Batch, Terms
from games.bots.engine.policy import Network, Policy, activations

DEALS = 384
SEATS = (3, 4, 4, 4, 5, 6, 7)
CARDS = (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7)
MEMORY = 400_000  # Decisions kept to learn from.
STEPS, STEP_SIZE = 8, 768  # After each batch of deals.
LARGE_HANDS, NO_TRUMPS, SECRET_BIDS = 0.06, 0.07, 0.05  # The share of batches with each.
OPTIONS = rules.MOST_CARDS + 1


class Learner:
    """A network, the decisions that it learns from, and its Adam optimiser."""

    def __init__(self, sizes: tuple[int, ...], rng: np.random.Generator) -> None:
        self.rng = rng
        self.network: Network = [
            np.vstack([rng.normal(0, (1 / wide) ** 0.5, (wide, next_wide)), np.zeros(next_wide)], dtype="f")
            for wide, next_wide in pairwise(sizes)
        ]
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in self.network]
        self.values_each_option = sizes[-1] == 1
        shape = (MEMORY, OPTIONS, sizes[0]) if self.values_each_option else (MEMORY, sizes[0])
        self.inputs = np.zeros(shape, "f")
        self.margins = np.zeros((MEMORY, OPTIONS), "f")
        self.legal = np.zeros((MEMORY, OPTIONS), bool)
        self.seen = 0

    def remember(self, inputs: Array, margins: Array, legal: Array) -> None:
        is_choice = legal.sum(1) > 1
        rows = (self.seen + np.arange(is_choice.sum())) % MEMORY
        self.inputs[rows], self.margins[rows], self.legal[rows] = (
            inputs[is_choice],
            margins[is_choice],
            legal[is_choice],
        )
        self.seen += len(rows)

    def step(self, rate: float) -> None:
        if not self.seen:
            return
        rows = self.rng.integers(min(self.seen, MEMORY), size=STEP_SIZE)
        legal = self.legal[rows]
        decisions, options = np.nonzero(legal)
        inputs = self.inputs[rows[decisions], options] if self.values_each_option else self.inputs[rows]
        values = activations(self.network, inputs)
        error = -self.margins[rows]
        error[legal] += values[-1][:, 0] if self.values_each_option else values[-1][legal]
        # Only differences between a decision's moves matter, and they are far less noisy than the margins.
        error -= error.sum(1, keepdims=True) / legal.sum(1, keepdims=True, dtype="f")
        gradient = error[legal][:, None] if self.values_each_option else error * legal
        for layer, (mean, square), below in reversed(
            list(zip(self.network, self.moments, values[:-1], strict=True))
        ):
            change = np.vstack([below.T @ gradient, gradient.sum(0)])
            gradient = (gradient @ layer[:-1].T) * (below > 0)
            mean += 0.1 * (change - mean)
            square += 0.01 * (change**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-3)


def study(batch: Batch, policy: Policy, learner: Learner) -> None:
    options, legal = batch.options()
    legal = np.pad(legal, ((0, 0), (0, OPTIONS - legal.shape[1])))
    deals, slots = np.nonzero(legal & (legal.sum(1, keepdims=True) > 1))
    if batch.is_bidding:
        inputs = features.for_bid(batch)
    else:
        inputs = np.zeros((len(batch), OPTIONS, features.CARD_FEATURES), "f")
        inputs[deals, slots] = features.for_cards(batch, deals, options[deals, slots])
    branches = batch.select(deals)
    branches.apply(options[deals, slots])
    margins = np.zeros(legal.shape, "f")
    margins[deals, slots] = policy.play_out(branches).margins()[np.arange(len(deals)), batch.turn[deals]]
    learner.remember(inputs, margins, legal)


def draw_batch(rng: np.random.Generator) -> Batch:
    seats, cards, deals = int(rng.choice(SEATS)), int(rng.choice(CARDS)), DEALS
    if rng.random() < LARGE_HANDS:
        cards, deals = int(rng.integers(7, 51 // seats + 1)), DEALS // 2
    has_trumps, is_secret = rng.random() > NO_TRUMPS, rng.random() < SECRET_BIDS
    house = rules.HouseRules(
        secret_bids=is_secret,
        dealers_limit=not is_secret,
        trumps=rules.Trumps.TURNED if has_trumps else rules.Trumps.ROTATING,
    )
    return Batch.shuffled(deals, seats, cards, Terms(house, has_trumps), rng)


def train(batches: int, seed: int) -> Policy:
    rng = np.random.default_rng(seed)
    bidder = Learner((features.BID_FEATURES, 128, 64, OPTIONS), rng)
    player = Learner((features.CARD_FEATURES, 80, 40, 1), rng)
    policy = Policy(bidder.network, player.network)
    for done in trange(batches, unit="batch", mininterval=5):
        batch = draw_batch(rng)
        plays = range(batch.seats, batch.seats * batch.cards)
        studied = {*rng.permutation(batch.seats)[:2].tolist(), *rng.permutation(plays)[:3].tolist()}
        while batch.moves <= max(studied):
            if batch.moves in studied:
                study(batch, policy, bidder if batch.is_bidding else player)
            # Some poor moves on the way, so that it also learns what to do after one.
            batch.apply(policy.choose(batch, whim=0.8 if batch.is_bidding else 0.3, rng=rng))
        for _ in range(STEPS):
            for learner in bidder, player:
                learner.step(rate=0.002 * (1.01 - done / batches))
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    train(arguments.batches, arguments.seed).save()
