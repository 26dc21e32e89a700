"""Patterns worth a look. None of them is a finding."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

import orjson
from sqlalchemy import ColumnElement, Connection, case, func, select

from dealerassist.service import patrons, queries
from dealerassist.store import partial_room
from dealerassist.store.projections import DIFFERENCES, ROUNDS
from dealerassist.store.table_state import floor_order
from dealerassist.table.banked.third_parties import company_key
from dealerassist.table.event import Names

MEASURES = ("corrections", "undos", "misdeals", "waivers")
TOP_BANKERS = 5


@dataclass(frozen=True, slots=True)
class DealerRates:
    dealer: str
    rounds: int
    counts: dict[str, int]

    def rate(self, measure: str) -> float:
        """In a hundred rounds."""
        return 100 * self.counts[measure] / self.rounds if self.rounds else 0


@dataclass(frozen=True, slots=True)
class Recurring:
    dealer: str
    patron: str
    rounds: int
    overpaid: int  # to the patron, over those rounds; negative if they were short


@dataclass(frozen=True, slots=True)
class Share:
    banker: str
    hands: int


@dataclass(frozen=True, slots=True)
class TableShares:
    table: str
    hands: int
    bankers: list[Share]


@dataclass(frozen=True, slots=True)
class Patterns:
    room: DealerRates
    dealers: list[DealerRates]
    recurring: list[Recurring]
    tables: list[TableShares]


@dataclass(frozen=True, slots=True)
class _Banker:
    """A patron, a third party's company, or with neither the house."""

    patron: int | None = None
    company: str | None = None

    def name(self, names: Names) -> str:
        if self.company:
            return f"{self.company} (third party)"
        return names.patron(self.patron) if self.patron else "The house"


def patterns(conn: Connection, first: date, last: date) -> Patterns:
    partial_room.require_whole(conn)
    within = ROUNDS.c.day.between(str(first), str(last))
    names = queries.names(conn)
    sums = (
        func.sum(case((ROUNDS.c.latest != ROUNDS.c.seq, 1), else_=0)),
        func.sum(ROUNDS.c.undos),
        func.sum(case((ROUNDS.c.status == "misdeal", 1), else_=0)),
        func.sum(ROUNDS.c.waivers),
    )
    by_dealer = select(ROUNDS.c.dealer_id, func.count(), *sums).where(within).group_by(ROUNDS.c.dealer_id)
    dealers = [
        DealerRates(names.staff(dealer) if dealer else "Nobody", rounds, dict(zip(MEASURES, counts, strict=True)))
        for dealer, rounds, *counts in conn.execute(by_dealer)
    ]
    room = DealerRates(
        "The room", sum(d.rounds for d in dealers), {m: sum(d.counts[m] for d in dealers) for m in MEASURES}
    )

    pairs: dict[tuple[int, int], Counter[tuple[str, int]]] = defaultdict(Counter)
    corrected = select(*ROUNDS.c["table_id", "number", "dealer_id"]).where(within, ROUNDS.c.latest != ROUNDS.c.seq)
    for table, number, dealer in conn.execute(corrected).all():
        for row in conn.execute(select(DIFFERENCES).filter_by(table_id=table, number=number)).all():
            for patron in orjson.loads(row.patrons):
                pairs[dealer, patrons.get(conn, patron).person][table, number] -= row.short
    recurring = [
        Recurring(names.staff(d), names.patron(p), len(each), each.total())
        for (d, p), each in pairs.items()
        if len(each) > 1
    ]

    return Patterns(
        room=room,
        dealers=sorted(dealers, key=lambda d: d.dealer),
        recurring=sorted(recurring, key=lambda r: -r.rounds),
        tables=_shares(conn, within, names),
    )


def _shares(conn: Connection, within: ColumnElement[bool], names: Names) -> list[TableShares]:
    """Each table's hands by banker. A company's players are one banker, as are the linked ids of one patron."""
    banked = ROUNDS.c.banker_seat.is_not(None) & (ROUNDS.c.status != "misdeal")
    person = func.coalesce(patrons.PATRONS.c.same_as, ROUNDS.c.banker_id)
    company = patrons.PATRONS.c.company
    played = (
        select(ROUNDS.c.table_id, person, company, func.count())
        .outerjoin_from(ROUNDS, patrons.PATRONS, patrons.PATRONS.c.id == ROUNDS.c.banker_id)
        .where(within, banked)
        .group_by(ROUNDS.c.table_id, person, company)
        .order_by(person)
    )
    hands: dict[str, Counter[_Banker]] = defaultdict(Counter)
    spellings: dict[str, str] = {}  # the one that is shown, for each company
    for table, patron, typed, count in conn.execute(played):
        if typed:
            shown = spellings.setdefault(company_key(typed), typed)
            hands[table][_Banker(company=shown)] += count
        else:
            hands[table][_Banker(patron=patron)] += count
    tables = []
    for table in sorted(hands, key=floor_order):
        top = [Share(banker.name(names), count) for banker, count in hands[table].most_common(TOP_BANKERS)]
        tables.append(TableShares(table, hands[table].total(), top))
    return tables
