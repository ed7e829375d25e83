"""How a record's state changes when nothing is written to AWS. Reconcile stores the result; plan only looks.

`pending.py` has the changes around a write.
"""

from collections.abc import Sequence
from dataclasses import replace

from konverge.diff import three_way
from konverge.lifecycle import decisions, journal
from konverge.lifecycle.decisions import Compared, Fail, Idle, Replace, Synced, Wait
from konverge.lifecycle.fate import Fate
from konverge.lifecycle.ownership import is_hidden_from
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.status import drift
from konverge.lifecycle.status.conditions import working_reason
from konverge.lifecycle.updates.difference import reported_delta
from konverge.lifecycle.updates.unknown_settings import is_as_adopted
from konverge.model.data import Json, digest
from konverge.model.delta import Delta
from konverge.model.errors import Conflict, Failure, Retryable
from konverge.model.history import Action, Entry
from konverge.model.record import Record
from konverge.model.state import (
    MAX_MESSAGE,
    Binding,
    Instance,
    PendingApproval,
    Phase,
    Reason,
    Replacement,
    Schedule,
    State,
    Status,
)
from konverge.model.text import some
from konverge.references.sharing import borrowed

# Status


def reported(
    record: Record, reason: Reason, message: str, now: float, approval: PendingApproval | None = None
) -> Record:
    message = message[:MAX_MESSAGE]
    if entry := journal.on_saying(record, reason, message, now):
        record = journal.appended(record, entry)
    was = record.status
    since = was.since if was.since and (reason is Reason.SYNCED) == (was.reason is Reason.SYNCED) else now
    said = replace(was, reason=reason, message=message, approval=approval, since=since)
    return record.having(replace(said, revision=record.revision, generation=record.declared.generation))


def started(record: Record) -> Record:
    """At the start of a pass. A new declaration or a request to retry ends any back-off."""
    record = after_observing(record)
    if record.unseen:
        record = _with_refusals_closed(without_back_off(record))
    if record.state.schedule.retry != record.declared.retry:
        schedule = replace(record.state.schedule, retry=record.declared.retry, attempts=None)
        record = record.having(schedule, replace(record.instance, spec_hash=None, refusals=None))
    return record


def after_observing(record: Record) -> Record:
    """A manifest that only observed, and now manages, has never been applied."""
    instance = record.instance
    was_observed = instance.synced_at and instance.place and not instance.started
    if not was_observed or record.manifest.policy.observe or record.declared.removal:
        return record
    return record.having(replace(instance, synced_at=None))


def without_back_off(record: Record) -> Record:
    return record.having(replace(record.state.schedule, waits=0, failures=0, failing_since=None))


def resting(record: Record, rest: Idle, now: float) -> Record:
    return without_back_off(reported(record, rest.reason, rest.message, now, rest.approval))


def waiting(record: Record, message: str, now: float) -> Record:
    schedule = record.state.schedule
    return reported(record, working_reason(record), message, now).having(
        replace(schedule, waits=schedule.waits + 1)
    )


def is_passing(record: Record, failure: Failure, now: float) -> bool:
    """Whether the failure may still go away by itself."""
    since = record.state.schedule.failing_since or now
    return isinstance(failure, Retryable) and now < since + failure.patience


def failed(record: Record, failure: Failure, hold: Idle | None, now: float) -> Record:
    """`hold` is what another part of the change waits for. Status goes on showing that."""
    schedule = replace(record.state.schedule, failing_since=record.state.schedule.failing_since or now)
    if is_passing(record, failure, now):
        return waiting(record.having(schedule), f"Will try again: {failure}", now)
    reason, message = Reason.CONFLICT if isinstance(failure, Conflict) else Reason.ERROR, str(failure)
    if hold:
        reason, message = hold.reason, f"{hold.message}. AWS refused another change: {message}"
    if reason is record.status.reason and journal.is_same_failure(
        message[:MAX_MESSAGE], record.status.message
    ):
        message = record.status.message
    record = reported(record, reason, message, now, hold.approval if hold else None)
    return _with_refusals_closed(record.having(replace(schedule, failures=schedule.failures + 1)))


def ready_with(record: Record, outputs: Json, now: float) -> Record:
    """For a plan, which takes each write to succeed."""
    return reported(record.having(replace(record.status, outputs=outputs)), Reason.SYNCED, "", now)


def forgotten(record: Record, fate: Fate, now: float) -> Record:
    """All that is left is its last status, and what history has yet to take."""
    state = journal.ended(record, record.instance.identifier or "", now).state
    last = State(
        Status(since=state.status.since),
        schedule=Schedule(checked_at=state.schedule.checked_at),
        journal=state.journal,
    )
    return reported(replace(record, state=last), Reason.DELETING, fate.capitalize(), now)


def _with_refusals_closed(record: Record) -> Record:
    refusals = record.instance.refusals
    if not refusals:
        return record
    return record.having(replace(record.instance, refusals=replace(refusals, final=True)))


# What a read showed


def located(record: Record, s: Situation, aws_name: str | None) -> Record:
    """Where, and under which name, the instance was looked for."""
    instance, pinned = record.instance, record.state.pinned
    if s.kind and not record.state.may_exist:
        pinned = {name: record.manifest.native_spec.get(name) for name in s.kind.traits.pinned}
    if not s.record.retiring:
        name = instance.aws_name if instance.started else aws_name
        instance = replace(instance, place=s.place or instance.place, aws_name=name)
    return record.having(instance, pinned=pinned)


def observed(record: Record, s: Situation) -> Record:
    """For what is read and never written."""
    is_hidden = s.live and is_hidden_from(record, s.live)
    return record.having(replace(record.status, outputs={} if is_hidden else s.outputs))


def bound(record: Record, s: Situation) -> Record:
    """`s.live` is ours."""
    assert s.live
    instance, create, live = record.instance, record.instance.pending_create, s.live
    first = instance.binding or Binding(
        live.identifier,
        create.at if create else 0,
        made_for=create.spec_hash if create else None,
        adopted_as=live.adopted_as,
    )
    if live.adopted_as and not first.seen:
        record = journal.begun(record, Action.ADOPTED, journal.from_source(record), s.now)
    if live.at_risk and is_as_adopted(record):
        instance = replace(instance, applied=instance.applied.having(as_adopted=True))
    if s.secrecy is not None:
        instance = replace(instance, applied=instance.applied.having(secrecy=s.secrecy))
    binding = replace(first, identifier=live.identifier, fingerprint=live.fingerprint, seen=True)
    binding = replace(binding, missing_since=None, unproven=None, in_the_way=False)
    # A slot that we filled keeps the manifest's spelling, which a rival's create would claim.
    is_as_named = live.fills_slot and not binding.adopted_as
    name = (instance.aws_name if is_as_named else None) or live.name or instance.aws_name
    return record.having(
        replace(instance, existence=binding, aws_name=name),
        replace(record.status, outputs=s.outputs) if record.state.shown is record.instance else record.status,
        write=None if create and not record.state.operation else record.state.write,
    )


def missing(record: Record, binding: Binding, now: float) -> Record:
    if journal.is_open(record, Action.DELETED) and not record.leaving:
        record = journal.ended(
            record, f"{binding.identifier}. It was declared again too late to keep it", now
        )
    return record.having(
        replace(record.instance, existence=replace(binding, missing_since=binding.missing_since or now))
    )


def drifted(record: Record, message: str, paths: Sequence[str], by: str | None, now: float) -> Record:
    return record.having(
        replace(record.status, drift=drift.found(record.status.drift, message, paths, by, now))
    )


def compared(record: Record, s: Situation, decision: decisions.Standstill, by: str | None) -> Record:
    """What matches AWS counts as confirmed, although the resource is not Ready."""
    found, schedule = decision.compared, record.state.schedule
    if isinstance(decision, Fail):
        record = _with_refused_entry_open(record, found)
    if not found:
        # A short wait interrupts nothing.
        return record if isinstance(decision, Wait) else record.having(replace(record.status, compared=False))
    assert s.kind
    applied = three_way.confirmed(s.kind, found.target, record.instance.applied, found.delta)
    if attempts := schedule.attempts:
        counts = {path: count for path, count in attempts.counts.items() if path in found.stalled}
        schedule = replace(schedule, attempts=replace(attempts, counts=counts))
    return _left_drifted(
        record.having(replace(record.instance, applied=applied), schedule), found.drifted, by, s.now
    )


def _with_refused_entry_open(record: Record, found: Compared | None) -> Record:
    """The update that AWS refused is under way again, without the parts that have been made since."""
    if not ((refusals := record.instance.refusals) and (entry := refusals.entry)):
        return record
    left = [it for it in entry.diff if not found or it.unchanged or journal.is_within(it, found.delta.paths)]
    record = journal.opened(record, entry.having(diff=left))
    return record.having(replace(record.instance, refusals=replace(refusals, entry=None)))


def _left_drifted(record: Record, paths: Sequence[str], by: str | None, now: float) -> Record:
    status = replace(record.status, compared=True)
    if paths:
        return drifted(record.having(status), f"Changed outside konverge: {some(paths)}", paths, by, now)
    if status.drift and status.drift.active:
        status = replace(status, drift=replace(status.drift, active=False, since=now))
    return record.having(status)


# Progress through the life cycle


def after(record: Record, s: Situation, decision: decisions.Progress, by: str | None = None) -> Record:
    """`by` is whoever made the outside change that led to this pass."""
    replacement = record.state.replacement
    match decision:
        case Synced():
            record = _with_change_ended(_confirmed(record, s, decision, by), s.now)
            record = record.having(replace(record.status, derived=s.neighbours.derived))
            return resting(record, Idle(Reason.SYNCED, decision.message), s.now)
        case decisions.Unbind():
            return _unbound(record, by, s.now)
        case Replace():
            return _replacing(record, s, decision)
    assert replacement
    match decision:
        case decisions.Serve(synced):
            record = _confirmed(record, s, synced, by)
            serving = replace(replacement, phase=Phase.SERVING)
            return record.having(replace(record.status, outputs=s.outputs), replacement=serving)
        case decisions.Retire():
            return record.having(replacement=replace(replacement, phase=Phase.RETIRING), resolved=s.resolved)
        case decisions.Retired():
            status = record.status if record.instance.binding else replace(record.status, outputs={})
            schedule = replace(record.state.schedule, attempts=None, waits=0)
            return record.having(status, schedule, replacement=replacement.earlier)


def _confirmed(record: Record, s: Situation, synced: Synced, by: str | None) -> Record:
    instance, was = record.instance, record.status.drift
    if s.kind and s.target:
        instance = replace(
            instance, applied=three_way.confirmed(s.kind, s.target, instance.applied, synced.delta)
        )
    if instance.binding and instance.binding.incomplete:
        instance = replace(instance, existence=replace(instance.binding, incomplete=None))
    # A pass that finds it still Ready is no news, and the status object must not fall behind the table.
    synced_at = instance.synced_at if (record.ready or synced.reported) and instance.synced_at else s.now
    record = record.having(
        replace(instance, refusals=None, deleting=False, synced_at=synced_at),
        replace(record.state.schedule, attempts=None),
        resolved=s.resolved,
        write=None,
        caught_up_with=s.neighbours.restored_at,
    )
    record = _left_drifted(record, synced.reported, by, s.now)
    if not (synced.reported and drift.is_news(was, record.status.drift)):
        return record
    cause, generation = journal.from_drift(record), record.declared.generation
    entry = Entry(at=s.now, action=Action.DRIFTED, generation=generation, cause=cause, message=synced.message)
    entry.diff = journal.changes(s, reported_delta(s, synced.reported))
    return journal.appended(record, entry)


def _with_change_ended(record: Record, now: float) -> Record:
    entry, moved_from = record.state.journal.open, record.declared.moved_from
    if moved_from and journal.is_open(record, Action.MOVED):
        record = journal.ended(record, f"From {moved_from.label}", now)
    elif entry and journal.came_to_nothing(entry, record):
        record = journal.opened(record, None)
    else:
        record = journal.ended(record, record.instance.identifier or "", now)
    return record.having(replace(record.status, confirmed=record.declared.generation))


def _unbound(record: Record, by: str | None, now: float) -> Record:
    binding, state = record.instance.binding, record.state
    if binding and binding.seen and not record.instance.deleting:
        record = drifted(record, f"Deleted outside konverge: {binding.identifier}", (), by, now)
        record = journal.begun(record, Action.REPAIRED, journal.from_drift(record), now)
    # Users stay on a replacement's old instance meanwhile.
    new = _without_instance(record, state.status.outputs if state.replacement else {})
    is_repair = (binding and binding.seen) or journal.is_open(record, Action.REPAIRED)
    # Making it again is a repair, so it keeps the use of what is no longer shared with it.
    new = new.having(resolved=borrowed(record) if is_repair else {})
    if not state.schedule.failures:
        return new
    # Trying a failed create again is no news.
    return new.having(
        replace(new.status, reason=state.status.reason, message=state.status.message),
        replace(new.instance, spec_hash=state.instance.spec_hash),
        replace(new.state.schedule, failing_since=state.schedule.failing_since),
    )


def _replacing(record: Record, s: Situation, how: Replace) -> Record:
    """The instance becomes the old one. If it was itself a new one, the one that it replaced comes back."""
    instance, undone = record.instance, None if how.again else record.state.replacement
    if undone:
        record = journal.ended(record, "It was called off", s.now)
    elif s.kind and s.live:
        delta = (
            three_way.diff(s.kind, s.target, instance.applied, s.live, s.place, s.digest_key)
            if s.target
            else Delta()
        )
        changes = journal.changes(s, delta)
        record = journal.begun(record, Action.REPLACED, journal.cause_of(s), s.now, changes)
    record = _without_instance(record, record.status.outputs)
    replacement = undone.earlier if undone else record.state.replacement
    if instance.binding and instance.place:
        phase = Phase.DELETING_FIRST if how.old_goes_first else Phase.CREATING
        old = replace(instance, spec_hash=None, refusals=None)
        replacement = Replacement(phase, old, s.change_id, digest(s.target and s.target.fields), replacement)
    if undone:
        record = record.having(replace(undone.old, deleting=undone.old_is_going, synced_at=s.now))
    return record.having(replacement=replacement, approvals_spent=record.state.approvals_spent + 1)


def _without_instance(record: Record, outputs: Json) -> Record:
    """What is about the manifest stays, and what is about one AWS resource goes."""
    status, schedule, replacement = record.status, record.state.schedule, record.state.replacement
    if replacement:
        phase = Phase.DELETING_FIRST if replacement.old_is_going else Phase.CREATING
        replacement = replace(replacement, phase=phase)
    kept = Status(status.revision, status.generation, status.confirmed, since=status.since)
    return record.having(
        Instance(place=record.instance.place),
        replace(kept, drift=status.drift, outputs=outputs),
        Schedule(checked_at=schedule.checked_at, retry=schedule.retry, failures=schedule.failures),
        write=None,
        replacement=replacement,
    )
