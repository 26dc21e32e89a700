"""A room's own house way for tiles, from a spreadsheet."""

import io
from collections import Counter
from itertools import combinations
from random import Random

import openpyxl
import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.reports import house_way_sheets
from dealerassist.rules import registry
from dealerassist.rules.banked.games.tiles_chart import chart_id, kinds, rows, set_by
from dealerassist.rules.banked.games.tiles_house_way import foxwoods
from dealerassist.rules.tiles import SET

LINES = house_way_sheets.write("csv", None).decode("utf-8-sig").splitlines()
OURS = house_way_sheets.read(house_way_sheets.write("csv", None))


def read(lines):
    return house_way_sheets.read("\r\n".join(lines).encode())


def test_our_own_chart_sets_every_hand_as_strongly_as_our_way_does():
    assert len(OURS) == len(kinds()) == 3620
    assert house_way_sheets.read(house_way_sheets.write("xlsx", None)) == OURS
    for hand in combinations(SET, 4):
        assert set_by(OURS, hand, "last")[2:] == foxwoods(hand, "last")[2:]


def test_any_chart_keeps_the_tiles_whatever_their_order_and_survives_a_download():
    luck = Random(1)
    chart = read([LINES[0], *map(",".join, rows("".join(luck.choice("123") for _ in kinds())))])
    assert house_way_sheets.read(house_way_sheets.write("xlsx", chart)) == chart != OURS
    for _ in range(2000):
        hand, gee_joon = luck.sample(SET, 4), luck.choice(["last", "split"])
        made = set_by(chart, hand, gee_joon)
        assert Counter(made.high + made.low) == Counter(hand)
        assert set_by(chart, hand[::-1], gee_joon) == made


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: [line.replace(",", ";") for line in lines],
        lambda lines: [line.replace(",", "\t").upper() for line in lines],
        lambda lines: ["Our house way, revised", "", " low , HIGH HAND,notes,Tiles", *(
            f"{low},{high},ok,{hand}" for hand, high, low in (line.split(",") for line in lines[1:])
        )],
        lambda lines: [lines[0], *lines[:0:-1], ",,", "", lines[0], lines[5]],
        lambda lines: [line.replace("6-6", "t").replace("3-6", "6 \u2013 3").replace("4-5", "9") for line in lines],
    ],
    ids=["semicolons", "tabs", "a title and other columns", "shuffled, with blanks and repeats", "codes and dashes"],
)  # fmt: skip
def test_a_chart_as_people_save_it_is_the_same_chart(saved):
    assert read(saved(LINES)) == OURS


def test_a_workbook_is_read_from_the_sheet_that_has_the_chart():
    book, saved = openpyxl.load_workbook(io.BytesIO(house_way_sheets.write("xlsx", None))), io.BytesIO()
    book.create_sheet("About", 0).append(["Approved", 2026])
    book.save(saved)
    assert house_way_sheets.read(saved.getvalue()) == OURS


def test_a_bad_chart_is_refused_whole_with_its_rows_named():
    lines = [*LINES[:-1], "6-6 6-6 1-1 1-1,6-6 1-1,6-6 1-1", "6-6 6-6 6-6 1-1,6-6 6-6,6-6 1-1"]
    lines[2], lines[3] = "6-6 6-6 1-1 4-4,6-6 6-6,1-1 5-5", "6-6 6-6 1-1 1-3,6-6 6-7,1-1 1-3"
    with pytest.raises(Refusal) as refused:
        read(lines)
    assert refused.value.detail.splitlines()[1:] == [
        "Row 3: High and Low are not the tiles of the hand.",
        "Row 4: '6-7' is not a tile. Write a tile as its two ends, such as 3-6.",
        "Row 3621: Row 2 has the same kind of hand, and sets it differently.",
        "Row 3622: The set has no three tiles alike.",
        "No row has 1-4 2-3 2-4 1-2.",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "No header"),
        (b"\xd0\xcf\x11\xe0\x81\x8d", "neither XLSX nor text"),
        (house_way_sheets.write("xlsx", None)[:-50] + b"PK\5\6" + bytes(18), "damaged"),
    ],
    ids=["empty", "XLS", "damaged"],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(Refusal, match=cause):
        house_way_sheets.read(data)


def test_a_ruling_sets_hands_by_the_chart_that_it_names_and_never_by_another():
    chart = read([LINES[0], "6-6 6-6 1-1 1-1,6-6 1-1,6-6 1-1", *LINES[2:]])
    request = {
        "game": "pai-gow-tiles",
        "options": {"house_way": chart_id(chart)},
        "banker": {"hand": "1-1 1-1 6-6 6-6"},
    }
    assert registry.answer(request, {chart_id(chart): chart}.get) == {"banker": {"hand": "6-6 1-1 / 6-6 1-1"}}
    with pytest.raises(Refusal, match="is not here"):
        registry.answer(request)
