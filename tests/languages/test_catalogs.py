"""Every language has every text of the code, and fills in the same values."""

import ast

import pytest

from dealerassist.languages import catalogs, finding
from dealerassist.languages.checks import fault_in
from dealerassist.languages.entries import Text
from dealerassist.languages.offered import TRANSLATED
from dealerassist.languages.updating import PROJECT, clashes, po_file

each_language = pytest.mark.parametrize("language", TRANSLATED, ids=lambda language: language.tag)


@pytest.fixture(scope="module")
def uses():
    return list(finding.find_uses(PROJECT))


@each_language
def test_a_catalog_is_up_to_date_with_the_code(language, uses):
    """This also fails on an obsolete entry, or a changed header."""
    written = catalogs.shipped_file(language).read_text(encoding="utf-8")
    is_current = written == po_file(language, uses, catalogs.shipped_entries(language))
    assert is_current, "Run `make messages`."


@each_language
def test_no_translation_is_missing_fuzzy_or_mismatched(language):
    entries = catalogs.shipped_entries(language)
    faults = [f"{entry.text.english}: {fault}" for entry in entries if (fault := fault_in(entry, language))]
    assert not faults, "\n".join([f"{len(faults)} texts need a translator. The first are:", *faults[:20]])


def test_no_singular_has_two_plurals(uses):
    assert clashes(uses) == []


def test_texts_are_found_in_every_kind_of_file_but_not_the_floors(uses):
    assert {use.file.rpartition(".")[2] for use in uses} == {"py", "html", "js", "toml"}
    assert not [use for use in uses if use.file.endswith("alarm_messages.py")]


def test_each_way_to_mark_a_text_is_found_with_its_note(tmp_path):
    files = {
        "dealerassist/a.py": """
# Translators: a note
# on two lines.
A = say("Outer {x}", x=say_count("One", "Many", 2))
B = logged("code", "Logged", "Logged twice")
C = language.tr_as("return", "Back"), say("{value}")
""",
        "templates/a.html": '{# Translators: of a page. #}\n<p title="{{ tr("In a page") }}">',
        "dealerassist/web/static/a.js": 'show(tr(\n  "In a \\"script\\"", {}), str("No"));',
    }
    for name, source in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    assert {use.text: use.note for use in finding.find_uses(tmp_path)} == {
        Text("Outer {x}"): "a note on two lines.",
        Text("One", "Many"): "a note on two lines.",
        Text("Logged", "Logged twice"): None,
        Text("Back", meaning="return"): None,
        Text("In a page"): "of a page.",
        Text('In a "script"'): None,
    }


def test_every_marked_text_is_a_literal():
    """Any other could not be found, and so would stay in English with no test failing."""
    passing_on = ("screen/language.py", "common/messages.py")
    not_literal = [
        f"{path}:{call.lineno}"
        for path in (PROJECT / "dealerassist").rglob("*.py")
        if not path.as_posix().endswith(passing_on)
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", None) in ("say", "say_count", "tr", "tr_count", "tr_as")
        and not isinstance(call.args[0], ast.Constant)
    ]
    assert not_literal == []


@pytest.mark.parametrize(("tag", "you"), [("vi", "BẠN"), ("zh-TW", "你"), ("zh-CN", "你")])
def test_an_order_after_a_seats_name_says_that_the_dealer_does_it(tag, you, tmp_path):
    """These languages have no imperative, so "Seat 4: PAY $30" would read as the seat paying."""
    for order in ("PAY", "TAKE", "PAID", "TAKEN", "GIVE BACK", "TAKE BACK"):
        assert catalogs.catalog(tag, tmp_path).gettext(order + " {amount:dollars}").startswith(you)
