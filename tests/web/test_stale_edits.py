"""No edit overwrites what its author did not see."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import pytest

from dealerassist.demo import sample
from dealerassist.room.corrections.figures import Changes
from dealerassist.room.lock_outs import MAX_WRONG_TRIES
from dealerassist.rules.poker import game_file
from dealerassist.service import counts
from dealerassist.service.auth import sign_in
from dealerassist.service.imports import box_counts
from dealerassist.web.actions import ACTIONS
from tests.reports.office import Office
from tests.support.room import TABLE, code

API, DEALER = "/api/v1", 2  # the id of badge 101
BOX = f"/tables/{TABLE}/boxes/2/counts"
RULES_FORM = {"game": "pai-gow-tiles", "min": "20", "max": "100", "chip": "1", "player_from": "0", "player_fee": "1"}
ROOM_FORM = {
    "name": "Mine",
    "time_zone": "UTC",
    "jurisdiction": "other",
    "day_starts": "06:00",
    "date_order": "month-first",
    "shifts": "Day 06:00",
}


@dataclass
class Edit:
    """One action, as a REST request and as a form; someone else's change; and what the refusal says of that."""

    badge: str
    read: str
    write: str
    body: dict
    page: str
    form_at: str
    form: dict
    meanwhile: tuple
    says: str


SWITCH_OFF = "901", f"PATCH /staff/{DEALER}", {"active": False}
EDITS = {
    "change_staff": Edit(
        "901",
        f"/staff/{DEALER}",
        f"PATCH /staff/{DEALER}",
        {"name": "Mine", "active": True},
        f"/setup/staff/{DEALER}",
        f"?person={DEALER}",
        {"name": "Mine", "active": "on"},
        SWITCH_OFF,
        "signing in is now switched off",
    ),
    "reset_secrets": Edit(
        "901",
        f"/staff/{DEALER}",
        f"POST /staff/{DEALER}/secrets",
        {},
        f"/setup/staff/{DEALER}",
        f"?person={DEALER}",
        {},
        ("101", "PUT /sessions/current/pin", {"pin": "1111", "new_pin": "582039"}),
        "the PIN has changed",
    ),
    "change_room": Edit(
        "901",
        "/room",
        "PATCH /room",
        {"name": "Mine"},
        "/setup",
        "",
        ROOM_FORM,
        ("901", "PATCH /room", {"day_starts": "05:00", "date_order": "month-first"}),
        "the start of the gaming day is now 05:00",
    ),
    "change_rules": Edit(
        "901",
        f"/tables/{TABLE}/rules",
        f"PATCH /tables/{TABLE}/rules",
        {"title": "Mine"},
        f"/setup/rules?table={TABLE}",
        f"?table={TABLE}",
        RULES_FORM,
        ("901", f"PATCH /tables/{TABLE}/rules", {"fees": {"player": [{"from": 0, "fee": 300}]}}),
        "each wager's fee is now $3",
    ),
    "change_fee_schedule": Edit(
        "901",
        "/fee-schedules/1",
        "PATCH /fee-schedules/1",
        {"name": "Mine"},
        "/setup/fees/1",
        "?schedule=1",
        {"name": "Mine", "player_from": "0", "player_fee": "1"},
        ("901", f"PATCH /tables/{TABLE}/rules", {"fee_schedule": 1}),
        "its use is now by tables 1, 3, 5 and 9",
    ),
    "put_tables_on_schedule": Edit(
        "901",
        "/fee-schedules/1/tables",
        "POST /fee-schedules/1/tables",
        {"tables": [TABLE]},
        "/setup/fees/1",
        "?schedule=1",
        {"tables": TABLE},
        ("901", f"PATCH /tables/{TABLE}/rules", {"fees": {}}),
        "what the tables charge has changed",
    ),
    "retire_fee_schedule": Edit(
        "901",
        "/fee-schedules/3",
        "DELETE /fee-schedules/3",
        {},
        "/setup/fees/3",
        "?schedule=3",
        {},
        ("901", "PATCH /fee-schedules/3", {"approval": "NEW-1"}),
        "its approval is now NEW-1",
    ),
    "identify_patron": Edit(
        "201",
        "/patrons/5",
        "PATCH /patrons/5",
        {"name": "Mine"},
        "/floor/patrons/5",
        "?patron=5",
        {"name": "Mine"},
        ("202", "PATCH /patrons/5", {"is_staff": True}),
        "“works for the room” is now yes",
    ),
    "bar_patron": Edit(
        "201",
        "/patrons/5",
        "PUT /patrons/5/bar",
        {"barred": True, "reason": "Mine"},
        "/floor/patrons/5",
        "?patron=5",
        {"barred": "yes", "reason": "Mine"},
        ("202", "PATCH /patrons/5", {"name": "Someone Else"}),
        "the name is now Someone Else",
    ),
    "count_box": Edit(
        "301",
        BOX,
        f"POST {BOX}",
        {"amount": 500, "counters": "Mine"},
        "/reports/drop",
        f"?table={TABLE}&placed=2",
        {"amount": "5", "counters": "Mine"},
        ("301", f"POST {BOX}", {"amount": 400, "counters": "Ann"}),
        "its count is now $4, by Ann",
    ),
}


@pytest.fixture
def office(room):
    office = Office(room)
    office.floor("swap-box", box="B", tray=0)
    return office


def send(office, badge, request_line, body, if_match=None):
    method, path = request_line.split()
    headers = {} if if_match is None else {"If-Match": if_match}
    return office.client(badge).open(method, API + path, json=body, headers=headers)


def changes_in(room):
    return [entry for entry in room.entries() if not entry.type.startswith(("login.", "command.", "export."))]


def test_every_action_that_replaces_something_takes_a_version_and_says_so_in_the_document(lite_room):
    edits = {name for name, action in ACTIONS.items() if action.edits}
    assert edits == {
        *EDITS,
        "resolve_difference",
        "resolve_differences",
        "lift_lock_out",
        "correct_round",
        "void_round",
        "add_section",
        "change_section",
        "remove_section",
        "change_limits",
        "offer_bets",
        "correct_excluded",
    }
    proved_by_the_current_one = {"change_pin", "change_password"}
    replacing = {name for name, action in ACTIONS.items() if action.where.startswith(("PUT", "PATCH"))}
    assert replacing - edits == proved_by_the_current_one
    paths = Office(lite_room).client().get(f"{API}/openapi.json").json["paths"].values()
    operations = [each for path in paths for method, each in path.items() if method != "parameters"]
    documented = {
        each["operationId"]
        for each in operations
        if "412" in each["responses"] and "If-Match" in [parameter["name"] for parameter in each["parameters"]]
    }
    assert documented == {*edits, "import_counts", "load_game"}


@pytest.mark.parametrize("name", EDITS)
def test_a_form_that_was_opened_earlier_is_refused_with_what_changed(office, name):
    edit = EDITS[name]
    person, path = office.client(edit.badge), f"/do/{name}{edit.form_at}"
    seen = person.seen(edit.page, f"/do/{name}")
    assert send(office, *edit.meanwhile).status_code < 300
    before = changes_in(office.room)
    stale = person.send_form(path, **edit.form, seen=seen)
    assert (stale.status_code, stale.json["code"]) == (412, "stale-edit")
    assert edit.says in stale.json["detail"]
    assert person.send_form(path, **edit.form).json["code"] == "page-expired"
    assert changes_in(office.room) == before
    assert person.send_form(path, **edit.form, seen=person.seen(edit.page, f"/do/{name}")).status_code == 200


@pytest.mark.parametrize("name", EDITS)
def test_a_rest_edit_takes_if_match(office, name):
    edit = EDITS[name]
    old = office.client(edit.badge).get(API + edit.read).headers["ETag"]
    assert send(office, *edit.meanwhile).status_code < 300  # which sends none, as a released program does
    assert send(office, edit.badge, edit.write, edit.body, old).status_code == 412
    new = office.client(edit.badge).get(API + edit.read).headers["ETag"]
    assert send(office, edit.badge, edit.write, edit.body, new).status_code < 300


@pytest.mark.parametrize(
    ("header", "status"), [("*", 200), ("W/{}", 200), ('"other", {}', 200), ('"other"', 412), ("", 412), ('"', 412)]
)
def test_if_match_is_read_as_http_has_it(lite_room, header, status):
    office = Office(lite_room)
    etag = office.client("901").get(f"{API}/staff").json["items"][DEALER - 1]["etag"]
    assert send(office, *SWITCH_OFF, header.format(etag)).status_code == status


def test_a_repeat_of_an_edit_gets_its_first_reply_and_not_a_412(lite_room):
    admin = Office(lite_room).client("901")
    headers = {"If-Match": admin.get(f"{API}/room").headers["ETag"], "Idempotency-Key": "one"}
    assert [admin.open("PATCH", f"{API}/room", headers, json={"name": "A"}).status_code for _ in "12"] == [200, 200]


def test_edits_of_different_fields_at_the_same_moment_all_stand(office):
    admin, rules = office.room.token("901").token, f"/tables/{TABLE}/rules"
    edits = [(f"/staff/{DEALER}", body) for body in ({"name": "New"}, {"active": False}, {"badge": "109"})]
    edits += [(rules, body) for body in ({"title": "New"}, {"options": {"bank_use": "net"}}, {"fees": {}})]

    def patch(edit):
        headers = {"Authorization": f"Bearer {admin}"}
        return office.app.test_client().patch(API + edit[0], json=edit[1], headers=headers).status_code

    office.client()  # which makes the app before the threads do
    with ThreadPoolExecutor(len(edits)) as pool:
        assert set(pool.map(patch, edits)) == {200}
    person, table = office.room.record("109"), office.room.table().rules
    assert (person.name, person.active) == ("New", False)
    assert (table.title, table.options["bank_use"], table.fees.player) == ("New", "net", ())


def test_a_resolution_is_not_overwritten_unseen(office):
    office.room.dealer().short_bank_round()
    office.correct(1, Changes(hands={3: "push"}))
    person, page = office.client("201"), f"/floor/tables/{TABLE}/rounds/1"
    difference = person.get(f"{API}/tables/{TABLE}/rounds/1").json["differences"][0]
    seen, where = person.seen(page, "resolve_differences"), f"PUT /corrections/{difference['correction']}/resolution"
    body = {"who": difference["who"], "resolution": "recovered"}
    assert send(office, "202", where, body, difference["etag"]).status_code == 200
    body["resolution"] = "written-off"
    assert send(office, "201", where, body, difference["etag"]).status_code == 412
    assert "it is now settled in chips" in send(office, "201", where, body, difference["etag"]).json["detail"]
    box = {f"settled-{difference['correction']}-{difference['party']}": "written-off"}
    stale = person.send_form(f"/do/resolve_differences?table={TABLE}&round=1", **box, seen=seen)
    assert stale.json["code"] == "stale-edit"


def test_a_what_if_that_was_opened_before_a_correction_cannot_be_signed_until_that_is_seen(office):
    office.room.dealer().short_bank_round()
    page = f"/floor/tables/{TABLE}/rounds/1/what-if?hand-2=push&latest={office.room.entries('round.settled')[0].seq}"
    assert "Their PIN" in office.client("201").get(page).text
    office.correct(1, Changes(hands={3: "push"}))
    stale = office.client("201").get(page).text
    assert ("Their PIN" in stale, "(The camera): " in stale, 'value="push"' in stale) == (False, True, True)


def test_lifting_a_lock_out_does_not_lift_a_later_one_unseen(lite_room):
    admin, tablet = Office(lite_room).client("901"), lite_room.tablet()
    for _ in range(MAX_WRONG_TRIES):
        code(sign_in.with_pin, lite_room.service, "101", "0001", tablet)
    seen, path = admin.seen("/setup/staff", "lift_lock_out"), f"/staff/{DEALER}/lock-outs"
    code(sign_in.with_pin, lite_room.service, "101", "0001", lite_room.tablet())
    assert (
        "the tablet Test tablet, the tablet Test tablet"
        in admin.send_form(f"/do/lift_lock_out?person={DEALER}", seen=seen).json["detail"]
    )
    assert admin.open("DELETE", API + path, {"If-Match": admin.get(API + path).headers["ETag"]}).status_code == 200


@pytest.mark.parametrize(
    ("name", "form", "meanwhile", "says"),
    [
        ("decide", {"decision": "Mine"}, [("decide", {"decision": "No"}), ("hold", {"complaint": "B"})], "is now “B”"),
        ("answer-call", {}, [("call-floor", {"approval": True, "note": "B"})], "is now for an approval B"),
        ("rule-hand", {"seat": "2", "call": "dead"}, [("rule-hand", {"seat": 2, "call": "foul"})], "seat 2 foul"),
        ("swap-box", {"box": "C", "tray": "0"}, [("swap-box", {"box": "B", "tray": 0})], "the drop box is now B"),
    ],
)
def test_a_form_of_the_floors_is_not_taken_for_a_later_state_of_the_table(lite_room, name, form, meanwhile, says):
    office, dealer = Office(lite_room), lite_room.dealer().to_the_dice()
    dealer.do("call-floor")
    if name == "decide":
        dealer.do("hold", complaint="A")
    person, path = office.client("201"), f"/do/tables/{TABLE}/{name}"
    seen, form = person.seen(f"/floor/tables/{TABLE}/desk", path), form | {"second_badge": "202", "second_pin": "4444"}
    for command, body in meanwhile:
        office.floor(command, **body)
    assert says in person.send_form(path, **form, seen=seen).json["detail"]
    assert person.send_form(path, **form, seen=person.seen(f"/floor/tables/{TABLE}/desk", path)).status_code == 200


def test_the_dealers_taps_do_not_make_the_floors_form_stale(lite_room):
    dealer, person = lite_room.dealer().to_the_dice(), Office(lite_room).client("201")
    seen = person.seen(f"/floor/tables/{TABLE}/desk", "waive")
    dealer.do("dice", total=9)
    waiver = {"seat": "2", "reason": sample.WAIVERS[0], "seen": seen}
    assert person.send_form(f"/do/tables/{TABLE}/waive", **waiver).status_code == 200


def test_an_import_of_counts_replaces_none_that_its_preview_did_not_show(office):
    person, file = office.client(), f"Box,Count,Counters\n{TABLE}-A,5,Bo\n"
    etag = person.post(f"{API}/counts/import?preview=1", data=file).json["etag"]
    with office.room.database.read() as conn:
        _, read_earlier = box_counts.preview(conn, [(2, (f"{TABLE}-A", "5", "Bo", "", "", "", ""))])
    counts.record(office.service, None, [replace(read_earlier[0], amount=400)])
    assert code(counts.record, office.service, None, read_earlier) == "stale-edit"
    assert (
        "$4 at table"
        in person.post("/do/import/counts", data=file, headers={"If-Match": etag, "X-Requested-With": "fetch"}).json[
            "detail"
        ]
    )
    assert person.post(f"{API}/counts/import", data=file).status_code == 200


def test_a_game_file_replaces_none_that_its_preview_did_not_show(lite_room):
    admin, path = Office(lite_room).client("901"), f"{API}/games?name=ours"
    mine, theirs = (game_file.shipped_file(game) for game in ("holdem", "baseball"))
    etag = admin.post(f"{path}&preview=1", data=mine).json["etag"]
    assert admin.post(path, data=theirs).status_code == 200
    assert admin.post(path, data=mine, headers={"If-Match": etag}).status_code == 412
    assert "It replaces the file" in admin.post(f"{path}&preview=1", data=mine).json["message"]
