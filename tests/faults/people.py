"""Those who use the room, each with their own record of what was acknowledged."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import orjson

from dealerassist.audit.checkpoint import read_checkpoint
from dealerassist.demo.player import Player
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.table import commands as c
from dealerassist.table.any_table import advance
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import write_command
from tests.faults.replies import event_from_reply

RACED = 0.08  # the share of commands that meet another at the same moment
PAUSE = 0.05


class Closing(Exception):
    """The run is over."""


class RecordsLost(Exception):
    """The server says that the table has gone back, to this version."""


class Shift:
    """Lets the harness stop everyone between two commands, and end the run."""

    def __init__(self):
        self.closing, self.resting = threading.Event(), set()
        self.on_break = False

    def pause(self, person, seconds):
        """Whether they have had a break."""
        had_break = False
        while not self.closing.wait(seconds):
            if not self.on_break:
                self.resting.discard(person)
                return had_break
            self.resting.add(person)
            had_break = True
        raise Closing


class Dealer:
    """Knows the table only from the replies, and never from the database."""

    def __init__(self, wire, table, login, relief, crowd, clock, luck, shift):
        self.table, self.first_version, self.acknowledged, self.rounds = table, table.version, [], 0
        self._wire, self._login, self._relief, self._crowd = wire, login, relief, crowd
        self._clock, self._luck, self._shift = clock, luck, shift
        self.answered = 0  # which, unlike `acknowledged`, no loss takes back
        self.losses, self._tables = [], {table.version: table}  # the versions that it went back to; and each one
        self._keys = (f"{luck.getrandbits(64):x}" for _ in count())

    def work(self):
        while True:
            try:
                self._deal()
            except RecordsLost as lost:
                [version] = lost.args
                self.table = self._tables[version]
                self.acknowledged = [command for command in self.acknowledged if command[0] <= version]
                self.losses.append(version)

    def _deal(self):
        if self.table.dealer != self._login.actor.dealer:
            self._alone(c.Take())
        player = (Player if isinstance(self.table, BankedTable) else PokerPlayer)(
            self.table, self._context, self._send, self._crowd, self._luck
        )
        while True:
            player.settle_a_round()
            self.rounds += 1

    def _context(self):
        return c.Context(self._login.actor.dealer, self._clock())

    def _send(self, command):
        had_break = self._shift.pause(self, PAUSE)
        if self._luck.random() < RACED and not had_break:
            self._luck.choice((self._double_tap, self._overtaken, self._relieved))(command)
            self._wire.count("races")
        else:
            self._alone(command)
        return self.table

    def _alone(self, command):
        status, reply = self._post(self._login, command, next(self._keys))
        if reply.get("code") == "records-lost":
            raise RecordsLost((reply.get("table") or self._table_as_the_relief_sees_it())["version"])
        assert status == 200, (command, reply)
        self._note(self._login, reply)

    def _table_as_the_relief_sees_it(self):
        """The table may have gone back to a moment when they held it."""
        status, table = self._wire.send(self._relief.token, f"/tables/{self.table.id}", key=next(self._keys))
        assert status == 200, table
        return orjson.loads(table)

    def _double_tap(self, command):
        """Two tablets with one login send one command, each under its own key."""
        self._one_wins((self._login, command, next(self._keys)), (self._login, command, next(self._keys)))

    def _overtaken(self, command):
        """A repeat arrives while the first is still being carried out."""
        first, second = self._together(*[(self._login, command, next(self._keys))] * 2)
        assert first == second and first[0] == 200, (first, second)
        self._note(self._login, first[1])

    def _relieved(self, command):
        """Another dealer takes the table at the moment of a tap."""
        taps = (self._login, command, next(self._keys)), (self._relief, c.Take(), next(self._keys))
        if self._one_wins(*taps) is self._relief:
            self._alone(c.Take())
            self._alone(command)

    def _one_wins(self, *taps):
        answers = self._together(*taps)
        (won, reply, winner), (_, refusal, _) = sorted(
            ((*answer, tap[0]) for answer, tap in zip(answers, taps, strict=True)), key=lambda each: each[0]
        )
        assert won == 200 and refusal.get("code") in ("stale", "not-your-table"), answers
        self._note(winner, reply)
        return winner

    def _together(self, *taps):
        with ThreadPoolExecutor() as pool:
            return [*pool.map(lambda tap: self._post(*tap), taps)]

    def _post(self, login, command, key):
        body = {**write_command(command), "version": self.table.version}
        status, reply = self._wire.send(login.token, f"/tables/{self.table.id}/commands/{command.name}", body, key)
        return status, orjson.loads(reply)

    def _note(self, login, reply):
        events = [(event["type"], event["data"]) for event in reply["events"]]
        self.table = advance(self.table, [event_from_reply(*event) for event in events])
        assert reply["version"] == self.table.version, (reply, self.table.version)
        self._tables[self.table.version] = self.table
        self.answered += 1
        self.acknowledged.append((reply["version"], login.actor.id, events))


class Clerk:
    """Adds patrons, where no version but only the key stops a repeat, and keeps each checkpoint shown."""

    def __init__(self, wire, login, shift):
        self.acknowledged, self.answered, self.checkpoints = [], 0, set()
        self._wire, self._token, self._shift = wire, login.token, shift

    def work(self):
        for number in count():
            self._shift.pause(self, 4 * PAUSE)
            status, reply = self._wire.send(self._token, "/patrons", {"name": f"Guest {number}"}, f"patron-{number}")
            assert status == 201, reply
            self.acknowledged.append(orjson.loads(reply)["id"])
            self.answered += 1
            status, note = self._wire.send(self._token, "/checkpoint", key=f"checkpoint-{number}")
            if status == 200:
                self.checkpoints.add(read_checkpoint(note.decode()))
