"""Several seats on one device, as far as the server decides them."""

import pytest

from games.family.evenings import Seating
from games.family.selectors.evenings import proposal_for
from games.family.services import members
from games.models import Game, Seat
from games.people import presence
from games.play.services import lobby, moves
from games.rules import HouseRules
from games.table import cache, policy, showing
from tests.accounts.sharing import change_to, share
from tests.accounts.visits import browser
from tests.factories import UserFactory
from tests.family.families import adopt, ended_game, make_family
from tests.helpers import gather, start_game

JSON = {"Accept": "application/json"}


@pytest.fixture
def family(ada, bo, cy):
    return make_family(ada, bo, cy)


@pytest.fixture
def tablet(bo, cy):
    return share(browser(bo), cy)


def play(client, family, *people, **fields):
    ticked = ["", *(user.pk for user in people)]
    return client.post(f"/families/{family.code}/play/", {"person": ticked, **fields}, follow=True)


def hands_on(client, code):
    return client.get(f"/games/{code}/", follow=True).context["config"]["seatedHere"]


def seated(code):
    return [seat.user_id for seat in cache.get_table(code).people]


def test_play_asks_only_on_a_device_with_several_members(family, tablet, bo, stranger):
    assert "Who is playing?" in tablet.get(family.get_absolute_url()).text
    assert "Who is playing?" not in share(browser(bo), stranger).get(family.get_absolute_url()).text


def test_play_seats_those_who_are_ticked_and_both_are_here(family, tablet, bo, cy):
    page = play(tablet, family, cy, bo)
    assert [seat.user_id for seat in page.context["table"].seats] == [bo.pk, cy.pk]
    assert page.context["config"]["companions"] == [cy.pk]
    assert page.context["away"] == set()


def test_play_changes_to_the_one_who_plays_and_remembers_the_choice(family, tablet, bo, cy):
    page = play(tablet, family, cy)
    assert (page.context["user"], seated(page.context["table"].code)) == (cy, [cy.pk])
    assert tablet.get(family.get_absolute_url()).context["sharing_members"] == [(bo, False), (cy, True)]


def test_play_seats_nobody_unless_all_who_are_ticked_may_sit(family, tablet, ada, bo, stranger):
    assert "Choose who is playing." in play(tablet, family).text
    assert play(tablet, family, bo, ada).status_code == 403  # She isn't on the device.
    assert play(share(tablet, stranger), family, bo, stranger).status_code == 403  # He isn't a member.
    assert not Game.objects.exists()


def test_someone_who_plays_on_their_own_phone_has_no_hand_here(tablet, ada, bo, cy):
    code = start_game(ada, bo, cy)
    assert hands_on(tablet, code) == [bo.pk, cy.pk]
    tablet.post(f"/games/{code}/elsewhere/?person={cy.pk}")
    assert hands_on(tablet, code) is None
    tablet.post(f"/games/{code}/wait/?person={cy.pk}")
    assert hands_on(tablet, code) == [bo.pk, cy.pk]


def test_a_tv_and_a_watcher_on_the_device_get_no_hands(tablet, stranger, ada, bo, cy):
    code = start_game(ada, bo, cy)
    Game.objects.update(watchers_allowed=True, version=99)
    assert tablet.get(f"/games/{code}/tv/").context["config"]["seatedHere"] is None
    change_to(share(tablet, stranger), stranger)
    assert hands_on(tablet, code) is None


def test_an_action_is_taken_for_the_people_named_if_they_are_on_the_device(tablet, ada, bo, cy):
    code = start_game(cy, bo, ada)
    presence.arrive(code=code, user_id=cy.pk)  # Anyone may stand in for a host who is away.
    assert tablet.post(f"/games/{code}/last-round/", headers=JSON).status_code == 403
    assert tablet.post(f"/games/{code}/last-round/?person={cy.pk}", headers=JSON).status_code == 204
    for named in (f"{bo.pk}&person={ada.pk}", "nobody"):
        assert tablet.post(f"/games/{code}/hand-over/?person={named}", headers=JSON).status_code == 403
    assert not Seat.objects.filter(minded=True).exists()
    tablet.post(f"/games/{code}/hand-over/?person={bo.pk}&person={cy.pk}")
    assert {seat.user for seat in Seat.objects.filter(minded=True)} == {bo, cy}


def test_the_lobby_offers_a_seat_to_the_other_and_the_way_to_its_host(tablet, bo, cy):
    assert "plays too" in tablet.get(f"/games/{gather(bo)}/").text
    page = tablet.get(f"/games/{gather(cy, bo)}/").text
    assert ('id="change-to-host"' in page, "plays too" in page, "Ask to start" in page) == (
        True,
        False,
        False,
    )


def test_when_one_leaves_the_lobby_the_device_stays_with_the_other(tablet, ada, bo, cy):
    page = tablet.post(f"/games/{gather(ada, bo, cy)}/leave/", follow=True)
    assert page.context["me"].user_id == cy.pk


@pytest.mark.parametrize(("leaving", "staying"), [("bo", "cy"), ("cy", "bo")])
def test_when_one_leaves_the_family_in_play_the_other_plays_on(
    request, family, tablet, ada, bo, cy, leaving, staying
):
    adopt(family, code := start_game(ada, bo, cy))
    members.leave(code=family.code, user_id=request.getfixturevalue(leaving).pk)
    page = tablet.get(f"/games/{code}/", follow=True)
    assert page.context["me"].user_id == request.getfixturevalue(staying).pk
    assert page.context["config"]["seatedHere"] is None


def test_both_come_late_and_the_device_follows_the_one_who_gets_a_seat(family, tablet, ada, bo, cy):
    adopt(family, code := start_game(ada, bots=2))
    assert play(tablet, family, bo, cy, table=code).context["config"]["companions"] == [cy.pk]
    asked = cache.get_table(code).latecomer(cy.pk)
    browser(ada).post(f"/games/{code}/let-in/", {"latecomer": asked.id, "position": 1})
    page = tablet.get(f"/games/{code}/", follow=True)
    assert (page.context["me"].user_id, page.context["config"]["companions"]) == (cy.pk, [bo.pk])


def test_the_table_is_told_of_uncovered_cards_until_one_covers_them(tablet, ada, bo, cy):
    def told():
        return [seat.uncovered for seat in showing.public_state(policy.of(cache.get_table(code))).seats]

    code = gather(ada, bo, cy)
    tablet.post(f"/games/{code}/uncover/?person={bo.pk}&person={cy.pk}", {"uncovered": "on"})
    assert "leave their cards uncovered" in browser(ada).get(f"/games/{code}/").text
    lobby.start(code=code, by=ada.pk)
    assert told() == [False, True, True]
    tablet.post(f"/games/{code}/uncover/")
    assert told() == [False, False, False]


def test_play_again_says_yes_for_both(tablet, ada, bo, cy):
    code = ended_game(ada, bo, cy)
    address = f"/games/{code}/rematch/?person={bo.pk}&amp;person={cy.pk}"
    assert address in tablet.get(f"/games/{code}/").text
    table = tablet.post(address.replace("&amp;", "&"), follow=True).context["table"]
    assert [seat.unconfirmed for seat in table.seats] == [True, False, False]


def test_a_split_keeps_those_who_share_a_device_at_one_table(tablet, ada, bo, cy):
    for people in ([0, 1, 2, 3, 4, 5, 6, 7], [7, 0, 2, 3, 1, 5, 6, 4]):
        tables = Seating().fitted_to(people, most_seats=7, together=[{0, 1}]).tables
        assert ({0, 1} <= set(tables[0]), [len(table) for table in tables]) == (True, [4, 4])
    family = make_family(ada, bo, cy, *UserFactory.create_batch(5))
    presence.renew_in_room(list(family.members.all()))
    proposal = proposal_for(family)
    assert proposal.together == [{bo.pk, cy.pk}]
    assert {bo.pk, cy.pk} <= set(proposal.seating.tables[0])


def test_timed_secret_bids_give_the_second_person_on_a_device_time_of_their_own(
    tablet, ada, bo, cy, stranger
):
    house = HouseRules(secret_bids=True, dealers_limit=False, turn_seconds=30)
    table = cache.get_table(start_game(ada, bo, cy, stranger, house=house))
    restarts = []
    for user in (ada, bo, cy):
        before, table = table, moves.make_move(code=table.code, user_id=user.pk, step=table.step, move=0)
        restarts.append(table.moved_at != before.moved_at)
    assert restarts == [False, True, False]
