"""The access report: who may do what."""

from collections.abc import Iterator

from dealerassist.reports.report import Column, Report, ReportSource, Row
from dealerassist.room.roles import IN_WORDS, RIGHTS
from dealerassist.service import roster


def _access(source: ReportSource) -> Iterator[Row]:
    origins = roster.origins(source.conn)
    for person in roster.everyone(source.conn):
        rights = ("yes" if person.active and right in RIGHTS[person.role] else "" for right in IN_WORDS)
        yield person.id, source.staff(person.id), person.role, *rights, origins[person.id].in_words()


ACCESS = Report(
    "Who may do what",
    "Every staff member's rights, as they are now.",
    (
        Column("Staff id", "number", "As the log has it."),
        Column("Name", "text", "Their name.", width=22),
        Column("Role", "text", "Their role.", width=12),
        *(Column(words.capitalize(), "text", f"yes if they may {words}.", width=20) for words in IN_WORDS.values()),
        Column(
            "Secret set by someone else",
            "text",
            "A PIN or password that they did not choose. A one-time one is good only for choosing their own.",
            width=24,
        ),
    ),
    _access,
)
