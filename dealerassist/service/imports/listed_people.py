"""Whom a row in a list of bars means. Nobody who holds a card is barred on the strength of their name alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.room.naming import birth_key, name_key, name_words
from dealerassist.service import patrons
from dealerassist.service.namesakes import MAX_NAMED
from dealerassist.service.patrons import PUT_ASIDE, PatronRecord


class ListedPeople:
    def __init__(self, conn: Connection, barred: Collection[int], by_name_alone: Iterable[tuple[str, str]]) -> None:
        """`barred` are the ids that have a bar. `by_name_alone` has each cardless row's name and date of birth."""
        everyone = patrons.page(conn, 0, None)
        before_a_link = {row.patron_id: row.name for row in conn.execute(select(PUT_ASIDE))}
        self._by_card = {each.card: each for each in everyone if each.card}
        self._without_zeros = {card.lstrip("0"): card for card in self._by_card}
        self._by_name: dict[frozenset[str], list[PatronRecord]] = defaultdict(list)
        for each in everyone:
            if each.same_as:  # an earlier list may have added them, under the name that they had then
                each = replace(each, name=before_a_link.get(each.id) if each.id in barred else None)
            if each.name:
                self._by_name[name_words(each.name)].append(each)
        self._births: dict[frozenset[str], set[tuple[str, ...]]] = defaultdict(set)
        for name, born in by_name_alone:
            if born:
                self._births[name_words(name)].add(birth_key(born))

    def told_apart(self, name: str, born: str) -> str:
        """Where people who were born on different days share a name, the date becomes part of each one's."""
        words = name_words(name)
        is_shared = len(self._births[words]) > 1 or any(name_key(each.label)[1] for each in self._by_name[words])
        return naming.name(f"{name} (born {born})", "a patron") if born and is_shared else name

    def find(self, card: str | None, name: str) -> tuple[PatronRecord | None, str]:
        """Their record if they have one, and anything about the match that is worth a look."""
        if card in self._by_card:
            return self._holder(self._by_card[card], name)
        if card and (alike := self._without_zeros.get(card.lstrip("0"))):
            why = f"Card {card} is not on record, but {alike} is. A spreadsheet may have dropped leading zeros."
            raise Refusal("bad-file", why)
        if not name:
            raise Refusal(
                "bad-file", f"No patron has card {card}, so give a name." if card else "It has no card and no name."
            )
        namesakes = self._by_name.get(name_words(name), [])
        same = (each for each in namesakes if not each.card and name_key(each.label) == name_key(name))
        found = None if card else next(same, None)
        others = [each.with_card for each in namesakes if not (found and each.person == found.person)]
        if not others:
            return found, ""
        return found, f"This row does not bar {' or '.join(others[:MAX_NAMED])}. If it should, give their card."

    @staticmethod
    def _holder(holder: PatronRecord, name: str) -> tuple[PatronRecord, str]:
        listed, on_record = name_words(name), name_words(holder.label)
        if listed and not listed & on_record:
            raise Refusal("bad-file", f"Card {holder.card} is {holder.label}'s, not {name}'s. Check the card.")
        return holder, "" if not listed or listed == on_record else f"{name} is on record as {holder.label}."
