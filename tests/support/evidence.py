"""Putting rounds right, exporting the evidence, and forging it."""

import io
import zipfile

import orjson

from dealerassist.audit import bundle, bundle_files, proofs
from dealerassist.audit.checkpoint import written
from dealerassist.audit.merkle import Tree, split_hashes
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.demo import sample
from dealerassist.reports import exports
from dealerassist.service import rooms, signing_keys
from dealerassist.store.projections import today
from tests.support.client import Client, app_for

SECOND = {"supervisor": {"badge": "202", "pin": "4444"}}


class FloorOffice:
    def __init__(self, room):
        self.room, self.client = room, Client(app_for(room), room.token("201").token)

    def table(self, name, rules, *seats, badge="101"):
        """A new table, with the patron N in each seat N. Returns its dealer."""
        sample.open_table(self.room.service, rooms.add_table(self.room.service, None, name, rules).id)
        dealer = self.room.dealer(badge, name)
        for seat in seats:
            dealer.do("sit", seat=seat, patron=seat)
        return dealer

    def put_right(self, how, table, number, **body):
        at = f"/api/v1/tables/{table}/rounds/{number}"
        latest = self.client.get(at).json["round"]["latest"]
        return self.client.post(f"{at}/{how}", {"latest": latest, "reason": "The camera", **SECOND, **body})

    def correct(self, table, number, **changes):
        return _done(self.put_right("corrections", table, number, changes=changes))

    def void(self, table, number, return_collection=False):
        return _done(self.put_right("void", table, number, return_collection=return_collection))

    def resolve(self, correction, resolution):
        body = {"who": correction.event.differences[0].party.id, "resolution": resolution}
        _done(self.client.open("PUT", f"/api/v1/corrections/{correction.seq}/resolution", json=body))

    def paper(self, table, how, **body):
        """Returns the round's number."""
        sheet = _done(self.client.post(f"/api/v1/tables/{table}/sheets", {"count": 1}))["first"]
        when = {"played_at": self.room.clock().isoformat(), "dealer": "101"}
        return _done(self.client.post(f"/api/v1/sheets/{sheet}/{how}", when | SECOND | body))["round"]

    def next_day(self):
        """Returns its date."""
        self.room.clock.advance(days=1)
        self.client = Client(app_for(self.room), self.room.token("201").token)
        with self.room.database.read() as conn:
            return today(conn).date

    def export(self, what="evidence", day=None, table="", round=None):
        with self.room.database.read() as conn:
            scope = exports.scope_of(conn, day, table=table)
        job = exports.Job(what, "zip", scope, whole=what == "evidence" and not day, round=round)
        if what == "request":
            exports.begin(self.room.service, None, job)
        exports.write(self.room.service, job, out := io.BytesIO())
        return out.getvalue()


def _done(answer):
    assert answer.status_code < 300, answer.text
    return answer.json


def said(content, folder, asked=VerifyOptions()):  # noqa: B008
    """What `verify` says of a file."""
    (folder / "evidence").write_bytes(content)
    return "\n".join(bundle.verify_file(folder / "evidence", asked).lines(asked))


class Forger:
    """Someone with the room's key, who rewrites its log and makes every hash, proof and signature right."""

    def __init__(self, room):
        with room.database.read() as conn:
            self.origin, self.key = signing_keys.current(conn, room.database.folder)
        self.honest = [entry.line for entry in room.entries()]
        self.rewrite({})

    def entry(self, seq):
        return orjson.loads(self.honest[seq])

    def find(self, kind, table=None):
        entries = map(orjson.loads, self.honest)
        return [entry for entry in entries if entry["type"] == kind and table in (None, entry["table"])]

    def rewrite(self, entries):
        """The honest log, but for these entries, which are given by their places."""
        self.lines = [orjson.dumps(entries[n]) if n in entries else line for n, line in enumerate(self.honest)]
        tree = Tree()
        self.hashes = [tree.add(line) for line in self.lines]
        self.checkpoint = self.key.sign(self.origin, tree.size, tree.root())
        return self

    def _node(self, height, leaf):
        return split_hashes(self.hashes[leaf])[height]

    def checkpoint_at(self, size):
        return self.key.sign(self.origin, size, proofs.root_of(self._node, 0, size))

    def _proved(self, given):
        seq = orjson.loads(given["line"])["seq"]
        proof = proofs.inclusion(self._node, seq, len(self.lines))
        return {"line": self.lines[seq].decode(), "proof": [*map(written, proof)]}

    def whole(self):
        return self._zipped(self.lines, {})

    def days(self, honest, with_earlier=True):
        """The same days as in this honest bundle."""
        with zipfile.ZipFile(io.BytesIO(honest)) as files:
            part, earlier = orjson.loads(files.read(bundle_files.PROOF)), files.read(bundle_files.EARLIER).splitlines()
        first, stop = part["first"], part["stop"]
        part["edge"] = [*map(written, proofs.edge_of(self._node, 0, first))]
        part["consistency"] = [*map(written, proofs.consistency(self._node, stop, len(self.lines)))]
        more = {bundle_files.PROOF: orjson.dumps(part | {"ties": {}})}
        if with_earlier:
            more[bundle_files.EARLIER] = b"".join(orjson.dumps(self._proved(orjson.loads(e))) + b"\n" for e in earlier)
        return self._zipped(self.lines[first:stop], more)

    def receipt(self, honest, with_earlier=True):
        given = orjson.loads(honest)
        lists = ["entries", "earlier"] if with_earlier and "earlier" in given else ["entries"]
        signed = {"checkpoint": self.checkpoint.note, "key": given["key"]}
        return orjson.dumps(signed | {name: [*map(self._proved, given[name])] for name in lists})

    def _zipped(self, lines, more):
        files = {bundle_files.CHECKPOINT: self.checkpoint.note, bundle_files.KEY: str(self.key.public)}
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            for name, content in (files | {bundle_files.ENTRIES: b"\n".join(lines) + b"\n"} | more).items():
                archive.writestr(name, content)
        return out.getvalue()


def unpacked(content):
    """All the bytes of a file, with those of any zips inside it."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as files:
        return b"".join(unpacked(files.read(name)) for name in files.namelist())
