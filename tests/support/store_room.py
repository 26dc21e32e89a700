"""Stores the eventful room as today's code writes it: `python -m tests.support.store_room tests/rooms/N`."""

import gzip
import io
import sys
import tempfile
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path

from dealerassist.reports import exports
from dealerassist.reports.report import Scope
from dealerassist.service import backup, checkpoints
from tests.support import eventful
from tests.support.room import Clock

DECEMBER = Scope(date(2026, 12, 1), date(2026, 12, 31))


def store(out, scratch):
    clock = Clock()
    clock.now = datetime(2026, 12, 10, 20, tzinfo=UTC)  # the tests that open a stored room play on from the 13th
    played = eventful.play(scratch / "data", clock)
    eventful.type_everywhere(office := played.office)
    service = played.room.service
    out.mkdir(exist_ok=True)
    (out / "whole.zip").write_bytes(office.export())
    (out / "second-day.zip").write_bytes(office.export(day=played.second_day))
    (out / "receipt.json").write_bytes(office.export("receipt", table="A", round=1))
    with zipfile.ZipFile(out / "reports.zip", "w", zipfile.ZIP_DEFLATED) as reports:
        for name in ("collections", "drop", "rounds", "wagers"):
            exports.write(service, exports.Job(name, "csv", DECEMBER), report := io.BytesIO())
            reports.writestr(f"{name}.csv", report.getvalue())
    (out / "checkpoint").write_text(checkpoints.sign(service).note, encoding="utf-8")
    backup.back_up(service, scratch / "backup")
    (out / "room.backup.gz").write_bytes(gzip.compress((scratch / "backup").read_bytes(), mtime=0))
    played.room.database.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store(Path(sys.argv[1]), Path(folder))
