"""A token that one person issues in another's name."""

import pytest

from dealerassist.audit.entry import read_entry
from dealerassist.common.refusal import Refusal
from dealerassist.service import staff, verifying
from dealerassist.service.auth import logins
from dealerassist.service.auth.credentials import Secrets
from dealerassist.store import log
from tests.reports.office import Office
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, TABLE, is_live

API = "/api/v1"
BY_THE_ADMIN = "(token issued by Sample Admin)"


def issued(room, badge, by="901"):
    return logins.issue_token(room.service, by and room.token(by).actor, room.record(badge).id, "A program", 730)


def second_admin(room):
    staff.add(room.service, None, "902", "Second Admin", "admin", Secrets())
    return room.record("902")


def test_it_names_its_issuer_wherever_it_is_listed(room):
    app, issuer = app_for(room), room.record("901").id
    admin = Client(app, room.token("901").token)
    made = admin.post(f"{API}/logins", {"badge": "301", "label": "A program"}).json
    named = {"issuer": issuer, "issuer_name": "Sample Admin"}
    assert admin.get(f"{API}/logins").json["items"][-1].items() >= named.items()
    assert Client(app, made["secrets"]["token"]).get(f"{API}/sessions/current").json.items() >= named.items()
    assert "<td>Sample Admin</td>" in admin.get("/setup/tablets").text.split("A program")[1]
    started = admin.get(f"{API}/search?kind=login.started").json["items"][0]
    assert started["data"]["issuer"] == issuer
    assert started["words"] == "An API token that acts as Sample Compliance is issued by Sample Admin."


def test_every_entry_that_is_made_with_it_names_its_issuer(room):
    token, office = issued(room, "101"), Office(room)
    before = len(room.entries())
    assert room.dealer(actor=token.actor).short_bank_round().refused("close") == "out-of-order"
    Client(office.app, token.token).get(f"{API}/entries")  # which is refused, and logged
    assert {(entry.by, entry.issuer) for entry in room.entries()[before:]} == {(token.actor.id, room.record("901").id)}
    who = f"Sample Dealer A {BY_THE_ADMIN}"
    assert office.client().get(f"{API}/search?kind=round.settled").json["items"][0]["issuer"] == room.record("901").id
    assert all(who in office.client().get(page).text for page in ("/floor/search", f"/floor/tables/{TABLE}/rounds/1"))
    assert ("refusal", who) in office.rows("exceptions", "Kind", "By")
    assert office.rows("rounds", "Dealer") == [(who,)]
    assert verifying.verify(room.service).tree.size == len(room.entries())


def test_a_line_has_an_issuer_only_if_there_is_one(lite_room):
    lite_room.dealer(actor=issued(lite_room, "101").actor)
    with lite_room.database.read() as conn:
        lines = [entry.line for entry in log.entries(conn)]
    assert all(line.startswith(b'{"seq":') and read_entry(line).line == line for line in lines)
    assert [line for line in lines if not line.endswith(b"}}")] == [lines[-1]]
    assert lines[-1].endswith(b'},"issuer":1}')


@pytest.mark.parametrize(
    ("badge", "request_line"),
    [
        ("301", f"POST /tables/{TABLE}/boxes/2/counts"),
        ("301", "POST /counts/import"),
        ("301", "POST /sign-offs"),
        ("201", f"POST /tables/{TABLE}/rounds/1/disputes"),
        ("201", "PUT /corrections/1/resolution"),
        ("201", "PUT /patrons/1/bar"),
        ("201", "POST /sheets/1/round"),
    ],
)
def test_it_cannot_count_sign_off_or_sign(lite_room, badge, request_line):
    method, path = request_line.split()
    answer = Client(app_for(lite_room), issued(lite_room, badge).token).open(method, API + path, json={})
    assert (answer.status_code, answer.json["detail"][:40]) == (403, "A token that was issued for someone else")


def test_at_a_table_it_deals_but_is_never_the_supervisor(lite_room):
    borrowed = lite_room.dealer(actor=issued(lite_room, "202").actor)
    with pytest.raises(Refusal, match="has to be a supervisor"):
        borrowed.send("swap-box", box="B", tray=0, supervisor={"badge": "101", "pin": "1111"})
    borrowed.do("swap-box", box="B", tray=0, supervisor=SIGNATURE)
    lite_room.dealer("101").to_the_dice()
    assert borrowed.refused("forfeit", seat=2) == "not-your-table"


@pytest.mark.parametrize(
    ("request_line", "body"),
    [
        ("POST /logins", {"badge": "301", "label": "Another"}),
        ("POST /logins", {"badge": "902", "label": "Its own"}),
        ("POST /staff", {"badge": "903", "name": "Third Admin", "role": "admin"}),
        ("POST /staff/6/secrets", {}),
        ("POST /tablets", {"name": "Another"}),
        ("PUT /sessions/current/password", {"password": "x", "new_password": "quartz lantern river"}),
    ],
)
def test_it_gives_out_nothing_that_would_outlive_it(lite_room, request_line, body):
    second_admin(lite_room)
    (method, path), client = request_line.split(), Client(app_for(lite_room), issued(lite_room, "902").token)
    assert client.open(method, API + path, json=body).json["code"] == "forbidden"
    assert client.open("PATCH", f"{API}/room", json={"name": "Renamed"}).status_code == 200


@pytest.mark.parametrize("change", [{"active": False}, {"role": "compliance"}])
def test_it_ends_for_good_when_its_issuer_is_no_longer_an_admin(room, change):
    admin = second_admin(room)
    theirs, anothers = issued(room, "101", by="902"), issued(room, "102")
    room.dealer(actor=theirs.actor)
    staff.change(room.service, None, admin.id, name="Renamed Admin")
    assert is_live(room, theirs)
    staff.change(room.service, None, admin.id, **change)
    staff.change(room.service, None, admin.id, active=True, role="admin")
    assert (is_live(room, theirs), is_live(room, anothers), room.table().dealer) == (False, True, None)
    assert room.entries("login.ended")[-1].data["why"] == "issuer-ended"


def test_a_token_from_the_command_line_keeps_the_roles_rights_and_says_where_it_came_from(lite_room):
    office = Office(lite_room)
    client, day = (
        Client(office.app, issued(lite_room, "301", by=None).token),
        str(office.rows("exceptions", "Day")[0][0]),
    )
    signed = {"report": "exceptions", "first": day, "last": day, "size": len(lite_room.entries())}
    assert client.post(f"{API}/sign-offs", signed).status_code == 201
    who = "Sample Compliance (token issued by the command line)"
    assert office.rows("exceptions", "Signed off by")[0] == (who,)
    assert f"{who} signed off" in client.get("/reports/exceptions").text


def test_a_token_for_oneself_has_no_issuer_unless_the_login_that_made_it_had(lite_room):
    admin = lite_room.record("901").id
    assert issued(lite_room, "901").actor.issuer is None
    from_the_command_line = issued(lite_room, "901", by=None).actor
    assert logins.issue_token(lite_room.service, from_the_command_line, admin, "Again", 1).actor.issuer == 0
