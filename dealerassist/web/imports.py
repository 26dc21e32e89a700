"""Importing a spreadsheet of staff or patrons, for the pages and the API alike."""

from dealerassist.reports.sheets import read_sheet
from dealerassist.rules import any_game
from dealerassist.rules.poker_room import game_file
from dealerassist.rules.refusal import quoted
from dealerassist.service import counts, games, imports
from dealerassist.service.once import Reply
from dealerassist.service.versions import Seen
from dealerassist.table.poker.rule_card import game_card
from dealerassist.web.access import actor, service
from dealerassist.web.versions import etag

PREVIEWED = 200


def bring_in_counts(data: bytes, preview: bool, seen: Seen) -> Reply:
    ignored: list[str] = []
    with service().database.read() as conn:
        found, new = counts.preview(conn, read_sheet(data, counts.COLUMNS, counts.OPTIONAL, ignored))
        replaced = counts.editable_by_import(conn, new)
    found.need_clean()
    if preview:
        return _reply(found, preview, ignored) | {"etag": etag(replaced)}
    replaced.need_unchanged(seen)  # since the preview; and each count is checked again as it is recorded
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


def bring_in_game(name: str, file: bytes, preview: bool, seen: Seen) -> Reply:
    game = game_file.read_variant(*any_game.own_game(name, file))
    if not preview:
        games.load(service(), actor(), name, file, seen)
    with service().database.read() as conn:
        replaced = games.editable(conn, game.id)
        note = " It replaces the file of that name." if preview and game.id in games.files(conn) else ""
    rows = [{"rule": line} for lines in game_card(game).values() for line in lines]
    return {
        "message": f"{game.name} {'can be' if preview else 'is'} loaded, as {game.id}.{note}",
        "etag": etag(replaced),
        "id": game.id,
        "rows": rows,
    }
