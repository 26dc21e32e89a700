"""A defective deck or tile set, and the rounds that it touched. A tile set may be in play for years."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from sqlalchemy import Connection, func, select

from dealerassist.common.messages import say_count
from dealerassist.common.refusal import Refusal
from dealerassist.room.round_events import DeckDefective
from dealerassist.service import corrections, queries
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import partial_room, table_state
from dealerassist.store.projections import ROUNDS
from dealerassist.table.wagers import Bank, Wager

ROUNDS_A_PAGE = 100


@dataclass(frozen=True, slots=True)
class Touched:
    """One page of a deck's rounds."""

    deck: str
    total: Annotated[int, "How many closed rounds it has touched, on every page."]
    rounds: Annotated[list[queries.RoundSummary], "Newest first."]
    patrons: Annotated[dict[str, int], "Each id, and in how many of this page's rounds they had money."]
    in_play_at: list[str]
    next: Annotated[int | None, "The `before` of the next page; null on the last."]

    @property
    def is_whole(self) -> bool:
        return len(self.rounds) == self.total

    @property
    def summary(self) -> str:
        rounds = say_count("{count} closed round", "{count} closed rounds", self.total)
        if not self.is_whole:
            return f"{self.deck} touched {rounds}."
        patrons = say_count("{count} patron", "{count} patrons", len(self.patrons))
        return f"{self.deck} touched {rounds} and {patrons}."


def touched(conn: Connection, deck: str, limit: int = ROUNDS_A_PAGE, before: int | None = None) -> Touched:
    """From before an entry."""
    partial_room.require_whole(conn)
    deck = " ".join(deck.upper().split())
    newest_first = select(ROUNDS).filter_by(deck=deck).order_by(ROUNDS.c.seq.desc())
    if before is not None:
        newest_first = newest_first.where(ROUNDS.c.seq < before)
    found = queries.summaries(conn, newest_first.limit(limit + 1))
    rounds = found[:limit]
    return Touched(
        deck,
        total=conn.execute(select(func.count()).where(ROUNDS.c.deck == deck)).scalar_one(),
        rounds=rounds,
        patrons=Counter(str(patron) for round in rounds for patron in _patrons_in(conn, round)),
        in_play_at=[table.id for table in table_state.load_all(conn) if table.deck == deck],
        next=rounds[-1].seq if len(found) > limit else None,
    )


def _patrons_in(conn: Connection, round: queries.RoundSummary) -> list[int]:
    figures = corrections.figures_at(conn, round.latest)
    money: list[Wager | Bank] = [*figures.wagers, *figures.banks]
    return sorted({part.patron for each in money for part in each.parts if part.patron})


def report_defect(service: Service, actor: Actor, deck: str, note: str) -> Touched:
    with service.database.read() as conn:
        found = touched(conn, deck)
    if not found.total and not found.in_play_at:
        raise Refusal("not-found", f"No table has dealt with a deck or set numbered {found.deck}.")
    with service.transaction(actor, "sign") as tx:
        tx.record(DeckDefective(found.deck, note, found.total))
    return found
