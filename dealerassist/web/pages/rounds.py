"""One table and its rounds. Its dealer sees these too, so that a supervisor can sign on the dealer's tablet."""

from datetime import datetime
from functools import partial
from typing import Any

from flask import Blueprint, request
from sqlalchemy import Connection, select

from dealerassist.reports.story import tell
from dealerassist.room import hand_corrections
from dealerassist.room.figures import Figures, differences, voided
from dealerassist.room.round_events import RoundCorrected
from dealerassist.rules.games import GAMES
from dealerassist.rules.reading import load
from dealerassist.rules.refusal import Refusal
from dealerassist.service import closed_rounds, facts, reading, signatures
from dealerassist.service import desk as floor_desk
from dealerassist.store import log
from dealerassist.store.projections import DIFFERENCES
from dealerassist.table import standing
from dealerassist.table.any_table import AnyTable, prompt
from dealerassist.table.commands import Context
from dealerassist.table.event import Names
from dealerassist.table.guards import supervisor_at
from dealerassist.table.poker.standing import in_play
from dealerassist.table.state import Table
from dealerassist.web.access import actor, needs, service
from dealerassist.web.actions.changes import ChangesSchema, changes_form
from dealerassist.web.pages.common import page, position
from dealerassist.web.screen.felt import felt
from dealerassist.web.screen.poker import felt as poker

routes = Blueprint("rounds", __name__, url_prefix="/floor/tables/<table>")
A_PAGE = 30


@routes.get("")
@needs("signed-in")
def listing(table: str) -> str:
    with service().database.read() as conn:
        found = reading.table_for(conn, actor(), table)
        closed, now = (
            reading.rounds(conn, found.id, A_PAGE + 1, position("before")),
            prompt(found, facts.context(service(), conn, None, found)),
        )
        return page(conn, "floor/rounds", table=found, rounds=closed[:A_PAGE], more=bool(closed[A_PAGE:]), prompt=now)


@routes.get("/desk")
@needs("deal")
def desk(table: str) -> str:
    with service().database.read() as conn:
        found = reading.table_for(conn, actor(), table)
        alone = supervisor_at(found, facts.context(service(), conn, actor(), found)) is not None
        return page(conn, "floor/desk", table=found, alone=alone, editable=partial(floor_desk.editable, found))


@routes.get("/rounds/<int:number>")
@needs("signed-in")
def replay(table: str, number: int) -> str:
    with service().database.read() as conn:
        found = reading.table_with_round(conn, reading.table_for(conn, actor(), table).id, number)
        frames, names = closed_rounds.frames(conn, found.id, number), reading.names(conn)
        step = min(position("step") or len(frames), len(frames))
        shown = _frame(frames[step - 1].table, frames[step - 1].entries[0].time, names) if frames else {}
        steps = {entry.seq: n for n, frame in enumerate(frames, 1) for entry in frame.entries}
        return page(
            conn,
            "floor/round",
            table=found,
            step=step,
            steps=steps,
            frame=shown,
            **_file(conn, found.id, number, found.number),
        )


def _frame(state: AnyTable, at: datetime, names: Names) -> dict[str, Any]:
    if not isinstance(state, Table):
        return {"state": state, "felt": poker.felt(state, in_play(state), names)}
    reckoning = standing.reckon(state)
    rows = [row.to_json() for row in reckoning.settlements] if reckoning else []
    return {"state": state, "felt": felt(state, Context(None, at), reckoning, names), "rows": rows}


@routes.get("/rounds/<int:number>/print")
@needs("read")
def printed(table: str, number: int) -> str:
    with service().database.read() as conn:
        found = reading.table_with_round(conn, table, number)
        reading.closed_round(conn, found.id, number)
        return page(conn, "floor/dispute_file", table=found, **_file(conn, found.id, number, found.number))


def _file(conn: Connection, table: str, number: int, open_round: int) -> dict[str, Any]:
    """All that is known of a round."""
    entries = log.entries(conn, table=table, round=number)
    round = None if number == open_round else reading.closed_round(conn, table, number)
    settled = {
        (r.seq, r.who): r.resolution for r in conn.execute(select(DIFFERENCES).filter_by(table_id=table, number=number))
    }
    return {
        "number": number,
        "round": round,
        "story": tell(entries, reading.names(conn)),
        "original": round and closed_rounds.figures_at(conn, round.seq),
        "corrections": [(entry, entry.event) for entry in entries if entry.type == RoundCorrected.type],
        "settled": settled,
        "editable_difference": closed_rounds.editable_difference,
        "supervises": round and signatures.may_sign_alone("dispute", actor(), closed_rounds.dealers_of(conn, round)),
    }


@routes.get("/rounds/<int:number>/what-if")
@needs("signed-in")
def what_if(table: str, number: int) -> str:
    """The changes are in the address, so that nothing is stored and the link can be shared."""
    with service().database.read() as conn:
        found = reading.table_for(conn, actor(), table)
        round = reading.closed_round(conn, found.id, number)
        before, fault = closed_rounds.figures_at(conn, round.latest), None
        start = closed_rounds.last_ruled(conn, round.latest)
        after: Figures | None = None
        try:
            if "void" in request.args:
                after = voided(before, "return_collection" in request.args)
            elif request.args:
                after = closed_rounds.what_if(conn, round, load(ChangesSchema(), changes_form(request.args)))[0]
            # The form holds every figure that it was opened with, so it would undo a correction made since.
            closed_rounds.need_latest(conn, round, request.args.get("latest", round.latest, type=int))
        except Refusal as refusal:
            fault = refusal.detail
        shown: dict[str, Any] = {
            "before": before,
            "start": start,
            "after": after,
            "differences_found": after and differences(before, after),
        }
        shown |= {"game": start.request and GAMES.get(start.request["game"]), "poker": hand_corrections}
        return page(conn, "floor/what_if", table=found, round=round, fault=fault, **shown)
