"""Closed rounds with bonus bets, a coup or the house's part, and a supervisor to look into them."""

import re
from html import unescape
from urllib.parse import urlencode

from dealerassist.store import trays
from tests.support.evidence import SECOND, FloorOffice
from tests.support.felt import rules

API = "/api/v1"
A_FLUSH = "Ks Qd / 2h 5h 7h 9h Jh"
NO_PAIR = "Qc Jd / Kc 9d 7s 4d 2c"  # king-high
ACE_HIGH = "Kd Qs / Ac 9c 7d 4c 3s"
A_PAIR = "Ah Kh / 8s 8d 6c 4s 3d"
HOUSE_TABLE = {"house": True, "chip": 25, "commission_bp": 500, "player_banking": "on"}


def wager(seat, amount, spot=1, **more):
    """On a sheet. It is the patron's whose id is the seat's number, or ten more for a backline."""
    return {"seat": seat, "spot": spot, "parts": [{"patron": seat + 10 * (spot > 1), "amount": amount}], **more}


def bet(seat, name, amount, spot=1):
    return {"seat": seat, "spot": spot, "bet": name, "amount": amount}


def line(seat, name, made):
    return {"seat": seat, "bet": name, "line": made}


def hand(seat, text):
    return {"seat": seat, "hand": text}


class BetsOffice(FloorOffice):
    """Each way of dealing makes the table that it names, and closes a round there."""

    def __init__(self, room):
        room.move_out_of_california()
        super().__init__(room)

    def _deal(self, dealer, wagers, bets, dice=None):
        for seat, cents in wagers.items():
            dealer.do("wager", seat=seat, amount=cents)
        for each in bets:
            dealer.do("bonus-bet", **each)
        dealer.do("no-more-bets")
        if dice:
            dealer.do("dice", total=dice)

    def _finish(self, dealer, results, lines=()):
        for seat, result in results.items():
            dealer.do("read", seat=seat, hand=result)
        for each in lines:
            dealer.do("read-bonus", **each)
        dealer.do("close")
        dealer.do("release")

    def fortune(self):
        """Table F, Face Up. Seat 1 banks $500. Seat 2 wins $25, and $20 for a flush. Seat 3 loses $20 and two $5s."""
        dealer = self.table("F", rules("double-hand-poker", offered=("fortune", "ace-high"), pushes_on="A"), 1, 2, 3, 4)
        dealer.do("accept-bank", seat=1)
        dealer.do("stake", amount=50_000)
        bets = [bet(2, "fortune", 500), bet(3, "fortune", 500), bet(3, "ace-high", 500)]
        self._deal(dealer, {2: 2500, 3: 2000}, bets, dice=9)
        self._finish(dealer, {2: "win", 3: "lose"}, [line(2, "fortune", "flush")])

    def blackjack(self):
        """Table J, the house's. Seats 2 and 3 win $20, and $15 on Buster. Seat 4 wins $20."""
        dealer = self.table("J", rules("blackjack-21", house=True, offered=("insurance", "buster")), 2, 3, 4)
        self._deal(dealer, dict.fromkeys((2, 3, 4), 2000), [bet(2, "buster", 500), bet(3, "buster", 500)])
        self._finish(dealer, dict.fromkeys((2, 3, 4), "win"), [line(2, "buster", "4-cards")])

    def baccarat(self):
        """Table C, the house's. Banker wins: seat 1 has $20 on Player and $5 on Tie, and seat 14 $100 on Banker."""
        offered = ("tie", "dragon-7", "panda-8")
        dealer = self.table("C", rules("baccarat", house=True, offered=offered, seats=14, commission_bp=500), 1, 2, 14)
        dealer.do("wager", seat=1, amount=2000, side="player")
        dealer.do("wager", seat=14, amount=10_000, side="banker")
        self._deal(dealer, {}, [bet(1, "tie", 500)])
        dealer.do("coup", coup="banker")
        self._finish(dealer, {})

    def players_turn(self, alone=False, banker=3):
        """Table H, the house's, whose round 2 is seat 3's. It wins the house's $40, and seat 2's $60 unless `alone`.

        Seat 2 also wins $20 on Fortune.
        """
        dealer = self.table("H", rules("double-hand-poker", offered=("fortune",), **HOUSE_TABLE), 2)
        dealer.do("sit", seat=3, patron=banker)
        self._deal(dealer, {3: 4000}, (), dice=9)
        dealer.do("read", seat=3, hand="push")
        dealer.do("close")
        dealer.do("accept-bank", seat=3)
        dealer.do("stake", amount=20_000)
        if alone:
            self._deal(dealer, {}, (), dice=9)
            self._finish(dealer, {1: "lose"})
        else:
            self._deal(dealer, {2: 6000}, [bet(2, "fortune", 500)], dice=9)
            self._finish(dealer, {1: "lose", 2: "lose"}, [line(2, "fortune", "flush")])

    def standing(self, table, number=1):
        return self.client.get(f"{API}/tables/{table}/rounds/{number}").json["current"]

    def short(self, table, number=1, **changes):
        """Correct it, and say by how much each party is short."""
        return {each["party"]: each["short"] for each in self.correct(table, number, **changes)["differences"]}

    def what_if(self, table, number=1, **changes):
        return self.client.post(f"{API}/tables/{table}/rounds/{number}/what-if", changes).json

    def tray(self, table):
        with self.room.database.read() as conn:
            return trays.of_table(conn, table)

    def sheet(self, table):
        return self.client.post(f"{API}/tables/{table}/sheets", {"count": 1}).json["first"]

    def enter(self, table, **body):
        heading = {"played_at": self.room.clock().isoformat(), "dealer": "101"}
        return self.client.post(f"{API}/sheets/{self.sheet(table)}/round", heading | SECOND | body).json

    def type_in(self, table, boxes):
        heading = {"played_at": self.room.clock().isoformat(), "dealer": "101"}
        signed = {"second_badge": "202", "second_pin": "4444"}
        return self.client.send_form(f"/do/enter_late?sheet={self.sheet(table)}", **heading, **signed, **boxes).json

    def text(self, path, query=None):
        """What a page says, without its markup."""
        page = self.client.get(f"{path}?{urlencode(query or {})}")
        assert page.status_code == 200, page.text
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", page.text)).split())

    def boxes(self, table, number=1):
        """What the form of What if sends, if nothing in it is touched."""
        page = self.client.get(f"/floor/tables/{table}/rounds/{number}/what-if").text
        form = re.search(r'<form class="boxes changes">.*?</form>', page, re.DOTALL)[0]
        typed = re.findall(r'<input [^>]*?name="([^"]+)"[^>]*? value="([^"]*)"', form)
        chosen = re.findall(r'<select name="([^"]+)".*?<option value="([^"]*)" selected', form, re.DOTALL)
        return {name: unescape(value) for name, value in typed + chosen}
