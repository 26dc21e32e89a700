"""A pot game at the table."""

from dealerassist.common.messages import Message
from dealerassist.common.money import dollars
from dealerassist.rules.cards import RANK, rank_name
from dealerassist.rules.poker import hands, pieces, pots
from dealerassist.rules.poker.streets import FIRST, Street
from dealerassist.table.guards import out_of_order
from dealerassist.table.payouts import seats_in_words
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import up_cards as poker_up_cards
from dealerassist.table.poker.events import forced_in_words
from dealerassist.table.poker.procedure import Json, Procedure
from dealerassist.table.poker.state import WIN, Forced, PokerTable

MAX_CALLS = 3  # in the prompt's line


class Dealt(Procedure):
    """A game that a file describes."""

    def __init__(self, table: PokerTable) -> None:
        super().__init__(table)
        self.game = game = table.rules.variant(table.game_id)
        self.deck, self.max_players = game.deck, game.max_players
        self.board_cards, self.joker_up = game.board or int(game.may_share_a_card), game.joker == "wild-if-down"

    @property
    def street(self) -> Street:
        return self.game.streets[self.hand.street]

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
    )
    awarding = "Who wins?"

    def forced(self, players: list[int], blinds: tuple[int, ...]) -> tuple[Forced, ...]:
        carried_in = self.game.losers_match and self.table.play.carried.amount
        ante = self.rules.options["ante_with_blinds"] if self.game.blinds else 0 if carried_in else self.rules.ante
        amounts = zip(blinds, self.rules.blinds(self.game.blinds)[-len(blinds) :], strict=True) if blinds else ()
        antes = (Forced(seat, "ante", ante) for seat in players if ante)
        return *antes, *(Forced(seat, "blind", amount) for seat, amount in amounts if seat in players)

    @property
    def due(self) -> list[poker_up_cards.Due]:
        return poker_up_cards.due(self.game, self.hand, self.rules.limits.chip)

    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        if seat in self.hand.folded and poker_up_cards.strikes_out(self.game, self.hand.up_cards(seat)):
            raise out_of_order(f"Seat {seat} was struck out. If that card is wrong, put it right first.")
        if text.strip().lower() == WIN:
            return WIN, None
        game, whose, common = self.game, f"Seat {seat}", int(self.game.may_share_a_card and bool(self.hand.board))
        cards, own = self.read(text, whose), poker_up_cards.own_wild(game, self.hand, seat)
        pieces.require_count(cards, whose, game.cards - common, game.cards - common + game.extra_cards)
        self.require_supply(seat, cards)
        if missing := [card for card in self.hand.up_cards(seat) if card not in cards]:
            raise pieces.impossible(whose, f"{missing[0]} was entered as face up, and is not in this hand.")
        if own and game.wild_card:  # its place is all that the order is for
            cards.remove(own)
            cards.insert(game.wild_card - 1, own)
        return " ".join(cards), None

    def made(self) -> dict[int, hands.ShownCards]:
        """The hands that have been shown, once the board is whole."""
        game, board, wild = self.game, self.hand.board.split(), poker_up_cards.wild_for_all(self.game, self.hand)
        shown = {seat: text.split() for seat, text in self.hand.shown.items() if text != WIN}
        whole = {seat: cards for seat, cards in shown.items() if len(cards + board) >= game.cards + game.board}
        return {
            seat: hands.ShownCards(game, cards, board, wild)
            for seat, cards in whole.items()
            if len(board) >= game.board
        }

    def leaders(self) -> list[tuple[str, list[int], Message, str]]:
        """For high and for low: who has the best hand shown, what it is, and its cards. It needs no amounts."""
        made, found = self.made(), []
        for side in self.game.sides:
            if ranked := {seat: strength for seat, hand in made.items() if (strength := hand.strength(side))}:
                best = [seat for seat in ranked if ranked[seat] == max(ranked.values())]
                hand, strength = made[best[0]], ranked[best[0]]
                found.append((side, best, hand.name(side, strength), " ".join(hand.best_five(side, strength))))
        return found

    @property
    def dead(self) -> int:
        return self.hand.dead + sum(amount for _, amount in self.hand.penalties)

    def _stakes(self) -> dict[int, int]:
        """In a game that has no bets, everyone is in for their ante, even if that is nothing."""
        return {s: self.hand.staked(s) for s in self.hand.players if self.hand.staked(s) or self.game.losers_match}

    def middle(self) -> pots.Middle | None:
        """The pots so far. A seat that has no amount and no hand entered counts as folded."""
        hand, stakes = self.hand, self._stakes()
        live = [seat for seat in stakes if seat not in hand.folded and (seat in hand.put_in or seat in hand.shown)]
        return pots.gather(stakes, live, hand.fee, self.dead) if len(live) > 1 else None

    def terms(self) -> Json:
        hand, limits = self.hand, {"chip": self.rules.limits.chip}
        up_cards = {"up_cards": " ".join(each.card for each in hand.up)} if self.game.follow else {}
        return {**self.named(), "limits": limits, "collection": hand.fee, "button": hand.button, **up_cards}

    def request(self) -> Json:
        hand, game, stakes = self.hand, self.game, self._stakes()
        shown = {seat: text for seat, text in hand.shown.items() if text == WIN} or hand.shown
        if not hand.put_in and not game.losers_match:
            raise out_of_order("Enter what each seat put in.")
        if WIN not in shown.values() and (open := [s for s in hand.live if s in hand.put_in and s not in shown]):
            raise out_of_order(f"Enter the hand or the fold of {seats_in_words(open)}.")
        if not shown:
            raise out_of_order("Enter the hands shown, or the last player left.")
        if not game.losers_match and (unknown := [seat for seat in shown if seat not in hand.put_in]):
            raise out_of_order(f"Enter what {seats_in_words(unknown)} put in.")
        if len(stakes) < 2:
            raise out_of_order("Enter what the other seats put in.")
        if owing := [each.seat for each in self.due if each.seat in shown]:
            raise out_of_order(f"Seat {owing[0]} has a penalty to pay, or must drop.")
        if len(shown) > 1 and len(hand.board.split()) < game.board:
            raise out_of_order("Enter the whole board.")
        if len(shown) > 1 and poker_up_cards.wild_is_open(game, hand):
            led = rank_name(RANK[game.follow or ""])
            raise out_of_order(f"Enter the last {led} up and the next card, or confirm none.")
        optional: Json = {
            "board": hand.board,
            "dead": self.dead,
            "legs": [*hand.legs],
            "checked": [*hand.checked],
            "before_draw": hand.checked and hand.before_draw,
        }
        return {
            **self.terms(),
            **{name: value for name, value in optional.items() if value},
            "seats": [
                {"seat": s, "put_in": cents} | ({"hand": shown[s]} if s in shown else {}) for s, cents in stakes.items()
            ],
        }

    def verdict(self) -> str:
        ruling = self.hand.ruling
        assert ruling
        paid = [f"{dollars(award.cents)} to seat {award.seat}" for award in ruling.awards if award.cents]
        if len(paid) > MAX_CALLS:
            said = f"PAY {len(paid)} seats, as listed"
        else:
            said = f"PAY {' · '.join(paid)}" if paid else "The pot stays"
        if not ruling.matches:
            return said
        seats = seats_in_words(match.seat for match in ruling.matches)
        whom = f"each of {seats}" if len(ruling.matches) > 1 else seats
        return f"{said} · TAKE {dollars(ruling.matches[0].cents)} from {whom}"

    def guide(self) -> tuple[str, str]:
        hand, street = self.hand, self.street
        for seat, card, cents in self.due:
            price = dollars(cents) if cents else "as much as the pot"
            return f"Seat {seat} pays {price}, or drops", f"That is the penalty for {card} face up."
        if len(hand.live) == 1:
            return f"Seat {hand.live[0]} is the last one left", "Push the pot, and go on to the next hand."
        if street.does("beat"):
            roller, leader = poker_up_cards.roller(self.game, hand), poker_up_cards.first_to_act(self.game, hand)
            if leader:
                return self._opener().rstrip("."), f"Then seat {roller} turns cards up. {street.say}".strip()
            return f"Seat {roller} turns cards up until it leads", street.say
        if not hand.street and not hand.up and hand.forced:
            return forced_in_words(hand.forced), f"{street}. {self._opener()} {street.say}".strip()
        return str(street), f"{self._opener()} {street.say}".strip()

    def _opener(self) -> str:
        street, seat = self.street, poker_up_cards.first_to_act(self.game, self.hand)
        if street.first in ("low-card", "high-card"):
            who = f"Seat {seat} brings it in" if seat else FIRST[street.first]
            return f"{who}, for {dollars(self.rules.bring_in)}."
        if street.first == "none":
            return ""
        limits, times = self.rules.limits, 2 if self.hand.killed else 1
        who = f"Seat {seat} acts first" if seat else FIRST[street.first]
        if street.first == "after-blinds" and self.game.blinds == 3 and self.rules.options["opening"] == "straddle":
            return f"{who}, and must open for {dollars(2 * times * self.rules.blinds(3)[-1])}."
        return (
            f"{who}; the bet is {dollars(times * (limits.max if street.big else limits.min))}."
            if limits.max
            else f"{who}."
        )
