"""A regulator's request, answered in one file: the packet. It holds what was asked for, and no more."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import IO

from pydantic import TypeAdapter

from dealerassist.audit import bundle_files
from dealerassist.audit.checkpoint import Checkpoint
from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.request import Request
from dealerassist.common.refusal import Refusal
from dealerassist.paths import TEMPLATES
from dealerassist.reports import evidence
from dealerassist.reports.formats import writers
from dealerassist.reports.formats.writers import ReportRun
from dealerassist.reports.packet import selection, verifier
from dealerassist.reports.packet.contents import ROSTER, RULES, Contents
from dealerassist.reports.packet.excerpt_writer import write_excerpt
from dealerassist.reports.report import Report, ReportSource
from dealerassist.service import roster
from dealerassist.store import notes, table_state
from dealerassist.table.event import typed_fields

MAX_NOTES_SHOWN = 5000


@dataclass(frozen=True, slots=True)
class Asker:
    requester: str
    case: str
    held: Iterable[int] = ()  # the sizes of checkpoints that they hold
    notes_read: int | None = None  # how many notes the preview had, if the packet is to have no others


@dataclass(frozen=True, slots=True)
class PreviewedNote:
    entry: int
    table: str | None
    text: str


@dataclass(frozen=True, slots=True)
class PacketPreview:
    """What a packet would hold, if it were exported now."""

    days: list[date]
    tables: list[str]
    whole_room: bool  # so the entries of no table go too, such as sign-ins
    entries: int  # of those days
    other_entries: int  # of other days, which they and the reports rest on
    withheld: int
    with_notes: bool
    notes: int  # that those tables' entries have, whether or not they go
    note_texts: list[PreviewedNote]  # those that go, up to `MAX_NOTES_SHOWN`
    staff: list[str]
    patrons: int
    files: list[str]

    def lines(self) -> list[tuple[str, str]]:
        """Each heading, and what it says."""
        days = (
            str(self.days[0]) if len(self.days) == 1 else f"{self.days[0]} to {self.days[-1]} ({len(self.days)} days)"
        )
        tables = ", ".join(self.tables)
        return [
            ("Gaming days", days),
            ("Tables", f"All ({tables}), with the room's own entries, such as sign-ins" if self.whole_room else tables),
            ("Entries", f"{self.entries:,} of those days, and {self.other_entries:,} of other days that they rest on"),
            ("Withheld", f"{self.withheld:,} entries, of which only hashes go"),
            (
                "Typed notes",
                f"{self.notes:,} go, word for word" if self.with_notes else f"None go; {self.notes:,} stay",
            ),
            ("Staff", ", ".join(self.staff) or "None"),
            ("Patrons", f"{self.patrons:,}, with their names and cards in the roster"),
            ("Counters", "The names of whoever counted those tables' boxes go as they were typed"),
            ("Files", ", ".join(self.files)),
        ]


def read_preview(written: bytes) -> PacketPreview:
    return TypeAdapter(PacketPreview).validate_json(written)


def _chosen(source: ReportSource) -> tuple[selection.Selection, Checkpoint]:
    chosen = selection.choose(source)
    return chosen, evidence.covering(source, chosen.stop, f"all of gaming day {source.days[-1][0].date}")


def _notes(chosen: selection.Selection) -> Iterator[tuple[Entry, str]]:
    """Each entry and field with a note that goes if notes are asked for."""
    for _, line in chosen.lines():
        entry = read_entry(line)
        if entry.table or not chosen.tables:
            yield from ((entry, field) for field in typed_fields(entry.type) if entry.data[field])


def write_request(
    source: ReportSource, out: IO[bytes], reports: Mapping[str, Report], request: Request, asker: Asker
) -> None:
    from dealerassist.reports.formats.pdf import write_pdf  # with ReportLab, which is slow to import

    chosen, checkpoint = _chosen(source)
    if request.with_notes and asker.notes_read not in (None, sum(1 for _ in _notes(chosen))):
        raise Refusal("stale", "The notes have changed since the preview, so nothing has left. Read them again.")
    chosen.others.add(request.seq)
    source = replace(source, checkpoint=checkpoint if checkpoint.size == source.size else None)
    contents = Contents(source, chosen.staff, request.with_notes)
    with evidence.archive(out) as files:
        how_to_check = (TEMPLATES / "packet.txt").read_text(encoding="utf-8")
        how_to_check = how_to_check.format(version=verifier.version(), wheel=verifier.file_name())
        files.writestr(bundle_files.README, f"{contents.cover(asker.requester, asker.case)}\n{how_to_check}")
        with writers.member(files, bundle_files.EVIDENCE) as inner:
            write_excerpt(source, chosen, request, checkpoint, asker.held, inner)
        for name, report in contents.reports(reports).items():
            run = ReportRun(report, contents.source)
            with writers.member(files, f"reports/{name}.csv") as file:
                writers.write_csv(run, file)
            files.writestr(f"reports/{name}.txt", run.described())
            if run.count <= writers.MAX_ROWS["pdf"]:
                with writers.member(files, f"reports/{name}.pdf") as file:
                    write_pdf(ReportRun(report, contents.source), file)
        files.writestr(RULES, contents.rules())
        roster = contents.roster()
        with writers.member(files, f"{ROSTER}.csv") as file:
            writers.write_csv(roster, file)
        files.writestr(f"{ROSTER}.txt", roster.described())
        files.writestr(verifier.file_name(), verifier.wheel())


def preview(source: ReportSource, reports: Mapping[str, Report], with_notes: bool) -> PacketPreview:
    scope = source.scope
    chosen, _ = _chosen(source)
    contents = Contents(source, chosen.staff, with_notes=False)
    files = [bundle_files.README, bundle_files.EVIDENCE]
    for name, report in contents.reports(reports).items():
        rows = sum(1 for _ in report.rows(contents.source))
        endings = ("csv", "txt", "pdf") if rows <= writers.MAX_ROWS["pdf"] else ("csv", "txt")
        files += [f"reports/{name}.{ending}" for ending in endings]
    places = Counter(chosen.first <= seq < chosen.stop for seq, _ in chosen.lines())
    of_the_days, of_other_days = places[True], places[False]
    note_count, shown = 0, []
    for entry, field in _notes(chosen):
        note_count += 1
        if with_notes and note_count <= MAX_NOTES_SHOWN:
            text = getattr(notes.attach(source.conn, entry).event, field)
            shown.append(PreviewedNote(entry.seq, entry.table, text))
    return PacketPreview(
        days=[day.date for day, _, _ in source.days],
        tables=[*scope.tables] or [table.id for table in table_state.load_all(source.conn, with_retired=True)],
        whole_room=not scope.tables,
        entries=of_the_days,
        other_entries=of_other_days,
        withheld=source.size - of_the_days - of_other_days,
        with_notes=with_notes,
        notes=note_count,
        note_texts=shown,
        staff=[person.name for person in roster.everyone(source.conn) if person.id in chosen.staff],
        patrons=len(contents.patrons),
        files=[*files, RULES, f"{ROSTER}.csv", f"{ROSTER}.txt", verifier.file_name()],
    )
