"""A round is held to the revision of the rules that it names, and cannot choose one as its excuse.

Here revision 1 is made to have had a fault, which revision 2 fixes: it settled a push as a loss.
"""

from dataclasses import replace

import pytest

from dealerassist.audit import bundle, workers
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.replay import split
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.rules import registry
from dealerassist.rules.banked import round_fees, ruling
from dealerassist.rules.revisions import REVISIONS, Revision
from dealerassist.service import corrections, verifying
from tests.support.evidence import FloorOffice, Forger, said
from tests.support.poker import poker_rules
from tests.support.room import TABLE

reckon = ruling.reckon


def reckon_before_the_fix(request, *charts):
    seats = tuple(replace(seat, hand="lose") if seat.hand == "push" else seat for seat in request.seats)
    return reckon(replace(request, seats=seats), *charts)


def test_every_revision_is_kept():
    assert [*REVISIONS] == [*range(1, ruling.REVISION + 1)]
    assert REVISIONS[ruling.REVISION] == Revision()


def deal_a_push(room, table):
    dealer = room.dealer(table=table).to_the_dice(seats=(1, 2))
    dealer.do("dice", total=9)
    dealer.do("read", seat=2, hand="win")
    dealer.do("read", seat=2, hand="push")
    dealer.do("chips-moved")
    dealer.do("close")


@pytest.fixture
def office(lite_room, monkeypatch):
    """Table 9 deals a push before the fix. The next day, table 1 deals one after it, and the first is put right."""
    office = FloorOffice(lite_room)
    with monkeypatch.context() as before_the_fix:
        before_the_fix.setattr(ruling, "reckon", reckon_before_the_fix)
        deal_a_push(lite_room, TABLE)
    monkeypatch.setattr(ruling, "REVISION", 2)
    monkeypatch.setattr(corrections, "REVISION", 2)
    monkeypatch.setitem(REVISIONS, 1, Revision(reckon=reckon_before_the_fix))
    monkeypatch.setitem(REVISIONS, 2, Revision())
    office.day = office.next_day()
    deal_a_push(lite_room, "1")
    assert office.correct(TABLE, 1, dice=9)["differences"][0]["short"] == 2500
    return office


def test_a_round_paid_as_an_earlier_revision_gave_is_reported_and_is_no_fault(office, tmp_path):
    (note,) = verifying.verify(office.room.service).replayer.notes
    assert "table 9, round 1" in note
    assert "short $25. It was paid as revision 1 of the rules gave" in note
    for content in (office.export(), office.export(day=office.day), office.export("receipt", table=TABLE, round=1)):
        assert note in said(content, tmp_path)


def test_an_earlier_revision_excuses_only_what_it_gave(office, tmp_path):
    forger, receipt = Forger(office.room), office.export("receipt", table=TABLE, round=1)
    (entry,) = forger.find("round.settled", TABLE)
    entry["data"]["ruling"]["settlements"][0]["net"] = 5_000_000
    forger.rewrite({entry["seq"]: entry})
    for content in (forger.whole(), forger.receipt(receipt)):
        with pytest.raises(Fault, match=r"the rules give .* net -2500.* over \$50,025"):
            said(content, tmp_path)


@pytest.mark.parametrize(("revision", "finding"), [(2, "the rules give"), (0, "knows up to 2"), (3, "knows up to 2")])
def test_an_old_payout_under_another_label_is_a_fault(office, tmp_path, revision, finding):
    forger = Forger(office.room)
    (entry,) = forger.find("round.settled", TABLE)
    entry["data"]["revision"] = revision
    with pytest.raises(Fault, match=finding):
        said(forger.rewrite({entry["seq"]: entry}).whole(), tmp_path)


def test_revisions_never_go_backwards(office, tmp_path):
    office.void(TABLE, 1)
    day, receipt = office.export(day=office.day), office.export("receipt", table=TABLE, round=1)
    forger = Forger(office.room)
    void = forger.find("round.corrected")[-1]
    void["data"]["revision"] = 1
    forger.rewrite({void["seq"]: void})
    for content in (forger.whole(), forger.days(day), forger.receipt(receipt)):
        with pytest.raises(Fault, match="had already reached 2"):
            said(content, tmp_path)


def worker_that_knows_the_fix(*arguments):
    """It runs in a process of its own, which no patch reaches."""
    ruling.REVISION = 2
    REVISIONS.update({1: Revision(reckon=reckon_before_the_fix), 2: Revision()})
    return split._SomeTables(*arguments)


def test_nor_do_they_from_one_workers_table_to_anothers(office, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "MIN_ENTRIES", 0)
    monkeypatch.setattr(split, "_SomeTables", worker_that_knows_the_fix)
    deal_a_push(office.room, "2")
    forger, shared = Forger(office.room), VerifyOptions(cores=2)  # tables 1 and 2 go to different workers
    opened, (settled,) = forger.find("day.opened")[-1], forger.find("round.settled", "2")
    opened["data"]["revision"] = 1  # so that the fix comes in the middle of the day, at table 1
    (tmp_path / "sound").write_bytes(forger.rewrite({opened["seq"]: opened}).whole())
    replayer = bundle.verify_file(tmp_path / "sound", shared).replayer
    assert (type(replayer), len(replayer.notes)) == (split.SplitReplayer, 1)
    settled["data"]["revision"] = 1
    with pytest.raises(Fault, match="had already reached 2"):
        said(forger.rewrite({opened["seq"]: opened, settled["seq"]: settled}).whole(), tmp_path, shared)


def test_a_day_that_opens_under_a_revision_has_no_round_under_an_earlier_one(office, tmp_path):
    day, forger = office.export(day=office.day), Forger(office.room)
    opened, (settled,) = forger.find("day.opened")[-1], forger.find("round.settled", "1")
    opened["data"]["revision"], settled["data"]["revision"] = 2, 1
    with pytest.raises(Fault, match="had already reached 2"):
        said(forger.rewrite({opened["seq"]: opened, settled["seq"]: settled}).days(day), tmp_path)


def test_a_fixed_fee_and_a_fixed_poker_rule_are_kept_in_the_same_way(lite_room, monkeypatch):
    collection, rule = round_fees.collection, registry.rule_poker

    def no_fee_from_banks(request):
        return replace(collection(request), each_bank=0)

    def nothing_from_the_pot(request):
        return rule(request | {"collection": 0})

    with monkeypatch.context() as before_the_fix:
        before_the_fix.setattr(round_fees, "collection", no_fee_from_banks)
        before_the_fix.setattr(registry, "rule_poker", nothing_from_the_pot)
        deal_a_push(lite_room, TABLE)
        dealer = FloorOffice(lite_room).table("P", poker_rules("holdem"), 1, 2)
        for seat in (1, 2):
            dealer.do("put-in", seat=seat, amount=1000)
        dealer.do("show", seat=1, hand="win")
        dealer.do("award")
        dealer.do("close")
    monkeypatch.setattr(ruling, "REVISION", 2)
    monkeypatch.setitem(REVISIONS, 2, Revision())
    with pytest.raises(Fault, match="the collection"):
        verifying.verify(lite_room.service)
    monkeypatch.setitem(REVISIONS, 1, Revision(collection=no_fee_from_banks, rule_poker=nothing_from_the_pot))
    fee, pot = verifying.verify(lite_room.service).replayer.notes
    assert "the collection" in fee
    assert "over $2" in pot
