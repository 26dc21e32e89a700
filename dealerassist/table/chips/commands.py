"""What a dealer says of chips. Each docstring is the command's line in the API's documentation."""

from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.fields import text, whole
from dealerassist.table.commands import Command

COLLECTION = "collection"


@dataclass(frozen=True)
class ChipsMoved(Command, name="chips-moved"):
    """Confirm that chips have been put right, as the table's `to_move` says."""

    id: Annotated[str | None, text(60, "One of `to_move`. Left out, it is all of them.")] = None


@dataclass(frozen=True)
class ChipsNotMoved(Command, name="chips-not-moved"):
    """Say that the earlier instruction was never carried out, so that only the new one is."""

    id: Annotated[
        str | None,
        text(60, f"One of `to_move`, or `{COLLECTION}` for the last drop. Left out, it is every payment there."),
    ] = None


@dataclass(frozen=True)
class ChipsMovedEarlier(Command, name="chips-moved-earlier"):
    """Say that an item of `to_move` had been carried out, with no answer, before a later change replaced it."""

    id: Annotated[str | None, text(60, "As it was in `to_move`. Left out, it is all that were replaced.")] = None
    back: Annotated[int, whole(1, 5, "Where several were replaced: 1 is the latest, and 2 the one before.")] = 1


@dataclass(frozen=True)
class WithdrawAnswer(Command, name="withdraw-answer"):
    """Take back a mis-tapped `chips-moved` or `chips-not-moved`, before play goes on."""

    id: Annotated[str | None, text(60, "As it was in `to_move`. Left out, it is every answer.")] = None
