"""In words, what a banked round's payments do not show: the coup, a push of every wager, and the house's part."""

from dealerassist.common.money import dollars, signed_dollars
from dealerassist.room.corrections.figures import Figures
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.rules.banked.bets import is_bonus, name_of, name_of_line
from dealerassist.rules.banked.house import houses_wager, players_bank
from dealerassist.rules.banked.request import Request, from_json

_DOES = {"win": "wins", "lose": "loses", "push": "pushes"}


def request_in(figures: Figures) -> Request | None:
    """Of a banked round with payouts."""
    return from_json(figures.request) if figures.request and isinstance(figures.ruling, BankedRuling) else None


def in_full(figures: Figures) -> list[str]:
    """Sentences, for a round's own page."""
    request, ruling = request_in(figures), figures.ruling
    if not (request and isinstance(ruling, BankedRuling)):
        return []
    found = []
    if request.coup:
        found.append(f"The coup: {request.game.read(request.coup, request.options).makes}.")
    if request.banker_pushes:
        found.append(f"The banker's hand is {request.game.pushing_hand(request.options)}, so every wager pushes.")
    found += _of_a_players_bank(request, ruling)
    if ruling.house:
        commission = f", with {dollars(ruling.commission)} of commission" if ruling.commission else ""
        found.append(f"The house's result is {signed_dollars(ruling.house.net)}{commission}.")
    elif ruling.commission:
        found.append(f"The commission is {dollars(ruling.commission)}.")
    return found


def _of_a_players_bank(request: Request, ruling: BankedRuling) -> list[str]:
    if not (request.house and ruling.house):
        return []
    bank = players_bank(request, ruling.settlements, ruling.house.outcome)
    result = f"The bank's result is {signed_dollars(bank.against_the_players)} against the players"
    before_commission = signed_dollars(ruling.bank_net + ruling.banks[0].commission)
    if ruling.house.outcome:
        held = "".join(f", holds {each.hand}," for each in ruling.seats if each.seat == request.house.seat)
        wagers = f"wagers {dollars(houses_wager(request))} and {_DOES[ruling.house.outcome]}"
        found = [
            f"The house plays seat {request.house.seat}{held or ','} {wagers}.",
            f"{result} and {signed_dollars(bank.against_the_house)} against the house: {before_commission} in all.",
        ]
    else:
        found = ["The house co-banks.", f"{result}, and the banker's half is {before_commission}."]
    if commission := ruling.banks[0].commission:
        found.append(f"The banker pays {dollars(commission)} of commission on that.")
    if any(is_bonus(row.bet) for row in ruling.settlements):
        found.append("The bonus bets are against the house.")
    return found


def in_brief(figures: Figures) -> list[str]:
    """A few words each, for a list of rounds. A bonus bet is named only if it won."""
    request, ruling = request_in(figures), figures.ruling
    if not (request and isinstance(ruling, BankedRuling)):
        return []
    found = []
    if request.coup:
        found.append(f"Coup: {request.game.read(request.coup, request.options).makes}")
    if request.banker_pushes:
        found.append("Every wager pushes")
    for row in ruling.settlements:
        if row.bet and is_bonus(row.bet) and row.net > 0:
            names = dict.fromkeys(
                map(str, [name_of(row.bet), *([name_of_line(row.bet, row.line)] if row.line else [])])
            )
            found.append(f"Seat {row.seat}, {': '.join(names)} {signed_dollars(row.net)}")
    if request.house and ruling.house:
        found.append(f"The house{'' if request.house.wager else ', co-banking,'} {signed_dollars(ruling.house.net)}")
    if ruling.commission:
        found.append(f"Commission {dollars(ruling.commission)}")
    return found
