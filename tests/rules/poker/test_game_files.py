import re

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.rules.poker import game_file
from dealerassist.rules.registry import own_game
from dealerassist.table.poker.rules import IDS
from tests.support.poker import poker_rules
from tests.test_docs import page


def file(*streets, **keys):
    lines = [f"{key} = {value}" for key, value in ({"name": "'Ours'", "family": "'stud'"} | keys).items()]
    each = ", ".join(
        f"{{name = 'Street {n}', do = '{do}', first = '{first}'}}" for n, (do, first) in enumerate(streets, 1)
    )
    return "\n".join([*lines, f"streets = [{each}]"])


FIVE = ("down 5", "after-button")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (file(FIVE, wild=""), "line 3"),
        (file(), "streets: Must have from 1 to 12"),
        (file(FIVE, wilds="'2'"), "wilds: Unknown field"),
        (file(FIVE, wild="'22'"), "wild: Write each rank once"),
        (file(FIVE, wild="'2'", Wild="'3'"), "one key twice"),
        (file(FIVE, ranks="'789TJQKA'", wild="'2'"), "a rank that its deck does not have"),
        (file(FIVE, from_hand=2), "able to make five"),
        (file(("down five", "none")), r"streets\[0\], do: 'down five' is not one of down N"),
        (file(("down 5", "dealer")), "first: Must be one of"),
        (file(("down 5", "best-hand")), "In Street 1, no card is showing"),
        (file(("down 5", "after-blinds")), "the game has no blinds"),
        (file(FIVE, ("pass 6", "none")), "In Street 2, the players have too few cards to pass 6"),
        (file(("board 5", "none")), "deal the players no cards"),
        (file(("down 7", "none"), ("beat", "last-dealt"), FIVE), "must be the last street"),
        (file(("down 9, up 3", "none")), "11 cards at most"),
        (file(FIVE, follow="'Q'"), "need up cards that stay"),
        (file(("down 4, up 1", "none"), face_up="{3 = 'fined'}"), "Must be one of: out, match, pay N"),
        (file(FIVE, two_legs="true", wins="'both'"), "high or low alone wins"),
        (file(FIVE, notes="[" * 5000), "cannot be used"),
        ("#" * 20_000, "over 16 KiB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_file_is_refused_with_its_cause(source, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        own_game("ours", source.encode())
    assert refusal.value.code == "bad-file"


def test_a_file_is_read_however_it_is_typed():
    clean = file(("down 4, up 1", "best-hand"), wild="'2T'", from_hand=5, face_up="{T = 'pay 5'}")
    typed = file(("4 Down; 1 UP", "Best Hand"), Wild="[2, 10]", **{"From-Hand": 5}, face_up="{10 = 'Pay  5'}")
    game_id, text = own_game("Our Game", b"\xef\xbb\xbf\r\n" + typed.replace("\n", "\r\n\r\n").encode())
    assert game_file.read_variant(game_id, text) == game_file.read_variant("our-game", clean)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [("holdem", b"", "already a game"), ("../x", b"", "letters, digits"), ("x", "é".encode("utf-16"), "not UTF-8")],
)
def test_a_name_or_an_encoding_that_cannot_be_used_is_named(name, source, cause):
    with pytest.raises(Refusal, match=cause):
        own_game(name, source)


def test_the_docs_have_every_key_of_a_file_and_every_setting_of_a_table():
    keys = {key for game in game_file.IDS for key in re.findall(r"(\w+) = ", game_file.shipped_file(game))}
    settings = {name for game in IDS for name in poker_rules(game).options}
    assert [word for word in keys | settings if len(word) > 1 and f"`{word}`" not in page("poker")] == []
