"""Verifying an evidence bundle or a round's receipt, with no server and no database."""

import heapq
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from dealerassist.audit import excerpt, proofs, workers
from dealerassist.audit.bundle_files import (
    CHECKPOINT,
    EARLIER,
    ENTRIES,
    KEY,
    MAX_SMALL_FILE,
    PROOF,
    REQUEST,
    corrected_rounds,
    damage_as_a_fault,
    entry_lines,
    lines_of,
    small_file,
)
from dealerassist.audit.checkpoint import Checkpoint, read_checkpoint, read_key, unwritten
from dealerassist.audit.hash_checks import Contradicted, Fault, Mark, Unproved, walk
from dealerassist.audit.lost_checkpoints import ORIGIN_STARTED, naming_restores
from dealerassist.audit.merkle import Tree
from dealerassist.audit.replay.earlier_entries import CLOSES, KEPT
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.audit.replay.split import AnyReplayer, replaying
from dealerassist.audit.upcast import upcast
from dealerassist.audit.verdict import Verdict, VerifyOptions, anchored, new_origin, require_signed
from dealerassist.audit.withheld import Withheld
from dealerassist.common.refusal import quoted
from dealerassist.table.closing import round_name

_DAY = b'"type":"day.opened"'
_TABLES_DAY, _REFILED = b'"type":"day.table_opened"', b'"type":"days.refiled"'
_KEPT = re.compile(b'"type":"(?:%s)"' % b"|".join(re.escape(kind.encode()) for kind in KEPT))
MAX_NAMED = 5  # of the files in a zip that is no bundle


def verify_file(path: Path, options: VerifyOptions) -> Verdict:
    with damage_as_a_fault():
        with path.open("rb") as file:
            start = b"" if file.peek(2).startswith(b"PK") else file.read(MAX_SMALL_FILE + 1)
        if start.lstrip().startswith(b"{") and len(start) <= MAX_SMALL_FILE:
            return _receipt(orjson.loads(start), options)
        with zipfile.ZipFile(path) as bundle:
            return verify_zip(bundle, options)


def verify_zip(bundle: zipfile.ZipFile, options: VerifyOptions) -> Verdict:
    names = bundle.namelist()
    if not {ENTRIES, CHECKPOINT} & {*names}:
        found = ", ".join(map(quoted, names[:MAX_NAMED])) + (" and more" if names[MAX_NAMED:] else "")
        raise Unproved(
            f"This zip is not evidence: it has no {ENTRIES} at its top, but {found or 'nothing'}. "
            "Give the bundle or the regulator's packet as the room exported it, not inside a folder or another zip."
        )
    if REQUEST in names:
        return excerpt.verify(bundle, options).verdict
    with naming_restores(options.held, lambda: lines_of(bundle, ENTRIES)):
        return _bundle(bundle, options)


def _proved(
    checkpoint: Checkpoint, given: Iterable[dict[str, Any]], stop: int, leaf_of: Callable[[bytes], bytes]
) -> Iterator[tuple[int, bytes]]:
    """Entries that come singly, each with its proof. They must be in the log's order, and before `stop`."""
    last = -1
    for each in given:
        line = each["line"].encode()
        seq, proof = orjson.loads(line)["seq"], [*map(unwritten, each["proof"])]
        if not proofs.includes(checkpoint.size, checkpoint.root, seq, leaf_of(line), proof):
            raise Fault(f"Entry {seq} is not in the log that the checkpoint signs.")
        if not last < seq < stop:
            raise Fault(f"Entry {seq} is out of place.")
        last = seq
        yield seq, line


def _earlier(bundle: zipfile.ZipFile) -> Iterator[dict[str, Any]]:
    return map(orjson.loads, lines_of(bundle, EARLIER) if EARLIER in bundle.namelist() else ())


def _bundle(bundle: zipfile.ZipFile, options: VerifyOptions) -> Verdict:
    checkpoint, keys = (
        read_checkpoint(small_file(bundle, CHECKPOINT).decode()),
        [*map(read_key, small_file(bundle, KEY).decode().split())],
    )
    require_signed(checkpoint, keys[0], options)
    part = orjson.loads(small_file(bundle, PROOF).decode()) if PROOF in bundle.namelist() else None
    first, stop = (part["first"], part["stop"]) if part else (0, checkpoint.size)
    edge = [*map(unwritten, part["edge"])] if part else []
    if len(edge) != first.bit_count() or not 0 <= first < stop <= checkpoint.size:
        raise Fault(f"Its {PROOF} does not fit its checkpoint.")
    held = options.held_marks(keys)
    marks = [mark for mark in held if first <= mark.size <= stop or not part]
    before = Verdict(Tree(first, edge), first, max((mark.size for mark in marks), default=0))
    untied = _tie([mark for mark in held if mark not in marks], checkpoint, part["ties"] if part else {}, before)
    own = [Mark(stop, checkpoint.root, "the bundle's checkpoint")] if stop == checkpoint.size else []
    check = partial(_entries, bundle, options, checkpoint, part, sorted(marks + own), before)
    if not options.replay:
        return anchored(check(None), untied)
    worker_count = workers.worth_starting(options.cores, stop - max(first, options.resumes_at))
    return anchored(replaying(check, corrected_rounds(bundle), not first, worker_count), untied)


def _entries(
    bundle: zipfile.ZipFile,
    options: VerifyOptions,
    checkpoint: Checkpoint,
    part: dict[str, Any] | None,
    marks: list[Mark],
    before: Verdict,
    replayer: AnyReplayer | None,
) -> Verdict:
    """`part` is the proof of a bundle of some days. `before` is what is known before any entry is read."""
    verdict = deepcopy(before)
    verdict.replayer, brought = replayer, 0
    tree, first, stop = verdict.tree, verdict.first, part["stop"] if part else checkpoint.size
    for seq, line in _proved(checkpoint, _earlier(bundle), first, verdict.withheld.read_leaf):
        brought += 1
        if replayer:
            replayer.check_alone(seq, line)
    start = _day_before(bundle, options, first) if replayer and options.resumes_at else first
    days = _Days(replayer, start)
    walk(entry_lines(bundle, options), tree, marks, days, verdict.withheld.read_leaf)
    verdict.notes += days.origins
    if tree.size != stop:
        raise Fault(f"The bundle's entries run to {tree.size}, but what is signed and proved runs to {stop}.")
    if part:
        if not proofs.extends(
            checkpoint.size, checkpoint.root, stop, tree.root(), [*map(unwritten, part["consistency"])]
        ):
            raise Fault(f"An entry from {first} to {stop - 1} is not in the log that the checkpoint signs.")
        verdict.notes.append(days.completeness(first, stop, checkpoint.size))
    if brought:
        verdict.notes.append(
            f"It brings {brought:,} entries from earlier days, which its own rest on. Only the whole log can show that "
            "no correction or recount among those was left out."
        )
    if replayer:
        replayer.finish()
        _require_earlier_entries(replayer, EARLIER in bundle.namelist())
    return verdict


def _require_earlier_entries(replayer: AnyReplayer, claims_to_have_them: bool) -> None:
    """Days of format 1 were once exported without the earlier entries, and such a bundle passes with its gaps named.

    A forger would gladly pass a bundle off as one of those. But a later format's `day.opened` names a revision, and
    that is signed with the rest of the log.
    """
    if replayer.unchecked and (claims_to_have_them or replayer.days_name_a_revision):
        raise Unproved(f"{replayer.unchecked[0]} All else holds. Ask for the evidence to be exported again.")


def _tie(marks: list[Mark], checkpoint: Checkpoint, ties: dict[str, list[str]], verdict: Verdict) -> list[Mark]:
    """Held checkpoints from outside the file's own entries. Returns those that it has no proof for."""
    known: dict[str, list[str]] = ties | {str(checkpoint.size): []}
    for mark in (mark for mark in marks if str(mark.size) in known):
        proof = [*map(unwritten, known[str(mark.size)])]
        if not proofs.extends(checkpoint.size, checkpoint.root, mark.size, mark.root, proof):
            why = f"The log that this file comes from contradicts the held checkpoint of {mark.size} entries."
            raise Contradicted(mark, why)
        verdict.anchored_to = max(verdict.anchored_to, mark.size)
    return [mark for mark in marks if str(mark.size) not in known]


def _day_before(bundle: zipfile.ZipFile, options: VerifyOptions, first: int) -> int:
    """Where a replay has to start, to reach the entries after a held checkpoint."""
    lines = zip(range(first, options.resumes_at), entry_lines(bundle, options), strict=False)
    return max((seq for seq, line in lines if _DAY in line[:100]), default=first)


class _Days:
    """Notes where gaming days open and origins start, on the way to the replay."""

    def __init__(self, replayer: AnyReplayer | None, start: int) -> None:
        self._replayer, self._start = replayer, start
        self._openings: set[int] = set()
        self._last_opening = range(0)  # a `day.opened`, and its tables' entries
        self._dates: dict[int, str] = {}  # by each day's first entry, which is its opening unless it was refiled
        self.origins: list[str] = []

    def __call__(self, seq: int, line: bytes) -> None:
        start = line[:100]
        if _DAY in start:
            self._openings.add(seq)
            self._last_opening = range(seq, seq + 1)
            self._dates[seq] = orjson.loads(line)["data"]["day"]["date"]
        elif _TABLES_DAY in start and seq == self._last_opening.stop:
            self._last_opening = range(self._last_opening.start, seq + 1)
        elif _REFILED in start:
            refiled = orjson.loads(line)["data"]
            self._dates = {first: date for first, date in self._dates.items() if first < refiled["since"]}
            self._dates |= {each["first"]: each["day"]["date"] for each in refiled["days"]}
        elif ORIGIN_STARTED in start and (why := upcast(orjson.loads(line))["data"]["why"]) != "opened":
            self.origins.append(new_origin(seq, why))
        if self._replayer and seq >= self._start:
            self._replayer(seq, line)
        elif self._replayer and _KEPT.search(start):
            self._replayer.recall(seq, line)

    def completeness(self, first: int, stop: int, size: int) -> str:
        closed = self._last_opening.stop == stop and self._last_opening.start != first
        end = self._last_opening.start if closed else stop
        days = [date for start, date in self._dates.items() if first <= start < end]
        if first not in self._openings or not days or not (closed or stop == size):
            raise Fault("The bundle is not whole gaming days: it must run from one day.opened entry to another.")
        which = f"Gaming day {days[0]} is" if len(days) == 1 else f"Gaming days {days[0]} to {days[-1]} are"
        so_far = "" if closed else " up to the checkpoint, when it was still open"
        return f"{which} complete{so_far}, in a log of {size:,} entries."


def _receipt(receipt: dict[str, Any], options: VerifyOptions) -> Verdict:
    checkpoint, key = read_checkpoint(receipt["checkpoint"]), read_key(receipt["key"])
    require_signed(checkpoint, key, options)
    replayer, entries = Replayer(has_all_earlier=False), [orjson.loads(each["line"]) for each in receipt["entries"]]
    given = heapq.merge(receipt.get("earlier", ()), receipt["entries"], key=lambda e: orjson.loads(e["line"])["seq"])
    withheld = Withheld()
    for seq, line in _proved(checkpoint, given, checkpoint.size, withheld.read_leaf):
        replayer.check_alone(seq, line)
    kinds = [entry["type"] for entry in entries]
    one_round = len({(entry["table"], entry["round"]) for entry in entries}) == 1
    if not one_round or kinds[0] not in CLOSES or set(kinds[1:]) - {"round.corrected"}:
        raise Fault("A receipt is the entry that closed one round, and then that round's corrections.")
    seqs = " and ".join(str(entry["seq"]) for entry in entries)
    verdict = Verdict(Tree(checkpoint.size, [checkpoint.root]), replayer=replayer, withheld=withheld)
    verdict.notes.append(
        f"This is a receipt: it proves only entry {seqs}, of table {entries[0]['table']}, "
        f"{round_name(entries[0]['round'])}."
    )
    return anchored(verdict, _tie(options.held_marks([key]), checkpoint, {}, verdict))
