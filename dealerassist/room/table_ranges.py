"""A run of tables' names, such as 21 to 28, or B01 to B12."""

import re

from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room import naming

MAX_TABLES_IN_A_RANGE = 100


def table_ids(first: str, last: str | None) -> list[str]:
    """From the first to the last, or the first alone. Each has at least as many digits as the first."""
    with about_field("id"):
        first = naming.table_id(first)
    if not last:
        return [first]
    with about_field("through"):
        return _range(first, naming.table_id(last))


def _range(first: str, last: str) -> list[str]:
    start, end = (re.fullmatch(r"(.*?)([0-9]+)", name) for name in (first, last))
    if not (start and end and start[1] == end[1]):
        raise Refusal(
            "bad-request",
            f"{first} to {last} is not a range. They may differ only in the number at the end, as B1 and B8 do.",
        )
    numbers = range(int(start[2]), int(end[2]) + 1)
    if not numbers:
        raise Refusal("bad-request", f"The last table, {last}, comes before the first, {first}.")
    if len(numbers) > MAX_TABLES_IN_A_RANGE:
        raise Refusal(
            "too-large", f"{first} to {last} is {len(numbers):,} tables. Add up to {MAX_TABLES_IN_A_RANGE} at a time."
        )
    names = [start[1] + str(number).zfill(len(start[2])) for number in numbers]
    if names[-1] != last:
        raise Refusal("bad-request", f"A range from {first} ends at {names[-1]}, not {last}. Check the zeros.")
    return names


def in_words(ids: list[str]) -> str:
    return f"Table {ids[0]}" if len(ids) == 1 else f"Tables {ids[0]} to {ids[-1]}"
