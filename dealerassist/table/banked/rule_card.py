"""A table's rules in plain words, made from its settings: to show a player, or to post."""

from dealerassist.common.money import dollars
from dealerassist.rules.fees import Bands
from dealerassist.table.banked.rules import BankedRules


def rule_card(rules: BankedRules) -> dict[str, list[str]]:
    card = {
        "The game": rules.game.rule_card(rules.options),
        "Wagers": _wagers(rules),
        "Collection": _collection(rules),
        "The bank": _house_bank(rules) if rules.house_bank else _player_bank(rules),
    }
    if rules.approval:
        card["Approval"] = [f"The room deals these rules under approval {rules.approval}."]
    return card


def _wagers(rules: BankedRules) -> list[str]:
    game, limits = rules.game, rules.limits
    start = "where three dice land, counting the banker as 1" if game.dice else "with the seat after the banker"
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


def _collection(rules: BankedRules) -> list[str]:
    lines = [f"Each wager pays {_bands(rules.fees.player, 'wagered')}."]
    if not rules.house_bank:
        lines.append(f"Each bank pays {_bands(rules.fees.banker, 'in play on the table')}.")
    lines.append("It is taken before the deal, and kept on a push and on no action.")
    if rules.options["free_collection"] == "on":
        lines.append("After no action or a misdeal, the next round's collection is free.")
    if points := rules.options["commission_bp"]:
        whole, odd = divmod(points, 100)
        percent = f"{whole}.{odd:02}".rstrip("0") if odd else whole
        lines.append(f"A commission of {percent}% is taken from each win, rounded down to the chip.")
    return lines


def _house_bank(rules: BankedRules) -> list[str]:
    return ["The house banks every hand, from seat 1, and covers every wager."]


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
