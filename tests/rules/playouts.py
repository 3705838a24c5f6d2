"""Random rounds, for the tests of the rules and of the bots."""

from games import rules

TABLES = [(seats, cards) for seats in range(3, 8) for cards in range(1, 8)]


def random_deal(rng, seats, cards):
    return rules.deal(deck=rng.sample(rules.DECK, 52), seats=seats, cards=cards, dealer=rng.randrange(seats))


def playout(round_, rng):
    """Every state of the round, the finished one included."""
    yield round_
    while round_.turn is not None:
        round_ = round_.after(round_.turn, rng.choice(round_.legal_moves()))
        yield round_
