"""Which languages there are, and which of them suits a browser."""

from collections.abc import Iterable
from dataclasses import dataclass

from dealerassist.common.refusal import Refusal, quoted


@dataclass(frozen=True, slots=True)
class Language:
    tag: str  # as in HTML and HTTP
    own_name: str
    has_plural: bool  # whether a text has one form for a count of 1, and another for the rest

    @property
    def locale(self) -> str:
        """As gettext writes the tag."""
        return self.tag.replace("-", "_")

    @property
    def plural_forms(self) -> int:
        return 2 if self.has_plural else 1


ENGLISH_TAG = "en"
LANGUAGES = {
    language.tag: language
    for language in (
        Language(ENGLISH_TAG, "English", has_plural=True),
        Language("vi", "Tiếng Việt", has_plural=False),
        Language("zh-TW", "繁體中文", has_plural=False),
        Language("zh-CN", "简体中文", has_plural=False),
        Language("es", "Español", has_plural=True),
    )
}
TRANSLATED = [language for language in LANGUAGES.values() if language.tag != ENGLISH_TAG]
_TRADITIONAL_PLACES = {"tw", "hk", "mo"}


def checked_tag(tag: str) -> str:
    if tag not in LANGUAGES:
        raise Refusal("bad-request", f"{quoted(tag)} is not one of the languages {', '.join(LANGUAGES)}.")
    return tag


def best_tag(wanted: Iterable[str]) -> str:
    """`wanted` is a browser's tags, with its favourite first."""
    for tag in wanted:
        first, *rest = tag.lower().replace("_", "-").split("-")
        if first == "zh":
            is_traditional = "hant" in rest or ("hans" not in rest and not _TRADITIONAL_PLACES.isdisjoint(rest))
            return "zh-TW" if is_traditional else "zh-CN"
        if first in LANGUAGES:
            return first
    return ENGLISH_TAG
