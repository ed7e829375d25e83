"""How a record's state changes around a write to AWS: before the call, on its answer, and on a refusal."""

import math
from collections.abc import Sequence
from dataclasses import replace

from konverge.diff import three_way
from konverge.lifecycle import journal
from konverge.lifecycle.converge import goal_of
from konverge.lifecycle.decide import LETTING_GO
from konverge.lifecycle.decisions import Idle, Update
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.status.conditions import working_reason
from konverge.lifecycle.transitions import drifted, is_passing, reported
from konverge.lifecycle.updates.refused import seal_of
from konverge.model.abilities import sent_with
from konverge.model.data import digest
from konverge.model.errors import Conflict, Failure, Malformed, NotUpdatable, Retryable, Terminal, Uncertain
from konverge.model.history import Action
from konverge.model.kind import Kind, Live, Target, WriteResult
from konverge.model.record import Record
from konverge.model.state import (
    MAX_MESSAGE,
    STUCK,
    Applied,
    Binding,
    Operation,
    PendingCreate,
    PendingWrite,
    Reason,
    Refusals,
    SentUpdate,
    Unanswered,
    UpdateAttempts,
)
from konverge.model.text import some

_UPDATES = (Action.UPDATED, Action.REPAIRED)
# A write that is made in one of these is a retry or a repair on the side, and leaves the status alone.
_HELD = STUCK | {Reason.REFERENCE_NOT_READY}


# Before the call. Each result is stored first, and `token` is used unless an unanswered call is repeated.


def creating(record: Record, s: Situation, kind: Kind, target: Target, token: str) -> Record:
    instance, earlier = record.instance, record.instance.pending_create
    create = PendingCreate(earlier.token if earlier else token, s.now, digest(target.fields))
    applied = three_way.attempted(kind, target, Applied(), None)
    write = PendingWrite(Unanswered(create.token, create.spec_hash), three_way.created(kind, target, applied))
    if kind.traits.long_operations:
        create = earlier or replace(create, fields=target.fields, tags=dict(target.tags))
    else:
        # Recovery finds such a resource by a read, and so never learns of the call's success.
        applied, write = write.on_success or applied, PendingWrite(write.stage)
    record = journal.begun(record, Action.CREATED, journal.cause_of(s), s.now).having(
        replace(instance, existence=create, applied=applied, spec_hash=create.spec_hash),
        write=write,
        resolved=record.state.resolved | s.resolved,
    )
    return _announced(record, "Creating", s.now, again=instance.spec_hash == create.spec_hash)


def updating(
    record: Record, s: Situation, update: Update, target: Target, token: str, by: str | None
) -> Record:
    assert s.kind
    live, delta, refusals = update.live, update.delta, record.instance.refusals
    if update.drifted:
        record = drifted(
            record, f"Changed outside konverge: {some(update.drifted)}", update.drifted, by, s.now
        )
    message = f"Updating {some(delta.paths)}" if delta else "Trying again"
    if update.hold:
        # First, or history would show the part that goes ahead as the one that is held.
        record = _announced(record, message, s.now, again=bool(refusals), hold=update.hold)
    changes = journal.changes(s, delta, update, sent_with(s.kind, target, live.unmasked or live, delta))
    if update.is_repair:
        record = journal.begun(record, Action.REPAIRED, journal.from_drift(record), s.now, changes)
    else:
        record = journal.begun(record, Action.UPDATED, journal.cause_of(s, delta), s.now, changes)
    applied = three_way.attempted(
        s.kind, replace(update.applies, ignored=target.ignored), record.instance.applied, live, s.digest_key
    )
    reopened = Refusals(not_updatable=refusals.not_updatable) if refusals and refusals.final else refusals
    call = _call(record, [live.identifier, goal_of(s), delta.paths], token)
    record = record.having(
        replace(record.instance, applied=applied, refusals=reopened),
        replace(record.status, compared=True),
        write=PendingWrite(
            call, update=SentUpdate(seal_of(s, update), delta.paths, update.partial, update.spends_approval)
        ),
        resolved=record.state.resolved | ({} if _leaves_the_edit_out(update) else s.resolved),
    )
    return record if update.hold else _announced(record, message, s.now, again=bool(refusals))


def _leaves_the_edit_out(update: Update) -> bool:
    """Whether it only repairs drift and passes on rotated secrets, and so follows no changed reference."""
    secrets = {path for path, change in update.delta.changes.items() if change.secret}
    return update.partial and bool(update.delta) and {*update.drifted, *secrets} >= set(update.delta.paths)


def deleting(record: Record, s: Situation, kind: Kind, live: Live, token: str) -> Record:
    subject, replacement = record.subject, record.state.replacement
    again = subject.deleting or s.record.retiring
    subject = replace(
        subject, applied=three_way.touching(subject.applied, kind.traits.altered_by_delete, (), live)
    )
    if replacement and s.record.retiring:
        record = record.having(
            replace(record.instance, deleting=False), replacement=replace(replacement, old=subject)
        )
    else:
        record = record.having(replace(subject, deleting=True))
    if record.leaving:
        record = journal.begun(record, Action.DELETED, journal.from_source(record), s.now)
    record = record.having(write=PendingWrite(_call(record, [live.identifier, "delete"], token)))
    message = record.status.message if again and record.state.schedule.waits else deletion_in_words(s, live)
    return _announced(record, message, s.now, again)


def deletion_in_words(s: Situation, live: Live) -> str:
    return f"Deleting the old one, {live.identifier}" if s.record.retiring else "Deleting"


def releasing(record: Record, now: float) -> Record:
    again = journal.is_open(record, Action.ABANDONED)
    if record.leaving:
        record = journal.begun(record, Action.ABANDONED, journal.from_source(record), now)
    return _announced(record.having(write=None), "Removing the ownership mark", now, again)


def token_of(record: Record) -> str:
    write = record.state.write
    assert write
    assert isinstance(write.stage, Unanswered)
    return write.stage.token


def _call(record: Record, request: object, token: str) -> Unanswered:
    """The same token while the outcome is unknown, and a new one after any known outcome."""
    earlier, new = record.state.write and record.state.write.stage, Unanswered(token, digest(request))
    return earlier if isinstance(earlier, Unanswered) and earlier.request_hash == new.request_hash else new


def _announced(record: Record, message: str, now: float, again: bool, hold: Idle | None = None) -> Record:
    """With `again`, the last try may have failed, and then this one is no news until it works."""
    if again and record.state.schedule.failures and record.status.reason in _HELD and not record.unseen:
        return record
    if hold:
        return reported(record, hold.reason, hold.message, now, hold.approval)
    return reported(record, working_reason(record), message, now)


# On an answer, from the call itself or from a poll


def update_accepted(record: Record, s: Situation, kind: Kind, update: Update) -> Record:
    assert record.state.write
    instance = record.instance
    applied = three_way.accepted(
        kind, update.applies, instance.applied, update.delta, update.drifted, s.digest_key
    )
    if update.delta.changes or not (update.target.avoids_update and update.live.tagged_as):
        applied = applied.having(as_adopted=False)
    if not update.partial:
        instance = replace(instance, spec_hash=digest(update.applies.fields))
    record = _counted(record, goal_of(s), update.delta.paths, s.now)
    if not kind.traits.long_operations:
        return record.having(replace(instance, applied=applied))
    # An operation can still fail, so what it sends counts only once it has succeeded.
    return record.having(
        instance, write=record.state.write and replace(record.state.write, on_success=applied)
    )


def letting_go(record: Record, live: Live, now: float) -> Record:
    """Each operation wakes the resource as it ends, so one that changes nothing would repeat at once."""
    return _counted(record, live.identifier, [LETTING_GO], now) if record.state.operation else record


def without_clash(record: Record, result: WriteResult) -> WriteResult:
    """A create that returns the old instance's identifier has made nothing new."""
    replacement, instance = record.state.replacement, record.instance
    if not (replacement and instance.place) or instance.binding:
        return result
    if (result.identifier, instance.place.scope) != (replacement.old.identifier, replacement.old_scope):
        return result
    clash = Terminal(f"The new one cannot exist beside {result.identifier}. Give it another name too")
    return replace(result, identifier=None, failure=clash)


def answered(record: Record, kind: Kind, result: WriteResult, now: float) -> Record:
    write, instance = record.state.write, record.instance
    instance = replace(instance, existence=_binding(record, kind, result, now) or instance.existence)
    record = record.having(
        instance if result.memo is None else replace(instance, memo=result.memo),
        replace(record.status, progress=result.progress or record.status.progress),
        write=None,
    )
    if result.failure:
        keeps_create = instance.binding or isinstance(result.failure, Uncertain)
        instance = record.instance if keeps_create else replace(record.instance, existence=None)
        return record.having(instance, replace(record.state.schedule, attempts=_uncounted(record, write)))
    if result.operation:
        operation = Operation(result.operation, now, max(1, math.ceil((result.retry_at or 0) - now)))
        if write and isinstance(write.stage, Operation) and write.stage.id == operation.id:
            operation = write.stage
        return record.having(write=replace(write, stage=operation) if write else PendingWrite(operation))
    if result.waiting and not result.from_peer and instance.pending_create and kind.traits.long_operations:
        # It has started no operation, so there is nothing to repeat word for word.
        record = record.having(replace(record.instance, existence=None))
    return record if result.waiting else _succeeded(record, write, now)


def following(record: Record, message: str, now: float) -> Record:
    """While an operation runs."""
    is_held = record.status.reason in _HELD and not record.unseen
    return record if is_held else reported(record, working_reason(record), message, now)


def _binding(record: Record, kind: Kind, result: WriteResult, now: float) -> Binding | None:
    """For a new identifier in the answer."""
    earlier, in_the_way = record.instance.binding, isinstance(result.failure, Conflict)
    doubtful = result.doubtful or in_the_way
    # With no mark to go by, nothing could prove a doubtful one ours.
    is_known = result.identifier == record.instance.identifier
    if not result.identifier or is_known or (doubtful and not kind.traits.marked):
        return None
    made = Binding(result.identifier, now)
    if earlier:
        # An update that gives a new identifier, such as a revision, is still the same resource.
        return replace(made, made_for=earlier.made_for, adopted_as=earlier.adopted_as)
    if doubtful:
        return replace(made, unproven=str(result.failure), in_the_way=in_the_way)
    is_final = result.failure and not isinstance(result.failure, Retryable)
    incomplete = f"{result.failure}. It left {result.identifier} behind" if is_final else None
    return replace(made, made_for=record.instance.spec_hash, incomplete=incomplete)


def _succeeded(record: Record, write: PendingWrite | None, now: float) -> Record:
    instance, update = record.instance, write and write.update
    if write and write.on_success:
        instance = replace(instance, applied=write.on_success)
    if update and instance.refusals:
        # They were of a difference that is no longer there, and that may come back.
        instance = replace(instance, refusals=replace(instance.refusals, messages={}))
    if update and update.partial and journal.is_open(record, *_UPDATES):
        # The resource may not be Ready for long, and this part is done.
        record = journal.ended(record, instance.identifier or "", now)
    # The success of one part says nothing of the part that has been failing.
    failing_since = record.state.schedule.failing_since if update and update.partial else None
    schedule = replace(record.state.schedule, failing_since=failing_since, waits=0)
    spent = record.state.approvals_spent + bool(update and update.spends_approval)
    return record.having(instance, schedule, approvals_spent=spent)


def _counted(record: Record, goal: str, paths: Sequence[str], now: float) -> Record:
    earlier = record.state.schedule.attempts
    counts = earlier.counts if earlier and earlier.goal == goal else {}
    attempts = UpdateAttempts(goal, now, counts | {path: counts.get(path, 0) + 1 for path in paths})
    return record.having(replace(record.state.schedule, attempts=attempts))


def _uncounted(record: Record, write: PendingWrite | None) -> UpdateAttempts | None:
    """A failed update takes back only its own count, or it would let another part repeat for ever."""
    attempts = record.state.schedule.attempts
    if not (attempts and write and write.update):
        return None
    counts = {path: count - (path in write.update.paths) for path, count in attempts.counts.items()}
    return replace(attempts, counts=counts)


# If AWS refuses


def not_sent(record: Record, failure: Failure, earlier: PendingCreate | None) -> Record:
    """The stored call stands unless AWS says that it did nothing. `earlier` is an unanswered create."""
    if isinstance(failure, Uncertain):
        return record
    if record.instance.pending_create:
        # A request that is malformed was refused the first time too.
        existence = None if isinstance(failure, Malformed) else earlier
        record = record.having(replace(record.instance, existence=existence))
    return record.having(write=None)


def update_refused(record: Record, update: SentUpdate, failure: Failure, now: float) -> Record | None:
    """None for an ordinary failure. Otherwise `decide` may find a part of the update that AWS accepts."""
    if isinstance(failure, Conflict | Uncertain) or is_passing(record, failure, now):
        return None
    refusals = record.instance.refusals or Refusals()
    refusals = replace(refusals, messages=refusals.messages | {update.digest: str(failure)[:MAX_MESSAGE]})
    if isinstance(failure, NotUpdatable):
        refusals = replace(refusals, not_updatable=update.digest)
    if journal.is_open(record, *_UPDATES):
        refusals = replace(refusals, entry=refusals.entry or record.state.journal.open)
        record = journal.opened(record, None)
    return record.having(replace(record.instance, refusals=refusals))
