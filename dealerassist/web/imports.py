"""Importing a spreadsheet of counts, staff, patrons or bars, or a game's file, for the pages and the API alike."""

from collections.abc import Mapping, Sequence

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports import import_columns
from dealerassist.reports.formats.headers import Column
from dealerassist.reports.formats.imported_rows import ImportedRows
from dealerassist.room.bar_kinds import BAR_KINDS
from dealerassist.rules import registry
from dealerassist.rules.poker import game_file
from dealerassist.service import bars, counts, games
from dealerassist.service.edit_versions import Seen
from dealerassist.service.idempotency import Reply
from dealerassist.service.imports import bar_lists, box_counts, people
from dealerassist.table.poker.rule_card import game_card
from dealerassist.web.auth import actor, service
from dealerassist.web.etags import etag

PREVIEWED = 200


def import_box_counts(data: bytes, preview: bool, query: Mapping[str, str], seen: Seen) -> Reply:
    rows = _rows(data, import_columns.COUNTS, query)
    with service().database.read() as conn:
        found, new = box_counts.preview(conn, rows)
        replaced = box_counts.editable_by_import(conn, new)
    found.require_clean()
    if preview:
        return _reply(found, preview, rows) | {"etag": etag(replaced)}
    replaced.require_unchanged(seen)  # since the preview; and each count is checked again as it is recorded
    counts.record(service(), actor(), new)
    return _reply(found, preview, rows)


def import_people(kind: str, data: bytes, preview: bool, query: Mapping[str, str]) -> Reply:
    if kind == "staff":
        rows = _rows(data, import_columns.STAFF, query)
        look = people.preview_staff
        add = people.add_staff
    else:
        rows = _rows(data, import_columns.PATRONS, query)
        look = people.preview_patrons
        add = people.add_patrons
    if preview:
        with service().database.read() as conn:
            found = look(conn, rows)
            if kind != "staff":
                people.warn_of_namesakes(conn, found, bars.time_now(service()))
        found.require_clean()
    else:
        found = add(service(), actor(), rows)
    return _reply(found, preview, rows)


def import_bar_list(data: bytes, preview: bool, query: Mapping[str, str]) -> Reply:
    rows = _rows(data, import_columns.BARS, query)
    typed = query.get("kind")
    kind = next((each for each in BAR_KINDS if each == typed), None)
    if typed and kind is None:
        raise Refusal("bad-request", f"The kind {quoted(typed)} is not one of {', '.join(BAR_KINDS)}.", field="kind")
    with service().database.read() as conn:
        found, new = bar_lists.preview(conn, rows, kind, bars.time_now(service()))
    found.require_clean()
    if not preview:
        bar_lists.record(service(), actor(), new)
    return _reply(found, preview, rows)


def _rows(data: bytes, columns: Sequence[Column], query: Mapping[str, str]) -> ImportedRows:
    return ImportedRows(data, columns, import_columns.chosen_headings(columns, query))


def _reply(found: people.Preview, preview: bool, rows: ImportedRows) -> Reply:
    message = "\n".join([" ".join([found.summary(preview), *rows.remarks]), *found.remarks])
    return {"message": message, "added": len(found.new), "unchanged": found.unchanged, "rows": found.new[:PREVIEWED]}


def import_game_file(name: str, file: bytes, preview: bool, seen: Seen) -> Reply:
    game = game_file.read_variant(*registry.own_game(name, file))
    if not preview:
        games.load(service(), actor(), name, file, seen)
    with service().database.read() as conn:
        replaced = games.editable(conn, game.id)
        note = " It replaces the file of that name." if preview and game.id in games.files(conn) else ""
    rows = [{"rule": str(line)} for lines in game_card(game).values() for line in lines]
    return {
        "message": f"{game.name} {'can be' if preview else 'is'} loaded, as {game.id}.{note}",
        "etag": etag(replaced),
        "id": game.id,
        "rows": rows,
    }
