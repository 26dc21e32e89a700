"""Importing a spreadsheet of staff or patrons, for the pages and the API alike."""

from dealerassist.reports.sheets import read_sheet
from dealerassist.rules import any_game
from dealerassist.rules.poker_room import game_file
from dealerassist.rules.refusal import quoted
from dealerassist.service import counts, games, imports
from dealerassist.service.once import Reply
from dealerassist.table.poker.rule_card import game_card
from dealerassist.web.access import actor, service

PREVIEWED = 200


def bring_in_counts(data: bytes, preview: bool) -> Reply:
    ignored: list[str] = []
    with service().database.read() as conn:
        found, new = counts.preview(conn, read_sheet(data, counts.COLUMNS, counts.OPTIONAL, ignored))
    found.need_clean()
    if not preview:
        counts.record(service(), actor(), new)
    return _reply(found, preview, ignored)


def bring_in(kind: str, data: bytes, preview: bool) -> Reply:
    ignored: list[str] = []
    if kind == "staff":
        rows = read_sheet(data, imports.STAFF_COLUMNS, (), ignored)
        look, add = imports.preview_staff, imports.add_staff
    else:
        rows = read_sheet(data, imports.PATRON_COLUMNS, imports.OPTIONAL_FOR_PATRONS, ignored)
        look, add = imports.preview_patrons, imports.add_patrons
    if preview:
        with service().database.read() as conn:
            found = look(conn, rows)
        found.need_clean()
    else:
        found = add(service(), actor(), rows)
    return _reply(found, preview, ignored)


def _reply(found: imports.Preview, preview: bool, ignored: list[str]) -> Reply:
    done = "would be added" if preview else "are added"
    message = f"{len(found.new):,} {done}; {found.unchanged:,} are on record already, or in the file twice."
    if ignored:
        message += f" These columns are ignored: {', '.join(map(quoted, ignored))}."
    return {"message": message, "added": len(found.new), "unchanged": found.unchanged, "rows": found.new[:PREVIEWED]}


def bring_in_game(name: str, file: bytes, preview: bool) -> Reply:
    game = game_file.read_variant(*any_game.own_game(name, file))
    if not preview:
        games.load(service(), actor(), name, file)
    rows = [{"rule": line} for lines in game_card(game).values() for line in lines]
    return {
        "message": f"{game.name} {'can be' if preview else 'is'} loaded, as {game.id}.",
        "id": game.id,
        "rows": rows,
    }
