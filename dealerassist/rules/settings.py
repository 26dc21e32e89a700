"""A table's settings: those of every banked game here, and each game's own beside that game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dealerassist.rules.refusal import Refusal, quoted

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
    default: Any
    expected: str
    allows: Callable[[Any], bool]
    from_text: Callable[[str], Any] = str.lower  # as a person types it


def choice(name: str, default: str, *others: str) -> Setting:
    values = (default, *others)
    return Setting(name, default, " or ".join(values), lambda value: value in values)


def number(name: str, default: int, least: int, most: int) -> Setting:
    expected = f"a whole number from {least} to {most}"
    return Setting(
        name,
        default,
        expected,
        lambda value: type(value) is int and least <= value <= most,
        lambda text: int(text) if text.isdecimal() and len(text) < 10 else text,
    )


COMMON = (
    choice("bank_use", "gross", "net"),
    number("commission_bp", 0, 0, 10_000),
    choice("all_decline", "pause", "resume"),
    choice("rotation_clock", "off", "warn", "enforce"),
    choice("free_collection", "off", "on"),
    choice("house_way_help", "on", "off"),
    number("spots", 3, 1, 4),
)


def spelt_out(known: Mapping[str, Setting], given: Options) -> dict[str, Any]:
    """Every setting with its value, defaults included."""
    for name, value in given.items():
        if name not in known:
            raise Refusal("bad-request", f"This game has no setting {quoted(name)}. It has {', '.join(known)}.")
        if not known[name].allows(value):
            raise Refusal("bad-request", f"The setting {name} must be {known[name].expected}, not {quoted(value)}.")
    return {name: given.get(name, setting.default) for name, setting in known.items()}
