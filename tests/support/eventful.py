"""A room whose log has every kind of entry that states money, over three gaming days."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from random import Random

from dealerassist.demo import sample
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.reports import exports
from dealerassist.reports.exports import Job
from dealerassist.reports.report import Scope
from dealerassist.room.proof_events import SignedOff
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.fees import Schedule
from dealerassist.service import checkpoints, counts, patrons, rooms, signing_keys, staff
from dealerassist.store.database import Database
from dealerassist.store.projections import today
from dealerassist.table.commands import Context, write_command
from tests.support import eventful_bets, eventful_poker_fees
from tests.support.evidence import SECOND, FloorOffice
from tests.support.felt import rules
from tests.support.poker import poker_rules
from tests.support.room import PEOPLE, Room, quick_service

WAIVER = sample.WAIVERS[0]
FEES = Schedule(((0, 100), (5000, 300)), ((0, 200),))
PAPER_ROUND = {
    "dice": 9,
    "hands": [{"seat": 2, "hand": "win"}],
    "wagers": [{"seat": 2, "parts": [{"patron": 2, "amount": 3000}, {"patron": 8, "amount": 2000}]}],
    "banks": [{"parts": [{"patron": 1, "amount": 9000}, {"patron": 9, "amount": 1000}]}],
    "deck": "SPARE",
    "new_deck": True,
    "players": [{"seat": 5, "patron": "new"}],
    "declined": [5],
    "paid": [{"seat": 2, "net": 4000}],
    "keep_discrepancies": True,
}
ACES, KINGS = "As Ah 9c 5d 3s", "Ks Kh 9d 5c 2s"


@dataclass
class Eventful:
    room: Room
    office: FloorOffice
    second_day: date  # on which the first day's rounds are put right


def pool(*amounts):
    return [{"patron": patron, "amount": cents} for patron, cents in amounts]


def banked_day(office):
    """Table A's round 1 is settled, 2 is a misdeal, 3 is settled, and 4 is left open."""
    do = (dealer := office.table("A", replace(rules(free_collection="on"), fees=FEES), 1, 2, 3, 4)).do
    do("accept-bank", seat=1)
    do("stake", amount=5000)
    do("stake", pool=pool((1, 5000), (9, 2000)))
    do("stake", bank=2, amount=1000, patron=7)
    do("wager", seat=2, amount=1000)
    do("wager", seat=2, pool=pool((2, 4000), (8, 2000)))
    do("wager", seat=3, amount=2500)
    do("wager", seat=4, amount=1500)
    do("leave", seat=4)
    do("waive", seat=3, reason=WAIVER, **SECOND)
    do("no-more-bets")
    do("undo", **SECOND)
    do("no-more-bets")
    do("dice", total=9)
    do("read", seat=3, hand="lose")
    do("undo")
    do("read", seat=3, hand="win")
    do("read", seat=2, hand="win")
    do("read", seat=2, hand="lose")
    do("close")

    do("repeat")
    do("waive", spot=2, reason=WAIVER, **SECOND)
    do("no-more-bets")
    do("dice", total=9)
    do("read", seat=3, hand="win")
    do("misdeal", reason="dice", **SECOND)

    do("repeat")
    do("no-more-bets")
    do("dice", total=9)
    do("read", seat=3, hand="push")
    do("read", seat=2, hand="win")
    do("close")
    do("fill-or-credit", kind="fill", amount=50_000, tray=550_000, **SECOND)

    do("sit", seat=4, patron=4)
    do("accept-bank", seat=3)
    do("stake", amount=8000)
    do("wager", seat=2, amount=2000)
    do("wager", seat=2, amount=2500)
    do("no-more-bets")
    do("dice", total=9)
    do("read", seat=2, hand="win")
    do("read", seat=2, hand="lose")
    rooms.change_table(
        office.room.service, None, "A", replace(dealer.table.rules, fees=Schedule(((0, 500),), ((0, 400),)))
    )


def house_round(office):
    do = office.table("H", rules(house=True, commission_bp=500), 2).do
    do("buy-in", seat=2, amount=50_000)
    do("undo-buy-in", number=1)
    do("wager", seat=2, amount=4000)
    do("no-more-bets")
    do("buy-in", seat=2, amount=10_000)
    do("dice", total=9)
    do("read", seat=2, hand="win")
    do("close")
    do("late-buy-in", bought_at=office.room.clock().isoformat(), amount=2000, **SECOND)
    do("correct-buy-in", number=2, amount=6000, reason="The camera", **SECOND)
    do("count-tray", tray=496_100, **SECOND)
    do("close-table", tray=496_200, **SECOND)
    do("open-table", box="H-B", tray=496_200, **SECOND)
    do("buy-in", amount=10_000)
    do("fill-or-credit", kind="fill", amount=30_000, tray=516_200, **SECOND)
    do("buy-in", amount=10_000)
    do("swap-box", box="H-C", tray=506_200, **SECOND)
    do("buy-in", amount=10_000)
    do("close-table", tray=496_200, **SECOND)


def fast_rounds(office):
    """One records only its collection. The other is a misdeal whose chips nobody puts right."""
    do = office.table("F", replace(rules("blackjack-22", records="collections"), fees=FEES), 1, 2, 3).do
    do("accept-bank", seat=1)
    do("collect", action=10_000, at_least=True, wagers=[1, 1])
    do("accept-bank", seat=1)
    do("stake", amount=20_000)
    do("wager", seat=2, amount=2000)
    do("wager", seat=3, amount=3000)
    do("no-more-bets")
    do("bankers-up-card", card="9?")
    do("read-rest", outcome="win")
    do("misdeal", reason="exposed", **SECOND)
    do("chips-moved", id="2.wager-2-1.2")
    do("close-table", tray=500_000, **SECOND)


def show_down(do, *seats):
    for seat, cents, hand in seats:
        if cents:
            do("put-in", seat=seat, amount=cents)
        do("show", seat=seat, hand=hand)
    do("award")


def poker_day(office):
    lowball = office.table("L", poker_rules("california-lowball"), 1, 2, 3).do
    lowball("kill", seat=3)
    lowball("dead-money", amount=300)
    lowball("checked", seat=1, amount=800)
    show_down(lowball, (1, 1600, "7s 5h 4c 3d 2s"), (2, 1600, "9s 6h 4d 3c 2h"))
    lowball("put-in", seat=2, amount=2400)
    lowball("award")
    lowball("close")
    lowball("waive", reason=WAIVER, **SECOND)
    lowball("close")
    lowball("close")
    lowball("misdeal", reason="exposed")

    jacks = office.table("J", poker_rules("jacks-or-better"), 1, 2, 3).do
    jacks("redeal")
    jacks("waive", reason=WAIVER, **SECOND)
    show_down(jacks, (1, 1000, ACES), (2, 1000, KINGS))
    jacks("close")
    show_down(jacks, (1, 1000, ACES), (2, 1000, KINGS))  # and it is left open

    penalties = office.table("W", poker_rules("woolworth"), 1, 2).do
    penalties("penalty", seat=1, amount=500)
    penalties("put-in", seat=2, amount=400)
    show_down(penalties, (1, 400, "win"))
    penalties("close")
    penalties("penalty", seat=2, amount=1000)  # and it is left open
    rooms.change_table(office.room.service, None, "W", poker_rules("woolworth", collection=((2, 300),)))

    for table, game in (("C", "chinese-poker"), ("P", "pan"), ("G", "guts")):
        dealer = office.table(table, poker_rules(game), 1, 2, 3)

        def send(command, dealer=dealer):
            dealer.do(command.name, **write_command(command))
            return dealer.table

        if game == "guts":
            guts_hand(dealer.do)
            guts_hand(dealer.do)
        else:
            context = partial(Context, dealer.actor.dealer, office.room.clock())
            PokerPlayer(dealer.table, context, send, range(1, 20), Random(1)).settle_a_round()


def awards_left_open(office):
    """So that the next day opens with a ruling that carries a pot on, and one that has payments between seats."""
    show_down(office.table("G2", poker_rules("guts"), 1, 2).do, (1, 0, "As Ah"), (2, 0, "Ks Kh"))
    show_down(
        office.table("C2", poker_rules("chinese-poker"), 1, 2).do,
        (1, 0, "Qs Qh 2d / Ks Kh 3d 4c 6s / As Ah Ad 7c 8s"),
        (2, 0, "2s 3h 5d / 9s 9h 4d 6c 7s / Ts Th Jd Jc 8h"),
    )


def guts_hand(do):
    """The loser matches the pot, which is carried on."""
    do("fold", seat=3)
    show_down(do, (1, 0, "As Ah"), (2, 0, "Ks Kh"))
    do("close")


def count(office, amount):
    placed = next(entry.version for entry in office.room.entries("table.opened") if entry.table == "A")
    counts.record(office.room.service, None, [counts.Count("A", placed, amount, ("Ann", "Bo"))])


def putting_right(office, paper, tally):
    office.correct("A", 1, hands=[{"seat": 3, "hand": "lose"}], waivers=[{"spot": 2, "reason": WAIVER}])
    office.correct("A", 1, wagers=[{"seat": 3, "amounts": [5000]}], stakes=[{"bank": 2, "amounts": [3000]}])
    office.void("A", 1)
    office.void("A", 1, return_collection=True)
    office.correct("A", 1, hands=[{"seat": 2, "hand": "win"}])
    office.void("A", 2, return_collection=True)
    office.correct("H", 1, wagers=[{"seat": 2, "amounts": [6000]}])
    office.correct("A", paper, hands=[{"seat": 2, "hand": "lose"}])
    office.correct("L", 1, wagers=[{"seat": 1, "amounts": [2400]}])
    office.correct("L", 2, waivers=[{"reason": None}])
    office.correct("L", 3, hands=[{"seat": 1, "hand": "win"}], wagers=[{"seat": s, "amounts": [800]} for s in (1, 2)])
    office.correct("L", tally, waivers=[{"reason": WAIVER}])
    office.correct("W", 1, wagers=[{"seat": 1, "spot": 2, "amounts": [1000]}])
    office.correct("C", 1, waivers=[{"reason": WAIVER}])
    office.correct("P", 1, waivers=[{"reason": WAIVER}])
    office.void("G", 2)
    office.correct("G", 2, hands=[{"seat": 3, "hand": "Qs Qh"}])


def play(folder, clock=None):
    service = quick_service(Database(folder, None), clock)
    settings = RoomSettings("Test room", "UTC", "other", sample=True, waiver_reasons=sample.WAIVERS)
    rooms.create(service, settings, sample.ADMIN.badge, sample.ADMIN.name, sample.ADMIN.secrets)
    for badge in ("101", "201", "202"):
        staff.add(service, None, *PEOPLE[badge], origin="own")
    for card in range(1, 20):
        patrons.add(service, None, name=f"Patron {card}", card=str(card))
    office = FloorOffice(room := Room(service))

    banked_day(office)
    house_round(office)
    fast_rounds(office)
    poker_day(office)
    awards_left_open(office)
    eventful_poker_fees.first_day(office)
    eventful_bets.first_day(office)
    paper, tally = office.paper("A", "round", **PAPER_ROUND), office.paper("L", "tally", hands=3, players=4)
    (dealer := room.dealer(table="A")).do("swap-box", box="A-B", tray=550_000, **SECOND)
    assert dealer.refused("wager", seat=2, amount=700)
    count(office, 1200)
    office.correct("A", 3, hands=[{"seat": 3, "hand": "win"}])
    office.resolve(first_correction := room.entries("round.corrected")[0], "recovered")

    second_day = office.next_day()
    putting_right(office, paper, tally)
    office.resolve(first_correction, "written-off")
    office.paper("A", "round", **PAPER_ROUND)
    count(office, 1300)
    dealer.do("close")
    room.dealer(table="J").do("close")
    room.dealer(table="G").do("close-table", tray=500_000, **SECOND)
    eventful_poker_fees.second_day(office)
    eventful_bets.second_day(office)

    office.next_day()
    checkpoints.sign(service)
    return Eventful(room, office, second_day)


PRIVATE = "call Ann Example on 555-0142"  # is in everything that is typed below


def type_everywhere(office):
    """Adds an entry of every type that takes typed text. Table N is left on hold as the next day opens."""
    do = (dealer := office.table("N", rules("blackjack-22"), 1, 2, 3)).do

    def send(method, path, **body):
        answer = office.client.open(method, f"/api/v1{path}", json=body)
        assert answer.status_code < 300, answer.text

    def to_the_deal():
        do("accept-bank", seat=2)
        do("stake", amount=20_000)
        do("wager", seat=1, amount=2000)
        do("wager", seat=3, amount=2000)
        do("wager", seat=3, spot=2, amount=1000, patron=11)
        do("no-more-bets")

    for path in ("qualifications", "qualifications/removals"):
        send("POST", f"/staff/{office.room.record('101').id}/{path}", game="poker", reason=f"Dealer: {PRIVATE}")
    do("change-deck", deck="D-1")
    do("fill-or-credit", kind="fill", amount=500_000, tray=550_000, **SECOND)
    fill = office.room.entries("chips.moved")[-1].seq
    do("correct-fill-or-credit", entry=fill, kind="fill", amount=50_000, reason=f"Fill: {PRIVATE}", **SECOND)
    do("buy-in", seat=1, amount=10_000)
    do("correct-buy-in", number=1, amount=0, reason=f"Buy-in: {PRIVATE}", **SECOND)
    to_the_deal()
    do("call-floor", approval=True, note=f"Call: {PRIVATE}")
    do("hold", seat=3, complaint=f"Complaint: {PRIVATE}")
    assert dealer.refused("hold", complaint=f"Refused: {PRIVATE}")
    do("decide", decision=f"Decision: {PRIVATE}", **SECOND)
    do("forfeit", seat=1, note=f"Forfeit: {PRIVATE}", **SECOND)
    do("follow", seat=3, spot=2, follows=False)
    do("hand", seat=2, hand="Ks 8d")
    do("read", seat=3, hand="8s Td | 8h 3c +Ts")
    do("rule-hand", seat=1, call="dead", note=f"Ruling: {PRIVATE}", **SECOND)
    do("read", seat=1, hand="ruled")
    do("close")
    to_the_deal()
    do("misdeal", reason="other", note=f"Misdeal: {PRIVATE}")

    changes = {"hands": [{"seat": 3, "hand": "lose"}]}
    assert office.put_right("corrections", "N", 1, changes=changes, reason=f"Correction: {PRIVATE}").status_code == 201
    correction = office.room.entries("round.corrected")[-1].seq
    send("PUT", f"/corrections/{correction}/resolution", who="seat 3", resolution="recovered", note=f"Paid: {PRIVATE}")
    send("POST", "/tables/N/rounds/1/disputes", complaint=f"Later: {PRIVATE}", decision=f"Stands: {PRIVATE}")
    send("POST", "/defects", deck="D-1", note=f"Defect: {PRIVATE}")
    send("PUT", "/patrons/19/bar", barred=True, reason=f"Bar: {PRIVATE}")
    guest = office.client.post("/api/v1/patrons", {"name": "Sample Guest"}).json["id"]
    for card in ("1018", None):
        send("PATCH", f"/patrons/{guest}", card=card)
    with office.room.database.read() as conn:
        (origin, key), day = signing_keys.current(conn, office.room.database.folder), str(today(conn).date)
    send("POST", "/alarms", checkpoint=key.sign(origin, 2, bytes(32)).note)
    send("POST", f"/alarms/{office.room.entries('alarm.raised')[-1].seq}/acknowledgement", note=f"Alarm: {PRIVATE}")
    request = Job("request", "zip", Scope(*[date.fromisoformat(day)] * 2), requester=PRIVATE, case=f"Case: {PRIVATE}")
    exports.begin(office.room.service, None, request)
    staff.add(office.room.service, None, *PEOPLE["301"], origin="own")
    reviewer = office.room.token("301").actor
    counts.sign_off(
        office.room.service, reviewer, SignedOff("drop", request.scope.first, request.scope.last, 2, PRIVATE)
    )

    to_the_deal()
    do("forfeit", seat=1, note=f"Open forfeit: {PRIVATE}", **SECOND)
    do("hold", complaint=f"Open complaint: {PRIVATE}")
    do("call-floor", note=f"Open call: {PRIVATE}")
    office.next_day()
    checkpoints.sign(office.room.service)
