"""The command line, run as an operator runs it."""

import json
import re
import shutil
import socket
import ssl
import stat
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from dealerassist.web.tuning import THREADS
from tests.support import machine

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.fixture
def env(tmp_path):
    return machine.environment(tmp_path / "data")


def run(env, line, exits=0, **how):
    done = subprocess.run([*machine.COMMAND, *line.split()], env=env, capture_output=True, timeout=120, **how)
    said = (done.stdout + done.stderr).decode()
    assert done.returncode == exits, said
    assert "Traceback" not in said
    return said


def ask(url, body=None, token="", **how):
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": "first"}
    with urlopen(Request(url, (body is not None and json.dumps(body).encode()) or None, headers), **how) as response:
        return json.load(response)


def test_a_real_room_goes_from_init_to_a_dealer_at_a_table(tmp_path, url):
    env = machine.environment(tmp_path / "data", url)
    assert "dealerassist init" in run(env, "serve", exits=1)
    assert not (tmp_path / "data").exists()
    password = re.search(r"Password: +(\S+)", run(env, "init"))[1]
    assert "already a room" in run(env, "init", exits=1)
    pin = re.search(r"PIN: +(\d+)", run(env, "staff add 101 --name Tester --role Dealer"))[1]
    run(env, "table add pg1 --game pai-gow-tiles --min 10 --max $1,000 --player-fee 0.50 --player-fee 100:1")
    assert "What uses a bank up: net" in run(env, "table set PG1 --set bank_use=net")
    assert "California" in run(env, "table set PG1 --set commission_bp=500", exits=1)
    assert "$0.50, $1 from $100" in run(env, "table list")
    code = run(env, "tablet add Pit").split()[-1]
    assert "real room" in run(env, "simulate --rounds 1", exits=1)

    with machine.Server(env) as server:
        api = f"{server.url}/api/v1"
        assert server.url.startswith("http://127.0.0.1:")
        assert ask(f"{api}/sessions", {"badge": "1", "password": password})["staff"]["role"] == "admin"
        tablet = ask(f"{api}/enrolments", {"code": code})["tablet"]
        assert "PIN (one-time)" in run(env, "staff list")
        token = ask(f"{api}/sessions", {"badge": "101", "pin": pin, "tablet": tablet, "new_pin": "582039"})["token"]
        assert ask(f"{api}/tables/PG1/commands/take", {}, token)["prompt"]["line"] == "Open the table"
        assert "Cannot listen" in run(env, f"serve --port {server.port}", exits=1)
        run(env, "token add 101")
        assert re.search("Tester +token .* the command line", run(env, "token list"))
        assert "too easy to guess" in run(
            env, "staff reset 101 --ask", 1, input=b"0000\n0000\n", start_new_session=True
        )
        assert "Tester, badge 101, dealer, switched off" in run(env, "staff set 101 --off")
    assert "The log holds" in run(env, "verify")
    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700
    assert stat.S_IMODE((tmp_path / "data" / "cookie.key").stat().st_mode) == 0o600


def test_serve_leaves_loopback_only_with_tls_or_a_proxy(env, tmp_path):
    run(env, "init")
    assert "in the clear" in run(env, "serve --host 0.0.0.0", exits=1)
    if not shutil.which("openssl"):
        machine.missing("openssl is not installed")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    server, trusting = (
        machine.Server(env, "serve", "--cert", cert, "--key", key),
        ssl.create_default_context(cafile=cert),
    )
    with server, urlopen(f"{server.url}/login", context=trusting) as response:
        assert "Secure" in response.headers["Set-Cookie"]
        assert response.headers["Strict-Transport-Security"]


def test_the_same_seed_plays_the_same_rounds(tmp_path):
    def played(name, seed):
        env = machine.environment(tmp_path / name)
        assert "Settled 12 rounds" in run(env, f"simulate --rounds 12 --seed {seed}")
        token = run(env, "token add 301").strip()
        with machine.Server(env) as server:
            rounds = ask(f"{server.url}/api/v1/tables/1/rounds", token=token)["items"]
        return [(round["wagered"], round["seats"]) for round in rounds]

    assert played("a", 5) == played("b", 5) != played("c", 6)


def test_rule_answers_each_line_in_order_and_goes_on_after_a_refusal(env):
    request = json.dumps({"game": "pai-gow-tiles", "banker": {"hand": "5-5, 6-4  1-4 2-2"}}).encode()
    lines = [b"\xef\xbb\xbf" + request, b"", b"\xff not text", b"[" * 600_000, request]
    answers = [json.loads(line) for line in run(env, "rule", exits=1, input=b"\r\n".join(lines)).splitlines()]
    assert [answer.get("error", {}).get("code") for answer in answers] == [None, "bad-request", "too-large", None]
    assert answers[0] == answers[3] == {"banker": {"hand": "4-6 1-4 / 5-5 2-2"}}
    assert run(env, "rule", input=request)
    assert not Path(env["DEALERASSIST_DATA"]).exists()


def test_the_demo_runs_from_a_wheel_outside_the_checkout(env, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    with machine.Server(env, "demo", cwd=tmp_path / "site") as server:  # python -m looks here first
        token = re.search(r"TOKEN=(\S+)", server.read_until("Ctrl-C"))[1]
        assert "sample-supervisor" in server.said
        assert ask(f"{server.url}/api/v1/tables", token=token)["items"][0]["round"] > 1
        with urlopen(f"{server.url}/login") as response:
            assert b"Sample Cardroom" in response.read()
    where = [sys.executable, "-c", "from dealerassist.paths import TEMPLATES; print(TEMPLATES)"]
    assert subprocess.check_output(where, cwd=tmp_path / "site", text=True).startswith(str(tmp_path))
    assert not Path(env["DEALERASSIST_DATA"]).exists()


def test_requests_that_stop_half_way_give_their_threads_back(lite_room):
    with machine.Server(machine.environment(lite_room.database.folder), "serve", "--workers", "1") as server:
        stalled = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(THREADS)]
        for half in stalled:
            half.sendall(b"POST /api/v1/sessions HTTP/1.1\r\nHost: test\r\nContent-Length: 50\r\n\r\n{")
        assert ask(f"{server.url}/healthz", timeout=60) == {"status": "ok"}
        for half in stalled:
            half.close()


def test_a_room_loads_its_own_house_way_and_sets_a_table_up_for_each_game(env, tmp_path):
    run(env, "init --jurisdiction other")
    run(env, f"house-way download {tmp_path}/way.xlsx")
    assert "version 1. It sets 0 of the 3,620" in run(env, f"house-way load {tmp_path}/way.xlsx --name Ours")
    add = "--min 5 --max none --game"
    assert "House way: sha256:" in run(env, f"table add 1 {add} pai-gow-tiles --set house_way=ours")
    assert "Two pairs need an ace from: T" in run(env, f"table add 2 {add} double-hand-poker --set pairs_need_ace=10")
    assert "against the house" in run(env, f"table add 3 {add} blackjack-22 --bank house --set natural_pays=3:2")
