"""A compliance officer's view of a sample room, and some play to report on."""

import io
from datetime import timedelta
from functools import cached_property

from dealerassist.demo import sample
from dealerassist.reports import exports
from dealerassist.room.corrections.figures import Changes
from dealerassist.service import corrections, paper_rounds, queries
from dealerassist.service.auth.signatures import Signature
from dealerassist.table.wagers import Bank, Part, Wager
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, TABLE, Dealer


class Office:
    def __init__(self, room):
        self.room, self.service = room, room.service

    @cached_property
    def app(self):
        return app_for(self.room)

    def client(self, badge="301"):
        return Client(self.app, self.room.token(badge).token)

    def report(self, name, **filters):
        answer = self.client().get(f"/api/v1/reports/{name}", query_string=filters)
        assert answer.status_code == 200, answer.text
        return answer.json

    def rows(self, name, *columns, **filters):
        report = self.report(name, **filters)
        places = [[column["name"] for column in report["columns"]].index(each) for each in columns]
        return [tuple(row[place] for place in places) for row in report["rows"]]

    def file(self, name, form, **more):
        """Made in this process, which is quicker than asking for it."""
        with self.room.database.read() as conn:
            job = exports.Job(name, form, exports.scope_of(conn), **more)
        exports.write(self.service, job, out := io.BytesIO())
        out.seek(0)
        return out

    def floor(self, name, table=TABLE, **body):
        Dealer(self.room, self.room.token("202").actor, table).do(name, supervisor=SIGNATURE, **body)

    def deal(self, badge="101", table=TABLE):
        """One round with $4 of fees at a table of flat fees, after which everyone leaves."""
        dealer = self.room.dealer(badge, table)
        for seat in (1, 2, 3):
            dealer.do("sit", seat=seat, patron="new")
        play(dealer, banker=1)
        for seat in (1, 2, 3):
            dealer.do("leave", seat=seat)
        dealer.do("release")

    def correct(self, number, changes, **how):
        with self.room.database.read() as conn:
            latest = queries.closed_round(conn, TABLE, number).latest
        signers = self.room.token("201").actor, Signature(self.room.record("202").id, supervises=True)
        corrections.correct(self.service, *signers, TABLE, number, latest, "The camera", changes, {}, **how)

    def eventful_day(self):
        """Dealer 101's rounds: 1 is corrected, 2 has a waiver, 3 is a misdeal, 4 is voided. Then 102's, on paper."""
        dealer = self.room.dealer().short_bank_round()
        bet(dealer, banker=1)
        self.floor("waive", seat=2, reason=sample.WAIVERS[0])
        settle(dealer, banker=1)
        bet(dealer, banker=2)
        dealer.do("no-more-bets")
        dealer.do("misdeal", reason="other", note="A tile fell", supervisor=SIGNATURE)
        play(dealer, banker=2)
        self.correct(1, Changes(hands={3: "push"}, wagers={(2, 1): (3100,)}))
        self.correct(4, None, return_collection=True)
        self.room.clock.advance(hours=1)
        floor = self.room.token("201").actor
        sheet = paper_rounds.issue_sheets(self.service, floor, "6", 1).first
        money = (Wager(2, 1, (Part(7, 1250),)),), (Bank(1, (Part(8, 5000),)),)
        paper = paper_rounds.Paper(self.room.clock() - timedelta(minutes=30), "102", 1, None, {2: "win"}, *money)
        paper_rounds.enter_late(
            self.service, floor, Signature(self.room.record("202").id, supervises=True), sheet, paper
        )


def bet(dealer, banker):
    dealer.do("accept-bank", seat=banker)
    dealer.do("stake", amount=10_000)
    for seat in {1, 2, 3} - {banker}:
        dealer.do("wager", seat=seat, amount=2500)


def settle(dealer, banker):
    dealer.do("no-more-bets")
    dealer.do("dice", total=9)
    for seat in {1: (3, 2), 2: (1, 3)}[banker]:
        dealer.do("read", seat=seat, hand="win")
    dealer.do("close")


def play(dealer, banker):
    bet(dealer, banker)
    settle(dealer, banker)
