"""A sample of each type of entry in each format, as it was once written. Add samples, and never change one."""

import re
from dataclasses import replace
from gettext import NullTranslations
from pathlib import Path
from string import Formatter

import jsonschema_rs
import orjson
import pytest

from dealerassist.audit.entry import read_entry
from dealerassist.audit.entry_types import EVENT_TYPES, FORMAT
from dealerassist.audit.hash_checks import Fault
from dealerassist.common.messages import LOGGED
from dealerassist.demo import sample
from dealerassist.rules import settings
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.ruling import rule
from dealerassist.service import verifying
from dealerassist.store import notes
from dealerassist.table.event import Names, typed_fields
from tests.support.client import Client, app_for
from tests.support.evidence import FloorOffice, Forger, said
from tests.support.felt import rules

SAMPLES = Path(__file__).parent / "samples"
FORMATS = range(1, FORMAT + 1)


def samples(version):
    return (SAMPLES / f"format-{version}.jsonl").read_bytes().splitlines()


@pytest.mark.parametrize("version", FORMATS)
def test_every_sample_fits_the_published_schema_of_its_type_and_format(lite_room, version):
    document = Client(app_for(lite_room)).get("/api/v1/openapi.json").json
    published = {name for name in document["components"]["schemas"] if re.fullmatch(rf"v{version}\.\w+\.\w+", name)}
    assert {f"v{version}.{orjson.loads(line)['type']}" for line in samples(version)} == published
    for entry in map(orjson.loads, samples(version)):
        schema = {"$ref": f"#/components/schemas/v{entry['v']}.{entry['type']}", "components": document["components"]}
        jsonschema_rs.validate(schema, entry["data"])


def test_every_type_has_a_sample_in_todays_format():
    assert {orjson.loads(line)["type"] for line in samples(FORMAT)} == EVENT_TYPES.keys()


@pytest.mark.parametrize("version", FORMATS)
def test_every_sample_reads_as_just_what_would_be_written_today(version):
    """So a field cannot be added, dropped or renamed without a new format."""
    for entry in map(read_entry, samples(version)):
        apart_from_notes = dict.fromkeys(typed_fields(entry.type))
        assert notes.split(entry.event)[0] | apart_from_notes == entry.data | apart_from_notes, entry.type
        assert entry.event.words(Names())


def test_a_message_keeps_its_code_and_the_names_of_its_values():
    """Logs hold them for ever. Add a new message to the file."""
    today = [
        " ".join([code, *sorted({name for _, name, _, _ in Formatter().parse(each.plural or each.text) if name})])
        for code, each in sorted(LOGGED.items())
    ]
    assert today == (SAMPLES / "messages.txt").read_text(encoding="utf-8").splitlines()


def texts(value, name=""):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else ((name, each) for each in value):
            yield from texts(each, key)
    elif isinstance(value, str):
        yield name, value


def test_no_entry_holds_a_sentence(eventful):
    """Text with two words in it is a name, or else cards."""
    with_words = {
        name
        for entry in [*eventful.room.entries(), *map(read_entry, samples(FORMAT))]
        for name, text in texts(entry.data)
        if re.search(r"[A-Za-z]{3,} [A-Za-z]{2,}", text) and text not in sample.WAIVERS
    }
    assert with_words == {"name", "title"}


def test_a_reason_is_put_into_words_through_gettext():
    class Shouting(NullTranslations):
        def gettext(self, message):
            return {"High: {result}.": "HIGH: {result}!", "{tile:tile} pair": "PAIR OF {tile:tile}"}.get(
                message, message
            )

    seats = [{"seat": 2, "hand": "6-6 6-6 / 1-1 3-6", "wagers": [100]}]
    request = {"game": "pai-gow-tiles", "dice": 9, "banker": {"hand": "4-6 1-4 / 5-5 2-2"}, "seats": seats}
    words = rule(read_request(request)).settlements[0].reason.words(Shouting())
    assert words == "HIGH: PAIR OF Teen beats the banker's 5! Low: Day Wong beats the banker's 4."


@pytest.mark.parametrize(("version", "finding"), [(1, "had already reached 2"), (99, "format 99, which")])
def test_a_log_goes_neither_back_to_an_old_format_nor_on_to_an_unknown_one(forger, tmp_path, version, finding):
    entry = forger.find("dice.entered")[0]
    with pytest.raises(Fault, match=finding):
        said(forger.rewrite({entry["seq"]: entry | {"v": version}}).whole(), tmp_path)


def test_a_round_from_before_a_setting_existed_is_ruled_again_as_it_was_dealt(lite_room, monkeypatch, tmp_path):
    """Banks were once always used up gross. Suppose that `bank_use` came later, and with `net` as its default."""
    lite_room.dealer().short_bank_round()
    forger = Forger(lite_room)
    lines = [orjson.loads(line.replace(b'"bank_use":"gross",', b"")) for line in forger.honest]
    assert sum(a != orjson.loads(b) for a, b in zip(lines, forger.honest, strict=True)) >= 2
    bank_use, *others = settings.COMMON
    monkeypatch.setattr(settings, "COMMON", (replace(bank_use, default="net", earlier_value="gross"), *others))
    assert "1 rounds were ruled again" in said(forger.rewrite(dict(enumerate(lines))).whole(), tmp_path)


def test_a_table_plays_on_and_is_corrected_when_its_game_gains_a_setting(lite_room, monkeypatch):
    office, every_setting = FloorOffice(lite_room), settings.COMMON
    with monkeypatch.context() as earlier:
        earlier.setattr(settings, "COMMON", tuple(each for each in every_setting if each.name != "house_way_help"))
        dealer = office.table("OLD", rules())
        dealer.short_bank_round()
        assert b"house_way_help" not in lite_room.entries("round.settled")[0].line
    verifying.rebuild(lite_room.service)  # as the upgrade that brings the setting does
    dealer.do("repeat")
    dealer.do("no-more-bets")
    dealer.do("dice", total=9)
    dealer.do("house-way", seat=1, hand="5-5 4-6 1-4 2-2")
    office.correct("OLD", 1, hands=[{"seat": 3, "hand": "push"}])
    assert verifying.verify(lite_room.service).replayer.rounds == 2
