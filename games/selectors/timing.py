"""When a move that no person makes falls due: a bot's, or the turn timer's."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from games.selectors.table import Table

BOT_THINKING = 1.0
TRICK_ON_SHOW = 2.2
SUMMARY_ON_SHOW = 4.5
TAKE_BACK_PATIENCE = timedelta(seconds=60)  # Bots and the timer wait this long for everyone to answer.


def due_at(table: Table) -> datetime | None:
    mover = table.to_move
    if mover is None or table.paused:
        return None
    if not mover.is_moved_by_bot:
        if not table.house.turn_seconds:
            return None
        delay = _on_show(table) + table.house.turn_seconds
    else:
        delay = _on_show(table) + BOT_THINKING if settings.BOT_DELAY is None else float(settings.BOT_DELAY)
    # Counted from the last move, so that chat can't keep putting it off.
    since = table.moved_at or timezone.now()
    due, asked = since + timedelta(seconds=delay), table.open_take_back
    return max(due, max(since, asked.asked_at) + TAKE_BACK_PATIENCE) if asked else due


def bot_may_move(table: Table) -> bool:
    """A bot's pace is only a courtesy. A person's time, and a take-back's, must have run out."""
    if table.to_move and table.to_move.is_moved_by_bot and not table.open_take_back:
        return True
    due = due_at(table)
    return due is not None and due <= timezone.now()


def seconds_left(table: Table) -> float | None:
    """On the turn timer."""
    due = due_at(table) if table.to_move and not table.to_move.is_moved_by_bot else None
    return max(0.0, round((due - timezone.now()).total_seconds(), 1)) if due else None


def _on_show(table: Table) -> float:
    """How long the pages spend showing what the last move finished."""
    assert table.round
    if table.sheet and all(bid is None for bid in table.round.bids):
        return TRICK_ON_SHOW + SUMMARY_ON_SHOW
    return TRICK_ON_SHOW if table.round.tricks and not table.round.trick else 0
