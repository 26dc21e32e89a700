"""A table's rules in plain words, made from its settings: to show a player, or to post."""

from dealerassist.common.money import dollars
from dealerassist.rules.banked.games.base import NO_SEAT
from dealerassist.rules.fees import Bands
from dealerassist.rules.settings import THE_CHIP
from dealerassist.table.banked.bonus_card import bonus_sections
from dealerassist.table.banked.rules import BankedRules


def rule_card(rules: BankedRules) -> dict[str, list[str]]:
    card = {
        "The game": rules.game.rule_card(rules.options),
        "Wagers": _wagers(rules),
        "Collection": collection_lines(rules),
        "The bank": _house_bank(rules) if rules.house_bank else _player_bank(rules),
        **bonus_sections(rules),
    }
    if rules.approval:
        card["Approval"] = [f"The room deals these rules under approval {rules.approval}."]
    return card


def _wagers(rules: BankedRules) -> list[str]:
    game, limits = rules.game, rules.limits
    start = "where three dice land, counting the banker as 1" if game.dice else "with the seat after the banker"
    if rules.house_bank and game.house_seat == NO_SEAT:
        start = "with seat 1"
    over = "There is no maximum." if limits.max is None else f"What is over {dollars(limits.max)} has no action."
    return [
        f"The minimum is {dollars(limits.min)}, in {dollars(limits.chip)} chips. {over}",
        "Only chips in the spot play, and nothing changes after no more bets. A kum-kum wager is paid as one, and "
        "each partner owes the minimum.",
        f"Action starts {start}, and runs {game.way_round}.",
    ]


def _bands(bands: Bands, of: str) -> str:
    if len(bands) == 1 and bands[0][0] == 0:
        return dollars(bands[0][1])
    return ", ".join(f"{dollars(fee)} from {dollars(start)}" for start, fee in bands) + f" {of}" if bands else "nothing"


def collection_lines(rules: BankedRules) -> list[str]:
    has_a_fee = any(fee for _, fee in (*rules.fees.player, *rules.fees.banker))
    lines = _fees(rules) if has_a_fee else ["No collection is taken."]
    return [*lines, _commission(rules)] if rules.options["commission_bp"] else lines


def _fees(rules: BankedRules) -> list[str]:
    lines = [f"Each wager pays {_bands(rules.fees.player, 'wagered')}."]
    if not rules.house_bank:
        lines.append(f"Each bank pays {_bands(rules.fees.banker, 'in play on the table')}.")
    lines.append("It is taken before the deal, and kept on a push and on no action.")
    if rules.options["free_collection"] == "on":
        lines.append("After no action or a misdeal, the next round's collection is free.")
    return lines


def _commission(rules: BankedRules) -> str:
    game, options = rules.game, rules.options
    whole, odd = divmod(options["commission_bp"], 100)
    percent = f"{whole}.{odd:02}".rstrip("0") if odd else whole
    sides = [str(name) for side, name in game.sides.items() if game.takes_commission(side)]
    wins = f"each win on {' or '.join(sides)}, and no other" if sides else "each win"
    step = options["commission_step"]
    unit = "the chip" if step == THE_CHIP else f"a multiple of {dollars(step)}"
    return f"A commission of {percent}% is taken from {wins}, rounded {options['commission_rounds']} to {unit}."


def _house_bank(rules: BankedRules) -> list[str]:
    seat = "" if rules.game.house_seat == NO_SEAT else f", from seat {rules.game.house_seat},"
    if rules.options.get("player_banking") != "on":
        return [f"The house banks every hand{seat} and covers every wager."]
    lines = [
        f"The house banks{seat} and covers every wager. The bank is offered to each seat in turn, and goes back to "
        "the house after each player's hand.",
        "To bank, a player must have wagered on the house's last hand, and must cover every wager, the house's too. "
        "The house plays first, for that player's last wager, or any less that they ask.",
        "A player may co-bank with the house, and cover half. The house then has no wager, the bank's hand is set "
        "the house way, and the two halve the result. Any odd cent is the house's, won or lost.",
    ]
    if rules.options["commission_bp"]:
        lines.append("A player who banks pays commission once, on their net win for the round.")
    return lines


def _player_bank(rules: BankedRules) -> list[str]:
    options = rules.options
    use = {"gross": "Whatever it wins or pays uses it up.", "net": "Its wins and losses offset each other."}
    declined = {
        "pause": "play pauses until another seat accepts",
        "resume": "the last banker may go on for a new turn of two hands",
    }
    lines = [
        f"A bank wins or loses no more than its stake. {use[options['bank_use']]} What no bank covers has no action.",
        f"Nobody banks more than two hands running; then the bank is offered {rules.game.way_round}. If everyone "
        f"declines, {declined[options['all_decline']]}.",
        "A third party's hands are counted by company. Nobody with money in a bank may wager in that round.",
    ]
    if rules.limits.max is not None:
        lines.append("A seat may bank only if it had a wager on the last hand.")
    if options["rotation_clock"] != "off":
        stops = ", or the game stops" if options["rotation_clock"] == "enforce" else ""
        lines.append(
            "The bank is offered before every hand. Two different people other than the third party must bank in "
            f"every 40 minutes{stops}. A table has one third party at most."
        )
    return lines
