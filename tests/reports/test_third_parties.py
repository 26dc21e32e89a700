from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from dealerassist.room.corrections.figures import Changes
from dealerassist.rules.banked.cover import covered_by_each_bank
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.ruling import rule
from dealerassist.service import paper_rounds, patrons, rooms
from dealerassist.service.auth.signatures import Signature
from dealerassist.table.wagers import Bank, Part, Wager
from tests.support.felt import rules
from tests.support.room import SIGNATURE, TABLE

FIGURES = ("Badge", "Rounds", "Offered", "Covered", "Result", "Fees", "After fees")


def employee(office, badge, company="Sample Banking"):
    return patrons.add(
        office.service, None, name=f"Sample {badge}", card=badge.replace("T", "90"), company=company, badge=badge
    ).id


def seated(office, banker, table=TABLE):
    dealer = office.room.dealer(table=table)
    for seat, patron in enumerate((banker, 2, 3), 1):
        dealer.do("sit", seat=seat, patron=patron)
    dealer.do("accept-bank", seat=1)
    return dealer


def bet(dealer):
    for seat in (2, 3):
        dealer.do("wager", seat=seat, amount=2500)
    dealer.do("no-more-bets")


def finish(dealer, first="win", second="lose"):
    """Seat 3 has the first action."""
    bet(dealer)
    dealer.do("dice", total=9)
    dealer.do("read", seat=3, hand=first)
    dealer.do("read", seat=2, hand=second)
    dealer.do("close")


def test_a_short_bank_covers_less_than_it_is_offered_and_a_correction_restates_it(office):
    dealer = seated(office, employee(office, "T1"))
    dealer.do("stake", amount=4000)
    finish(dealer)
    assert office.rows("third-parties", *FIGURES) == [("T1", 1, 5000, 4000, -1000, 200, -1200)]
    office.correct(1, Changes(hands={3: "push"}))
    assert office.rows("third-parties", *FIGURES) == [("T1", 1, 5000, 5000, 2500, 200, 2300)]
    office.correct(1, None)
    assert office.rows("third-parties", *FIGURES) == [("T1", 0, 0, 0, 0, 200, -200)]
    office.correct(1, None, return_collection=True)
    assert office.rows("third-parties", *FIGURES) == []


def test_a_bank_behind_is_offered_what_the_first_leaves(lite_office):
    dealer = seated(lite_office, 1)
    dealer.do("stake", amount=1000)
    dealer.do("stake", bank=2, amount=100_000, patron=employee(lite_office, "T1"))
    finish(dealer)
    assert lite_office.rows("third-parties", *FIGURES) == [("T1", 1, 4000, 4000, 1000, 200, 800)]


def test_partners_have_their_shares_and_a_company_gets_only_its_own_rows(lite_office):
    one, other = employee(lite_office, "T1"), employee(lite_office, "T2", "Sample Rival")
    dealer = seated(lite_office, one)
    dealer.do("stake", pool=[{"patron": one, "amount": 7500}, {"patron": other, "amount": 2500}])
    finish(dealer, "lose", "push")
    rival = ("T2", 1, 1250, 1250, 600, 50, 550)
    assert lite_office.rows("third-parties", *FIGURES) == [("T1", 1, 3750, 3750, 1900, 150, 1750), rival]
    assert lite_office.rows("third-parties", *FIGURES, company="SAMPLE  rival") == [rival]
    assert lite_office.client().get("/api/v1/reports/third-parties?company=Nobody").status_code == 404
    assert lite_office.rows("patron", "Net", "Fees", card="902") == [(600, 50)]


def test_a_misdeal_keeps_its_fees_in_the_statement_and_in_a_patrons_report(lite_office):
    dealer = seated(lite_office, employee(lite_office, "T1"))
    dealer.do("stake", amount=10_000)
    bet(dealer)
    dealer.do("misdeal", reason="exposed", supervisor=SIGNATURE)
    assert lite_office.rows("third-parties", *FIGURES) == [("T1", 0, 0, 0, 0, 200, -200)]
    assert lite_office.rows("patron", "Status", "Fees", patron=2) == [("misdeal", 100)]


def test_a_round_with_no_payouts_gives_its_fee_and_its_action_apart(lite_office):
    rooms.add_table(lite_office.service, None, "F", rules(records="collections"))
    lite_office.floor("open-table", "F", box="F-A", tray=0)
    seated(lite_office, employee(lite_office, "T1"), "F").do("collect", action=7000)
    assert lite_office.rows("third-parties", *FIGURES, "No payouts", "Their action") == [
        ("T1", 1, 0, 0, 0, 200, -200, 1, 7000)
    ]
    assert lite_office.rows("patron", "Kind", "Amount", "Net", "Fees", card="901") == [("bank", None, None, 200)]


def test_a_round_on_paper_is_in_the_statement(lite_office):
    room, banker = lite_office.room, employee(lite_office, "T1")
    room.clock.advance(hours=1)
    floor, second = room.token("201").actor, Signature(room.record("202").id, supervises=True)
    sheet = paper_rounds.issue_sheets(room.service, floor, TABLE, 1).first
    money = (Wager(2, 1, (Part(2, 3000),)),), (Bank(1, (Part(banker, 5000),)),)
    paper = paper_rounds.Paper(room.clock() - timedelta(minutes=30), "102", 1, 9, {2: "lose"}, *money)
    paper_rounds.enter_late(room.service, floor, second, sheet, paper)
    assert lite_office.rows("third-parties", *FIGURES) == [("T1", 1, 3000, 3000, 3000, 200, 2800)]


@given(
    stakes=st.lists(st.integers(1, 200), min_size=1, max_size=3),
    hands=st.lists(st.tuples(st.integers(1, 90), st.sampled_from(["win", "lose", "push"])), min_size=1, max_size=7),
    bank_use=st.sampled_from(["gross", "net"]),
)
def test_the_banks_together_cover_all_that_won_lost_or_pushed(stakes, hands, bank_use):
    seats = [{"seat": seat, "hand": hand, "wagers": [cents]} for seat, (cents, hand) in enumerate(hands, 2)]
    request = {"game": "pai-gow-tiles", "options": {"bank_use": bank_use}, "dice": 9, "seats": seats}
    ruling = rule(read_request(request | {"banker": {"banks": stakes}}))
    covered = covered_by_each_bank(stakes, bank_use == "net", ruling.settlements)
    pushed = sum(row.in_play for row in ruling.settlements if row.outcome == "push" and row.cover == "full")
    assert sum(covered) == pushed + sum(abs(row.net) for row in ruling.settlements)
    assert all(abs(bank.net) <= cover for bank, cover in zip(ruling.banks, covered, strict=True))
