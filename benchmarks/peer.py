"""OpenSpiel's ISMCTSBot, as a player of our rounds.

As it comes, it knows more than a player may. To imagine a deal, OpenSpiel's Oh Hell shuffles the cards that
the others really hold, and never draws on the undealt stock. So it always knows which cards are in play.
"""

import random
from collections.abc import Callable

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts

from games import rules

SIMULATIONS = 1000
UCT_C = 8.0

CARDS = [rank + suit for rank in rules.RANKS for suit in "CDSH"]  # By OpenSpiel's numbers. Bids follow them.
NUMBERS: dict[rules.Move, int] = {card: number for number, card in enumerate(CARDS)}
NUMBERS |= {bid: len(CARDS) + bid for bid in range(rules.MOST_CARDS + 1)}
MOVES = list(NUMBERS)


def choose(round_: rules.Round, seed: int) -> rules.Move:
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.ISMCTSBot(seed, evaluator, UCT_C, SIMULATIONS, -1, policy, False, False)
    return MOVES[int(bot.step(_restager(round_)([list(hand) for hand in round_.dealt])))]


def choose_fairly(round_: rules.Round, seed: int) -> rules.Move:
    """The same search, dealing from all the unseen cards. Only OpenSpiel's slower Python twin allows that."""
    restage, redeal = _restager(round_), _redealer(round_, random.Random(seed))
    state = restage(redeal())
    evaluator = _OneRollout(seed)
    bot = ismcts.ISMCTSBot(
        state.get_game(), evaluator, UCT_C, SIMULATIONS, random_state=np.random.RandomState(seed)
    )
    bot.set_resampler(lambda _state, _player: restage(redeal()))
    return MOVES[int(bot.step(state))]


class _OneRollout:
    """Plays the state out at random. OpenSpiel's own Python evaluator does the same, far more slowly."""

    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)

    def prior(self, state: pyspiel.State) -> list[tuple[int, float]]:
        return [(action, 1.0) for action in state.legal_actions()]  # UCT ignores them.

    def evaluate(self, state: pyspiel.State) -> list[float]:
        while actions := state.legal_actions():
            state.apply_action(self._rng.choice(actions))
        return list(state.returns())


def _restager(round_: rules.Round) -> Callable[[list[list[rules.Card]]], pyspiel.State]:
    """Brings any deal to the point that the round has reached."""
    assert round_.trump_card
    game = pyspiel.load_game("oh_hell", {"players": round_.seats, "num_tricks_fixed": round_.cards})
    bids = [bid for seat in round_.clockwise if (bid := round_.bids[seat]) is not None]
    moves: list[rules.Move] = [round_.trump_card, *bids, *(play.card for play in round_.plays)]

    def restage(hands: list[list[rules.Card]]) -> pyspiel.State:
        state = game.new_initial_state()
        state.apply_action(round_.cards)
        state.apply_action(round_.dealer)
        for move in *(card for cards in zip(*hands, strict=True) for card in cards), *moves:
            state.apply_action(NUMBERS[move])
        return state

    return restage


def _redealer(round_: rules.Round, rng: random.Random) -> Callable[[], list[list[rules.Card]]]:
    """Deals at random what the mover can't see, giving nobody a suit that they have shown they lack."""
    gone = {play.card for play in round_.plays}
    known = [[c for c in hand if c in gone or seat == round_.turn] for seat, hand in enumerate(round_.dealt)]
    unseen = sorted(set(rules.DECK) - {round_.trump_card, *(card for hand in known for card in hand)})
    lacking: list[set[rules.Suit]] = [set() for _ in known]
    for plays in *(trick.plays for trick in round_.tricks), round_.trick:
        for seat, card in plays:
            lacking[seat] |= {rules.suit_of(plays[0].card)} - {rules.suit_of(card)}
    neediest_first = sorted(range(round_.seats), key=lambda seat: -len(lacking[seat]))

    def redeal() -> list[list[rules.Card]]:
        while True:
            stock, hands = rng.sample(unseen, len(unseen)), list(known)
            for seat in neediest_first:
                drawn = [card for card in stock if card[1] not in lacking[seat]][
                    : round_.cards - len(known[seat])
                ]
                hands[seat] = known[seat] + drawn
                stock = [card for card in stock if card not in drawn]
            if all(len(hand) == round_.cards for hand in hands):
                return hands

    return redeal
