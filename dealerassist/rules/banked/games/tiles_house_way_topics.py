"""The steps of tiles_house_way.py in words, for a lesson and to explain one setting."""

from collections.abc import Callable, Sequence

from dealerassist.common.messages import Message, say
from dealerassist.rules.banked.games.tiles_house_way import Step, step_and_setting
from dealerassist.rules.banked.games.topics import Example, Topic
from dealerassist.rules.tiles import Tile

_TWO_PAIRS = say("With two pairs, play both.")
_ONE_PAIR = say("Keep one pair together, unless splitting it makes the low hand stronger and this pair may be split.")
_TEEN_OR_DAY_PAIR = say("Split Teens or Days with a 9 and an 11, or to make at least 6 low and 8 high.")
_MAY_BE_SPLIT = {
    "GJ": say("Split Gee Joon with a 6 and a 4, a 6 and a 5, or two unlike 6s."),
    "T": _TEEN_OR_DAY_PAIR,
    "D": _TEEN_OR_DAY_PAIR,
    "9": say("Split 9s with any two of Teen, Day and 10."),
    "8": say("Split 8s with any two of Teen, Day, 10 and 11, or with a 9 and an 11."),
    "7": say("Split 7s with any two of Teen, Day, 10 and 11."),
}
_NEVER_SPLIT = say("Only Gee Joon, Teens, Days, 9s, 8s and 7s are ever split.")
_TEEN_OR_DAY = (
    say("With no pair, put Teen or Day with a 7. Failing that, put it with an 8, and failing that with a 9."),
    say(
        "But with both Teen and Day, Teen takes the largest of those. With an 11 and a 9, choose the 9. "
        "With a 7 and an 8, choose the 8 if the last tile is a 4, or if it is a 5 and the 8 is Chop Bot."
    ),
)
_FIXED = say("A few hands have a fixed setting, which is learnt by heart.")
_BALANCE = (
    say("Make the best low hand that you can."),
    say("But if that is weaker than a 3 with Chong, and the high hand could make 7 or more, make the best high hand."),
    say(
        "With 9 high and 8 or 9 low, keep those points, but make the high hand as strong as you can. "
        "Do so too with 8 and 7, if you hold Teen and Day."
    ),
)
# One hand for each of the fixed settings.
_FIXED_HANDS = (
    *("4-4 1-6 1-3 2-6", "5-5 1-6 3-3 4-6", "5-5 2-6 3-3 4-6", "5-5 3-6 3-3 4-6", "4-4 5-6 5-5 1-6"),
    *("1-3 1-4 2-2 1-2", "3-3 1-2 6-6 1-4", "3-3 1-2 5-6 1-5", "3-6 2-6 4-4 1-6"),
)


def reason(tiles: Sequence[Tile], gee_joon: str) -> list[Message]:
    step, _ = step_and_setting(tiles, gee_joon)
    if step != "pairs":
        return [*{"teen-or-day": _TEEN_OR_DAY, "fixed": [_FIXED], "balance": _BALANCE}[step]]
    codes = [tile.code for tile in tiles]
    pairs = {code for code in codes if codes.count(code) == 2}
    if len(pairs) == 2:
        return [_TWO_PAIRS]
    return [_ONE_PAIR, _MAY_BE_SPLIT.get(pairs.pop().lstrip("HL"), _NEVER_SPLIT)]


EXAMPLES: dict[Step, Sequence[str]] = {
    "pairs": ("5-5 5-5 1-6 1-3", "3-6 4-5 6-6 4-6"),
    "teen-or-day": ("6-6 1-6 4-4 5-5", "1-1 3-6 5-6 2-6"),
    "fixed": _FIXED_HANDS,
    "balance": ("5-5 1-3 1-6 3-6", "5-5 5-6 4-6 2-6"),
}


def topics(names: Callable[[str], Example]) -> list[Topic]:
    """`names` sets four tiles the house way, and says what they make."""

    def topic(title: Message, step: Step, text: Message, *points: Message) -> Topic:
        return Topic(title, text, tuple(map(names, EXAMPLES[step])), points=points)

    intro = say("You set a hand the house way when its player asks. Use the first of these four steps that applies.")
    alike = say("Any 5, 7 or 9 does for the one shown, and Day does for Teen. Beside Teen or Day, so does either 6.")
    splits = dict.fromkeys(_MAY_BE_SPLIT.values())
    return [
        topic(say("The house way: pairs"), "pairs", intro, _TWO_PAIRS, _ONE_PAIR, _NEVER_SPLIT, *splits),
        topic(say("The house way: Teen and Day"), "teen-or-day", *_TEEN_OR_DAY),
        topic(say("The house way: fixed settings"), "fixed", _FIXED, alike),
        topic(say("The house way: any other hand"), "balance", *_BALANCE),
    ]
