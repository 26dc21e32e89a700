"""One version of a poker table's rules, and the settings that its games take."""

from dataclasses import KW_ONLY, asdict, dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from dealerassist.common.json_forms import OMIT_NONE, OMIT_ZERO
from dealerassist.common.messages import Message, say
from dealerassist.common.money import MAX_CENTS, dollars, down_to_chip, read_dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.fees import Bands, ScheduleLabel
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker import chinese, game_file, pan
from dealerassist.rules.poker.fees import PaidFrom, PokerFees
from dealerassist.rules.poker.variant import SEATS, Variant
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.rules.settings import Setting, choice, number, spelt_out

MAX_GAMES = 48  # at a dealer's-choice table: as many as fit on the tablet
_NOT_POT_GAMES = {chinese.ID: say("Chinese Poker"), pan.ID: say("Pan"), DEALERS_CHOICE: say("Dealer's Choice")}
IDS = (*game_file.IDS, *_NOT_POT_GAMES)


@dataclass(frozen=True, slots=True)
class PokerRules:
    version: int
    game_id: str
    title: str
    limits: Limits  # the small bet and the big; in Chinese Poker and Pan, `min` is a point
    collection: Bands  # by the number of players dealt in
    options: dict[str, Any]  # every setting spelt out
    files: dict[str, str]  # the text of each of the room's own games that it deals
    kind: Literal["poker"] = "poker"
    fee_schedule: Annotated[ScheduleLabel | None, OMIT_NONE] = None  # none if the fees are the table's own
    # With `collection`, these are the fields of `PokerFees`. The log leaves out each that the table does not use.
    _: KW_ONLY
    no_flop_collection: Annotated[int | None, OMIT_NONE] = None
    time_collection: Annotated[int, OMIT_ZERO] = 0
    collection_from: Annotated[PaidFrom, Field(exclude_if=lambda payer: payer == "pot")] = "pot"
    jackpot_drop: Annotated[int, OMIT_ZERO] = 0

    @property
    def fees(self) -> PokerFees:
        return PokerFees(
            self.collection, self.no_flop_collection, self.time_collection, self.collection_from, self.jackpot_drop
        )

    def with_fees(self, fees: PokerFees) -> "PokerRules":
        return replace(self, **asdict(fees))

    @property
    def takes_jackpot_drop(self) -> bool:
        return self.jackpot_drop > 0

    @property
    def by_points(self) -> bool:
        return self.game_id in (chinese.ID, pan.ID)

    @property
    def pot_games(self) -> list[str]:
        if self.game_id == DEALERS_CHOICE:
            return list(self.options.get("games") or (*game_file.IDS, *self.files))
        return [] if self.by_points else [self.game_id]

    def variant(self, game_id: str) -> Variant:
        if game_id in game_file.IDS:
            return game_file.shipped(game_id)
        if game_id not in self.files:
            raise Refusal("bad-request", f"There is no game {quoted(game_id)}. `dealerassist game list` lists them.")
        return game_file.read_variant(game_id, self.files[game_id])

    def name_of(self, game_id: str) -> str:
        return str(self.shown_name(game_id))

    def shown_name(self, game_id: str) -> Message:
        return _NOT_POT_GAMES.get(game_id) or self.variant(game_id).title

    def amount(self, setting: str, of: int, parts: int) -> int:
        """A forced bet: as it is set, or else this part of another amount."""
        chip, set_to = self.limits.chip, self.options[setting]
        return max(chip, down_to_chip(of // parts, chip)) if set_to is None else int(set_to)

    @property
    def ante(self) -> int:
        return self.amount("ante", self.limits.chip, 1)

    @property
    def bring_in(self) -> int:
        return self.amount("bring_in", self.limits.min, 2)

    def blinds(self, count: int) -> list[int]:
        big = self.amount("big_blind", self.limits.min, 1)
        small = self.amount("small_blind", big, count)
        return [[big], [small, big], [small, down_to_chip((small + big) // 2, self.limits.chip), big]][count - 1]

    @property
    def is_pot_limit(self) -> bool:
        return self.options.get("pot_limit") == "on"

    @property
    def stakes(self) -> str:
        return str(self.shown_stakes)

    @property
    def shown_title(self) -> Message | str:
        """A title of the room's own is never translated."""
        name = self.shown_name(self.game_id)
        return name if self.title == str(name) else self.title

    @property
    def shown_stakes(self) -> Message:
        least, most = self.limits.min, self.limits.max
        if self.game_id == pan.ID:
            return say("{amount:dollars} a chip", amount=least)
        if self.game_id == chinese.ID:
            return say("{amount:dollars} a point", amount=least)
        if self.is_pot_limit:
            return say("{amount:dollars}, pot limit", amount=least)
        if most is None:
            return say("{amount:dollars}, no limit", amount=least)
        return say("{small:dollars} and {big:dollars} bets", small=least, big=most)

    @property
    def collection_in_words(self) -> str:
        return str(self.fees)

    def settings(self) -> dict[str, Setting]:
        return {setting.name: setting for setting in _settings(self)}

    def typed(self, name: str) -> str:
        """A setting as a person would type it."""
        value = self.options.get(name, self.settings()[name].default)
        if name in _FORCED and value is not None:
            return dollars(value).lstrip("$").replace(",", "")
        return "" if value is None else ", ".join(value) if isinstance(value, list) else str(value)

    def __str__(self) -> str:
        settings = "; ".join(
            f"{each.label}: {self.typed(name) or 'as usual'}" for name, each in self.settings().items()
        )
        chips = f"{self.stakes}, in {dollars(self.limits.chip)} chips"
        schedule = f"; Fee schedule: {self.fee_schedule}" if self.fee_schedule else ""
        return f"{self.title}, {chips}; collection {self.collection_in_words}{schedule}; {settings}"


_FORCED = {
    "small_blind": "Small blind ($)",
    "big_blind": "Big blind ($)",
    "ante": "Ante ($)",
    "ante_with_blinds": "Ante beside the blinds ($)",
    "bring_in": "Bring-in ($)",
}
_GAMES = Setting(
    "games",
    "Games",
    None,
    f"a list of up to {MAX_GAMES} different games, or null for all",
    lambda value: (
        value is None
        or (isinstance(value, list) and all(type(each) is str for each in value) and 0 < len(set(value)) == len(value))
    ),
    lambda text: text.lower().replace(",", " ").split() or None,
)


def _forced(name: str) -> Setting:
    return Setting(
        name,
        _FORCED[name],
        None,
        "whole cents, or null to follow the limits",
        lambda value: value is None or (type(value) is int and 0 <= value <= MAX_CENTS),
        lambda text: read_dollars(text) if text.lower() not in ("", "usual") else None,
    )


def _settings(rules: PokerRules) -> list[Setting]:
    if rules.game_id == chinese.ID:
        return [number("seats", "Seats", 5, 2, 5)]
    if rules.game_id == pan.ID:
        pays = (number(name, name.replace("_", " ").capitalize(), usual, 0, 100) for name, usual in pan.PAYS.items())
        return [number("seats", "Seats", 8, 2, SEATS), *pays]
    choosing = rules.game_id == DEALERS_CHOICE
    games = [*map(rules.variant, game_file.IDS if choosing else rules.pot_games)]
    most = max(game.max_players for game in games)
    blinds, openers = any(g.blinds for g in games), {street.first for g in games for street in g.streets}
    applies = [
        (number("seats", "Seats", min(most, 7 if choosing else 9), 2, most), True),
        (_GAMES, choosing),
        (choice("pot_limit", "Pot limit", "off", "on"), any(game.has_bets for game in games)),
        (_forced("small_blind"), blinds),
        (_forced("big_blind"), blinds),
        (replace(_forced("ante_with_blinds"), default=0), blinds),
        (_forced("ante"), any(not (game.blinds or game.put_and_take) for game in games)),
        (_forced("bring_in"), bool(openers & {"low-card", "high-card"})),
        (
            choice("opening", "With three blinds, the opening bet", "straddle", "gypsy"),
            any(g.blinds == 3 for g in games),
        ),
        (
            choice("no_follow", "If no queen shows in Follow Mary", "play", "redeal"),
            any(g.follow and g.redeal for g in games),
        ),
    ]
    return [setting for setting, used in applies if used]


def checked(rules: PokerRules) -> PokerRules:
    """The rules with every setting spelt out. `files` may hold all of the room's games: the rest are dropped."""
    rules = replace(rules, options=spelt_out(rules.settings(), rules.options))
    games, limits = rules.pot_games, rules.limits
    if len([*map(rules.variant, games)]) > MAX_GAMES:
        raise Refusal("bad-request", f"A table may choose from {MAX_GAMES} games. Name them in the setting games.")
    if limits.max is not None and limits.min > limits.max and not rules.by_points:
        raise Refusal(
            "bad-request", f"The small bet, {dollars(limits.min)}, is over the big, {dollars(limits.max)}.", field="min"
        )
    if rules.is_pot_limit and limits.max is not None:
        raise Refusal(
            "bad-request", "A pot-limit table has no big bet. Remove its maximum, or set pot_limit to off.", field="max"
        )
    limits = replace(limits, max=None) if rules.by_points else limits
    limits.check()
    limits.check_chips(limits.min, "A point" if rules.by_points else "The small bet")
    for name in _FORCED.keys() & rules.options.keys():
        if rules.options[name] or (rules.options[name] == 0 and not name.startswith("ante")):
            limits.check_chips(rules.options[name], f"The setting {name}")
    if "big_blind" in rules.options and rules.blinds(2) != sorted(rules.blinds(2)):
        raise Refusal("bad-request", "The small blind is over the big blind.", field="small_blind")
    if rules.options.get("ante") == 0 and any(rules.variant(game).losers_match for game in games):
        raise Refusal("bad-request", "Guts has no bets, so it needs an ante.")
    rules.fees.check()
    options = rules.options | ({"games": games} if rules.game_id == DEALERS_CHOICE else {})
    return replace(rules, limits=limits, options=options, files={g: rules.files[g] for g in games if g in rules.files})
