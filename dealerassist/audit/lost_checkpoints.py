"""Saying which restore may have lost the entries that a held checkpoint covers. The log fails all the same."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import orjson

from dealerassist.audit.checkpoint import Checkpoint
from dealerassist.audit.hash_checks import Contradicted, Fault
from dealerassist.audit.upcast import upcast

ORIGIN_STARTED = b'"type":"origin.started"'


@contextmanager
def naming_restores(held: Sequence[Checkpoint], lines: Callable[[], Iterable[bytes]]) -> Iterator[None]:
    """`lines` gives at least the `origin.started` entries. It is called only if a held checkpoint is contradicted."""
    try:
        yield
    except Contradicted as fault:
        checkpoint = next((each for each in held if (each.size, each.root) == (fault.mark.size, fault.mark.root)), None)
        try:
            restores = _restores_that_may_have_lost(checkpoint, lines()) if checkpoint else []
        except (Fault, ValueError, TypeError, LookupError):  # those entries are unchecked, and may be damaged
            restores = []
        if not restores:
            raise
        said = [
            str(fault),
            *restores,
            "It may be from the time that was lost, and then the log will never agree with it. This does not show that "
            "the restore was honest, or that the rest of the log holds. Keep this checkpoint, ask the room what was "
            "lost, and verify again without it.",
        ]
        raise Fault("\n".join(said)) from None


def _restores_that_may_have_lost(checkpoint: Checkpoint, lines: Iterable[bytes]) -> list[str]:
    """A restore cuts short the origin that its backup had, and loses any origin that was started after the backup."""
    entries = [upcast(orjson.loads(line)) for line in lines if ORIGIN_STARTED in line[:100]]
    is_of_a_lost_origin = all(entry["data"]["name"] != checkpoint.origin for entry in entries)
    found = []
    for entry in entries:
        seq, backup = entry["seq"], entry["data"]["earlier"]
        if entry["data"]["why"] != "restored" or not backup or checkpoint.size <= backup["size"]:
            continue
        if is_of_a_lost_origin or backup["origin"] == checkpoint.origin:
            found.append(
                f"The log records a restore at entry {seq:d}, from a backup of {backup['size']:d} entries. "
                f"This checkpoint has {checkpoint.size}, so it is larger than that backup was."
            )
    return found
