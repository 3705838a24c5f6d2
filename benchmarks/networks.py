"""One set of the bots' networks against a table of another, with no search.

.venv/bin/python -m benchmarks.networks NEW.npz games/bots/engine/weights.npz --seats 4
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.arena import HELD_OUT, half_width
from games import rules
from games.bots.engine.batch import Array, Batch, Terms
from games.bots.engine.policy import Policy


def play_sets(hero: Policy, rival: Policy, house: rules.HouseRules, seats: int, sets: int) -> Array:
    """The hero's mean margin in each set of deals, which is played once from each seat."""
    rng, margins = np.random.default_rng(HELD_OUT), np.zeros(sets)
    heros_seat = np.tile(np.arange(seats), sets)
    for cards in house.hand_sizes:
        batch = Batch.shuffled(sets, seats, cards, Terms(house), rng).select(np.arange(sets).repeat(seats))
        while batch.tricks_left:
            moves = np.zeros(len(batch), np.int64)
            for policy, deals in (hero, batch.turn == heros_seat), (rival, batch.turn != heros_seat):
                moves[deals] = policy.choose(batch.select(deals))
            batch.apply(moves)
        margins += batch.margins()[np.arange(len(batch)), heros_seat].reshape(sets, seats).mean(1)
    return margins


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hero", type=Path)
    parser.add_argument("rival", type=Path)
    parser.add_argument("--seats", type=int, default=4, choices=range(rules.MIN_SEATS, rules.MAX_SEATS + 1))
    parser.add_argument("--games", type=int, default=12_000)
    parser.add_argument("--bonus", type=int, default=rules.STANDARD.bonus)
    parser.add_argument("--squared", action="store_true")
    parser.add_argument("--miss", type=rules.Miss, default=rules.STANDARD.miss, choices=list(rules.Miss))
    options = parser.parse_args()
    house = rules.HouseRules(bonus=options.bonus, squared=options.squared, miss=options.miss)
    sets = -(-options.games // options.seats)
    margins = play_sets(Policy.load(options.hero), Policy.load(options.rival), house, options.seats, sets)
    gain = f"{margins.mean():+.2f} ± {half_width(margins):.2f}"
    print(f"{options.seats} seats, {sets * options.seats} games: {gain}")


if __name__ == "__main__":
    main()
