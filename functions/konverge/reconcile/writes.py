"""Writing to AWS. Each write is stored in the state table first, with its token."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from konverge.aws.errors import classified
from konverge.lifecycle import pending
from konverge.lifecycle.decisions import Update
from konverge.lifecycle.ownership import explain_claim
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.updates.carryover import carryover_for, with_carryover
from konverge.lifecycle.updates.unknown_settings import unknown_settings
from konverge.model.abilities import within
from konverge.model.data import digest, present
from konverge.model.errors import Conflict, Failure
from konverge.model.handover import HandsOver
from konverge.model.kind import Kind, Live, Target, WriteResult
from konverge.model.ownership import MARK_KEYS
from konverge.model.state import PendingCreate
from konverge.model.text import timestamp
from konverge.observe.assessment import Assessment
from konverge.reconcile.calls import Calls
from konverge.reconcile.job import Job
from konverge.reconcile.slots import OVERDUE_SECONDS
from konverge.runtime.claims import claim_on, drop_claim, hold_claim
from konverge.secrets.free_text import without_quotes_of


def create(job: Job, calls: Calls, s: Situation, target: Target) -> None:
    store, earlier = job.deployment.store, job.record.instance.pending_create
    hold_claim(store, job.record, calls.kind, job.record.instance.aws_name)
    creating = pending.creating(job.record, s, calls.kind, target, uuid4().hex)
    is_wanted = s.target and not s.unresolved and digest(s.target.fields) == digest(target.fields)
    asking = replace(target, memo=job.record.instance.memo, replayed=bool(earlier), outdated=not is_wanted)
    if result := calls.instead_of_create(asking):
        # It is not stored ahead, since its replay would be sent to AWS.
        job.record = creating
        _take(job, calls.kind, result)
        return
    job.announce(creating)
    target = replace(
        target, carryover=carryover_for(s.record, calls.kind), ignored=s.record.manifest.policy.ignore
    )
    try:
        result = _send(job, lambda token: calls.create(replace(target, token=token)), earlier)
    except Failure:
        if not job.record.state.may_exist:
            # A name that cannot be made must not be kept from others.
            drop_claim(store, job.record)
        raise
    _take(job, calls.kind, result)


def update(job: Job, calls: Calls, s: Situation, decision: Update) -> None:
    live, delta, record = decision.live, decision.delta, job.record
    kept = {k: v for k, v in live.tags.items() if k not in delta.drop_tags and not k.startswith("aws:")}
    ignore = list(dict.fromkeys([*record.manifest.policy.ignore, *decision.target.ignored]))
    is_blank = record.instance.applied.is_blank
    target = Target(decision.target.fields, kept | delta.put_tags, ignored=ignore, taking_over=is_blank)
    target = replace(target, avoids_update=decision.target.avoids_update, memo=record.instance.memo)
    job.announce(pending.updating(record, s, decision, target, uuid4().hex, job.actor))
    # `calls` knows only the text of our own revision.
    with _noting_refusal(job, s.outsiders_text(live, live.newest or ())):
        result = _send(job, lambda token: calls.write(replace(target, token=token), live, delta))
        if not result.waiting:
            job.record = pending.update_accepted(job.record, s, calls.kind, decision)
        _take(job, calls.kind, result)


def delete(job: Job, calls: Calls, s: Situation, live: Live) -> str | None:
    """Returns the manifest for which the resource stays, if it does."""
    waits, spec = job.record.state.schedule.waits, job.record.manifest.native_spec
    job.announce(
        pending.deleting(with_carryover(job.record, calls.kind, live), s, calls.kind, live, uuid4().hex)
    )
    target = Target(spec, s.mark, memo=job.record.subject.memo)
    comes_first = s.record.retiring and not (s.record.leaving or s.record.instance.started)
    if comes_first:
        successor = s.target.fields if s.target and not (s.unresolved or s.moving) else None
        target = replace(target, successor=successor, peers_may_arrive=not _follows_a_replacement(s))
    result = _send(job, lambda token: calls.delete(replace(target, token=token), live))
    if s.record.retiring and (replacement := job.record.state.replacement):
        memo = result.memo if isinstance(calls.kind, HandsOver) else None
        if memo is not None:
            job.record = job.record.having(
                replacement=replace(replacement, old=replace(replacement.old, memo=memo))
            )
        waiting = result.waiting and f"{pending.deletion_in_words(s, live)}: {result.waiting}"
        # The new instance's memo is its own, but for what the old one has accepted on its behalf.
        result = replace(result, memo=memo if comes_first else None, waiting=waiting)
    _take(job, calls.kind, result)
    record = pending.letting_go(job.record, live, time.time())
    # An accepted delete can come back, so it does not reset the back-off.
    job.record = record.having(replace(record.state.schedule, waits=max(record.state.schedule.waits, waits)))
    return result.left_to


def _follows_a_replacement(s: Situation) -> bool:
    """What it refers to has a new id, and no upload will declare the old one."""
    return any(s.record.state.resolved.get(name, value) != value for name, value in s.resolved.items())


def release(job: Job, calls: Calls, s: Situation, live: Live) -> bool:
    """Returns whether the mark is off."""
    job.announce(pending.releasing(job.record, s.now))
    if live.tags.keys() & MARK_KEYS:
        fields, ignore = present(**s.record.subject.applied.fields), s.record.manifest.policy.ignore
        avoids_update = bool(unknown_settings(s.record, live, fields))
        target = Target(fields, {}, uuid4().hex, ignore, avoids_update=avoids_update)
        _take(job, calls.kind, calls.release(target, live, MARK_KEYS))
    job.record = pending.letting_go(job.record, live, time.time())
    return not job.record.state.operation


def follow_operation(job: Job, a: Assessment) -> None:
    """If the poll itself fails, the operation stays on record."""
    if (operation := job.record.state.operation) and a.route:
        with classified():
            a.kind = a.kind and within(a.kind, job.deployment.accounts.at(a.route, retries=False))
        calls = Calls(job.deployment, a)
        result = calls.poll(operation.id)
        if job.record.retiring:
            # The memo is the new instance's.
            result = replace(result, memo=None)
        with _noting_refusal(job):
            _take(job, calls.kind, result)


def _send(job: Job, call: Callable[[str], WriteResult], earlier: PendingCreate | None = None) -> WriteResult:
    try:
        return call(pending.token_of(job.record))
    except Failure as failure:
        job.record = pending.not_sent(job.record, failure, earlier)
        raise


def _take(job: Job, kind: Kind, result: WriteResult) -> None:
    """Store an answer, and wait or fail as it says."""
    result, now = pending.without_clash(job.record, result), time.time()
    job.record = record = pending.answered(job.record, kind, result, now)
    if result.failure:
        # What is in the way may turn out to carry our mark, so it is read before anything is said.
        if not (record.instance.binding and record.instance.binding.in_the_way):
            raise _naming_holder(job, kind, result) or result.failure
    elif (operation := record.state.operation) and kind.traits.long_operations:
        overdue = now > operation.at + OVERDUE_SECONDS
        since = f", which is overdue: it began at {timestamp(operation.at)}" if overdue else ""
        job.hand_over(f"Waiting for operation {operation.id}{since}")
    elif result.waiting or result.operation:
        job.wait(result.waiting or f"Waiting for operation {result.operation}")


@contextmanager
def _noting_refusal(job: Job, private: Iterable[str] = ()) -> Iterator[None]:
    sent = job.record.state.write and job.record.state.write.update
    try:
        yield
    except Failure as failure:
        failure.args = (without_quotes_of(private, str(failure)),)
        if not (noted := sent and pending.update_refused(job.record, sent, failure, time.time())):
            raise
        job.record = noted


def _naming_holder(job: Job, kind: Kind, result: WriteResult) -> Conflict | None:
    """What is in the way may be another manifest's."""
    if not (isinstance(result.failure, Conflict) and result.identifier and job.record.instance.place):
        return None
    holder = job.deployment.store.claimant(claim_on(job.record.instance.place, kind, result.identifier))
    is_another = holder and holder != job.record.key
    return Conflict(explain_claim(result.identifier, holder, job.record)) if holder and is_another else None
