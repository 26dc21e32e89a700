"""A table's settings: those of every banked game here, and each game's own beside that game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from dealerassist.common.refusal import Refusal, quoted

Options = Mapping[str, Any]

# Beside the settings while hands are read: the room's chart that `house_way` names. It is logged apart from them.
CHART = "chart"
Charts = Callable[[str], str | None]


def with_chart(options: Options, charts: Charts) -> Options:
    named = options.get("house_way", "foxwoods")
    return options if named == "foxwoods" else {**options, CHART: charts(named)}


def no_charts(chart_id: str) -> None:
    return None


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    label: str
    default: Any
    expected: str
    allows: Callable[[Any], bool]
    from_text: Callable[[str], Any] = str.lower  # as a person types it
    choices: tuple[str, ...] = ()
    takes_chart: bool = False
    # Only for a setting whose default is not how the game was dealt before the setting existed: the value that was.
    earlier_value: Any = None

    def in_words(self, value: Any) -> str:
        if self.name == "commission_bp":
            return f"Commission: {Decimal(value) / 100}%"
        shown = " to ".join(map(str, value)) if isinstance(value, list) else value
        return f"{self.label}: {shown}"


def choice(name: str, label: str, default: str, *others: str) -> Setting:
    values = (default, *others)
    return Setting(name, label, default, " or ".join(values), lambda value: value in values, choices=values)


def number(name: str, label: str, default: int, least: int, most: int) -> Setting:
    return Setting(
        name,
        label,
        default,
        f"a whole number from {least} to {most}",
        lambda value: type(value) is int and least <= value <= most,
        lambda text: int(text) if text.isdecimal() and len(text) < 10 else text,
    )


ALL_DECLINE = "If everyone declines the bank"
THE_CHIP = "chip"
MAX_COMMISSION_STEP = 100_000
_COMMISSION_STEP = Setting(
    "commission_step",
    "Smallest commission, in cents",
    THE_CHIP,
    f"{THE_CHIP}, or a whole number of cents from 1 to {MAX_COMMISSION_STEP}",
    lambda value: value == THE_CHIP or (type(value) is int and 1 <= value <= MAX_COMMISSION_STEP),
    lambda text: int(text) if text.isdecimal() and len(text) < 10 else text.lower(),
)
# A game that has this setting lets a player bank in turn at a house table.
PLAYER_BANKING = choice("player_banking", "A player may bank in turn", "off", "on")
COMMON = (
    choice("bank_use", "What uses a bank up", "gross", "net"),
    number("commission_bp", "Commission (500 is 5%)", 0, 0, 10_000),
    _COMMISSION_STEP,
    choice("commission_rounds", "Commission is rounded", "down", "up"),
    choice("settle_by", "Bonus bets are settled by", "bet", "seat"),
    choice("all_decline", ALL_DECLINE, "pause", "resume"),
    choice("rotation_clock", "40-minute rotation clock", "off", "warn", "enforce"),
    choice("free_collection", "Free collection after no action", "off", "on"),
    choice("house_way_help", "House way on request", "on", "off"),
    choice("records", "What the dealer records", "payouts", "collections"),
    number("spots", "Spots on a seat", 3, 1, 4),
)


def spelt_out(known: Mapping[str, Setting], given: Options) -> dict[str, Any]:
    """Every setting with its value, defaults included."""
    for name, value in given.items():
        if name not in known:
            raise Refusal("bad-request", f"This game has no setting {quoted(name)}. It has {', '.join(known)}.")
        if not known[name].allows(value):
            raise Refusal(
                "bad-request", f"The setting {name} must be {known[name].expected}, not {quoted(value)}.", field=name
            )
    return {name: given.get(name, setting.default) for name, setting in known.items()}


def as_logged(known: Mapping[str, Setting], logged: Options) -> dict[str, Any]:
    """Settings from the log. One that did not exist yet gets the value that says how the game was dealt then."""
    missing = {
        name: setting.default if setting.earlier_value is None else setting.earlier_value
        for name, setting in known.items()
        if name not in logged
    }
    return {**logged, **missing}
