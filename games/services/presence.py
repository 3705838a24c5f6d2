"""Who has a table open. Presence is a lease, so it runs out by itself when a process dies."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.models import Seat
from games.services import changes

LEASE = timedelta(seconds=30)
RENEW_WITHIN = timedelta(seconds=10)
GRACE = timedelta(seconds=4)  # Long enough for a reload, or for another process to renew.


def arrive(*, code: str, user_id: int) -> None:
    """Marks the user present, and takes their seat back from a bot that was minding it."""
    with changes.locked(code) as table:
        seat = changes.require_seat(table, user_id)
        now, seats = timezone.now(), Seat.objects.filter(game=table.id)
        # The turn timer rests in an empty room, and must not run out on the first person back.
        restarts = table.in_play and table.house.turn_seconds and not seats.filter(present_until__gt=now)
        seats.filter(pk=seat.id).update(present_until=now + LEASE, minded=False)
        if restarts or (seat.minded and table.house.turn_seconds):
            changes.reread_and_save(table, moved_at=now)
        elif seat.minded:
            changes.reread_and_save(table)


def renew(*, here: Mapping[int, Collection[int]], left: Collection[int]) -> dict[int, frozenset[int]]:
    """Takes the seat ids that this process holds in each game, and those it has let go.

    Returns the positions of the people who are away, for each game that has any.
    """
    now = timezone.now()
    people = Seat.objects.filter(game__in=here, user__isnull=False).order_by()
    lapsing = people.exclude(present_until__gt=now + RENEW_WITHIN)
    away, renewed = defaultdict(set), []
    for seat_id, game_id, position, until in lapsing.values_list("pk", "game", "position", "present_until"):
        if seat_id in here[game_id]:
            renewed.append(seat_id)
        elif until is None or until <= now:
            away[game_id].add(position)
    if left or renewed:
        with transaction.atomic():
            # Waiting for one seat while holding another could deadlock with a move. The next beat renews it.
            free = Seat.objects.select_for_update(skip_locked=True).filter(pk__in=[*left, *renewed])
            seats = Seat.objects.filter(pk__in=list(free.values_list("pk", flat=True)))
            seats.filter(pk__in=left, present_until__gt=now + GRACE).update(present_until=now + GRACE)
            seats.filter(pk__in=renewed).update(present_until=now + LEASE)
    return {game_id: frozenset(positions) for game_id, positions in away.items()}
