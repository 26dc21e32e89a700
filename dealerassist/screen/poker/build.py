"""A poker table's screen: the panel for the step and the focus, and the main button."""

from collections import Counter
from dataclasses import replace

from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.poker.showdown import why_returned
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.screen import buy_ins, panels, to_move
from dealerassist.screen.focus import Focus
from dealerassist.screen.frame import screen
from dealerassist.screen.language import tr, words
from dealerassist.screen.poker import amounts, cards, hand, seats
from dealerassist.screen.poker.felt import felt
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import DONE, Button, Panel, Screen, link
from dealerassist.table import commands as shared
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import up_cards
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure

MAX_LINES_IN_FULL = 12  # of a result, beside the table on the smallest tablet


def build(view: PokerView) -> Screen:
    table, game, prompt = view.table, view.game, view.prompt
    panel, drawing = buy_ins.panel(view) or _chosen(view) or _for_step(view), felt(table, game, view.names)
    if table.hold and prompt.step != "held":
        on_hold = tr("On hold: {reason}.", reason=table.hold)
        prompt = replace(prompt, detail=f"{on_hold} {prompt.detail}")
    if panel.detail and panel.template == "pad":
        prompt = replace(prompt, line=panel.line, detail=panel.detail)
    elif panel.line:
        said = prompt.line if view.focus.panel == "up" and table.last_events else drawing.game
        detail = [tr("{line}.", line=said)]
        if drawing.wild:
            detail.append(tr("Wild: {wild}.", wild=drawing.wild))
        if game and game.joker_up:
            detail.append(tr("★ is the joker dealt down, and ☆ dealt up."))
        prompt = replace(prompt, line=panel.line, detail=" ".join(detail))
    main = panel.main or (_main(view, game) if game and panel.keeps_main else None)
    street = _next_street(view, game) if isinstance(game, Dealt) and not panel.wide else None
    if panel.template == "card" and table.play.last is None:  # an empty seat, which does not ask before the first hand
        # Translators: the hand has been dealt.
        street = (
            view.offer(c.Deal(), tr("Cards are out"), tr("seat them for the next hand"), focus=view.focus) or street
        )
    middle = cards.board_focus(game) if isinstance(game, Dealt) and game.game.board else Focus()
    return screen(view, prompt, drawing, panel, middle, street, main)


def _close(view: PokerView, game: Procedure) -> Button | None:
    bill = game.bill
    note = tr("{amount:dollars} dropped", amount=bill.collection) if bill.collection else tr("no collection")
    if bill.jackpot:
        note = tr("{collection}, {amount:dollars} to the jackpot", collection=note, amount=bill.jackpot)
    # A tap that was queued before any time fell due must not say that it was dropped.
    key = ":".join(map(str, ["close", view.table.number, *bill.time_seats]))
    return view.offer(shared.Close(), tr("Next hand"), note, key=key, is_final=True)


def _main(view: PokerView, game: Procedure) -> Button | None:
    """Closing cannot be undone, so it asks first where a result is half entered."""
    hand = game.hand
    close = _close(view, game)
    if close and not hand.ruling and (hand.put_in or (hand.shown and not isinstance(game, Pot))):
        close = link(tr("Next hand…"), Focus("unruled"), tr("with no result"))
    if close and view.table.chips.has_to_move(view.table.number):
        close = link(tr("Put the chips right"), to_move.LIST, tr("then go on"))
    return view.offer(c.Award(), words(game.awarding)) or close


def _unruled(view: PokerView, game: Procedure) -> Panel:
    facts = [
        tr("No result has been worked out for this hand."),
        tr("Once it is closed, it cannot be taken up again here."),
    ]
    if view.table.paid:
        facts[0] = tr("What you paid for this hand goes back to its pot. Then push that pot as the floor rules.")
    elif game.already_paid():
        facts[0] = tr("Nobody has gone out. The conditions that were paid stand, and are recorded.")
    return Panel(
        "choices",
        tr("Close it with no result?"),
        {"facts": facts, "buttons": [_close(view, game)], "actions": []},
        DONE,
    )


def _next_street(view: PokerView, game: Dealt) -> Button | None:
    """For a dealer who is entering the up cards, it leads straight to the first."""
    following = game.game.streets[game.hand.street + 1 :]
    if not following or game.hand.ruling:
        return None
    entering = following[0].shows and game.hand.up and not up_cards.short_of_cards(game.game, game.hand)
    onward = Focus("up", game.hand.live[0]) if entering else Focus()
    # Translators: a street is a stage of the deal.
    return view.offer(
        c.NextStreet(), tr("Next street"), words(following[0].title), focus=onward, key=f"street:{game.hand.street}"
    )


def _chosen(view: PokerView) -> Panel | None:
    """What the dealer opened, if it still makes sense."""
    table = view.table
    game = view.game
    seat = view.focus.seat
    if seat and (seat > table.seat_count or not table.box):
        return None
    match view.focus.panel:
        case "more":
            unruled = view.offer(c.Award(), "") and view.offer(shared.Close(), tr("Next hand"), tr("with no result"))
            return panels.more(view, unruled)
        case "unruled" if game and not game.hand.ruling:
            return _unruled(view, game)
        case "rounds":
            return panels.last_rounds(view)
        case "chips":
            return to_move.panel(view)
        case "misdeal" if game:
            return panels.misdeal(view, but="dice")
        case "games" if table.rules.game_id == DEALERS_CHOICE and table.box:
            return _games(view)
        case "board" if isinstance(game, Dealt) and game.board_cards:
            return cards.board(view, game)
        case "why" if game and game.hand.ruling and game.hand.ruling.pots:
            return _reasons(view, game.hand.ruling)
        case "dead" if isinstance(game, Pot):
            return amounts.dead(view, game)
    return seats.panel(view, seat) if seat else None


def _games(view: PokerView) -> Panel:
    rules = view.table.rules
    chosen = view.table.play.choice
    games = sorted((rules.name_of(game), game) for game in rules.pot_games)
    alike = Counter(name for name, _ in games)
    labels = {game: words(rules.shown_name(game)) if alike[name] == 1 else game for name, game in games}
    players = len(view.table.play.ready)
    keys, why = [], ""
    for game, label in labels.items():
        button = link(label, Focus(), current=True) if game == chosen else view.offer(c.ChooseGame(game), label)
        most = rules.variant(game).max_players
        if not button and players > most:
            why = why or tr(
                "A grey game takes fewer than the {players} players here. To deal it, sit someone out first.",
                players=players,
            )
        elif not button:
            why = view.why_not(c.ChooseGame(game))
        # Translators: the most players that a game takes.
        keys.append((button, label, tr("{most} at most", most=most) if players > most else ""))
    return Panel("games", tr("The game for this hand"), {"games": keys, "why": why}, keeps_main=False, wide=True)


def _reasons(view: PokerView, ruling: PokerRuling) -> Panel:
    """One pot at a time, for a result that is too long to show with its reasons."""
    count = len(ruling.pots or ())
    shown = min(view.focus.part or 1, count) - 1
    tabs = [
        link(
            tr("Side pot {number}", number=number) if number else tr("Main pot"),
            Focus("why", part=number + 1),
            current=number == shown,
        )
        for number in range(count)
    ]
    shows = {"ruling": ruling, "payments": (), "only": shown, "actions": tabs if count > 1 else []}
    return Panel("awards", tr("Hands and reasons"), shows, DONE, wide=True)


def _lines(ruling: PokerRuling) -> int:
    """About how many lines the result takes with its reasons: one for a pot, and two for each amount."""
    pots = ruling.pots or ()
    amounts = sum(len(pot.winners) or 1 for pot in pots) + len(ruling.matches or ())
    amounts += sum(bool(why_returned(award)) for award in ruling.awards)
    return len(pots) + 2 * amounts


def _for_step(view: PokerView) -> Panel:
    step, game = view.prompt.step, view.game
    if step in ("closed", "held"):
        return panels.closed(view) if step == "closed" else panels.held(view)
    if view.must_not_deal:
        return panels.stopped()
    if step == "jackpot-box":
        facts = [
            tr("This table takes a jackpot drop, which has a box of its own."),
            tr("No hand is dealt until one is on."),
        ]
        return Panel("notice", tr("No jackpot box"), {"facts": facts}, panels.desk(view, tr("Put a jackpot box on")))
    if game is None:
        choosing = view.table.rules.game_id == DEALERS_CHOICE and view.table.play.ready[1:]
        return replace(panels.last_rounds(view), main=link(tr("Pick the game"), Focus("games")) if choosing else None)
    if game.hand.ruling:
        shows = {"ruling": game.hand.ruling, "payments": game.payments()}
        brief = _lines(game.hand.ruling) > MAX_LINES_IN_FULL
        actions = [link(tr("Hands and reasons"), Focus("why")) if brief else None, hand.no_flop(view, game)]
        shows |= {"brief": brief, "actions": [*filter(None, actions)]}
        return Panel("awards", tr("The result"), shows)
    return hand.panel(view, game)
