"""A tap, from its arrival to its commit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from gettext import NullTranslations
from itertools import count
from typing import Any

from sqlalchemy.exc import IntegrityError

from dealerassist.common.messages import ENGLISH, say
from dealerassist.common.refusal import Refusal
from dealerassist.languages.catalogs import tag_of
from dealerassist.room import naming
from dealerassist.screen import language
from dealerassist.service import checkpoints, decision_context, floor_form_versions, lost_records, patrons
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor, find_actor, find_actors
from dealerassist.service.auth.sign_in import hand_over
from dealerassist.service.command_schemas import CommandRequest
from dealerassist.service.idempotency import IdempotencyKey, Reply, clash, first_replies, store_replies
from dealerassist.service.lost_records import ClientView
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import table_state, turnstile
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.any_table import AnyTable, decide, prompt
from dealerassist.table.dispatch import require_authority
from dealerassist.table.event import Event
from dealerassist.table.linked_ids import with_patrons
from dealerassist.table.new_patron import NewPatron


@dataclass(frozen=True, slots=True)
class _Tap:
    actor: Actor
    table: str
    request: CommandRequest
    key: IdempotencyKey
    signature: signatures.Signature | None
    previous_key: str | None
    language: NullTranslations  # of its sender. The thread that commits it may be answering someone else


def submit(
    service: Service,
    actor: Actor,
    table_id: str,
    request: CommandRequest,
    key_text: str,
    previous_key: str | None = None,
) -> Reply:
    """Carry a command out once, however often it is sent.

    What the table refuses is returned, having been logged and stored under the key. A `Refusal` is raised only
    where nothing is stored, so that the same key can be tried again.
    """
    name = naming.table_id(table_id)
    key = IdempotencyKey(actor, key_text, name, request.command.name, request.arguments)
    service.database.require_writable()  # before queueing behind other taps
    try:
        signature = _signature(service, actor, name, request, key)
        tap = _Tap(actor, name, request, key, signature, previous_key, language.current())
        reply = None
        if not _locks_the_room(request.command):
            reply = service.taps.do(tap, partial(_commit_batch, service))
        if reply is None:
            reply = _commit_one(service, tap)
    except IntegrityError as error:
        raise clash(error) from None
    if isinstance(request.command, f.CloseTable) and "error" not in reply:
        checkpoints.sign_if_possible(service)
    return reply


def _locks_the_room(command: c.Command) -> bool:
    """These depend on other tables: on where a dealer, a box or a slip is. So they join no batch."""
    return isinstance(command, c.Take | f.OpenTable | f.SwapBox | f.ChangeJackpotBox | f.MoveChips | f.CorrectTransfer)


def _commit_batch(service: Service, gather: Callable[[], list[_Tap]]) -> list[Reply | None]:
    """One commit for the first tap at each table that is not locked, so that a locked table delays no other.

    Each tap that is left out has None for its reply.
    """
    with turnstile.next_in_line(service.database) as move_on, service.transaction(None, "deal") as tx:
        move_on()
        taps = gather()
        free = table_state.lock_available(tx.conn, [tap.table for tap in taps])
        ready: dict[int, tuple[_Tap, AnyTable]] = {}  # by the tap's place in the batch
        for place, tap in enumerate(taps):
            if tap.table in free:
                ready[place] = tap, free.pop(tap.table)
        answers = _answer_taps(tx, list(ready.values())) if ready else []
    replies = dict(zip(ready, answers, strict=True))
    return [replies.get(place) for place in range(len(taps))]


def _commit_one(service: Service, tap: _Tap) -> Reply:
    with service.transaction(tap.actor, "deal", whole_room=_locks_the_room(tap.request.command)) as tx:
        return _answer_taps(tx, [(tap, table_state.load(tx.conn, tap.table, lock=True))])[0]


def _answer_taps(tx: Transaction, taps: list[tuple[_Tap, AnyTable]]) -> list[Reply]:
    """Each tap is at a different table, which the transaction holds."""
    now = tx.service.now()
    replies: list[Reply] = []
    to_keep: list[tuple[IdempotencyKey, Reply]] = []
    changed: list[AnyTable] = []
    # Each login is checked again under the room's lock, so that no tap slips past a revocation.
    actors = find_actors(tx.conn, [tap.actor.digest for tap, _ in taps], tx.service.login_time())
    firsts = first_replies(tx.conn, [tap.key for tap, _ in taps])
    facts = decision_context.PatronFacts(tx.service, tx.conn, [table for _, table in taps])
    for (tap, table), actor, reply in zip(taps, actors, firsts, strict=True):
        actor.require("deal")
        if reply is None:
            tx.act_as(actor)
            if tap.request.seen is not None:
                floor_form_versions.require_unchanged(table, actor, tap.request)
            after, reply = _execute(tx, actor, tap, table, facts)
            if tap.language is not ENGLISH:
                reply["language"] = tag_of(tap.language)
            if after is not None:
                changed.append(after)
            may_come_back_signed = "error" in reply and reply["error"]["code"] == "needs-supervisor"
            if not may_come_back_signed:
                to_keep.append((tap.key, reply))
        replies.append(reply)
    table_state.save(tx.conn, changed, now)
    store_replies(tx, to_keep)
    return replies


def _execute(
    tx: Transaction, actor: Actor, tap: _Tap, table: AnyTable, facts: decision_context.PatronFacts
) -> tuple[AnyTable | None, Reply]:
    """The table after the tap, or None if the tap is refused; and the reply."""
    seen = ClientView(tap.request.version, tap.request.round, tap.previous_key)
    if lost := lost_records.check_client(tx, actor, table, seen):
        return None, {"error": lost.as_json(tap.language)}
    context = decision_context.context(tx.service, tx.conn, actor, table, tap.signature, facts)
    try:
        command, events = _decide(table, tap.request, context)
    except Refusal as refusal:
        tx.refused(tap.request.command.name, _redacted(context, tap.request.arguments), refusal, table)
        return None, {"error": refusal.as_json(tap.language)}
    return _apply(tx, actor, table, command, events, context, tap.language)


def _decide(table: AnyTable, request: CommandRequest, context: c.Context) -> tuple[c.Command, list[Event]]:
    """Writes nothing. A new patron's record is made by `_apply`, once the table has accepted the command."""
    require_authority(table, context, request.command)
    if request.version not in (None, table.version) or request.round not in (None, table.number):
        raise Refusal("stale", say("The table has changed since that screen, so the tap was not taken. Look again."))
    command = _check_patrons(request.command, context)
    return command, decide(table, command, context)


def _check_patrons(command: c.Command, context: c.Context) -> c.Command:
    """Refuse an id that is not on record, and give each new patron a stand-in of their own."""
    numbers = count(1)

    def checked(patron: int) -> int:
        if isinstance(patron, NewPatron):
            return NewPatron.numbered(next(numbers))
        if not context.facts(patron).on_record:
            raise Refusal("not-found", say("There is no patron with that id. A card number is not one."))
        return patron

    return with_patrons(command, checked)


def _record_new_patrons(tx: Transaction, table: AnyTable, command: c.Command) -> c.Command:
    """Make a placeholder's record for each new patron, and put its id in the stand-in's place."""

    def real_id(patron: int) -> int:
        return patrons.placeholder(tx, table) if isinstance(patron, NewPatron) else patron

    return with_patrons(command, real_id)


def _redacted(context: c.Context, arguments: dict[str, Any]) -> dict[str, Any]:
    """A number that is no patron's id may be their card's, which the log must not hold."""
    kept = dict(arguments)
    patron = arguments.get("patron")
    if type(patron) is int and not context.facts(patron).on_record:
        kept["patron"] = "unknown"
    if "pool" in arguments:
        kept["pool"] = [_redacted(context, part) for part in arguments["pool"]]
    return kept


def _apply(
    tx: Transaction,
    actor: Actor,
    table: AnyTable,
    command: c.Command,
    events: list[Event],
    context: c.Context,
    spoken: NullTranslations,
) -> tuple[AnyTable, Reply]:
    named = _record_new_patrons(tx, table, command)
    if named != command:
        events = decide(table, named, context)
    after = tx.stage_events(table, events)
    if isinstance(command, c.Take):
        hand_over(tx, actor, table)
    said = prompt(after, context).words(spoken)
    return after, {
        "table": table.id,
        "version": after.version,
        "round": table.number,
        "prompt": {"step": said.step, "line": said.line, "detail": said.detail},
        "events": [{"type": kind, "data": data} for kind, data in (event.write(spoken) for event in events)],
    }


def _signature(
    service: Service, actor: Actor, table_id: str, request: CommandRequest, key: IdempotencyKey
) -> signatures.Signature | None:
    if request.signature is None:
        return None
    with service.database.read() as conn:
        find_actor(conn, actor.digest, service.login_time())
        # A dealer can try PINs only at their own table, and a repeat gets its first reply however busy hashing is.
        if key.first_reply(conn) or not (actor.may("sign") or table_state.load(conn, table_id).dealer == actor.dealer):
            return None
    return signatures.check(service, actor, request.signature, request.command.name)
