"""Verifying the evidence in a regulator's packet. It is an excerpt: some entries, with hashes in place of the rest."""

import heapq
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import orjson

from dealerassist.audit import bundle_files as files
from dealerassist.audit.checkpoint import Checkpoint, read_checkpoint, read_key, unwritten
from dealerassist.audit.completeness import Completeness
from dealerassist.audit.hash_checks import Contradicted, Fault, Json, Mark, Unproved
from dealerassist.audit.lost_checkpoints import naming_restores
from dealerassist.audit.merkle import HASH_BYTES, Tree
from dealerassist.audit.notes import Note
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.audit.request import Request, read_request
from dealerassist.audit.upcast import is_of_format_1, upcast
from dealerassist.audit.verdict import Verdict, VerifyOptions, anchored, require_signed
from dealerassist.audit.withheld import Withheld
from dealerassist.table.event import typed_fields

_SEQ = re.compile(rb'\{"seq":(\d+),')
Keep = Callable[[bytes, dict[str, Note]], None]  # is given each entry's line, and its notes by field


@dataclass(frozen=True)
class Excerpt:
    verdict: Verdict
    request: Request
    checkpoint: Checkpoint
    requester: str
    case: str


def verify(bundle: zipfile.ZipFile, options: VerifyOptions, keep: Keep = lambda line, notes: None) -> Excerpt:
    checkpoint = read_checkpoint(files.small_file(bundle, files.CHECKPOINT).decode())
    keys = [*map(read_key, files.small_file(bundle, files.KEY).decode().split())]
    require_signed(checkpoint, keys[0], options)
    outline = orjson.loads(files.small_file(bundle, files.REQUEST))
    request_line, days = outline["line"].encode(), range(outline["first"], outline["stop"])
    if not 0 <= days.start < days.stop <= checkpoint.size:
        raise Fault(f"Its {files.REQUEST} does not fit its checkpoint.")

    verdict = Verdict(Tree(), days.start, withheld=Withheld(in_a_packet=True))
    with naming_restores(options.held, lambda: files.lines_of(bundle, files.ENTRIES)):
        untied = _check_hashes(bundle, verdict, checkpoint, options.held_marks(keys))
    replayer = None
    if options.replay:
        replayer = verdict.replayer = Replayer(files.corrected_rounds(bundle), has_all_earlier=False, has_gaps=True)
    reader = _Reader(bundle, request_line, days, replayer)
    for line in files.entry_lines(bundle, options):
        keep(line, reader.read(line))
    reader.finish(verdict)
    if verdict.tree.size > checkpoint.size:
        if reader.request.seq < checkpoint.size:
            raise Fault(f"Its request is signed for, but it goes on past its checkpoint, to entry {verdict.tree.size}.")
        verdict.gaps.append(
            f"Signing had stopped. The entries from {checkpoint.size:,} on are NOT SIGNED: those are the request "
            "itself, and any late correction or count that the reports rest on."
        )
    return Excerpt(anchored(verdict, untied), reader.request, checkpoint, reader.requester, reader.case)


class _Reader:
    """Checks each entry in turn, once their hashes are known to hold."""

    def __init__(self, bundle: zipfile.ZipFile, request_line: bytes, days: range, replayer: Replayer | None) -> None:
        self.request, self.requester, self.case = read_request(request_line), "", ""
        self._request_line, self._days, self._replayer = request_line, days, replayer
        self._completeness = Completeness(self.request, days.start, days.stop)
        self._notes = _Notes(bundle, self.request)
        self._awaited = {self.request.seq, *self.request.rests_on}
        self._next_seq = self._shown = self._of_other_days = 0

    def read(self, line: bytes) -> dict[str, Note]:
        """Returns the entry's notes."""
        entry = upcast(orjson.loads(line))
        seq = entry["seq"]
        _check_place(entry, self.request)
        if seq >= self._days.start:
            self._completeness.withheld(max(self._next_seq, self._days.start), seq)
            self._completeness.shown(entry)
        if self._replayer and seq in self._days:
            self._replayer(seq, line)
        elif self._replayer:
            self._replayer.check_alone(seq, line)
        notes = self._notes.of(entry)
        if seq == self.request.seq:
            if line != self._request_line:
                raise Fault(f"Its {files.REQUEST} is not what entry {seq} records.")
            self.requester, self.case = (notes[name].text if name in notes else "" for name in ("requester", "case"))
        self._awaited.discard(seq)
        self._next_seq = seq + 1
        self._shown += 1
        self._of_other_days += seq not in self._days
        return notes

    def finish(self, verdict: Verdict) -> None:
        if self._awaited:
            raise Fault(f"Entry {min(self._awaited)} is withheld, but the request's own entry says that it is needed.")
        self._notes.finish()
        if self._replayer:
            self._replayer.finish()
            if self._replayer.unchecked:
                raise Unproved(f"{self._replayer.unchecked[0]} Ask for the packet to be exported again.")
        proved, verdict.gaps = self._completeness.finish(verdict.tree.size)
        verdict.shown = self._shown
        verdict.notes += [
            f"It answers the request of {self.requester}, case {self.case}.",
            *proved,
            self._notes.in_words(),
            f"Entries of other days, which its own days and reports rest on: {self._of_other_days:,}. Only the whole "
            "log can show that the room chose all of those.",
        ]


def _check_place(entry: Json, request: Request) -> None:
    if entry["table"] is not None and not request.covers(entry["table"]):
        raise Fault(f"Entry {entry['seq']} is of table {entry['table']}, which was not asked for.")
    if is_of_format_1(entry) != (entry["seq"] < request.format_2_from):
        raise Fault(f"Entry {entry['seq']} is out of place: format 2 starts at entry {request.format_2_from}.")


def _check_hashes(bundle: zipfile.ZipFile, verdict: Verdict, checkpoint: Checkpoint, held: list[Mark]) -> list[Mark]:
    """Grow the whole tree. Returns the held checkpoints that it never stood at, and so could not be compared with."""
    tree = verdict.tree
    marks = {mark.size: [each for each in held if each.size == mark.size] for mark in held}
    signed_root = None
    for start, leaves, digest in heapq.merge(_leaves(bundle, verdict.withheld), _subtrees(bundle)):
        if start != tree.size:
            raise Fault(f"Entry {min(start, tree.size)} is missing or out of place.")
        tree.add_subtree(leaves, digest)
        if tree.size == checkpoint.size:
            signed_root = tree.root()
        for mark in marks.pop(tree.size, ()):
            if mark.root != tree.root():
                raise Contradicted(mark, f"It contradicts the held checkpoint of {mark.size} entries.")
            verdict.anchored_to = mark.size
    if signed_root != checkpoint.root:
        raise Fault("Its entries and hashes are not those of the log that the checkpoint signs.")
    return [mark for same_size in marks.values() for mark in same_size]


def _leaves(bundle: zipfile.ZipFile, copies: Withheld) -> Iterator[tuple[int, int, bytes]]:
    for line in files.lines_of(bundle, files.ENTRIES):
        if not (start := _SEQ.match(line)):
            raise Fault(f"A line of {files.ENTRIES} is not an entry. It begins {line[:24].decode(errors='replace')}")
        yield int(start[1]), 1, copies.read_leaf(line)


def _subtrees(bundle: zipfile.ZipFile) -> Iterator[tuple[int, int, bytes]]:
    for line in files.lines_of(bundle, files.WITHHELD):
        first_word, second_word, last_word = line.decode().split()
        start, leaves, digest = int(first_word), int(second_word), unwritten(last_word)
        if leaves < 1 or leaves.bit_count() != 1 or start % leaves or len(digest) != HASH_BYTES:
            raise Fault(f"What is withheld from entry {start} on is not a complete subtree.")
        yield start, leaves, digest


class _Notes:
    """The packet's notes, which are in the log's order."""

    def __init__(self, bundle: zipfile.ZipFile, request: Request) -> None:
        self._request = request
        self._unread = map(orjson.loads, files.lines_of(bundle, files.NOTES))
        self._next = next(self._unread, None)
        self._proved = 0

    def of(self, entry: Json) -> dict[str, Note]:
        seq, found = entry["seq"], {}
        while self._next and self._next["seq"] == seq:
            if not isinstance(self._next["text"], str):
                raise Fault(f"A note of entry {seq} is not text.")
            found[self._next["field"]] = Note(unwritten(self._next["salt"]), self._next["text"])
            self._next = next(self._unread, None)
        for name, note in found.items():
            if not note.matches(entry["data"].get(name)):
                raise Fault(f"The {name} of entry {seq} is not what was typed: it does not match the entry's hash.")
        is_given = self._request.gives_notes_of(seq, entry["table"])
        if is_given:
            for name in typed_fields(entry["type"]):
                if isinstance(entry["data"][name], dict) and name not in found:
                    raise Fault(f"The {name} of entry {seq} was asked for, and is not in {files.NOTES}.")
        if seq != self._request.seq and "withheld" not in entry:  # format 1 has its notes in the entry itself
            self._proved += sum(bool(entry["data"][name]) for name in typed_fields(entry["type"]) if is_given)
        return found

    def finish(self) -> None:
        if self._next:
            raise Fault(f"The note of entry {self._next['seq']} is out of place, or its entry is withheld.")

    def in_words(self) -> str:
        if not self._request.with_notes:
            return "What people typed is left out, as the request's entry says."
        return f"What people typed is included, and every note is proved: {self._proved:,} of them."
