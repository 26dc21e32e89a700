import pytest

from dealerassist.common.fields import MAX_BYTES
from dealerassist.demo import simulation
from dealerassist.service import queries, tablets
from dealerassist.service.auth import logins
from dealerassist.store import database
from dealerassist.web.api import schemas
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.problem_schema import ProblemSchema
from dealerassist.web.api.table_answers import TableAnswer
from tests.support.client import Client, app_for
from tests.support.room import TABLE

AT = f"/api/v1/tables/{TABLE}"


@pytest.fixture
def dealing(room):
    """A client and its dealer, with the dice to come."""
    issued = room.token("101")
    return Client(app_for(room), issued.token), room.dealer(actor=issued.actor).to_the_dice()


def test_bad_input_gets_a_problem_that_names_the_cause_and_changes_nothing(dealing):
    client, dealer = dealing
    before = dealer.table
    now = {"version": before.version}
    for path, sent, status, code, cause in [
        ("close", {"json": now}, 409, "out-of-order", "dice first"),
        ("wager", {"json": now | {"seat": 2, "amount": 5000}}, 409, "bets-closed", "No more bets"),
        ("dice", {"json": {"version": 1, "total": 9}}, 409, "stale", "changed"),
        ("dice", {"json": {"total": 9}}, 400, "bad-request", "version"),
        ("dice", {"json": now | {"total": 9.5}}, 400, "bad-request", "total: Not a whole number"),
        ("dice", {"json": now | {"total": 9, "totl": 9}}, 400, "bad-request", "totl"),
        ("dice", {"json": now | {"total": 9}, "headers": {"Idempotency-Key": ""}}, 400, "bad-request", "Idempotency"),
        ("sit", {"json": now | {"seat": 5, "patron": 2**40}}, 400, "bad-request", "patron"),
        ("misdeal", {"json": now | {"reason": "other", "note": "a\0b"}}, 400, "bad-request", "Control characters"),
        ("misdeal", {"json": now | {"reason": "other", "note": "ab\n"}}, 400, "bad-request", "Control characters"),
        ("dice", {"data": "{'total': 9"}, 400, "bad-request", "not JSON"),
        ("dice", {"data": b"\xff\xfe{}"}, 400, "bad-request", "UTF-8"),
        ("dice", {"data": "[]"}, 400, "bad-request", "object"),
        ("dice", {"data": "[" * 100_000}, 400, "bad-request", "not JSON"),
        ("dice", {"data": " " * (MAX_BYTES + 1)}, 413, "too-large", "256 KiB"),
        ("shuffle", {"json": now}, 404, "not-found", "nothing"),
    ]:
        response = client.open("POST", f"{AT}/commands/{path}", **sent)
        assert (response.status_code, response.json["code"]) == (status, code), response.json
        assert cause in response.json["detail"]
        assert response.mimetype == "application/problem+json"
        assert ProblemSchema().validate(response.json) == {}
    assert dealer.table == before


def test_odd_addresses_are_never_a_server_error(room):
    client = Client(app_for(room), room.token("201").token)
    for path in [
        "/api/v1/tables/%00",
        "/api/v1/tables/1/rounds/99999999999/entries",
        "/api/v1/tables/1/rounds/2/entries",
        "/api/v1/entries?after=99999999999999999999",
        "/api/v1/entries?limit=0",
        "/api/v1/patrons?card=%00",
        "/api/v1/tables?after=%00",
        "/floor/tables/%00",
        "/floor/tables/1/rounds/0",
        "/tables/%00/screen",
    ]:
        assert client.get(path).status_code in (400, 404), path
    assert client.post("/api/v1/sessions", {"badge": "\0", "password": "x"}).status_code == 400
    assert client.post("/login", data={"badge": "\0", "password": "x"}).status_code == 400
    assert client.open("PUT", "/api/v1/tables").headers["Allow"] == "GET, HEAD, OPTIONS, POST"


def test_a_stale_command_is_answered_with_the_table_as_it_is(dealing):
    client, dealer = dealing
    table = client.post(f"{AT}/commands/dice", {"version": 1, "total": 9}).json["table"]
    assert (table["version"], table["prompt"]["step"]) == (dealer.table.version, "dice")


def test_answers_have_the_shapes_that_the_document_gives(dealing):
    client, dealer = dealing
    for name, body in [
        ("dice", {"total": 9}),
        ("house-way", {"seat": 1, "hand": "5-5 4-6 1-4 2-2"}),
        ("read", {"seat": 3, "hand": "6-6 6-6 / 1-1 3-6"}),
        ("read", {"seat": 2, "hand": "lose"}),
        ("close", {}),
    ]:
        done = client.post(f"{AT}/commands/{name}", {"version": dealer.table.version, **body}).json
        assert schemas.DoneSchema().validate(done) == {}
        assert schema_of(TableAnswer)().validate(client.get(AT).json) == {}
    settled = done["events"][0]["data"]
    assert client.post("/api/v1/rulings", settled["request"]).json == settled["ruling"]
    assert schemas.RulingSchema().validate(settled["ruling"]) == {}
    assert schema_of(queries.RoundSummary)(many=True).validate(client.get(f"{AT}/rounds").json["items"]) == {}
    assert client.get("/api/v1/tables/1").json["code"] == "not-your-table"


def test_pages_of_any_size_give_every_item_once(room):
    simulation.simulate(room.service, 9, seed=1)
    client = Client(app_for(room), room.token("301").token)
    for path, position in [
        ("entries", "after"),
        ("tables", "after"),
        ("patrons", "after"),
        ("tables/1/rounds", "before"),
    ]:
        whole, items, query = client.get(f"/api/v1/{path}?limit=500").json, [], {"limit": 2 if "tables" in path else 37}
        while query.get(position, True) is not None:
            page = client.get(f"/api/v1/{path}", query_string=query).json
            items, query[position] = items + page["items"], page["next"]
        assert items[:500] == whole["items"] != []
    assert schemas.EntrySchema(many=True).validate(client.get("/api/v1/entries?limit=500").json["items"]) == {}


def test_a_tablet_enrols_and_a_dealer_signs_in_over_rest(lite_room):
    app = app_for(lite_room)
    code = tablets.add(lite_room.service, None, "Own client")[1]
    tablet = Client(app).post("/api/v1/enrolments", {"code": code}).json["tablet"]
    session = Client(app).post("/api/v1/sessions", {"badge": "101", "pin": "1111", "tablet": tablet}).json
    dealer = Client(app, session["token"])
    assert dealer.get("/api/v1/patrons?card=1003").json["items"][0]["name"] == "Sample 1003"
    assert dealer.open("DELETE", "/api/v1/sessions/current").status_code == 204
    assert dealer.get("/api/v1/sessions/current").status_code == 401


def test_a_busy_database_is_not_confirmed_and_the_same_key_works_later(lite_room, monkeypatch):
    client = Client(app_for(lite_room), lite_room.token("101").token)
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.05)
    other = database.Database(lite_room.database.folder)
    with other.write():
        response = client.post(f"{AT}/commands/take", {}, headers={"Idempotency-Key": "k"})
    other.close()
    assert (response.status_code, response.json["detail"][:13]) == (503, "Not confirmed")
    assert client.post(f"{AT}/commands/take", {}, headers={"Idempotency-Key": "k"}).status_code == 200


def test_a_chart_is_downloaded_changed_loaded_and_ruled_by(lite_room):
    client = Client(app_for(lite_room), lite_room.token("901").token)
    changed = client.get("/api/v1/house-ways/download").data.replace(b"6-6 6-6,1-1 1-1", b"6-6 1-1,6-6 1-1")
    assert client.post("/api/v1/house-ways", data=changed[:-200]).json["code"] == "bad-file"
    chart = client.post("/api/v1/house-ways?name=Ours", data=changed).json
    assert client.get("/api/v1/house-ways").json["items"] == [chart]
    assert client.get("/api/v1/house-ways/download?chart=ours").data == changed
    request = {"game": "pai-gow-tiles", "options": {"house_way": chart["id"]}, "banker": {"hand": "6-6 6-6 1-1 1-1"}}
    assert client.post("/api/v1/rulings", request).json == {"banker": {"hand": "6-6 1-1 / 6-6 1-1"}}


def test_a_deeply_nested_setting_is_refused(lite_room):
    body = '{"game": "pai-gow-tiles", "banker": {}, "options": {"bank_use": %s}}' % ("[" * 1000 + "]" * 1000)
    assert (
        Client(app_for(lite_room), lite_room.token("301").token).post("/api/v1/rulings", data=body).status_code == 400
    )


@pytest.mark.parametrize("prefix", ["/api/v1", ""])
@pytest.mark.parametrize("signed", [{}, {"supervisor": {"badge": "201", "pin": "0000"}}])
@pytest.mark.parametrize("ending", ["revoked", "expired"])
def test_a_login_that_has_ended_gets_no_stored_reply_and_can_try_no_pin(room, prefix, signed, ending):
    token = room.token("101")
    client, version = Client(app_for(room), token.token), room.dealer(actor=token.actor).table.version
    path, headers = f"{prefix}/tables/{TABLE}/commands/sit", {"Idempotency-Key": "one", "X-Requested-With": "fetch"}
    first = {"version": version, "seat": 1, "patron": 1}
    assert client.post(path, first, headers=headers).status_code == 200
    if ending == "revoked":
        logins.revoke(room.service, None, token.actor.login)
    else:
        room.clock.advance(days=800)
    assert client.post(path, first | signed, headers=headers).json["code"] == "sign-in-needed"
    assert (len(room.entries("player.sat")), room.entries("login.failed")) == (1, [])


def test_health_checks_answer_in_json_while_the_database_is_down(lite_room, monkeypatch):
    def down(*_):
        raise OSError

    client = Client(app_for(lite_room))
    for way in ("read", "write"):
        monkeypatch.setattr(lite_room.database, way, down)
    assert [client.get(path).json["code"] for path in ("/healthz", "/readyz")] == ["unavailable"] * 2


@pytest.mark.parametrize(("table", "body"), [("ZZ", {"version": 1}), (TABLE, {})])
def test_a_tap_with_an_ended_login_is_refused_as_that_whatever_else_is_wrong_with_it(lite_room, table, body):
    token = lite_room.token("101")
    client = Client(app_for(lite_room), token.token)
    assert client.get("/api/v1/tables").status_code == 200
    logins.revoke(lite_room.service, None, token.actor.login)
    assert [client.post(f"/api/v1/tables/{table}/commands/undo", body).status_code for _ in range(2)] == [401, 401]
