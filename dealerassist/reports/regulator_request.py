"""A regulator's request, answered in one file. Only its roster has patrons' names, and it has no typed notes."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from sqlalchemy import select

from dealerassist.reports import evidence
from dealerassist.reports.formats import writers
from dealerassist.reports.formats.pdf import write_pdf
from dealerassist.reports.formats.writers import ReportRun
from dealerassist.reports.report import Column, Report, ReportSource, Row
from dealerassist.room.events import DayOpened
from dealerassist.service import staff
from dealerassist.service.patrons import PATRONS
from dealerassist.table.any_table import rule_card
from dealerassist.table.event import Names
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded


def write_request(source: ReportSource, out: IO[bytes], reports: dict[str, Report], requester: str, case: str) -> None:
    evidence.checkpoint_for(source, whole=False)  # so that a refusal comes before the first byte
    seen: set[int] = set()

    def by_id(patron: int) -> str:
        seen.add(patron)
        return f"patron {patron}"

    source = replace(source, names=Names(patron=by_id), with_notes=False)
    with evidence.archive(out) as files:
        with writers.member(files, "evidence.zip") as inner:
            evidence.write_bundle(source, inner, whole=False)
        for name, report in reports.items():
            run = ReportRun(report, source)
            with writers.member(files, f"reports/{name}.csv") as file:
                writers.write_csv(run, file)
            files.writestr(f"reports/{name}.txt", run.described())
            if run.count <= writers.MAX_ROWS["pdf"]:
                with writers.member(files, f"reports/{name}.pdf") as file:
                    write_pdf(ReportRun(report, source), file)
        files.writestr("rules-and-fees.txt", _rules(source))
        roster = ReportRun(Report("Roster", "Who the ids are.", _ROSTER, lambda _: _roster(source, seen)), source)
        listed = io.BytesIO()
        writers.write_csv(roster, listed)
        files.writestr("roster/names.csv", listed.getvalue())
        files.writestr("roster/names.txt", roster.described())
        cover = [f"For {requester}, case {case}.", *roster.about()[2:], "", _CONTENTS]
        files.writestr("README.txt", "\n".join([roster.about()[0].replace("Roster", "Records"), *cover]))


_CONTENTS = """\
evidence.zip        The log of those days, with its own README. It has every table: nothing less can be shown complete.
reports/            Each report as CSV, with its columns described, and as PDF where it is short enough to print.
rules-and-fees.txt  Every version of the tables' rules and fees that was in force.
roster/             The names of the patrons in the reports, and of the staff. Keep it apart from the rest.
"""
_ROSTER = (
    Column("Kind", "text", "patron or staff member."),
    Column("Id", "number", "As the log and the reports have it."),
    Column("Name", "text", "Empty for a guest who was never identified."),
    Column("Number", "text", "Their card or badge."),
    Column("Same as", "number", "For a guest who turned out to be on record, that record's id."),
)


def _roster(source: ReportSource, seen: set[int]) -> Iterator[Row]:
    for person in staff.everyone(source.conn):
        yield "staff member", person.id, person.name, person.badge, None
    for patron in source.conn.execute(select(PATRONS).order_by(PATRONS.c.id).execution_options(yield_per=500)):
        if patron.id in seen:
            yield "patron", patron.id, patron.name, patron.card, patron.same_as


def _rules(source: ReportSource) -> str:
    versions: dict[tuple[str, int], tuple[str, AnyRules]] = {}
    for _, entry in replace(source, scope=replace(source.scope, tables=())).entries(
        [DayOpened.type, TableAdded.type, RulesChanged.type]
    ):
        event = entry.event
        if isinstance(event, DayOpened):
            found = [(table.id, rules) for table in event.tables for rules in (table.rules, table.next_rules) if rules]
        else:
            assert isinstance(event, TableAdded | RulesChanged)
            found = [(entry.table or "", event.rules)]
        for table, rules in found:
            if table in (source.scope.tables or [table]):
                versions.setdefault(
                    (table, rules.version),
                    (f"as of entry {entry.seq}, {source.local(entry.at):%Y-%m-%d %H:%M:%S %Z}", rules),
                )
    return "\n\n".join(
        "\n".join(
            [
                f"Table {table}, version {version}, {since}",
                str(rules),
                *(f"- {line}" for lines in rule_card(rules).values() for line in lines),
                *(f"The file of {game}:\n{text}" for game, text in getattr(rules, "files", {}).items()),
            ]
        )
        for (table, version), (since, rules) in sorted(versions.items())
    )
