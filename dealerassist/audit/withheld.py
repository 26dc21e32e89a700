"""Leaving an entry of format 1 out of a bundle, because it holds what someone typed.

In its place goes a copy with no typed text, which ends with the real entry's leaf hash. The tree is checked with that
hash. Nothing proves the copy, so the verifier reports every one.
"""

import re
from collections.abc import Container
from dataclasses import dataclass, field

import orjson

from dealerassist.audit import format_1
from dealerassist.audit.checkpoint import unwritten, written
from dealerassist.audit.entry_types import EVENT_TYPES, FORMAT
from dealerassist.audit.hash_checks import Fault, Json
from dealerassist.audit.merkle import HASH_BYTES, leaf_hash
from dealerassist.audit.upcast import upcast
from dealerassist.table.event import typed_fields

MAX_NAMED = 20
_MAY_HOLD_TEXT = frozenset({"day.opened", *(name for name in EVENT_TYPES if typed_fields(name))})
_BEAR_ON_MONEY = (
    "day.opened",
    "round.voided",
    "round.corrected",
    "difference.resolved",
    "wager.forfeited",
    "hand.ruled",
)
_FORMAT_1 = re.compile(rb'\{"seq":\d+,"at":"[^"]*","type":"([^"]*)","v":1,')


def without_typed_text(line: bytes, left_out: str | None = None) -> bytes:
    """The line itself, or the copy that goes in its place. That has `left_out` wherever something was typed."""
    old = _FORMAT_1.match(line)
    if not old or old[1].decode() not in _MAY_HOLD_TEXT:
        return line
    entry = orjson.loads(line)
    in_a_table = entry["type"] == "day.opened" and format_1.day_holds_typed_text(entry["data"])
    data, names = upcast(entry)["data"], typed_fields(entry["type"])
    # A refusal's detail is our own sentence, which can quote nothing but its arguments.
    if not (in_a_table or any(data[name] for name in names if name != "detail")):
        return line
    data.update({name: left_out if data[name] else None for name in names})
    return _copy(entry, line)


def without_other_tables(line: bytes, tables: Container[str]) -> bytes:
    """A `day.opened` of format 1 holds every table, so it goes as a copy with only these."""
    if not _FORMAT_1.match(line):
        return line
    entry = upcast(orjson.loads(line))
    entry["data"]["tables"] = [table for table in entry["data"]["tables"] if table["id"] in tables]
    return _copy(entry, line)


def _copy(entry: Json, line: bytes) -> bytes:
    return orjson.dumps(entry | {"v": FORMAT, "withheld": written(leaf_hash(line))})


@dataclass
class Withheld:
    """What the verifier learns of a bundle's withheld entries. It is given every line, in the log's order."""

    in_a_packet: bool = False
    count: int = 0
    bearing_on_money: list[int] = field(default_factory=list)
    _last_real_line: bytes | None = None

    def read_leaf(self, line: bytes) -> bytes:
        """The line's hash in the tree. A withheld entry is counted, and gives the hash that it stands for."""
        is_a_copy = line.endswith(b'"}')  # it ends with that hash, where a real entry ends with its `data` object
        if not is_a_copy:
            self._last_real_line = line
            return leaf_hash(line)
        copy = orjson.loads(line)
        leaf = unwritten(copy["withheld"])
        past_format_1 = self._last_real_line and not _FORMAT_1.match(self._last_real_line)
        if past_format_1 or copy["type"] not in _MAY_HOLD_TEXT or len(leaf) != HASH_BYTES:
            raise Fault(f"Entry {copy['seq']} is withheld, but only an entry of format 1 with typed text may be.")
        self.count += 1
        if copy["type"] in _BEAR_ON_MONEY:
            self.bearing_on_money.append(copy["seq"])
        return leaf

    def in_words(self) -> list[str]:
        if not self.count:
            return []
        which = "1 old entry is" if self.count == 1 else f"{self.count:,} old entries are"
        why = "typed text or other tables" if self.in_a_packet else "typed text"
        said = [f"{which} withheld, for holding {why}. The hash of each is proved, but not the copy in its place."]
        if self.bearing_on_money:
            named = ", ".join(map(str, self.bearing_on_money[:MAX_NAMED]))
            more = " and others" if self.bearing_on_money[MAX_NAMED:] else ""
            how = "an evidence bundle" if self.in_a_packet else "evidence"
            said.append(
                f"Money depends on {len(self.bearing_on_money):,} of them: {named}{more}. "
                f"To prove those, ask for {how} that is exported with --old-notes."
            )
        return said
