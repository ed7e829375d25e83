"""The planned writes that would find an item taken. Reconcile learns that only as it writes."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from konverge.aws.errors import classified
from konverge.kinds.registry import kind_of
from konverge.lifecycle.decisions import Fail, Idle
from konverge.lifecycle.fate import destroys
from konverge.lifecycle.transitions import located
from konverge.model.abilities import Exclusive
from konverge.model.data import present
from konverge.model.errors import Failure
from konverge.model.handover import HandsOver
from konverge.model.manifest import Key
from konverge.model.state import Reason
from konverge.model.unknown import holds_unknown
from konverge.observe.assessment import Assessment
from konverge.plan.changes import UPDATES, Action
from konverge.plan.simulation import Judged, Simulation
from konverge.references.parents import peers_of
from konverge.runtime.deployment import Deployment


class _Items(NamedTuple):
    """Of one resource."""

    now: set[str]
    then: set[str]


def stop_takers(deployment: Deployment, simulation: Simulation, paused: Collection[Key]) -> None:
    """The users of one that is stopped then give nothing up, so the rest are asked again."""
    while stopped := dict(_stopped(deployment, simulation, paused)):
        simulation.stop(stopped)


def _stopped(
    deployment: Deployment, simulation: Simulation, paused: Collection[Key]
) -> Iterator[tuple[Key, Idle | Fail]]:
    writes = {
        key: items
        for key, judged in simulation.judged.items()
        # A plan only remarks on the drift of a paused resource.
        if not (key in paused and judged.planned.is_repair)
        if (items := _items_of(judged, key in simulation.stops))
    }
    givers = dict(_dropped_earlier(simulation))
    givers |= {item: key for key, items in writes.items() for item in items.now - items.then}
    takers: dict[str, Key] = {}
    for key, items in writes.items():
        a, new = simulation.judged[key].seen, sorted(items.then - items.now)
        if stop := _in_this_plan(a, new, takers, givers) or _in_aws(deployment, a, {*new} - givers.keys()):
            yield key, stop
        else:
            takers |= dict.fromkeys(new, key)


def _items_of(judged: Judged, is_stopped: bool) -> _Items | None:
    planned, a = judged
    if not isinstance(kind := a.kind, Exclusive):
        return None
    now = kind.items_in(a.live.fields) if a.live else set()
    # In a handover, what is given up does not depend on what is gained.
    only_gives = is_stopped and isinstance(kind, HandsOver) and not (a.obstacle or a.unresolved)
    if planned.action is Action.DELETE:
        then = set[str]()
    elif not (only_gives or planned.action in (Action.CREATE, Action.REPLACE, *UPDATES)):
        return None
    elif a.target and (planned.succession or not a.live):
        then = kind.items_in(a.target.fields)
    elif update := a.situation().difference:
        then = kind.items_in(update.delta.over(update.live.fields))
    else:
        return None
    return _Items(now, then & now if only_gives else then)


def _dropped_earlier(simulation: Simulation) -> Iterator[tuple[str, Key]]:
    """The items of the resources whose deletion is already under way, and needs no approval so far."""
    for key, record in simulation.records.items():
        removal, applied = record.declared.removal, present(**record.instance.applied.fields)
        if not (removal and applied) or removal.hold or key in simulation.judged:
            continue
        kind = kind_of(record)
        is_exchanged = isinstance(kind, HandsOver) and not record.manifest.policy.paused
        if is_exchanged and isinstance(kind, Exclusive) and destroys(record, simulation.records.get):
            yield from ((item, key) for item in kind.items_in(applied))


def _in_this_plan(
    a: Assessment, new: Collection[str], takers: Mapping[str, Key], givers: Mapping[str, Key]
) -> Idle | None:
    hands_over = isinstance(a.kind, HandsOver)
    for item in new:
        if rival := takers.get(item):
            why = f"{rival.label} declares {item} too, and only one of them can have it"
            return Idle(Reason.PROVISIONING if hands_over else Reason.CONFLICT, why)
    for item in () if hands_over else new:
        if giver := givers.get(item):
            why = f"It is a conflict unless {giver.label} has given up {item} by then. Apply that first"
            return Idle(Reason.PROVISIONING, why)
    return None


def _in_aws(deployment: Deployment, a: Assessment, items: Collection[str]) -> Idle | Fail | None:
    known = {item for item in items if not holds_unknown(item)}
    if not (known and isinstance(a.kind, Exclusive) and a.route and a.target) or a.outgoing:
        return None
    aws = deployment.accounts.at(a.route.for_reading(), retries=True)
    record = located(a.record, a.bare_situation(), None)
    peers = partial(peers_of, record, kind_of, a.graph.records)
    target = replace(a.target, peers=peers, memo=record.instance.memo)
    try:
        with classified():
            result = a.kind.bar_to_taking(aws, target, known)
    except Failure as failure:
        return Fail(failure)
    if result and result.failure:
        return Idle(Reason.CONFLICT, str(result.failure))
    return Idle(Reason.PROVISIONING, result.waiting) if result and result.waiting else None
