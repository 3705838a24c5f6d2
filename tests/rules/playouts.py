"""Random rounds, for the tests of the rules and of the bots."""

from dataclasses import replace

from games import rules

TABLES = [(seats, cards) for seats in range(3, 8) for cards in range(1, 8)]


def random_deal(rng, seats, cards):
    return rules.deal(deck=rng.sample(rules.DECK, 52), seats=seats, cards=cards, dealer=rng.randrange(seats))


def random_house(rng, seats):
    """Any combination that so many can play."""
    while True:
        flags = "squared", "dealers_limit", "secret_bids", "break_trumps", "forehead", "take_backs"
        house = rules.HouseRules(
            order=rng.choice(list(rules.Order)),
            largest_hand=rng.choice([1, 2, 3, rng.randint(4, 8), 51 // seats, 52 // seats]),
            bonus=rng.choice([5, 10]),
            miss=rng.choice(list(rules.Miss)),
            trumps=rng.choice(list(rules.Trumps)),
            **{flag: rng.random() < 0.5 for flag in flags},
        )
        if seats <= house.most_seats and not (house.secret_bids and house.dealers_limit):
            return house


def house_deal(rng, house, seats, number):
    deck, cards = rng.sample(rules.DECK, 52), house.hand_sizes[number - 1]
    return rules.deal(deck=deck, seats=seats, cards=cards, dealer=number % seats, house=house, number=number)


def random_house_deal(rng):
    seats = rng.randint(3, 7)
    house = random_house(rng, seats)
    return house_deal(rng, house, seats, rng.randint(1, len(house.hand_sizes)))


def hidden_redealt(round_, seat, rng):
    """The round with everything that `seat` should not know drawn afresh."""
    known = {round_.trump_card, *(play.card for play in round_.plays)}
    for holder, hand in enumerate(round_.dealt):
        if seat is not None and (holder == seat) != (round_.house.forehead and round_.cards == 1):
            known.update(hand)
    hidden = [card for card in rng.sample(rules.DECK, 52) if card not in known]
    dealt = tuple(tuple(card if card in known else hidden.pop() for card in hand) for hand in round_.dealt)
    bids = round_.bids
    if round_.house.secret_bids and None in bids:
        bids = tuple(
            b if b is None or s == seat else rng.randint(0, round_.cards) for s, b in enumerate(bids)
        )
    return replace(round_, dealt=dealt, bids=bids)


def playout(round_, rng):
    """Every state of the round, the finished one included."""
    yield round_
    while round_.turn is not None:
        round_ = round_.after(round_.turn, rng.choice(round_.legal_moves()))
        yield round_
