"""Sets the coach's chances against what then happens, when a player follows it at a table of mixed bots.

.venv/bin/python -m benchmarks.calibration
"""

import os
import random
from collections import defaultdict

from tqdm import trange

from games import bots, rules
from games.bots.coach import advise

GAMES = 70
BINS = 10

Predictions = list[tuple[float, bool]]


def play_round(
    round_: rules.Round, levels: list[str], rng: random.Random, found: dict[str, Predictions]
) -> None:
    """Seat 0 asks the coach at every turn but the last, when there is nothing left to choose."""
    cards, bids = [], []
    while (turn := round_.turn) is not None:
        view, seed = rules.view_of(round_, turn), rng.getrandbits(31)
        if turn == 0 and (view.phase is rules.Phase.BIDDING or len(view.hand) > 1):
            advice = advise(view, seed=seed)
            move = advice.move
            cards += advice.card_chances.items()
            bids.append(advice.makes_bid[move])
        else:
            move = bots.choose(view, levels[turn], effort=0.25, seed=seed)
        round_ = round_.after(turn, move)
    winners = {play.card for trick in round_.tricks for play in trick.plays if play.seat == trick.winner}
    found["a card takes a trick"] += [(chance, card in winners) for card, chance in cards]
    found["the bid is made"] += [(chance, round_.bids[0] == round_.taken[0]) for chance in bids]


def calibration_error(predictions: Predictions) -> float:
    gaps: dict[int, float] = defaultdict(float)
    for chance, happened in predictions:
        gaps[min(BINS - 1, int(chance * BINS))] += chance - happened
    return sum(map(abs, gaps.values())) / len(predictions)


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    rng, found = random.Random(1_000_000), defaultdict[str, Predictions](list)
    for game in trange(GAMES, unit="game"):
        levels = rng.choices(bots.LEVELS, k=rules.MIN_SEATS + game % 5)
        for number, size in enumerate(rules.STANDARD.hand_sizes):
            deck = rng.sample(rules.DECK, len(rules.DECK))
            play_round(
                rules.deal(deck=deck, seats=len(levels), cards=size, dealer=number % len(levels)),
                levels,
                rng,
                found,
            )
    for event, predictions in found.items():
        print(f"{event}: {len(predictions):,} predictions, error {calibration_error(predictions):.3f}")


if __name__ == "__main__":
    main()
