"""Who paid a banked misdeal's collection, which its own entry does not say. Each fee is by its party's id."""

from collections import Counter
from collections.abc import Iterable

from dealerassist.audit.hash_checks import Json
from dealerassist.audit.replay.banked_round import NO_PAST, BankedRound, banks_in, terms_of, wagers_in
from dealerassist.room.corrections.banked import fees_paid
from dealerassist.rules.banked.request import from_json
from dealerassist.rules.revisions import Revision
from dealerassist.table.parties import Party


def as_posted(chips_entries: Iterable[tuple[str, Json]]) -> dict[str, int]:
    """What each party had given when the round closed, once the dealer had done all that the screen said.

    It takes the type and data of each of the round's entries about chips, up to its close. The round's wagers cannot
    say this: they may have changed since the drop, and the banker may have gone.
    """
    postings: list[Json] = []
    to_move: list[Json] = []
    for kind, data in chips_entries:
        if kind == "chips.to_move":
            to_move = data["postings"]
        elif kind == "chips.posted":
            postings += data["postings"]
        else:  # the table closed, and the round began again when it reopened
            postings += to_move
            to_move = []
    given = Counter[str]()
    for posting in (*postings, *to_move):
        given[posting["party"]] -= posting["cents"]
    return given


def by_the_rules(rules: Json, misdeal: Json, revision: Revision) -> dict[str, int]:
    """Format 1 has no postings, and kept every fee or none. So make a request from its money and its table's rules."""
    round = BankedRound({}, NO_PAST)
    round.wagers, round.banks, round.banker_seat = wagers_in(misdeal), banks_in(misdeal), misdeal["banker"]["seat"]
    round.waived = {Party(**each["payer"]) for each in misdeal["forgone"]}
    request = from_json(terms_of(rules) | round.request(rules))
    return {each.payer.fee.id: each.fee for each in fees_paid(request, revision.collection(request))}
