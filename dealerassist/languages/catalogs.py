"""A language's translations: ours, with a room's own corrections laid over them.

The .po files are read as they are, when a process first needs that language. So there is nothing to compile.
"""

import logging
import threading
from functools import cache
from gettext import NullTranslations
from pathlib import Path

from dealerassist.common.messages import ENGLISH
from dealerassist.common.refusal import Refusal
from dealerassist.languages.checks import fault_in
from dealerassist.languages.entries import Entry, Text, read_entries
from dealerassist.languages.offered import ENGLISH_TAG, LANGUAGES, Language
from dealerassist.paths import LOCALE


class Catalog(NullTranslations):
    """A text that it has no translation for stays in English."""

    def __init__(self, language: Language, entries: list[Entry]) -> None:
        super().__init__()
        self.language = language
        self._forms: dict[tuple[str, str | None, str | None], tuple[str, ...]] = {
            entry.text: entry.forms for entry in entries
        }

    def gettext(self, message: str) -> str:
        forms = self._forms.get((message, None, None))
        return forms[0] if forms else message

    def pgettext(self, context: str, message: str) -> str:
        forms = self._forms.get((message, None, context))
        return forms[0] if forms else message

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        forms = self._forms.get((msgid1, msgid2, None), (msgid1, msgid2))
        return forms[0] if n == 1 else forms[-1]


def tag_of(translations: NullTranslations) -> str:
    return translations.language.tag if isinstance(translations, Catalog) else ENGLISH_TAG


def shipped_file(language: Language) -> Path:
    return LOCALE / language.locale / "LC_MESSAGES" / "messages.po"


def corrections_file(language: Language, data_folder: Path) -> Path:
    return data_folder / "translations" / f"{language.locale}.po"


@cache
def shipped_entries(language: Language) -> list[Entry]:
    return read_entries(shipped_file(language), language)


def read_corrections(language: Language, data_folder: Path) -> tuple[list[Entry], list[str]]:
    """A room's corrections that can be used, and a sentence about each that cannot."""
    path = corrections_file(language, data_folder)
    try:
        entries = read_entries(path, language) if path.exists() else []
    except (Refusal, OSError) as error:
        return [], [str(error)]
    known: set[Text] = {entry.text for entry in shipped_entries(language)}
    usable, faults = [], []
    for entry in entries:
        fault = fault_in(entry, language) if entry.text in known else "This version has no such text."
        if fault:
            faults.append(f'{path}, line {entry.line}, "{entry.text.english}": {fault}')
        else:
            usable.append(entry)
    return usable, faults


_loaded: dict[tuple[str, Path], Catalog] = {}
_loading = threading.Lock()


def catalog(tag: str, data_folder: Path) -> NullTranslations:
    if tag == ENGLISH_TAG:
        return ENGLISH
    if (tag, data_folder) not in _loaded:
        with _loading:
            if (tag, data_folder) not in _loaded:  # another thread may have loaded it while this one waited
                _loaded[tag, data_folder] = _load(LANGUAGES[tag], data_folder)
    return _loaded[tag, data_folder]


def _load(language: Language, data_folder: Path) -> Catalog:
    ours = [entry for entry in shipped_entries(language) if not fault_in(entry, language)]
    corrections, faults = read_corrections(language, data_folder)
    for fault in faults:
        logging.getLogger(__name__).error("A correction to a translation is not used. %s", fault)
    return Catalog(language, ours + corrections)
