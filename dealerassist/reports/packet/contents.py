"""The parts of a packet that follow from its evidence. The same code writes them, and later checks them."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

from sqlalchemy import select

from dealerassist.reports.definitions.win import WIN_OF_THE_DAYS
from dealerassist.reports.formats.writers import ReportRun
from dealerassist.reports.report import Column, Report, ReportSource, Row
from dealerassist.room.events import DayOpened, TableDayOpened
from dealerassist.service import roster
from dealerassist.service.patrons import PATRONS
from dealerassist.table.any_table import rule_card
from dealerassist.table.event import Names
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded

RULES, ROSTER = "rules-and-fees.txt", "roster/names"
_ROSTER_COLUMNS = (
    Column("Kind", "text", "patron or staff member."),
    Column("Id", "number", "As the log and the reports have it."),
    Column("Name", "text", "Empty for a guest who was never identified."),
    Column("Number", "text", "Their card or badge."),
    Column("Same as", "number", "For a guest who turned out to be on record, that record's id."),
)


class Contents:
    """Outside the roster, people are known by id. The roster is complete once every report has been run."""

    def __init__(self, source: ReportSource, its_staff: Container[int], with_notes: bool) -> None:
        self.patrons: set[int] = set()
        self._staff = its_staff
        self.source = replace(source, names=Names(patron=self._by_id), with_notes=with_notes)

    def _by_id(self, patron: int) -> str:
        self.patrons.add(patron)
        return f"patron {patron}"

    def reports(self, every: Mapping[str, Report]) -> dict[str, Report]:
        """`patron` needs a patron to be named, and `sessions` links between patrons, which no evidence holds.

        `access` is cut down to the packet's own staff, and `win` to its own days.
        """
        access = every["access"]

        def of_its_staff(source: ReportSource) -> Iterator[Row]:
            return (row for row in access.rows(source) if row[0] in self._staff)

        cut_down = replace(access, about="The rights of the staff in this packet, as they are now.", rows=of_its_staff)
        kept = {name: report for name, report in every.items() if name not in ("patron", "sessions")}
        return kept | {"access": cut_down, "win": WIN_OF_THE_DAYS}

    def roster(self) -> ReportRun:
        return ReportRun(Report("Roster", "Who the ids are.", _ROSTER_COLUMNS, self._people), self.source)

    def _people(self, source: ReportSource) -> Iterator[Row]:
        for person in roster.everyone(source.conn):
            if person.id in self._staff:
                yield "staff member", person.id, person.name, person.badge, None
        for patron in source.conn.execute(select(PATRONS).order_by(PATRONS.c.id).execution_options(yield_per=500)):
            if patron.id in self.patrons:
                yield "patron", patron.id, patron.name, patron.card, patron.same_as

    def cover(self, requester: str, case: str) -> str:
        """How the README starts."""
        title, _, *provenance = ReportRun(Report("Records", "", (), lambda _: iter(())), self.source).about()
        return "\n".join([title, f"For {requester}, case {case}.", *provenance, ""])

    def rules(self) -> str:
        return "\n\n".join(
            "\n".join(
                [
                    f"Table {table}, version {version}, {since}",
                    str(rules),
                    *(f"- {line}" for lines in rule_card(rules).values() for line in lines),
                    *(f"The file of {game}:\n{text}" for game, text in getattr(rules, "files", {}).items()),
                ]
            )
            for (table, version), (since, rules) in sorted(self._versions_of_rules().items())
        )

    def _versions_of_rules(self) -> dict[tuple[str, int], tuple[str, AnyRules]]:
        source = self.source
        versions: dict[tuple[str, int], tuple[str, AnyRules]] = {}
        any_table = replace(source, scope=replace(source.scope, tables=()))  # since a `day.opened` is of no table
        for _, entry in any_table.entries([DayOpened.type, TableDayOpened.type, TableAdded.type, RulesChanged.type]):
            event = entry.event
            if isinstance(event, TableAdded | RulesChanged):
                found = [(entry.table or "", event.rules)]
            else:
                assert isinstance(event, DayOpened | TableDayOpened)
                found = [
                    (each.id, rules) for each in event.snapshots for rules in (each.rules, each.next_rules) if rules
                ]
            since = f"as of entry {entry.seq}, {source.local(entry.at):%Y-%m-%d %H:%M:%S %Z}"
            for table, rules in found:
                if table in (source.scope.tables or [table]):
                    versions.setdefault((table, rules.version), (since, rules))
        return versions
