"""The folder of an incremental backup. The server cannot read its own files, so their names say what they hold.

    chain-0001/
        chain.json                      whose it is, its public key, and how far it should reach
        history-FIRST-STOP-SIZE.age     sealed blocks with their rows, as they were when the log had SIZE entries
        base-SIZE-ROOT.age              all the rest of the room at one moment
        base-SIZE-ROOT.json             the history files that go with that base. Without this, the base is unfinished
        step-FIRST-STOP-ROOT.age        what has happened since

A chain is of one unbroken log. If the room goes back, as when an older backup is restored, a new chain is started.
The old one is left as it is, since it may be the only record of what was lost.
"""

import re
import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import orjson

from dealerassist.audit.merkle import Tree
from dealerassist.common.refusal import Refusal
from dealerassist.store.files import rename_durably, written_whole

FORMAT = 1
BASES_KEPT = 2  # so that a damaged base loses nothing
_ABOUT = "chain.json"


class Point(NamedTuple):
    """The log at one moment."""

    size: int
    root: str  # its first digits

    @classmethod
    def of(cls, tree: Tree) -> Self:
        return cls(tree.size, tree.root().hex()[:16])


class Step(NamedTuple):
    first: int
    end: Point

    @property
    def name(self) -> str:
        return f"step-{self.first:012}-{self.end.size:012}-{self.end.root}.age"


class Stretch(NamedTuple):
    first: int
    stop: int
    as_of: int

    @property
    def name(self) -> str:
        return f"history-{self.first:012}-{self.stop:012}-{self.as_of:012}.age"


class Base(NamedTuple):
    at: Point
    revision: str  # of the schema
    history: list[Stretch]  # oldest first

    @property
    def name(self) -> str:
        return base_name(self.at)

    @property
    def listing(self) -> str:
        return self.name.removesuffix(".age") + ".json"

    @property
    def files(self) -> list[str]:
        return [self.name, *(each.name for each in self.history)]

    @property
    def end_of_history(self) -> int:
        return self.history[-1].stop if self.history else 0


def base_name(at: Point) -> str:
    return f"base-{at.size:012}-{at.root}.age"


@dataclass(frozen=True, slots=True)
class About:
    id: str
    room: str
    public_key: str
    size: int  # that its steps have reached. Without this, a copy that lacked the last ones would look whole
    root: str
    format: int = FORMAT


@dataclass(slots=True)
class Chain:
    folder: Path
    about: About

    @classmethod
    def at(cls, folder: Path) -> Self:
        file = folder / _ABOUT
        try:
            said = orjson.loads(file.read_bytes())
            if said["format"] != FORMAT:
                raise Refusal("bad-file", f"{folder} is from a later version of dealerassist.")
            return cls(folder, About(**said))
        except FileNotFoundError:
            advice = "If the folder was copied only in part, copy it again, or name an earlier chain."
            raise Refusal("bad-file", f"{file} is missing. {advice}") from None
        except (ValueError, TypeError, KeyError):
            raise Refusal("bad-file", f"{file} is damaged.") from None

    @classmethod
    def newest_in(cls, folder: Path) -> Self | None:
        """The folder may also be that of one chain."""
        if (folder / _ABOUT).exists() or any(folder.glob("base-*.age")):
            return cls.at(folder)
        numbered = _numbered(folder)
        return cls.at(numbered[max(numbered)]) if numbered else None

    @classmethod
    def start_in(cls, folder: Path, room: str, public_key: str, at: Point) -> Self:
        chain = cls(folder / ".new-chain", About(secrets.token_hex(8), room, public_key, *at))
        chain.folder.mkdir(mode=0o700, exist_ok=True)
        chain.note_reached(at)
        named = folder / f"chain-{max(_numbered(folder), default=0) + 1:04}"
        rename_durably(chain.folder, named)
        return cls(named, chain.about)

    def note_reached(self, end: Point) -> None:
        self.about = replace(self.about, size=end.size, root=end.root)
        with written_whole(self.folder / _ABOUT) as file:
            file.write(orjson.dumps(asdict(self.about)))

    def end(self) -> Point:
        """Where the next step starts."""
        return max([Point(self.about.size, self.about.root), *(step.end for step in self.steps())])

    def steps(self) -> list[Step]:
        named = (re.fullmatch(r"step-(\d+)-(\d+)-([0-9a-f]+)\.age", file.name) for file in self.folder.iterdir())
        return sorted(Step(int(name[1]), Point(int(name[2]), name[3])) for name in named if name)

    def bases(self) -> list[Base]:
        """Oldest first."""
        return [_read_base(file) for file in sorted(self.folder.glob("base-*.json"))]

    def add_base(self, base: Base) -> None:
        with written_whole(self.folder / base.listing) as file:
            file.write(orjson.dumps(base._asdict(), default=tuple))

    def missing_files(self, base: Base) -> list[Path]:
        return [self.folder / name for name in base.files if not (self.folder / name).exists()]

    def steps_after(self, base: Base) -> list[Step]:
        """As far as they follow each other."""
        found: list[Step] = []
        for step in self.steps():
            if step.first <= (found[-1].end if found else base.at).size < step.end.size:
                found.append(step)
        return found

    def reach(self, base: Base) -> int:
        """How many entries a restore from this base would have."""
        return max([base.at.size, *(step.end.size for step in self.steps_after(base))])

    def prune(self) -> None:
        """Only a base's own writer may call this, since another's history would not be listed yet."""
        bases = self.bases()
        kept = bases[-BASES_KEPT:]
        for base in bases[:-BASES_KEPT]:
            (self.folder / base.listing).unlink()
        needed = {name for base in kept for name in base.files}
        for file in (*self.folder.glob("base-*.age"), *self.folder.glob("history-*.age")):
            if file.name not in needed:
                file.unlink()
        for step in self.steps():
            if step.end.size <= kept[0].at.size:
                (self.folder / step.name).unlink()


def remove_unfinished_files(folder: Path) -> None:
    """Those that a killed process left."""
    for kind in ("history-", "base-", "step-", _ABOUT):
        for file in folder.glob(f"chain-*/.{kind}*"):
            file.unlink()


def _numbered(folder: Path) -> dict[int, Path]:
    return {int(name[1]): path for path in folder.iterdir() if (name := re.fullmatch(r"chain-(\d+)", path.name))}


def _read_base(file: Path) -> Base:
    try:
        said = orjson.loads(file.read_bytes())
        return Base(Point(*said["at"]), said["revision"], [Stretch(*each) for each in said["history"]])
    except (ValueError, TypeError, KeyError):
        raise Refusal("bad-file", f"{file} is damaged. Move it away, and the base before it is used.") from None
