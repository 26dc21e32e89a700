"""Oversized and deeply nested requests, sent to a real server whose memory is capped."""

import http.client
import io
import re
import resource
import socket
import zipfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import orjson
import pytest

from dealerassist.common.fields import MAX_BYTES
from dealerassist.demo import sample
from dealerassist.reports.formats import spreadsheets
from dealerassist.store.database import Database
from tests.support import machine
from tests.support.room import TABLE, Room, quick_service

pytestmark = pytest.mark.slow

HEADROOM = 256 * 2**20  # what the worker may take, beyond what it holds at rest
COMMAND = f"/api/v1/tables/{TABLE}/commands/sit"
UPLOADS = [f"/api/v1/{path}" for path in ("staff/import", "patrons/import", "house-ways")]
ROUND = {"game": "pai-gow-tiles", "banker": {"seat": 1, "hand": "6-6 6-6 1-1 1-1"}}


class Capped:
    def __init__(self, server, room):
        self.server, self.address = server, ("127.0.0.1", server.port)
        self.tokens = {"admin": room.token("901").token, "dealer": room.token("101").token}
        assert self.send("GET", "/api/v1/room")[0] == 200
        (self.worker,) = machine.children(server.process.pid)
        held = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{self.worker}/status").read_text())[1]) * 1024
        resource.prlimit(self.worker, resource.RLIMIT_DATA, (held + HEADROOM,) * 2)

    def send(self, method, path, body=None, headers=()):
        token = self.tokens["dealer" if path == COMMAND else "admin"]
        with closing(http.client.HTTPConnection(*self.address, timeout=120)) as conn:
            sent = {"Authorization": f"Bearer {token}", "Idempotency-Key": "k", **dict(headers)}
            with suppress(ConnectionError):  # refused before it was all sent
                conn.request(method, path, body, sent)
            response = conn.getresponse()
            return response.status, response.read()

    def refusal(self, path, body, method="POST", **more):
        status, answer = self.send(method, path, body, **more)
        assert len(answer) < 20_000
        assert machine.children(self.server.process.pid) == [self.worker]
        return status, orjson.loads(answer).get("code")


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    if not hasattr(resource, "prlimit"):
        machine.missing("Capping another process's memory takes Linux")
    database = Database(tmp_path_factory.mktemp("limits") / "data")
    room = Room(quick_service(database))
    sample.create(room.service)
    with machine.Server(machine.environment(database.folder), "serve", "--workers", "1") as server:
        yield Capped(server, room)
    database.close()


def endless():
    while True:
        yield b" " * 2**16


@pytest.mark.parametrize("path", [COMMAND, "/api/v1/rulings", "/api/v1/sessions", *UPLOADS])
def test_a_body_declared_too_large_is_refused_before_any_of_it_is_sent(capped, path):
    assert capped.refusal(path, None, headers={"Content-Length": str(2**40)}) == (413, "too-large")


@pytest.mark.parametrize("path", [COMMAND, "/api/v1/sessions", *UPLOADS])
def test_a_body_with_no_end_is_refused(capped, path):
    assert capped.refusal(path, endless()) == (413, "too-large")


def test_a_body_with_no_declared_length_is_never_cut_to_fit(capped):
    fits = orjson.dumps(ROUND).ljust(MAX_BYTES)
    assert capped.send("POST", "/api/v1/rulings", iter([fits]))[0] == 200
    assert capped.refusal("/api/v1/rulings", iter([fits, b"x"])) == (413, "too-large")


def test_a_form_with_no_end_is_refused(capped):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert capped.send("POST", "/login", endless(), form)[0] in (400, 413)


def test_a_header_with_no_end_is_refused(capped):
    with socket.create_connection(capped.address, timeout=120) as conn:
        with suppress(ConnectionError):
            conn.sendall(b"GET /healthz HTTP/1.1\r\nX-Long: ")
            for chunk in endless():
                conn.sendall(chunk)
        assert conn.recv(12) == b"HTTP/1.1 431"


def test_a_client_that_never_hangs_up_holds_only_its_own_thread(capped):
    with ExitStack() as stack:
        for _ in range(12):  # gunicorn waits two seconds for each
            gone = stack.enter_context(socket.create_connection(capped.address))
            gone.sendall(b"GET /healthz HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n")
        gone.recv(1)
        other = stack.enter_context(closing(http.client.HTTPConnection(*capped.address, timeout=10)))
        for _ in range(12):
            other.request("GET", "/healthz")
            assert b"ok" in other.getresponse().read()


@pytest.mark.parametrize("depth", [200, 300, 1000, 40_000])
@pytest.mark.parametrize(("opens", "closes"), [("[", "]"), ('{"a":', "}")], ids=["lists", "objects"])
def test_deep_nesting_is_refused_wherever_it_is_put(capped, depth, opens, closes):
    places = [
        ("POST", COMMAND, "@"),
        ("POST", COMMAND, {"version": 1, "seat": 1, "patron": "@"}),
        ("POST", "/api/v1/sessions", {"badge": "@", "password": "x"}),
        ("POST", "/api/v1/rulings", ROUND | {"seats": "@"}),
        ("POST", "/api/v1/rulings", ROUND | {"game": "@"}),
        ("POST", "/api/v1/rulings", ROUND | {"options": {"gee_joon": "@"}}),
        ("POST", "/api/v1/rulings", ROUND | {"options": {"house_way": "@"}}),
        ("PATCH", f"/api/v1/tables/{TABLE}/rules", {"options": {"gee_joon": "@"}}),
    ]
    for method, path, body in places:
        nested = orjson.dumps(body).replace(b'"@"', f"{opens * depth}1{closes * depth}".encode())
        assert capped.refusal(path, nested, method) == (400, "bad-request"), (path, body)


def workbook(part, start, piece, times):
    """A true workbook, with one of its parts swollen."""
    plain, out = zipfile.ZipFile(io.BytesIO(spreadsheets.write_sheet("xlsx", ["Card", "Name"], []))), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as swollen:
        for name in plain.namelist():
            swollen.writestr(name, start + piece * times if name == f"xl/{part}.xml" else plain.read(name))
    return out.getvalue()


_XMLNS = b'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_SHEET, _ROWS = "worksheets/sheet1", b"<worksheet %s><sheetData>" % _XMLNS
_STRINGS = b"<sst %s>" % _XMLNS
_TOO_LARGE, _BAD = (413, "too-large"), (422, "bad-file")
FILES = {
    "unpacks too far": (_TOO_LARGE, lambda: workbook(_SHEET, _ROWS, b" " * 2**20, 201)),
    "too many rows": (_TOO_LARGE, lambda: b"Card,Name\n" + b"\n" * 10_000_000),
    "endless field": (_BAD, lambda: b'Card,Name\n1,"' + b"x\n" * 5_000_000),
    "entities": (_BAD, lambda: workbook(_SHEET, b'<!DOCTYPE a [<!ENTITY e "%s">]><a>' % (b"x" * 2**20), b"&e;", 9999)),
    "deep sheet": (_TOO_LARGE, lambda: workbook(_SHEET, _ROWS, b"<a>", 10_000_000)),
    "endless row": (_TOO_LARGE, lambda: workbook(_SHEET, _ROWS + b"<row>", b"<c/>", 10_000_000)),
    "endless cell": (_TOO_LARGE, lambda: workbook(_SHEET, _ROWS + b"<row><c><v>", b"1" * 2**20, 190)),
    "endless strings": (_TOO_LARGE, lambda: workbook("sharedStrings", _STRINGS, b"<si><t>ab</t></si>", 10_000_000)),
    "endless styles": (_TOO_LARGE, lambda: workbook("styles", b"<styleSheet><cellXfs>", b"<xf/>", 3_000_000)),
    "endless line": (_TOO_LARGE, lambda: b"ab," * (spreadsheets.MAX_BYTES // 3)),
}


@pytest.mark.parametrize("file", FILES)
def test_a_file_that_swells_when_it_is_read_is_refused(capped, file):
    refusal, make = FILES[file]
    assert capped.refusal("/api/v1/patrons/import", make()) == refusal
