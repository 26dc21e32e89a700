from datetime import timedelta

from dealerassist.demo import simulation
from dealerassist.reports.packet.selection import changes_since
from dealerassist.reports.report import Scope
from dealerassist.store import log, search
from tests.support.evidence import FloorOffice


def test_only_the_disputes_of_the_rounds_asked_for_are_read(room, monkeypatch):
    office = FloorOffice(room)
    simulation.simulate(room.service, 4, seed=1, among=["1", "3"])
    day = office.next_day() - timedelta(days=1)
    simulation.simulate(room.service, 4, seed=2, among=["1", "3"])
    for table, number in (("1", 1), ("3", 1), ("1", room.table("1").number - 1)):
        dispute = {"complaint": "Short", "decision": "It stands"}
        assert office.client.post(f"/api/v1/tables/{table}/rounds/{number}/disputes", dispute).status_code == 201
    at_1, at_3, _of_the_next_day = (entry.seq for entry in room.entries("dispute.recorded"))
    search.catch_up(room.database)

    read, real = [], log.read
    monkeypatch.setattr(log, "read", lambda conn, line: read.append(real(conn, line)) or read[-1])
    with room.database.read() as conn:
        assert changes_since(conn, Scope(day, day, tables=("1",))) == (at_1,)
        assert [entry.seq for entry in read if entry.type == "dispute.recorded"] == [at_1]
        assert changes_since(conn, Scope(day, day)) == (at_1, at_3)
