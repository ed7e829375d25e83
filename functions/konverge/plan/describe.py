"""From what `decide` says of a situation to what would come of it, once any approval is given."""

from collections.abc import Sequence
from dataclasses import replace

from konverge.lifecycle import decisions, journal
from konverge.lifecycle.decide import decide, held
from konverge.lifecycle.decisions import Decision, Fail, Idle
from konverge.lifecycle.replacement import frozen_in
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.updates.difference import difference, reported_delta
from konverge.lifecycle.updates.partial import explain_losses, losses
from konverge.model.abilities import Disrupts
from konverge.model.delta import Delta
from konverge.model.handover import HandsOver
from konverge.model.state import Reason
from konverge.model.text import some
from konverge.plan import field_changes
from konverge.plan.changes import Action, FieldChange, PlannedChange, Succession

_BY_REASON = {
    Reason.PAUSED: Action.NONE,
    Reason.CONFLICT: Action.CONFLICT,
    Reason.ERROR: Action.ERROR,
    Reason.STALLED: Action.ERROR,
}


def describe(s: Situation) -> tuple[PlannedChange, Decision]:
    record, state = s.record, s.record.state
    planned = PlannedChange(record.key, record.declared.current, scope=s.place.scope if s.place else None)
    planned.identifier = s.live.identifier if s.live else state.instance.identifier
    if s.live and (transition := s.live.busy or s.live.pending):
        # It will pass, and what matters is what comes after.
        planned.notes.append(f"Not settled yet: {transition}")
        live = replace(s.live, busy=None, pending=None)
        s = replace(s, live=live, difference=s.difference and replace(s.difference, live=live))
    decision = _eventual(s)
    if isinstance(decision, Idle) and decision.approval and decision.why:
        planned.approval, planned.approval_id = decision.why, decision.approval.id
        approved = record.declared.having(approved=decision.approval.id)
        decision = _eventual(replace(s, record=replace(record, declared=approved)))
    _describe(planned, s, decision)
    planned.fields = [field_changes.as_written(each, record.manifest) for each in planned.fields]
    planned.drift = [field_changes.as_written(each, record.manifest) for each in planned.drift]
    return planned, decision


def describe_stop(planned: PlannedChange, stop: Idle | Fail) -> None:
    if isinstance(stop, Fail):
        planned.becomes(Action.ERROR, str(stop.failure))
    else:
        planned.becomes(_BY_REASON.get(stop.reason, Action.WAIT), stop.message)


def _eventual(s: Situation) -> Decision:
    if obstacle := held(s.record, s.neighbours, s.now) or s.obstacle:
        return obstacle
    if s.record.state.operation or s.record.instance.pending_create:
        return decisions.Wait("An earlier write has not finished")
    decision = decide(s)
    # The part that can go ahead comes first, and then whatever holds the rest.
    return (isinstance(decision, decisions.Update | Fail) and decision.hold) or decision


def _describe(planned: PlannedChange, s: Situation, decision: Decision) -> None:
    kind, ongoing = s.kind, s.record.state.replacement
    adopting = bool(s.live and s.live.adopted_as and not (s.binding or s.record.manifest.policy.observe))
    match decision:
        case Idle() | Fail():
            describe_stop(planned, decision)
        case decisions.Unbind(failure) if failure:
            describe_stop(planned, Fail(failure))
        case decisions.Wait(message):
            planned.becomes(Action.WAIT, message)
        case decisions.Create(target):
            assert kind
            planned.action = Action.CREATE
            planned.fields = field_changes.of_creation(kind, target, s.record.manifest.native_spec)
            if s.unresolved:
                planned.becomes(Action.WAIT, f"It is created in part: {s.unresolved.message}")
        case decisions.Update():
            planned.action = Action.ADOPT if adopting else Action.UPDATE
            _note_differences(planned, s)
        case decisions.Synced(delta, reported, notices):
            planned.action = Action.ADOPT if adopting else Action.NONE
            planned.notes += notices
            _note_what_stays(planned, s, delta, reported)
        case _ if ongoing:
            planned.becomes(Action.WAIT, f"{ongoing.old.identifier} is still being replaced")
        case decisions.Replace(old_goes_first):
            _describe_replacement(planned, s, old_goes_first)
        case decisions.Delete():
            planned.action, planned.loses_data = Action.DELETE, bool(kind and kind.traits.stateful)
            planned.data_unknown = bool(kind and kind.traits.data_unknown)
        case decisions.Abandon():
            planned.action = Action.ABANDON
        case decisions.Forget():
            planned.action = Action.FORGET
    if isinstance(kind, HandsOver) and kind.bar_to_moves and planned.action in (Action.CREATE, Action.DELETE):
        planned.notes.append(f"Note that {kind.bar_to_moves}")
    if ongoing and planned.action in (Action.CREATE, Action.UPDATE):
        planned.notes.append(f"It goes on to replace {ongoing.old.identifier}")


def _describe_replacement(planned: PlannedChange, s: Situation, old_goes_first: bool) -> None:
    assert s.kind
    planned.action, planned.succession = Action.REPLACE, Succession(old_goes_first, s.keeps)
    planned.loses_data = s.kind.traits.stateful and not s.keeps
    planned.data_unknown = s.kind.traits.data_unknown
    # The engine's words would repeat the fields' values.
    planned.approval = planned.approval and "it needs a replacement"
    if s.place and s.destination and s.moving:
        why = "AWS cannot move a resource to another account or region"
        planned.fields.append(FieldChange("providerRef", s.place.scope, s.destination.scope, forces=why))
    _note_differences(planned, s)


def _note_differences(planned: PlannedChange, s: Situation) -> None:
    if not (s.kind and s.live and s.target):
        return
    update = s.difference or difference(s, s.kind, s.live, s.target)
    frozen = {path: why for path, (_, why) in frozen_in(s, s.kind, update).items()}
    planned.fields += field_changes.of_update(s.kind, update, frozen, s.record.instance.applied)
    planned.drift += field_changes.of_drift(s.kind, update, s.record.instance.applied)
    if not planned.succession:
        planned.fields += field_changes.of_resent(s.kind, update)
        if isinstance(s.kind, Disrupts) and (disruption := s.kind.disruption(update.live, update.delta)):
            planned.notes.append(disruption)
        if lost := losses(s, s.kind, update):
            planned.loses_data = True
            planned.notes += [] if planned.approval else [f"It loses data: {explain_losses(lost)}"]
    _note_what_stays(planned, s, update.delta, update.reported)


def _note_what_stays(planned: PlannedChange, s: Situation, delta: Delta, reported: Sequence[str]) -> None:
    if reported and s.kind and s.target and s.live:
        update = decisions.Update(s.target, s.live, reported_delta(s, reported), reported, applies=s.target)
        planned.drift += field_changes.of_drift(s.kind, update, s.record.instance.applied)
        planned.notes.append(f"AWS differs in {some(reported)}, which is only reported")
        planned.notes += [
            f"{each.path}: {each.old} in AWS, {each.new} in the manifest"
            for each in journal.changes(s, update.delta)
            if each.new
        ]
    if uncleared := delta.uncleared.keys() - s.record.instance.applied.uncleared.keys():
        planned.notes.append(f"AWS cannot clear {some(sorted(uncleared))}, which stays as it is")
    if unsent := sorted(set(delta.unsent) - set(s.record.instance.applied.unsent)):
        planned.notes.append(decisions.unsent_note(unsent))
