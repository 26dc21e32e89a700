"""A room's own corrections to a translation."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from dealerassist.cli.translations import translations
from dealerassist.common.messages import say, say_count
from dealerassist.languages import catalogs
from dealerassist.languages.entries import Entry, Text
from dealerassist.languages.offered import LANGUAGES

PAY = "Pay {amount:dollars} to seat {seat}"
OURS = [
    Entry(Text(PAY), ("Pague {amount:dollars} al asiento {seat}",)),
    Entry(Text("Back", meaning="return"), ("Volver",)),
    Entry(Text("{count} card", "{count} cards"), ("{count} carta", "{count} cartas")),
    Entry(Text("Not yet translated"), ("",)),
]


@pytest.fixture
def corrected(tmp_path, monkeypatch):
    """Writes a room's file, and gives the catalog that a server would then load."""
    monkeypatch.setattr(catalogs, "shipped_entries", lambda language: OURS)
    monkeypatch.setenv("DEALERASSIST_DATA", str(tmp_path))
    (tmp_path / "translations").mkdir()

    def corrected(source, tag="es"):
        written = source if isinstance(source, bytes) else source.encode("utf-8-sig")
        catalogs.corrections_file(LANGUAGES[tag], tmp_path).write_bytes(written)
        return catalogs.catalog(tag, tmp_path)

    return corrected


def pay(spanish):
    return say(PAY, amount=125_050, seat=3).words(spanish)


def test_a_correction_replaces_only_its_own_text(corrected, tmp_path):
    spanish = corrected(f'msgid "{PAY}"\nmsgstr "Asiento {{seat}}: pague {{amount:dollars}}"\n')
    assert pay(spanish) == "Asiento 3: pague $1,250.50"
    assert spanish.pgettext("return", "Back") == "Volver"
    assert [spanish.gettext(text) for text in ("Back", "Not yet translated")] == ["Back", "Not yet translated"]
    cards = [say_count("{count} card", "{count} cards", count).words(spanish) for count in (0, 1, 2)]
    assert cards == ["0 cartas", "1 carta", "2 cartas"]
    assert catalogs.catalog("es", tmp_path) is spanish
    checked = CliRunner().invoke(translations)
    assert (checked.exit_code, "es.po (1 usable)" in checked.output) == (0, True)


def test_a_language_with_no_plural_has_one_form(corrected):
    chinese = corrected('msgid "{count} card"\nmsgid_plural "{count} cards"\nmsgstr[0] "{count} 張"\n', "zh-TW")
    assert [say_count("{count} card", "{count} cards", count).words(chinese) for count in (1, 2)] == ["1 張", "2 張"]


@pytest.mark.parametrize(
    ("wrong", "fault"),
    [
        ("Pague {amount} a {seat}", "It has {amount}, and the English has {amount:dollars}, {seat}."),
        ("Pague {amount:dollars} a {seat.__class__}", "It has {seat.__class__}"),
        ("Pague {amount:dollars} a {seat[0]} {seat}", "It has {seat[0]}"),
        ("Pague {amount:dollars} a {seat!r}", "It has {seat!r}"),
        ("Pague {amount:dollars} a {seat:>999999999}", "It has {seat:>999999999}"),
        ("Pague {amount:dollars} a {seat} {}", "It has {}"),
        ("Pague al asiento {seat}", "It lacks {amount:dollars}."),
        ("Pague {amount:dollars a {seat}", "Its braces do not pair up."),
        ("Pague {amount:dollars} y $5 a {seat}", "Its amounts of money are not those of the English."),
        ("Pague {amount:dollars}0 a {seat}", "The digits or signs right beside an amount"),
        ("Pague -{amount:dollars} a {seat}", "The digits or signs right beside an amount"),
        ("Pague {amount:dollars}{seat}", "The digits or signs right beside an amount"),
        (" ", "It has no translation."),
    ],
)
def test_a_broken_correction_is_named_and_not_used(corrected, caplog, wrong, fault):
    spanish = corrected(f'msgctxt "return"\nmsgid "Back"\nmsgstr "Atrás"\n\nmsgid "{PAY}"\nmsgstr "{wrong}"\n')
    assert pay(spanish) == "Pague $1,250.50 al asiento 3"
    assert spanish.pgettext("return", "Back") == "Atrás"
    checked = CliRunner().invoke(translations)
    assert checked.exit_code == 1
    for told in (checked.output, caplog.text):
        assert f'es.po, line 5, "{PAY}": {fault}' in told


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('msgid "Pay"\nmsgstr "Pague"\n', '"Pay": This version has no such text.'),
        ('#, fuzzy\nmsgctxt "return"\nmsgid "Back"\nmsgstr "Atrás"\n', "It is marked as fuzzy."),
        ('msgid "{count} card"\nmsgid_plural "{count} cards"\nmsgstr[0] "una carta"\n', "It needs both plural forms."),
        (f'msgid "{PAY}"\nmgsstr "Pague"\n', "line 2: this is not .po syntax"),
        (f'msgid "{PAY}"\nmsgstr "Pague {{amount:dollars}} a {{seat}} ya\n', "line 2: this is not .po syntax"),
        (f'msgid "{PAY}"\nmsgstr[x] "Pague"\n', "es.po"),
        ('msgid "Done"\nmsgstr "Ya"\n\nmsgid "Done"\nmsgstr "Hecho"\n', 'has msgid "Done" more than once'),
        ('msgid "Back"\nmsgstr "Atrás"'.encode("latin-1"), "is not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained(corrected, source, fault):
    assert pay(corrected(source)) == "Pague $1,250.50 al asiento 3"
    checked = CliRunner().invoke(translations)
    assert (checked.exit_code, fault in checked.output) == (1, True), checked.output


def test_a_file_with_the_wrong_name_is_pointed_out(corrected, tmp_path):
    (tmp_path / "translations" / "zh-TW.po").write_text("")
    assert "zh-TW.po is not read. Name it one of vi.po, zh_TW.po" in CliRunner().invoke(translations).output


def test_the_app_starts_without_babels_reader():
    """Flask-WTF imports some of Babel by itself."""
    program = "import sys, dealerassist.web.app; sys.exit('babel.messages' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
