from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import ENGLISH
from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample, simulation
from dealerassist.reports import house_way_sheets
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.ruling import rule
from dealerassist.service import house_way_charts, patron_changes, patrons, queries, rooms, upkeep, verifying
from dealerassist.service.transaction import LOGGED_REFUSALS_A_PERSON
from dealerassist.store.database import Database
from tests.support.room import SIGNATURE, TABLE, Dealer, Room, quick_service


def test_a_repeat_gets_the_first_reply_even_after_the_table_has_moved_on(room):
    dealer = room.dealer()
    tap = {"key": "one", "version": dealer.table.version, "seat": 1, "patron": "new"}
    first = dealer.do("sit", **tap)
    dealer.do("leave", seat=1)
    assert dealer.do("sit", **tap) == first
    assert len(room.entries("player.sat")) == 1
    with pytest.raises(Refusal, match="different command"):
        dealer.send("sit", **tap | {"seat": 2})


def test_a_key_is_one_persons_and_lasts_seven_days(room):
    room.dealer("102").do("sit", key="one", seat=1, patron=1)
    dealer = room.dealer("101")
    dealer.do("sit", key="one", seat=2, patron=2)
    for _ in range(7):
        room.clock.advance(hours=23, minutes=59)
        upkeep.tick(room.service)
    with pytest.raises(Refusal, match="different command"):
        dealer.send("leave", key="one", seat=2)
    for _ in range(2):  # it goes once seven whole gaming days have followed its own
        room.clock.advance(days=1)
        upkeep.tick(room.service)
    dealer.do("leave", key="one", seat=2)


def test_a_refusal_is_logged_once_and_changes_nothing(room):
    dealer = room.dealer().to_the_dice()
    before = dealer.table
    for _ in range(2):
        assert dealer.refused("wager", key="late", seat=2, spot=2, amount=5000, patron="new") == "bets-closed"
    assert dealer.refused("dice", total=9, version=before.version - 1) == "stale"
    assert dealer.refused("sit", seat=5, patron=99_999) == "not-found"
    assert dealer.table == before
    refusals = room.entries("command.refused")
    assert [(e.data["code"], e.round, e.version) for e in refusals] == [
        (code, 1, None) for code in ("bets-closed", "stale", "not-found")
    ]
    assert refusals[0].data["arguments"]["amount"] == 5000
    with room.database.read() as conn:
        assert patrons.page(conn, 0, None, unidentified=True) == []


def test_a_dealer_acts_only_at_the_table_they_hold(room):
    first = room.dealer("101")
    room.dealer("101", "1", first.actor)
    assert first.refused("sit", seat=1, patron=1) == "not-your-table"
    assert Dealer(room, room.token("201").actor, "1").refused("sit", seat=1, patron=1) == "not-your-table"


def test_refusals_past_a_rate_become_one_entry_a_minute(room):
    dealer = room.dealer()
    for _ in range(LOGGED_REFUSALS_A_PERSON + 5):
        dealer.refused("close")
    upkeep.tick(room.service)
    other_worker = quick_service(room.database, room.clock)
    other_worker.unlogged_refusals.add("not-found", 3)
    upkeep.tick(other_worker)
    assert [entry.data["counts"] for entry in room.entries("refusals.summarised")] == [{"out-of-order": 5}]
    room.clock.advance(seconds=61)
    upkeep.tick(room.service)
    assert room.entries()[-1].data["counts"] == {"not-found": 3}
    assert len(room.entries("command.refused")) == LOGGED_REFUSALS_A_PERSON


def test_a_signature_is_a_different_supervisors_and_its_pin_is_kept_nowhere(room):
    dealer = room.dealer("202").to_the_dice()
    dealer.do("dice", total=9)
    change = {"key": "change", "seat": 2, "amount": 5000}
    for badge, pin, code in [
        ("201", "0000", "wrong-secret"),
        ("202", "4444", "cannot-sign"),
    ]:
        with pytest.raises(Refusal) as refused:
            dealer.send("wager", supervisor={"badge": badge, "pin": pin}, **change)
        assert refused.value.code == code
    version = dealer.table.version
    assert dealer.refused("wager", supervisor={"badge": "101", "pin": "1111"}, **change) == "needs-supervisor"
    reply = dealer.do("wager", supervisor=SIGNATURE, **change)
    assert reply["events"][0]["data"]["signed_by"] == room.record("201").id
    assert dealer.do("wager", version=version, **change) == reply
    assert dealer.refused("close", supervisor=SIGNATURE) == "out-of-order"
    assert not [entry for entry in room.entries() if b'"3333"' in entry.line]


def test_workers_racing_on_tables_and_on_keys_leave_one_unforked_log(room, url):
    workers = [Room(quick_service(Database(room.database.folder, url))) for _ in range(4)]
    holders = {table: room.dealer(badge, table).actor for badge, table in (("101", "1"), ("102", "2"))}

    def race(job):
        worker, table, step = job
        name, body = ("leave", {}) if step % 2 else ("sit", {"patron": "new"})
        key = f"{table}-{step}" if step < 10 else None  # first the same tap four times, then four different taps
        return Dealer(worker, holders[table], table).send(name, key, version=3 + step, seat=1, **body)

    with ThreadPoolExecutor(8) as pool:
        for step in range(20):
            replies = list(pool.map(race, [(worker, table, step) for worker in workers for table in holders]))
            assert sum("error" not in reply for reply in replies) == (8 if step < 10 else 2)
    assert len(room.entries("player.sat", "player.left")) == 40
    assert verifying.verify(room.service).tree.size == len(room.entries())
    for worker in workers:
        worker.database.close()


def test_simulated_rounds_cover_the_hard_cases_and_all_rule_again_the_same(room):
    simulation.simulate(room.service, 60, seed=3, among=[*sample.TABLES])
    settled = [entry.data for entry in room.entries("round.settled")]
    rows = [row for data in settled for row in data["ruling"]["settlements"]]
    assert len(settled) == 60
    assert {row["cover"] for row in rows} == {"full", "partial", "none"}
    assert any("shares" in row for row in rows)
    assert any(len(data["banks"]) > 1 for data in settled)
    assert any(data["ruling"]["seats"] for data in settled)
    assert all(write_json(rule(read_request(data["request"]))) == data["ruling"] for data in settled)
    assert {data["request"]["game"] for data in settled} == {room.table(name).game.id for name in sample.TABLES}
    assert verifying.verify(room.service).replayer.rounds == 60


def test_a_placeholder_is_identified_later_and_the_log_never_holds_a_name(room):
    guest = room.dealer().do("sit", seat=1, patron="new")["events"][0]["data"]["patron"]
    assert patron_changes.identify(room.service, None, guest, card="1007").same_as == 7
    patron_changes.identify(room.service, None, 7, name="Nguyễn 陈")
    with room.database.read() as conn:
        assert queries.names(conn).patron(guest) == "Nguyễn 陈"
    assert not [e for e in room.entries() if "陈".encode() in e.line or b'"1007"' in e.line]


def test_new_partners_in_one_pool_are_different_people_and_a_refused_one_gets_no_record(room):
    dealer = room.dealer()
    dealer.do("sit", seat=1, patron=1)
    dealer.do("accept-bank", seat=1)
    pool = [{"patron": patron, "amount": 10_000} for patron in (1, "new", "new")]
    with room.database.read() as conn:
        before = patrons.page(conn, 0, None)
    assert dealer.refused("sit", seat=1, patron="new") == "seat-taken"
    dealer.do("stake", pool=pool)
    with room.database.read() as conn:
        added = [patron.id for patron in patrons.page(conn, before[-1].id, None)]
    assert len(added) == 2
    assert [part.patron for part in dealer.table.round.stake(1)] == [1, *added]


def test_one_key_sent_to_two_tables_at_once_acts_once(room):
    dealer = room.dealer()

    def send(table):
        try:
            return Dealer(room, dealer.actor, table).send("close", key)["error"]["code"]
        except Refusal as refusal:
            return refusal.code

    with ThreadPoolExecutor(2) as pool:
        for key in "abcdefgh":  # noqa: B007
            assert list(pool.map(send, ["1", "2"])).count("key-reused") == 1


def test_a_round_is_set_by_the_chart_that_it_opened_with_and_rules_again_without_it(room):
    ours = house_way_sheets.read(house_way_sheets.write("csv", None))
    first, second = (house_way_charts.load(room.service, None, "Ours", digit + ours[1:]) for digit in "21")
    assert (first.version, second.version, house_way_charts.load(room.service, None, "Again", ours)) == (1, 2, second)

    def use(chart):
        rules = room.table().rules
        rooms.change_table(room.service, None, TABLE, replace(rules, options=rules.options | {"house_way": chart}))

    use(first.id)
    dealer = room.dealer().to_the_dice(seats=(1, 2))
    use("ours")
    dealer.do("dice", total=9)
    assert dealer.do("house-way", seat=1, hand="6-6 6-6 1-1 1-1")["events"][0]["data"]["hand"] == "6-6 1-1 / 6-6 1-1"
    dealer.do("read", seat=2, hand="win")
    settled = dealer.do("close")["events"][0]["data"]
    assert (settled["request"]["options"]["house_way"], dealer.table.rules.options["house_way"]) == (
        first.id,
        second.id,
    )
    assert write_json(rule(read_request(settled["request"])), ENGLISH) == settled["ruling"]


def test_in_california_a_patron_who_is_staff_cannot_bank(room):
    dealer = room.dealer()
    dealer.do("sit", seat=1, patron=patron_changes.identify(room.service, None, 1, is_staff=True).id)
    assert dealer.refused("accept-bank", seat=1) == "cannot-bank"
    room.move_out_of_california()
    dealer.do("accept-bank", seat=1)
