"""When a banked table's setting can make no difference, so that its form leaves it out."""

from collections.abc import Mapping

from dealerassist.room.settings import RoomSettings
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.starting_points import FACE_UP
from dealerassist.table.banked.rules import BankedRules

# For a setting: other boxes of the form, each with the value that leaves the setting idle.
IDLE_WHEN: dict[str, dict[str, str]] = {
    "bank_use": {"bank": "house"},
    "all_decline": {"bank": "house"},
    "rotation_clock": {"bank": "house"},
    "player_banking": {"bank": "player"},
    "commission_bp": FACE_UP,
    "commission_step": {"commission_bp": "0", **FACE_UP},
    "commission_rounds": {"commission_bp": "0", **FACE_UP},
}
_NOT_IN_CALIFORNIA = {"commission_bp", "commission_step", "commission_rounds", "player_banking"}


def is_idle(setting: str, boxes: Mapping[str, str]) -> bool:
    return any(boxes.get(box, "").strip() == value for box, value in IDLE_WHEN.get(setting, {}).items())


def always_idle(rules: BankedRules, room: RoomSettings) -> set[str]:
    """For this game in this room, whatever else is chosen."""
    by_the_room = _NOT_IN_CALIFORNIA if room.jurisdiction == "california" else set()
    return by_the_room | (set() if GAMES[rules.game_id].has_house_way else {"house_way_help"})
