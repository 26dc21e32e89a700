"""A language for tests, which needs no translator: it is English in fullwidth letters, with the braces left alone."""

import re

from dealerassist.common.messages import ENGLISH
from dealerassist.languages import catalogs
from dealerassist.languages.offered import ENGLISH_TAG, LANGUAGES

_FULLWIDTH = {code: code + 0xFEE0 for code in (*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1))}


def pseudo(english):
    return re.sub(r"(\{.*?\})|[^{]+", lambda found: found[1] or found[0].translate(_FULLWIDTH), english)


def is_pseudo(text):
    return any(ord(letter) in _FULLWIDTH.values() for letter in text)


class Pseudo(catalogs.Catalog):
    def gettext(self, message):
        return pseudo(message)

    def pgettext(self, context, message):
        return pseudo(message)

    def ngettext(self, msgid1, msgid2, n):
        return pseudo(msgid1 if n == 1 else msgid2)


def speak_pseudo(monkeypatch, kind=Pseudo):
    """It takes the place of every language but English."""
    spoken = {tag: kind(language, []) for tag, language in LANGUAGES.items()} | {ENGLISH_TAG: ENGLISH}
    monkeypatch.setattr(catalogs, "catalog", lambda tag, data_folder: spoken[tag])
