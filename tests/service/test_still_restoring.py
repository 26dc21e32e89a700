"""A room whose history has not come yet deals as usual, and gives no answer that is short."""

import re
from contextlib import closing

import pytest

from dealerassist.demo import simulation
from dealerassist.reports.exports import REPORTS
from dealerassist.service import backup, checkpoints, old_days, upkeep, verifying
from dealerassist.store import log, partial_room, upgrading
from dealerassist.store.projections import today
from tests.support.backups import Backups, play_days, use_small_parts
from tests.support.client import Client, app_for
from tests.support.evidence import SECOND, FloorOffice
from tests.support.paper import Floor
from tests.support.room import BADGES, TABLE, code
from tests.web.test_routes import ALLOWED, filled

pytestmark = pytest.mark.slow
METRICS = "/api/v1/metrics"  # which says how much is still to come
NEW_EACH_TIME = re.compile(rb'[\w-]{40,}\.[\w-]{6}\.[\w-]{27}|name="key" value=".*?"')  # CSRF tokens, and forms' keys


@pytest.fixture
def backups(lite_room, tmp_path, monkeypatch):
    use_small_parts(monkeypatch)
    lite_room.dealer().short_bank_round()
    play_days(lite_room, 4, rounds=4)
    simulation.simulate(lite_room.service, 10, seed=9, among=["1"])
    with closing(Backups(lite_room, tmp_path)) as backups:
        yield backups


@pytest.fixture(params=["folder", "file"])
def path(request, backups):
    return backups.of_kind(request.param)


@pytest.fixture
def opened(url, backups, path):
    room = backups.opened(url, path=path)
    with room.database.read() as conn:
        assert partial_room.first(conn) > 0
    return room


def test_it_does_a_days_work_and_then_verifies(opened, backups, path):
    room = opened
    session = room.sign_in("101", room.tablet())
    dealer, tablet = room.dealer(actor=session.actor), Client(app_for(room), session.token)

    def tap(name, **body):
        dealer.do(name, **body)
        assert tablet.get(f"/tables/{TABLE}/screen").status_code == 200, name

    for seat in (1, 2, 3):
        tap("leave", seat=seat)
    dealer.short_bank_round()
    tap("swap-box", box="B-2", tray=500_000, **SECOND)
    with room.database.read() as conn:
        first_day = today(conn).date
    assert FloorOffice(room).next_day() > first_day
    simulation.simulate(room.service, 4, seed=10, among=["1", "3"])
    assert "round" in Floor(room).enter("1")
    assert Floor(room).enter("2")["code"] == "still-restoring"  # its state is worked out from its first entry
    room.clock.advance(minutes=2)
    upkeep.tick(room.service)
    with room.database.read() as conn:
        assert conn.execute(checkpoints.LATEST).one().size > log.head(conn).size - 5
    for table in (TABLE, "1", "3"):
        token = room.token("102")
        room.dealer(table=table, actor=token.actor)
        assert Client(app_for(room), token.token).get(f"/tables/{table}").status_code == 200
    for action in (verifying.verify, verifying.rebuild, old_days.seal_now):
        assert code(action, room.service) == "still-restoring"
    assert code(backup.back_up, room.service, backups.scratch / "early") == "still-restoring"
    assert code(upgrading.upgrade, room.database, upgrading.Steps()) == "still-restoring"

    backups.finish(room, path=path)
    assert verifying.verify(room.service).notes[0] == "Every derived table is what the log gives."


def addresses(room, rule):
    """Of an old round and a new one, at a table that has played lately and at one that has not."""
    with room.database.read() as conn:
        size = log.head(conn).size
    latest = str(room.table("1").number - 1)
    at_table_1 = rule.replace("<table>", "1")
    rules = {rule, at_table_1, re.sub(r"<(int:round|round:\w+)>", latest, at_table_1)}
    if "reports/<name>" in rule:
        rules = {rule.replace("<name>", name) for name in REPORTS}
    queries = {
        "/search": ["?table=1", "?patron=1"],
        "/entries": ["?limit=5", "?table=1"],
        "/decks": ["?deck=A"],
        "/incidents": ["?deck=A"],
        "/rounds": ["?limit=1"],
        "/inclusion": [f"?seq={seq}&size={size}" for seq in (1, size - 1)],
        "/consistency": [f"?old={old}&size={size}" for old in (1, size - 1)],
    }.get(rule[rule.rindex("/") :], [])
    return [filled(each) + query for each in sorted(rules) for query in ("", *queries)]


@pytest.mark.parametrize("days", [-30, -2, 2, 30])
def test_it_deals_whatever_the_new_machines_clock_says(opened, backups, path, days):
    opened.service.clock.advance(days=days)
    dealer = opened.dealer(actor=opened.sign_in("101", opened.tablet()).actor)
    dealer.do("leave", seat=1)
    assert 1 not in dealer.table.seats
    assert verifying.verify(backups.finish(opened, path=path).service)


def test_every_get_is_refused_or_gives_what_it_will_give_once_the_room_is_whole(opened, backups, path):
    room = opened
    tokens = {role: room.token(badge) for role, badge in BADGES.items()}
    for role, table in (("dealer", TABLE), ("supervisor", "1")):
        room.dealer(table=table, actor=tokens[role].actor)
    app = app_for(room)
    clients = {role: Client(app, issued.token) for role, issued in tokens.items()}

    def ask(role, address):
        with clients[role].get(address) as response:
            assert response.status_code not in (429, 500), address
            return response.status_code, NEW_EACH_TIME.sub(b"", response.data)

    early, refused = {}, set()
    for rule in (rule.rule for rule in app.url_map.iter_rules() if "GET" in rule.methods and rule.rule != METRICS):
        role = "supervisor" if "supervisor" in ALLOWED[f"GET {rule}"] else "admin"
        for address in addresses(room, rule):
            status, body = ask(role, address)
            if b"history is still being restored" in body:  # a page with filters says so beside them
                refused.add(address)
            else:
                assert status != 503, address
                early[role, address] = status, body
    assert {"/api/v1/reports/drop", f"/api/v1/tables/{TABLE}/rounds/1"} <= refused
    assert [early["supervisor", page][0] for page in ("/floor", "/tables/1", "/tables/1/screen")] == [200] * 3
    assert [ask("supervisor", page)[0] for page in ("/proof", f"/floor/tables/{TABLE}")] == [200] * 2
    assert b"old entries are still to come" in early["supervisor", "/floor"][1]
    assert ask("supervisor", METRICS)[0] == 200
    status, idle_screen = ask("dealer", f"/tables/{TABLE}/screen")
    assert (status, b"Earlier rounds are still being restored" in idle_screen) == (200, True)

    backups.finish(room, path=path)
    late = {each: ask(*each) for each in early}
    changed = [address for role, address in early if late[role, address] != early[role, address]]
    assert changed == ["/floor", "/floor/live"]  # which no longer say that entries are still to come
    assert b"being restored" not in ask("dealer", f"/tables/{TABLE}/screen")[1]
