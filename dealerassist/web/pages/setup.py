"""Setting the room up."""

from zoneinfo import available_timezones

from flask import Blueprint, Response, request
from sqlalchemy import Connection

from dealerassist.reports import house_way_sheets
from dealerassist.reports.formats import spreadsheets
from dealerassist.room.fee_schedules import NO_FEES, Kind, fees_in_words
from dealerassist.room.idle_settings import IDLE_WHEN, always_idle
from dealerassist.room.roles import SECRET_NAMES
from dealerassist.room.table_ranges import MAX_TABLES_IN_A_RANGE
from dealerassist.room.table_setup import collects_nothing
from dealerassist.rules.banked.bets import BETS, bets_of
from dealerassist.rules.banked.bets.base import BonusBet, PayTable
from dealerassist.rules.banked.bets.offered import odds_in_words
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.cardroom_games import CARDROOM_GAMES
from dealerassist.rules.starting_points import USUAL_ROUNDING
from dealerassist.service import (
    fee_schedules,
    games,
    house_way_charts,
    pay_tables,
    queries,
    room_games,
    rooms,
    roster,
    table_retirement,
)
from dealerassist.service import staff as staff_service
from dealerassist.service import tablets as tablet_service
from dealerassist.service.auth import attempts, logins, slips
from dealerassist.store import schedule_rows, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules
from dealerassist.web.auth import requires, service
from dealerassist.web.pages import sign_in_slips
from dealerassist.web.pages.common import page

routes = Blueprint("setup", __name__, url_prefix="/setup")
routes.register_blueprint(sign_in_slips.routes)
routes.add_app_template_filter(fees_in_words)
routes.add_app_template_filter(collects_nothing)
routes.add_app_template_filter(odds_in_words)
routes.add_app_template_filter(fee_schedules.tables_in_words)


@routes.get("")
@requires("set-up")
def room() -> str:
    with service().database.read() as conn:
        roles = {person.role for person in roster.everyone(conn) if person.active}
        tables = table_state.load_all(conn)
        done = {
            "staff": {"dealer", "supervisor"} <= roles,
            "games": room_settings(conn).games is not None,
            "tables": bool(tables),
            "tablets": any(tablet.status == "enrolled" for tablet in tablet_service.everything(conn)),
            "dealt": any(queries.rounds(conn, table.id, 1) for table in tables),
        }
        return page(conn, "setup/room", done=done, editable=rooms.editable_room, zones=sorted(available_timezones()))


@routes.get("/games")
@requires("set-up")
def choose_games() -> str:
    with service().database.snapshot() as conn:
        return page(
            conn,
            "setup/games",
            games=games.listed(conn),
            cardroom_games=CARDROOM_GAMES,
            chosen=room_games.to_start_from(conn),
            tables=room_games.tables_by_game(conn),
            editable=rooms.editable_room,
        )


@routes.get("/tables")
@requires("set-up")
def tables() -> str:
    with service().database.read() as conn:
        return page(
            conn,
            "setup/tables",
            tables=table_state.load_all(conn),
            retired=table_state.load_retired(conn),
            games=games.listed(conn),
            charts=house_way_charts.everything(conn),
        )


@routes.get("/rules")
@requires("set-up")
def rules() -> str:
    """Of the `table` in the address, or of a new one, which may be a `copy`. Another `game` can be asked for too."""
    game = request.args.get("game")
    with service().database.snapshot() as conn:
        table = table_state.load(conn, request.args["table"]) if request.args.get("table") else None
        original = table_state.load(conn, request.args["copy"]) if request.args.get("copy") and not table else None
        if original:
            rules = rooms.rules_to_copy(conn, original.id, game)
        else:
            rules = rooms.starting_rules(conn, table.id if table else None, game)
        offered = room_games.for_pages(conn, also=room_games.named_by(rules))
        shown = {
            "start": games.starting_point(conn, game),
            "starting_points": room_games.starting_points(conn, offered),
            "left_out": always_idle(rules, room_settings(conn)) if isinstance(rules, BankedRules) else (),
            "idle_when": IDLE_WHEN,
            "usual_rounding": USUAL_ROUNDING,
            "original": original,
            "is_the_first": not (table or original) and not table_state.load_all(conn),
            "why_not_retire": table and table_retirement.why_not_yet(conn, table),
            "most_in_a_range": MAX_TABLES_IN_A_RANGE,
            "games": offered,
            "charts": house_way_charts.everything(conn),
            "schedules": [schedule for schedule in schedule_rows.current(conn) if schedule.kind == rules.kind],
        }
        return page(
            conn, "setup/rules", table=table, rules=rules, editable=table and rooms.editable_rules(table), **shown
        )


@routes.get("/tables/<table>/bets")
@requires("set-up")
def bets(table: str) -> str:
    """This table's bonus bets, to save at any tables of its game."""
    with service().database.snapshot() as conn:
        rules = pay_tables.latest_rules(conn, table)
        return page(
            conn,
            "setup/bets",
            table=table_state.load(conn, table),
            rules=rules,
            tables=[(each, its) for each, its in pay_tables.banked_tables(conn) if its.game_id == rules.game_id],
            editable=pay_tables.editable(conn),
        )


@routes.app_template_filter()
def possible_bets(rules: AnyRules) -> list[tuple[BonusBet, PayTable]]:
    """Those that are offered, in order, and then the rest of the game's, with their common pay tables."""
    if not isinstance(rules, BankedRules):
        return []
    others = [bet.common for bet in bets_of(GAMES[rules.game_id]).values() if not rules.pay_table(bet.id)]
    return [(BETS[each.bet], each) for each in (*rules.offered, *others)]


@routes.app_template_filter()
def names_of_bets(rules: BankedRules) -> str:
    return ", ".join(str(BETS[each.bet].name) for each in rules.offered)


@routes.get("/fees")
@requires("set-up")
def schedules() -> str:
    with service().database.snapshot() as conn:
        tables = table_state.load_all(conn)
        listed = [(schedule, fee_schedules.using(schedule, tables)) for schedule in schedule_rows.current(conn)]
        return page(conn, "setup/schedules", schedules=listed)


def _games_to_approve(conn: Connection, kind: Kind, approved: tuple[str, ...] = ()) -> list[games.ListedGame]:
    offered = room_games.for_pages(conn, also=approved)
    return [game for game in fee_schedules.games_for(conn, kind) if game in offered]


@routes.get("/fees/new")
@requires("set-up")
def new_schedule() -> str:
    kind: Kind = "poker" if request.args.get("kind") == "poker" else "banked"
    with service().database.read() as conn:
        return page(conn, "setup/new_schedule", kind=kind, fees=NO_FEES[kind], games=_games_to_approve(conn, kind))


@routes.get("/fees/<int:number>")
@requires("set-up")
def schedule(number: int) -> str:
    with service().database.snapshot() as conn:
        found, tables = schedule_rows.find(conn, number), table_state.load_all(conn)
        users = fee_schedules.using(found, tables)
        return page(
            conn,
            "setup/schedule",
            schedule=found,
            games=_games_to_approve(conn, found.kind, found.approved_for.games if found.approved_for else ()),
            users=users,
            users_in_words=fee_schedules.tables_in_words(users),
            others=[table for table in fee_schedules.could_use(found, tables) if table not in users],
            editable=fee_schedules.editable(found, tables),
            editable_tables=fee_schedules.editable_tables(found, tables),
        )


@routes.get("/games/<game>.toml")
@requires("set-up")
def game_file(game: str) -> Response:
    with service().database.read() as conn:
        return Response(games.file(conn, game), mimetype="text/plain", headers={"Content-Disposition": "attachment"})


@routes.get("/house-way.<any(csv, xlsx):form>")
@requires("set-up")
def chart(form: str) -> Response:
    return Response(
        house_way_sheets.write(form, None),
        mimetype=spreadsheets.TYPES[form],
        headers={"Content-Disposition": "attachment"},
    )


@routes.get("/staff")
@requires("set-up")
def staff() -> str:
    with service().database.snapshot() as conn:
        states = {
            "locked": attempts.locked_out(service(), conn),
            "origins": roster.origins(conn),
            "secret_names": SECRET_NAMES,
            "waiting": slips.waiting(conn, again=False),
            "editable_lock_outs": staff_service.editable_lock_outs,
        }
        return page(conn, "setup/staff", staff=roster.everyone(conn), **states)


@routes.get("/staff/<int:number>")
@requires("set-up")
def person(number: int) -> str:
    with service().database.snapshot() as conn:
        found = staff_service.by_id(conn, number)
        shown = {"editable": staff_service.editable(conn, found), "lack": staff_service.lack_of(conn, found)}
        return page(conn, "setup/person", person=found, **shown)


@routes.get("/tablets")
@requires("set-up")
def tablets() -> str:
    with service().database.read() as conn:
        in_force = logins.in_force(service(), conn, queries.names(conn))
        return page(conn, "setup/tablets", tablets=tablet_service.everything(conn), logins=in_force)
