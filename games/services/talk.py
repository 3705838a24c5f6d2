"""Chat, reactions and nudges."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from games import refusals
from games.models import Message
from games.selectors.table import Table
from games.services import changes
from sevenup.text import tidy

REACTIONS = ("👏", "😂", "😮", "😢", "🤔", "❤️")
MESSAGES_A_MINUTE = 30
MESSAGES_A_GAME = 5000
NUDGE_INTERVAL = timedelta(seconds=20)


def say(*, code: str, user_id: int | None, text: str) -> None:
    text = tidy(text)
    if not 0 < len(text) <= Message.LENGTH:
        raise refusals.BadMessage(_("A message has 1 to %(most)d characters.") % {"most": Message.LENGTH})
    with changes.locked(code) as table:
        _add(table, user_id, kind=Message.Kind.CHAT, text=text)


def react(*, code: str, user_id: int | None, emoji: str) -> None:
    if emoji not in REACTIONS:
        raise refusals.BadMessage(_("A reaction is one of %(all)s.") % {"all": " ".join(REACTIONS)})
    with changes.locked(code) as table:
        _add(table, user_id, kind=Message.Kind.REACTION, text=emoji)


def nudge(*, code: str, user_id: int | None) -> None:
    """Reminds whoever is to move. The limit is on what they receive, however many send."""
    with changes.locked(code) as table:
        seat = changes.require_seat(table, user_id)
        changes.require_unpaused(table)
        mover = next((other for other in table.movers if other != seat and not other.is_moved_by_bot), None)
        if mover is None:
            raise refusals.IllegalMove(_("There is nobody to nudge."))
        recent = Message.objects.filter(game=table.id, sent_at__gt=timezone.now() - NUDGE_INTERVAL)
        if settings.RATE_LIMITS and recent.filter(target=mover.position).exists():
            raise refusals.TooMany(_("%(name)s has just been nudged.") % {"name": mover.name})
        _add(table, user_id, kind=Message.Kind.NUDGE, target=mover.position)


def _add(table: Table, user_id: int | None, **content: object) -> None:
    changes.require_seat(table, user_id)
    assert user_id is not None
    if settings.RATE_LIMITS:
        said = Message.objects.filter(game=table.id)
        just_said = said.filter(author=user_id, sent_at__gt=timezone.now() - timedelta(minutes=1))
        if just_said.count() >= MESSAGES_A_MINUTE:
            raise refusals.TooMany(_("That is a lot of messages. Wait a minute."))
        if said.count() >= MESSAGES_A_GAME:
            raise refusals.TooMany(_("This table’s chat is full."))
    Message.objects.create(game_id=table.id, author_id=user_id, **content)
    changes.reread_and_save(table)
