"""The PINs and passwords that a guesser would try first."""

import re
from collections.abc import Iterable
from itertools import pairwise

from dealerassist.common.messages import Message, say

# Shapes on a keypad, and numbers that many people pick.
_COMMON_PINS = {
    *("2580", "0852", "1470", "0741", "3690", "0963", "1397", "1379", "1593", "7410", "8520", "9630", "1357"),
    *("1004", "1230", "4200", "5150", "5683", "8675309", "314159", "102030", "14725836", "15935728"),
    *("147258", "147852", "159753", "159357", "258456", "789456", "456123", "123654", "741852", "963852"),
}
_COMMON_WORDS = (
    *("dealerassist", "administrator", "admin", "supervisor", "compliance", "dealer", "floor", "sample", "test"),
    *("cardroom", "casino", "blackjack", "poker", "password", "passphrase", "changeme", "letmein", "login", "secret"),
    *("iloveyou", "football", "baseball", "sunshine", "princess", "trustno", "welcome", "monkey", "dragon", "master"),
    *("summer", "winter", "spring", "autumn", "hello"),
)
_RUNS = (
    "abcdefghijklmnopqrstuvwxyz",
    "01234567890",
    "qwertyuiop",
    "asdfghjkl",
    "zxcvbnm",
    "!@#$%^&*()",
    "1q2w3e4r5t6y7u8i9o0p",
    "1qaz2wsx3edc4rfv5tgb",
    "qazwsxedcrfvtgb",
)
_LOOK_ALIKES = {"a": "[a@4]", "e": "[e3]", "i": "[i1!]", "l": "[l1]", "o": "[o0]", "s": "[s$5]", "t": "[t7]"}
_YEAR = r"(19|20)\d\d"
MIN_UNGUESSABLE = 5  # different characters in a password, once its guessable parts are taken out


def pin_weakness(pin: str, badge: str) -> Message | None:
    """Why this PIN is easy to guess, if it is."""
    digits = [int(digit) for digit in pin]
    steps = {(after - before) % 10 for before, after in pairwise(digits)}
    doubled, mirrored = re.fullmatch(r"((\d)\2+)+", pin), pin == pin[::-1]
    if len(set(pin)) <= 2 or _repeats(pin) or doubled or mirrored:
        return say("it repeats itself")
    if len(steps) == 1:
        return say("its digits go up or down in even steps")
    if badge.lstrip("0") in (pin.lstrip("0"), pin[::-1].lstrip("0")) or (
        len(badge) >= 3 and (badge in pin or pin in badge)
    ):
        return say("it is made from the badge number")
    if re.fullmatch(_YEAR, pin):
        return say("it looks like a year")
    if pin in _COMMON_PINS:
        return say("it is one of the commonest")
    return None


def password_weakness(password: str, known: Iterable[str]) -> Message | None:
    """Why this password is easy to guess, if it is. `known` is what a colleague knows: names and the badge number."""
    rest = password.casefold()
    if _repeats(rest):
        return say("it repeats itself")
    own_words = [word for each in known for word in re.findall(r"\w{3,}", each.casefold())]
    for word in sorted([*_COMMON_WORDS, *own_words], key=len, reverse=True):
        rest = re.sub("".join(_LOOK_ALIKES.get(letter, re.escape(letter)) for letter in word), " ", rest)
    rest = _without_runs(re.sub(_YEAR, " ", rest))
    if len(set(rest) - set(" -_.")) < MIN_UNGUESSABLE:
        return say("it is little more than common words, names, repeats or runs of keys")
    return None


def _repeats(text: str) -> bool:
    """Whether it is one shorter part, two times or more."""
    return any(text[size:] == text[:-size] for size in range(1, len(text) // 2 + 1))


def _without_runs(text: str) -> str:
    in_a_run: set[int] = set()
    for start in range(len(text) - 2):
        three = text[start : start + 3]
        if any(three in run or three in run[::-1] for run in _RUNS):
            in_a_run.update(range(start, start + 3))
    return "".join(char for place, char in enumerate(text) if place not in in_a_run)
