"""Leaving and removal end every power, and a family's guests are the family's."""

import pytest

from accounts.models import User
from accounts.services import links
from games import jobs, refusals
from games.challenge import services as daily_deals
from games.family import belonging
from games.family.models import Evening, Member
from games.family.services import joining, members, organising, tables
from games.family.services.accounts import UNSEAT_JOB
from games.models import Game
from games.people.services import accounts
from games.play.services import admin_actions, hosting, latecomers, lobby, saved_seats
from games.table.cache import get_table
from tests.accounts.sharing import change_to, names_on, share
from tests.accounts.visits import browser, who
from tests.door.visits import answer, ask, asked, let_in
from tests.factories import PASSWORD
from tests.family.families import a_week_passes, adopt, codes_of, ended_game, make_family, press
from tests.helpers import gather, start_game
from tests.pad.sheets import start_pad


@pytest.fixture
def family(ada, bo, cy):
    return make_family(ada, bo, cy)


@pytest.fixture
def nan(family):
    return joining.join_as_guest(code=family.code, name="Nan").user


@pytest.fixture(params=["removed", "left"])
def part(request, family):
    def end_membership(user):
        if request.param == "left":
            members.leave(code=family.code, user_id=user.pk)
        else:
            by = belonging.members_of(family).filter(is_organiser=True).exclude(user=user).first()
            members.remove(code=family.code, by=by.user_id, member_id=family.members.get(user=user).pk)

    return end_membership


def promote(family, user):
    family.members.filter(user=user).update(is_organiser=True)


def may_link(maker, guest):
    return links.may_make_link(maker=maker, user=User.objects.get(pk=guest.pk))


def seated(code):
    return {seat.user_id for seat in get_table(code).people}


def test_a_former_organiser_has_no_way_in_as_a_guest(family, part, nan, ada, bo):
    promote(family, bo)
    unused = links.make_way_in(maker=ada, user=nan).token
    tablet = ask(f"family/{family.code}", nan)
    answer(ada, tablet)
    part(ada)
    tablet.post("/door/enter/")
    assert who(tablet) is None
    assert browser(ada).post(f"/accounts/users/{nan.pk}/link/").status_code == 403
    assert "Your guests" not in browser(ada).get("/accounts/settings/").text
    family.members.filter(user=ada).update(status=Member.Status.MEMBER)
    assert not may_link(ada, nan)
    promote(family, ada)
    with pytest.raises(links.DeadLink):
        links.use_sign_in_link(unused)


def test_nor_has_one_who_left_before_leaving_cleared_the_inviter(family, nan, ada, bo):
    promote(family, bo)
    family.members.filter(user=ada).update(status=Member.Status.LEFT, is_organiser=False)
    assert (may_link(ada, nan), may_link(bo, nan)) == (False, True)


def test_removal_signs_out_the_devices_that_they_let_in(family, nan, ada, bo, cy):
    by_bo, by_cy = (let_in(f"family/{family.code}", nan, by=user) for user in (bo, cy))
    page = press(ada, family, "remove", member=family.members.get(user=bo).pk).text
    assert (who(by_bo), who(by_cy)) == (None, nan)
    assert "A device that Bo shared or had let in is now signed out for Nan." in page


def test_removal_signs_the_family_out_of_the_devices_that_they_share(family, nan, ada, bo, cy, stranger):
    tablet, nans_phone = share(browser(nan), bo, ada, cy, stranger), browser(nan)
    page = press(ada, family, "remove", member=family.members.get(user=bo).pk).text
    assert "is now signed out for Ada, Cy and Nan." in page
    assert names_on(tablet) == [bo.name, stranger.name]
    assert change_to(tablet, nan).status_code == 403
    assert who(nans_phone) == nan


def test_but_not_out_of_the_one_that_the_organiser_is_using(family, nan, ada, bo):
    tablet = share(browser(ada), bo, nan)
    tablet.post("/accounts/unlock/", {"own_password": PASSWORD})
    tablet.post(f"{family.get_absolute_url()}remove/", {"member": family.members.get(user=bo).pk})
    assert not belonging.member_of(family, bo.pk)
    assert names_on(tablet) == ["Ada", "Bo", "Nan"]


@pytest.mark.parametrize(("has_taken_part", "left_on_it"), [(False, ["Bo", "Cy"]), (True, ["Bo"])])
def test_nor_if_neither_has_taken_part(family, ada, bo, cy, has_taken_part, left_on_it):
    family.members.filter(user=bo).update(unconfirmed=True)
    family.members.filter(user=cy).update(unconfirmed=not has_taken_part)
    tablet = share(browser(bo), cy)
    members.remove(code=family.code, by=ada.pk, member_id=family.members.get(user=bo).pk)
    assert names_on(tablet) == left_on_it


def test_a_guest_who_takes_over_can_be_let_in_and_can_make_links(ada):
    family = make_family(ada)
    nan, pop = (joining.join_as_guest(code=family.code, name=name).user for name in ("Nan", "Pop"))
    assert "Nan will become the organiser." in browser(ada).get(f"{family.get_absolute_url()}members/").text
    press(ada, family, "leave")
    link_for_pop = f"/accounts/users/{pop.pk}/link/"
    for page in "/accounts/settings/", f"{family.get_absolute_url()}members/":
        assert link_for_pop in browser(nan).get(page).text
    assert browser(nan).post(link_for_pop).status_code == 200
    lent = let_in(f"family/{family.code}", nan, by=pop)
    assert who(lent) == nan
    assert lent.post(link_for_pop).status_code == 403
    fields = {"member": family.members.get(user=ada).pk, "name": "Mine", "time_zone": "UTC"}
    for button in "settings", "renew", "let-in", "turn-away", "remove", "organiser", "leave", "delete":
        assert lent.post(f"{family.get_absolute_url()}{button}/", fields).status_code == 403, button


def test_any_member_lets_a_relative_in_and_only_an_organiser_without_limits(family, nan, ada, bo, cy):
    door = f"family/{family.code}"
    promote(family, cy)
    assert asked(door, nan) == {ada, bo, cy}
    assert 'id="door"' in browser(bo).get("/rules/").text
    opened = [let_in(door, nan, by=user).get("/accounts/password/").status_code for user in (bo, cy)]
    assert opened == [403, 200]


def test_an_inviter_cant_sign_in_as_her_organiser(family, nan, ada):
    promote(family, nan)
    family.members.filter(user=ada).update(is_organiser=False)
    assert not may_link(ada, nan)


def test_founding_a_family_of_opponents_takes_over_nobody(family, nan, ada, stranger):
    pop = User.objects.create_guest(name="Pop", invited_by_id=ada.pk)
    theirs = organising.create_from_game(
        game_code=ended_game(ada, nan, pop, stranger), founder=stranger, time_zone="UTC"
    )
    for guest in nan, pop:
        tables.play(code=theirs.code, user=guest)
    members.remove(code=theirs.code, by=stranger.pk, member_id=theirs.members.get(user=ada).pk)
    assert [may_link(stranger, guest) for guest in (nan, pop)] == [False, False]
    assert [may_link(ada, guest) for guest in (nan, pop)] == [True, True]


def test_a_guests_second_family_cant_sign_in_as_them(family, nan, ada, stranger):
    make_family(stranger, ada, nan)
    assert not may_link(stranger, nan)


def test_a_rematch_leaves_them_out_and_they_cant_call_one(family, part, ada, bo, cy):
    code = ended_game(bo, ada, cy)
    adopt(family, code)
    part(bo)
    assert 'id="rematch"' not in browser(bo).get(f"/games/{code}/").text
    assert browser(bo).post(f"/games/{code}/rematch/").status_code == 403
    again = hosting.rematch(code=code, by=cy.pk)
    assert seated(again) == {ada.pk, cy.pk}
    page = browser(bo).get(f"/games/{code}/")
    assert (page.status_code, again in page.text, family.code in page.text) == (200, False, False)


def test_a_guests_old_seat_opens_no_table_of_the_familys(family, ada, bo, stranger):
    old = ended_game(ada, bo, stranger)
    a_week_passes()
    tonight = ended_game(ada, bo, stranger)
    adopt(family, old, tonight)
    rematches = [hosting.rematch(code=code, by=stranger.pk) for code in (old, tonight)]
    assert [code in codes_of(family) for code in rematches] == [False, True]


def test_a_lobbys_link_doesnt_seat_them(family, part, ada, bo, cy):
    ended_game(ada, bo, cy)
    code = tables.play(code=family.code, user=ada).code
    saved_seats.save_for(code=code, by=ada.pk, user=bo)
    part(bo)
    saved_seats.save_by_name(code=code, by=ada.pk, name="Zed")
    assert "a family that you aren’t in" in browser(bo).get(f"/games/{code}/").text
    for attempt in (
        lambda: lobby.join(code=code, user=bo),
        lambda: latecomers.come(code=code, user=bo),
        lambda: saved_seats.claim(code=code, user=bo, name="Zed"),
        lambda: saved_seats.save_for(code=code, by=ada.pk, user=bo),
        lambda: admin_actions.give_seat(code=code, seat_id=get_table(code).seats[1].id, to=bo),
    ):
        with pytest.raises(refusals.Refusal):
            attempt()
    assert [seat.user_id or seat.saved_as for seat in get_table(code).seats] == [ada.pk, "Zed"]


def test_a_seat_in_play_goes_to_a_bot_and_a_lone_game_ends(family, part, ada, bo, cy):
    shared, lone = start_game(bo, ada, cy), start_game(bo, bots=2)
    adopt(family, shared, lone)
    hands = get_table(shared).round.dealt
    part(bo)
    table = get_table(shared)
    assert table.in_play
    assert (table.seats[0].bot_level, table.host_id, table.round.dealt) == ("medium", ada.pk, hands)
    assert browser(bo).get(f"/games/{shared}/").status_code == 403
    assert (get_table(lone).status, seated(lone)) == (Game.Status.UNFINISHED, {bo.pk})


def test_a_merge_gives_them_no_seat_back(family, part, ada, bo, cy, stranger):
    code = start_game(ada, cy, stranger)
    adopt(family, code)
    part(bo)
    accounts.merge(duplicate=stranger, into=bo)
    assert browser(bo).get(f"/games/{code}/").status_code == 403
    jobs.run_due(UNSEAT_JOB)
    assert seated(code) == {ada.pk, cy.pk}


def test_their_result_doesnt_follow_the_evening(family, part, ada, bo, cy):
    Evening.objects.create(family=family)
    theirs = ended_game(ada, bo, cy)
    adopt(family, theirs, start_game(ada, cy, bots=1))
    assert 'id="evening"' in browser(bo).get(f"/games/{theirs}/").text
    part(bo)
    assert 'id="evening"' not in browser(bo).get(f"/games/{theirs}/").text


def test_their_pads_pass_on_and_their_daily_deal_ends(family, part, ada, bo, cy):
    pad = start_pad(bo, bo, ada, cy)
    adopt(family, pad)
    attempt = daily_deals.begin(code=family.code, user=bo)
    part(bo)
    assert get_table(pad).host_id == ada.pk
    assert browser(bo).get(f"/games/{pad}/").status_code == 200
    attempt.refresh_from_db()  # It stays, so that leaving and joining again is no second go.
    assert attempt.game is None


def test_they_no_longer_see_the_familys_photos(family, part, ada, bo, cy):
    adopt(family, ended_game(ada, bo, cy))
    gather(bo, cy)
    part(bo)
    assert [belonging.may_see_photo(bo, user.pk) for user in (ada, cy)] == [False, True]
    assert belonging.may_see_photo(ada, bo.pk)


def test_a_guest_who_is_sent_to_sign_in_can_tap_their_name(family, nan, ada, bo):
    code = start_game(ada, bo, nan)
    for page in f"/games/{code}/", f"/families/{family.code}/members/":
        text = browser().get("/accounts/login/", {"next": page, "signed_out": ""}).text
        assert (f'value="{nan.pk}"' in text, f'name="person" value="{ada.pk}"' in text) == (True, False)
    for page in "/", "/games/nosuchgame/", "/nowhere/":
        reply = browser().get("/accounts/login/", {"next": page})
        assert (reply.status_code, "Tap your name" in reply.text) == (200, False)


def test_a_replaced_link_lets_a_guest_ask_and_shows_nothing_newer(family, nan, ada, bo):
    renewed = organising.renew_link(code=family.code, by=ada.pk)
    pop = joining.join_as_guest(code=renewed.code, name="Pop").user
    page = browser().get(family.get_absolute_url()).text
    assert ("Nan" in page, "Pop" in page, renewed.code in page) == (True, False, False)
    assert ask(f"family/{family.code}", pop).reply.url == family.get_absolute_url()
    tablet = ask(f"family/{family.code}", nan)
    assert renewed.code not in tablet.get("/door/wait/").text
    answer(bo, tablet)
    assert tablet.post("/door/enter/", follow=True).redirect_chain[-1][0] == renewed.get_absolute_url()


def test_a_guest_in_a_family_is_offered_a_password_at_home(nan):
    assert "Add a password" in browser(nan).get("/", follow=True).text
