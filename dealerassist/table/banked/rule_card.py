"""A table's rules in plain words, made from its settings: to show a player, or to post."""

from collections.abc import Callable

from dealerassist.common.messages import Message, in_one_line, say
from dealerassist.common.money import dollars
from dealerassist.rules.banked.games.base import NO_SEAT
from dealerassist.rules.fees import Bands
from dealerassist.rules.settings import THE_CHIP
from dealerassist.table.banked.bonus_card import bonus_sections
from dealerassist.table.banked.rules import BankedRules


def rule_card(rules: BankedRules) -> dict[Message, list[Message]]:
    card = {
        say("The game"): rules.game.rule_card(rules.options),
        say("Wagers"): _wagers(rules),
        say("Collection"): collection_lines(rules),
        say("The bank"): _house_bank(rules) if rules.house_bank else _player_bank(rules),
        **bonus_sections(rules),
    }
    if rules.approval:
        card[say("Approval")] = [say("The room deals these rules under approval {approval}.", approval=rules.approval)]
    return card


def _wagers(rules: BankedRules) -> list[Message]:
    game, limits = rules.game, rules.limits
    start = (
        say("where three dice land, counting the banker as 1") if game.dice else say("with the seat after the banker")
    )
    if rules.house_bank and game.house_seat == NO_SEAT:
        start = say("with seat 1")
    over = (
        say("There is no maximum.")
        if limits.max is None
        else say("What is over {amount:dollars} has no action.", amount=limits.max)
    )
    return [
        in_one_line(
            say("The minimum is {least:dollars}, in {chip:dollars} chips.", least=limits.min, chip=limits.chip), over
        ),
        say(
            "Only chips in the spot play, and nothing changes after no more bets. A kum-kum wager is paid as one, "
            "and each partner owes the minimum."
        ),
        in_one_line(
            say("Action starts {start}, and runs {way_round}.", start=start, way_round=game.way_round),
            _order_of_the_sides(rules),
            say("At a seat, the seated player's wager comes before a backline.")
            if rules.options["spots"] > 1
            else None,
        ),
    ]


def _order_of_the_sides(rules: BankedRules) -> Message | None:
    if not rules.game.sides:
        return None
    first, second = rules.game.sides.values()
    if rules.options["settle_by"] == "seat":
        return say("At each seat, wagers on {first} come before those on {second}.", first=first, second=second)
    return say(
        "It goes round once for the wagers on {first}, and again for those on {second}.", first=first, second=second
    )


def _bands(bands: Bands, of: Callable[[list[Message]], Message]) -> Message | str:
    """`of` says what the amounts that the fees start from are amounts of."""
    if len(bands) == 1 and bands[0][0] == 0:
        return dollars(bands[0][1])
    each = [say("{fee:dollars} from {start:dollars}", fee=fee, start=start) for start, fee in bands]
    return of(each) if bands else say("nothing")


def collection_lines(rules: BankedRules) -> list[Message]:
    has_a_fee = any(fee for _, fee in (*rules.fees.player, *rules.fees.banker))
    lines = _fees(rules) if has_a_fee else [say("No collection is taken.")]
    return [*lines, _commission(rules)] if rules.options["commission_bp"] else lines


def _fees(rules: BankedRules) -> list[Message]:
    fees = _bands(rules.fees.player, lambda each: say("{fees:commas} wagered", fees=each))
    lines = [say("Each wager pays {fees}.", fees=fees)]
    if not rules.house_bank:
        fees = _bands(rules.fees.banker, lambda each: say("{fees:commas} in play on the table", fees=each))
        lines.append(say("Each bank pays {fees}.", fees=fees))
    lines.append(say("It is taken before the deal, and kept on a push and on no action."))
    if rules.options["free_collection"] == "on":
        lines.append(say("After no action or a misdeal, the next round's collection is free."))
    return lines


def _commission(rules: BankedRules) -> Message:
    game, options = rules.game, rules.options
    whole, odd = divmod(options["commission_bp"], 100)
    percent = f"{whole}.{odd:02}".rstrip("0") if odd else whole
    sides = [name for side, name in game.sides.items() if game.takes_commission(side)]
    wins = say("each win on {sides:and}, and no other", sides=sides) if sides else say("each win")
    step = options["commission_step"]
    unit = say("the chip") if step == THE_CHIP else say("a multiple of {amount:dollars}", amount=step)
    if options["commission_rounds"] == "up":
        return say(
            "A commission of {percent}% is taken from {wins}, rounded up to {unit}.",
            percent=percent,
            wins=wins,
            unit=unit,
        )
    return say(
        "A commission of {percent}% is taken from {wins}, rounded down to {unit}.",
        percent=percent,
        wins=wins,
        unit=unit,
    )


def _house_bank(rules: BankedRules) -> list[Message]:
    seat = rules.game.house_seat
    if rules.options.get("player_banking") != "on":
        if seat == NO_SEAT:
            return [say("The house banks every hand and covers every wager.")]
        return [say("The house banks every hand, from seat {seat}, and covers every wager.", seat=seat)]
    lines = [
        say(
            "The house banks, from seat {seat}, and covers every wager. The bank is offered to each seat in turn, "
            "and goes back to the house after each player's hand.",
            seat=seat,
        ),
        say(
            "To bank, a player must have wagered on the house's last hand, and must cover every wager, the "
            "house's too. The house plays first, for that player's last wager, or any less that they ask."
        ),
        say(
            "A player may co-bank with the house, and cover half. The house then has no wager, the bank's hand is "
            "set the house way, and the two halve the result. Any odd cent is the house's, won or lost."
        ),
    ]
    if rules.options["commission_bp"]:
        lines.append(say("A player who banks pays commission once, on their net win for the round."))
    return lines


def _player_bank(rules: BankedRules) -> list[Message]:
    options = rules.options
    use = {"gross": say("Whatever it wins or pays uses it up."), "net": say("Its wins and losses offset each other.")}
    declined = {
        "pause": say("play pauses until another seat accepts"),
        "resume": say("the last banker may go on for a new turn of two hands"),
    }
    lines = [
        in_one_line(
            say("A bank wins or loses no more than its stake."),
            use[options["bank_use"]],
            say("What no bank covers has no action."),
        ),
        say(
            "Nobody banks more than two hands running; then the bank is offered {way_round}. If everyone "
            "declines, {then}.",
            way_round=rules.game.way_round,
            then=declined[options["all_decline"]],
        ),
        say("A third party's hands are counted by company. Nobody with money in a bank may wager in that round."),
    ]
    if rules.limits.max is not None:
        lines.append(say("A seat may bank only if it had a wager on the last hand."))
    if options["rotation_clock"] != "off":
        if options["rotation_clock"] == "enforce":
            clock = say(
                "Two different people other than the third party must bank in every 40 minutes, or the game stops."
            )
        else:
            clock = say("Two different people other than the third party must bank in every 40 minutes.")
        lines.append(
            in_one_line(
                say("The bank is offered before every hand."), clock, say("A table has one third party at most.")
            )
        )
    return lines
