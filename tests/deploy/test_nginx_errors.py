"""What nginx answers and logs when the app is down, or a request never reaches it."""

import http.client
import json
import socket
import ssl
from contextlib import closing
from typing import NamedTuple

import pytest

from dealerassist.reports.formats import spreadsheets
from dealerassist.web.problems import STATUS
from tests.deploy.parts import nginx
from tests.support import machine

CARD = "7700123456"
PATH = f"/api/v1/patrons?card={CARD}"
REFERER = f"Referer: https://room/floor/search?card={CARD}"


class Proxy(NamedTuple):
    port: int
    trust: ssl.SSLContext | None

    def connect(self):
        plain = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        return self.trust.wrap_socket(plain, server_hostname="127.0.0.1") if self.trust else plain

    def send(self, line, *headers, body=""):
        """Exactly these bytes, which http.client would refuse to send."""
        with closing(self.connect()) as conn:
            conn.sendall("\r\n".join([line, "Host: room", REFERER, *headers, "", body]).encode())
            response = http.client.HTTPResponse(conn)
            response.begin()
            return response, response.read().decode()


def secure(port, folder):
    return Proxy(port, ssl.create_default_context(cafile=folder / "chain.pem"))


@pytest.fixture
def down(tmp_path):
    """nginx, with nothing behind it. Whatever a test sends, no log may have the card number afterwards."""
    with nginx(tmp_path, machine.free_port()) as port:
        yield secure(port, tmp_path)
    assert logs_with_the_card(tmp_path) == []


def logs_with_the_card(folder):
    logs = list(folder.glob("*.log"))
    assert {log.name for log in logs} >= {"error.log", "dealerassist.log"}
    return [log.name for log in logs if CARD in log.read_text()]


def logged(folder):
    return [json.loads(line) for line in (folder / "dealerassist.log").read_text().splitlines()]


def code_of(response, text):
    problem = json.loads(text)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert problem.keys() == {"type", "title", "status", "code", "detail"}
    assert all(problem.values())
    assert response.status == problem["status"] == STATUS[problem["code"]]
    assert response.headers["Retry-After"] == ("5" if response.status == 503 else None)
    assert response.headers["Cache-Control"] == "no-store"
    return problem["code"]


REQUESTS = {
    "a read": ("unavailable", f"GET {PATH} HTTP/1.1"),
    "a command": ("unavailable", "POST /api/v1/tables/9/commands/take HTTP/1.1", "Content-Length: 0"),
    "a poll": ("unavailable", f"GET /tables/9/screen?card={CARD} HTTP/1.1", "X-Requested-With: fetch"),
    "a health check": ("unavailable", "GET /readyz HTTP/1.1"),
    "a conditional read": ("unavailable", f"GET {PATH} HTTP/1.1", "If-None-Match: *"),
    "a large body": ("too-large", f"POST {PATH} HTTP/1.1", f"Content-Length: {2 * spreadsheets.MAX_BYTES}"),
    "a long address": ("too-large", f"GET {PATH}&{'x' * 9000} HTTP/1.1"),
    "a long header": ("too-large", f"GET {PATH} HTTP/1.1", f"Cookie: {'x' * 9000}"),
    "a bad length": ("bad-request", f"POST {PATH} HTTP/1.1", "Content-Length: many"),
    "a bad address": ("bad-request", f"GET /api/%zz?card={CARD} HTTP/1.1"),
    "a bad first line": ("bad-request", f"card={CARD} HTTP/1.1"),
    "an unknown encoding": ("bad-request", f"POST {PATH} HTTP/1.1", "Transfer-Encoding: morse"),
    "an unknown version": ("bad-request", f"GET {PATH} HTTP/3.0"),
    "a method that nginx refuses": ("method-not-allowed", f"TRACE {PATH} HTTP/1.1"),
    "the error page's own address": ("not-found", "GET /.error/problem HTTP/1.1", "X-Requested-With: fetch"),
}


def test_a_program_gets_a_problem_with_a_documented_code(down):
    found = {what: code_of(*down.send(*request)) for what, (_, *request) in REQUESTS.items()}
    assert found == {what: code for what, (code, *_) in REQUESTS.items()}
    assert code_of(*down._replace(trust=None).send(f"GET {PATH} HTTP/1.1")) == "bad-request"


def test_a_person_gets_a_page_that_tries_again_only_if_that_may_help(down):
    response, page = down.send(f"GET /floor/search?card={CARD} HTTP/1.1")
    assert (response.status, response.headers["Content-Type"]) == (503, "text/html")
    assert 'http-equiv="refresh" content="2"' in page
    assert 'content="2; url=/"' in down.send("POST /tables/9/take HTTP/1.1", "Content-Length: 0")[1]
    response, page = down.send("POST /login HTTP/1.1", f"Content-Length: {2 * spreadsheets.MAX_BYTES}")
    assert (response.status, "refresh" in page) == (413, False)
    assert f"at most {spreadsheets.MAX_BYTES // 2**20} MiB" in page


def test_the_log_tells_an_app_that_is_down_from_one_that_is_stuck(tmp_path):
    upstream = machine.free_port()
    with nginx(tmp_path, upstream, {"proxy_read_timeout 15m": "proxy_read_timeout 200ms"}) as port:
        answers = [secure(port, tmp_path).send(f"POST {PATH} HTTP/1.1", "Content-Length: 0")]
        with socket.create_server(("127.0.0.1", upstream)):  # which never answers
            answers.append(secure(port, tmp_path).send(f"POST {PATH} HTTP/1.1", "Content-Length: 0"))
    assert [code_of(*answer) for answer in answers] == ["unavailable"] * 2
    lines = logged(tmp_path)
    assert [line["request_id"] for line in lines] == [response.headers["X-Request-ID"] for response, _ in answers]
    assert {(line["method"], line["path"], line["status"], line["upstream"]) for line in lines} == {
        ("POST", "/api/v1/patrons", 503, f"127.0.0.1:{upstream}")
    }
    failures = [(line["upstream_status"], line["upstream_connect_seconds"] == "-") for line in lines]
    assert failures == [("502", True), ("504", False)]
    assert logs_with_the_card(tmp_path) == []


def test_a_failure_of_nginx_itself_is_a_server_error(tmp_path):
    spool = tmp_path / "spool"
    with nginx(tmp_path, machine.free_port(), {"server_tokens off;": f"client_body_temp_path {spool};"}) as port:
        spool.rmdir()
        spool.touch()  # so that a body cannot be written there
        answer = secure(port, tmp_path).send(f"POST {PATH} HTTP/1.1", "Content-Length: 30000", body="x" * 30_000)
    assert code_of(*answer) == "server-error"
    assert logs_with_the_card(tmp_path) == []


def test_no_card_number_is_logged_by_a_default_site_or_for_a_request_cut_short(tmp_path):
    plain = machine.free_port()
    default_site = f"server {{ listen 127.0.0.1:{plain}; root {tmp_path}/nothing; }}"
    with nginx(tmp_path, machine.free_port(), other_sites=default_site) as port:
        with closing(secure(port, tmp_path).connect()) as conn:
            conn.sendall(f"GET {PATH} HTTP/1.1\r\n{REFERER}\r\n".encode())
        assert Proxy(plain, None).send(f"GET {PATH} HTTP/1.1")[0].status == 404
    assert logs_with_the_card(tmp_path) == []
    assert "nginx/" in (tmp_path / "error.log").read_text()  # its messages about itself are still there
