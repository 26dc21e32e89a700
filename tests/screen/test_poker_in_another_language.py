"""Poker in a made-up language that has no Latin letters, so that any word left over was not translated."""

import re
from dataclasses import replace
from gettext import NullTranslations
from random import Random

import pytest

from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.rules.poker import game_file
from dealerassist.screen.language import speaking
from dealerassist.table.any_table import rule_card
from dealerassist.table.poker.rules import IDS
from tests.support.poker import FROM_THE_POT, PokerFelt, poker_rules

OWN_GAME = """
name = "Hold'em"
family = "stud"
notes = ["High alone wins.", "Pay {seat} and {0.x}."]
streets = [{name = "The deal", do = "down 5", first = "after-button", say = "Burn {one} first."}]
"""


class Masked(NullTranslations):
    def gettext(self, text):
        return re.sub(r"(\{.*?\})|[A-Za-z]", lambda found: found[1] or "字", text)

    def ngettext(self, one, many, count):
        return self.gettext(many)

    def pgettext(self, meaning, text):
        return self.gettext(text)


def english_in(texts):
    """A card, such as Ks, is the same in every language. The patrons here have only numbers for names."""
    return set(re.findall(r"[A-Za-z]{2,}", re.sub(r"\b([2-9TJQKA][shdc]|Jk|[Pp]atron)\b", "", " ".join(texts))))


def texts_of(screen):
    yield from (screen.prompt.line, screen.prompt.detail, screen.panel.title, screen.felt.game, screen.felt.wild)
    for seat in screen.felt.seats:
        yield from (seat.note, *seat.marks, *(f"{line.text} {line.note}" for line in seat.lines))
    shows = screen.panel.shows
    yield from (*shows.get("facts", ()), *(shows.get(name, "") for name in ("hint", "whose", "grey", "fault", "why")))
    in_the_panel = [button for name in ("tabs", "buttons", "actions", "owing") for button in shows.get(name, ())]
    for button in filter(None, [screen.main, screen.second, screen.undo, *in_the_panel]):
        yield from (button.label, button.note)


@pytest.mark.parametrize("game", IDS)
def test_a_rule_card_has_no_english_left(game):
    card = rule_card(poker_rules(game, fees=FROM_THE_POT), language=Masked())
    assert not english_in([*card, *(line for lines in card.values() for line in lines)])


@pytest.mark.parametrize("game", ["holdem", "follow-the-queen", "guts", "put-and-take", "chinese-poker", "pan"])
def test_a_hand_is_played_with_no_english_left(game):
    felt = PokerFelt(game, 1, 2, 3, fees=FROM_THE_POT)
    said = []

    def send(command):
        table = felt.send(command)
        if len(table.play.ready) > 1:
            with speaking(Masked()):
                for focus in ({}, {"seat": 2}, {"seat": 2, "panel": "about"}):
                    said.extend(texts_of(felt.screen(**focus)))
        return table

    PokerPlayer(felt.table, lambda: felt.context, send, range(1, 30), Random(1)).settle_a_round()
    assert said
    assert not english_in(said)


def test_an_undo_names_a_street_in_the_dealers_language():
    felt = PokerFelt("holdem", 1, 2, 3)
    felt.do("street")
    assert felt.screen().undo.note == "the flop"
    with speaking(Masked()):
        assert felt.screen().undo.note == "字字字 字字字字"


def test_a_rooms_own_game_stays_as_the_room_wrote_it():
    card = rule_card(poker_rules("ours", files={"ours": OWN_GAME}), language=Masked())
    assert card["Hold'em"][-2:] == ["High alone wins.", "Pay {seat} and {0.x}."]
    (street,) = card[Masked().gettext("The deal")]
    assert street.startswith("The deal: 5 字字字字.")
    assert street.endswith("Burn {one} first.")


def test_a_title_is_translated_only_if_it_is_the_games_own_name():
    rules = poker_rules("razz")
    assert replace(rules, title="Razz").shown_title == game_file.shipped("razz").title
    assert replace(rules, title="Friday Razz").shown_title == "Friday Razz"
