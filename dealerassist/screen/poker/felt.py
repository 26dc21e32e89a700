"""A poker table as the dealer sees it."""

from dataclasses import dataclass

from dealerassist.common.money import dollars, signed_dollars
from dealerassist.rules.cards import RANK, rank_name
from dealerassist.rules.poker.hands import is_joker
from dealerassist.rules.poker.showdown import SIDE_POT
from dealerassist.screen.felt import Drawing, Line, SeatView, settled_line, short
from dealerassist.screen.language import tr, tr_as, words
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.event import Names
from dealerassist.table.poker import blinds, up_cards
from dealerassist.table.poker.chips import result_is_an_order
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import WIN, PokerTable


@dataclass(frozen=True, slots=True)
class PokerFelt(Drawing):
    middle = "pot"
    game: str = ""
    board: str = ""
    wild: str = ""
    dead: int = 0
    collection: int | None = None
    carried: bool = False
    jackpot: int = 0
    by_time: bool = False


def felt(table: PokerTable, game: Procedure | None, names: Names) -> PokerFelt:
    first = up_cards.first_to_act(game.game, game.hand) if isinstance(game, Pot) and _betting(game) else None
    seats = [_seat(table, game, seat, names, seat == first) for seat in range(1, table.seat_count + 1)]
    if game is None:
        return PokerFelt(seats, words(table.rules.shown_title))
    wild, dead = (words(up_cards.wild_now(game.game, game.hand)), game.dead) if isinstance(game, Pot) else ("", 0)
    return PokerFelt(
        seats,
        words(table.rules.shown_name(table.game_id)),
        game.hand.board,
        wild,
        dead,
        game.bill.collection,
        bool(table.play.carried.amount),
        game.bill.jackpot,
        bool(table.rules.time_collection),
    )


def _betting(game: Pot) -> bool:
    return not (game.hand.shown or game.hand.put_in) and len(game.hand.live) > 1


def _seat(table: PokerTable, game: Procedure | None, seat: int, names: Names, is_next: bool) -> SeatView:
    hand = game.hand if game else table.hand
    patron = table.seats.get(seat) or hand.players.get(seat)
    marks: tuple[str, ...] = ()
    if seat == (game.hand.button if game else blinds.button(table)):
        # Translators: a seat's mark, so keep it short. It has the dealer button.
        marks += (tr("BUTTON"),)
    if seat in hand.legs:
        # Translators: a seat's mark. It has the first of the two wins that take the pot.
        marks += (tr("LEG"),)
    if game and _owes_time(game, seat):
        # Translators: a seat's mark. It owes the fee for this half hour.
        marks += (tr("TIME"),)
    name = short(names.patron(patron)) if patron else None
    if game is None or seat not in hand.players:
        return SeatView(seat, name, marks, (), _why_dealt_out(table, seat), False)
    cards = hand.cards_shown.get(seat) or " ".join(hand.up_cards(seat))
    return SeatView(
        seat, name, marks, _money(game, seat), _note(game, seat), is_next, "" if seat in hand.folded else cards
    )


def _owes_time(game: Procedure, seat: int) -> bool:
    """The mark follows a player who moves, and stays on the seat of one who has left until someone else takes it."""
    patron = game.table.seats.get(seat)
    for each in game.bill.from_seats:
        has_left = not game.table.seat_of(each.patron)
        if each.what == "time" and (each.patron == patron or (has_left and not patron and each.seat == seat)):
            return True
    return False


def _why_dealt_out(table: PokerTable, seat: int) -> str:
    if seat in table.play.away:
        return tr("Sitting out")
    if seat not in table.seats:
        return ""
    if table.opened:
        return tr("Not in this hand")
    lineup = blinds.lineup(table)
    if seat in lineup.wait_for_button:
        return tr("Waits for the button")
    return tr("Missed the big blind") if seat in lineup.wait_for_blind else ""


def _money(game: Procedure, seat: int) -> tuple[Line, ...]:
    hand = game.hand
    tally = game.table.chips.of_round(game.table.number).get(game.owner(seat))
    if tally and tally.to_move and isinstance(game, Pot):
        return (Line(words(ChipWords(game.table).instruction(tally)), style="to-move"),)
    is_an_order = hand.ruling is not None and result_is_an_order(game)
    if hand.ruling and not isinstance(game, Pot):
        net = sum(p.cents if p.payee == seat else -p.cents for p in game.payments() if seat in (p.payer, p.payee))
        return (Line(signed_dollars(net), style="win" if net > 0 else "lose" if net else "push"),)
    if hand.ruling and (won := hand.ruling.spot_nets().get((seat, 1))):
        return (settled_line(won, tally, is_an_order),)
    if hand.ruling and (matched := hand.ruling.matched_by(seat)):
        return (settled_line(-matched, tally, is_an_order),)
    if isinstance(game, Pot) and game.pot_limit and seat in game.pot_limit.seats_over:
        return (Line(dollars(hand.staked(seat)), tr("over pot"), "flagged"),)
    forced = [each.what for each in hand.forced if each.seat == seat and seat not in hand.put_in]
    return (Line(dollars(hand.staked(seat)), _put_in_as(forced[-1] if forced else None)),) if hand.staked(seat) else ()


def _put_in_as(forced: str | None) -> str:
    notes = {
        "ante": tr_as("beside an amount in the pot", "ante"),
        "blind": tr_as("beside an amount in the pot", "blind"),
        "kill": tr_as("beside an amount in the pot", "kill"),
        "post": tr_as("beside an amount in the pot", "post"),
    }
    return notes[forced] if forced else tr_as("beside an amount in the pot", "in")


def _note(game: Procedure, seat: int) -> str:
    if game.table.has_left(seat):
        return tr("Last player's chips") if seat in game.table.seats else tr_as("has left the table", "Left")
    if seat in game.hand.folded:
        if isinstance(game, Pot) and up_cards.put_out(game.game, game.hand, seat):
            return tr_as("out of the hand", "Out")
        return tr("Retired") if isinstance(game, Pan) else tr("Folded")
    if seat in game.table.play.away and not game.hand.shown.get(seat):
        return tr("Sits out next")
    if game.hand.shown.get(seat) == SIDE_POT:
        return tr("Side pot only")
    own = up_cards.own_wild(game.game, game.hand, seat) if isinstance(game, Pot) else None
    if own and not is_joker(own):
        return tr("Wild: {ranks}", ranks=rank_name(RANK[own[0]], plural=True))
    return (
        tr("Last one left") if game.hand.shown.get(seat) == WIN else tr("Checked") if seat in game.hand.checked else ""
    )
