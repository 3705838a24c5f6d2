"""Beginning and finishing a daily deal, and what becomes of it when an account goes."""

from contextlib import suppress
from functools import partial

import msgspec
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games import jobs, rules
from games.challenge import days, signals
from games.challenge.game import HOUSE, LEVEL, SEATS, RoundPlayed
from games.challenge.models import Attempt, Deal, Reply
from games.family.models import Family
from games.family.services import changes as family_changes
from games.models import Game, Round
from games.services import solo
from games.table import moves, seeds
from games.table.state import Table

EXPERT_JOB = "daily_expert"
MIDNIGHT_JOB = "daily_midnight"


def begin(*, code: str, user: User) -> Attempt:
    """Deals the user today's game. If they have had it already, that attempt is returned."""
    with family_changes.locked(code) as family:
        family_changes.require_member(family, user.pk)
        day = days.today(family)
        deal, is_new = family.deals.get_or_create(day=day, defaults={"ends_at": days.end_of(day, family)})
        if is_new:
            jobs.enqueue(EXPERT_JOB, deal_id=deal.pk)
            jobs.enqueue(MIDNIGHT_JOB, delay=deal.ends_at - timezone.now(), family_id=family.pk)
        if attempt := deal.attempts.filter(user=user).first():
            return attempt
        game = solo.start(user=user, seed=deal.seed, house=HOUSE, bot_levels=[LEVEL] * (SEATS - 1))
        return deal.attempts.create(user=user, game=game)


def settle_reply(*, seed: str, round_: rules.Round, move: rules.Move) -> rules.Move:
    """The move that the deal's expert first made at this point. If none has been here, it is `move`."""
    deal_id = Deal.objects.filter(seed=seed).values_list("pk", flat=True).first()
    if deal_id is None or len(round_.legal_moves()) == 1:
        return move
    reply, _is_new = Reply.objects.get_or_create(
        deal_id=deal_id, situation=seeds.situation(round_), defaults={"move": move}
    )
    settled: rules.Move = reply.move
    return settled


def finish(table: Table) -> None:
    """Keeps the result of a game whose last card is being committed."""
    # Locked, so that of two who finish together the second sees the first.
    deal = Deal.objects.select_for_update(no_key=True).filter(seed=table.seed).first()
    attempt = deal.attempts.filter(game=table.id).first() if deal else None
    if deal is None or attempt is None:  # Its family has been deleted.
        return
    score = table.totals[solo.POSITION]
    attempt.score, attempt.finished_at = score, timezone.now()
    attempt.rounds = msgspec.to_builtins(_rounds_played(table))
    attempt.save(update_fields=["score", "finished_at", "rounds"])
    _signal_the_beaten(deal, by=attempt.user, score=score)
    # Afterwards, because a family's lock can't be taken while a game's is held.
    transaction.on_commit(partial(redraw_room, deal.family.code), robust=True)


def merge(*, duplicate: User, into: User) -> None:
    """Gives the duplicate's attempts to the other account.

    Where both had a go at one deal, the first to be finished is kept, or else the first to be begun.
    """
    for given in duplicate.daily_attempts.filter(deal__attempts__user=into):
        pair = [given, into.daily_attempts.get(deal=given.deal_id)]
        dropped = max(pair, key=lambda each: (each.finished_at is None, each.finished_at or each.started_at))
        if dropped.game_id:
            solo.delete(Game.objects.filter(pk=dropped.game_id))
        dropped.delete()
    duplicate.daily_attempts.update(user=into)


def forget(*, user: User) -> None:
    """Deletes their games, which are nobody else's. Their attempts go with the account."""
    solo.delete(Game.objects.solo().filter(seats__user=user))


def redraw_room(code: str) -> None:
    with suppress(Family.DoesNotExist), family_changes.locked(code):
        pass


def _signal_the_beaten(deal: Deal, *, by: User, score: int) -> None:
    """Someone who has left the family neither hears of this nor is heard of."""
    members = set(deal.family.members.current().values_list("user", flat=True))
    if by.pk not in members:
        return
    for beaten in deal.attempts.filter(score__lt=score, user__in=members).select_related("user"):
        signals.score_beaten.send(sender=Deal, family=deal.family, day=deal.day, user=beaten.user, by=by)


def _rounds_played(table: Table) -> list[RoundPlayed]:
    rows = list(Round.objects.filter(game=table.id))
    made = moves.moves_of([row.pk for row in rows])
    return [RoundPlayed.of(moves.after(moves.as_dealt(row, table.house), made[row.pk])) for row in rows]
