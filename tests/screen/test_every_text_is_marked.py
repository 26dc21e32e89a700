"""Under a language that has no Latin letters, any English on a banked table's screen is a text that nobody marked."""

import re
from dataclasses import fields, is_dataclass, replace
from gettext import NullTranslations
from random import Random

import pytest

from dealerassist.common.messages import Message, Sentences
from dealerassist.rules.banked.bets import bets_of
from dealerassist.rules.banked.games import GAMES
from dealerassist.screen.banked.felt import Felt as BankedFelt
from dealerassist.screen.banked.readings import Reading
from dealerassist.screen.build import build
from dealerassist.screen.felt import Line, SeatView
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import in_english, speaking
from dealerassist.screen.view import ENTRY, Button, Panel
from dealerassist.table.any_table import rule_card
from dealerassist.table.event import Names
from dealerassist.table.prompt import PromptText
from tests.support.felt import Felt
from tests.support.obedient_dealer import NoRoom

TAPS = 40
SHOWN_FIELDS = {"label", "note", "about", "title", "line", "detail", "text", "banking", "way_round", "question"}
GUESTS = Names(patron="Guest {}".format)


class NoLatin(NullTranslations):
    def gettext(self, message):
        return re.sub(r"(\{.*?\})|[A-Za-z]+", lambda found: found[1] or "字", message)

    def ngettext(self, one, many, count):
        return self.gettext(one)

    def pgettext(self, context, message):
        return self.gettext(message)


def parts_of(value):
    """Itself, and all that it holds."""
    yield value
    if isinstance(value, Message | Sentences):
        return
    if is_dataclass(value):
        value = [getattr(value, each.name) for each in fields(value)]
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from parts_of(each)


def texts_of(screen):
    yield from screen.panel.shows.get("facts", ())
    for seat in screen.felt.seats:
        yield from (seat.name or "", *seat.marks)
    drawn = replace(screen, panel=replace(screen.panel, main=None))  # the screen has its own main button
    for part in parts_of(drawn):
        if isinstance(part, Message | Sentences):
            yield part.words(NoLatin())
        elif isinstance(part, Button | Panel | Line | SeatView | BankedFelt | Reading | PromptText):
            yield from (getattr(part, name) or "" for name in SHOWN_FIELDS if hasattr(part, name))


def buttons_of(screen):
    return [part for part in parts_of(screen) if isinstance(part, Button)]


def keys_of(screen):
    return [button.key or in_english(button.label) for button in buttons_of(screen)]


def in_latin_letters(texts):
    return [text for text in texts if re.search("[A-Za-z]{2}", text)]


def table_of(game, house):
    offered = tuple(bet.common for bet in bets_of(GAMES[game]).values())
    turns = {"player_banking": "on"} if house and "player_banking" in GAMES[game].settings() else {}
    return Felt(2, 3, 4, game=game, house=house, offered=offered, commission_bp=500, **turns)


@pytest.mark.parametrize("house", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_a_screen_has_no_english_left_and_keeps_its_keys(game, house):
    felt, luck, focus = table_of(game, house), Random(game), Focus()
    if not house:
        felt.do("accept-bank", seat=2).do("stake", amount=50_000)
    for _ in range(TAPS):
        english = build(felt.table, felt.context, focus, GUESTS, NoRoom())
        with speaking(NoLatin()):
            translated = build(felt.table, felt.context, focus, GUESTS, NoRoom())
        assert not in_latin_letters(texts_of(translated))
        assert keys_of(translated) == keys_of(english)

        seat = Button("", focus=Focus(seat=luck.choice([2, 3, 4])))
        offered = [each for each in buttons_of(english) if ENTRY not in f"{each.body}{each.focus}"]
        playing_on = [each for each in offered if each.command not in ("release", "leave", "move")]
        button = luck.choice(luck.choice([playing_on, playing_on, playing_on, [seat], [english.main or seat]]))
        if button.command:
            felt.do(button.command, signed=button.signed, **button.body)
        focus = button.focus


@pytest.mark.parametrize("house", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_a_rule_card_has_no_english_left(game, house):
    card = rule_card(table_of(game, house).table.rules, language=NoLatin())
    assert not in_latin_letters([*card, *(line for lines in card.values() for line in lines)])
