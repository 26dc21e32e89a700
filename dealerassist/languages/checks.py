"""Whether a translation is safe to show: it must fill in the same values as its English, in the same way."""

import re
from string import Formatter

from dealerassist.languages.entries import Entry
from dealerassist.languages.offered import Language

_WRITTEN_MONEY = re.compile(r"\$(?:\d+(?:[,.]\d+)*)?")
# What would read as a part of an amount: a digit or another value straight after it, or a sign or digit before.
_TOUCHING_MONEY = re.compile(r"[\d+\N{MINUS SIGN}-](?=\{\w+:\w*dollars\})|(?<=dollars\})(?:[,.]?\d|\{)")


def fault_in(entry: Entry, language: Language) -> str | None:
    text = entry.text
    if not any(form.strip() for form in entry.forms):
        return "It has no translation."
    if entry.is_fuzzy:
        return "It is marked as fuzzy."
    # For each form, the English that it may follow.
    if text.plural is None:
        models = [[text.english]]
    elif language.has_plural:
        models = [[text.english, text.plural], [text.plural]]
    else:
        models = [[text.plural]]
    if len(entry.forms) != len(models) or not all(form.strip() for form in entry.forms):
        return f"It needs {'one plural form' if len(models) == 1 else 'both plural forms'}."
    for form, choices in zip(entry.forms, models, strict=True):
        faults = [_fault_in_form(form, english) for english in choices]
        if all(faults):
            return faults[0]
    return None


def placeholders(text: str) -> set[str]:
    """Each as it is written, with its style. Raises ValueError if the braces do not pair up."""
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{style}" if style else "") + "}"
        for _, name, style, conversion in Formatter().parse(text)
        if name is not None
    }


def _fault_in_form(form: str, english: str) -> str | None:
    try:
        given, wanted = placeholders(form), placeholders(english)
    except ValueError:
        return "Its braces do not pair up."
    if extra := given - wanted:
        return f"It has {', '.join(sorted(extra))}, and the English has {', '.join(sorted(wanted)) or 'no braces'}."
    if missing := wanted - given:
        return f"It lacks {', '.join(sorted(missing))}."
    if set(_WRITTEN_MONEY.findall(form)) != set(_WRITTEN_MONEY.findall(english)):
        return "Its amounts of money are not those of the English."
    if sorted(_TOUCHING_MONEY.findall(form)) != sorted(_TOUCHING_MONEY.findall(english)):
        return "The digits or signs right beside an amount are not those of the English."
    return None
