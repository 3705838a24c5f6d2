"""Starting a score pad, its players and date, and answering its invitations."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.views.common import signed_in_user
from games import refusals, rules
from games.models import Game
from games.pad_forms import NewPadForm, PadDetailsForm, SeatNameForm
from games.selectors import tables
from games.selectors.pad import day_played, read_pad
from games.selectors.pad_players import AddressBook, Player
from games.selectors.table import Table
from games.services import hosting, pad_players, pads
from games.views.common import posted_number
from games.views.pad import keepers_page
from games.views.setup import house_context
from sevenup import limits

STRANGERS_INVITED = limits.Limit(
    "invite",
    "30 per day",
    gettext_lazy("That is a lot of invitations by @username. Use plain names, and link them tomorrow."),
)


@login_required
def new_pad(request: HttpRequest) -> HttpResponse:
    book = AddressBook(signed_in_user(request))
    initial, house = _starting_point(request, book)
    form = NewPadForm(request.POST if request.method == "POST" else None, initial=initial)
    is_valid = form.is_valid()
    context = house_context(
        request, house=house, real_cards=True, seats=max(rules.MIN_SEATS, len(form.names))
    )
    if is_valid and context["house_form"].is_valid():
        try:
            limits.NEW_TABLES.spend(book.keeper.pk)
            game = pads.create(
                keeper=book.keeper,
                players=[_find(book, name) for name in form.names],
                first_dealer=form.first_dealer,
                house=context["house_form"].house,
                day=form.cleaned_data["day"],
                watchers_allowed=form.cleaned_data["watchers_allowed"],
            )
            return redirect("games:pad", game.code)
        except (refusals.Refusal, limits.RateLimited) as refusal:
            form.add_error(None, str(refusal.message))
    return render(request, "games/pad/new.html", context | {"form": form, "suggestions": book.suggestions()})


@keepers_page
def details(request: HttpRequest, table: Table) -> HttpResponse:
    """The game's form, and each name's, all post here."""
    book = AddressBook(signed_in_user(request))
    is_naming = "seat" in request.POST
    form = _details_form(table, request.POST if request.method == "POST" and not is_naming else None)
    naming = SeatNameForm(request.POST if is_naming else None)
    if form.is_valid() or naming.is_valid():
        try:
            limits.TABLE_ACTIONS.spend(book.keeper.pk)
            if is_naming:
                _name_seat(request, table, book, naming)
            else:
                _save_details(request, table, form)
            return redirect("games:pad_details", table.code)
        except (refusals.Refusal, limits.RateLimited) as refusal:
            (naming if is_naming else form).add_error(None, str(refusal.message))
    context = {
        "table": table,
        "form": form,
        "naming": naming,
        "named_seat": request.POST.get("seat"),
        "known": book.known,
        "suggestions": book.suggestions(),
    }
    return render(request, "games/pad/details.html", context)


@require_POST
@keepers_page
def discard(request: HttpRequest, table: Table) -> HttpResponse:
    try:
        pads.discard(code=table.code, by=signed_in_user(request).pk)
    except refusals.Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("games:pad_details", table.code)
    except Game.DoesNotExist:
        pass  # A second tap.
    messages.success(request, _("The score pad has been discarded."))
    return redirect("home")


@require_POST
@login_required
def answer(request: HttpRequest) -> HttpResponse:
    user, choice = signed_in_user(request), request.POST.get("answer")
    limits.TABLE_ACTIONS.spend(user.pk)
    seat_ids = [int(pk) for pk in request.POST.getlist("seat") if pk.isdecimal() and len(pk) < 18]
    if choice not in ("accept", "decline") or not seat_ids:
        messages.error(request, _("Choose a game, and accept or decline it."))
        return redirect("home")
    pad_players.answer(user=user, seat_ids=seat_ids, accept=choice == "accept")
    seat = user.seats.filter(pk__in=seat_ids).first()
    if seat is None:
        messages.success(request, _("That won’t count for you."))
    elif choice == "accept":
        messages.success(request, _("Accepted. Finished games are in your history and your stats."))
        if "stay" in request.POST:
            return redirect(seat.game)
    return redirect("home")


def _starting_point(request: HttpRequest, book: AddressBook) -> tuple[dict[str, Any], rules.HouseRules]:
    """`?again=CODE` copies an earlier pad of the keeper's, and its date if that was set back."""
    earlier = Game.objects.filter(code=request.GET.get("again"), host=book.keeper, real_cards=True).first()
    if earlier is None:
        return {"player0": book.spelling(book.keeper)}, rules.STANDARD
    names = book.spellings(tables.get_table(earlier.code))
    initial: dict[str, Any] = {f"player{row}": name for row, name in enumerate(names)}
    initial["watchers_allowed"] = earlier.watchers_allowed
    if earlier.played_on:
        initial["day"] = earlier.played_on
    return initial, earlier.house


def _details_form(table: Table, data: QueryDict | None) -> PadDetailsForm:
    initial = {
        "day": day_played(table),
        "watchers_allowed": table.watchers_allowed,
        "dealer": read_pad(table).deals[0].dealer,
    }
    return PadDetailsForm(data, initial=initial, dealers=[] if table.sheet else [s.name for s in table.seats])


def _find(book: AddressBook, typed: str) -> Player:
    player = book.find(typed)
    if (
        player.by_username
    ):  # Counted whether or not there is such an account, so that the limit tells nothing.
        STRANGERS_INVITED.spend(book.keeper.pk)
    return player


def _name_seat(request: HttpRequest, table: Table, book: AddressBook, form: SeatNameForm) -> None:
    player = _find(book, form.cleaned_data["name"])
    pad_players.name_seat(
        code=table.code,
        by=book.keeper,
        seat_id=posted_number(request, "seat"),
        player=player,
        everywhere=form.cleaned_data["everywhere"],
    )
    if player.by_username:
        text = _("If there is an account called %(name)s, the invitation is on its home page.")
        messages.success(request, text % {"name": player.name})
    else:
        messages.success(request, _("Saved."))


def _save_details(request: HttpRequest, table: Table, form: PadDetailsForm) -> None:
    keeper, watchers = signed_in_user(request).pk, form.cleaned_data["watchers_allowed"]
    if (dealer := form.cleaned_data.get("dealer")) is not None:
        pads.set_first_dealer(code=table.code, by=keeper, position=dealer)
    if day := form.cleaned_data["day"]:
        pads.set_day(code=table.code, by=keeper, day=day)
    hosting.set_options(code=table.code, by=keeper, call_url=table.call_url, watchers_allowed=watchers)
    messages.success(request, _("Saved."))
