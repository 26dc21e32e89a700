"""Asking for a regulator's packet, checking it, and tampering with it."""

import csv
import io
import zipfile

import orjson

from dealerassist.audit.checkpoint import written
from dealerassist.audit.merkle import leaf_hash
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.reports import exports
from dealerassist.reports.packet.checks import verify_packet


def export(room, first, last=None, tables="", notes=False, case="C-17", held=()):
    with room.database.read() as conn:
        scope = exports.scope_of(conn, first, last, table=tables)
    job = exports.Job("request", "zip", scope, held=held, notes=notes, requester="Agent Ng", case=case)
    exports.begin(room.service, None, job)
    exports.write(room.service, job, out := io.BytesIO())
    return Packet(out.getvalue())


def _members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


class Packet:
    """Each way of changing it gives a new one."""

    def __init__(self, content):
        self.content, self.files = content, _members(content)
        self.evidence = _members(self.files["evidence.zip"])
        self.lines = self.evidence["entries.jsonl"].splitlines()
        self.entries = [*map(orjson.loads, self.lines)]
        self.outline = orjson.loads(self.evidence.get("request.json", b"{}"))

    def said(self, folder, asked=VerifyOptions()):  # noqa: B008
        (folder / "packet.zip").write_bytes(self.content)
        return "\n".join(verify_packet(folder / "packet.zip", asked).lines(asked))

    def find(self, kind, table=None):
        return [entry for entry in self.entries if entry["type"] == kind and table in (None, entry["table"])]

    def rows(self, name):
        return [*csv.DictReader(io.StringIO(self.files[name].decode("utf-8-sig"), newline=""))]

    def with_files(self, changed):
        """A file whose content is None is taken out."""
        return Packet(zipped({name: data for name, data in (self.files | changed).items() if data is not None}))

    def with_evidence(self, changed):
        return self.with_files({"evidence.zip": zipped(self.evidence | changed)})

    def withholding(self, seqs, **outline):
        """These entries and their notes go, and their true hashes take their place, so the tree still holds."""
        lines = {entry["seq"]: line for entry, line in zip(self.entries, self.lines, strict=True)}
        hashes = self.evidence["withheld.txt"].decode().splitlines()
        hashes += [f"{seq} 1 {written(leaf_hash(lines.pop(seq)))}" for seq in seqs]
        notes = [each for each in self.evidence["notes.jsonl"].splitlines() if orjson.loads(each)["seq"] in lines]
        return self.with_evidence(
            {
                "entries.jsonl": b"\n".join(lines.values()),
                "withheld.txt": "\n".join(sorted(hashes, key=lambda line: int(line.split()[0]))),
                "notes.jsonl": b"\n".join(notes),
                "request.json": orjson.dumps(self.outline | outline),
            }
        )
