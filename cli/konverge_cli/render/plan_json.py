"""A plan for programs."""

from konverge.client.operations.plan import Plan
from konverge.model.data import Json
from konverge.model.manifest import CLUSTER, Key
from konverge.model.unknown import holds_unknown
from konverge.plan.changes import Action, FieldChange, PlannedChange


def as_json(plan: Plan) -> Json:
    counts = plan.counts
    return {
        "deployment": plan.owner,
        "digest": plan.digest,
        "needsPrune": plan.needs_prune,
        "foreignSources": list(plan.foreign_sources),
        "paused": plan.paused,
        "summary": {action.value: counts[action] for action in Action},
        "changes": [_change(each) for each in plan.changes],
        "remarks": [_identity(each.key) | {"notes": each.notes} for each in plan.remarks],
    }


def _identity(key: Key) -> Json:
    namespace = None if key.namespace == CLUSTER else key.namespace
    return {"group": key.group, "kind": key.kind, "namespace": namespace, "name": key.name}


def _change(planned: PlannedChange) -> Json:
    succession = planned.succession
    return {
        "action": planned.action.value,
        **_identity(planned.key),
        "source": planned.declaration.source,
        "id": planned.identifier,
        "place": planned.scope,
        "fields": [_field(each) for each in planned.fields],
        "because": [_identity(key) for key in planned.because],
        "replacement": succession
        and {"oldGoesFirst": succession.old_goes_first, "oldIsKept": succession.old_is_kept},
        "losesData": planned.loses_data,
        "approval": planned.approval,
        "denied": planned.denied,
        "notes": planned.notes,
    }


def _field(change: FieldChange) -> Json:
    return {
        "path": change.path,
        "before": change.before,
        "after": change.after,
        "knownAfterApply": holds_unknown(change.after),
        "secret": change.secret,
        "drift": change.drift,
        "forcesReplacement": change.forces,
        "mayForceReplacement": change.may_force,
        "unchanged": change.unchanged,
    }
