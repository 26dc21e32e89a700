"""The reports of rounds, patrons, rotation and exceptions."""

from dealerassist.demo import sample
from dealerassist.service import patron_changes
from tests.reports.office import bet, play, settle
from tests.support.room import TABLE, Dealer


def pool(**amounts):
    return [{"patron": int(patron[1:]), "amount": amount} for patron, amount in amounts.items()]


def test_a_corrected_round_counts_once_and_shows_what_it_was(lite_office):
    lite_office.eventful_day()
    assert lite_office.rows("rounds", "Status", "Bank", "Bank was", "Collection", "Fees were", "Dealt on paper") == [
        ("corrected", 3100, -1000, 400, 400, None),
        ("settled", -5000, None, 300, None, None),
        ("misdeal", 0, None, 400, None, None),
        ("voided", 0, -5000, 0, 400, None),
        ("settled", -1250, None, 150, None, "2025-03-07T10:30:00-08:00"),
    ]
    assert (sample.WAIVERS[0], 1, 0, 100) in lite_office.rows(
        "collections", "Waived for", "Fees", "Collected", "Waived"
    )


def test_a_patrons_play_has_their_share_of_pools_and_banks_and_their_time_as_a_guest(office):
    dealer = office.room.dealer()
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    dealer.do("sit", seat=3, patron="new")
    guest = dealer.table.play.seats[3]
    dealer.do("accept-bank", seat=1)
    dealer.do("stake", pool=pool(p1=7500, p5=2500))
    dealer.do("wager", seat=2, amount=3000)
    dealer.do("wager", seat=3, amount=1000)
    settle(dealer, banker=1)
    bet(dealer, banker=1)
    dealer.do("wager", seat=2, pool=pool(p2=1000, p5=2000))
    settle(dealer, banker=1)
    columns = "Round", "Kind", "Partners", "Amount", "Net"
    assert office.rows("patron", *columns, card="1005") == [(1, "bank", 2, 2500, -1000), (2, "wager", 2, 2000, 2000)]
    patron_changes.identify(office.service, None, guest, card="1009")
    assert office.rows("patron", *columns, card="1009") == [(1, "wager", 1, 1000, 1000), (2, "wager", 1, 2500, 2500)]


def test_rotation_shows_runs_answers_and_a_banker_who_stays_in_the_bank(office):
    dealer = office.room.dealer().short_bank_round()
    play(dealer, banker=1)
    dealer.do("accept-bank", seat=2)
    dealer.do("undo")
    dealer.do("accept-bank", seat=2)
    dealer.do("stake", pool=pool(p2=5000, p1=5000))
    rows = office.rows("rotation", "Round", "Seat", "Answer", "Hand", "Note", "Breach")
    assert [row for row in rows if "empty" not in row[4]] == [
        (1, 1, "accepted", 1, "", ""),
        (2, 1, "accepted", 2, "", ""),
        (3, 3, "declined", None, "undone", ""),
        (3, 2, "accepted", 1, "undone", ""),
        (3, 3, "declined", None, "", ""),
        (3, 2, "accepted", 1, "", ""),
        (3, 2, "staked", None, "", "last-banker-in-first-bank"),
    ]


def test_a_third_hand_running_is_a_breach(lite_office):
    lite_office.room.dealer().short_bank_round().do("resume", seat=1, hands=3)
    assert lite_office.rows("rotation", "Hand", "Breach")[-1] == (3, "over 2 hands")


def test_exceptions_are_listed_and_a_dealers_include_what_the_floor_did_to_their_rounds(office):
    office.eventful_day()
    Dealer(office.room, office.room.token("101").actor, TABLE).refused("close")
    office.client().post("/login", data={"badge": "301", "password": "not the password"})
    rows = office.rows("exceptions", "Kind", "Round")
    assert [row for row in rows if row[0] not in ("setting change", "set-up")] == [
        *[("void", 3), ("correction", 1), ("void", 4)],
        *[("floor ruling", 2), ("late entry", 900_000_001), ("failed login", None), ("routine refusal", 5)],
    ]
    assert office.rows("exceptions", "Kind", dealer="102") == [("late entry",)]
    assert ("correction",) in office.rows("exceptions", "Kind", dealer="101")


def test_a_sign_off_covers_only_what_the_reviewer_saw(office):
    dealer = office.room.dealer()
    dealer.refused("close")
    seen = office.report("exceptions")["size"]
    dealer.refused("close")
    review = {"report": "exceptions", "first": "2025-03-07", "last": "2025-03-07", "size": seen}
    assert [office.client(badge).post("/api/v1/sign-offs", review).status_code for badge in ("201", "901")] == [403] * 2
    assert office.client().post("/api/v1/sign-offs", review | {"size": 10**6}).json["code"] == "bad-request"
    assert office.client().post("/api/v1/sign-offs", review).status_code == 201
    rows = office.rows("exceptions", "Kind", "Signed off by")
    assert [by for kind, by in rows if kind == "routine refusal"][:2] == ["Sample Compliance", ""]


def test_only_compliance_may_count(lite_office):
    rows = lite_office.rows("access", "Role", "Enter counts and sign off reports")
    assert {role for role, may in rows if may} == {"compliance"}
