"""The files in deploy/, with real nginx and gunicorn."""

import http.client
import json
import os
import re
import signal
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from prometheus_client.parser import text_string_to_metric_families

from dealerassist.service import verifying
from tests.deploy.parts import ask, nginx, serve_as_the_unit_does
from tests.support import machine
from tests.support.room import TABLE
from tests.test_docs import blocks

pytestmark = pytest.mark.slow


def test_a_round_through_nginx_over_tls_with_secure_cookies_and_the_right_address(lite_room, tmp_path):
    env = machine.environment(lite_room.database.folder)
    with machine.Server(env, *serve_as_the_unit_does()) as server, nginx(tmp_path, server.port) as port:
        url, script = f"https://127.0.0.1:{port}", "\n".join(blocks("api", "bash"))
        env |= {"URL": url, "TOKEN": lite_room.token("102").token, "CURL_CA_BUNDLE": str(tmp_path / "chain.pem")}
        subprocess.run(["bash", "-ec", script], env=env, check=True)

        def tablet():
            trust = ssl.create_default_context(cafile=tmp_path / "chain.pem")
            return http.client.HTTPSConnection("127.0.0.1", port, source_address=("127.0.0.7", 0), context=trust)

        form, page = ask(tablet(), "/login?card=1001")
        sent = {"Cookie": form.headers["Set-Cookie"].split(";")[0], "Referer": url, "X_Forwarded_For": "192.0.2.1"}
        fields = {"csrf_token": re.search(r'name="csrf_token" value="(.+?)"', page)[1], "badge": "301"}
        for password in ("wrong", "sample-compliance"):
            body = urlencode(fields | {"password": password})
            answer, _ = ask(tablet(), "/login", body, Content_Type="application/x-www-form-urlencoded", **sent)
        ask(tablet(), "/readyz")
        server.errors.seek(0)
        ours = server.errors.read()

    assert lite_room.entries("round.settled")[0].data["ruling"]["banks"] == [{"net": -2000}]
    assert lite_room.entries("login.failed")[0].data["source"]["address"] == "127.0.0.7"
    cookies = form.headers.get_all("Set-Cookie") + answer.headers.get_all("Set-Cookie")
    assert any(cookie.startswith("dealerassist_login=") for cookie in cookies)
    assert all("Secure" in cookie and "HttpOnly" in cookie for cookie in cookies)
    assert "max-age" in answer.headers["Strict-Transport-Security"]
    theirs = (tmp_path / "dealerassist.log").read_text()
    for log in (ours, theirs):
        [line] = [x for x in map(json.loads, log.splitlines()) if x.get("request_id") == form.headers["X-Request-ID"]]
        assert (line["path"], line["client"], line["status"]) == ("/login", "127.0.0.7", 200)
        assert not re.search("card=|sample-compliance", log)


@pytest.mark.parametrize("how", ["reload", "restart"])
def test_a_restart_drops_no_command(lite_room, how):
    token, stop = lite_room.token("101"), threading.Event()
    version, done = lite_room.dealer(actor=token.actor).table.version, []

    def tap_without_ever_trying_again():
        while not stop.is_set():
            name, body = ("leave", {}) if len(done) % 2 else ("sit", {"patron": 1})
            response, text = ask(
                http.client.HTTPConnection(*held.getsockname(), timeout=60),
                f"/api/v1/tables/{TABLE}/commands/{name}",
                json.dumps(body | {"seat": 1, "version": version + len(done)}),
                Authorization=f"Bearer {token.token}",
                Idempotency_Key=uuid4().hex,
            )
            assert response.status == 200, text
            done.append(name)

    def start():
        as_systemd = ["bash", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "-", *machine.COMMAND]
        env = machine.environment(lite_room.database.folder)
        return subprocess.Popen([*as_systemd, *serve_as_the_unit_does()], env=env, stdin=held, start_new_session=True)

    def taps_go_on():
        enough = len(done) + 40
        while len(done) < enough and not tapping.done():
            time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as held, ThreadPoolExecutor(1) as pool:
        server, tapping = start(), pool.submit(tap_without_ever_trying_again)
        try:
            for _ in range(2):
                taps_go_on()
                server.send_signal(signal.SIGHUP if how == "reload" else signal.SIGTERM)
                if how == "restart":
                    assert server.wait() == 0
                    server = start()
            taps_go_on()
            stop.set()
            tapping.result()
        finally:
            stop.set()
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()
    assert len(lite_room.entries("player.sat", "player.left")) == len(done)
    assert verifying.verify(lite_room.service).tree.size == len(lite_room.entries())


def test_metrics_add_up_every_worker_and_readiness_follows_the_schema(room, url):
    token = f"Bearer {room.token('301').token}"
    with machine.Server(machine.environment(room.database.folder, url)) as server:

        def get(path, **headers):
            return ask(http.client.HTTPConnection("127.0.0.1", server.port), path, **headers)

        with ThreadPoolExecutor(8) as pool:
            assert {response.status for response, _ in pool.map(get, ["/readyz"] * 40)} == {200}
        assert get("/api/v1/metrics")[0].status == 401
        families = text_string_to_metric_families(get("/api/v1/metrics", Authorization=token)[1])
        found = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
        assert [found["dealerassist_request_seconds_count", status, "other"] for status in ("2xx", "4xx")] == [40, 1]
        assert (found["dealerassist_log_entries",], found["dealerassist_alarms",]) == (len(room.entries()), 0)

        with room.database.write() as conn:
            conn.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        time.sleep(1.1)
        assert (get("/readyz")[0].status, get("/healthz")[0].status) == (503, 200)
