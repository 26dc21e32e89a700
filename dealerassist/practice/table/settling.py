"""A practice round's steps from the deal on. The hands go into the real table, so every answer is the ruling's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dealerassist.common.messages import Message, Sentences, say
from dealerassist.demo.dealing import Deal
from dealerassist.practice.table.levels import Level
from dealerassist.practice.table.own_table import after
from dealerassist.practice.table.steps import Amount, Choice, Held, Look, Result, Step
from dealerassist.rules.banked.answer import Settlement, all_reasons
from dealerassist.rules.banked.bets import BETS, is_bonus, name_of_line
from dealerassist.rules.banked.bets.base import NOTHING, PayTable
from dealerassist.rules.banked.games.base import Result as HandResult
from dealerassist.table import commands as c
from dealerassist.table.banked import bonus_readings, live_ruling
from dealerassist.table.banked.commands import EnterCoup
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.rule_card import collection_lines
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.prompt import sentences
from dealerassist.table.wagers import total_of

Payment = tuple[int, int, str | None]  # a seat, a spot, and a bet or a side


@dataclass(frozen=True, slots=True)
class Entered:
    """One hand, as it goes into the table."""

    seat: int | None  # none for the banker's, or the coup
    before: BankedTable
    after: BankedTable


def enter_every_hand(table: BankedTable, deal: Deal, context: c.Context) -> list[Entered]:
    """The banker's, and then in order of action each that any money depends on."""
    banker, now = require_banker(table).seat, table
    if deal.pushes_every_wager:  # no seat will be read, so the hands that decide a bonus bet go in with the banker's
        for seat in deal.hands:
            now = after(now, c.EnterHand(seat, deal.hands[seat].text), context)
    first = EnterCoup(deal.banker.text) if deal.game.has_coup else c.EnterHand(banker, deal.banker.text)
    now = after(now, first, context)
    entered = [Entered(None, table, now)]
    while now.reckoning and (waiting := now.reckoning.waiting_for):
        before, now = now, after(now, c.Read(waiting, deal.hands[waiting].text), context)
        entered.append(Entered(waiting, before, now))
    return entered


def _open_bets(table: BankedTable, seat: int) -> list[PayTable]:
    """The bonus bets that this seat's hand has yet to decide."""
    matter = [each for each in bonus_readings.in_play(table) if bonus_readings.matters_at(table, each, seat)]
    return [each for each in matter if not bonus_readings.made(table, each.bet, seat).is_known]


def about_the_bank(table: BankedTable, level: Level) -> Sentences:
    """A newcomer is surprised to see a bank shrink as it wins."""
    is_used_by_wins = not table.rules.house_bank and table.rules.options["bank_use"] == "gross"
    why = say("A bank plays each dollar only once, so its wins come off what is left, as its losses do.")
    has_won = any(row.net < 0 for row in live_ruling.settled(table))
    return sentences(why if level.is_guided and is_used_by_wins and has_won else None)


class Settling:
    def __init__(self, deal: Deal, entered: Sequence[Entered], level: Level) -> None:
        self._deal = deal
        self._entered = entered
        self._level = level
        self._end = entered[-1].after
        self._payments = _by_payment(live_ruling.settled(self._end))

    def steps(self) -> Iterator[Step]:
        said: set[Payment] = set()
        for each in self._entered:
            asked = [*(self._of_a_seat(each.before, each.seat) if each.seat else self._of_the_banker(each.before))]
            due = [payment for payment in self._now_final(each.after) if payment not in said]
            said.update(due)
            asked += [self._amount(each.before, payment) for payment in due]
            is_last = each is self._entered[-1]
            if is_last:
                asked += self._of_a_players_bank(each.before)
            yield from asked
            if asked and not is_last:
                yield Look(table=each.after, line=say("Go on"), detail=about_the_bank(each.after, self._level))

    def _hands(self, seat: int | None) -> tuple[Held, ...]:
        deal = self._deal
        if deal.game.has_coup:
            return (Held(None, deal.banker),)
        own = [Held(say("Seat {seat}", seat=seat), deal.hands[seat])] if seat else []
        return (*own, Held(say("Banker"), deal.banker))

    def _of_the_banker(self, table: BankedTable) -> Iterator[Step]:
        deal, game = self._deal, self._deal.game
        if game.has_coup:
            reading = game.reading_of(deal.banker)
            yield Result(
                table=table,
                unread=table,
                line=say("What is the coup?"),
                detail=sentences(game.how_to_win if self._level.is_guided else say("Tap its result.")),
                hands=self._hands(None),
                readings=(reading, deal.coup_reading(table.rules.offered)),
                right=say("The coup is {coup}", coup=game.coup_readings[reading]),
                why=Sentences(game.on_side(next(iter(game.sides)), deal.banker, deal.options).reason),
            )
            return
        if pushing := game.pushing_hand(deal.options):
            pushes = deal.pushes_every_wager
            yield Choice(
                table=table,
                line=say("Is the banker's hand {hand}?", hand=pushing),
                detail=sentences(say("If it is, every wager pushes.")),
                hands=self._hands(None),
                choices={"yes": say("Yes"), "no": say("No")},
                key="yes" if pushes else "no",
                right=say("It is, so every wager pushes") if pushes else say("It is not"),
                why=sentences(say("The banker has {hand}.", hand=deal.banker.makes)),
            )
        for pay_table in bonus_readings.in_play(table):
            if BETS[pay_table.bet].is_shared:
                yield self._line(table, pay_table, None)
        for seat in deal.hands if deal.pushes_every_wager else ():
            yield from (self._line(table, pay_table, seat) for pay_table in _open_bets(table, seat))

    def _of_a_seat(self, table: BankedTable, seat: int) -> Iterator[Step]:
        deal = self._deal
        results = deal.game.compare(deal.hands[seat], deal.banker, deal.options)
        is_plain = len(results) == 1 and not (results[0].doubled or results[0].surrendered)
        how = None if is_plain else say("For a split, a double or a surrender, tap the seat first.")
        is_the_house = table.round.is_houses_hand(seat)
        yield Result(
            table=table,
            unread=self._entered[0].before,
            seat=seat,
            line=say("Does the house's hand win, push or lose?")
            if is_the_house
            else say("Does seat {seat} win, push or lose?", seat=seat),
            detail=sentences(deal.game.how_to_win if self._level.is_guided else None, how),
            hands=self._hands(seat),
            readings=(deal.result(seat),),
            right=say("Seat {seat}: {results:commas}", seat=seat, results=[*map(_in_words, results)]),
            why=Sentences(sentence for result in results for sentence in result.reason),
        )
        for pay_table in _open_bets(table, seat):
            yield self._line(table, pay_table, seat)

    def _line(self, table: BankedTable, pay_table: PayTable, seat: int | None) -> Choice:
        bet, deal = pay_table.bet, self._deal
        lines = [*(line for line in BETS[bet].lines if line in pay_table.pays or line in pay_table.envy), NOTHING]
        made = deal.line(pay_table, seat or next(iter(deal.hands)))
        made = made if made in lines else NOTHING
        rows = [row for row in live_ruling.settled(self._end) if row.bet == bet and seat in (None, row.seat)]
        covered = [row for row in rows if row.cover == "full"]  # any other's reason is about the bank
        return Choice(
            table=table,
            seat=seat,
            line=say("What does seat {seat} make on {bet:bet}?", seat=seat, bet=bet)
            if seat
            else say("What does {bet:bet} make?", bet=bet),
            hands=self._hands(seat),
            choices={line: name_of_line(bet, line) for line in lines},
            key=made,
            right=say("{bet:bet}: {line:line}", bet=bet, line=[bet, made]),
            why=sentences(all_reasons(covered[:1]), BETS[bet].rule),
        )

    def _now_final(self, table: BankedTable) -> Iterator[Payment]:
        """The payments that the table can now give as they will end. A bonus bet that loses needs no arithmetic."""
        for payment, rows in _by_payment(live_ruling.settled(table)).items():
            net = _net(rows)
            if net == _net(self._payments.get(payment, [])) and (net > 0 or (net and not is_bonus(payment[2]))):
                yield payment

    def _amount(self, table: BankedTable, payment: Payment) -> Amount:
        seat, spot, bet = payment
        rows, net = self._payments[payment], _net(self._payments[payment])
        if net > 0:
            line = say("How much do you pay {place:place}?", place=[seat, spot])
            right = say("Pay {place:place} {amount:dollars}", place=[seat, spot], amount=net)
        else:
            line = say("How much do you take from {place:place}?", place=[seat, spot])
            right = say("Take {amount:dollars} from {place:place}", place=[seat, spot], amount=-net)
        guide = say("A win pays as much as was wagered, and a loss costs that much. The wager is on the seat.")
        is_even_money = abs(net) == rows[0].in_play
        wager = table.round.wager_on(seat, spot)
        about = say("This is for the wager, without any bonus bet.") if wager and wager.bonus else None
        about = say("This is for {bet:bet}.", bet=bet) if bet else about
        return Amount(
            table=table,
            seat=seat,
            line=line,
            detail=sentences(about, guide if self._level.is_guided and is_even_money else None),
            hands=self._hands(seat),
            facts=(*self._odds(rows[0]), *(self._commission() if net > 0 and not is_bonus(bet) else ())),
            bank_left=self._bank_left_before(rows[0]),
            cents=abs(net),
            right=right,
            why=sentences(_in_play(rows), all_reasons(rows)),
        )

    def _odds(self, row: Settlement) -> Iterator[Message]:
        """What is printed on a real felt."""
        rules = self._end.rules
        if row.bet and row.line and (pay_table := rules.pay_table(row.bet)):
            pays, to = pay_table.pays[row.line]
            yield say("{line:line} pays {pays} to {to}.", line=[row.bet, row.line], pays=pays, to=to)
        elif is_bonus(row.bet):
            yield from row.reason  # Envy is a fixed amount for each hand, and its reason lists them
        elif row.outcome == "win" and row.seat in self._deal.hands and self._deal.hands[row.seat].natural:
            pays, to = rules.options["natural_pays"]
            yield say("A natural pays {pays} to {to}.", pays=pays, to=to)

    def _commission(self) -> list[Message | str]:
        rules = self._end.rules
        return [collection_lines(rules)[-1]] if rules.options["commission_bp"] else []

    def _bank_left_before(self, row: Settlement) -> int | None:
        if self._end.rules.house_bank:
            return None
        rows = live_ruling.settled(self._end)
        place = rows.index(row)
        return rows[place - 1].bank_left if place else sum(total_of(bank.parts) for bank in self._end.round.banks)

    def _of_a_players_bank(self, table: BankedTable) -> Iterator[Step]:
        """At a house table, the banker is settled last and in one payment."""
        bank, house = self._end.reckoning and self._end.reckoning.players_bank, self._end.round.house
        if not (bank and house and bank.net):
            return
        sums = [say("Against the players, the bank's result is {net:signed_dollars}.", net=bank.against_the_players)]
        if house.wager:
            sums.append(say("Against the house, it is {net:signed_dollars}.", net=bank.against_the_house))
        else:
            sums.append(say("The house co-banks, so half of that is the banker's."))
        pay, take = say("How much do you pay the banker?"), say("How much do you take from the banker?")
        commission = say("The commission on the net win is {amount:dollars}.", amount=bank.commission)
        yield Amount(
            table=table,
            seat=require_banker(table).seat,
            line=pay if bank.net > 0 else take,
            detail=sentences(say("The banker pays commission once, on a net win.")),
            facts=(*sums, *(self._commission() if bank.net > 0 else ())),
            cents=abs(bank.net),
            right=say("The banker's result is {net:signed_dollars}", net=bank.net),
            why=sentences(*sums, commission if bank.commission else None),
        )


def _by_payment(rows: Sequence[Settlement]) -> dict[Payment, list[Settlement]]:
    """The hands of a split are paid together."""
    found: dict[Payment, list[Settlement]] = {}
    for row in rows:
        found.setdefault((row.seat, row.spot, row.bet), []).append(row)
    return found


def _net(rows: Sequence[Settlement]) -> int:
    return sum(row.net for row in rows)


def _in_play(rows: Sequence[Settlement]) -> Message | None:
    amounts = [say("{amount:dollars}", amount=row.in_play) for row in rows if row.in_play]
    return say("In play: {amounts:and}.", amounts=amounts) if amounts else None


def _in_words(result: HandResult) -> Message:
    if result.natural:
        return say("a natural")
    if result.surrendered:
        return say("a surrender")
    outcome = {"win": say("a win"), "push": say("a push"), "lose": say("a loss")}[result.outcome]
    return say("{outcome}, doubled", outcome=outcome) if result.doubled else outcome
