"""Bids and cards. Each is one transaction, which also scores the round and deals the next."""

import secrets
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from games import refusals, rules
from games.models import Bid, Chooser, Game, Play, Round, RoundScore, Seat, TakeBack
from games.selectors import timing
from games.selectors.rounds import Made
from games.selectors.table import Score, ScoredRound, Table, TableSeat
from games.services import changes, tallies


def make_move(*, code: str, user_id: int | None, step: int, move: rules.Move) -> Table:
    """A person's bid or card, in answer to the state numbered `step`."""
    with changes.locked(code) as table:
        seat = changes.require_seat(table, user_id)
        table = _apply(table, seat, step, move, Chooser.PERSON)
        if seat.minded:
            Seat.objects.filter(pk=seat.id).update(minded=False)
            return changes.reread_and_save(table)
        return table


def make_bot_move(*, code: str, position: int, step: int, move: rules.Move) -> Table:
    """For a bot's seat, a minded one, or a person whose time has run out."""
    with changes.locked(code) as table:
        seat = table.to_move
        if seat is None or (seat.position, table.step) != (position, step) or not timing.bot_may_move(table):
            raise refusals.Stale
        return _apply(table, seat, step, move, Chooser.BOT if seat.is_moved_by_bot else Chooser.TIMER)


def deal_round(table: Table, *, number: int, dealer: int) -> Table:
    deck = secrets.SystemRandom().sample(rules.DECK, len(rules.DECK))
    seats, cards = len(table.seats), table.house.hand_sizes[number - 1]
    round_ = rules.deal(deck=deck, seats=seats, cards=cards, dealer=dealer, house=table.house, number=number)
    row = Round.objects.create(
        game_id=table.id,
        number=number,
        cards=round_.cards,
        dealer=dealer,
        hands=round_.dealt,
        trump_card=round_.trump_card or "",
    )
    return replace(
        table, round=round_, round_id=row.pk, round_number=number, last_choice=None, take_back=None
    )


def _apply(table: Table, seat: TableSeat, step: int, move: rules.Move, chosen_by: Chooser) -> Table:
    round_ = _ask_rules(table, seat, step, move)
    assert table.round_id
    row = {"round_id": table.round_id, "seat_id": seat.id, "chosen_by": chosen_by}
    if isinstance(move, int):
        Bid.objects.create(amount=move, **row)
    else:
        Play.objects.create(card=round_.plays[-1].card, order=len(round_.plays) - 1, **row)
    if asked := table.open_take_back:
        TakeBack.objects.filter(pk=asked.id).update(status=TakeBack.Status.LAPSED)
        table = replace(table, take_back=replace(asked, status=TakeBack.Status.LAPSED))
    table = table.after_move(round_, Made(seat.position, move, chosen_by), timezone.now())
    if round_.phase is rules.Phase.FINISHED:
        table = _end_round(table, round_, table.round_number or 0)
    return changes.save(table)


def _ask_rules(table: Table, seat: TableSeat, step: int, move: rules.Move) -> rules.Round:
    changes.require_current(table, step)
    changes.require_unpaused(table)
    try:
        if not (table.in_play and table.round):
            raise rules.NotYourTurn
        return table.round.after(seat.position, move)
    except rules.NotYourTurn:
        raise refusals.NotYourTurn(_("It isn’t your turn.")) from None
    except rules.IllegalMove as fault:
        raise refusals.IllegalMove(refusals.explain(fault)) from None


def _end_round(table: Table, round_: rules.Round, number: int) -> Table:
    assert table.round_id
    scores = []
    for bid, tricks, before in zip(round_.bids, round_.taken, table.totals, strict=True):
        assert bid is not None
        points = table.house.points(bid=bid, tricks=tricks)
        scores.append(Score(bid, tricks, points, before + points))
    RoundScore.objects.bulk_create(
        RoundScore(
            round_id=table.round_id,
            seat_id=seat.id,
            bid=s.bid,
            tricks=s.tricks,
            points=s.points,
            total=s.total,
        )
        for seat, s in zip(table.seats, scores, strict=True)
    )
    scored = ScoredRound(number, round_.cards, round_.dealer, round_.trump, tuple(scores))
    table = replace(table, sheet=(*table.sheet, scored))
    if number == len(table.house.hand_sizes):
        return close_game(table, Game.Status.FINISHED)
    return deal_round(table, number=number + 1, dealer=(round_.dealer + 1) % round_.seats)


def write_final_scores(table: Table, status: Game.Status) -> None:
    """Only a game played to its end has places."""
    finished = status == Game.Status.FINISHED
    for seat, score, place in zip(table.seats, table.totals, rules.places(table.totals), strict=True):
        Seat.objects.filter(pk=seat.id).update(score=score, place=place if finished else None)


def close_game(table: Table, status: Game.Status) -> Table:
    write_final_scores(table, status)
    Game.objects.filter(pk=table.id).update(
        status=status, ended_at=timezone.now(), paused=False, turn=None, due_at=None
    )
    if status == Game.Status.FINISHED:
        tallies.count_game(table.id)
    return replace(table, status=status, paused=False)
