import resource
from contextlib import contextmanager

import pytest

from dealerassist.service import checkpoints
from tests.support.client import Client, app_for
from tests.support.room import TABLE


@contextmanager
def no_file_past(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)  # whose writes are another process's
def test_a_full_disk_never_leaves_part_of_a_checkpoint_for_the_auditor(room, tmp_path, monkeypatch):
    monkeypatch.setenv("DEALERASSIST_CHECKPOINTS", str(tmp_path / "elsewhere"))
    signed = checkpoints.sign(room.service)
    with no_file_past(10):
        checkpoints.sign(room.service)
    assert [file.read_text("utf-8") for file in (tmp_path / "elsewhere").glob("*/*")] == [signed.note]


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_database_that_takes_no_writes_is_not_confirmed_until_it_does(room):
    def read_only(setting):
        with room.database.engine.begin() as conn:
            conn.exec_driver_sql("BEGIN READ WRITE")
            conn.exec_driver_sql(
                f"ALTER DATABASE {conn.engine.url.database} SET default_transaction_read_only={setting}"
            )
        room.database.close()

    client = Client(app_for(room), room.token("101").token)
    take = {"path": f"/api/v1/tables/{TABLE}/commands/take", "json": {}, "headers": {"Idempotency-Key": "one"}}
    read_only("on")
    refused = client.post(**take)
    assert (refused.status_code, refused.json["detail"][:13]) == (503, "Not confirmed")
    read_only("off")
    assert client.post(**take).status_code == 200
