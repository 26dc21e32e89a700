"""What a table says to its dealer can be translated."""

import ast
import re
from gettext import NullTranslations
from pathlib import Path

from dealerassist import table
from dealerassist.table.any_table import prompt
from tests.support.felt import Felt
from tests.support.poker import PokerFelt


class Capitals(NullTranslations):
    """A language in which a text is in capitals, but for what is in its braces."""

    def gettext(self, message):
        return re.sub(r"(\{.*?\})|[^{]+", lambda found: found[1] or found[0].upper(), message)


def test_a_banked_prompt_is_translated_down_to_its_seats_and_calls():
    felt = Felt(1, 2, 3).do("accept-bank", seat=1).do("stake", amount=1500).do("wager", seat=2, amount=2500)
    assert prompt(felt.table, felt.context).words(Capitals()).line == "ENTER THE WAGER FOR SEAT 3"
    felt.deal().do("read", seat=2, hand="win")
    said = prompt(felt.table, felt.context).words(Capitals())
    assert (said.line, said.detail) == ("SEAT 2: PAY $15 (PARTIAL)", "THE BANK IS USED UP. THEN CLOSE THE ROUND.")


def test_a_refusal_is_translated_with_the_place_that_it_names():
    refusal = Felt(1, 2).bet(1).refusal("wager", seat=2, spot=2, amount=0)
    assert refusal.message.words(Capitals()) == "NO WAGER IS ON SEAT 2, BACKLINE 1."


def test_a_refusal_that_becomes_the_prompts_line_loses_its_full_stop_in_any_language():
    felt = PokerFelt("holdem", 1, 2).do("put-in", seat=1, amount=400).do("put-in", seat=2, amount=400)
    said = prompt(felt.table, felt.context).words(Capitals())
    assert said.line == "ENTER THE HAND OR THE FOLD OF SEATS 2 AND 1"


def test_every_text_is_a_literal_that_names_exactly_the_values_given():
    calls = [
        node
        for path in Path(table.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "say"
    ]
    assert calls
    for call in calls:
        text = ast.literal_eval(call.args[0])
        assert set(re.findall(r"\{(\w+)", text)) == {keyword.arg for keyword in call.keywords}, text
