"""The chips and preset amounts that a pad offers."""

PRESETS = 8
_CHIPS = (25, 50, 100, 500, 2500, 10_000, 50_000, 100_000, 500_000, 2_500_000)


def chips(chip: int) -> list[int]:
    return [chip, *(cents for cents in _CHIPS if cents > chip and cents % chip == 0)][:6]
