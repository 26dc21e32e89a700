"""A table's rules as named terms, so that two versions can be compared in plain words."""

from dealerassist.common.money import dollars
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.offered import odds_in_words
from dealerassist.rules.fees import bands_in_words
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.poker.rules import PokerRules

Terms = dict[str, str]  # each reads as "the name is the value"


def terms(rules: BankedRules | PokerRules) -> Terms:
    shared = {
        "the game": rules.game_id,
        "the game's name": rules.title,
        "the limit": rules.stakes,
        "the smallest chip": dollars(rules.limits.chip),
        "the fee schedule": str(rules.fee_schedule or "none"),
    }
    return shared | (_banked_terms(rules) if isinstance(rules, BankedRules) else _poker_terms(rules))


def _banked_terms(rules: BankedRules) -> Terms:
    found = {
        "the bank": "the house's" if rules.house_bank else "the players'",
        "the approval": rules.approval or "empty",
        "each wager's fee": bands_in_words(rules.fees.player),
        "each bank's fee": bands_in_words(rules.fees.banker),
    }
    for name, setting in rules.settings().items():
        label, _, value = setting.in_words(rules.options.get(name, setting.default)).partition(": ")
        found[f"“{label}”"] = value
    return found | bonus_terms(rules)


def _poker_terms(rules: PokerRules) -> Terms:
    settings = {f"“{each.label}”": rules.typed(name) or "as usual" for name, each in rules.settings().items()}
    return {"the collection": rules.collection_in_words} | settings


def bonus_terms(rules: BankedRules) -> Terms:
    found = {"the list of bonus bets": ", then ".join(str(BETS[each.bet].name) for each in rules.offered) or "empty"}
    for table in rules.offered:
        bet = BETS[table.bet]
        for line, name in bet.lines.items():
            pays = odds_in_words(table.pays[line]) if line in table.pays else "not paid"
            envy = f" with {dollars(table.envy[line])} Envy" if line in table.envy else ""
            found[f"{bet.name} on “{name}”"] = pays + envy
        found[f"the maximum on {bet.name}"] = dollars(table.max) if table.max else "none"
        if bet.has_envy:
            found[f"the least {bet.name} bet for Envy"] = dollars(table.envy_from)
    return found


def differences(before: BankedRules | PokerRules, after: BankedRules | PokerRules) -> list[str]:
    was = terms(before)
    return [
        f"{name} is {value} (was {was[name]})" if name in was else f"{name} is {value}"
        for name, value in terms(after).items()
        if value != was.get(name)
    ]
