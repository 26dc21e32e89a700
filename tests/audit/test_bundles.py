"""Evidence, honest and forged, checked with no database."""

import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import orjson
import pytest

from dealerassist.audit import bundle
from dealerassist.audit.checkpoint import Checkpoint, SigningKey
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.merkle import Tree
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.demo import sample, simulation
from dealerassist.reports import exports
from dealerassist.service import checkpoints, signing_keys
from dealerassist.store.database import Database
from dealerassist.store.projections import today
from tests.support.room import TABLE, Room, quick_service


@dataclass
class Evidence:
    whole: Path
    middle_day: Path
    receipt: Path
    key: SigningKey
    held: list[Checkpoint]  # one from the end of each day's play

    def asked(self, *held, **more):
        return VerifyOptions([self.key.public], [self.held[day] for day in held], **more)


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    service, held, dates = quick_service(Database(folder / "data", None)), [], []
    sample.create(service)
    Room(service).dealer().short_bank_round()
    for day in range(3):
        service.clock.advance(days=1)
        simulation.simulate(service, 12, seed=day)
        held.append(checkpoints.sign(service))
        with service.database.read() as conn:
            dates.append(today(conn).date)
            key, scope = (
                signing_keys.current(conn, folder / "data")[1],
                exports.scope_of(conn, dates[-2:][0], table=TABLE),
            )
    jobs = {
        "whole.zip": exports.Job("evidence", "zip", scope, whole=True),
        "day.zip": exports.Job("evidence", "zip", scope),
        "receipt.json": exports.Job("receipt", "json", scope, round=1),
    }
    for name, job in jobs.items():
        with (folder / name).open("wb") as out:
            exports.write(service, job, out)
    service.database.close()
    return Evidence(*(folder / name for name in jobs), key, held)


@pytest.fixture
def forge(evidence, tmp_path):
    """The bundle with its lines changed; with a key, renumbered and signed again, as the room itself could."""

    def forge(change, key=None, source=evidence.whole, **replaced):
        with zipfile.ZipFile(source) as honest:
            files = {name: honest.read(name) for name in honest.namelist()}
        lines = files[bundle.ENTRIES].splitlines()
        change(lines)
        if key:
            lines, tree = [orjson.dumps(orjson.loads(line) | {"seq": seq}) for seq, line in enumerate(lines)], Tree()
            for line in lines:
                tree.add(line)
            files[bundle.CHECKPOINT] = key.sign(evidence.held[0].origin, tree.size, tree.root()).note
            files[bundle.KEY] = str(key.public)
        with zipfile.ZipFile(tmp_path / "forged.zip", "w", zipfile.ZIP_DEFLATED) as forged:
            for name, content in (files | {bundle.ENTRIES: b"\n".join(lines) + b"\n"} | replaced).items():
                forged.writestr(name, content)
        return tmp_path / "forged.zip"

    return forge


def said(path, asked):
    return "\n".join(bundle.verify_file(path, asked).lines(asked))


def edit(kind, change, nth=0):
    def edit(lines):
        at = [seq for seq, line in enumerate(lines) if orjson.loads(line)["type"] == kind][nth]
        entry = orjson.loads(lines[at])
        change(entry)
        lines[at] = orjson.dumps(entry)

    return edit


ANOTHER_TIME = edit("player.sat", lambda entry: entry.update(at="2001-01-01T00:00:00.000Z"))


def cut(lines):
    del lines[-30:]


def test_an_honest_bundle_holds_and_says_what_is_unanchored(evidence):
    anchored = said(evidence.whole, evidence.asked(0, 1, 2))
    assert "37 rounds were ruled again" in anchored
    assert "covers every entry" in anchored
    assert "unanchored" not in anchored
    assert "This is unanchored" in said(evidence.whole, evidence.asked())
    assert "the key is unanchored" in said(evidence.whole, VerifyOptions(held=evidence.held))
    assert "no round was ruled again" in said(evidence.whole, evidence.asked(replay=False))


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (ANOTHER_TIME, "An entry from 0 to .* is not as it was"),
        (lambda lines: lines.pop(200), "Entry 200 is missing or out of place"),
        (lambda lines: lines.insert(200, lines[199]), "Entry 200 is missing or out of place"),
        (lambda lines: lines.insert(200, lines.pop(201)), "Entry 200 is missing or out of place"),
        (cut, "tail is cut"),
    ],
    ids=["edited", "removed", "inserted", "reordered", "cut"],
)
@pytest.mark.parametrize("replay", [True, False])
def test_a_changed_log_is_caught_with_nothing_held(forge, change, finding, replay):
    with pytest.raises(Fault, match=finding):
        bundle.verify_file(forge(change), VerifyOptions(replay=replay))


@pytest.mark.parametrize(("change", "finding"), [(ANOTHER_TIME, "a held checkpoint was signed"), (cut, "tail is cut")])
def test_a_rewrite_with_the_rooms_own_key_is_caught_only_by_a_held_checkpoint(evidence, forge, change, finding):
    forged = forge(change, evidence.key)
    assert "unanchored" in said(forged, evidence.asked())
    with pytest.raises(Fault, match=finding):
        bundle.verify_file(forged, evidence.asked(2))


def test_another_key_is_caught_by_the_key_and_by_a_held_checkpoint(evidence, forge):
    forged = forge(ANOTHER_TIME, replace(evidence.key, seed=bytes(32)))
    with pytest.raises(Fault, match="not signed by the key that you gave"):
        bundle.verify_file(forged, evidence.asked())
    with pytest.raises(Fault, match="not signed by this log's key"):
        bundle.verify_file(forged, VerifyOptions(held=evidence.held))


def overpay(entry):
    entry["data"]["ruling"]["settlements"][0]["net"] += 500


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (edit("round.settled", overpay), r"table 9, round 1\): For seat 3.* net 2500.* net 3000.*over \$5"),
        (edit("round.settled", lambda entry: entry["data"]["ruling"]["banks"][0].update(net=0)), "For the banks"),
        (edit("round.settled", lambda entry: entry["data"].update(collection=0)), "the earlier entries give"),
        (edit("wager.set", lambda entry: entry["data"].update(seat=5)), "the earlier entries give"),
        (edit("seat.read", lambda entry: entry["data"].update(hand="push")), "table 9, round 1"),
        (edit("dice.entered", lambda entry: entry["data"].update(total=10)), "table 9, round 1"),
    ],
    ids=["payout", "bank", "collection", "wager", "result", "dice"],
)
def test_a_wrong_round_is_caught_though_every_hash_is_right(evidence, forge, change, finding):
    forged = forge(change, evidence.key)
    assert "The log holds" in said(forged, evidence.asked(replay=False))
    with pytest.raises(Fault, match=finding):
        bundle.verify_file(forged, evidence.asked())


def test_one_day_verifies_as_complete_and_ties_to_checkpoints_from_any_day(evidence):
    for day in range(3):
        words = said(evidence.middle_day, evidence.asked(day))
        assert "is complete, in a log of" in words
        assert "12 rounds were ruled again" in words
        assert "could not be checked" not in words
    assert "covers every entry" in said(evidence.middle_day, evidence.asked(2))


def test_a_day_with_its_ties_left_out_does_not_pass_as_anchored(evidence):
    later = evidence.key.sign(evidence.held[2].origin, evidence.held[2].size - 1, bytes(32))
    with pytest.raises(Unproved, match="could not be checked"):
        bundle.verify_file(evidence.middle_day, VerifyOptions(held=[later]))
    assert "could not be checked" in said(evidence.middle_day, VerifyOptions(held=[later, evidence.held[2]]))


@pytest.mark.parametrize("change", [cut, edit("bets.closed", lambda entry: entry.update(device=99))])
def test_a_changed_day_is_caught(evidence, forge, change):
    with pytest.raises(Fault, match=r"signed|signs"):
        bundle.verify_file(forge(change, source=evidence.middle_day), evidence.asked())


def test_resuming_replays_only_from_the_day_of_the_held_checkpoint(evidence):
    assert "24 rounds were ruled again" in said(evidence.whole, evidence.asked(1, resume=True))


def test_a_receipt_verifies_alone_and_a_changed_one_does_not(evidence, tmp_path):
    assert "of table 9, round 1" in said(evidence.receipt, evidence.asked())
    (tmp_path / "forged").write_bytes(evidence.receipt.read_bytes().replace(b"2500", b"3000"))
    with pytest.raises(Fault, match="is not in the log that the checkpoint signs"):
        bundle.verify_file(tmp_path / "forged", evidence.asked())


def test_a_damaged_file_is_refused_wherever_the_damage_is(evidence, tmp_path):
    whole = evidence.whole.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", b"{}", b"[1]", b"text", whole[:middle], whole[:middle] + b"\0" * 9 + whole[middle + 9 :]):
        (tmp_path / "damaged").write_bytes(damaged)
        with pytest.raises(Fault):
            bundle.verify_file(tmp_path / "damaged", VerifyOptions())


@pytest.mark.parametrize("name", [bundle.ENTRIES, bundle.CHECKPOINT])
def test_an_oversized_bundle_is_refused(forge, name):
    with pytest.raises(Fault, match="oversized"):
        bundle.verify_file(forge(list, **{name: b" " * 20 * 2**20}), VerifyOptions())
