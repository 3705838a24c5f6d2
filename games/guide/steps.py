"""Plays the lessons through the real rules, and shows each moment as the table's socket would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from msgspec import Struct, structs

from accounts import faces
from games import refusals, rules
from games.guide import narration
from games.guide.lessons import FAREWELL, HOUSE, LEARNER, LESSONS, PIP, RUFF, Lesson
from games.models import Game, Seat
from games.table import frames, policy, showing
from games.table.state import UNSTORED, Table, TableSeat

# A move passes by itself. A turn waits for the learner's choice, and the others until they have been read.
Kind = Literal["note", "move", "turn", "trick", "scores", "end"]


class Step(Struct):
    kind: Kind
    says: str
    state: frames.StateFrame
    advised: rules.Move | None = None


def after(moves: Sequence[str]) -> list[Step]:
    """What follows the last of the learner's moves, up to their next turn or the end."""
    unplayed = list(moves)
    table = _empty_table()
    steps: list[Step] = []
    for lesson in LESSONS:
        round_ = lesson.dealt()
        table = replace(table, round=round_, round_number=round_.number)
        steps += [_step("note", text, table) for text in lesson.opening]
        while (seat := round_.turn) is not None:
            if seat != LEARNER:
                move = lesson.bots_move(round_)
            elif unplayed:
                move, steps = _allowed(unplayed.pop(0), round_), []
            else:
                return [*steps, *_learners_turn(lesson, table, round_)]
            round_ = round_.after(seat, move)
            table = replace(table, round=round_, step=table.step + 1)
            if round_.tricks and not round_.trick:
                steps.append(_step("trick", narration.of_trick(round_.tricks[-1], _names(table)), table))
            else:
                steps.append(_step("move", narration.of_move(seat, move, _names(table)), table))
        steps += [_step("note", text, table) for text in lesson.closing]
        table = table.with_scored(round_)
        steps.append(_step("scores", narration.of_score(table.sheet[-1].scores[LEARNER]), table))
    if unplayed:
        raise _no_such_game()
    return [*steps, _step("end", FAREWELL, table)]


def _allowed(text: str, round_: rules.Round) -> rules.Move:
    for move in round_.legal_moves():
        if str(move) == text:
            return move
    raise _no_such_game()


def _no_such_game() -> refusals.Refusal:
    return refusals.IllegalMove(_("The moves in this link don’t fit the guided game."))


def _learners_turn(lesson: Lesson, table: Table, round_: rules.Round) -> Iterator[Step]:
    if round_.phase is rules.Phase.BIDDING:
        yield from (_step("note", text, table) for text in lesson.before_bid)
        yield Step("turn", str(lesson.bid_advice), _state(table, may_move=True), lesson.bids[LEARNER])
    else:
        says, card = narration.of_turn_to_play(round_, _names(table))
        yield Step("turn", says, _state(table, may_move=True), card)


def _step(kind: Kind, says: StrOrPromise, table: Table) -> Step:
    assert table.round
    if kind == "trick" or table.round.phase is rules.Phase.FINISHED:
        return Step(kind, str(says), _with_trick_left_lying(table))
    return Step(kind, str(says), _state(table, may_move=False))


def _state(table: Table, *, may_move: bool) -> frames.StateFrame:
    rights = policy.of(table)
    may = rights.may(table.seats[LEARNER].user_id) if may_move else policy.NOTHING
    return showing.seat_state(table, LEARNER, showing.public_state(rights), may)


def _with_trick_left_lying(table: Table) -> frames.StateFrame:
    """A socket has no state for this moment, in which it is nobody's turn. A finished game's is nearest."""
    view = table.view(LEARNER)
    assert view
    trick = view.tricks[-1]
    still = _state(replace(table, status=Game.Status.FINISHED), may_move=False)
    return structs.replace(
        still,
        status=table.status,
        phase="playing",
        hand=view.hand,
        trick=showing.plays(trick.plays),
        winning=trick.winner,
    )


def _names(table: Table) -> list[str]:
    """Between isolate marks, which the page turns into names that no translator touches."""
    return [f"\u2068{seat.name}\u2069" for seat in table.seats]


def _empty_table() -> Table:
    """A solo game that is never stored."""
    seats = (_seat(LEARNER, _("You"), "owl"), _seat(PIP, "Pip", "bot-pip"), _seat(RUFF, "Ruff", "bot-ruff"))
    return Table(
        id=UNSTORED,
        code="",
        version=0,
        step=0,
        status=Game.Status.PLAYING,
        host_id=None,
        paused=False,
        watchers_allowed=False,
        call_url="",
        rematch_code=None,
        moved_at=None,
        seats=seats,
        talk=(),
        house=HOUSE,
        seed="guide",
    )


def _seat(position: int, name: str, picture: str) -> TableSeat:
    is_learner = position == LEARNER
    return TableSeat(
        id=position,
        position=position,
        name=name,
        user_id=UNSTORED if is_learner else None,
        bot_level="" if is_learner else Seat.Level.EASY,
        minded=False,
        face=faces.of_name(name, faces.address_of(picture)),
    )
