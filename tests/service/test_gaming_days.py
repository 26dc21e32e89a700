"""A clock that jumps raises the alarm, destroys nothing, and leaves play on its true days."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from dealerassist.audit.bundle import verify_file
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample
from dealerassist.reports import exports
from dealerassist.reports.exports import Job
from dealerassist.reports.report import Scope
from dealerassist.reports.search import Query, find
from dealerassist.room.days import day_at
from dealerassist.service import alarms, checkpoints, gaming_days, upkeep, verifying
from dealerassist.service.auth import logins
from dealerassist.service.transaction import Transaction
from dealerassist.store.boxes import BOXES
from dealerassist.store.database import Database
from dealerassist.store.projections import DAYS, ROUNDS, TOTALS, room_settings
from dealerassist.store.transfers import TRANSFERS
from tests.support.room import SIGNATURE, TABLE, Room, quick_service

NOON = datetime(2027, 3, 1, 20, tzinfo=UTC)  # in the sample room, whose day starts at six
YEAR = timedelta(days=365)


class Clock:
    """The true time, and how wrong the server has it."""

    def __init__(self):
        self.true, self.wrong_by = NOON, timedelta()

    def __call__(self):
        return self.true + self.wrong_by

    def steady(self):
        return self.true.timestamp()


class Floor(Room):
    """A room with a running server, and one table that remembers the true day of each round."""

    def __init__(self, folder, url=None, made_wrong_by=timedelta()):
        clock = Clock()
        clock.wrong_by = made_wrong_by
        super().__init__(quick_service(Database(folder, url), clock))
        sample.create(self.service)
        self.restart()
        self.true_days = []

    def restart(self):
        self.service = quick_service(self.database, self.clock)
        self.service.clock_watch.start(self.clock.steady)

    def wait(self, **time):
        self.clock.true += timedelta(**time)
        upkeep.tick(self.service)

    def set_wrong(self, by):
        self.clock.wrong_by = by
        self.wait(seconds=1)

    def play(self):
        """The shortest round that collects a fee."""
        dealer = self.dealer()
        for seat in dealer.table.seats:
            dealer.do("leave", seat=seat)
        banker, player = (1, 2) if len(self.true_days) % 2 else (2, 1)
        for seat in (1, 2):
            dealer.do("sit", seat=seat, patron=seat)
        if "error" in dealer.send("accept-bank", seat=banker):
            dealer.do("accept-bank", seat=player)
            banker, player = player, banker
        dealer.do("stake", amount=10_000)
        dealer.do("wager", seat=player, amount=2500)
        dealer.do("no-more-bets")
        dealer.do("dice", total=9)
        dealer.do("read", seat=player, hand="win")
        dealer.do("close")
        logins.sign_out(self.service, dealer.actor)
        with self.database.read() as conn:
            self.true_days.append(str(day_at(room_settings(conn), self.clock.true).date))

    def refile(self, undo=False):
        with self.database.write(whole_room=True) as conn:
            tx = Transaction(self.service, conn)
            gaming_days.refile_by_the_clock(tx, undo)
            tx.finish()

    def column(self, query):
        with self.database.read() as conn:
            return conn.scalars(query).all()

    def filed_days(self):
        return self.column(select(ROUNDS.c.day).order_by(ROUNDS.c.seq))

    def alarms(self):
        with self.database.read() as conn:
            return [alarm.why for alarm in reversed(alarms.waiting(conn)) if alarm.kind == "clock"]

    def check_filing(self):
        assert self.filed_days() == self.true_days
        assert {*self.column(select(TOTALS.c.day))} == {*self.true_days}
        assert max(self.column(select(DAYS.c.date))) <= str(self.clock.true.date())
        assert verifying.verify(self.service).notes == ["Every derived table is what the log gives."]


@pytest.fixture
def floor(tmp_path, url):
    floor = Floor(tmp_path / "data", url)
    yield floor
    floor.database.close()


@pytest.mark.parametrize("jump", [YEAR, -YEAR], ids=["ahead", "back"])
def test_seven_seconds_of_a_wrong_clock_change_nothing_but_raise_the_alarm(floor, jump):
    token, dealer = floor.token("301").token, floor.dealer("102", "1")
    tap = {"key": "once", "version": dealer.table.version, "seat": 1, "patron": "new"}
    first = dealer.do("sit", **tap)
    floor.play()
    floor.set_wrong(jump)
    assert logins.authenticate(floor.service, token).badge == "301"
    floor.play()
    floor.wait(seconds=7)
    floor.set_wrong(timedelta())
    floor.play()
    assert dealer.do("sit", **tap) == first
    floor.wait(days=1)
    floor.play()
    floor.check_filing()
    assert logins.authenticate(floor.service, token).badge == "301"
    assert f"jumped {'ahead' if jump == YEAR else 'back'} by 365 days" in floor.alarms()[0]
    assert floor.column(select(ROUNDS.c.shift).order_by(ROUNDS.c.seq))[2:] == ["Day"] * 2


def test_a_server_that_starts_a_year_fast_and_runs_so_for_days_destroys_nothing(floor):
    token = floor.token("301").token
    floor.play()
    floor.clock.true += timedelta(days=2)
    floor.clock.wrong_by = YEAR
    floor.restart()
    floor.wait(minutes=5)
    assert "If the room was not shut" in floor.alarms()[0]
    with pytest.raises(Refusal, match="Sign in"):
        logins.authenticate(floor.service, token)
    issued_meanwhile = floor.token("201").token
    for _ in range(3):
        floor.wait(days=1)
        floor.play()
    floor.set_wrong(timedelta())
    floor.play()
    floor.check_filing()
    assert floor.true_days == ["2027-03-01", "2027-03-04", "2027-03-05", "2027-03-06", "2027-03-06"]
    assert logins.authenticate(floor.service, token).badge == "301"
    floor.wait(days=29)
    assert logins.authenticate(floor.service, issued_meanwhile).badge == "201"
    floor.wait(days=2)
    with pytest.raises(Refusal, match="Sign in"):
        logins.authenticate(floor.service, issued_meanwhile)


def freeze(floor, monkeypatch):
    """As the first release left a room: a day of next year is open, and nothing will ever close it."""
    monkeypatch.setattr(gaming_days, "_days_ahead", lambda *_: [])
    floor.set_wrong(YEAR)
    floor.set_wrong(timedelta())
    for hours in (1, 9, 24, 48):
        floor.wait(hours=hours)
        floor.play()
        dealer = floor.dealer()
        dealer.do("swap-box", box=f"B{hours}", tray=100_000, supervisor=SIGNATURE)
        dealer.do("fill-or-credit", kind="fill", amount=100, tray=100_000, slip=f"F{hours}", supervisor=SIGNATURE)
        logins.sign_out(floor.service, dealer.actor)
    assert set(floor.filed_days()) == {"2028-02-29"}
    monkeypatch.undo()
    floor.restart()
    floor.wait(seconds=5)


def test_a_room_whose_day_is_frozen_recovers_with_every_round_box_and_fill_on_its_true_day(floor, monkeypatch):
    freeze(floor, monkeypatch)
    floor.play()
    floor.check_filing()
    assert floor.true_days == ["2027-03-01", "2027-03-01", "2027-03-02", "2027-03-04", "2027-03-04"]
    assert floor.column(select(ROUNDS.c.shift).order_by(ROUNDS.c.seq)) == ["Day", *["Graveyard"] * 4]
    boxes = select(BOXES.c.day).filter_by(table_id=TABLE).order_by(BOXES.c.placed)
    assert floor.column(boxes)[1:] == floor.true_days[:4]
    assert floor.column(select(TRANSFERS.c.day).order_by(TRANSFERS.c.seq)) == floor.true_days[:4]
    held = checkpoints.sign(floor.service)
    assert verifying.verify(floor.service, VerifyOptions(held=[held], resume=True)).replayer.rounds == 5


def evidence_of(floor, day, file):
    with file.open("wb") as out:
        exports.write(floor.service, Job("evidence", "zip", Scope(day, day)), out)
    return verify_file(file, VerifyOptions()).notes[0]


def test_the_evidence_of_a_refiled_day_takes_in_what_is_needed_to_show_it_complete(floor, monkeypatch, tmp_path):
    freeze(floor, monkeypatch)
    for _ in range(2):
        floor.wait(days=1)
        floor.play()
    said = [evidence_of(floor, date(2027, 3, day), tmp_path / "evidence.zip") for day in (1, 2, 5)]
    assert [line.partition(" complete")[0] for line in said] == [
        "Gaming days 2027-03-01 to 2027-03-04 are",
        "Gaming days 2027-03-02 to 2027-03-04 are",
        "Gaming day 2027-03-05 is",
    ]


def test_the_evidence_of_a_day_with_a_short_jump_in_it_is_of_that_day_alone(floor, tmp_path):
    for wrong_by in (YEAR, timedelta()):
        floor.set_wrong(wrong_by)
        floor.play()
    floor.wait(days=1)
    assert evidence_of(floor, date(2027, 3, 1), tmp_path / "evidence.zip").startswith(
        "Gaming day 2027-03-01 is complete,"
    )


def test_a_search_by_time_is_not_led_astray_by_false_times(floor):
    floor.play()
    floor.set_wrong(YEAR)
    for _ in range(8):
        floor.play()
    floor.set_wrong(timedelta())
    floor.wait(minutes=10)
    since = floor.clock()
    floor.play()
    found, _ = find(floor.database, Query(kind="round.settled", since=since), 50)
    assert [entry.round for entry in found] == [10]


def test_a_room_that_was_shut_for_a_month_opens_on_the_day_that_it_is(floor):
    floor.play()
    floor.clock.true += timedelta(days=31)
    floor.restart()
    floor.play()
    floor.check_filing()
    assert (floor.true_days, floor.entries("days.refiled")) == (["2027-03-01", "2027-04-01"], [])


def test_a_wrong_step_back_into_the_time_that_the_room_was_shut_is_undone_too(floor):
    floor.clock.true += timedelta(days=31)
    floor.restart()
    for wrong_by in (timedelta(), timedelta(days=-10), timedelta()):
        floor.set_wrong(wrong_by)
        floor.wait(minutes=20)
        floor.play()
    floor.check_filing()


@pytest.mark.parametrize("shut_for", [timedelta(hours=20), timedelta(days=31)])
@pytest.mark.parametrize("rounds_meanwhile", [1, 6], ids=["by itself", "on the operator's word"])
def test_so_is_one_across_restarts_as_when_a_machine_boots_with_its_old_time(tmp_path, shut_for, rounds_meanwhile):
    floor = Floor(tmp_path / "data")
    for down_for, wrong_by, rounds in (
        (shut_for, 0, 1),
        (timedelta(), -1, rounds_meanwhile),
        (timedelta(hours=3), 0, 1),
    ):
        floor.clock.true += down_for + timedelta(minutes=10)
        floor.clock.wrong_by = wrong_by * shut_for
        floor.restart()
        for _ in range(rounds):
            floor.play()
    if rounds_meanwhile > 1:
        assert floor.filed_days() != floor.true_days
        floor.refile(undo=True)
    floor.check_filing()
    floor.database.close()


def test_two_jumps_ahead_are_undone_by_one_return(floor):
    for days in (3, 40, 0):
        floor.set_wrong(timedelta(days=days))
        floor.wait(minutes=5)
        floor.play()
    floor.check_filing()


def test_a_clock_that_goes_back_over_days_that_were_played_reopens_none(floor):
    for _ in range(3):
        floor.wait(hours=17, minutes=59, seconds=30)
        floor.wait(seconds=40)
        floor.wait(hours=5, minutes=59, seconds=50)
        floor.play()
    floor.set_wrong(timedelta(days=-2))
    floor.play()
    floor.check_filing()
    assert floor.entries("days.refiled") == []
    assert "gaming day 2027-03-04 is open" in floor.alarms()[0]


def test_a_room_that_was_made_by_a_fast_clock_is_refiled_when_the_operator_says_so(tmp_path, url):
    floor = Floor(tmp_path / "data", url, made_wrong_by=YEAR)
    floor.set_wrong(timedelta())
    floor.play()
    assert "dealerassist refile" in floor.alarms()[0]
    floor.refile()
    floor.wait(days=1)
    floor.play()
    floor.check_filing()
    floor.database.close()


def test_a_server_whose_clock_disagrees_raises_one_alarm_and_cannot_flood_the_log(floor):
    fast = quick_service(floor.database, lambda: floor.clock() + YEAR)
    for _ in range(24):
        upkeep.tick(fast)
        floor.wait(seconds=5)
    floor.wait(seconds=60)
    floor.play()
    floor.check_filing()
    assert 1 <= len(floor.entries("days.refiled")) <= 3
    assert len(floor.alarms()) == 2  # that the log was silent for a year, and that play is refiled


def test_small_corrections_raise_no_alarm(floor):
    for step in range(1, 6):
        floor.set_wrong(timedelta(seconds=-40 * step))
        floor.wait(minutes=2)
    assert floor.alarms() == []


def test_a_login_that_expires_as_the_server_runs_is_ended_then(floor):
    floor.token("301")
    floor.wait(days=29, hours=23, minutes=59)
    assert floor.entries("login.ended") == []
    floor.wait(seconds=65)
    assert [entry.data["why"] for entry in floor.entries("login.ended")] == ["expired"]


JUMPS = st.sampled_from([timedelta(days=days) for days in (-3650, -365, -2, 1, 3, 40, 365, 3650)])


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.tuples(JUMPS, st.integers(1, 40), st.booleans()), min_size=1, max_size=4))
def test_whatever_short_jumps_come_play_ends_up_on_its_true_days(tmp_path_factory, jumps):
    floor = Floor(tmp_path_factory.mktemp("clock") / "data")
    for wrong_by, hours_later, restarts in jumps:
        floor.set_wrong(wrong_by)
        floor.play()
        if restarts:
            floor.restart()
        floor.set_wrong(timedelta())
        floor.play()
        for _ in range(hours_later):
            floor.wait(hours=1)
    floor.play()
    floor.check_filing()
    floor.database.close()
