"""Games that players know by a name of their own, but that are one of ours with certain settings."""

from dataclasses import dataclass
from typing import Any

from dealerassist.common.messages import Message, say

USUAL_ROUNDING = {"commission_step": 25, "commission_rounds": "up"}  # of a casino's commission
FACE_UP = {"pushes_on": "A"}  # the push that stands in place of a commission


@dataclass(frozen=True, slots=True)
class StartingPoint:
    id: str  # set-up takes it in place of a game's
    label: Message
    game: str
    options: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.label)


_ALL = (
    StartingPoint(
        "face-up-pai-gow",
        say("Face Up Pai Gow"),
        "double-hand-poker",
        {**FACE_UP, "commission_bp": 0, "wheel": "second"},
    ),
    StartingPoint("ez-baccarat", say("EZ Baccarat"), "baccarat", {"three_card_seven": "push", "commission_bp": 0}),
    StartingPoint(
        "commission-baccarat",
        say("Baccarat with commission"),
        "baccarat",
        {"three_card_seven": "pays", "commission_bp": 500, **USUAL_ROUNDING},
    ),
    StartingPoint("pure-21-5", say("Pure 21.5 Blackjack"), "blackjack-21", {"natural_pays": [6, 5]}),
)
STARTING_POINTS = {point.id: point for point in _ALL}
LABELS = {point.name: point.label for point in _ALL}  # for a table that keeps its starting point's name as its title
