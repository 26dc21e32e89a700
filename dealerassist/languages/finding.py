"""Finding every marked text in the project's Python, templates, scripts and pot games."""

import ast
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, nodes

from dealerassist.languages.entries import Text
from dealerassist.languages.script_texts import texts_in_script

# Only the floor, reports and alarms show these files' messages, and those stay in English.
ENGLISH_ONLY = (
    "dealerassist/audit/",
    "dealerassist/cli/",
    "dealerassist/reports/",
    "dealerassist/room/alarm_messages.py",
    "dealerassist/room/corrections/",
    "dealerassist/web/actions/",
)
# For each function that marks a text, the part of a `Text` that each of its first arguments is.
_MARKERS: dict[str, tuple[str | None, ...]] = {
    "say": ("english",),
    "tr": ("english",),
    "say_count": ("english", "plural"),
    "tr_count": ("english", "plural"),
    "say_as": ("meaning", "english"),
    "tr_as": ("meaning", "english"),
    "logged": (None, "english", "plural"),
    "Wording": (None, "english", "plural"),
}
_NOTE = re.compile(r"(?:#|//)-?\s*Translators:\s*(.*?)\s*(?:-?#\}.*)?$")
_ONLY_A_VALUE = re.compile(r"(\{[^{}]*\})?")


@dataclass(frozen=True, slots=True)
class Use:
    text: Text
    file: str
    note: str | None  # for the translators


def find_uses(project: Path) -> Iterator[Use]:
    """In the order of their files and lines, so that a translator reads related texts together."""
    for pattern, find in _FINDERS.items():
        for path in sorted(project.glob(pattern)):
            file = path.relative_to(project).as_posix()
            if file.startswith(ENGLISH_ONLY):
                continue
            source = path.read_text(encoding="utf-8")
            lines = source.split("\n")
            for line, text in sorted(find(source), key=lambda found: found[0]):
                if not _ONLY_A_VALUE.fullmatch(text.plural or text.english):
                    yield Use(text, file, _note_above(lines, line))


def _note_above(lines: list[str], line: int) -> str | None:
    """A comment that starts with "Translators:", and ends on the line above this one."""
    rest: list[str] = []
    for above in reversed(lines[: line - 1]):
        if not above.lstrip().startswith(("#", "//", "{#")):
            break
        if note := _NOTE.search(above):
            return " ".join([note[1], *rest])
        rest.insert(0, above.strip(" #/"))
    return None


def _marked(function: str, arguments: list[object]) -> Text | None:
    """`arguments` has the value of each literal, and None for anything else."""
    given = zip(_MARKERS.get(function, ()), arguments, strict=False)
    parts = {part: value for part, value in given if part and isinstance(value, str)}
    return Text(**parts) if "english" in parts else None


def _in_python(source: str) -> Iterator[tuple[int, Text]]:
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            function = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
            given = [*call.args, *(each.value for each in call.keywords if each.arg == "plural")]
            if text := _marked(function, [each.value if isinstance(each, ast.Constant) else None for each in given]):
                yield call.lineno, text


def _in_template(source: str) -> Iterator[tuple[int, Text]]:
    for call in Environment().parse(source).find_all(nodes.Call):
        function = getattr(call.node, "name", "")
        if text := _marked(function, [each.value if isinstance(each, nodes.Const) else None for each in call.args]):
            yield call.lineno, text


def _in_script(source: str) -> Iterator[tuple[int, Text]]:
    for line, english in texts_in_script(source):
        yield line, Text(english)


def _in_pot_game(source: str) -> Iterator[tuple[int, Text]]:
    game = tomllib.loads(source)
    of_streets = [street.get(key) for street in game["streets"] for key in ("name", "say")]
    for english in (game["name"], *of_streets, game.get("redeal"), *game.get("notes", ()), *game.get("ours", ())):
        if english:
            yield 1, Text(english)


_FINDERS: dict[str, Callable[[str], Iterator[tuple[int, Text]]]] = {
    "dealerassist/**/*.py": _in_python,
    "dealerassist/rules/poker/games/*.toml": _in_pot_game,
    "templates/**/*.html": _in_template,
    "dealerassist/web/static/*.js": _in_script,
}
