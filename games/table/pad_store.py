"""The part of `store.write` that only a score pad has: any round may change, and so may its date."""

from dataclasses import asdict

from games import rules
from games.models import Bid, Chooser, Game, Round, RoundScore, Seat
from games.table import pad
from games.table.state import Table


def write(before: Table, after: Table) -> None:
    """Stores a pad's changed rounds, result and dates.

    Call it once the game's own columns and its seats are stored.
    """
    seat_ids = list(Seat.objects.filter(game=after.id).values_list("pk", flat=True))
    is_reseated = seat_ids != [seat.id for seat in before.seats]
    numbers = [
        number
        for number in range(1, pad.reached(after) + 1)
        if is_reseated or _round_of(after, number) != _round_of(before, number)
    ]
    if numbers:
        _write_rounds(after, numbers, seat_ids)
    if (after.status, after.totals) != (before.status, before.totals) or is_reseated:
        _write_result(after, seat_ids)
    _write_dates(before, after)
    accounts = {seat.id: seat.user_id for seat in after.seats}
    if unlinked := [seat.id for seat in before.people if accounts.get(seat.id) != seat.user_id]:
        Seat.objects.filter(pk__in=unlinked).update(skill_before=None, rating=None)


def _round_of(table: Table, number: int) -> object:
    if number <= len(table.sheet):
        return table.sheet[number - 1]
    return table.open_round if number == pad.reached(table) else None


def _write_rounds(table: Table, numbers: list[int], seat_ids: list[int]) -> None:
    lines, deals = pad.lines(table), pad.deals(table)
    Round.objects.bulk_create(
        [
            Round(
                game_id=table.id,
                number=number,
                cards=deals[number - 1].cards,
                dealer=pad.due_to_deal(table, number),
                sitting_out=[] if lines[number - 1].tricks else list(lines[number - 1].out),
                hands=[],
            )
            for number in numbers
        ],
        update_conflicts=True,
        unique_fields=["game", "number"],
        update_fields=["cards", "dealer", "sitting_out"],
    )
    round_ids = dict(Round.objects.filter(game=table.id, number__in=numbers).values_list("number", "pk"))
    Bid.objects.filter(round__in=round_ids.values()).delete()
    RoundScore.objects.filter(round__in=round_ids.values()).delete()
    Bid.objects.bulk_create(
        Bid(round_id=round_ids[number], seat_id=seat_id, amount=bid, chosen_by=Chooser.PERSON)
        for number in numbers
        for seat_id, bid in zip(seat_ids, lines[number - 1].bids, strict=True)
        if bid is not None
    )
    RoundScore.objects.bulk_create(
        RoundScore(round_id=round_ids[scored.number], seat_id=seat_id, **asdict(score))
        for scored in table.sheet
        if scored.number in round_ids
        for seat_id, score in zip(seat_ids, scored.scores, strict=True)
        if not score.sat_out
    )


def _write_result(table: Table, seat_ids: list[int]) -> None:
    if not table.is_over:
        Seat.objects.filter(game=table.id).exclude(score=None).update(score=None, place=None)
        return
    is_finished = table.status == Game.Status.FINISHED
    seats = [
        Seat(pk=seat_id, score=total, place=place if is_finished else None)
        for seat_id, total, place in zip(seat_ids, table.totals, rules.places(table.totals), strict=True)
    ]
    Seat.objects.bulk_update(seats, ["score", "place"])


def _write_dates(before: Table, after: Table) -> None:
    """Stores when the pad began and ended.

    A pad that is set back ends when it began. A correction leaves the end as it is.
    """
    assert after.dated
    game, began = Game.objects.filter(pk=after.id), after.dated.started_at
    ended_at = began if after.is_over else None
    if after.dated != before.dated:
        game.update(played_on=after.dated.played_on, started_at=began, ended_at=ended_at)
    elif after.is_over != before.is_over and (after.dated.played_on or not after.is_over):
        game.update(ended_at=ended_at)
