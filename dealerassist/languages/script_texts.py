"""The texts in the pages' JavaScript. A script writes each as `tr("...")`: see `web/static/language.js`."""

import json
import re
from collections.abc import Iterator
from functools import cache

from dealerassist.paths import STATIC

_CALL = re.compile(r'\btr\(\s*("(?:[^"\\\n]|\\.)*")')


def texts_in_script(source: str) -> Iterator[tuple[int, str]]:
    """Each with its line's number."""
    for call in _CALL.finditer(source):
        yield source.count("\n", 0, call.start()) + 1, json.loads(call[1])


@cache
def script_texts() -> list[str]:
    sources = [path.read_text(encoding="utf-8") for path in STATIC.glob("*.js")]
    return sorted({text for source in sources for _, text in texts_in_script(source)})
