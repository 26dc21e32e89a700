"""One run: a room in play, a seeded series of faults, and the reckoning."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from itertools import cycle
from random import Random
from uuid import uuid4

import orjson

from dealerassist.demo import sample
from dealerassist.service import patrons, rooms, staff
from dealerassist.service.auth.credentials import Secrets
from dealerassist.store import log
from dealerassist.store.database import Database
from tests.faults import failures, reckoning
from tests.faults.cluster import Cluster
from tests.faults.launcher import Clock
from tests.faults.people import Clerk, Closing, Dealer, Shift
from tests.faults.processes import Instance, wait_for
from tests.faults.wire import Wire
from tests.support.room import Room, quick_service

KILLS = ("worker killed", "master killed", "master and workers killed")
_RULES = [sample.POKER_TABLES["13"], *sample.TABLES.values(), *sample.POKER_TABLES.values()]


def run(folder, database, kills, seed, tables, watched=iter):
    """Returns what happened, in counts. Anything amiss is an AssertionError or a Fault."""
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster()) if database == "postgresql" else None
        return Run(stack, folder, cluster, Random(seed), tables).through(kills, watched)


class Run:
    def __init__(self, stack, folder, cluster, luck, tables):
        self.cluster, self.luck, self.clock, self.copies = cluster, luck, Clock(folder / "clock"), folder / "copies"
        url, hosts = cluster and cluster.url, ("a", "b") if cluster else ("a",)
        self.room = Room(quick_service(Database(folder / "a", url), self.clock))
        stack.callback(self.room.database.close)
        sample.create(self.room.service)
        self.instances = [Instance(folder / host, url, self.clock, self.copies / host) for host in hosts]
        self.wire, self.shift, self.began = Wire(self.instances), Shift(), datetime.now(UTC)
        self.failures = failures.ON_EITHER | (failures.ON_POSTGRESQL if cluster else {})
        self.bystander, self.idle_table, self.lost_checkpoints = self.room.token("201"), sample.EMPTY_TABLE, set()
        self.dealers = [*map(self._dealer, range(101, 101 + tables), cycle(_RULES))]
        self.clerk = Clerk(self.wire, self.room.token("201"), self.shift)
        with self.room.database.read() as conn:
            self.since = log.head(conn).size
        self.room.database.close()  # so that only the servers hold it, and recover it
        for instance in self.instances:
            if not instance.folder.exists():
                shutil.copytree(folder / "a", instance.folder)
            stack.callback(instance.stop)
            instance.start()

    def _dealer(self, number, rules):
        service, table = self.room.service, str(number)
        sample.open_table(service, rooms.add_table(service, None, table, rules).id)
        badges = [f"{table}{which}" for which in "12"]
        for badge in badges:
            staff.add(service, None, badge, f"Dealer {badge}", "dealer", Secrets())
        with self.room.database.read() as conn:
            crowd = [patron.id for patron in patrons.page(conn, 0, len(sample.CARDS))]
        logins, luck = map(self.room.token, badges), Random(self.luck.random())
        return Dealer(self.wire, self.room.table(table), *logins, crowd, self.clock, luck, self.shift)

    def through(self, kills, watched):
        self.people = [*self.dealers, self.clerk]
        with ThreadPoolExecutor(len(self.people)) as pool:
            self.working = [pool.submit(_until_closing, person) for person in self.people]
            try:
                self.await_everyone()
                for fault in watched(self._faults(kills)):
                    self._inflict(fault)
                    self.wire.count(fault)
                self.await_everyone()
                self.wait_for("a settled round", lambda: any(dealer.rounds for dealer in self.dealers))
                self.wait_for("a checkpoint from each instance", self._all_have_signed)
            except BaseException:
                self.wire.abandoned.set()
                raise
            finally:
                self.shift.closing.set()
        self._raise_failures()
        for instance in self.instances:
            instance.stop()
        return self._reckon()

    def _faults(self, kills):
        """Each kind at least once. Most kills are of workers, which are back the soonest."""
        more = self.luck.choices(KILLS, (18, 1, 1), k=max(0, kills - len(KILLS)))
        faults = [*KILLS[:kills], *more, *[*self.failures] * max(1, kills // 20)]
        self.luck.shuffle(faults)
        return faults

    def _inflict(self, fault):
        instance = self.luck.choice(self.instances)
        if fault in KILLS:
            (instance.kill_worker, instance.kill_master, instance.kill_all)[KILLS.index(fault)]()
        else:
            self.failures[fault](self)
        self.await_play()

    def await_play(self):
        target = sum(person.answered for person in self.people) + self.luck.randint(5, 25)
        self.wait_for("play to go on", lambda: sum(person.answered for person in self.people) >= target)

    @contextmanager
    def everyone_on_break(self):
        self.shift.on_break = True
        self.wait_for("everyone to stop", lambda: len(self.shift.resting) == len(self.people))
        yield
        self.shift.on_break = False

    def alarms(self, *kinds):
        """Those that are waiting, as the floor is shown them."""
        _, reply = self.wire.send(self.bystander.token, "/alarms?acknowledged=false", key=uuid4().hex)
        return [each for each in orjson.loads(reply)["items"] if each["kind"] in kinds]

    def acknowledge(self, *kinds):
        for alarm in self.alarms(*kinds):
            path = f"/alarms/{alarm['seq']}/acknowledgement"
            assert self.wire.send(self.bystander.token, path, {"note": "As expected"}, uuid4().hex)[0] == 200

    def _acknowledged(self):
        return sum(len(person.acknowledged) for person in self.people)

    def _all_have_signed(self):
        return all(any((self.copies / each.folder.name).glob("*/*.checkpoint")) for each in self.instances)

    def await_everyone(self):
        """Twice each, since the first may have been committed already."""
        before = [(person, person.answered + 1) for person in self.people]
        self.wait_for("every table to play", lambda: all(person.answered > had for person, had in before))

    def wait_for(self, what, holds):
        return wait_for(what, lambda: self._raise_failures() or holds())

    def _raise_failures(self):
        for work in self.working:
            if work.done():
                work.result()

    def _reckon(self):
        entries = self.room.entries()
        for dealer in self.dealers:
            reckoning.check_table(entries, self.room.table(dealer.table.id), dealer)
        reckoning.check_patrons(entries[self.since :], self.clerk)
        folders = [each.folder for each in self.instances]
        held = reckoning.checkpoints_seen(self.clerk, folders, self.copies) - self.lost_checkpoints
        reckoning.check_log(self.room, held)
        reckoning.check_days(self.room, self.began)
        return self.wire.counts | Counter(
            {
                "commands acknowledged": self._acknowledged(),
                "rounds settled": sum(entry.type == "round.settled" for entry in entries),
                "entries verified": len(entries),
                "checkpoints held": len(held),
            }
        )


def _until_closing(person):
    with suppress(Closing):
        person.work()
