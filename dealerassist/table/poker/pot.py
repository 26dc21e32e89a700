"""A pot game at the table."""

from functools import cached_property
from typing import NamedTuple

from dealerassist.common.messages import Message, say, say_count
from dealerassist.rules.cards import RANK, rank_name
from dealerassist.rules.poker import hands, pieces, pots
from dealerassist.rules.poker.showdown import SIDE_POT
from dealerassist.rules.poker.streets import FIRST, Street
from dealerassist.table.chips.ledger import NEXT_POT, POT, Due
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import up_cards as poker_up_cards
from dealerassist.table.poker.events import forced_in_words
from dealerassist.table.poker.pot_limit import PotLimit
from dealerassist.table.poker.procedure import Guide, Json, Procedure
from dealerassist.table.poker.state import UNSEEN, WIN, Forced, PokerTable
from dealerassist.table.prompt import as_sentence, headline, sentences

MAX_CALLS = 3  # in the prompt's line


class Leader(NamedTuple):
    """The best hand shown, for high or for low."""

    side: str
    seats: list[int]
    makes: Message
    cards: str


class Dealt(Procedure):
    """A game that a file describes."""

    def __init__(self, table: PokerTable) -> None:
        super().__init__(table)
        self.game = game = table.rules.variant(table.game_id)
        self.deck = game.deck
        self.max_players = game.max_players
        self.board_cards = game.board or (1 if game.may_share_a_card else 0)
        self.joker_up = game.joker == "wild-if-down"

    @property
    def street(self) -> Street:
        return self.game.streets[self.hand.street]

    @property
    def own_cards(self) -> int:
        """In a hand that has earned no extra ones."""
        return self.game.cards - 1 if self.game.may_share_a_card and self.hand.board else self.game.cards

    def named(self) -> Json:
        """A room's own game brings its file, so that the round can be ruled again from the log alone."""
        return {"game": self.game.id} | (
            {"file": self.rules.files[self.game.id]} if self.game.id in self.rules.files else {}
        )


class Pot(Dealt):
    takes = (
        c.NextStreet,
        c.CardUp,
        c.Board,
        c.PutIn,
        c.DeadMoney,
        c.PayPenalty,
        c.Fold,
        c.Kill,
        c.Checked,
        c.Redeal,
        c.NothingFollows,
        c.NoFlop,
    )
    awarding = say("Who wins?")

    def forced(self, players: list[int], blinds: tuple[int, ...]) -> tuple[Forced, ...]:
        carried_in = self.game.losers_match and self.table.play.carried.amount
        if self.game.blinds:
            ante = self.rules.options["ante_with_blinds"]
        elif carried_in:
            ante = 0
        else:
            ante = self.rules.ante
        amounts = zip(blinds, self.rules.blinds(self.game.blinds)[-len(blinds) :], strict=True) if blinds else ()
        antes = (Forced(seat, "ante", ante) for seat in players if ante)
        posted = [Forced(seat, "blind", amount) for seat, amount in amounts if seat in players]
        posting = [seat for seat in players if blinds and seat in self.table.play.posting and seat not in blinds]
        return *antes, *posted, *(Forced(seat, "post", self.big_blind) for seat in posting)

    @property
    def big_blind(self) -> int:
        return self.rules.blinds(self.game.blinds)[-1]

    @property
    def has_a_flop_or_draw(self) -> bool:
        return self.game.flop_or_draw is not None

    @cached_property
    def pot_limit(self) -> PotLimit | None:
        applies = self.rules.is_pot_limit and self.game.has_bets
        return PotLimit(self.hand, self.dead, self.rules.limits) if applies else None

    @property
    def takes_no_amounts(self) -> bool:
        """In Guts, the table knows all that is in the pot."""
        return self.game.losers_match and not self.game.has_bets

    @property
    def due(self) -> list[poker_up_cards.Due]:
        return poker_up_cards.due(self.game, self.hand, self.rules.limits.chip)

    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        if seat in self.hand.folded and poker_up_cards.strikes_out(self.game, self.hand.up_cards(seat)):
            raise out_of_order(say("Seat {seat} was struck out. If that card is wrong, put it right first.", seat=seat))
        if text.strip().lower() == WIN:
            self._require_no_other_hand(seat)
            return WIN, None
        if text.strip().lower() == SIDE_POT:
            return SIDE_POT, None
        game = self.game
        whose = pieces.seat_name(seat)
        cards = self.read(text, whose)
        pieces.require_count(cards, whose, self.own_cards, self.own_cards + game.extra_cards)
        self.require_supply(seat, cards)
        self.require_extras_earned(seat, cards, self.hand.up_cards(seat))
        if missing := [card for card in self.hand.up_cards(seat) if card not in cards]:
            raise pieces.impossible(
                whose, say("{card} was entered as face up, and is not in this hand.", card=missing[0])
            )
        own = poker_up_cards.own_wild(game, self.hand, seat)
        if own and game.wild_card:  # the ruling finds the seat's own wild card by its place in the hand
            cards.remove(own)
            cards.insert(game.wild_card - 1, own)
        return " ".join(cards), None

    def require_extras_earned(self, seat: int, cards: list[str], up: list[str]) -> None:
        most = self.own_cards + poker_up_cards.most_extras(self.game, up, cards)
        earning = {rank for rank, penalty in self.game.face_up.items() if penalty.kind.startswith("extra")}
        if earning and len(cards) > most:
            why = say(
                "it has {count} cards, and can have {most}. Only {ranks} face up earn extra cards.",
                count=len(cards),
                most=most,
                ranks=poker_up_cards.ranks_in_words(earning),
            )
            raise pieces.impossible(pieces.seat_name(seat), why)

    def _require_no_other_hand(self, seat: int) -> None:
        """`win` takes every pot, so it cannot be said past a hand that is still in."""
        if others := [other for other, text in sorted(self.hand.shown.items()) if other != seat and text != WIN]:
            raise out_of_order(
                say(
                    "Seat {seat} is not the last one left. Enter its cards, or that it wins only a side pot, "
                    "or the fold of {others:seats}.",
                    seat=seat,
                    others=others,
                )
            )

    def require_no_doubt(self) -> None:
        """`win` folds the seats that have no hand. But a seat that would be in other pots may be all in, and live."""
        hand = self.hand
        winner = next((seat for seat, text in hand.shown.items() if text == WIN), None)
        if winner is None:
            return
        self._require_no_other_hand(winner)
        middle = self.middle()
        if middle and winner in hand.put_in:
            apart = {s for pot in middle.pots for s in hand.put_in if (s in pot.seats) != (winner in pot.seats)}
            if unsure := [seat for seat in hand.live if seat in apart]:
                raise out_of_order(say("Enter the hand or the fold of {seats:seats}.", seats=unsure))

    def has_a_side_pot_alone(self, seat: int) -> bool:
        middle = self.middle()
        return middle is not None and len(middle.pots) > 1 and middle.pots[-1].seats == [seat]

    def advice(self) -> Message | None:
        if self.takes_no_amounts or not (self.hand.dead and self.table.play.carried.amount):
            return None
        return say("The {amount:dollars} carried in is counted already.", amount=self.hand.dead)

    def made(self) -> dict[int, hands.ShownCards]:
        """The hands that have been shown, once the board is whole."""
        game = self.game
        board = self.hand.board.split()
        wild = poker_up_cards.wild_for_all(game, self.hand)
        shown = {seat: text.split() for seat, text in self.hand.cards_shown.items()}
        whole = {seat: cards for seat, cards in shown.items() if len(cards + board) >= game.cards + game.board}
        return {
            seat: hands.ShownCards(game, cards, board, wild)
            for seat, cards in whole.items()
            if len(board) >= game.board
        }

    def leaders(self) -> list[Leader]:
        """For each side of the pot. No amounts need have been entered."""
        made = self.made()
        found = []
        for side in self.game.sides:
            if ranked := {seat: strength for seat, hand in made.items() if (strength := hand.strength(side))}:
                best = [seat for seat in ranked if ranked[seat] == max(ranked.values())]
                hand, strength = made[best[0]], ranked[best[0]]
                found.append(Leader(side, best, hand.name(side, strength), " ".join(hand.best_five(side, strength))))
        return found

    @property
    def dead(self) -> int:
        return self.hand.dead + sum(amount for _, amount in self.hand.penalties)

    def _stakes(self) -> dict[int, int]:
        """In a game that has no bets, everyone is in for their ante, even if that is nothing."""
        return {s: self.hand.staked(s) for s in self.hand.players if self.hand.staked(s) or self.game.losers_match}

    def middle(self) -> pots.Middle | None:
        """The pots so far. A seat that has no amount and no hand entered counts as folded."""
        hand = self.hand
        stakes = self._stakes()
        live = [seat for seat in stakes if seat not in hand.folded and (seat in hand.put_in or seat in hand.shown)]
        return pots.gather(stakes, live, sum(self.bill.pot_terms.values()), self.dead) if len(live) > 1 else None

    def terms(self) -> Json:
        hand = self.hand
        limits = self.pot_limit.terms if self.pot_limit else {"limits": {"chip": self.rules.limits.chip}}
        up_cards = {"up_cards": " ".join(each.card for each in hand.up)} if self.game.follow else {}
        return {**self.named(), **limits, **self.bill.pot_terms, "button": hand.button, **up_cards}

    def request(self) -> Json:
        hand, game = self.hand, self.game
        stakes = self._stakes()
        shown = {seat: text for seat, text in hand.shown.items() if text == WIN} or hand.shown
        if not hand.put_in and not game.losers_match:
            raise out_of_order(say("Enter what each seat put in."))
        if WIN not in shown.values() and (open := [s for s in hand.live if s in hand.put_in and s not in shown]):
            raise out_of_order(say("Enter the hand or the fold of {seats:seats}.", seats=open))
        if not shown:
            raise out_of_order(say("Enter the hands shown, or the last player left."))
        if not game.losers_match and (unknown := [seat for seat in shown if seat not in hand.put_in]):
            raise out_of_order(say("Enter what {seats:seats} put in.", seats=unknown))
        if len(stakes) < 2:
            raise out_of_order(say("Enter what the other seats put in."))
        if owing := [each.seat for each in self.due if each.seat in shown]:
            raise out_of_order(say("Seat {seat} has a penalty to pay, or must drop.", seat=owing[0]))
        contested = len([text for text in shown.values() if text not in UNSEEN]) > 1
        if contested and len(hand.board.split()) < game.board:
            raise out_of_order(say("Enter the whole board."))
        if contested and poker_up_cards.wild_is_open(game, hand):
            led = rank_name(RANK[game.follow or ""])
            raise out_of_order(say("Enter the last {rank} up and the next card, or confirm none.", rank=led))
        optional: Json = {
            "board": hand.board,
            "dead": self.dead,
            "legs": [*hand.legs],
            "checked": [*hand.checked],
            "before_draw": hand.before_draw if hand.checked else None,
        }
        return {
            **self.terms(),
            **{name: value for name, value in optional.items() if value},
            "seats": [
                {"seat": s, "put_in": cents} | ({"hand": shown[s]} if s in shown else {}) for s, cents in stakes.items()
            ],
        }

    @property
    def _later_antes(self) -> list[Forced]:
        """Those that redeals took. The first deal has one from every player."""
        return [each for each in self.hand.forced if each.what == "ante"][len(self.hand.players) :]

    def due_in_play(self) -> Due:
        due: Due = {}
        for seat in self.hand.players:
            due[self.owner(seat, "penalty")] = {POT: -sum(self.hand.paid(seat))}
            due[self.owner(seat, "ante")] = {POT: -sum(each.amount for each in self._later_antes if each.seat == seat)}
        return {owner: legs for owner, legs in due.items() if legs[POT]}

    def due_by_ruling(self) -> Due:
        ruling = self.hand.ruling
        if ruling is None:
            return {}
        return {
            self.owner(each.seat): {POT: each.cents, NEXT_POT: -ruling.matched_by(each.seat)} for each in ruling.awards
        }

    def verdict(self) -> Message:
        ruling = self.hand.ruling
        assert ruling
        paid = [
            say("{amount:dollars} to seat {seat}", amount=award.cents, seat=award.seat)
            for award in ruling.awards
            if award.cents
        ]
        if not paid:
            pay = say("The pot stays")
        elif len(paid) > MAX_CALLS:
            pay = say_count("PAY {count} seat, as listed", "PAY {count} seats, as listed", count=len(paid))
        else:
            pay = say("PAY {awards:dots}", awards=paid)
        if not ruling.matches:
            return pay
        seats = [match.seat for match in ruling.matches]
        amount = ruling.matches[0].cents
        if len(seats) > 1:
            take = say("TAKE {amount:dollars} from each of {seats:seats}", amount=amount, seats=seats)
        else:
            take = say("TAKE {amount:dollars} from {seats:seats}", amount=amount, seats=seats)
        return say("{calls:dots}", calls=[pay, take])

    def guide(self) -> Guide:
        hand = self.hand
        if due := self.due:
            return _penalty_guide(due[0])
        if len(hand.live) == 1:
            return Guide(
                say("Seat {seat} is the last one left", seat=hand.live[0]),
                say("Push the pot, and go on to the next hand."),
            )
        opener = self._opener()
        if self.street.does("beat"):
            roller = poker_up_cards.roller(self.game, hand)
            if opener and poker_up_cards.first_to_act(self.game, hand):
                then = say("Then seat {seat} turns cards up.", seat=roller) if roller else say("Then the showdown.")
                return Guide(headline(opener), sentences(then, self.street.note if roller else None))
            if not roller:
                return Guide(say("Go on to the showdown"), say("Nobody behind the leader has a card left to turn."))
            return Guide(say("Seat {seat} turns cards up until it leads", seat=roller), sentences(self.street.note))
        if not hand.street and not hand.up and hand.forced and not self._later_antes:
            detail = sentences(as_sentence(self.street.described), opener, self.street.note)
            return Guide(headline(forced_in_words(hand.forced)), detail)
        carried = self.takes_no_amounts and self.table.play.carried.amount
        no_ante = say("No ante: the matched pot is counted already.") if carried else None
        return Guide(self.street.described, sentences(no_ante, opener, self.street.note))

    def _opener(self) -> Message | None:
        """Who starts the betting, and for how much. None on a street that has no betting."""
        street = self.street
        if street.first == "none":
            return None
        seat = poker_up_cards.first_to_act(self.game, self.hand)
        if street.first in ("low-card", "high-card"):
            who = say("Seat {seat} brings it in", seat=seat) if seat else FIRST[street.first]
            return say("{who_opens}, for {amount:dollars}.", who_opens=who, amount=self.rules.bring_in)
        who = say("Seat {seat} acts first", seat=seat) if seat else FIRST[street.first]
        times = 2 if self.hand.killed else 1
        if street.first == "after-blinds" and self.game.blinds == 3 and self.rules.options["opening"] == "straddle":
            straddle = 2 * times * self.rules.blinds(3)[-1]
            return say("{who_opens}, and must open for {amount:dollars}.", who_opens=who, amount=straddle)
        if self.pot_limit:
            return self.pot_limit.for_the_opener(who, seat)
        limits = self.rules.limits
        if not limits.max:
            return say("{who_opens}.", who_opens=who)
        bet = times * (limits.max if street.big else limits.min)
        return say("{who_opens}; the bet is {amount:dollars}.", who_opens=who, amount=bet)


def _penalty_guide(due: poker_up_cards.Due) -> Guide:
    if due.cents is None:
        # Translators: to drop is to fold.
        line = say("Seat {seat} pays as much as the pot, or drops", seat=due.seat)
    else:
        # Translators: to drop is to fold.
        line = say("Seat {seat} pays {amount:dollars}, or drops", seat=due.seat, amount=due.cents)
    return Guide(line, say("That is the penalty for {card} face up.", card=due.card))
