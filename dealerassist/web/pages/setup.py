"""Setting the room up."""

from functools import partial
from zoneinfo import available_timezones

from flask import Blueprint, Response, request

from dealerassist.reports import charts as files
from dealerassist.reports import sheets
from dealerassist.service import attempts, charts, credentials, games, logins, reading, rooms
from dealerassist.service import staff as people
from dealerassist.service import tablets as devices
from dealerassist.store import tables as store
from dealerassist.web.access import needs, service
from dealerassist.web.pages.common import page

routes = Blueprint("setup", __name__, url_prefix="/setup")


@routes.get("")
@needs("set-up")
def room() -> str:
    with service().database.read() as conn:
        roles, tables = {person.role for person in people.everyone(conn) if person.active}, store.load_all(conn)
        done = {
            "staff": {"dealer", "supervisor"} <= roles,
            "tables": bool(tables),
            "tablets": any(tablet.status == "enrolled" for tablet in devices.everything(conn)),
            "dealt": any(reading.rounds(conn, table.id, 1) for table in tables),
        }
        return page(conn, "setup/room", done=done, editable=rooms.editable_room, zones=sorted(available_timezones()))


@routes.get("/tables")
@needs("set-up")
def tables() -> str:
    with service().database.read() as conn:
        return page(
            conn, "setup/tables", tables=store.load_all(conn), games=games.listed(conn), charts=charts.everything(conn)
        )


@routes.get("/rules")
@needs("set-up")
def rules() -> str:
    """Of the table in the address, or of a new one. Another game can be asked for there too."""
    with service().database.snapshot() as conn:
        table = store.load(conn, request.args["table"]) if request.args.get("table") else None
        rules = rooms.starting_rules(conn, table.id if table else None, request.args.get("game"))
        shown = {"games": games.listed(conn), "charts": charts.everything(conn)}
        return page(
            conn, "setup/rules", table=table, rules=rules, editable=table and rooms.editable_rules(table), **shown
        )


@routes.get("/games/<game>.toml")
@needs("set-up")
def game_file(game: str) -> Response:
    with service().database.read() as conn:
        return Response(games.file(conn, game), mimetype="text/plain", headers={"Content-Disposition": "attachment"})


@routes.get("/house-way.<any(csv, xlsx):form>")
@needs("set-up")
def chart(form: str) -> Response:
    return Response(files.write(form, None), mimetype=sheets.TYPES[form], headers={"Content-Disposition": "attachment"})


@routes.get("/staff")
@needs("set-up")
def staff() -> str:
    with service().database.snapshot() as conn:
        states = {
            "locked": attempts.locked_out(service(), conn),
            "origins": credentials.origins(conn),
            "editable": partial(people.editable, conn),
            "editable_lock_outs": people.editable_lock_outs,
        }
        return page(conn, "setup/staff", staff=people.everyone(conn), **states)


@routes.get("/staff/<int:number>")
@needs("set-up")
def person(number: int) -> str:
    with service().database.snapshot() as conn:
        found = people.by_id(conn, number)
        return page(conn, "setup/person", person=found, editable=people.editable(conn, found))


@routes.get("/tablets")
@needs("set-up")
def tablets() -> str:
    with service().database.read() as conn:
        in_force = logins.in_force(service(), conn, reading.names(conn))
        return page(conn, "setup/tablets", tablets=devices.everything(conn), logins=in_force)
