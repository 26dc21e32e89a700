"""Every route, with every role and with no login."""

import re
from ipaddress import ip_network

import pytest

from dealerassist.service.command_schemas import COMMANDS
from dealerassist.web.actions import ACTIONS
from dealerassist.web.auth import LOGIN_COOKIE
from tests.support.client import Client, app_for
from tests.support.room import BADGES, TABLE

STAFF = set(BADGES)
ANYONE, DEALING, READING = {None, *STAFF}, {"dealer", "supervisor"}, STAFF - {"dealer"}

# Written out, and not taken from the app, so that a new route or a changed right fails here.
ALLOWED = {
    "GET /static/<path:filename>": ANYONE,
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /api/v1/metrics": READING,
    "GET /offline": ANYONE,
    "GET /worker.js": ANYONE,
    "GET /login": ANYONE,
    "POST /login": ANYONE,
    "POST /enrol": ANYONE,
    "POST /first-round": ANYONE,
    "POST /logout": STAFF,
    "GET /pin": ANYONE,
    "POST /pin": ANYONE,
    "GET /account": STAFF,
    "GET /language": STAFF,
    "POST /language": STAFF,
    "PUT /api/v1/sessions/current/language": STAFF,
    **{f"PUT /api/v1/sessions/current/{secret}": STAFF for secret in ("pin", "password")},
    "GET /api/v1/tables/<table>/rules": STAFF,
    **{f"GET /api/v1/{path}": READING for path in ("staff/<int:person>", "patrons/<int:patron>")},
    "GET /api/v1/staff/<int:person>/lock-outs": {"admin"},
    "GET /api/v1/tables/<table>/boxes/<int:placed>/counts": READING,
    "GET /": STAFF,
    **{f"GET /practice{path}": STAFF for path in ("", "/<table>", "/<table>/lesson")},
    **{
        f"GET /practice/<table>/table/<any(guided, settling, whole):level>{path}": STAFF
        for path in ("", "/<int:seed>", "/<int:seed>/screen")
    },
    **{f"GET /practice/<table>/drills/<drill>{path}": STAFF for path in ("", "/answers/<int:number>", "/progress")},
    "POST /practice/<table>/drills/<drill>": STAFF,
    **{f"{method} /practice/tests/<int:exam_id>/<int:number>": DEALING for method in ("GET", "POST")},
    **{f"POST /practice/tests/<int:exam_id>/<int:number>/{path}": DEALING for path in ("start", "give-up")},
    **{f"GET /floor/tests{path}": READING for path in ("", "/staff/<int:number>")},
    "GET /floor/tests/staff/<int:number>/<int:exam_id>/<int:attempt>": READING,
    "GET /floor/tests/new": {"supervisor"},
    **{f"GET /api/v1/{path}": READING for path in ("exams", "qualifications", "staff/<int:person>/exam-results")},
    "POST /api/v1/exams": {"supervisor"},
    "DELETE /api/v1/exams/<int:exam>": {"supervisor"},
    **{f"POST /api/v1/staff/<int:person>/qualifications{path}": {"supervisor"} for path in ("", "/removals")},
    "GET /tables": DEALING,
    "POST /tables/<table>/take": DEALING,
    "GET /tables/<table>": DEALING,
    "GET /tables/<table>/screen": DEALING,
    "POST /tables/<table>/commands/<name>": DEALING,
    "GET /tables/<table>/rule-card": STAFF,
    "GET /api/v1/tables/<table>/rule-card": STAFF,
    "GET /api/v1/house-ways": READING,
    "GET /api/v1/house-ways/download": READING,
    "POST /api/v1/house-ways": {"admin"},
    **{f"GET /floor{path}": READING for path in ("", "/live", "/search", "/patterns", "/incidents", "/patrons")},
    "GET /floor/patrons/<int:number>": READING,
    "GET /floor/tables/<table>/limits": {"supervisor"},
    "GET /api/v1/tables/<table>/limits": READING,
    "PUT /api/v1/tables/<table>/limits": {"supervisor"},
    **{f"GET /setup/sections{path}": {"admin"} for path in ("", "/new", "/<int:number>")},
    "GET /api/v1/sections": READING,
    "POST /api/v1/sections": {"admin"},
    **{f"{method} /api/v1/sections/<int:section>": {"admin"} for method in ("PATCH", "DELETE")},
    "GET /floor/sheets": {"supervisor"},
    "GET /floor/sheets/stock": {"supervisor"},
    "GET /floor/sheets/enter": READING,
    "GET /floor/sheets/<int:number>": READING,
    "GET /api/v1/sheets/<int:sheet>": READING,
    "POST /api/v1/sheets/recovered": {"supervisor"},
    "PUT /api/v1/tables/<table>/rounds/<int:round>/resolutions": {"supervisor"},
    "GET /floor/tables/<table>": STAFF,
    "GET /floor/tables/<table>/desk": DEALING,
    "GET /floor/tables/<table>/rounds/<round:number>": STAFF,
    "GET /floor/tables/<table>/rounds/<round:number>/what-if": STAFF,
    "GET /floor/tables/<table>/rounds/<round:number>/print": READING,
    **{
        f"GET /setup{path}": {"admin"}
        for path in ("", "/games", "/tables", "/rules", "/staff", "/staff/<int:number>", "/tablets")
    },
    "GET /setup/house-way.<any(csv, xlsx):form>": {"admin"},
    "POST /do/<name>": STAFF,  # and then as its REST route: see below
    "POST /do/tables/<table>/<name>": DEALING,
    "POST /do/import/staff": {"admin"},
    **{f"{method} /setup/staff/slips": {"admin"} for method in ("GET", "POST")},
    "POST /api/v1/staff/slips": {"admin"},
    **{f"POST /api/v1/tables/<table>/{path}": {"admin"} for path in ("copies", "reinstatement")},
    "DELETE /api/v1/tables/<table>": {"admin"},
    **{f"GET /setup/fees{path}": {"admin"} for path in ("", "/new", "/<int:number>")},
    **{f"GET /api/v1/fee-schedules{path}": READING for path in ("", "/<int:schedule>", "/<int:schedule>/tables")},
    **{f"POST /api/v1/fee-schedules{path}": {"admin"} for path in ("", "/<int:schedule>/tables")},
    **{f"{method} /api/v1/fee-schedules/<int:schedule>": {"admin"} for method in ("PATCH", "DELETE")},
    "GET /setup/games/<game>.toml": {"admin"},
    "GET /setup/tables/<table>/bets": {"admin"},
    "GET /api/v1/pay-tables": READING,
    "PUT /api/v1/pay-tables": {"admin"},
    **{f"GET /api/v1/{path}": STAFF for path in ("bets", "starting-points")},
    "POST /do/import/game": {"admin"},
    "POST /api/v1/games": {"admin"},
    **{f"GET /api/v1/games{path}": STAFF for path in ("", "/<game>/file")},
    "POST /api/v1/sheets/<int:sheet>/tally": {"supervisor"},
    "POST /do/import/chart": {"admin"},
    "POST /do/import/patrons": {"supervisor", "admin"},
    **{f"GET /api/v1/{path}": READING for path in ("floor", "search", "decks", "patterns", "staff")},
    **{f"GET /api/v1/{path}": {"admin"} for path in ("tablets", "logins")},
    "GET /api/v1/room": STAFF,
    "GET /api/v1/tables/<table>/rounds/<int:round>": STAFF,
    "GET /api/v1/tables/<table>/rounds/<int:round>/replay": READING,
    "POST /api/v1/tables/<table>/rounds/<int:round>/what-if": STAFF,
    "POST /api/v1/tables/<table>/rounds/<int:round>/corrections": DEALING,
    "POST /api/v1/tables/<table>/rounds/<int:round>/void": DEALING,
    "POST /api/v1/tables/<table>/rounds/<int:round>/disputes": {"supervisor"},
    "PUT /api/v1/corrections/<int:correction>/resolution": {"supervisor"},
    "POST /api/v1/defects": {"supervisor"},
    "POST /api/v1/tables/<table>/sheets": {"supervisor"},
    "POST /api/v1/sheets/<int:sheet>/round": {"supervisor"},
    "PATCH /api/v1/patrons/<int:patron>/identity": {"compliance"},
    "PUT /api/v1/patrons/<int:patron>/bar": {"supervisor", "compliance"},
    **{f"POST {path}": {"compliance"} for path in ("/api/v1/bars/import", "/do/import/bars")},
    **dict.fromkeys(("GET /api/v1/bars", "GET /floor/patrons/bars"), READING),
    "POST /api/v1/patrons/import": {"supervisor", "admin"},
    **{f"POST /api/v1/{path}": {"admin"} for path in ("tables", "tablets", "staff", "staff/import", "logins")},
    "POST /api/v1/staff/<int:person>/secrets": {"admin"},
    **{f"PATCH /api/v1/{path}": {"admin"} for path in ("room", "tables/<table>/rules", "staff/<int:person>")},
    "DELETE /api/v1/staff/<int:person>/lock-outs": {"admin"},
    "DELETE /api/v1/tablets/<int:tablet>": {"admin"},
    "DELETE /api/v1/logins/<int:login>": {"admin"},
    **{f"GET /reports{path}": READING for path in ("", "/<name>")},
    **{f"GET /proof{path}": READING for path in ("", "/evidence", "/request", "/receipt/<table>/<round:round>")},
    "GET /witness": STAFF,
    "POST /do/import/counts": {"compliance"},
    **{f"GET /api/v1/{path}": STAFF for path in ("checkpoint", "key", "proofs/inclusion", "proofs/consistency")},
    **{f"GET /api/v1/{path}": READING for path in ("alarms", "reports", "reports/<name>", "evidence")},
    "GET /api/v1/regulator-request": READING,
    "GET /api/v1/regulator-request/preview": READING,
    "GET /proof/request/preview": READING,
    "GET /api/v1/tables/<table>/rounds/<int:round>/receipt": READING,
    "POST /api/v1/alarms": STAFF,
    "POST /api/v1/alarms/<int:alarm>/acknowledgement": READING,
    "POST /api/v1/tables/<table>/boxes/<int:placed>/counts": {"compliance"},
    **{f"POST /api/v1/{path}": {"compliance"} for path in ("sign-offs", "counts/import")},
    "GET /api/v1/openapi.json": ANYONE,
    "GET /api/v1/docs": ANYONE,
    "GET /api/v1/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>": ANYONE,
    "POST /api/v1/sessions": ANYONE,
    "POST /api/v1/enrolments": ANYONE,
    "GET /api/v1/sessions/current": STAFF,
    "DELETE /api/v1/sessions/current": STAFF,
    "POST /api/v1/rulings": STAFF,
    "GET /api/v1/tables": STAFF,
    "GET /api/v1/tables/<table>": STAFF,
    "GET /api/v1/tables/<table>/rounds": STAFF,
    "GET /api/v1/tables/<table>/tray": STAFF,
    "GET /api/v1/reports/<name>/sign-offs": READING,
    "GET /api/v1/tables/<table>/rounds/<int:round>/entries": READING,
    "GET /api/v1/entries": READING,
    "GET /api/v1/head": READING,
    "GET /api/v1/patrons": READING,
    "POST /api/v1/patrons": {"supervisor", "admin"},
    "PATCH /api/v1/patrons/<int:patron>": {"supervisor", "admin"},
    **{f"POST /api/v1/tables/<table>/commands/{name}": DEALING for name in COMMANDS},
}


def filled(rule):
    examples = {"<table>": TABLE, "<name>": "undo", "<path:filename>": "base.css", "<any(csv, xlsx):form>": "csv"}
    examples["<any(guided, settling, whole):level>"] = "guided"
    return re.sub(r"<.+?>", lambda part: examples.get(part[0], "swagger-ui.css" if "any(" in part[0] else "1"), rule)


def test_every_route_is_in_the_list(lite_room):
    rules = app_for(lite_room).url_map.iter_rules()
    assert {f"{method} {rule}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}} == set(ALLOWED)


@pytest.mark.parametrize("role", [None, *BADGES])
def test_each_role_reaches_its_own_routes_and_no_others(lite_room, role):
    app, reached = app_for(lite_room), set()
    for route in ALLOWED:
        method, rule = route.split(" ", 1)
        client = Client(app, role and lite_room.token(BADGES[role]).token)
        before = lite_room.table()
        response = client.open(method, filled(rule), json={}, headers={"X-Requested-With": "fetch"})
        assert response.status_code < 500, route
        assert "script-src 'self';" in response.headers["Content-Security-Policy"]
        if response.is_json and response.json.get("code") in ("sign-in-needed", "forbidden"):
            assert (response.status_code, lite_room.table()) == (403 if role else 401, before)
        else:
            reached.add(route)
    assert reached == {route for route, roles in ALLOWED.items() if role in roles}


def test_a_page_takes_no_post_without_its_csrf_token_and_the_api_takes_no_cookie(lite_room):
    client = Client(app_for(lite_room), lite_room.token("201").token)
    size = len(lite_room.entries())
    for route in ALLOWED:
        if route.startswith("POST") and "/api/" not in route:
            assert client.post(filled(route[5:]), headers={"X-CSRFToken": ""}).status_code == 400, route
    assert client.http.get("/api/v1/entries").status_code == 401
    assert len(lite_room.entries()) == size


@pytest.mark.parametrize(
    ("wanted", "goes_to"),
    [
        ("/floor/search?before=5", "/floor/search?before=5"),
        ("//a.example", "/"),
        ("/\\a.example", "/"),
        ("https://a.example", "/"),
    ],
)
def test_signing_in_leads_back_only_to_this_site(lite_room, wanted, goes_to):
    form = {"badge": "301", "password": "sample-compliance"}
    assert Client(app_for(lite_room)).post("/login", query_string={"next": wanted}, data=form).location == goes_to


def test_behind_a_proxy_only_the_proxy_is_heard_and_cookies_are_secure(lite_room):
    client = Client(app_for(lite_room, proxies=[ip_network("127.0.0.1")]))
    assert client.get("/healthz", environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 403
    forwarded = {"X-Forwarded-For": "192.0.2.1, 192.0.2.7"}
    client.post("/login", data={"badge": "301", "password": "wrong"}, headers=forwarded)
    assert lite_room.entries("login.failed")[0].data["source"]["address"] == "192.0.2.7"
    client.post("/login", data={"badge": "301", "password": "sample-compliance"})
    cookie = client.http.get_cookie(LOGIN_COOKIE)
    assert (cookie.secure, cookie.http_only, cookie.same_site) == (True, True, "Lax")


def test_with_no_proxy_a_forwarded_address_is_not_believed(lite_room):
    client = Client(app_for(lite_room))
    client.post("/api/v1/sessions", {"badge": "301", "password": "wrong"}, headers={"X-Forwarded-For": "192.0.2.7"})
    assert lite_room.entries("login.failed")[0].data["source"]["address"] == "127.0.0.1"


@pytest.mark.parametrize("role", BADGES)
def test_a_form_is_open_to_the_same_roles_as_its_rest_route(lite_room, role):
    app = app_for(lite_room)
    for name, action in ACTIONS.items():
        client, (method, path) = Client(app, lite_room.token(BADGES[role]).token), action.where.split()
        response = client.post(f"/do/{name}", headers={"X-Requested-With": "fetch"})
        assert response.status_code == (400 if role in ALLOWED[f"{method} /api/v1{path}"] else 403), name
