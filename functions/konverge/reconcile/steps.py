"""Carrying out a decision."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from konverge.lifecycle import journal, transitions
from konverge.lifecycle.decide import decide
from konverge.lifecycle.decisions import (
    Abandon,
    Create,
    Decision,
    Delete,
    Fail,
    Forget,
    Idle,
    Inherit,
    Progress,
    Retired,
    Standstill,
    Synced,
    Unbind,
    Update,
    Wait,
    Write,
)
from konverge.lifecycle.fate import Fate
from konverge.lifecycle.situation import Situation
from konverge.model.delta import Delta
from konverge.model.handover import HandsOver
from konverge.model.history import Action
from konverge.model.kind import Kind, Live
from konverge.model.marks import Edge
from konverge.model.record import Record
from konverge.observe.assessment import Assessment
from konverge.reconcile import writes
from konverge.reconcile.calls import Calls
from konverge.reconcile.job import Job
from konverge.references.parents import item_keys
from konverge.runtime.claims import drop_claim, hold_claim, name_to_claim, try_claims
from konverge.store.state import Store


class Step(NamedTuple):
    job: Job
    assessment: Assessment
    situation: Situation
    decision: Decision


def next_step(job: Job, a: Assessment) -> Step:
    job.use(a.reserved, Edge.LATE)
    job.use(key for key, _ in a.resolved)
    if a.awaits_share:
        job.await_share()
    s = a.situation()
    decision, name = decide(s), job.record.instance.aws_name
    job.record = transitions.located(job.record, s, a.probe.name if a.probe else name)
    if job.record.instance.aws_name != name:
        drop_claim(job.deployment.store, job.record)
    return Step(job, a, s, decision)


def claim_names(store: Store, steps: Iterable[Step]) -> None:
    """Take in one call the claims that these steps would each take by themselves."""
    wanted: list[tuple[Record, Kind, str | None]] = []
    for job, a, s, decision in steps:
        if s.kind and s.live and _binds(a, s, decision):
            wanted.append((job.record, s.kind, _name_of(job, s.live)))
        elif s.kind and isinstance(decision, Create) and not s.kind.traits.long_operations:
            wanted.append((job.record, s.kind, job.record.instance.aws_name))
    try_claims(store, wanted)


def carry_out(step: Step) -> None:
    job, a, s, decision = step
    _note_what_was_seen(job, a, s, decision)
    turn = 0.0
    if isinstance(decision, Write) and s.kind and s.kind.traits.long_operations and a.route:
        scope = f"{a.route.account}/{a.route.region}"
        is_repair = _repairs(job, decision)
        if not job.gate.admits(scope, job.record.key, is_repair):
            # Bulk work lengthens no queue but its own, so other namespaces, actions and repairs pass it.
            action = "Repair" if is_repair else type(decision).__name__
            turn = job.gate.enqueue(scope, f"{job.record.key.namespace} {action}")
            decision = Wait(f"Waiting its turn: {scope} has too many operations in flight")
    if isinstance(decision, Standstill):
        job.record = transitions.compared(job.record, s, decision, job.actor)
    match decision:
        case Idle():
            job.rest(decision)
        case Wait(message):
            job.wait(message, turn)
        case Fail(failure, hold):
            job.fail(failure, hold)
        case Create(target):
            writes.create(job, Calls(job.deployment, a), s, target)
        case Update():
            writes.update(job, Calls(job.deployment, a), s, decision)
        case Delete(live):
            if heir := writes.delete(job, Calls(job.deployment, a), s, live):
                _let_go(job, s, heir)
        case Abandon(live):
            if writes.release(job, Calls(job.deployment, a), s, live):
                _let_go(job, s)
        case Forget():
            job.forget(s.fate)
        case Inherit(old):
            job.inherit(old)
        case _:
            _progress(job, s, decision)


def _repairs(job: Job, decision: Decision) -> bool:
    """Whether it undoes an outside change or an outside deletion."""
    if isinstance(decision, Update):
        return bool(decision.drifted)
    return isinstance(decision, Create) and journal.is_open(job.record, Action.REPAIRED)


def _progress(job: Job, s: Situation, decision: Progress) -> None:
    job.record = transitions.after(job.record, s, decision, job.actor)
    if isinstance(decision, Synced):
        job.stop()
        job.drop_stale_edges()
    elif isinstance(decision, Unbind) and decision.failure:
        job.fail(decision.failure)


def _note_what_was_seen(job: Job, a: Assessment, s: Situation, decision: Decision) -> None:
    if a.ruling or (a.route and not a.obstacle):
        job.record = job.record.having(admission=a.admission)
    instance = job.record.instance
    if s.record.manifest.meaning.expansion and s.draft is not None:
        job.record = transitions.observed(job.record, s)
    elif a.route and not (s.obstacle or s.record.retiring):
        if not s.kind or s.record.manifest.policy.observe:
            job.record = transitions.observed(job.record, s)
        elif s.live and _binds(a, s, decision):
            # First, so that what another manifest drives is never bound, and so never deleted.
            slot = job.record.instance.aws_name if s.live.fills_slot else None
            hold_claim(job.deployment.store, job.record, s.kind, _name_of(job, s.live), slot)
            job.record = _noted(transitions.bound(job.record, s), s, decision)
        elif instance.binding and not s.live:
            job.record = transitions.missing(job.record, instance.binding, s.now)
    if not job.record.state.may_exist:
        job.drop_stale_edges()
    elif isinstance(s.kind, HandsOver):
        # So that the manifest which it is to hand an item to can find it.
        subject = job.record.subject
        job.use(item_keys(s.kind, subject.memo, subject.applied.fields), Edge.OUTLIVES)


def _noted(record: Record, s: Situation, decision: Decision) -> Record:
    if not (isinstance(s.kind, HandsOver) and s.live):
        return record
    instance = record.instance
    goes_ahead = isinstance(decision, Synced) or (isinstance(decision, Update) and not decision.partial)
    wanted = s.target.fields if s.target and goes_ahead else None
    delta = decision.delta if isinstance(decision, Update) else Delta()
    memo = s.kind.noted(instance.memo, s.live, instance.applied.fields, wanted, delta)
    return record.having(replace(instance, memo=memo))


def _name_of(job: Job, live: Live) -> str:
    return name_to_claim(live, job.record.instance.aws_name)


def _binds(a: Assessment, s: Situation, decision: Decision) -> bool:
    """Whether the record is to be tied to what was read."""
    if not a.route or s.obstacle or s.record.retiring or s.record.manifest.policy.observe:
        return False
    # Only a replay can tell whether a create has finished, and whether what has no mark is ours.
    create = s.record.instance.pending_create
    is_unproven = create and create.fields is not None and s.kind and not s.kind.traits.marked
    return s.is_ours and not (isinstance(decision, Create) or s.neighbours.renamed or is_unproven)


def _let_go(job: Job, s: Situation, heir: str | None = None) -> None:
    if s.record.retiring:
        _progress(job, s, Retired())
    elif job.record.state.replacement:
        job.record = job.record.having(replace(job.record.instance, deleting=True))
        _progress(job, s, Unbind())
    elif heir:
        job.record = journal.left_to(job.record, heir, s.now)
        job.forget(Fate.ABANDONED)
    else:
        job.forget(s.fate)
