"""Versions of what can be edited, so that no edit overwrites what its author did not see.

A version is a short hash of each field in turn. So it needs no storing, and a refusal can say which fields changed.
"""

from base64 import urlsafe_b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import sha256

from dealerassist.common.refusal import Refusal

# The versions that an edit may replace. None replaces any, as for a program that sends no `If-Match`.
Seen = Collection[str] | None

_HASH_LENGTH = 6
MAX_VALUE_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Unshown:
    """A value that counts towards the version, but is not to be put in a message."""

    value: object


@dataclass(frozen=True, slots=True)
class Editable:
    title: str  # such as "The room's set-up"
    fields: Mapping[str, str | Unshown]  # both in words

    @property
    def version(self) -> str:
        return "".join(_hash(name, value) for name, value in self.fields.items())

    def require_unchanged(self, seen: Seen) -> None:
        if seen is None or self.version in seen:
            return
        known = {each[start : start + _HASH_LENGTH] for each in seen for start in range(0, len(each), _HASH_LENGTH)}
        changes = [_now(name, value) for name, value in self.fields.items() if _hash(name, value) not in known]
        said = f": {'; '.join(changes)}" if changes else ""
        raise Refusal("stale-edit", f"Nothing is saved. {self.title} has changed since you loaded it{said}.")


def _hash(name: str, value: str | Unshown) -> str:
    text = f"{name}\0{value if isinstance(value, str) else value.value}"
    return urlsafe_b64encode(sha256(text.encode()).digest()).decode()[:_HASH_LENGTH]


def _now(name: str, value: str | Unshown) -> str:
    if isinstance(value, Unshown):
        return f"{name} has changed"
    return f"{name} is now {value[:MAX_VALUE_SHOWN]}{'…' if value[MAX_VALUE_SHOWN:] else ''}"
