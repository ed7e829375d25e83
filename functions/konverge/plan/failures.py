"""Which planned changes cannot succeed, and which of those only lack a permission."""

from konverge.kinds.registry import kind_of
from konverge.lifecycle.arrivals import BLOCKED
from konverge.lifecycle.decisions import Fail, Idle
from konverge.lifecycle.status.conditions import standing
from konverge.model.errors import Denied
from konverge.model.manifest import CLUSTER, Key
from konverge.model.state import STUCK, Reason
from konverge.plan.changes import FAILURES, UPDATES, Action
from konverge.plan.simulation import Simulation
from konverge.references.resolve import resolve

_FAILED = STUCK - {Reason.APPROVAL_REQUIRED}


def mark_failures(simulation: Simulation) -> None:
    """Turns each wait that nothing will end into an error, and marks the reads that AWS denied."""
    causes: dict[Key, str | None] = {}
    for key, (planned, seen) in simulation.judged.items():
        stop = seen.obstacle or simulation.stops.get(key)
        planned.denied = isinstance(stop, Fail) and isinstance(stop.failure, Denied)
        if planned.action is not Action.WAIT or seen.record.declared.removal or stop == BLOCKED:
            continue
        if isinstance(seen.obstacle, Idle) and seen.obstacle.reason is Reason.REFERENCE_NOT_READY:
            # Its provider is not declared.
            planned.action = Action.ERROR
        elif seen.unresolved and (cause := _why_never_resolved(simulation, key, causes)):
            planned.action = Action.ERROR
            planned.notes += [] if cause in " ".join(planned.notes) else [cause]


def _why_never_resolved(simulation: Simulation, key: Key, causes: dict[Key, str | None]) -> str | None:
    """Why a reference of this resource cannot resolve. `causes` remembers answers, and so ends cycles."""
    if key not in causes:
        causes[key], record = None, simulation.records[key]
        for target, why in resolve(kind_of(record), record, simulation.graph.records).unresolved.items():
            # A tenant's plan cannot read other namespaces, so absence there proves nothing.
            hidden = record.is_tenant and target.namespace not in (key.namespace, CLUSTER)
            if target in simulation.records or not hidden:
                causes[key] = causes[key] or _why_never_usable(simulation, target, why, causes)
    return causes[key]


def _why_never_usable(
    simulation: Simulation, key: Key, why: str, causes: dict[Key, str | None]
) -> str | None:
    record, judged = simulation.records.get(key), simulation.judged.get(key)
    if record is None or record.declared.removal:
        return f"{key.label} {why}"
    # An update may give a resource a status field that it lacks now.
    if judged and judged.planned.action in (*FAILURES, *UPDATES, Action.WAIT):
        # The plan reports a failure or a wait of its own on that resource.
        return None
    if record.ready:
        return f"{key.label} {why}"
    if (now := standing(record)).reason in _FAILED:
        return f"{key.label} has failed: {now.message}"
    return _why_never_resolved(simulation, key, causes) if now.reason is Reason.REFERENCE_NOT_READY else None
