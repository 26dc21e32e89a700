"""PostgreSQL as rooms really run it: behind PgBouncer, and with a standby."""

import os
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest
from sqlalchemy import make_url

from dealerassist.demo import sample, simulation
from dealerassist.service import backup, upkeep, verifying
from dealerassist.store.database import Database
from tests.faults.cluster import USER, Cluster
from tests.faults.processes import wait_for
from tests.support import machine
from tests.support.client import Client, app_for
from tests.support.room import TABLE, Room, quick_service

SETTINGS = """
[databases]
* = host=127.0.0.1 port={server_port} user=tester
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 6
; Each transaction goes to another server connection, so nothing that outlasts one can work by luck.
server_round_robin = 1
"""


@pytest.fixture
def pooled_url(url):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        machine.missing("PgBouncer is not installed")
    direct, port = make_url(url), machine.free_port()

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with tempfile.NamedTemporaryFile("w", suffix=".ini") as settings:
        print(SETTINGS.format(server_port=direct.port, port=port), file=settings, flush=True)
        Path(settings.name).chmod(0o644)
        with subprocess.Popen([program, "-q", settings.name], user=USER) as pooler:
            try:
                wait_for("PgBouncer", listens)
                yield str(direct.set(port=port))
            finally:
                pooler.kill()


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_room_is_made_played_reported_and_backed_up_through_pgbouncer(pooled_url, tmp_path):
    with closing(Database(tmp_path / "data", pooled_url)) as database:
        room = Room(quick_service(database))
        sample.create(room.service)
        client = Client(app_for(room), room.token("301").token)
        with ThreadPoolExecutor() as pool:
            playing = pool.submit(simulation.simulate, room.service, 10, seed=1)
            while not playing.done():
                upkeep.tick(room.service)
                for path in ("/healthz", "/readyz", "/api/v1/reports/rounds", "/api/v1/search?table=1", "/floor"):
                    assert client.get(path).status_code == 200, path
            playing.result()
        assert verifying.verify(room.service).replayer.rounds == 10
        assert backup.back_up(room.service, tmp_path / "room.backup").size == len(room.entries())
        with database.read() as conn:
            assert conn.connection.dbapi_connection.prepare_threshold is None, "A pooler would lose what is prepared."


def test_a_server_on_a_standby_is_alive_but_not_ready_until_that_is_promoted(tmp_path):
    with Cluster() as cluster:
        with closing(Database(tmp_path, cluster.primary.url)) as database:
            sample.create(service := quick_service(database))
            token = Room(service).token("101").token
        with closing(Database(tmp_path, cluster.standby.url)) as database:
            client = Client(app_for(Room(quick_service(database))), token)

            def statuses():
                tap = client.post(f"/api/v1/tables/{TABLE}/commands/take", {})
                return [client.get("/healthz").status_code, client.get("/readyz").status_code, tap.status_code]

            wait_for("the standby to have the login", lambda: client.get("/api/v1/tables").status_code == 200)
            assert statuses() == [200, 503, 503]
            cluster.fail_over()
            assert statuses() == [200, 200, 200]
