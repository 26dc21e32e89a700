"""A text and its translation, as a .po file holds them."""

import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dealerassist.common.refusal import Refusal
from dealerassist.languages.offered import Language

_SOUND_LINE = re.compile(r'(#.*|(msg\w+(\[\d\])?\s+)?"([^"\\]|\\.)*")?')
_TEXT = re.compile(r'^(?:msgctxt ".*"\n)?msgid ".*"(?=\nmsg)', re.MULTILINE)


class Text(NamedTuple):
    english: str
    plural: str | None = None
    meaning: str | None = None  # its gettext context


@dataclass(frozen=True, slots=True)
class Entry:
    text: Text
    forms: tuple[str, ...]  # its translation, or one for each plural form. Empty strings until it is translated
    is_fuzzy: bool = False  # a translator has marked it as a guess
    line: int = 0


def read_entries(path: Path, language: Language) -> list[Entry]:
    """Refused if the file cannot be read as a .po file."""
    from babel.messages.pofile import PoFileError, read_po  # here, since a room that speaks English never needs it

    try:
        source = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Refusal("bad-file", f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Refusal("bad-file", f"{path} is not UTF-8. Save it again as plain text in UTF-8.") from None
    for number, line in enumerate(source.split("\n"), 1):
        if not _SOUND_LINE.fullmatch(line.strip()):  # where a quote is missing, Babel would silently drop a letter
            raise Refusal("bad-file", f"{path}, line {number}: this is not .po syntax: {line}")
    for text, count in Counter(_TEXT.findall(source)).items():
        if count > 1:  # Babel would silently keep only the first
            raise Refusal("bad-file", f"{path} has {' '.join(text.split())} more than once. Keep one.")
    try:
        messages = read_po(io.StringIO(source), ignore_obsolete=True, abort_invalid=True)
    except PoFileError as error:
        raise Refusal("bad-file", f"{path}, line {error.lineno + 1}: this is not .po syntax: {error.line}") from None
    except Exception as error:  # Babel has no error of its own for a bad header or a bad plural's number
        raise Refusal("bad-file", f"{path} is not a .po file: {error}") from None
    entries = []
    for message in messages:
        if message.id:  # the header has none
            ids = (message.id,) if isinstance(message.id, str) else message.id
            forms = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
            if not any(forms[language.plural_forms :]):  # Babel pads a file with no header to two forms
                forms = forms[: language.plural_forms]
            text = Text(ids[0], ids[1] if len(ids) > 1 else None, message.context)
            entries.append(Entry(text, forms, message.fuzzy, message.lineno or 0))
    return entries
