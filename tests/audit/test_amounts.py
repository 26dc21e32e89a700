"""Every amount in the log is changed in turn, with every hash and signature made right, and `verify` must object.

Every whole number in an entry is taken for money unless it is listed here. So a new field fails these tests until the
verifier checks it, or it is put on one of the lists.
"""


import orjson
import pytest
from pydantic import TypeAdapter

from dealerassist.audit.checks import Fault
from dealerassist.table.event import KINDS
from tests.support.evidence import Forger, said

# What someone saw or asked for, with nothing else in the log to check it against. docs/audit.md lists the same.
OBSERVED = {
    "table.opened": {"tray"},
    "box.swapped": {"tray"},
    "table.closed": {"tray"},
    "chips.moved": {"tray", "amount"},
    "box.counted": {"amount"},
    "command.refused": {"arguments"},
}
# The names of numbers that are not money: who, where, which and how many.
NOT_MONEY = {
    *("patron", "same_as", "staff", "id", "dealer", "relieves", "supervisor", "signed_by", "signatures", "dealt_by"),
    *("login", "tablet", "players", "admitted", "third_party", "third_parties", "holder", "run", "clock"),
    *("seat", "spot", "spots", "to", "first_seat", "button", "blinds", "missed", "away", "bank", "wagered"),
    *("legs", "leg", "folded", "checked", "no_backline", "cleared", "excused", "box", "placed", "free", "waived"),
    *("version", "rules_version", "revision", "round", "number", "sheet", "street", "dice", "total", "hand", "hands"),
    *("first", "last", "count", "counts", "size", "rounds", "undos", "alarm", "since", "opened", "boxes"),
    *("not_following", "forfeited", "corrects", "correction"),
}
# Lists and dicts of those, whatever is inside them.
NO_MONEY_INSIDE = {"players", "admitted", "third_party", "third_parties", "holder", "run", "clock", "counts", "box"}


def numbers(value, path=()):
    """The path to each whole number."""
    if type(value) is int:
        yield path
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(each, (*path, key))


def names(path):
    return tuple(key for key in path if isinstance(key, str) and not key.isdigit())


def is_money(field):
    if field[-2:] == ("fees", "players"):
        return True
    by_seat = field[-1] == "seats" and field[-2:] != ("options", "seats")
    return not (field[-1] in NOT_MONEY or by_seat or NO_MONEY_INSIDE & {*field})


def is_observed(kind, field):
    return field[0] in OBSERVED.get(kind, ())


def amounts(forger):
    """Each amount that must be caught: its entry, its path, and its field's name."""
    for entry in map(orjson.loads, forger.honest):
        for path in numbers(entry["data"]):
            if is_money(names(path)) and not is_observed(entry["type"], names(path)):
                yield entry, path, names(path)


def changed(entry, path, by):
    entry = holder = orjson.loads(orjson.dumps(entry))
    for key in ("data", *path[:-1]):
        holder = holder[key]
    holder[path[-1]] += by
    return {entry["seq"]: entry}


def passes(content, folder):
    try:
        said(content, folder)
    except Fault:
        return False
    return True


def were_changed_or_used(entry, forger):
    """An amount that the dealer entered is checked by what becomes of it. One that was undone became nothing."""
    undone = {(each["table"], each["data"]["version"]) for each in forger.find("tap.undone")}
    return (entry["table"], entry["version"]) not in undone


@pytest.fixture(scope="module")
def forger(eventful):
    return Forger(eventful.room)


def test_the_honest_log_holds(forger, tmp_path):
    assert "The log holds: " in said(forger.rewrite({}).whole(), tmp_path)


def declared(schema, definitions, field=()):
    """The names of the whole numbers that an entry's type can hold."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if schema.get("type") == "integer":
        yield field
    for name, each in schema.get("properties", {}).items():
        yield from declared(each, definitions, (*field, name))
    inner = [*schema.get("anyOf", ()), *schema.get("prefixItems", ()), schema.get("items")]
    for each in (*inner, schema.get("additionalProperties")):
        if isinstance(each, dict):
            yield from declared(each, definitions, field)


# An amount that the types allow and no entry has: a hand of poker has no banks.
NEVER_WRITTEN = {("round.collected", ("banks", "parts", "amount"))}


def test_the_log_has_every_amount_that_an_entry_can_state(forger):
    found = {(entry["type"], field) for entry, _, field in amounts(forger)} | NEVER_WRITTEN
    missing = []
    for kind, event in KINDS.items():
        schema = TypeAdapter(event).json_schema()
        for field in set(declared(schema, schema.get("$defs"))):
            # A `day.opened` has each table's play twice, in the same form.
            twins = [tuple(other if name in ("play", "base") else name for name in field) for other in ("play", "base")]
            if is_money(field) and not is_observed(kind, field) and not any((kind, f) in found for f in twins):
                missing.append((kind, ".".join(field)))
    assert sorted(missing) == []


@pytest.mark.parametrize("kind", sorted(KINDS))
def test_a_changed_amount_is_caught(forger, tmp_path, kind):
    unnoticed = [
        (entry["seq"], entry["table"], ".".join(map(str, path)))
        for entry, path, _ in amounts(forger)
        if entry["type"] == kind and passes(forger.rewrite(changed(entry, path, 100)).whole(), tmp_path)
    ]
    assert unnoticed == []
