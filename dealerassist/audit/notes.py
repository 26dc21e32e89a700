"""What people type is kept beside the log, as a note. The entry holds a salted hash of it.

So a note can be proved, by giving its salt and its text, or left out of evidence. Without the salt, nobody can test a
guess at what it says.
"""

from dataclasses import dataclass
from hashlib import sha256

SALT_BYTES = 16  # part of the log's format: under any other length, every stored note would fail its check


@dataclass(frozen=True, slots=True)
class Note:
    salt: bytes
    text: str

    def in_the_entry(self) -> dict[str, str]:
        return {"sha256": sha256(self.salt + self.text.encode()).hexdigest()}

    def matches(self, logged: object) -> bool:
        """The salt's length is fixed, or some of the text could be passed off as salt."""
        return len(self.salt) == SALT_BYTES and self.in_the_entry() == logged
