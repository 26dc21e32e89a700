"""Patterns worth a look. None of them is a finding."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

import orjson
from sqlalchemy import Connection, case, func, select

from dealerassist.service import patrons, queries
from dealerassist.store.projections import DIFFERENCES, ROUNDS
from dealerassist.store.table_state import floor_order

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


def patterns(conn: Connection, first: date, last: date) -> Patterns:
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
    same_round = (ROUNDS.c.table_id == DIFFERENCES.c.table_id) & (ROUNDS.c.number == DIFFERENCES.c.number)
    for row in conn.execute(select(DIFFERENCES, ROUNDS.c.dealer_id).where(same_round, within)):
        for patron in orjson.loads(row.patrons):
            pairs[row.dealer_id, patrons.get(conn, patron).same_as or patron][row.table_id, row.number] -= row.short
    recurring = [
        Recurring(names.staff(d), names.patron(p), len(each), each.total())
        for (d, p), each in pairs.items()
        if len(each) > 1
    ]

    hands: dict[str, Counter[int]] = defaultdict(Counter)
    banked = ROUNDS.c.banker_seat.is_not(None) & (ROUNDS.c.status != "misdeal")
    played = select(ROUNDS.c.table_id, ROUNDS.c.banker_id, func.count()).where(within, banked)
    for table, banker, count in conn.execute(played.group_by(ROUNDS.c.table_id, ROUNDS.c.banker_id)):
        hands[table][banker or 0] += count
    tables = [
        TableShares(
            table,
            each.total(),
            [Share(names.patron(b) if b else "The house", n) for b, n in each.most_common(TOP_BANKERS)],
        )
        for table, each in sorted(hands.items(), key=lambda item: floor_order(item[0]))
    ]
    return Patterns(room, sorted(dealers, key=lambda d: d.dealer), sorted(recurring, key=lambda r: -r.rounds), tables)
