"""Who is in a family, and which games are its own."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from games.family.models import Family, Member
from games.models import Game, Latecomer, Seat
from games.models.game import GameQuerySet
from games.table.circles import Circle

LATECOMER_STAYS = timedelta(seconds=30)  # As long as a seat's lease.


def games_of(family: Family) -> GameQuerySet:
    return Game.objects.filter(in_family__family=family)


def of_game(game_id: int) -> Family | None:
    return Family.objects.filter(games__game=game_id).first()


def member_of(family: Family, user_id: int | None) -> Member | None:
    return Member.objects.current().filter(family=family, user=user_id).first() if user_id else None


def people_here(family: Family) -> QuerySet[User]:
    """The members with the room, or one of its tables, open."""
    seated = Seat.objects.filter(
        game__in_family__family=family, game__status__in=Game.OPEN, present_until__gt=timezone.now()
    )
    members = Member.objects.current().filter(family=family)
    waiting = latecomers_here().filter(game__in_family__family=family)
    at_tables = Q(user__in=seated.values("user")) | Q(user__in=waiting.values("user"))
    here = members.filter(Q(present_until__gt=timezone.now()) | at_tables)
    return User.objects.filter(pk__in=here.values("user")).order_by("pk")


def latecomers_here() -> QuerySet[Latecomer]:
    return Latecomer.objects.filter(game__status__in=Game.OPEN, seen_at__gt=timezone.now() - LATECOMER_STAYS)


def circle_of(game_id: int) -> Circle | None:
    return circle_from(Member.objects.current().filter(family__games__game=game_id))


def circle_from(members: QuerySet[Member]) -> Circle | None:
    """From the members of one family."""
    columns = ("user", "is_organiser", "unconfirmed", "family__name", "family__code")
    rows = list(members.values_list(*columns, named=True))
    if not rows:
        return None
    return Circle(
        name=rows[0].family__name,
        url=Family(code=rows[0].family__code).get_absolute_url(),
        member_ids=frozenset(row.user for row in rows),
        organiser_ids=frozenset(row.user for row in rows if row.is_organiser),
        unconfirmed_ids=frozenset(row.user for row in rows if row.unconfirmed),
    )
