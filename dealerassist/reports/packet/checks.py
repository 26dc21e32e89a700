"""Verifying a regulator's packet as it was received: its evidence, and then all else against that evidence.

The evidence is put into a temporary room, and the reports' own definitions are run on it. So a new report is checked
with no code here, as long as it rests only on entries that `selection.py` chooses.
"""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from dealerassist.audit import bundle, excerpt
from dealerassist.audit import bundle_files as files
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.verdict import Verdict, VerifyOptions
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports.exports import REPORTS
from dealerassist.reports.formats.writers import ReportRun, write_csv
from dealerassist.reports.packet import comparing, verifier
from dealerassist.reports.packet.contents import ROSTER, RULES, Contents
from dealerassist.reports.report import ReportSource, Scope
from dealerassist.service import roster
from dealerassist.store.excerpt_room import ExcerptRoom
from dealerassist.store.projections import room_settings
from dealerassist.store.scratch import scratch_database
from dealerassist.table.event import Names

MAX_FILES = 200
MAX_ROSTER = 64 * 2**20
_NOT_IN_THE_LOG = {"access": "Secret set by someone else"}  # a report's column


def verify_packet(path: Path, options: VerifyOptions) -> Verdict:
    with files.damage_as_a_fault(), zipfile.ZipFile(path) as packet:
        if len(packet.namelist()) > MAX_FILES:
            raise Fault(f"It is oversized: it has over {MAX_FILES} files.")
        with _evidence_in(packet) as evidence:
            if files.REQUEST not in evidence.namelist():
                return _verify_released_packet(evidence, options)
            with scratch_database() as conn, _unusable_evidence_as_a_fault():
                room = ExcerptRoom(conn)
                proved = excerpt.verify(evidence, options, room.add)
                if options.replay:
                    room.derive(proved.verdict.tree.size)
                    _check_the_rest(packet, conn, proved)
                else:
                    proved.verdict.gaps.append("With --hashes-only, its reports are not checked.")
                return proved.verdict


@contextmanager
def _unusable_evidence_as_a_fault() -> Iterator[None]:
    """The reports expect a whole room, in which no entry lacks one that it refers to."""
    try:
        yield
    except (SQLAlchemyError, AssertionError, Refusal) as error:
        raise Fault(f"Its evidence lacks an entry that its reports rest on ({type(error).__name__}).") from None


@contextmanager
def _evidence_in(packet: zipfile.ZipFile) -> Iterator[zipfile.ZipFile]:
    """No zip inside the evidence is ever opened. A zip hardly shrinks again, so one that has is a bomb."""
    files.require_large_file(packet, files.EVIDENCE, max_packed=4)
    with tempfile.TemporaryFile() as unpacked:
        with packet.open(files.EVIDENCE) as inner:
            shutil.copyfileobj(inner, unpacked)
        with zipfile.ZipFile(unpacked) as evidence:
            if files.EVIDENCE in evidence.namelist():
                raise Unproved(f"Its {files.EVIDENCE} is another packet. Give a packet just as the room exported it.")
            yield evidence


def _verify_released_packet(evidence: zipfile.ZipFile, options: VerifyOptions) -> Verdict:
    """The first release put a bundle of whole days in a packet. It wrote only format 1."""
    verdict = bundle.verify_zip(evidence, options)
    if verdict.replayer and verdict.replayer.days_name_a_revision:
        raise Fault(f"Its {files.EVIDENCE} is an ordinary bundle, and not the evidence that the packet was made with.")
    verdict.gaps.append(
        "Its reports are NOT checked. The first release made this packet, which does not hold all that they rest on. "
        "To have them checked, ask for the packet to be exported again."
    )
    return verdict


def _check_the_rest(packet: zipfile.ZipFile, conn: Connection, proved: excerpt.Excerpt) -> None:
    request, size = proved.request, proved.verdict.tree.size
    checkpoint = proved.checkpoint if proved.checkpoint.size == size else None
    scope = Scope(request.first, request.last, tables=request.tables)
    source = ReportSource(conn, room_settings(conn), scope, Names(), size, checkpoint)
    contents = Contents(source, {person.id for person in roster.everyone(conn)}, request.with_notes)
    wheels = [name for name in packet.namelist() if name.startswith("verifier/") and not name.endswith("/")]
    is_this_version, of_its_verifier = _compare_verifier(packet, wheels)
    try:
        checked = _check_files(packet, contents, proved, wheels[:1])
    except Fault as fault:
        if is_this_version:
            raise
        raise Fault(f"{fault} {of_its_verifier} Reports differ between versions: see the packet's README.") from None
    proved.verdict.notes += [
        f"Its CSV reports ({', '.join(checked)}), their totals, {RULES} and the roster's staff are what the "
        "evidence gives.",
        "These are not in the log, and are not checked: patrons' names and cards, and who set a secret. Nor are the "
        "PDFs, which are copies for printing: rely on the CSV files.",
        of_its_verifier,
    ]


def _compare_verifier(packet: zipfile.ZipFile, wheels: list[str]) -> tuple[bool, str]:
    if verifier.is_the_running_one():
        return True, "This verifier came in a packet, so the room supplied it. The README says how to check it."
    if not wheels:
        return False, "It has no verifier of its own."
    if different := verifier.differences(files.small_file(packet, wheels[0])):
        which = f"{quoted(different[0])}{f' and {len(different) - 1} more' if different[1:] else ''}"
        return False, f"The verifier in the packet is NOT the same code as this program: it differs in {which}."
    return True, "The verifier in the packet is the same code as this program."


def _check_files(packet: zipfile.ZipFile, contents: Contents, proved: excerpt.Excerpt, wheel: list[str]) -> list[str]:
    """Returns the names of the reports."""
    reports = contents.reports(REPORTS)
    for name, report in reports.items():
        run = ReportRun(report, contents.source)
        _check_csv(packet, f"reports/{name}.csv", run, _NOT_IN_THE_LOG.get(name))
        _check_text(packet, f"reports/{name}.txt", run.described())
    _check_text(packet, RULES, contents.rules())
    _check_roster(packet, contents)
    cover = contents.cover(proved.requester, proved.case)
    comparing.same_text(files.README, cover, files.small_file(packet, files.README).decode()[: len(cover)])

    known = {files.README, files.EVIDENCE, RULES, f"{ROSTER}.csv", f"{ROSTER}.txt", *wheel}
    known.update(f"reports/{name}.{ending}" for name in reports for ending in ("csv", "txt", "pdf"))
    for name in packet.namelist():
        if not name.endswith("/") and (name not in known or packet.namelist().count(name) > 1):
            raise Fault(f"It has a file that is no part of a packet: {quoted(name)}.")
    return [*reports]


def _check_text(packet: zipfile.ZipFile, name: str, expected: str) -> None:
    found = files.small_file(packet, name, len(expected.encode()) + files.MAX_SMALL_FILE)
    comparing.same_text(name, expected, found.decode(errors="replace"))


def _check_csv(packet: zipfile.ZipFile, name: str, run: ReportRun, unchecked: str | None) -> None:
    with tempfile.TemporaryFile() as expected:
        write_csv(run, expected)
        files.require_file(packet, name, expected.tell() + files.MAX_SMALL_FILE)
        with packet.open(name) as found:
            comparing.same_rows(name, expected, found, unchecked)


def _check_roster(packet: zipfile.ZipFile, contents: Contents) -> None:
    """The temporary room has no patrons, so only the staff's rows are compared."""
    name = f"{ROSTER}.csv"
    files.require_file(packet, name, MAX_ROSTER)
    with tempfile.TemporaryFile() as expected, packet.open(name) as found:
        write_csv(contents.roster(), expected)
        comparing.same_rows(name, expected, found, passed_over="patron")
