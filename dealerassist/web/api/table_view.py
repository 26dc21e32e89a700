"""A table's state as the API shows it. `table_answers.py` declares the fields."""

from typing import cast

from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import sentence_case
from dealerassist.rules.banked.request import limits_json
from dealerassist.screen import language
from dealerassist.table.any_table import AnyTable, legal, prompt
from dealerassist.table.banked import house_turn, live_ruling, rotation, rotation_clock
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.ledger import Tally, as_postings
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.commands import Context
from dealerassist.table.event import Names
from dealerassist.table.events import AnyRules
from dealerassist.table.poker import live_ruling as poker
from dealerassist.table.poker import up_cards
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.undo_wording import last_tap
from dealerassist.web.api.fee_answers import FeeFields, fees_view
from dealerassist.web.api.table_answers import (
    BankerStateAnswer,
    CollectionDueAnswer,
    CoverAnswer,
    HandAnswer,
    PlayerAnswer,
    RulesAnswer,
    SeatStateAnswer,
    TableAnswer,
    TableSummaryAnswer,
    ToMoveAnswer,
    WagerAnswer,
)


def rules_view(rules: AnyRules) -> RulesAnswer:
    answer = RulesAnswer(
        version=rules.version,
        game=rules.game_id,
        title=rules.title,
        options=rules.options,
        limits=limits_json(rules.limits),
        fee_schedule=rules.fee_schedule,
    )
    cast(FeeFields, answer).update(fees_view(rules.fees))
    if isinstance(rules, BankedRules):
        answer["house_bank"] = rules.house_bank
        answer["approval"] = rules.approval
        answer["offered"] = [*map(write_json, rules.offered)]
    return answer


def summary(table: AnyTable) -> TableSummaryAnswer:
    return TableSummaryAnswer(
        id=table.id,
        version=table.version,
        round=table.number,
        dealer=table.dealer.staff if table.dealer else None,
        rules=rules_view(table.rules),
    )


def view(table: AnyTable, context: Context, names: Names) -> TableAnswer:
    brief = summary(table)
    answer = TableAnswer(
        id=brief["id"],
        version=brief["version"],
        round=brief["round"],
        dealer=brief["dealer"],
        rules=brief["rules"],
        retired=table.retired,
        box=table.box.label if table.box else None,
        jackpot_box=table.jackpot_box.label if table.jackpot_box else None,
        deck=table.deck,
        call=table.call,
        hold=table.hold,
        prompt=prompt(table, context).words(language.current()),
        to_move=[_to_move(ChipWords(table, names), tally) for tally in table.chips.to_put_right],
        actions=legal(table, context),
        undo=language.words(last_tap(table)) if table.steps else None,
        seats=[],
    )
    if isinstance(table, BankedTable):
        _add_banked(answer, table, context, names)
    else:
        _add_poker(answer, table, names)
    return answer


def _to_move(words: ChipWords, tally: Tally) -> ToMoveAnswer:
    whose = sentence_case(words.whose(tally), language.current())
    return ToMoveAnswer(
        id=tally.id,
        round=tally.round,
        party=tally.owner.party,
        patron=tally.owner.patron,
        cents=sum(tally.to_move.values()),
        moved=sum(tally.moved.values()),
        postings=as_postings(tally.owner, tally.to_move),
        line=f"{whose}: {language.words(words.instruction(tally))}. {language.words(words.why(tally))}",
    )


def _add_poker(answer: TableAnswer, table: PokerTable, names: Names) -> None:
    for seat in range(1, table.seat_count + 1):
        patron = table.seats.get(seat)
        name = names.patron(patron) if patron else None
        answer["seats"].append(SeatStateAnswer(seat=seat, patron=patron, name=name, away=seat in table.play.away))
    answer["hand"] = _poker_hand(table)


def _poker_hand(table: PokerTable) -> HandAnswer | None:
    game = poker.in_play(table)
    if game is None:
        return None
    hand = game.hand
    variant = game.game if isinstance(game, Pot) else None
    limit = game.pot_limit if isinstance(game, Pot) else None
    players = [
        PlayerAnswer(
            seat=seat,
            put_in=hand.staked(seat),
            penalties=sum(hand.paid(seat)),
            folded=seat in hand.folded,
            up_cards=" ".join(hand.up_cards(seat)),
            shown=hand.shown.get(seat),
            pot_limit=limit.largest(seat).in_all if limit and seat in hand.live else None,
        )
        for seat in hand.players
    ]
    return HandAnswer(
        open=table.opened,
        game=hand.game,
        button=hand.button,
        forced=hand.forced,
        board=hand.board,
        dead=hand.dead,
        ruling=write_json(hand.ruling, language.current()) if hand.ruling else None,
        players=players,
        street=game.street.name if isinstance(game, Dealt) else None,
        first_to_act=up_cards.first_to_act(variant, hand) if variant else None,
        wild=language.words(up_cards.wild_now(variant, hand)) if variant else None,
        penalties_due=[each.seat for each in game.due] if isinstance(game, Pot) else [],
        collection=game.bill.collection,
        jackpot=game.bill.jackpot,
        from_seats=game.bill.from_seats,
        no_flop=hand.no_flop,
    )


def _add_banked(answer: TableAnswer, table: BankedTable, context: Context, names: Names) -> None:
    banker = table.round.banker
    reckoning = table.reckoning
    fees = table.collection
    answer["seats"] = [_banked_seat(table, seat, fees.spots, names) for seat in range(1, table.game.seats + 1)]
    answer["offers"] = [] if banker else rotation.offers(table, context)
    answer["banker"] = BankerStateAnswer(seat=banker.seat, patron=banker.patron, hand=banker.hand) if banker else None
    answer["banks"] = table.round.banks
    answer["collection"] = CollectionDueAnswer(players=fees.players, banks=fees.banks)
    answer["rotation_due"] = rotation_clock.deadline(table)
    answer["dice"] = table.round.dice
    answer["first_seat"] = reckoning.first_seat if reckoning else None
    answer["next_seat"] = reckoning.waiting_for if reckoning else None
    answer["bank_left"] = reckoning.left_after_early if reckoning else None
    answer["settlements"] = [write_json(row, language.current()) for row in reckoning.certain] if reckoning else []
    answer["coup"] = table.round.coup
    answer["banker_pushes"] = table.round.pushes
    answer["may_bank"] = house_turn.offers(table, context)
    answer["house"] = table.round.house
    answer["players_bank"] = reckoning.players_bank if reckoning else None


def _banked_seat(table: BankedTable, seat: int, fees: dict[tuple[int, int], int], names: Names) -> SeatStateAnswer:
    round = table.round
    patron = table.play.seats.get(seat)
    wagers = [
        WagerAnswer(
            spot=wager.spot,
            parts=wager.parts,
            fee=fees[seat, wager.spot],
            follows=(seat, wager.spot) not in round.not_following,
            side=wager.side,
            bonus=wager.bonus,
        )
        for wager in round.wagers_at(seat)
    ]
    cover = None
    if wagers and seat not in round.results:
        sure, in_play = live_ruling.sure_cover(table, seat)
        cover = CoverAnswer(sure=sure, in_play=in_play)
    return SeatStateAnswer(
        seat=seat,
        patron=patron,
        name=names.patron(patron) if patron else None,
        allows_backline=seat not in table.play.no_backline,
        wagers=wagers,
        cover=cover,
        decides=live_ruling.decider(table, seat),
        hand=round.hands.get(seat),
        result=round.results.get(seat),
        makes=round.makes.get(seat, {}),
    )
