"""The buttons of the lobby and of the table's menu."""

from django.http import HttpRequest

from accounts.models import User
from games import refusals
from games.forms import TableOptionsForm
from games.services import coaching, hosting, latecomers, lobby, presence
from games.views.common import posted_number, posted_numbers, table_action
from sevenup.forms import first_error


@table_action
def join(request: HttpRequest, code: str, user: User) -> None:
    lobby.join(code=code, user=user)


@table_action
def leave(request: HttpRequest, code: str, user: User) -> None:
    lobby.leave(code=code, user_id=user.pk)


@table_action
def add_bot(request: HttpRequest, code: str, user: User) -> None:
    lobby.add_bot(code=code, by=user.pk, level=request.POST.get("level", "easy").strip().lower())


@table_action
def remove_seat(request: HttpRequest, code: str, user: User) -> None:
    lobby.remove_seat(code=code, by=user.pk, seat_id=posted_number(request, "seat"))


@table_action
def move_seat(request: HttpRequest, code: str, user: User) -> None:
    seat_id, places = posted_number(request, "seat"), posted_number(request, "places")
    lobby.move_seat(code=code, by=user.pk, seat_id=seat_id, places=places)


@table_action
def shuffle_seats(request: HttpRequest, code: str, user: User) -> None:
    lobby.shuffle_seats(code=code, by=user.pk)


@table_action
def set_coached(request: HttpRequest, code: str, user: User) -> None:
    lobby.set_coached(code=code, by=user.pk, coached="coached" in request.POST)


@table_action
def allow_coach(request: HttpRequest, code: str, user: User) -> None:
    seat_id = posted_number(request, "seat")
    coaching.allow(code=code, by=user.pk, seat_id=seat_id, coached="coached" in request.POST)


@table_action
def cancel(request: HttpRequest, code: str, user: User) -> None:
    lobby.cancel(code=code, by=user.pk)


@table_action
def start(request: HttpRequest, code: str, user: User) -> None:
    lobby.start(code=code, by=user.pk, without=posted_numbers(request, "without"))


@table_action
def ask_to_start(request: HttpRequest, code: str, user: User) -> None:
    lobby.ask_to_start(code=code, by=user.pk)


@table_action
def not_yet(request: HttpRequest, code: str, user: User) -> None:
    lobby.not_yet(code=code, by=user.pk)


@table_action
def pause(request: HttpRequest, code: str, user: User) -> None:
    hosting.set_paused(code=code, by=user.pk, paused=True)


@table_action
def resume(request: HttpRequest, code: str, user: User) -> None:
    hosting.set_paused(code=code, by=user.pk, paused=False)


@table_action
def mind_seat(request: HttpRequest, code: str, user: User) -> None:
    hosting.mind_seat(code=code, by=user.pk, position=posted_number(request, "position"))


@table_action
def hand_over(request: HttpRequest, code: str, user: User) -> None:
    hosting.hand_over(code=code, user_id=user.pk)


@table_action
def come_back(request: HttpRequest, code: str, user: User) -> None:
    presence.arrive(code=code, user_id=user.pk)


@table_action
def end_early(request: HttpRequest, code: str, user: User) -> None:
    hosting.end_early(code=code, by=user.pk)


@table_action
def make_last_round(request: HttpRequest, code: str, user: User) -> None:
    hosting.make_last_round(code=code, by=user.pk)


@table_action
def play_all_rounds(request: HttpRequest, code: str, user: User) -> None:
    hosting.play_all_rounds(code=code, by=user.pk)


@table_action
def wait(request: HttpRequest, code: str, user: User) -> None:
    latecomers.come(code=code, user=user)


@table_action
def stop_waiting(request: HttpRequest, code: str, user: User) -> None:
    latecomers.stop_waiting(code=code, user_id=user.pk)


@table_action
def let_in(request: HttpRequest, code: str, user: User) -> None:
    latecomer_id = posted_number(request, "latecomer")
    if "position" in request.POST:
        position = posted_number(request, "position")
        latecomers.give_seat(code=code, by=user.pk, latecomer_id=latecomer_id, position=position)
    else:
        latecomers.let_wait(code=code, by=user.pk, latecomer_id=latecomer_id)


@table_action
def turn_away(request: HttpRequest, code: str, user: User) -> None:
    latecomers.turn_away(code=code, by=user.pk, latecomer_id=posted_number(request, "latecomer"))


@table_action
def rematch(request: HttpRequest, code: str, user: User) -> str:
    return hosting.rematch(code=code, by=user.pk)


@table_action
def set_options(request: HttpRequest, code: str, user: User) -> None:
    form = TableOptionsForm(request.POST)
    if not form.is_valid():
        raise refusals.BadMessage(first_error(form))
    hosting.set_options(code=code, by=user.pk, **form.cleaned_data)
