"""A record as users see it: in `konverge get`, in status objects and in events."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import NamedTuple

from konverge.lifecycle.decisions import Idle
from konverge.lifecycle.derived import held_by_parts
from konverge.lifecycle.inventory import awaiting_consent
from konverge.lifecycle.status import drift
from konverge.lifecycle.status.recovery import instances_of
from konverge.model.data import Json, present
from konverge.model.kind import Kind
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.secret import as_shown, without_keys
from konverge.model.source import DriftChecks, Source, Sweep
from konverge.model.state import STUCK, Reason, Resolved
from konverge.model.text import timestamp

_OPERATION_FIELDS = ("requestToken", "operation", "operationStatus", "attempt", "operationId")
_NO_CHECKS = DriftChecks({})

PATIENCE_SECONDS = 3600
# A part that needs a person counts for itself.
_AT_REST = frozenset({Reason.SYNCED, Reason.PART_NOT_READY, Reason.PAUSED, Reason.PENDING_DELETION})


def standing(record: Record) -> Idle:
    """Where it stands now. What reconcile said of an earlier declaration never passes as current."""
    state = record.state
    if held := awaiting_consent(record):
        return held
    if record.unseen and not record.ready:
        return Idle(working_reason(record), "Queued")
    message = without_keys(state.status.message)
    if state.admission and state.status.reason is Reason.SYNCED:
        message = f"{message}. {state.admission.summary}"
    if state.status.derived and record.awaited_parts:
        return held_by_parts(state.status.derived, message)
    return Idle(state.status.reason, message, state.status.approval)


def working_reason(record: Record) -> Reason:
    if record.leaving:
        return Reason.DELETING
    return Reason.UPDATING if record.instance.synced_at or record.state.replacement else Reason.PROVISIONING


def _is_compared(record: Record) -> bool:
    """After an adoption or a loss of state, drift cannot be told from an edit until AWS has matched."""
    status, instance = record.status, record.instance
    is_compared = (status.compared and instance.synced_at) or status.reason is Reason.SYNCED
    return bool(is_compared and instance.binding and not record.declared.released)


def _is_left_open_by(sweep: Sweep, record: Record) -> bool:
    """The sweep could not read it or found it changed, and reconcile has not looked since."""
    is_doubtful = record.key.kind in sweep.unread or sweep.found_changed(record.key)
    return is_doubtful and record.state.schedule.checked_at <= sweep.at


def _matched_at(record: Record, sweep: Sweep | None) -> float | None:
    """The last time at which AWS is known to have matched the manifest."""
    synced_at, schedule, found = record.instance.synced_at, record.state.schedule, record.status.drift
    if not (synced_at and sweep) or (found and found.active):
        return synced_at
    is_swept = not (sweep.found_changed(record.key) or record.is_pending or record.leased_until)
    # The reconciler compares what the sweep may not read.
    compared_at = 0 if schedule.failures else schedule.checked_at
    return max(synced_at, compared_at, sweep.read_at.get(record.key.kind, 0) if is_swept else 0)


def status_of(record: Record, checks: DriftChecks = _NO_CHECKS) -> Json:
    state, place, now = record.state, record.instance.place, standing(record)
    since = max(state.status.since, state.status.derived.since if state.status.derived else 0)
    sweep = (
        checks.sweeps.get(place.scope)
        if place and record.wholly_ready and record.instance.synced_at
        else None
    )
    is_compared = _is_compared(record) and not (checks.paused or (sweep and _is_left_open_by(sweep, record)))
    conditions = [
        _condition(record, "Ready", record.wholly_ready, now.reason, now.message, since),
        _condition(record, "Drifted", *drift.condition(state.status.drift, is_compared)),
    ]
    synced_at, unread = _matched_at(record, sweep), sweep and sweep.unread.get(record.key.kind)
    block = record.manifest.meaning.status_block
    progress = (
        state.status.progress | {"attempt": state.schedule.failures}
        if state.status.progress
        else present(operationId=state.operation and state.operation.id)
    )
    return (
        as_shown({block: state.status.outputs} if block else state.status.outputs)
        | progress
        | present(
            conditions=conditions,
            observedGeneration=state.status.generation,
            lastSyncTime=timestamp(synced_at) if synced_at else None,
            lastSyncError=unread,
            awsProvider={"name": place.provider, "accountId": place.account, "region": place.region}
            if place
            else None,
            approval=now.approval and now.approval.id,
            violations=state.admission and [asdict(each) for each in state.admission.violations],
            source=record.declared.current.source,
        )
    )


class News(NamedTuple):
    """What others care about. A write that leaves this alone is bookkeeping, and wakes nobody."""

    status: Json
    uses: set[Key]
    outputs: Json
    """Status does not show that a secret has changed."""
    serving: bool
    resolved: Resolved


def news_in(record: Record) -> News:
    state, status = record.state, status_of(record) | {"lastSyncTime": None}
    return News(status, set(state.uses), state.status.outputs, state.serving, dict(state.resolved))


def is_worth_an_event(old: Record, new: Record) -> bool:
    """Each retry of a write that keeps failing is a new operation, which alone is no news."""
    before, after = news_in(old).status, news_in(new).status
    if old.state.schedule.failures and new.state.schedule.failures:
        before, after = (status | dict.fromkeys(_OPERATION_FIELDS) for status in (before, after))
    return before != after


def steady_outputs(outputs: Json, kind: Kind | None) -> Json:
    # A provider's sweep goes through its read-only role.
    volatile = kind.traits.volatile_outputs if kind else {"assumedRoleArn"}
    return {name: value for name, value in outputs.items() if name not in volatile}


def view(record: Record, checks: DriftChecks = _NO_CHECKS) -> Json:
    """The manifest with its status."""
    shown, declared = record.manifest.to_json(), record.declared
    shown["metadata"] |= present(
        uid=declared.uid,
        generation=declared.generation,
        creationTimestamp=timestamp(declared.created_at),
        deletionTimestamp=timestamp(declared.removal.at) if declared.removal else None,
    )
    return shown | {"status": status_of(record, checks)}


def summary(record: Record) -> Json:
    """The same without the spec and annotations, which the reader wrote and which may be large."""
    shown = view(record)
    shown.pop("spec", None)
    shown["metadata"].pop("annotations", None)
    return shown


def source_report(name: str, source: Source | None, records: Iterable[Record]) -> Json:
    """The object at `status/<source>.json`. A source that is gone reports what is still being removed."""
    order = {key: index for index, key in enumerate(source.keys)} if source else {}
    mine = [record for record in records if name in record.declared.sources]
    mine.sort(key=lambda record: (order.get(record.key, len(order)), record.key))
    held = {record.key for record in mine if record.wholly_ready and record.declared.current.source == name}
    return {
        "source": name,
        "version": source.version if source else None,
        "valid": not source or source.valid,
        "ready": bool(source and source.version and source.valid and held.issuperset(source.keys)),
        "problems": [problem.model_dump() for problem in source.problems] if source else [],
        "resources": [
            summary(record) if record.declared.current.source == name else _as_rival(record)
            for record in mine
        ],
        "instances": instances_of(record for record in mine if record.declared.current.source == name),
    }


def needs_a_person(record: Record, now: float) -> bool:
    """It will not get further by itself, or has had an hour to."""
    reason, state, declared = standing(record).reason, record.state, record.declared
    if reason in STUCK:
        return True
    due = (
        declared.removal.due if declared.removal and reason is Reason.PENDING_DELETION else state.schedule.due
    )
    asked_at = max(declared.current.at, declared.removal.due if declared.removal else 0)
    waiting_since = None if reason in _AT_REST else max(state.status.since, asked_at)
    return any(it is not None and it < now - PATIENCE_SECONDS for it in (due, waiting_since))


def _as_rival(record: Record) -> Json:
    shown = summary(record)
    if not record.declared.released:
        message = f"{record.declared.current.source} declared it first, and keeps it. Remove one of the two"
        shown["status"] = {"conditions": [_condition(record, "Ready", False, Reason.CONFLICT, message, 0)]}
    return shown


def _condition(
    record: Record, name: str, holds: bool | None, reason: str, message: str, since: float
) -> Json:
    return {
        "type": name,
        "status": "Unknown" if holds is None else str(holds),
        "reason": str(reason),
        "message": without_keys(message),
        "observedGeneration": record.status.generation,
        "lastTransitionTime": timestamp(since or record.declared.created_at),
    }
