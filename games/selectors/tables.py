"""Reads a Table from the database, once for each version in each process."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils import timezone

from games import rules
from games.models import Bid, Game, Message, Play, Round, RoundScore, Seat, TakeBack
from games.selectors import rounds
from games.selectors.table import LastTrick, Said, Score, ScoredRound, Table, TableSeat, TakeBackRequest
from sevenup import limits

TABLES_REMEMBERED = 1000
MESSAGES_SHOWN = 100

_remembered: OrderedDict[str, Table] = OrderedDict()
_remembered_lock = threading.Lock()


def remember(table: Table) -> None:
    """Only for committed versions: one that is rolled back would be taken for the next of that number."""
    with _remembered_lock:
        known = _remembered.pop(table.code, table)
        _remembered[table.code] = known if known.version > table.version else table
        if len(_remembered) > TABLES_REMEMBERED:
            _remembered.popitem(last=False)


def recall(code: str, version: int) -> Table | None:
    """That version or a later one, if it can be had without reading the whole game."""
    table = _remembered.get(code)
    if table and table.version < version and (table := _with_new_moves(table)):
        transaction.on_commit(partial(remember, table))
        return table
    return table if table and table.version == version else None


def _with_new_moves(table: Table) -> Table | None:
    """Follows another process's moves in one query. None if anything else has changed too."""
    round_ = table.round
    if not (round_ and table.in_play) or table.open_take_back:
        return None
    game = ("round__game__version", "round__game__step", "round__game__moved_at", "chosen_by")
    rows: list[tuple[int, rules.Move, int, int, datetime | None, str]]
    if round_.phase is rules.Phase.BIDDING:
        bids = Bid.objects.filter(round=table.round_id).order_by("pk")
        rows = list(
            bids.values_list("seat__position", "amount", *game)[round_.seats - round_.bids.count(None) :]
        )
    else:
        plays = Play.objects.filter(round=table.round_id, order__gte=len(round_.plays)).order_by("order")
        rows = list(plays.values_list("seat__position", "card", *game))
    if not rows or rows[0][2:4] != (table.version + len(rows), table.step + len(rows)):
        return None
    for position, move, version, _step, moved_at, chosen_by in rows:
        round_ = round_.after(position, move)
        made = rounds.Made(position, move, chosen_by)
        table = replace(table.after_move(round_, made, moved_at), version=version)
    return None if round_.phase is rules.Phase.FINISHED else table


def version_of(code: str) -> int:
    return Game.objects.values_list("version", flat=True).get(code=code)


def get_table(code: str) -> Table:
    """The game as it stands. Raises Game.DoesNotExist."""
    version = version_of(code)
    while not (table := recall(code, version)):
        # Every change bumps the version, so an unchanged one proves that the reads belong together.
        try:
            table = read_table(code)
        except (rules.RuleError, LookupError):
            if version_of(code) == version:
                raise
        before, version = version, version_of(code)
        if table and before == version:
            transaction.on_commit(partial(remember, table))
            break
    return table


def guarded_table(code: str, *, user_id: int | None, address: str) -> Table:
    """get_table, for a code that may be a guess. Somebody else's guesses never keep a player out."""
    try:
        table = get_table(code)
    except Game.DoesNotExist:
        limits.count_wrong_code(address, code)
        raise
    if not (table.seat_of(user_id) or (user_id and user_id == table.host_id)):
        limits.WRONG_CODES.check(address)
    return table


def read_table(code: str) -> Table:
    """For a caller that holds the game's lock; others want get_table."""
    game = Game.objects.select_related("rematch").get(code=code)
    seats = tuple(
        TableSeat(
            seat.pk, seat.position, seat.name, seat.user_id, seat.bot_level, seat.minded, seat.invited_id
        )
        for seat in game.seats.select_related("user")
    )
    table = Table(
        id=game.pk,
        code=game.code,
        version=game.version,
        step=game.step,
        status=game.status,
        host_id=game.host_id,
        paused=game.paused,
        watchers_allowed=game.watchers_allowed,
        call_url=game.call_url,
        rematch_code=game.rematch.code if game.rematch else None,
        moved_at=game.moved_at,
        seats=seats,
        coached=game.coached,
        house=game.house,
        real_cards=game.real_cards,
        talk=_talk(game),
    )
    rows = list(game.rounds.all()) if game.started_at else []
    if not rows:
        return table
    table = replace(table, sheet=_sheet(rows, table.house))
    if game.real_cards:
        return table
    moves = rounds.moves_of([row.pk for row in rows[-2:]])
    latest = [rounds.after(rounds.as_dealt(row, table.house), moves[row.pk]) for row in rows[-2:]]
    recent = [made for row in rows[-2:] for made in moves[row.pk]]
    choices = [made for made in moves[rows[-1].pk] if made.by_person]
    tricks = [
        LastTrick(row.number, len(round_.tricks), round_.tricks[-1])
        for row, round_ in zip(rows[-2:], latest, strict=True)
        if round_.tricks
    ]
    return replace(
        table,
        round=latest[-1],
        round_id=rows[-1].pk,
        round_number=rows[-1].number,
        last_trick=tricks[-1] if tricks else None,
        timed_out=recent[-1].timed_out if recent else None,
        misses=rounds.misses_after(table.misses, recent),
        last_choice=choices[-1] if choices else None,
        take_back=_take_back(rows[-1]) if table.house.take_backs else None,
    )


def _take_back(row: Round) -> TakeBackRequest | None:
    last = TakeBack.objects.filter(round=row).select_related("seat").order_by("pk").last()
    if last is None:
        return None
    is_bid = isinstance(last.move, int)
    return TakeBackRequest(
        last.pk, last.seat.position, is_bid, last.status, tuple(last.agreed), last.asked_at
    )


def _sheet(rows: list[Round], house: rules.HouseRules) -> tuple[ScoredRound, ...]:
    scores = defaultdict(list)
    stored = RoundScore.objects.filter(round__in=rows).order_by("seat__position")
    for round_id, *score in stored.values_list("round", "bid", "tricks", "points", "total"):
        scores[round_id].append(Score(*score))
    return tuple(
        ScoredRound(
            row.number, row.cards, row.dealer, rounds.as_dealt(row, house).trump, tuple(scores[row.pk])
        )
        for row in rows
        if row.pk in scores
    )


def _talk(game: Game) -> tuple[Said, ...]:
    latest = Message.objects.filter(game=game).select_related("author").order_by("-pk")[:MESSAGES_SHOWN]
    return tuple(
        Said(m.pk, m.kind, m.author_id, m.author.name, m.text, m.target, m.sent_at)
        for m in list(latest)[::-1]
    )


def versions(game_ids: Collection[int]) -> dict[int, int]:
    return dict(Game.objects.filter(pk__in=game_ids).values_list("pk", "version"))


def away_positions(game_id: int) -> frozenset[int]:
    people = Seat.objects.filter(game=game_id, user__isnull=False)
    return frozenset(people.exclude(present_until__gt=timezone.now()).values_list("position", flat=True))
