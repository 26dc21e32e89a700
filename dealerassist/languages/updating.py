"""`make messages`: bring each language's .po file up to date with the texts in the code.

A translation is kept for as long as its English stays the same. The files have no dates and no line numbers, so they
change only when a text does.
"""

import io
import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from dealerassist.languages.catalogs import shipped_file
from dealerassist.languages.checks import fault_in
from dealerassist.languages.entries import Entry, Text, read_entries
from dealerassist.languages.finding import Use, find_uses
from dealerassist.languages.offered import TRANSLATED, Language

PROJECT = Path(__file__).parents[2]
_HEADER = """# dealerassist in {own_name}. See docs/languages.md.
msgid ""
msgstr ""
"Language: {locale}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: {plural_forms}\\n"

"""


def clashes(uses: list[Use]) -> list[str]:
    """gettext knows a text by its singular, so one singular cannot have two plurals, or a plural and none."""
    first: dict[tuple[str, str | None], Use] = {}
    found = []
    for use in uses:
        other = first.setdefault((use.text.english, use.text.meaning), use)
        if other.text != use.text:
            found.append(f'"{use.text.english}" has different plurals in {other.file} and {use.file}.')
    return found


def po_file(language: Language, uses: list[Use], translated: list[Entry]) -> str:
    known: dict[Text, Entry] = {entry.text: entry for entry in translated}
    plural_forms = "nplurals=2; plural=(n != 1);" if language.has_plural else "nplurals=1; plural=0;"
    catalog = Catalog()
    catalog.mime_headers = [("Plural-Forms", plural_forms)]
    for use in uses:
        text = use.text
        entry = known.get(text) or Entry(text, ("",) * (language.plural_forms if text.plural else 1))
        catalog.add(
            (text.english, text.plural) if text.plural else text.english,
            entry.forms if text.plural else entry.forms[0],
            locations=[(use.file, 0)],
            auto_comments=[use.note] if use.note else [],
            context=text.meaning,
        )
    for message in catalog:
        message.flags.clear()  # Babel guesses at a format, and would take "5% of" for one
    for entry in translated:
        if entry.is_fuzzy and (guess := catalog.get(entry.text.english, entry.text.meaning)):
            guess.flags.add("fuzzy")
    body = io.BytesIO()
    write_po(body, catalog, width=0, omit_header=True, include_lineno=False)
    header = _HEADER.format(own_name=language.own_name, locale=language.locale, plural_forms=plural_forms)
    return header + body.getvalue().decode().rstrip("\n") + "\n"


def main() -> None:
    uses = list(find_uses(PROJECT))
    if found := clashes(uses):
        sys.exit("\n".join(found))
    for language in TRANSLATED:
        path = shipped_file(language)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(po_file(language, uses, read_entries(path, language) if path.exists() else []), "utf-8")
        entries = read_entries(path, language)
        faults = [(entry, fault) for entry in entries if (fault := fault_in(entry, language))]
        print(f"{language.tag}: {len(entries):,} texts, of which {len(faults):,} need a translator.")
        for entry, fault in faults:
            if any(entry.forms):
                print(f'  Line {entry.line}, "{entry.text.english}": {fault}')


if __name__ == "__main__":
    main()
