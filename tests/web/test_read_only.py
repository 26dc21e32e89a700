"""The read-only role reads all that compliance can, and changes nothing."""

import pytest

from dealerassist.room import alarm_messages
from dealerassist.service import alarms, checkpoints, staff
from dealerassist.service.auth.credentials import Secrets
from dealerassist.web.actions import ACTIONS
from tests.support.client import Client, app_for
from tests.support.evidence import Forger
from tests.support.room import TABLE
from tests.web.test_routes import filled

BADGE, PASSWORD = "401", "a long enough password"
# These are of their own login, or only work something out. Every other route that is not a GET must refuse them.
HARMLESS = {
    *("POST /login", "POST /logout", "POST /enrol", "POST /pin", "POST /api/v1/sessions", "POST /api/v1/enrolments"),
    *("DELETE /api/v1/sessions/current", "PUT /api/v1/sessions/current/pin", "PUT /api/v1/sessions/current/password"),
    *("POST /api/v1/rulings", "POST /api/v1/tables/<table>/rounds/<int:round>/what-if", "POST /api/v1/alarms"),
    *("POST /language", "PUT /api/v1/sessions/current/language"),
    *("POST /first-round", "POST /practice/<table>/drills/<drill>"),
    "POST /do/<name>",  # and then as its REST route
}
# The log says who signed in, what they exported, and what they were refused.
OF_THEIR_VISIT = {"login.started", "login.ended", "login.failed", "export.made", "command.refused"}
# In a sample room anyone may ask for a first round, signed in or not, and it enrols their browser.
OF_A_FIRST_ROUND = {"tablet.added", "tablet.enrolled"}


@pytest.fixture
def watched(lite_room):
    """With a closed round, and an alarm that is waiting."""
    staff.add(lite_room.service, None, BADGE, "Surveillance", "read-only", Secrets(password=PASSWORD), origin="own")
    lite_room.dealer().short_bank_round()
    with lite_room.service.transaction(None, "signed-in") as tx:
        alarms.raise_alarm(tx, "clock", [alarm_messages.HELD_ON_A_DEVICE()])
    return lite_room


def routes(app):
    return [(method, rule.rule) for rule in app.url_map.iter_rules() for method in rule.methods - {"HEAD", "OPTIONS"}]


def is_forbidden(app, room, badge, method, path):
    client = Client(app, room.token(badge).token)
    response = client.open(method, path, json={}, headers={"X-Requested-With": "fetch"})
    assert response.status_code < 500, path
    return response.is_json and response.json.get("code") == "forbidden"


def test_every_route_and_form_that_changes_anything_refuses_it(watched):
    app, before, table = app_for(watched), len(watched.entries()), watched.table()
    reached = {
        f"{method} {rule}"
        for method, rule in routes(app)
        if not is_forbidden(app, watched, BADGE, method, filled(rule))
    }
    assert {route for route in reached if not route.startswith("GET ")} == HARMLESS
    forms = {name for name in ACTIONS if not is_forbidden(app, watched, BADGE, "POST", f"/do/{name}")}
    assert forms == {"change_pin", "change_password", "check_checkpoint"}
    assert {entry.type for entry in watched.entries()[before:]} <= OF_THEIR_VISIT | OF_A_FIRST_ROUND
    assert watched.table() == table


def test_it_reads_whatever_compliance_reads(watched):
    app = app_for(watched)
    for path in (filled(rule) for method, rule in routes(app) if method == "GET"):
        assert is_forbidden(app, watched, BADGE, "GET", path) == is_forbidden(app, watched, "301", "GET", path), path


def test_its_pages_offer_no_form_that_changes_anything(watched):
    client = Client(app_for(watched))
    assert client.post("/login", data={"badge": BADGE, "password": PASSWORD}).location == "/"
    table = f"/floor/tables/{TABLE}"
    for path in (
        *("/floor", "/floor/patrons", "/floor/patrons/1", "/floor/incidents?deck=SET-9", "/proof", "/reports/drop"),
        *(table, f"{table}/rounds/1", f"{table}/rounds/1/what-if?void=1"),
    ):
        page = client.get(path)
        assert (page.status_code, "/do/" in page.text) == (200, False), path


def test_a_checkpoint_that_it_holds_still_raises_the_alarm_if_the_log_contradicts_it(watched):
    checkpoints.sign(watched.service)
    forger = Forger(watched)
    other = forger.rewrite({3: forger.entry(3) | {"at": "2020-01-01T00:00:00.000Z"}}).checkpoint.note
    before = len(watched.entries("alarm.raised"))
    client = Client(app_for(watched), watched.token(BADGE).token)
    assert client.post("/api/v1/alarms", {"checkpoint": other}).json["contradicted"]
    assert len(watched.entries("alarm.raised")) == before + 1
