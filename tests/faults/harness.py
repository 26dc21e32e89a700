"""One run: a room in play, a seeded series of faults, and the reckoning."""

import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle
from random import Random

from dealerassist.demo import sample
from dealerassist.service import patrons, rooms, staff
from dealerassist.store import log
from dealerassist.store.database import Database
from tests.faults import reckoning
from tests.faults.launcher import Clock
from tests.faults.people import Clerk, Closing, Dealer
from tests.faults.processes import Cluster, Instance, wait_for
from tests.faults.wire import Wire
from tests.support.room import Room, quick_service

KILLS = ("worker killed", "master killed", "master and workers killed")
_RULES = [sample.POKER_TABLES["13"], *sample.TABLES.values(), *sample.POKER_TABLES.values()]
_REFUSED = "answered 'not confirmed'"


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
        self.wire, self.closing = Wire(self.instances), threading.Event()
        self.dealers = [*map(self._dealer, range(101, 101 + tables), cycle(_RULES))]
        self.clerk = Clerk(self.wire, self.room.token("201"), self.closing)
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
            staff.add(service, None, badge, f"Dealer {badge}", "dealer", staff.Secrets())
        with self.room.database.read() as conn:
            crowd = [patron.id for patron in patrons.page(conn, 0, len(sample.CARDS))]
        logins, luck = map(self.room.token, badges), Random(self.luck.random())
        return Dealer(self.wire, self.room.table(table), *logins, crowd, self.clock, luck, self.closing)

    def through(self, kills, watched):
        self.people = [*self.dealers, self.clerk]
        with ThreadPoolExecutor(len(self.people)) as pool:
            self.working = [pool.submit(_until_closing, person) for person in self.people]
            try:
                self._await_everyone()
                for fault in watched(self._faults(kills)):
                    self._inflict(fault)
                    self.wire.count(fault)
                self._await_everyone()
                self._await("a settled round", lambda: any(dealer.rounds for dealer in self.dealers))
                self._await("a checkpoint from each instance", self._all_have_signed)
            except BaseException:
                self.wire.abandoned.set()
                raise
            finally:
                self.closing.set()
        self._raise_failures()
        for instance in self.instances:
            instance.stop()
        return self._reckon()

    def _faults(self, kills):
        """Each kind at least once. Most kills are of workers, which are back the soonest."""
        others = ["disk full", "clock stepped back", *(["PostgreSQL crashed"] if self.cluster else [])]
        more = self.luck.choices(KILLS, (18, 1, 1), k=max(0, kills - len(KILLS)))
        faults = [*KILLS[:kills], *more, *others * max(1, kills // 20)]
        self.luck.shuffle(faults)
        return faults

    def _inflict(self, fault):
        instance = self.luck.choice(self.instances)
        if fault in KILLS:
            (instance.kill_worker, instance.kill_master, instance.kill_all)[KILLS.index(fault)]()
        elif fault == "clock stepped back":
            self.clock.step_back(self.luck.choice((1, 90, 3600, 2 * 86_400)))
        else:
            self._outage(full=fault == "disk full")
        target = self._acknowledged() + self.luck.randint(5, 25)
        self._await("play to go on", lambda: self._acknowledged() >= target)

    def _outage(self, full):
        """Dealers must be told, and the same workers must then carry on by themselves."""
        self._await_everyone()
        workers, told = [instance.workers() for instance in self.instances], self.wire.counts[_REFUSED]
        writers = [*self.instances, *filter(None, [self.cluster])] if full else []
        size = self.luck.choice((0, self.luck.randrange(20_000)))
        for writer in writers:
            writer.limit_files(size)
        if not full:
            self.cluster.crash()
        self._await("'not confirmed'", lambda: self.wire.counts[_REFUSED] >= told + 2 * len(self.people))
        for writer in writers:
            writer.limit_files(None)
        if self.cluster:
            self.cluster.start()
        self._await_everyone()
        assert [instance.workers() for instance in self.instances] == workers, "A worker did not outlast the outage."

    def _acknowledged(self):
        return sum(len(person.acknowledged) for person in self.people)

    def _all_have_signed(self):
        return all(any((self.copies / each.folder.name).glob("*/*.checkpoint")) for each in self.instances)

    def _await_everyone(self):
        before = [(person, len(person.acknowledged)) for person in self.people]
        self._await("every table to play", lambda: all(len(person.acknowledged) > had for person, had in before))

    def _await(self, what, holds):
        wait_for(what, lambda: self._raise_failures() or holds())

    def _raise_failures(self):
        for work in self.working:
            if work.done():
                work.result()

    def _reckon(self):
        entries = self.room.entries()
        for dealer in self.dealers:
            reckoning.check_table(entries, self.room.table(dealer.table.id), dealer)
        reckoning.check_patrons(entries[self.since :], self.clerk)
        held = reckoning.check_log(self.room, self.clerk, [each.folder for each in self.instances], self.copies)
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
