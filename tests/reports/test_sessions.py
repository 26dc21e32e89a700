"""The sessions report: each patron's time and play, and nothing that the log cannot know."""

import io
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from random import Random

import orjson
import pytest

from dealerassist.demo import simulation
from dealerassist.reports import exports
from dealerassist.reports.exports import FORMS, Job
from dealerassist.reports.report import Scope
from dealerassist.room.corrections.figures import Changes
from tests.audit.test_released_room import RELEASED, restored
from tests.reports.office import Office, bet, play, settle
from tests.support.evidence import FloorOffice
from tests.support.felt import rules
from tests.support.room import TABLE
from tests.support.week import FIRST_DAY, LAST_DAY, Week

PLAY = ("Patron id", "Hands", "Banked", "Wagered", "Average wager", "Fees", "Result")


def seated(office, *patrons, table=TABLE):
    dealer = office.room.dealer(table=table)
    for seat, patron in enumerate(patrons, 1):
        dealer.do("sit", seat=seat, patron=patron)
    return dealer


def test_a_session_has_the_time_from_sitting_to_leaving_and_the_play_in_it(office):
    dealer = seated(office, 1, 2, 3)
    play(dealer, banker=1)
    office.room.clock.advance(minutes=20)
    dealer.do("move", seat=3, to=5)
    office.room.clock.advance(minutes=25)
    dealer.do("leave", seat=5)
    office.room.clock.advance(minutes=15)
    assert office.rows("sessions", *PLAY) == [
        (1, 1, 1, 0, None, 200, -5000),
        (2, 1, 0, 2500, 2500, 100, 2500),
        (3, 1, 0, 2500, 2500, 100, 2500),
    ]
    times = office.rows("sessions", "Sat", "Left", "Minutes")
    assert [(sat[11:16], left and left[11:16], minutes) for sat, left, minutes in times] == [
        ("10:00", None, 60),
        ("10:00", None, 60),
        ("10:00", "10:45", 45),
    ]


def test_someone_who_comes_back_has_another_session_and_an_undone_tap_counts_for_nothing(lite_office):
    dealer, clock = seated(lite_office, 1, 2, 3), lite_office.room.clock
    play(dealer, banker=1)
    for name, body in [
        *(("leave", {"seat": 2}), ("undo", {})),
        *(("sit", {"seat": 4, "patron": 4}), ("undo", {})),
        *(("leave", {"seat": 2}), ("sit", {"seat": 2, "patron": 2})),
    ]:
        clock.advance(minutes=10)
        dealer.do(name, **body)
    play(dealer, banker=1)
    clock.advance(minutes=5)
    lite_office.floor("close-table", tray=500_000)
    clock.advance(minutes=30)
    found = lite_office.rows("sessions", "Patron id", "Minutes", "Hands")
    assert found == [(1, 65, 2), (2, 50, 1), (2, 5, 1), (3, 65, 2)]


def test_a_session_is_cut_at_the_end_of_the_day_even_if_nothing_is_logged_then(lite_office):
    dealer, clock = seated(lite_office, 1, 2), lite_office.room.clock
    dealer.do("leave", seat=2)
    clock.advance(hours=21)
    dealer.do("undo")  # of yesterday's last tap
    clock.advance(minutes=30)
    dealer.do("leave", seat=1)
    first = {"first": "2025-03-07", "last": "2025-03-08", "patron": 1}
    (_, before, _), (sat, after, left) = lite_office.rows("sessions", "Sat", "Minutes", "Left", **first)
    assert (before + after, after) == (21 * 60 + 30, 90)
    assert (sat[11:16], left[11:16]) == ("06:00", "07:30")
    assert lite_office.rows("sessions", "Minutes", "Left", patron=2) == [(90, None)]


def test_the_shifts_share_a_sessions_time_and_a_dealers_report_has_none(lite_office):
    dealer = seated(lite_office, 1, 2, 3)
    play(dealer, banker=1)
    lite_office.room.clock.advance(hours=7)
    play(dealer, banker=1)
    by_shift = [lite_office.rows("sessions", "Minutes", "Hands", patron=2, shift=each) for each in ("day", "swing")]
    assert by_shift == [[(4 * 60, 1)], [(3 * 60, 1)]]
    assert lite_office.rows("sessions", "Minutes", "Hands", patron=2, dealer="101") == [(None, 2)]
    assert lite_office.rows("sessions", "Hands", dealer="102") == lite_office.rows("sessions", "Hands", table="1") == []


def test_a_session_that_a_wrong_clock_stamped_has_its_hands_and_no_time(lite_office):
    dealer, clock = seated(lite_office, 1, 2, 3), lite_office.room.clock
    play(dealer, banker=1)
    clock.advance(hours=-12)
    dealer.do("leave", seat=2)
    clock.advance(hours=13)
    assert lite_office.rows("sessions", "Minutes", "Hands") == [(60, 1), (None, 1), (60, 1)]


def test_the_first_releases_log_gives_sessions_with_the_money_of_its_wagers(tmp_path):
    office = Office(restored(RELEASED, tmp_path).room)
    days = {"first": "2026-12-01", "last": "2026-12-31"}
    named = [net or 0 for patron, net in office.rows("wagers", "Patron id", "Net", **days) if patron]
    found = office.rows("sessions", "Known result", "Minutes", **days)
    assert sum(net or 0 for net, _ in found) == sum(named) != 0
    assert max(minutes or 0 for _, minutes in found) == 24 * 60
    office.room.database.close()


def test_play_without_a_seat_has_no_time(lite_office):
    dealer = seated(lite_office, 1, 2, 3)
    bet(dealer, banker=1)
    dealer.do("wager", seat=2, spot=2, amount=1000, patron=9)
    dealer.do("wager", seat=3, spot=2, amount=1000)  # whom nobody named
    settle(dealer, banker=1)
    assert lite_office.rows("sessions", "Patron id", "Sat", "Minutes", "Hands", "Result")[3:] == [
        (9, None, None, 1, 1000)
    ]


def test_a_correction_changes_a_rating_and_a_void_round_leaves_only_its_fees(lite_office):
    dealer = seated(lite_office, 1, 2, 3)
    for _ in range(2):
        play(dealer, banker=1)
    lite_office.correct(1, Changes(hands={2: "lose"}, wagers={(2, 1): (3100,)}))
    lite_office.correct(2, None)
    assert lite_office.rows("sessions", *PLAY, patron=2) == [(2, 1, 0, 3100, 3100, 200, -3100)]


def test_a_guest_who_is_linked_to_a_card_is_rated_as_its_holder(lite_office):
    dealer = seated(lite_office, 1, "new", 3)
    guest = dealer.table.seats[2]
    play(dealer, banker=1)
    lite_office.room.clock.advance(minutes=10)
    assert lite_office.rows("sessions", "Patron id", "Hands", patron=guest) == [(guest, 1)]
    assert lite_office.client("201").open("PATCH", f"/api/v1/patrons/{guest}", json={"card": "1007"}).status_code == 200
    for asked in ({"card": "1007"}, {"patron": guest}):
        found = lite_office.rows("sessions", "Patron id", "Patron", "Minutes", "Hands", **asked)
        assert found == [(7, "Sample 1007", 10, 1)]


def test_a_poker_result_is_empty_unless_every_hand_was_entered(lite_office):
    dealer = seated(lite_office, 1, 2, table="11")
    columns = ("Hands", "Not entered", "Average wager", "Result", "Known result")
    dealer.do("close")
    assert lite_office.rows("sessions", *columns, patron=2) == [(1, 1, None, None, None)]
    for name, body in [
        *(("put-in", {"seat": seat, "amount": 2000}) for seat in (1, 2)),
        *(("show", {"seat": 1, "hand": "win"}), ("leave-hand", {"seat": 2}), ("award", {}), ("close", {})),
    ]:
        dealer.do(name, **body)
    assert lite_office.rows("sessions", *columns, patron=2) == [(2, 1, 2000, None, -2000)]


def test_where_only_collections_are_entered_a_players_hands_and_fees_are_unknown(lite_office):
    dealer = FloorOffice(lite_office.room).table("C", rules(records="collections"), 1, 2)
    dealer.do("accept-bank", seat=1)
    dealer.do("collect", action=5000)
    lite_office.room.clock.advance(minutes=3)
    assert lite_office.rows("sessions", "Minutes", "Hands", "Not entered", "Wagered", "Fees", "Result") == [
        (3, 1, 1, None, 200, None),
        (3, None, 1, None, None, None),
    ]


def test_each_persons_money_is_that_of_the_wagers_report_in_every_format(lite_office):
    simulation.simulate(lite_office.service, 80, seed=4)
    lite_office.eventful_day()
    theirs, ours = defaultdict(Counter), defaultdict(Counter)
    for patron, net, fees in lite_office.rows("wagers", "Patron id", "Net", "Fees"):
        theirs[patron].update(net=net or 0, fees=fees)
    for patron, net, fees in lite_office.rows("sessions", "Patron id", "Known result", "Fees"):
        ours[patron].update(net=net or 0, fees=fees or 0)
    assert len(theirs) > 30
    assert {each: ours[each] for each in theirs if each} == {each: theirs[each] for each in theirs if each}
    assert all(lite_office.file("sessions", form).read() for form in FORMS)


@pytest.mark.parametrize("seed", range(3))
def test_minutes_are_those_that_someone_watching_the_seats_would_count(lite_office, seed):
    luck, dealer, counted = Random(seed), lite_office.room.dealer(), Counter()
    history = [({}, 0)]  # the seats, and for how long they were so. An undo gives its minutes to the seats before
    for _ in range(80):
        seats = history[-1][0]
        seat, patron = luck.randint(1, 4), luck.randint(1, 6)
        if luck.random() < 0.2 and len(history) > 1:
            dealer.do("undo")
            _, minutes = history.pop()
            history[-1] = history[-1][0], history[-1][1] + minutes
        elif seat in seats:
            dealer.do("leave", seat=seat)
            history.append(({each: seats[each] for each in seats if each != seat}, 0))
        elif patron not in seats.values():
            dealer.do("sit", seat=seat, patron=patron)
            history.append((seats | {seat: patron}, 0))
        lite_office.room.clock.advance(minutes=(minutes := luck.randint(1, 9)))
        history[-1] = history[-1][0], history[-1][1] + minutes
    for seats, minutes in history:
        counted.update(dict.fromkeys(seats.values(), minutes))
    found = Counter()
    for patron, minutes in lite_office.rows("sessions", "Patron id", "Minutes"):
        found[patron] += minutes
    assert found == counted


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_weeks_ratings_are_those_of_books_that_were_kept_apart(tmp_path, url, seed):
    week = Week(tmp_path / "data", url, seed)
    job = Job("sessions", "json", Scope(FIRST_DAY, LAST_DAY + timedelta(days=1)))
    exports.begin(week.room.service, None, job)
    exports.write(week.room.service, job, out := io.BytesIO())
    report, found = orjson.loads(out.getvalue()), defaultdict(Counter)
    for cells in report["rows"]:
        row = {column["name"]: cell or 0 for column, cell in zip(report["columns"], cells, strict=True)}
        figures = {name.lower(): row[name] for name in ("Minutes", "Hands", "Banked", "Wagered", "Fees")}
        found[row["Patron id"]].update(figures, not_entered=row["Not entered"], result=row["Known result"])
    minutes = (week.room.clock() - datetime(2025, 3, 6, 16, tzinfo=UTC)) // timedelta(minutes=1)
    for rating in week.ratings.values():
        rating.update(minutes=minutes)  # nobody gets up all week
    assert found == week.ratings
    week.room.database.close()
