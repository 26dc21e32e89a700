"""Over and short is what is due now, less what has really moved. Each test leaves a log that verifies."""

import re
from collections import Counter
from html import unescape
from random import Random

import pytest

from dealerassist.demo import sample
from dealerassist.room.corrections.figures import RESOLUTIONS
from dealerassist.service import verifying
from tests.support.evidence import SECOND, FloorOffice, said
from tests.support.felt import rules
from tests.support.poker import poker_rules
from tests.support.room import TABLE

API = f"/api/v1/tables/{TABLE}/rounds/1"
PAGE = f"/floor/tables/{TABLE}/rounds/1"


@pytest.fixture
def office(lite_room, tmp_path):
    office = FloorOffice(lite_room)
    yield office
    assert verifying.verify(lite_room.service).replayer.notes == []
    for table, number in {(entry.table, entry.round) for entry in lite_room.entries("round.corrected")}:
        assert said(office.export("receipt", table=table, round=number), tmp_path).startswith("The log holds: ")


def to_the_close(office):
    """Seat 2 is paid $30, and seat 3 loses $30. Their fees are $1 each, and the bank's is $2."""
    dealer = office.room.dealer().to_the_dice(stake=50_000, wager=3000)
    dealer.do("dice", total=9)
    dealer.do("read", seat=3, hand="lose")
    dealer.do("read", seat=2, hand="win")
    return dealer


@pytest.fixture
def dealer(office):
    dealer = to_the_close(office)
    dealer.do("close")
    return dealer


def shorts(answer):
    return {each["who"]: each["short"] for each in answer["differences"]}


def reread(office, seat, hand):
    return shorts(office.correct(TABLE, 1, hands=[{"seat": seat, "hand": hand}]))


def listed(office):
    return office.client.get(API).json["differences"]


def open_debts(office):
    return sorted((each["who"], each["short"]) for each in listed(office) if each["resolution"] == "open")


def resolve(office, who, resolution, nth=-1):
    correction = office.room.entries("round.corrected")[nth].seq
    body = {"who": who, "resolution": resolution}
    return office.client.open("PUT", f"/api/v1/corrections/{correction}/resolution", json=body)


def test_a_second_correction_does_not_take_the_firsts_open_money_as_paid(office, dealer):
    assert reread(office, 3, "win") == {"seat 3": 6000, "bank 1": -6000}
    assert reread(office, 3, "push") == {"seat 3": 3000, "bank 1": -3000}
    assert open_debts(office) == [("bank 1", -3000), ("seat 3", 3000)]


def test_a_void_and_its_restoring_leave_no_debt_anywhere(office, dealer):
    assert len(office.void(TABLE, 1, return_collection=True)["differences"]) == 6
    assert office.correct(TABLE, 1)["differences"] == listed(office) == []
    for page in (PAGE, f"{PAGE}/print"):
        tables = "".join(re.findall(r'<table class="list">.*?</table>', office.client.get(page).text, re.DOTALL))
        assert "not yet settled" not in tables
        assert "over $" not in tables
    assert "A later correction has replaced" in office.client.get("/api/v1/reports/exceptions").text


@pytest.mark.parametrize(
    ("who", "resolution", "after_changing_back"),
    [
        ("seat 2", "open", {}),
        ("seat 2", "written-off", {}),
        ("seat 2", "paid-by-house", {}),  # it was over, and has kept the chips
        ("seat 2", "recovered", {"seat 2": 3000, "the tray": -3000}),
        ("bank 1", "written-off", {}),
        ("bank 1", "paid-by-house", {"bank 1": -3000, "the tray": 3000}),
        ("bank 1", "recovered", {"bank 1": -3000, "the tray": 3000}),
    ],
)
def test_only_a_difference_that_was_settled_in_chips_has_moved(office, dealer, who, resolution, after_changing_back):
    assert reread(office, 2, "push") == {"seat 2": -3000, "bank 1": 3000}
    resolve(office, who, resolution)
    assert reread(office, 2, "win") == after_changing_back


def test_the_rounds_page_says_what_settling_has_done_to_the_tray(office, dealer):
    def page():
        return " ".join(office.client.get(PAGE).text.split())

    reread(office, 2, "push")
    assert "Settling has put" not in page()
    assert re.findall(r'value="recovered">(.+?)<', page()) == ["recovered", "paid to them"]
    resolve(office, "seat 2", "recovered")
    assert "put $30 into the tray and taken $0 from it, so the tray holds <b>$30 more</b>" in page()
    resolve(office, "bank 1", "paid-by-house")
    assert "so the tray is level. That counts the $30 that the house paid" in page()
    resolve(office, "seat 2", "written-off")
    assert "so the tray holds <b>$30 less</b>" in page()


def test_a_wager_at_the_table_gets_another_owner_by_the_steps_that_its_refusal_gives(office, dealer):
    def settle_in_chips(answer):
        for who in shorts(answer):
            resolve(office, who, "recovered")

    theirs = [{"seat": 2, "amounts": [3000], "patrons": [20]}]
    assert "empty its box, sign, and settle" in office.client.get(f"{PAGE}/what-if?wager-2-1=30 card 1020").text
    settle_in_chips(office.correct(TABLE, 1, wagers=[{"seat": 2, "amounts": []}]))
    settle_in_chips(office.correct(TABLE, 1, wagers=theirs, hands=[{"seat": 2, "hand": "win"}]))
    assert office.room.entries("round.corrected")[-1].event.figures.wagers[0].parts[0].patron == 20
    assert (open_debts(office), "is level" in office.client.get(PAGE).text) == ([], True)


def test_a_write_off_stands_until_its_amount_changes(office, dealer):
    reread(office, 2, "push")
    resolve(office, "seat 2", "written-off")
    form = office.client.get(f"{PAGE}/what-if?hand-3=push").text
    assert form.count('value="written-off" selected') == 1
    assert reread(office, 3, "push") == {"seat 2": -3000, "seat 3": 3000}
    assert open_debts(office) == [("seat 3", 3000)]
    reread(office, 2, "lose")
    assert open_debts(office) == [("bank 1", 3000), ("seat 2", -6000), ("seat 3", 3000)]


def test_a_replaced_difference_cannot_be_settled_but_a_settled_one_can_be_opened_again(office, dealer):
    reread(office, 2, "push")
    resolve(office, "seat 2", "recovered")
    assert reread(office, 3, "push") == {"seat 3": 3000, "the tray": -3000}
    assert "a later correction has replaced it" in resolve(office, "bank 1", "recovered", nth=0).json["detail"]
    assert resolve(office, "seat 2", "open", nth=0).status_code == 200
    assert ("seat 2", -3000) in open_debts(office)
    assert reread(office, 3, "lose") == {"seat 2": -3000, "bank 1": 3000}


def test_a_collection_is_given_back_from_the_tray_and_charged_later_to_it(office, dealer):
    waiver = {"seat": 2, "reason": sample.WAIVERS[0]}
    assert shorts(office.correct(TABLE, 1, waivers=[waiver])) == {"seat 2 (collection)": 100, "the tray": -100}
    resolve(office, "seat 2 (collection)", "paid-by-house")
    charged = office.correct(TABLE, 1, waivers=[waiver | {"reason": None}])
    assert shorts(charged) == {"seat 2 (collection)": -100, "the tray": 100}


def test_the_houses_bank_and_its_commission_are_the_tray(office):
    office.room.move_out_of_california()
    do = office.table("H", rules(house=True, commission_bp=500), 2).do
    do("wager", seat=2, amount=4000)
    do("no-more-bets")
    do("dice", total=9)
    do("read", seat=2, hand="lose")
    do("close")
    assert shorts(office.correct("H", 1, hands=[{"seat": 2, "hand": "win"}])) == {"seat 2": 7800, "the tray": -7800}


def test_one_patrons_chips_are_not_set_against_anothers(office, dealer):
    def backline(*patrons):
        wager = {"seat": 2, "spot": 2, "amounts": [1000] if patrons else [], "patrons": patrons}
        return office.put_right("corrections", TABLE, 1, changes={"wagers": [wager]}).json

    backline(5)
    resolve(office, "seat 2, backline 1", "paid-by-house")
    assert {"who": "seat 2, backline 1", "patrons": [5], "short": -1000}.items() <= next(
        each for each in backline()["differences"] if each["party"] == "wager-2-2"
    ).items()
    assert "someone else" in backline(6)["detail"]
    resolve(office, "seat 2, backline 1", "recovered")
    assert shorts(backline(6))["seat 2, backline 1"] == 1000


def test_a_hand_with_no_result_never_says_that_a_seat_was_paid(office):
    office.table("P", poker_rules("holdem"), 1, 2).do("close")
    wagers = [{"seat": seat, "amounts": [800]} for seat in (1, 2)]
    for winner, loser in ((1, 2), (2, 1)):
        hands = [{"seat": winner, "hand": "win"}, {"seat": loser, "hand": "fold"}]
        assert office.correct("P", 1, hands=hands, wagers=wagers)["differences"] == []
    assert shorts(office.void("P", 1, return_collection=True)) == {"the table (collection)": 200, "the tray": -200}


def test_a_round_of_collections_only_can_be_voided_and_restored(office):
    do = office.table("F", rules("blackjack-22", records="collections"), 1, 2, 3).do
    do("accept-bank", seat=1)
    do("collect", action=5000)

    def show_every_page():
        for path in ("", "/print", "/what-if", "/what-if?void", "/what-if?latest=0"):
            assert office.client.get(f"/floor/tables/F/rounds/1{path}").status_code == 200

    show_every_page()
    assert office.put_right("corrections", "F", 1, changes={"dice": 9}).json["code"] == "bad-request"
    assert shorts(office.void("F", 1, return_collection=True)) == {"the table (collection)": 400, "the tray": -400}
    show_every_page()
    assert "What if it is restored?" in page_text(office, "/floor/tables/F/rounds/1/what-if")
    assert office.correct("F", 1)["differences"] == []
    show_every_page()
    (box,) = office.client.get("/api/v1/reports/drop?table=F").json["rows"]
    assert (box[7], box[12:]) == (400, [0, 0, 0, 400, 400, 0])
    for report in ("rounds", "wagers"):
        assert office.client.get(f"/api/v1/reports/{report}").status_code == 200


def test_what_if_shows_what_signing_logs_and_a_resolution_meanwhile_makes_it_stale(office, dealer):
    reread(office, 2, "push")
    changes = {"hands": [{"seat": 2, "hand": "lose"}]}
    body = {"latest": office.client.get(API).json["round"]["latest"], "reason": "Again", "changes": changes, **SECOND}

    def sign(shown):
        return office.client.post(f"{API}/corrections", body, headers={"If-Match": shown["etag"]})

    shown = office.client.post(f"{API}/what-if", changes).json
    seen = office.client.seen(f"{PAGE}/what-if?hand-2=lose", "correct_round")
    resolve(office, "seat 2", "recovered")
    assert sign(shown).status_code == 412
    form = {"latest": body["latest"], "reason": "Again", "hand-2": "lose", "second_badge": "202", "second_pin": "4444"}
    stale = office.client.send_form(f"/do/correct_round?table={TABLE}&round=1", **form, seen=seen)
    assert stale.json["code"] == "stale-edit"

    shown = office.client.post(f"{API}/what-if", changes).json
    assert shorts(shown) == {"seat 2": -3000, "bank 1": 6000, "the tray": -3000}
    assert sign(shown).json["differences"] == shown["differences"]


@pytest.fixture
def unconfirmed(office):
    """Seat 2 was paid $30 and then read as a loser. The round closes with TAKE $60 still on the screen."""
    dealer = to_the_close(office)
    dealer.do("read", seat=2, hand="lose")
    dealer.do("close")
    return dealer


def page_text(office, path=PAGE):
    return " ".join(unescape(office.client.get(path).text).split())


def test_a_correction_takes_over_the_chips_that_the_dealer_has_still_to_move(office, unconfirmed):
    for path in (PAGE, f"{PAGE}/what-if"):
        assert "The dealer has still to put this round right: $60 from seat 2 to bank 1." in page_text(office, path)
    assert reread(office, 2, "push") == {"seat 2": -3000, "bank 1": 3000}
    assert unconfirmed.table.chips.to_put_right == []
    assert unconfirmed.refused("chips-moved") == "no-change"
    assert "go by its differences alone" in page_text(office)
    assert reread(office, 2, "win") == {}


def test_chips_that_the_dealer_confirms_have_moved_and_make_a_what_if_stale(office, unconfirmed):
    changes = {"hands": [{"seat": 2, "hand": "push"}]}
    shown = office.client.post(f"{API}/what-if", changes).json
    unconfirmed.do("chips-moved")
    assert office.client.post(f"{API}/what-if", changes).json["etag"] != shown["etag"]
    assert "put this round right" not in page_text(office)
    assert reread(office, 2, "push") == {"seat 2": 3000, "bank 1": -3000}


def test_chips_that_lapsed_are_an_exception_and_a_later_day_can_list_them_as_debts(office, unconfirmed, tmp_path):
    unconfirmed.do("close-table", tray=0, **SECOND)
    assert "Nobody confirmed that this round was put right: $60 from seat 2 to bank 1." in page_text(office)
    rows = office.client.get("/api/v1/reports/exceptions").json["rows"]
    assert [(row[3], row[8]) for row in rows if row[6] == "chips"] == [
        (1, "Nobody confirmed that round 1 was put right: $60 from seat 2 to bank 1.")
    ]
    day = office.next_day()
    assert shorts(office.correct(TABLE, 1)) == {"seat 2": -6000, "bank 1": 6000}
    assert office.put_right("corrections", TABLE, 1, changes={}).json["code"] == "no-change"
    assert said(office.export(day=day), tmp_path).startswith("The log holds: ")


def test_a_pot_that_was_never_passed_to_its_new_winner_has_not_moved(office):
    do = (dealer := office.table("P", poker_rules("holdem"), 1, 2)).do
    for seat in (1, 2):
        do("put-in", seat=seat, amount=1000)
    do("show", seat=1, hand="win")
    do("award")
    do("undo")
    do("undo")
    do("show", seat=2, hand="win")
    do("award")
    do("close")
    assert shorts(office.correct("P", 1)) == {"seat 1": -1800, "seat 2": 1800}
    assert dealer.table.chips.to_put_right == []
    assert office.correct("P", 1, hands=[{"seat": 1, "hand": "win"}, {"seat": 2, "hand": "fold"}])["differences"] == []


def test_a_penalty_that_was_never_given_back_is_owed_to_its_seat(office):
    do = office.table("W", poker_rules("woolworth"), 1, 2).do
    do("penalty", seat=1, amount=500)
    do("misdeal", reason="exposed", **SECOND)
    assert shorts(office.void("W", 1)) == {"seat 1": 500, "the pot": -500}


def test_a_misdeal_can_list_the_payment_that_nobody_took_back(office):
    to_the_close(office).do("misdeal", reason="dice", **SECOND)
    assert "What is over or short?" in page_text(office, f"{PAGE}/what-if")
    assert shorts(office.void(TABLE, 1)) == {"seat 2": -3000, "seat 3": 3000}
    assert office.put_right("void", TABLE, 1).json["code"] == "no-change"
    assert shorts(office.void(TABLE, 1, return_collection=True))["the tray"] == -400


@pytest.mark.parametrize(
    ("after_the_undo", "given_back"),
    [
        ([], {"seat 2": 100, "seat 3": 100, "bank 1": 200}),
        (
            [("sit", {"seat": 4, "patron": 4}), ("wager", {"seat": 4, "amount": 3000})],
            {"seat 2": 100, "seat 3": 100, "bank 1": 200},
        ),
        ([("leave", {"seat": 3})], {"seat 2": 100, "bank 1": 200}),
        ([("withdraw-bank", {})], {"seat 2": 100, "seat 3": 100}),
    ],
)
def test_a_misdeal_after_an_undo_gives_back_only_the_collection_that_it_kept(
    office, tmp_path, after_the_undo, given_back
):
    dealer = office.room.dealer().to_the_dice()
    dealer.do("undo", **SECOND)
    for name, body in after_the_undo:
        dealer.do(name, **body)
    dealer.do("misdeal", reason="dice", **SECOND)
    if dealer.table.chips.to_put_right:  # the fee of whoever has gone
        dealer.do("chips-moved")
    day = office.next_day()
    expected = {f"{who} (collection)": cents for who, cents in given_back.items()}
    assert shorts(office.void(TABLE, 1, return_collection=True)) == expected | {"the tray": -sum(expected.values())}
    assert said(office.export(day=day), tmp_path).startswith("The log holds: ")


def test_a_fee_that_a_departed_banker_never_got_back_is_still_theirs(office):
    dealer = office.room.dealer().to_the_dice()
    dealer.do("undo", **SECOND)
    dealer.do("withdraw-bank")
    dealer.do("misdeal", reason="dice", **SECOND)
    found = {each["who"]: (each["patrons"], each["short"]) for each in office.void(TABLE, 1)["differences"]}
    assert found == {"bank 1 (collection)": ([1], 200), "the tray": ([], -200)}


NETS = {"win": 3000, "push": 0, "lose": -3000}
FEES = {"seat 2 (collection)": -100, "seat 3 (collection)": -100, "bank 1 (collection)": -200}


def gains(hands, with_fees):
    seats = {f"seat {seat}": NETS[hand] for seat, hand in hands.items()}
    return Counter(seats | {"bank 1": -sum(seats.values())} | (FEES if with_fees else {}))


@pytest.mark.parametrize("seed", range(6))
def test_after_any_chain_the_unsettled_differences_are_due_minus_moved(office, dealer, tmp_path, seed):
    """`piles` are everyone's real chips. They move only when a difference is settled in chips."""
    random = Random(seed)
    hands, with_fees = {2: "win", 3: "lose"}, True
    due, piles = gains(hands, with_fees), gains(hands, with_fees)

    def chips_for(difference, resolution):
        is_paid = resolution == "recovered" or (resolution == "paid-by-house" and difference["short"] > 0)
        return difference["short"] if is_paid else 0

    for step in range(30):
        if step == 20:
            day = office.next_day()
        choice = random.choice(["correct", "correct", "void", "resolve", "resolve", "resolve"])
        if choice == "correct":  # which restores a void round, with its fees
            hands = hands | {random.choice([2, 3]): random.choice([*NETS])}
            changes = {"hands": [{"seat": seat, "hand": hand} for seat, hand in hands.items()]}
            shown = office.client.post(f"{API}/what-if", changes).json["differences"]
            answer = office.put_right("corrections", TABLE, 1, changes=changes).json
            assert answer.get("code") == "no-change" or answer["differences"] == shown
            assert sum(each["short"] for each in shown) == 0
            with_fees = True
            due = gains(hands, with_fees)
        elif choice == "void":
            with_fees = with_fees and random.random() < 0.5
            answer = office.put_right("void", TABLE, 1, return_collection=not with_fees).json
            assert answer.get("code") in (None, "no-change")
            due = gains({}, with_fees)
        elif differences := listed(office):
            each = random.choice(differences)
            resolution = random.choice([how for how in RESOLUTIONS if how != each["resolution"]])
            path = f"/api/v1/corrections/{each['correction']}/resolution"
            assert (
                office.client.open("PUT", path, json={"who": each["party"], "resolution": resolution}).status_code
                == 200
            )
            piles[each["who"]] += chips_for(each, resolution) - chips_for(each, each["resolution"])

        unsettled = Counter()
        for each in listed(office):
            unsettled[each["who"]] += each["short"] - chips_for(each, each["resolution"])
        people = {*due, *piles, *unsettled} - {"the tray"}
        assert {who: unsettled[who] for who in people} == {who: due[who] - piles[who] for who in people}
    assert said(office.export(day=day), tmp_path).startswith("The log holds: ")
