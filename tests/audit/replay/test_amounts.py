"""Every amount in the log is changed in turn, with every hash and signature made right, and `verify` must object.

Every whole number in an entry is taken for money unless it is listed here. So a new field fails these tests until the
verifier checks it, or it is put on one of the lists.
"""

from functools import partial

import orjson
import pytest
from pydantic import TypeAdapter

from dealerassist.audit.hash_checks import Fault
from dealerassist.table.event import EVENT_TYPES
from tests.support.evidence import SECOND, Forger, said
from tests.test_docs import page

pytestmark = pytest.mark.slow

# What someone saw or asked for, with nothing else in the log to check it against. docs/audit.md lists the same.
OBSERVED = {
    "table.opened": {"tray"},
    "box.swapped": {"tray"},
    "table.closed": {"tray"},
    "chips.moved": {"tray", "amount"},
    "transfer.corrected": {"was", "transfer"},
    "tray.counted": {"tray"},
    "box.counted": {"amount", "threshold"},
    "round.collected": {"action"},
    "command.refused": {"arguments"},
    "exam.set": {"exam"},
    "fee_schedule.added": {"schedule"},
    "fee_schedule.changed": {"before", "schedule"},
}
# An amount that the dealer enters is checked by what is done with it next. The eventful room uses every one.
# The names of numbers that are not money: who, where, which and how many.
NOT_MONEY = {
    *("patron", "same_as", "staff", "id", "dealer", "relieves", "supervisor", "signed_by", "signatures", "dealt_by"),
    *("login", "issuer", "tablet", "players", "admitted", "third_party", "third_parties", "holder", "run", "clock"),
    *("seat", "spot", "spots", "to", "first_seat", "button", "blinds", "missed", "away", "bank", "wagered"),
    *("legs", "leg", "folded", "checked", "no_backline", "cleared", "excused", "box", "placed", "free", "waived"),
    *("version", "rules_version", "revision", "round", "number", "sheet", "street", "dice", "total", "hand", "hands"),
    *("first", "last", "count", "counts", "size", "rounds", "undos", "alarm", "since", "opened"),
    *("not_following", "forfeited", "corrects", "correction", "banker_seat", "up_cards", "guesser"),
    *("as_guest", "corrected_round", "other_patron", "own_counts", "count_threshold", "earlier_id"),
    *("exam", "attempt", "seed", "questions", "score", "pass_mark", "seconds"),
    *("declined", "jackpot_box"),
}
# Lists and dicts of those, whatever is inside them.
NO_MONEY_INSIDE = {"players", "admitted", "third_party", "third_parties", "holder", "run", "clock", "counts", "box"}
NO_MONEY_INSIDE |= {"entry_counts", "rests_on"}
# A message explains the figures beside it, and wording is never compared.
NO_MONEY_INSIDE |= {"reason", "makes", "advice", "what", "why"}


def numbers(value, path=()):
    """The path to each whole number."""
    if type(value) is int:
        yield path
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(each, (*path, key))


def names(path):
    """But for those that are only a dict's keys: seats, and the lines of a pay table."""
    keys = [key for key in path if isinstance(key, str) and not key.isdigit()]
    return tuple(keys[:-1] if "offered" in keys and keys[-2] in ("pays", "envy") else keys)


def is_money(field):
    if field[-2:] == ("fees", "players"):
        return True
    by_seat = field[-1] == "seats" and field[-2:] != ("options", "seats")
    return not (field[-1] in NOT_MONEY or by_seat or NO_MONEY_INSIDE & {*field})


def is_observed(kind, field):
    is_what_a_sheet_says = field[-2:] == ("discrepancies", "written")
    return is_what_a_sheet_says or field[0] in OBSERVED.get(kind, ())


def amounts(forger):
    """Each amount that must be caught: its entry, its path, and its field's name."""
    for entry in map(orjson.loads, forger.honest):
        for path in numbers(entry["data"]):
            field = names(path)
            if is_money(field) and not is_observed(entry["type"], field):
                yield entry, path, field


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


def declared(schema, definitions, field=()):
    """The names of the whole numbers that an entry's type can hold."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if schema.get("type") == "integer":
        yield field
    for name, each in schema.get("properties", {}).items():
        yield from declared(each, definitions, (*field, name))
    inner = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("prefixItems", ()), schema.get("items")]
    for each in (*inner, schema.get("additionalProperties")):
        if isinstance(each, dict):
            yield from declared(each, definitions, field)


# Amounts that the types allow and no new entry has: a round with no payouts has no banks, and format 1 is only read.
NEVER_WRITTEN = {
    ("round.collected", ("banks", "parts", "amount")),
    ("round.collected", ("wagers", "bonus", "amount")),
    ("round.collected", ("late", "discrepancies", "due")),  # a tally has none
    ("round.voided", ("jackpot",)),  # a misdeal in poker is charged nothing but time
    ("round.voided", ("charges", "jackpot")),
    ("round.voided", ("charges", "no_flop_collection")),
    ("table.opened", ("before", "buy_ins")),  # a closed table sells no chips
    ("payments.changed", ("changes", "was")),
    ("payments.changed", ("changes", "now")),
}


POSITIONS = ("position", "before_undoable")  # a `day.opened` has each table twice, in the same form


def test_the_log_has_every_amount_that_an_entry_can_state(forger):
    found = {(entry["type"], field) for entry, _, field in amounts(forger)} | NEVER_WRITTEN
    found |= {("day.opened", ("tables", *field[1:])) for kind, field in found if kind == "day.table_opened"}  # format 1
    missing = []
    for kind, event in EVENT_TYPES.items():
        schema = TypeAdapter(event).json_schema()
        for field in set(declared(schema, schema.get("$defs"))):
            twins = [tuple(other if name in POSITIONS else name for name in field) for other in POSITIONS]
            if is_money(field) and not is_observed(kind, field) and not any((kind, f) in found for f in twins):
                missing.append((kind, ".".join(field)))
    assert not missing, f"Add these to the eventful room, or to a list above: {sorted(missing)}"


def unnoticed(forger, folder, forged_file, chosen):
    """The chosen amounts that can be changed with no objection to the file that `forged_file` then makes."""
    assert passes(forged_file(forger.rewrite({})), folder)
    assert chosen
    return [
        (entry["seq"], entry["type"], entry["table"], ".".join(map(str, path)))
        for entry, path, _ in chosen
        if passes(forged_file(forger.rewrite(changed(entry, path, 100))), folder)
    ]


def one_of_each(found):
    """One amount for each field of each type of entry at each table, which is quicker than all."""
    return [*{(entry["type"], entry["table"], field): (entry, path, field) for entry, path, field in found}.values()]


def test_every_changed_amount_is_caught_in_the_whole_log(forger, tmp_path):
    assert unnoticed(forger, tmp_path, Forger.whole, [*amounts(forger)]) == []


def test_a_changed_amount_is_caught_in_a_bundle_of_one_day(eventful, forger, tmp_path):
    honest, (_, opened, closed) = eventful.office.export(day=eventful.second_day), forger.find("day.opened")
    of_the_day = [each for each in amounts(forger) if opened["seq"] < each[0]["seq"] < closed["seq"]]
    counts = [entry for entry, _, field in of_the_day if field[0] == "before" and "tray" in entry["data"]]
    first_counts = {entry["table"]: entry["seq"] for entry in reversed(counts)}.values()  # which rest on earlier days
    of_the_day = [each for each in of_the_day if each[0]["seq"] not in first_counts]
    of_the_day = [each for each in of_the_day if each[0]["type"] != "day.table_opened"]  # where its replay starts
    of_the_day = [each for each in of_the_day if each[0]["type"] != "box.counted"]  # that box went on the day before
    assert unnoticed(forger, tmp_path, lambda forger: forger.days(honest), one_of_each(of_the_day)) == []


def test_a_changed_amount_of_a_correction_is_caught_in_its_receipt(eventful, forger, tmp_path):
    corrected = [each for each in amounts(forger) if each[0]["type"] == "round.corrected"]
    for table, number in sorted({(entry["table"], entry["round"]) for entry, _, _ in corrected}):
        honest = eventful.office.export("receipt", table=table, round=number)
        chosen = one_of_each(each for each in corrected if (each[0]["table"], each[0]["round"]) == (table, number))
        assert unnoticed(forger, tmp_path, partial(Forger.receipt, honest=honest), chosen) == []


def test_the_auditor_is_told_which_amounts_are_only_observed():
    not_proved = page("audit").partition("## What is not proved")[2].partition("\n## ")[0]
    assert [kind for kind in OBSERVED if f"`{kind}`" not in not_proved] == []


def test_a_fee_that_only_became_due_later_is_caught(lite_room, tmp_path):
    dealer = lite_room.dealer().to_the_dice()
    dealer.do("wager", seat=2, spot=2, amount=2500, **SECOND)
    dealer.do("dice", total=9)
    dealer.do("read", seat=3, hand="push")
    dealer.do("read", seat=2, hand="push")
    dealer.do("close")
    forger = Forger(lite_room)
    chosen = [each for each in amounts(forger) if each[0]["type"] == "bets.closed"]
    assert unnoticed(forger, tmp_path, Forger.whole, chosen) == []
