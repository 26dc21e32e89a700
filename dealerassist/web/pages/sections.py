"""The admin's page of sections."""

from flask import Blueprint

from dealerassist.service import sections
from dealerassist.store import section_rows, table_state
from dealerassist.web.auth import requires, service
from dealerassist.web.pages.common import page

routes = Blueprint("sections", __name__, url_prefix="/setup/sections")


@routes.get("")
@requires("set-up")
def listing() -> str:
    with service().database.snapshot() as conn:
        every = section_rows.current(conn)
        placed = {table for section in every for table in section.tables}
        unplaced = [table.id for table in table_state.load_all(conn) if table.id not in placed]
        return page(conn, "setup/sections", sections=every, unplaced=unplaced)


@routes.get("/new", defaults={"number": None})
@routes.get("/<int:number>")
@requires("set-up")
def edit(number: int | None) -> str:
    with service().database.snapshot() as conn:
        return page(
            conn,
            "setup/section",
            section=None if number is None else section_rows.find(conn, number),
            tables=table_state.load_all(conn, with_retired=True),
            section_of={table: section for section in section_rows.current(conn) for table in section.tables},
            editable=sections.editable(conn),
        )
