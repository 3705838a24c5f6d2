"""OpenSpiel's ISMCTSBot, as a player of our rounds."""

import pyspiel

from games import rules

SIMULATIONS = 1000
UCT_C = 8.0


def _actions(state: pyspiel.State) -> dict[rules.Move, int]:
    names = {state.action_to_string(action): action for action in state.legal_actions()}
    return {int(name) if name.isdigit() else name[::-1]: action for name, action in names.items()}


def choose(round_: rules.Round, seed: int) -> rules.Move:
    """The state holds the real deal, but the search redeals all that the mover can't see."""
    game = pyspiel.load_game("oh_hell", {"players": round_.seats, "num_tricks_fixed": round_.cards})
    state = game.new_initial_state()
    state.apply_action(round_.cards)
    state.apply_action(round_.dealer)
    bids = (round_.bids[(round_.dealer + 1 + index) % round_.seats] for index in range(round_.seats))
    history = [
        *(hand[index] for index in range(round_.cards) for hand in round_.dealt),
        round_.trump_card,
        *(bid for bid in bids if bid is not None),
        *(play.card for play in round_.plays),
    ]
    for move in history:
        state.apply_action(_actions(state)[move])
    bot = pyspiel.ISMCTSBot(
        seed,
        pyspiel.RandomRolloutEvaluator(1, seed),
        UCT_C,
        SIMULATIONS,
        -1,
        pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        False,
        False,
    )
    chosen = bot.step(state)
    return next(move for move, action in _actions(state).items() if action == chosen)
