"""Each fault that the harness inflicts on a room in play, and what must follow it at once."""

import fcntl
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

from dealerassist.service import checkpoints, signing_keys
from dealerassist.store import log
from dealerassist.store.projections import today
from tests.faults import reckoning
from tests.faults.processes import ROOT
from tests.support import machine

REFUSED = "answered 'not confirmed'"
A_YEAR = 365 * 86_400


def disk_full(run):
    writers = [*run.instances, *([run.cluster.primary] if run.cluster else [])]
    size = run.luck.choice((0, run.luck.randrange(20_000)))
    with _outage(run):
        for writer in writers:
            writer.limit_files(size)
        _await_not_confirmed(run)
        for writer in writers:
            writer.limit_files(None)
        if run.cluster:
            run.cluster.primary.start()


def postgresql_crashed(run):
    with _outage(run):
        run.cluster.primary.crash()
        _await_not_confirmed(run)
        run.cluster.primary.start()


def database_frozen(run):
    """SQLite has no process of its own to freeze, so there a writer stands still while it holds the lock."""
    with _outage(run):
        if run.cluster:
            with run.cluster.primary.frozen():
                _require_503(run, "/healthz", "/readyz")
        else:
            with (run.instances[0].folder / "write.lock").open("ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                _require_503(run, "/readyz")


def standby_died(run):
    """The primary then answers every read, and no commit."""
    with _outage(run):
        run.cluster.standby.crash()
        _require_503(run, "/healthz", "/readyz")
        run.cluster.standby.start()


def failed_over(run):
    """To the synchronous standby, in the middle of play. Nothing may be lost, so no alarm may be raised."""
    with _outage(run):
        run.cluster.fail_over()
    assert run.alarms("loss", "checkpoint") == []


def failed_over_to_a_lagging_standby(run):
    """What the standby never had is gone. Each table that lost a tap must be told, and each host must sign again."""
    with _outage(run):
        run.cluster.wait_for_standby(False)
        run.cluster.standby.crash()
        run.await_everyone()
        with run.room.database.read() as conn:
            size = log.head(conn).size
        _await_signing(run, size)
        with run.everyone_on_break():
            run.cluster.fail_over()
            versions = {dealer: run.room.table(dealer.table.id).version for dealer in run.dealers}
            expected = {dealer: [*dealer.losses, version] for dealer, version in versions.items()}
            run.wire.counts["commands lost with a lagging standby, and reported"] += sum(
                dealer.table.version - version for dealer, version in versions.items()
            )
            _forget_what_the_clerk_lost(run)
        run.wait_for("every dealer to be told", lambda: all(d.losses == expected[d] for d in run.dealers))
    run.wait_for("each host's alarm", lambda: _each_host_has_stopped(run))
    places = {"database", *(f"table/{dealer.table.id}" for dealer in run.dealers)}
    run.wait_for(
        "each loss's alarm", lambda: places == {each["subject"].rpartition("/")[0] for each in run.alarms("loss")}
    )
    _replace_the_key_as_documented(run)
    run.acknowledge("loss", "checkpoint", "key")


def clock_stepped_back(run):
    run.clock.step_back(run.luck.choice((1, 90, 3600, 2 * 86_400)))


def clock_jumped_ahead(run):
    """And came back. A jump that repeats the last one reopens its false day, so watch the day and not the entries."""
    run.acknowledge("clock")
    seconds = run.luck.choice((60 * 86_400, A_YEAR, 10 * A_YEAR))
    run.wire.clock_may_be_ahead = True
    run.clock.step_back(-seconds)
    run.wait_for("a false day", lambda: _open_day_is_false(run))
    run.await_play()
    run.clock.step_back(seconds)
    run.wait_for("its play to be refiled", lambda: not _open_day_is_false(run))
    run.wire.clock_may_be_ahead = False
    assert run.alarms("clock"), "The jump raised no alarm."


ON_EITHER = {
    "disk full": disk_full,
    "database frozen": database_frozen,
    "clock stepped back": clock_stepped_back,
    "clock jumped ahead": clock_jumped_ahead,
}
ON_POSTGRESQL = {
    "PostgreSQL crashed": postgresql_crashed,
    "standby died": standby_died,
    "failed over": failed_over,
    "failed over to a lagging standby": failed_over_to_a_lagging_standby,
}


@contextmanager
def _outage(run):
    """Afterwards the same workers must carry on by themselves."""
    run.await_everyone()
    workers = [instance.workers() for instance in run.instances]
    yield
    run.await_everyone()
    assert [instance.workers() for instance in run.instances] == workers, "A worker did not outlast the outage."


def _open_day_is_false(run):
    with run.room.database.read() as conn:
        return today(conn).ends > run.began + timedelta(days=3)


def _await_not_confirmed(run):
    told = run.wire.counts[REFUSED]
    run.wait_for("'not confirmed'", lambda: run.wire.counts[REFUSED] >= told + 2 * len(run.people))


def _require_503(run, *health_checks):
    """Of a tap and of these checks, at each instance."""

    def status_of(instance, path):
        if path in health_checks:
            return run.wire.once(instance, "GET", path)
        return run.wire.once(instance, "POST", path, run.bystander.token, b'{"version": 1}')

    paths = [*health_checks, f"/api/v1/tables/{run.idle_table}/commands/undo"]
    with ThreadPoolExecutor(len(paths) * len(run.instances)) as pool:
        statuses = [pool.submit(status_of, instance, path) for instance in run.instances for path in paths]
    assert {status.result() for status in statuses} == {503}
    _await_not_confirmed(run)


def _await_signing(run, size):
    folders = [instance.folder for instance in run.instances]
    run.wait_for("each host to sign", lambda: all(_signed_size(folder) >= size for folder in folders))


def _signed_size(folder):
    last = signing_keys.last_signed(folder)
    return last.size if last else 0


def _each_host_has_stopped(run):
    raised = {alarm["checkpoint"] for alarm in run.alarms("checkpoint")}
    return all(signing_keys.last_signed(instance.folder).note in raised for instance in run.instances)


def _forget_what_the_clerk_lost(run):
    """A patron has no version to send, so only the servers can notice that loss."""
    kept = sum(entry.seq >= run.since for entry in run.room.entries("patron.added"))
    del run.clerk.acknowledged[kept:]
    with run.room.database.read() as conn:
        seen = reckoning.checkpoints_seen(run.clerk, [each.folder for each in run.instances], run.copies)
        run.lost_checkpoints |= {each for each in seen if checkpoints.contradiction(conn, each)}


def _replace_the_key_as_documented(run):
    first, *others = run.instances
    env = machine.environment(first.folder, run.cluster.url)
    subprocess.run([*machine.COMMAND, "key", "replace", "--yes"], env=env, cwd=ROOT, check=True, capture_output=True)
    for other in others:
        shutil.copy(first.folder / signing_keys.SIGNING_KEY, other.folder)
    with run.room.database.read() as conn:
        _await_signing_with(run, signing_keys.public_key(conn))


def _await_signing_with(run, key):
    def has_signed(instance):
        last = signing_keys.last_signed(instance.folder)
        return last is not None and last.signed_by([key])

    run.wait_for("each host to sign with the new key", lambda: all(map(has_signed, run.instances)))
