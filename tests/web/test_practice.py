"""Who may practise, and that practice leaves the room as it was."""

import re

import orjson
import pytest

from dealerassist.common.money import dollars
from dealerassist.practice.table.steps import Amount, Choice, Result
from dealerassist.table.wagers import total_of
from dealerassist.web.auth import LOGIN_COOKIE, TABLET_COOKIE
from dealerassist.web.pages.practice.first_round import SEED
from tests.support import learner
from tests.support.backups import rows_of
from tests.support.client import Client, app_for
from tests.support.room import TABLE
from tests.web.test_routes import ALLOWED, filled

ROUND = f"/practice/{TABLE}/table/guided/{SEED}"
FETCH = {"X-Requested-With": "fetch"}


def refusals(client):
    routes = [route.split(" ", 1) for route in ALLOWED if route.split(" ")[1].startswith("/practice")]
    answers = [client.open(method, filled(rule), headers=FETCH) for method, rule in routes]
    return {answer.json["detail"] if answer.status_code == 403 else None for answer in answers}


def test_whoever_holds_a_table_cannot_practise_by_any_login_until_they_leave_it(room):
    elsewhere = Client(app_for(room), room.sign_in("101", room.tablet()).token)
    dealer = room.dealer("101")
    assert refusals(elsewhere) == {
        f"You hold table {TABLE}, so practice is closed. Between rounds, tap More, then Leave the table."
    }
    dealer.do("release")
    assert elsewhere.get(ROUND).status_code == 200


def test_a_tablet_that_holds_a_table_is_closed_to_everyone(room):
    tablet = room.tablet()
    room.dealer(actor=room.sign_in("101", tablet).actor)
    supervisor = Client(app_for(room), room.token("201").token)
    assert supervisor.get(ROUND).status_code == 200
    supervisor.http.set_cookie(TABLET_COOKIE, tablet)
    assert refusals(supervisor) == {f"This tablet holds table {TABLE}. Practise on another one."}


def test_a_tablet_that_is_left_in_mid_round_stays_closed(lite_room):
    tablet = lite_room.tablet()
    signed_in = lite_room.sign_in("101", tablet)
    dealer = lite_room.dealer(actor=signed_in.actor)
    dealer.to_the_dice()
    dealer.do("release")
    client = Client(app_for(lite_room), signed_in.token)
    assert refusals(client) == {f"A round is in play at this tablet's table, {TABLE}. Practise on another one."}


def test_leaving_a_table_to_practise_counts_as_no_refusal(lite_room):
    version = lite_room.dealer("101").table.version
    client = Client(app_for(lite_room), lite_room.token("101").token)
    client.post(f"/tables/{TABLE}/commands/release", {"version": version}, headers=FETCH)
    assert (lite_room.table().dealer, lite_room.service.unlogged_refusals.drain()) == (None, {})


def test_a_tap_on_the_seat_says_where_action_starts(lite_room):
    client = Client(app_for(lite_room), lite_room.token("101").token)
    steps = learner.steps_of(lite_room.table().rules, "guided", SEED)
    number, step = next((number, step) for number, step in enumerate(steps) if isinstance(step, Choice))
    assert f'data-place="step={number + 1}&' in client.get(f"{ROUND}/screen?step={number}&seat={step.key}").text
    other = int(step.key) % 8 + 1
    assert f'missed={number}."' in client.get(f"{ROUND}/screen?step={number}&seat={other}").text


def test_a_second_bank_is_shown_before_it_has_to_be_counted(lite_room):
    rounds = ((seed, learner.steps_of(lite_room.table().rules, "settling", seed)) for seed in range(1, 99))
    seed, steps = next((seed, steps) for seed, steps in rounds if steps[0].table.round.banks[1:])
    page = Client(app_for(lite_room), lite_room.token("101").token).get(f"/practice/{TABLE}/table/settling/{seed}").text
    first, second = (dollars(total_of(bank.parts)) for bank in steps[0].table.round.banks)
    assert f"Staked: {first} + {second}" in page
    assert str(steps[0].why).endswith("The banks pay $2 + $2.")


def test_the_practice_table_writes_nothing(lite_room):
    client = Client(app_for(lite_room), lite_room.token("101").token)
    step = learner.steps_of(lite_room.table().rules, "guided", SEED)[0]
    assert isinstance(step, Amount)
    with lite_room.database.read() as conn:
        before = rows_of(conn)

    def say(cents):
        query = {"command": "say", "body": orjson.dumps({"answer": cents}).decode()}
        return re.search('data-place="(.*?)"', client.get(f"{ROUND}/screen", query_string=query).text)[1]

    assert (say(step.cents + 1), say(step.cents)) == ("step=0&amp;missed=0.", "step=1&amp;missed=")
    assert client.get(f"/practice/{TABLE}/lesson").status_code == 200
    with lite_room.database.read() as conn:
        assert rows_of(conn) == before


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("step=998", 200),
        ("step=5&missed=5.900.&seat=99&panel=more", 200),
        ("step=-1", 400),
        ("missed=x", 400),
        ("command=say&body=[", 400),
        ("command=say&body=[1]", 400),
        ("command=nothing", 404),
        ("command=undo", 200),
        ('step=4&command=read&body={"seat":8,"hand":"natural"}', 422),
    ],
)
def test_an_address_that_was_typed(lite_room, query, status):
    client = Client(app_for(lite_room), lite_room.token("101").token)
    assert client.get(f"{ROUND}/screen?{query}").status_code == status


@pytest.mark.parametrize("came_from", ["https://a.example/practice/", "//a.example", '/practice/9"><b>'])
def test_a_lesson_leads_back_only_to_practice(lite_room, came_from):
    client = Client(app_for(lite_room), lite_room.token("101").token)
    page = client.get(f"/practice/{TABLE}/lesson", query_string={"round": came_from}).text
    assert f'href="/practice/{TABLE}">Back' in page


def test_every_table_has_a_page_and_every_banked_one_a_lesson(lite_room):
    client = Client(app_for(lite_room), lite_room.token("101").token)
    offered = re.findall(r'href="/practice/(\d+)"', client.get("/practice").text)
    lessons = {table: client.get(f"/practice/{table}/lesson").status_code for table in offered}
    assert TABLE not in offered, "It is dealt as table 1 is."
    assert lessons == {table: 200 if lite_room.table(table).rules.kind == "banked" else 404 for table in offered}
    assert {client.get(f"/practice/{table}").status_code for table in offered} == {200}


def test_the_first_round_is_a_plain_win_and_a_plain_loss(lite_room):
    steps = learner.steps_of(lite_room.table().rules, "guided", SEED)
    assert [str(step.why) for step in steps if isinstance(step, Result)] == [
        "High: 8 beats the banker's 6. Low: 8 beats the banker's 5.",
        "High: 4 loses to the banker's 6. Low: 4 loses to the banker's 5.",
    ]


def test_the_first_round_takes_a_sample_dealer_who_is_free(lite_room):
    lite_room.dealer("101")
    client = Client(app_for(lite_room))
    assert client.post("/first-round").location == ROUND
    assert client.get(ROUND).status_code == 200
    assert lite_room.table().dealer.staff == lite_room.record("101").id


def test_the_first_round_opens_while_both_dealers_deal_but_never_takes_over_a_tablets_table(lite_room):
    tablet = lite_room.tablet()
    holder = lite_room.dealer(actor=lite_room.sign_in("101", tablet).actor).table.dealer
    lite_room.dealer("102", "2")
    client = Client(app_for(lite_room))
    assert (client.post("/first-round").location, client.get(ROUND).status_code) == (ROUND, 200)
    client = Client(app_for(lite_room))
    client.http.set_cookie(TABLET_COOKIE, tablet)
    assert (client.post("/first-round").status_code, lite_room.table().dealer) == (403, holder)


def test_a_real_room_has_no_first_round(lite_room):
    lite_room.make_real()
    client, size = Client(app_for(lite_room)), len(lite_room.entries())
    assert "first-round" not in client.get("/login").text
    assert client.post("/first-round").status_code == 409
    assert (client.http.get_cookie(LOGIN_COOKIE), len(lite_room.entries())) == (None, size)
