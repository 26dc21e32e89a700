"""Following the log over REST: nothing missed, nothing twice, and no request that reads it all."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dealerassist.demo import simulation
from dealerassist.store import following
from tests.reports.office import play
from tests.support import machine
from tests.support.client import Client, app_for
from tests.support.room import TABLE
from tests.test_docs import blocks


def reader(room):
    client = Client(app_for(room), room.token("301").token)
    return lambda **query: client.get("/api/v1/entries", query_string=query).json


def seqs(page):
    return [entry["seq"] for entry in page["items"]]


def test_the_last_page_has_no_next_but_its_cursor_finds_what_is_logged_later(room):
    read = reader(room)
    tip = read(limit=500)
    again = read(cursor=tip["cursor"])
    assert (tip["next"], again) == (None, {"items": [], "next": None, "cursor": tip["cursor"]})
    room.dealer()
    assert seqs(read(cursor=tip["cursor"])) == [each.seq for each in room.entries()][len(tip["items"]) :]


@pytest.mark.parametrize("by", ["next", "cursor"])
def test_a_filter_gives_what_a_look_at_every_entry_would_a_few_entries_at_a_time(room, monkeypatch, by):
    monkeypatch.setattr(following, "MAX_LOOKED_AT", 40)
    simulation.simulate(room.service, 20, seed=3)
    read, everything = reader(room), room.entries()
    for table, kind in [("1", ""), ("", "round.settled"), ("2,11", "player.sat,table.added"), (TABLE, "tap.undone")]:
        wanted = {name: typed for name, typed in (("table", table), ("type", kind)) if typed}
        pages = [read(limit=3, **wanted)]
        while (after := pages[-1]["next"]) is not None:
            onward = {"after": after} if by == "next" else {"cursor": pages[-1]["cursor"]}
            pages.append(read(limit=3, **wanted, **onward))
        assert [seq for page in pages for seq in seqs(page)] == [
            each.seq
            for each in everything
            if (not table or each.table in table.split(",")) and (not kind or each.type in kind.split(","))
        ]
        assert len(pages) >= len(everything) / 40


def test_a_follower_misses_nothing_while_several_tables_are_dealt_at_once(room):
    read, is_over, found = reader(room), threading.Event(), []
    dealers = [room.dealer(badge, table) for badge, table in (("101", "1"), ("102", "2"), ("202", "3"))]

    def deal(dealer):
        for _ in range(25):
            dealer.do("sit", seat=1, patron="new")
            dealer.do("leave", seat=1)

    def follow():
        onward = {}
        while True:
            was_over = is_over.is_set()
            page = read(limit=7, table="1,3", **onward)
            found.extend(seqs(page))
            onward = {"cursor": page["cursor"]}
            if was_over and page["next"] is None:
                return

    with ThreadPoolExecutor(4) as pool:
        follower = pool.submit(follow)
        try:
            list(pool.map(deal, dealers))
        finally:
            is_over.set()
        follower.result()
    assert found == [each.seq for each in room.entries() if each.table in ("1", "3")]


def test_a_cursor_from_entries_that_the_log_no_longer_has_is_refused(originals, tmp_path):
    """The copy is the room as a restore would leave it, before and after it has grown to the same size again."""
    first, restored = (originals.recent(None).copy(tmp_path / name, None) for name in ("first", "restored"))
    first.dealer().to_the_dice()
    cursor, read = reader(first)(limit=500)["cursor"], reader(restored)
    assert read(cursor=cursor)["code"] == "records-lost"
    restored.dealer("102").short_bank_round()
    assert read(cursor=cursor)["code"] == "records-lost"
    for room in (first, restored):
        room.database.close()


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ({"table": "77"}, "no table 77"),
        ({"table": ","}, "names no table"),
        ({"type": "round.setled"}, "no type of entry 'round.setled'"),
        ({"cursor": "12"}, "Not a cursor"),
        ({"cursor": f"1-{'0' * 16}", "after": 1}, "not both"),
    ],
)
def test_a_filter_that_could_match_nothing_is_refused(lite_room, query, says):
    assert says in reader(lite_room)(**query)["detail"]


def test_the_follower_in_the_docs_prints_each_round_once_though_it_is_stopped(lite_room, tmp_path):
    (script,) = blocks("api", "python")
    dealer, env = lite_room.dealer().short_bank_round(), machine.environment(lite_room.database.folder)

    def first_line():
        """It is stopped once it has kept a new cursor."""
        kept = tmp_path / "cursor"
        before = kept.read_text() if kept.exists() else ""
        with subprocess.Popen([sys.executable, "-uc", script], env=env, cwd=tmp_path, stdout=subprocess.PIPE) as run:
            line = run.stdout.readline().decode()
            while run.poll() is None and (kept.read_text() if kept.exists() else "") in ("", before):
                time.sleep(0.01)
            run.terminate()
        return line

    with machine.Server(env) as server:
        env |= {"URL": server.url, "TOKEN": lite_room.token("301").token}
        assert first_line().startswith(f"{TABLE} 1 The round closes.")
        play(dealer, banker=1)
        assert first_line().startswith(f"{TABLE} 2 The round closes.")


def test_the_follower_in_the_docs_waits_for_a_server_that_has_stopped(lite_room, tmp_path):
    (script,) = blocks("api", "python")
    dealer, env = lite_room.dealer().short_bank_round(), machine.environment(lite_room.database.folder)
    with machine.Server(env) as server:
        env |= {"URL": server.url, "TOKEN": lite_room.token("301").token}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-uc", script], env=env, cwd=tmp_path, **pipes) as run:
            try:
                assert run.stdout.readline().startswith(f"{TABLE} 1 The round closes.")
                server.kill()
                assert run.stderr.readline().startswith("Trying again")
                play(dealer, banker=1)
                server.start()
                assert run.stdout.readline().startswith(f"{TABLE} 2 The round closes.")
            finally:
                run.terminate()


def test_the_follower_in_the_docs_stops_with_the_servers_reason_when_it_is_refused(lite_room, tmp_path):
    (script,) = blocks("api", "python")
    env = machine.environment(lite_room.database.folder)
    (tmp_path / "cursor").write_text(f"1-{'0' * 16}")
    with machine.Server(env) as server:
        for token, reason in ((lite_room.token("301").token, "the room has been restored"), ("ended", "Sign in")):
            env |= {"URL": server.url, "TOKEN": token}
            run = subprocess.run([sys.executable, "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True)
            assert (run.returncode, reason in run.stderr, "Traceback" in run.stderr) == (1, True, False)
