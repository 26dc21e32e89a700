"""Nobody with money in any of a round's banks wagers against it. No signature overrules this."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table.banked.state import Round
from dealerassist.table.commands import Context
from dealerassist.table.wagers import Parts, Wager


def require_not_banking(round: Round, context: Context, wager: Wager) -> None:
    """Refuse a wager that holds money of the banker's, or of anyone else who is in a bank."""
    place = [wager.seat, wager.spot]
    if round.banker and _holds(context, wager.parts, round.banker.patron):
        raise Refusal(
            "bad-request",
            say(
                "The banker, at seat {seat}, cannot wager against their own bank. Leave their money off {place:place}.",
                seat=round.banker.seat,
                place=place,
            ),
        )
    for number, bank in enumerate(round.banks, 1):
        if any(_holds(context, wager.parts, part.patron) for part in bank.parts):
            raise Refusal(
                "bad-request",
                say(
                    "A patron with money in bank {bank} cannot also wager on {place:place}. "
                    "Leave their money off that spot, or first take it out of bank {bank}.",
                    bank=number,
                    place=place,
                ),
            )


def require_not_wagering(round: Round, context: Context, bank: int, stake: Parts) -> None:
    """Refuse a stake that holds money of anyone who has a wager."""
    for wager in round.wagers:
        if any(_holds(context, wager.parts, part.patron) for part in stake):
            raise Refusal(
                "cannot-bank",
                say(
                    "A patron with a wager on {place:place} cannot also have money in bank {bank}. "
                    "Leave them out of that bank, or first take their wager off.",
                    place=[wager.seat, wager.spot],
                    bank=bank,
                ),
            )


def require_free_to_bank(round: Round, context: Context, seat: int, patron: int) -> None:
    """Refuse the bank to someone with a wager at another seat. The wagers at their own come off as they take it."""
    for wager in round.wagers:
        if wager.seat != seat and _holds(context, wager.parts, patron):
            raise Refusal(
                "cannot-bank",
                say(
                    "That patron has a wager on {place:place}, so cannot bank from seat {seat}. "
                    "First take their wager off, or offer the bank onward.",
                    place=[wager.seat, wager.spot],
                    seat=seat,
                ),
            )


def _holds(context: Context, parts: Parts, patron: int | None) -> bool:
    return any(context.same_person(part.patron, patron) for part in parts)
