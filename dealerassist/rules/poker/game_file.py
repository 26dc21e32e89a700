"""Reading a pot game from its TOML file: one of ours, or a room's own."""

import re
import tomllib
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate

from dealerassist.common.fields import Several, load, text, whole, yes_or_no
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.cards import RANKS
from dealerassist.rules.poker.streets import FIRST, STEPS, UNCOUNTED, Penalty, Street
from dealerassist.rules.poker.variant import MAX_CARDS, Variant

MAX_BYTES = 16 * 1024
_SHIPPED = files(__package__) / "games"
IDS = sorted(file.name.removesuffix(".toml") for file in _SHIPPED.iterdir())


class _Choice(fields.String):
    def __init__(self, *values: str, **kwargs: Any) -> None:
        super().__init__(validate=validate.OneOf(values), **kwargs)

    def _deserialize(self, *args: Any, **kwargs: Any) -> str:
        return "-".join(super()._deserialize(*args, **kwargs).lower().replace("_", " ").split())


class _Ranks(fields.String):
    def __init__(self, least: int, most: int) -> None:
        once_each = validate.Regexp(rf"(?!.*(.).*\1)[{RANKS}]*\Z", error=f"Write each rank once, from {RANKS}.")
        super().__init__(validate=[once_each, validate.Length(least, most)])

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        typed = "".join(map(str, value)) if isinstance(value, list) else str(value)
        return re.sub(r"[\s,;]", "", typed.upper().replace("10", "T"))


class _Steps(fields.String):
    def _deserialize(self, *args: Any, **kwargs: Any) -> Any:
        typed = super()._deserialize(*args, **kwargs).lower()
        return tuple(_read_step(step) for step in re.split(r"[,;]", typed))


def _read_step(step: str) -> tuple[str, int]:
    """A verb and its number of cards, which may be written before it or after it. An uncounted verb has 0."""
    if match := re.fullmatch(r"\s*([1-9]?)\s*([a-z]+)\s*([1-9]?)\s*", step):
        before, verb, after = match.groups()
        digits = before + after
        if verb in UNCOUNTED and not digits:
            return verb, 0
        if verb in STEPS and verb not in UNCOUNTED and len(digits) == 1:
            return verb, int(digits)
    forms = ", ".join(verb if verb in UNCOUNTED else f"{verb} N" for verb in STEPS)
    raise ValidationError(f"{quoted(step.strip())} is not one of {forms}.")


class _Penalty(fields.String):
    def _deserialize(self, *args: Any, **kwargs: Any) -> Any:
        typed = " ".join(super()._deserialize(*args, **kwargs).lower().split())
        if not (match := re.fullmatch(r"(out|match|extra up|extra down)|pay ([1-9][0-9]{0,2})", typed)):
            raise ValidationError("Must be one of: out, match, pay N, extra up, extra down.")
        return Penalty(match[1]) if match[1] else Penalty("pay", int(match[2]))


class _StreetSchema(Schema):
    name = text(24, required=True)
    steps = _Steps(data_key="do", required=True)
    first = _Choice(*FIRST, required=True)
    big = yes_or_no()
    say = text(140)

    @post_load
    def make(self, data: dict[str, Any], **_: Any) -> Street:
        return Street(**data)


class _VariantSchema(Schema):
    name = text(40, required=True)
    family = _Choice("board", "draw", "stud", required=True)
    streets = Several(fields.Nested(_StreetSchema), 1, 12, required=True)
    blinds = whole(0, 3)
    kills = yes_or_no()
    from_hand = whole(1, 5)
    ranks = _Ranks(6, 13)
    joker = _Choice("none", "wild", "bug", "wild-if-down")
    bug = _Ranks(1, 4)
    flush_beats_full_house = yes_or_no()
    wins = _Choice("high", "low", "both")
    low_qualifier = whole(5, 13)
    aces_pair_high = yes_or_no()
    sevens_rule = yes_or_no()
    wild = _Ranks(0, 4)
    wild_together = _Ranks(2, 4)
    wild_card = whole(1, MAX_CARDS)
    follow = _Ranks(1, 1)
    face_up = fields.Dict(_Ranks(1, 1), _Penalty())
    draw_costs = Several(whole(1, 999), 1, 5)
    redeal = text(80)
    two_legs = yes_or_no()
    losers_match = yes_or_no()
    put_and_take = Several(whole(1, 999), 1, 5)
    notes = Several(text(400), 0, 20)
    ours = Several(text(400), 0, 20)


def _tidy(table: Any) -> Any:
    """Accept a key in any case, and with spaces or dashes in place of underscores."""
    if not isinstance(table, dict):
        return table
    tidied = {re.sub(r"[ -]", "_", key.strip().lower()): value for key, value in table.items()}
    if len(tidied) < len(table):
        raise ValueError("It gives one key twice, in different spellings.")
    return tidied


def file_text(game_id: str, source: bytes) -> str:
    if len(source) > MAX_BYTES:
        raise _unusable(game_id, f"It is over {MAX_BYTES // 1024} KiB.")
    try:
        return source.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _unusable(game_id, "It is not UTF-8. Save it again as plain text in UTF-8.") from None


@lru_cache(256)
def read_variant(game_id: str, source: str) -> Variant:
    try:
        data = _tidy(tomllib.loads(source))
        data |= {key: [data[key]] for key in ("notes", "ours") if isinstance(data.get(key), str)}
        if isinstance(data.get("streets"), list):
            data["streets"] = [*map(_tidy, data["streets"])]
        given: dict[str, Any] = load(_VariantSchema(), data)
        given |= {key: tuple(value) for key, value in given.items() if isinstance(value, list)}
        variant = Variant(game_id, **given)
        _check(variant)
    except tomllib.TOMLDecodeError as error:
        raise _unusable(game_id, f"It is not valid TOML: {error}.") from None
    except (ValueError, RecursionError, Refusal) as error:
        raise _unusable(game_id, str(error)) from None
    return variant


def _unusable(game_id: str, why: str) -> Refusal:
    return Refusal("bad-file", f"The game {game_id} cannot be used. {why}")


def _check(game: Variant) -> None:
    """Refuse keys that are each valid, but do not make a game together."""
    _check_streets(game)
    _check_hand_and_board(game)
    _check_named_cards(game)
    _check_special_rules(game)
    if game.max_players < 2:
        raise ValueError("Its deck is too small for two players.")


def _check_hand_and_board(game: Variant) -> None:
    if game.cards > MAX_CARDS:
        raise ValueError(f"A hand may have {MAX_CARDS} cards at most.")
    if game.family == "board" and not game.board:
        raise ValueError("A board game needs a board.")
    if game.board > 5 and not game.put_and_take:
        raise ValueError("A board may have 5 cards at most.")
    if game.from_hand and not 5 - game.board <= game.from_hand <= game.cards:
        raise ValueError("from_hand and the board must be able to make five.")
    if game.low_qualifier and game.wins != "both":
        raise ValueError("low_qualifier is for a game where both high and low win.")
    if game.low_qualifier and game.cards + game.board < 5:
        raise ValueError("low_qualifier needs five cards or more.")
    if game.aces_pair_high and game.cards + game.board != 2:
        raise ValueError("aces_pair_high is for a hand of two cards.")
    if game.sevens_rule and not (game.family == "draw" and game.wins == "low"):
        raise ValueError("sevens_rule is for a draw game that low wins.")


def _wild_ranks(game: Variant) -> set[str]:
    """The ranks that the file names in saying what is wild."""
    ranks = set(game.wild + game.wild_together + (game.follow or ""))
    if game.joker in ("bug", "wild-if-down"):
        ranks.update(game.bug)
    return ranks


def _check_named_cards(game: Variant) -> None:
    if game.wild_card and game.wild_card > game.cards:
        raise ValueError("wild_card is past the last card of a hand.")
    named_ranks = _wild_ranks(game) | set(game.face_up)
    if not named_ranks <= set(game.ranks):
        raise ValueError("It names a rank that its deck does not have.")
    if (game.follow or game.face_up) and not game.keeps_up_cards:
        raise ValueError("follow and face_up need up cards that stay.")


def _check_special_rules(game: Variant) -> None:
    anything_wild = _wild_ranks(game) - set(game.face_up) or game.wild_card or game.joker != "none"
    carries_a_pot = game.two_legs or game.losers_match
    if game.draw_costs and not game.does("draw"):
        raise ValueError("draw_costs needs a draw.")
    if game.kills and not game.blinds:
        raise ValueError("kills needs blinds.")
    if carries_a_pot and (game.wins == "both" or game.blinds or (game.two_legs and game.losers_match)):
        raise ValueError(
            "two_legs and losers_match are for a game with antes, where high or low alone wins, and do not go together."
        )
    if game.does("match") and (game.cards + game.board != 1 or anything_wild):
        raise ValueError("match is for a game of one card each, with nothing wild.")
    rates = len(game.put_and_take)
    if rates and (game.board != 2 * rates or game.blinds or anything_wild or carries_a_pot):
        raise ValueError("put_and_take needs a board of twice as many cards as it has rates, antes, and nothing wild.")


def _check_streets(game: Variant) -> None:
    held = showing = 0
    for number, street in enumerate(game.streets, 1):
        for verb, cards in street.steps:
            available = {
                "draw": held,
                "pass": held,
                "discard": held - 1,  # a player keeps at least one card
                "roll": held - showing,  # only a face-down card can be turned up
            }
            if verb in available and cards > available[verb]:
                raise ValueError(f"In {street.name}, the players have too few cards to {verb} {cards}.")
            if verb in ("down", "up", "either"):
                held += cards
            elif verb == "discard":
                held -= cards
        showing += street.shows
        if street.first in ("low-card", "high-card", "best-hand", "lowest-hand") and not showing:
            raise ValueError(f"In {street.name}, no card is showing to say who acts first.")
        if street.first == "after-blinds" and not game.blinds:
            raise ValueError(f"In {street.name}, the seat after the blinds acts first, but the game has no blinds.")
        if street.repeats and number < len(game.streets):
            raise ValueError(f"{street.name} goes on until the hand ends, so it must be the last street.")
    if not held:
        raise ValueError("Its streets deal the players no cards.")


def shipped_file(game_id: str) -> str:
    return (_SHIPPED / f"{game_id}.toml").read_text(encoding="utf-8")


@cache
def shipped(game_id: str) -> Variant:
    game = read_variant(game_id, shipped_file(game_id))
    return replace(game, is_built_in=True, streets=tuple(replace(each, is_built_in=True) for each in game.streets))
