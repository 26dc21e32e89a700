"""What is written on a banked table's sheet, and the figures that the rules give for it."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections import banked
from dealerassist.room.corrections.figures import Changes, Figures
from dealerassist.room.corrections.wagers import with_sides_and_bets
from dealerassist.rules.banked.request import FloorCall, House, Request
from dealerassist.rules.settings import PLAYER_BANKING
from dealerassist.service import corrections, house_way_charts
from dealerassist.service.paper_owners import Who
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.closing import Discrepancy
from dealerassist.table.parties import Party
from dealerassist.table.wagers import Bank, Banker, HousePart, Part, Wager, amount_of


@dataclass(frozen=True, slots=True)
class Equipment:
    """What a sheet says was in use. Whatever it leaves out is as the log had it at the time."""

    deck: str | None = None
    box: str | None = None
    jackpot_box: str | None = None
    rules_version: int | None = None
    new_deck: bool = False  # the deck is right, though neither the log nor an earlier sheet has it


AS_LOGGED = Equipment()


@dataclass(frozen=True, slots=True)
class Paper:
    """What is written on a banked table's sheet."""

    played_at: datetime
    dealer_badge: str
    banker_seat: int
    dice: int | None
    hands: dict[int, str]
    wagers: tuple[Wager, ...]
    banks: tuple[Bank, ...]
    equipment: Equipment = AS_LOGGED
    players: dict[int, Who] = field(default_factory=dict)  # by seat; the rest are as the log had them
    ask_who: bool = False  # refuse a wager whose seat's player is in doubt, and do not leave it unnamed
    hands_running: int = 1  # the banker's, with this one
    declined: tuple[int, ...] = ()  # the seats that said no to the bank
    rulings: dict[int, FloorCall | None] = field(default_factory=dict)
    forfeited: dict[tuple[int, int], bool] = field(default_factory=dict)
    follows: dict[tuple[int, int], bool] = field(default_factory=dict)
    unpaid: dict[Party, str | None] = field(default_factory=dict)  # the waiver's reason; none for a free collection
    sides: dict[tuple[int, int], str] = field(default_factory=dict)  # these six are as in `Changes`
    bets: dict[tuple[int, int, str], int] = field(default_factory=dict)
    lines: dict[tuple[int | None, str], str] = field(default_factory=dict)
    coup: str | None = None
    banker_pushes: bool | None = None
    house: HousePart | None = None
    # What the dealer says changed hands. It is only held against the ruling.
    collection: int | None = None
    paid: dict[int, int] = field(default_factory=dict)  # to each seat, with its backline; negative if taken
    keep_discrepancies: bool = False


def banker_of(rules: BankedRules, paper: Paper) -> Banker:
    players_may_bank = not rules.house_bank or rules.options.get(PLAYER_BANKING.name) == "on"
    if rules.house_bank and players_may_bank:
        _require_a_turn_or_none(rules, paper)
    elif paper.house:
        why = "That table did not let a player take a turn with the house's bank."
        raise Refusal("bad-request", why, field="house")
    has_a_wager = paper.wagers or (paper.house and paper.house.wager)
    the_house_banks = rules.house_bank and not paper.house
    if not has_a_wager or the_house_banks == bool(paper.banks):
        raise Refusal("bad-request", "A sheet needs a wager, and a stake unless the house banks.")
    for number, bank in enumerate(paper.banks, 1):
        if bank.seat and bank.parts[0].patron is None:
            why = f"Say who banked in seat {bank.seat}: a card, a guest, or new for a walk-in."
            raise Refusal("name-needed", why, field=f"player-{bank.seat}")
        _require_named(bank.parts, f"stake-{number}")
    for wager in paper.wagers:
        if wager.parts[1:]:
            _require_named(wager.parts, f"wager-{wager.seat}-{wager.spot}")
    if the_house_banks:
        banker = rules.house
    else:
        banker = Banker(paper.banker_seat, paper.banks[0].parts[0].patron, hand=paper.hands_running)
    with_wagers = {wager.seat for wager in paper.wagers}
    if strays := paper.hands.keys() - {banker.seat, rules.house.seat if paper.house else None, *with_wagers}:
        raise Refusal("bad-request", f"Seat {min(strays)} has a hand, but no wager.", field=f"wager-{min(strays)}-1")
    if strays := paper.paid.keys() - with_wagers - ({banker.seat} if paper.house else set()):
        why = f"Seat {min(strays)} has an amount paid or taken, but no wager."
        raise Refusal("bad-request", why, field=f"paid-{min(strays)}")
    for seat in paper.declined:
        is_the_houses = rules.house_bank and seat == rules.house.seat
        if not players_may_bank or is_the_houses or seat == banker.seat or seat > rules.game.seats:
            raise Refusal("bad-request", f"Seat {seat} cannot have declined the bank.", field=f"declined-{seat}")
    return banker


def _require_a_turn_or_none(rules: BankedRules, paper: Paper) -> None:
    """At a house table, a sheet has all of a player's turn with the bank, or none of it."""
    names_a_banker = paper.banker_seat != rules.house.seat
    if not (paper.banks or paper.house or names_a_banker):
        return
    if not names_a_banker:
        why = f"Say which seat's player banked. Seat {rules.house.seat} is the house's."
        raise Refusal("bad-request", why, field="banker_seat")
    if len(paper.banks) != 1:
        raise Refusal("bad-request", "A player who banks at a house table has one stake.", field="stake-1")
    if not paper.house:
        raise Refusal("bad-request", "A player banked, so give the house's wager, or say co-bank.", field="house")
    if paper.hands_running > 1:
        raise Refusal("bad-request", "At a house table a player banks for one hand.", field="hands_running")


def _require_named(parts: tuple[Part, ...], field: str) -> None:
    if any(part.patron is None for part in parts):
        raise Refusal("name-needed", "Everyone in a bank or a pool must be named.", field=field)


def figures_on(conn: Connection, rules: BankedRules, paper: Paper, banker: Banker) -> Figures:
    for reason in paper.unpaid.values():
        if reason is not None:
            corrections.require_published(conn, reason)
        elif rules.options["free_collection"] != "on":
            raise Refusal("bad-request", "That table gave no free collections.")
    empty_table = Request(
        game=rules.game,
        options=rules.options,
        limits=rules.limits,
        fees=rules.fees,
        dice=paper.dice,
        banker_seat=banker.seat,
        banker_hand=None,
        banks=tuple(amount_of(bank.parts) for bank in paper.banks),
        seats=(),
        offered=rules.offered,
        house=House(rules.house.seat, paper.house.wager) if paper.house else None,
    )
    written = Changes(
        hands=paper.hands,
        rulings=paper.rulings,
        forfeited=paper.forfeited,
        follows=paper.follows,
        waivers=paper.unpaid,
        sides=paper.sides,
        bets=paper.bets,
        lines=paper.lines,
        coup=paper.coup,
        banker_pushes=paper.banker_pushes,
    )
    wagers = with_sides_and_bets(paper.wagers, written, empty_table)
    banked.require_money(written, empty_table, {(wager.seat, wager.spot) for wager in paper.wagers})
    charts = partial(house_way_charts.find, conn)
    return banked.ruled(empty_table, wagers, paper.banks, written, paper.unpaid, charts)


def discrepancies_in(paper: Paper, figures: Figures) -> tuple[Discrepancy, ...]:
    """Most are slips in typing. So they are refused, until the two who sign say that the sheet really has them."""
    nets = figures.seat_nets() | ({paper.banker_seat: figures.bank_net} if paper.house else {})
    compared = [Discrepancy(seat, written, nets.get(seat) or 0) for seat, written in sorted(paper.paid.items())]
    if paper.collection is not None:
        compared.append(Discrepancy(None, paper.collection, figures.collection))
    found = tuple(each for each in compared if each.written != each.due)
    if found and not paper.keep_discrepancies:
        raise Refusal(
            "bad-request",
            f"It does not add up: {'; '.join(map(str, found))}. Check what you typed. "
            "If the sheet really says that, keep the discrepancies, and it is flagged.",
            field=f"paid-{found[0].seat}" if found[0].seat else "collection",
        )
    return found
