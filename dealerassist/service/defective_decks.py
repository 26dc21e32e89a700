"""A defective deck or tile set, and the rounds that it touched."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from dealerassist.common.messages import say_count
from dealerassist.common.refusal import Refusal
from dealerassist.room.round_events import DeckDefective
from dealerassist.service import corrections, queries
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.store.projections import ROUNDS
from dealerassist.table.wagers import Bank, Wager


@dataclass(frozen=True, slots=True)
class Touched:
    deck: str
    rounds: list[queries.RoundSummary]
    patrons: dict[str, int]  # each id, and in how many of the rounds they had money
    in_play_at: list[str]

    @property
    def summary(self) -> str:
        rounds = say_count("{count} closed round", "{count} closed rounds", len(self.rounds))
        patrons = say_count("{count} patron", "{count} patrons", len(self.patrons))
        return f"{self.deck} touched {rounds} and {patrons}."


def touched(conn: Connection, deck: str) -> Touched:
    deck = " ".join(deck.upper().split())
    rounds = queries.summaries(conn, select(ROUNDS).filter_by(deck=deck).order_by(ROUNDS.c.seq))
    counts = dict[str, int]()
    for round in rounds:
        figures = corrections.figures_at(conn, round.latest)
        money: list[Wager | Bank] = [*figures.wagers, *figures.banks]
        for patron in {str(part.patron) for each in money for part in each.parts if part.patron}:
            counts[patron] = counts.get(patron, 0) + 1
    return Touched(deck, rounds, counts, [table.id for table in table_state.load_all(conn) if table.deck == deck])


def report_defect(service: Service, actor: Actor, deck: str, note: str) -> Touched:
    with service.database.read() as conn:
        found = touched(conn, deck)
    if not found.rounds and not found.in_play_at:
        raise Refusal("not-found", f"No table has dealt with a deck or set numbered {found.deck}.")
    with service.transaction(actor, "sign") as tx:
        tx.record(DeckDefective(found.deck, note, len(found.rounds)))
    return found
