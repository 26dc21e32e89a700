"""Barred people who have a patron's name.

A name alone bars nobody, since two people may share it. But a barred person may come with a new card, so the floor is
told, and checks who it is.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations

from sqlalchemy import Connection, select, union

from dealerassist.audit.entry import stamp
from dealerassist.room.naming import name_words
from dealerassist.service import bars, patrons
from dealerassist.service.bars import Bar
from dealerassist.service.patrons import PATRONS, PUT_ASIDE, PatronRecord
from dealerassist.store import bar_rows
from dealerassist.store.bar_rows import BARS

MAX_NAMED = 5


@dataclass(frozen=True, slots=True)
class Namesake:
    record: PatronRecord
    bars: list[Bar]

    def __str__(self) -> str:
        return f"{self.record.with_card} is barred: {bars.listed(self.bars)}."


def barred_by_name(conn: Connection, names: Collection[str], now: datetime) -> dict[str, set[int]]:
    """For each of these names that a barred person has, their ids. Either may have words that the other lacks."""
    wanted = {name: name_words(name) for name in names}
    by_pair: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, words in wanted.items():
        for pair in _pairs(words):
            by_pair[pair].append(name)
    found: dict[str, set[int]] = defaultdict(set)
    for person, barred_name in _barred_names(conn, now) if wanted else ():
        theirs = name_words(barred_name)
        for name in (name for pair in _pairs(theirs) for name in by_pair.get(pair, ())):
            if theirs <= wanted[name] or wanted[name] <= theirs:
                found[name].add(person)
    return dict(found)


def _pairs(words: frozenset[str]) -> list[tuple[str, ...]]:
    """Namesakes share two words, unless each has only the one."""
    return list(combinations(sorted(words), min(2, len(words)))) if words else []


def _barred_names(conn: Connection, now: datetime) -> list[tuple[int, str]]:
    """Each barred person's name, and any name that they were barred under before a link."""
    barred = PATRONS.join(BARS, (BARS.c.patron_id == PATRONS.c.id) & bar_rows.in_force(stamp(now)))
    before = barred.join(PUT_ASIDE, PUT_ASIDE.c.patron_id == PATRONS.c.id)
    query = union(
        select(PATRONS.c.id, PATRONS.c.same_as, PATRONS.c.name).select_from(barred),
        select(PATRONS.c.id, PATRONS.c.same_as, PUT_ASIDE.c.name).select_from(before),
    )
    return [(same_as or id, name) for id, same_as, name in conn.execute(query) if name]


def with_namesakes(conn: Connection, records: Collection[PatronRecord], now: datetime) -> dict[int, list[int]]:
    """By the id of each of these who has any, the ids of their barred namesakes."""
    found = barred_by_name(conn, {each.name for each in records if each.name}, now)
    others = {each.id: found.get(each.name or "", set()) - {each.person} for each in records}
    return {patron: sorted(ids) for patron, ids in others.items() if ids}


def described(conn: Connection, ids: Collection[int], now: datetime) -> list[Namesake]:
    return [Namesake(patrons.get(conn, id), bars.of_person(conn, id, now)) for id in sorted(ids)[:MAX_NAMED]]


def of_patron(conn: Connection, record: PatronRecord, now: datetime) -> list[Namesake]:
    return described(conn, with_namesakes(conn, [record], now).get(record.id, []), now)


def warning(found: Collection[Namesake]) -> str:
    """Empty if there are none."""
    return " ".join(["Check who this is, since a barred person has that name.", *map(str, found)]) if found else ""
