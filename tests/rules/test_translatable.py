"""What a dealer reads must pass through gettext, with no English left in its values."""

import re
from gettext import NullTranslations

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Turn


class Wordless(NullTranslations):
    """A language that keeps only each text's values, so that any word which is left was not translated."""

    def gettext(self, message):
        return " ".join(re.findall(r"\{.*?\}", message))

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


def untranslated(message):
    return re.findall(r"[A-Za-z]{3,}", message.words(Wordless()))  # a card has two letters at most


def banked(game, banker, player):
    dice = {"dice": 9} if GAMES[game].dice else {}
    return {"game": game, "banker": {"hand": banker}, "seats": [{"seat": 2, "hand": player, "wagers": [100]}]} | dice


def holdem(hand, put_in=100):
    seats = [{"seat": 1, "put_in": put_in, "hand": hand}, {"seat": 2, "put_in": 100, "hand": "Kd Kc"}]
    return {"game": "holdem", "limits": {"chip": 100}, "board": "2s 5d 9c Jh 3h", "seats": seats}


@pytest.mark.parametrize(
    ("asked", "english"),
    [
        (
            banked("pai-gow-tiles", "6-6 4-4 / 1-3", "win"),
            "A hand is 4 tiles, set as 2 and 2, but this one has 2 and 1",
        ),
        (banked("pai-gow-tiles", "6-6 6-6 / 6-6 1-3", "win"), "That puts 3 of the 6-6 on the table"),
        (banked("super-pan-nine", "7? 2? K?", "win"), "This game is played without the sevens."),
        (banked("blackjack-22", "As 6d", "Ks 9d"), "Soft 17: the banker must draw, but stood."),
        (banked("blackjack-22", "Ks 9d", "8s 2d | 9s 2c"), "Seat 2: Only a pair is split, and 8s and 9s are not one."),
        (banked("no-bust-blackjack", "Jk 5d", "4s 5s 2d"), "must stand (the banker's up card is a joker), but drew."),
        (banked("blackjack-21", "As Kd", "surrender"), "Seat 2: There is no surrender against the banker's natural."),
        (banked("blackjack-21", "Ks 9d", "As 2d 3c | Ah 9c"), "must stand (a split ace takes one card), but drew."),
        ({"game": "baccarat", "coup": "2s 3s / 7c Kc"}, "The player hand must draw on 5, but stood."),
        ({"game": "baccarat", "coup": "9s Ks / 7c"}, "The banker hand is 2 or 3 cards, but this one has 1."),
        (holdem("As"), "Seat 1: it has 1 card, and needs 2."),
        (holdem("As 2s"), "Seat 1: that makes 2 of 2s on the table"),
        (holdem("As Ad", put_in=150), "What seat 1 put in, $1.50, is not a positive whole number of $1 chips."),
    ],
)
def test_a_refusal_is_translated_whole(asked, english):
    with pytest.raises(Refusal) as refused:
        registry.answer(asked)
    assert english in refused.value.detail
    assert untranslated(refused.value.message) == []


@pytest.mark.parametrize(
    ("game", "taps", "english"),
    [
        ("pai-gow-tiles", "6-6 4-4", ["Now the two of the other hand"]),
        ("double-hand-poker", "", ["Tap the two cards of the front hand"]),
        ("super-pan-nine", "A?", ["Tap the 3 cards, in the order dealt"]),
        ("blackjack-21", "8? 8?", ["16: the player chooses", "Split", "Double", "Surrender"]),
        ("baccarat", "2? 3? K? 6?", ["Player has 5 and draws: tap the third card"]),
        ("blackjack-22", "6? 6? | 6?", ["Hand 1. 12: the player chooses", "Split", "Double", "Next hand"]),
    ],
)
def test_a_hint_and_its_choices_are_translated_whole(game, taps, english):
    draft = GAMES[game].draft(taps.split(), Turn(GAMES[game].options({})))
    messages = [draft.hint, *(choice.label for choice in draft.choices)]
    assert [str(message) for message in messages] == english
    assert not any(untranslated(message) for message in messages)
