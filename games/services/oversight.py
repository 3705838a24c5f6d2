"""What an admin may do to anybody's game. The caller checks that they are one."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from games import refusals
from games.models import Game, Seat
from games.services import changes, hosting, lobby, tallies


def end_game(*, code: str) -> None:
    """Ends a game in play with the scores as they stand, or cancels one that is gathering."""
    with changes.locked(code) as table:
        if table.in_play:
            hosting.close_early(table)
        elif table.status == Game.Status.LOBBY:
            changes.reread_and_save(table, status=Game.Status.CANCELLED, ended_at=timezone.now())
        else:
            raise refusals.Refusal(_("This game is already over."))


@transaction.atomic
def delete_games(games: QuerySet[Game]) -> None:
    """Open sockets are closed by the heartbeat, which finds their game gone."""
    chosen = Game.objects.filter(pk__in=games.values("pk")).order_by("pk")
    game_ids = list(chosen.select_for_update().values_list("pk", flat=True))
    counted = Seat.objects.filter(game__in=game_ids, game__status=Game.Status.FINISHED)
    players = set(counted.values_list("user", flat=True))
    changes.touch(Game.objects.filter(rematch__in=game_ids))
    Game.objects.filter(pk__in=game_ids).delete()
    tallies.recount(players)


def give_seat(*, code: str, seat_id: int, to: User) -> None:
    """The seat's cards, bids and score go with it, and so does the role of host, but not a pad's keeper."""
    with changes.locked(code) as table:
        seat = lobby.find_seat(table, seat_id)
        if table.seat_of(to.pk):
            raise refusals.Refusal(_("%(name)s already has a seat in this game.") % {"name": to.name})
        if seat.bot_level and table.status not in Game.OPEN:
            raise refusals.Refusal(_("A bot’s seat can only be given away before the game is over."))
        Seat.objects.filter(game=table.id, invited=to).update(invited=None)
        Seat.objects.filter(pk=seat.id).update(
            user=to, invited=None, label="", bot_level="", minded=False, present_until=None
        )
        takes_over = table.host_id is None or (table.host_id == seat.user_id and not table.real_cards)
        changes.reread_and_save(table, host=to.pk if takes_over else table.host_id)
        if table.status == Game.Status.FINISHED:
            tallies.recount([to.pk, *(person.user_id for person in table.people)])
