"""A game's lesson: what a dealer does in a round, and some hands that the ruling explains."""

from dealerassist.common.messages import Message, say
from dealerassist.practice.table.levels import LEVELS
from dealerassist.practice.table.script import script
from dealerassist.practice.table.steps import Result
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.commands import Context

_EXAMPLES = 3
_MOST_ROUNDS = 8  # to look through for them


def the_dealers_job(rules: BankedRules) -> list[Message]:
    if rules.house_bank:
        bank = say("The players wager against the house. You pay winners from the tray, and put losses in it.")
    else:
        bank = say(
            "One player is the banker, and puts up a stake. The others wager against that bank. "
            "The room wins nothing on the hands: it only takes a fee before the deal, called the collection."
        )
    order = say("Settle the seats one by one, in the order of action. The screen marks the next.")
    short = say(
        "A bank may be too small for every wager. The wager at which it runs out is paid or taken only in part, and "
        "the later ones have no action: they go back to their players."
    )
    second = say("A second player may put up a bank behind the first. It has action only once the first is used up.")
    results = say("A win is paid, a loss is taken, and a push moves no chips.")
    return [bank, order, results, *([] if rules.house_bank else [short, second])]


def the_tables_words(rules: BankedRules) -> list[Message]:
    """Those that its screen and its rule card use."""
    action = say("Action: the order in which wagers are settled. It starts at the seat marked ACTION.")
    backline = say(
        "Backline: someone else's wager on a seated player's hand. It is marked “back”, and pays its own collection."
    )
    over = say("Over max: a wager above the maximum. Only the maximum is paid or taken, which is marked “to max”.")
    coup = say("Coup: the two hands that every wager at the table is on.")
    third_party = say("Third party: a company that is licensed to sit and bank.")
    pool = say("Kum-kum: one wager that several people share.")
    words = [
        action,
        coup if rules.game.has_coup else None,
        backline if rules.options["spots"] > 1 else None,
        over if rules.limits.max else None,
        pool,
        None if rules.house_bank else third_party,
    ]
    return [word for word in words if word]


def worked_examples(rules: BankedRules, context: Context) -> list[Result]:
    """Each has a different result."""
    found: dict[str, Result] = {}
    for seed in range(_MOST_ROUNDS):
        for step in script(rules, context, LEVELS["guided"], seed):
            if isinstance(step, Result):
                found.setdefault(step.readings[0], step)
        if len(found) >= _EXAMPLES:
            break
    return [*found.values()][:_EXAMPLES]
