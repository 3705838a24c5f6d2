"""One bot against a table of another, with each set of deals replayed from every seat.

.venv/bin/python -m benchmarks.arena expert peer --seats 4 --games 300
"""

import argparse
import math
import os
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from tqdm import tqdm

from benchmarks import peer
from games import bots, rules

PLAYERS = ("random", "peer", "fair-peer", *bots.LEVELS)
HELD_OUT = 1_000_000  # Seeds from here on are for reports. Tune on lower ones.


def decide(player: str, round_: rules.Round, rng: random.Random) -> rules.Move:
    if player == "random":
        return rng.choice(round_.legal_moves())
    seed = rng.getrandbits(31)
    if player == "peer":
        return peer.choose(round_, seed)
    if player == "fair-peer":
        return peer.choose_fairly(round_, seed)
    return bots.choose(rules.view_of(round_, round_.turn), player, seed=seed)


def play_game(players: list[str], seed: int, counts: Counter[str]) -> list[int]:
    deals, choices, totals = random.Random(seed), random.Random(f"{seed} {players}"), [0] * len(players)
    for number, cards in enumerate(rules.STANDARD.hand_sizes):
        deck = deals.sample(rules.DECK, len(rules.DECK))
        round_ = rules.deal(deck=deck, seats=len(players), cards=cards, dealer=number % len(players))
        while (turn := round_.turn) is not None:
            move, *others = round_.legal_moves()
            if others:  # A forced move is no decision, for either side.
                start = time.process_time_ns()
                move = decide(players[turn], round_, choices)
                counts.update(
                    {f"{players[turn]} ns": time.process_time_ns() - start, f"{players[turn]} decisions": 1}
                )
            round_ = round_.after(turn, move)
        for seat, (bid, tricks) in enumerate(zip(round_.bids, round_.taken, strict=True)):
            totals[seat] += rules.STANDARD.points(bid=bid or 0, tricks=tricks)
            counts.update({f"{players[seat]} bids": 1, f"{players[seat]} made": int(bid == tricks)})
    return totals


def play_set(hero: str, rival: str, seats: int, seed: int) -> tuple[float, Counter[str]]:
    """The hero's mean margin over one set of deals, played once from each seat."""
    counts: Counter[str] = Counter()
    margins = []
    for seat in range(seats):
        totals = play_game([hero if index == seat else rival for index in range(seats)], seed, counts)
        margins.append(totals.pop(seat) - statistics.mean(totals))
    return statistics.mean(margins), counts


def half_width(margins: ArrayLike) -> float:
    """Half the 95% interval of the mean. It takes a margin for each set, whose games share their deals."""
    return float(stats.t.ppf(0.975, np.size(margins) - 1) * stats.sem(margins))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hero", choices=PLAYERS)
    parser.add_argument("rival", choices=PLAYERS)
    parser.add_argument("--seats", type=int, default=4, choices=range(rules.MIN_SEATS, rules.MAX_SEATS + 1))
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=HELD_OUT)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    seeds = range(options.seed, options.seed + max(2, math.ceil(options.games / options.seats)))
    with ProcessPoolExecutor(options.workers) as pool:
        sets = pool.map(partial(play_set, options.hero, options.rival, options.seats), seeds)
        results = list(tqdm(sets, total=len(seeds), unit="set"))
    margins, counts = (
        [margin for margin, _ in results],
        sum((counts for _, counts in results), Counter[str]()),
    )
    print(
        f"{options.hero} against {options.rival}, {options.seats} seats, {len(seeds) * options.seats} games: "
        f"{statistics.mean(margins):+.1f} ± {half_width(margins):.1f}"
    )
    for player in options.hero, options.rival:
        cpu = counts[f"{player} ns"] / counts[f"{player} decisions"] / 1e6
        made = counts[f"{player} made"] / counts[f"{player} bids"]
        print(f"  {player}: {made:.0%} of bids made, {cpu:.1f} ms a decision")


if __name__ == "__main__":
    main()
