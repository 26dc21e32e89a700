"""A table's approval, from set-up to the reports."""

import pytest
from click.testing import CliRunner

from dealerassist.cli.tables import table as table_command
from dealerassist.reports import exports
from dealerassist.reports.patterns import patterns
from dealerassist.service import patrons, verifying
from tests.reports.office import Office, play, settle
from tests.support.client import Client, app_for
from tests.support.room import TABLE

RULES = f"/api/v1/tables/{TABLE}/rules"
RESUME = {"all_decline": "resume"}
PAUSE = {"all_decline": "pause"}


def admin_of(room):
    return Client(app_for(room), room.token("901").token)


def change(admin, path=RULES, **body):
    return admin.open("PATCH", path, json=body)


@pytest.mark.parametrize("blank", [None, "", " "])
def test_an_approval_is_kept_until_cleared_and_a_resuming_table_cannot_lose_it(lite_room, blank):
    admin = admin_of(lite_room)
    assert "no approval" in change(admin, options=RESUME).json["detail"]
    assert change(admin, options=RESUME, approval="TEST-1").status_code == 200
    assert change(admin, title="Tiles").status_code == 200
    assert admin.get(RULES).json["approval"] == "TEST-1"
    assert change(admin, approval=blank).json["code"] == "not-lawful"
    assert change(admin, approval=blank, options=PAUSE).status_code == 200
    assert admin.get(RULES).json["approval"] is None


def test_one_games_approval_does_not_cover_another_game(lite_room):
    admin = admin_of(lite_room)
    new = {"id": "N", "game": "pai-gow-tiles", "limits": {"min": 500, "chip": 100}, "options": RESUME}
    assert admin.post("/api/v1/tables", new | {"approval": "TEST-1"}).status_code == 201
    assert change(admin, "/api/v1/tables/N/rules", game="super-pan-nine", options=RESUME).json["code"] == "not-lawful"
    assert "takes no approval" in change(admin, "/api/v1/tables/11/rules", approval="TEST-1").json["detail"]


def test_a_room_moves_to_california_only_once_no_round_can_resume_without_an_approval(lite_room):
    admin = admin_of(lite_room)
    lite_room.move_out_of_california()
    change(admin, options=RESUME)
    assert f"Change table {TABLE} first" in change(admin, "/api/v1/room", jurisdiction="california").json["detail"]
    dealer = lite_room.dealer().to_the_dice()
    change(admin, approval="TEST-1")
    assert "let it close first" in change(admin, "/api/v1/room", jurisdiction="california").json["detail"]
    dealer.do("misdeal", reason="dice")
    assert change(admin, "/api/v1/room", jurisdiction="california").status_code == 200


def test_the_admins_form_gives_shows_and_clears_an_approval(lite_room):
    admin = admin_of(lite_room)
    page = f"/setup/rules?table={TABLE}"

    def save(**boxes):
        usual = {"game": "pai-gow-tiles", "min": "10", "max": "100", "chip": "1"}
        answer = admin.send_form(f"/do/change_rules?table={TABLE}", seen=admin.seen(page, "rules"), **usual, **boxes)
        assert answer.status_code == 200, answer.text
        return lite_room.table().rules.approval

    assert save(approval=" TEST-1 ", all_decline="resume") == "TEST-1"
    assert 'value="TEST-1"' in admin.get(page).text
    assert save(approval="", all_decline="pause") is None


def test_the_command_line_gives_keeps_and_clears_an_approval(lite_room):
    def set_rules(*arguments):
        env = {"DEALERASSIST_DATA": str(lite_room.database.folder), "DEALERASSIST_DATABASE_URL": None}
        CliRunner().invoke(table_command, ["set", TABLE, *arguments], env=env, catch_exceptions=False)
        return lite_room.table().rules.approval

    assert set_rules("--approval", "TEST-1", "--set", "all_decline=resume") == "TEST-1"
    assert set_rules("--title", "Tiles") == "TEST-1"
    assert set_rules("--approval", "none", "--set", "all_decline=pause") is None
    assert set_rules("--approval", "TEST-2") == "TEST-2"
    assert set_rules("--approval", "") is None


def test_reports_count_by_company_and_show_each_new_turn_with_the_approval_of_its_time(room):
    admin = admin_of(room)
    first = patrons.add(room.service, None, name="Test A", company="Test Co.", badge="A").id
    relief = patrons.add(room.service, None, name="Test B", company="TESTCO.", badge="B").id
    change(admin, options=RESUME, approval="TEST-1")
    dealer = room.dealer()
    for seat, patron in enumerate([first, 2, 3], 1):
        dealer.do("sit", seat=seat, patron=patron)
    play(dealer, banker=1)
    dealer.do("leave", seat=1)
    dealer.do("sit", seat=1, patron=relief)
    play(dealer, banker=1)
    dealer.do("repeat", all_declined=True)
    change(admin, approval="TEST-2")
    settle(dealer, banker=1)
    play(dealer, banker=1)
    dealer.do("repeat", all_declined=True)

    rows = Office(room).rows("rotation", "Hand", "Note", "Breach")
    assert [row for row in rows if row[0]] == [
        (1, "Test Co., badge A", ""),
        (2, "TESTCO., badge B", ""),
        (1, "TESTCO., badge B; goes on after all declined, under approval TEST-1", ""),
        (2, "TESTCO., badge B", ""),
        (1, "TESTCO., badge B; goes on after all declined, under approval TEST-2", ""),
    ]
    with room.database.read() as conn:
        scope = exports.scope_of(conn)
        (table,) = patterns(conn, scope.first, scope.last).tables
    assert [(share.banker, share.hands) for share in table.bankers] == [("Test Co. (third party)", 4)]
    assert verifying.verify(room.service).tree.size == len(room.entries())
