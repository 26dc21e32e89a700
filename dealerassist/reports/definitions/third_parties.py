"""The statement of third-party bankers: what each company's employees were offered, covered, won and paid."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

from sqlalchemy import Connection

from dealerassist.audit.entry import read_entry
from dealerassist.reports.definitions.people import collections_only, divided, everyones_money
from dealerassist.reports.definitions.rounds import with_lines
from dealerassist.reports.report import DAY_COLUMN, SHIFT, TABLE, Column, Report, ReportSource, Row
from dealerassist.room.corrections.figures import Figures
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.rules.banked.bets import is_bonus
from dealerassist.rules.banked.cover import covered_by_each_bank
from dealerassist.rules.banked.house import houses_wager
from dealerassist.rules.banked.request import Request, from_json
from dealerassist.service.corrections import figures_in
from dealerassist.store.projections import ROUNDS
from dealerassist.store.table_state import floor_order
from dealerassist.table.banked.third_parties import company_key
from dealerassist.table.wagers import ThirdParty, total_of


@dataclass
class _Banking:
    """One employee's, in one round or in many."""

    who: ThirdParty
    rounds: int = 0
    offered: int = 0
    covered: int = 0
    result: int = 0
    fees: int = 0
    unrecorded: int = 0  # rounds
    unrecorded_action: int = 0

    def add(self, more: "_Banking") -> None:
        self.rounds += more.rounds
        self.offered += more.offered
        self.covered += more.covered
        self.result += more.result
        self.fees += more.fees
        self.unrecorded += more.unrecorded
        self.unrecorded_action += more.unrecorded_action


def _in_round(conn: Connection, round: Any, figures: Figures) -> list[_Banking]:
    """A round that is void counts only for the fees that were kept."""
    stands = int(figures.request is not None)
    found = {who.patron: _Banking(who, rounds=stands) for bank in figures.banks for who in bank.third_parties}
    collected = collections_only(conn, round, figures)
    if collected and collected.banker and (who := collected.banker.third_party):
        action = round.wagered if stands else 0
        found[who.patron] = _Banking(who, rounds=stands, unrecorded=stands, unrecorded_action=action)
    for money in everyones_money(conn, round, figures):
        if money.kind == "bank" and money.patron in found:
            found[money.patron].result += money.net or 0
            found[money.patron].fees += money.fees
    if isinstance(figures.ruling, BankedRuling):
        _add_action(found, figures, figures.ruling)
    return [banking for banking in found.values() if stands or banking.fees]


def _add_action(found: dict[int, _Banking], figures: Figures, ruling: BankedRuling) -> None:
    """A bank is offered what those before it leave. Someone in two banks is offered each wager once."""
    assert figures.request
    if "house" in figures.request:
        uncovered, cover = _at_a_house_table(from_json(figures.request), ruling)
        covers = [cover]
    else:
        stakes = [total_of(bank.parts) for bank in figures.banks]
        covers = covered_by_each_bank(stakes, figures.request["options"]["bank_use"] == "net", ruling.settlements)
        uncovered = sum(row.in_play for row in ruling.settlements)
    for bank, cover in zip(figures.banks, covers, strict=True):
        each = zip(bank.parts, divided(uncovered, bank.parts), divided(cover, bank.parts), strict=True)
        for part, offered, covered in each:
            if part.patron in found:
                banking = found[part.patron]
                banking.offered = max(banking.offered, banking.covered + max(offered, covered))
                banking.covered += covered
        uncovered -= cover


def _at_a_house_table(request: Request, ruling: BankedRuling) -> tuple[int, int]:
    """What a player's bank is offered, and covers. Bonus bets are the house's, and so is half of a co-bank."""
    rows = [row for row in ruling.settlements if not is_bonus(row.bet)]
    offered, covered = sum(row.in_play for row in rows), sum(row.in_play for row in rows if row.cover != "none")
    if wager := houses_wager(request):
        return offered + wager, covered + wager
    return offered // 2, covered // 2


def _statement(source: ReportSource) -> Iterator[Row]:
    wanted = source.scope.company and company_key(source.scope.company)
    for day, rounds in groupby(with_lines(source, ROUNDS.c.latest, ROUNDS.c.has_third_party), lambda round: round.day):
        totals: dict[tuple[str, str, tuple[int, str], str], _Banking] = {}
        for round in rounds:
            for banking in _in_round(source.conn, round, figures_in(source.conn, read_entry(round.line))):
                company = company_key(banking.who.company)
                if wanted in (None, company):
                    key = company, banking.who.badge, floor_order(round.table_id), round.shift
                    totals.setdefault(key, _Banking(banking.who)).add(banking)
        for (_, badge, (_, table), shift), total in sorted(totals.items()):
            yield (
                date.fromisoformat(day),
                total.who.company,
                badge,
                source.patron(total.who.patron),
                table,
                shift,
                total.rounds,
                total.offered,
                total.covered,
                total.result,
                total.fees,
                total.result - total.fees,
                total.unrecorded,
                total.unrecorded_action,
            )


THIRD_PARTIES = Report(
    "Third-party bankers",
    "The banking of each company's employees, by table and shift. In a pool, each figure is their share.",
    (
        DAY_COLUMN,
        Column("Company", "text", "As it was on record when the round was played.", width=20),
        Column("Badge", "text", "The employee's."),
        Column("Patron", "text", "Their name today.", width=18),
        TABLE,
        SHIFT,
        Column("Rounds", "number", "In which they had money in a bank. None that is void counts.", totalled=True),
        Column("Offered", "money", "The action in play, less what any bank before theirs covered.", totalled=True),
        Column("Covered", "money", "The part of that which won, lost or pushed against their bank.", totalled=True),
        Column("Result", "money", "What they won as the bank; negative if they lost.", totalled=True),
        Column("Fees", "money", "The banker's fees that they paid.", totalled=True),
        Column("After fees", "money", "Result less Fees.", totalled=True),
        Column(
            "No payouts",
            "number",
            "How many of the rounds had no payouts entered. Those are in Fees, but not in Offered, Covered or Result.",
            totalled=True,
        ),
        Column("Their action", "money", "The total action of the rounds with no payouts entered.", totalled=True),
    ),
    _statement,
)
