"""Comparing resting resources with AWS a slice at a time, so that memory does not grow with their number."""

import random
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TypeVar

from konverge.aws.pacing import Limits
from konverge.aws.paging import chunks
from konverge.kinds.registry import kind_of
from konverge.lifecycle.decide import decide
from konverge.lifecycle.decisions import Compared, Fail, Idle, Synced, Update
from konverge.lifecycle.status.conditions import steady_outputs
from konverge.model.errors import ReadDenied, Retryable, Terminal
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.round import Checked
from konverge.model.state import MAX_MESSAGE, Reason, State
from konverge.observe.assess import PARALLEL_ACCOUNTS, assess
from konverge.observe.assessment import Assessment, unexpected
from konverge.references.graph import Graph
from konverge.runtime.deployment import Deployment

T = TypeVar("T")

# A slice holds whole kinds where it can, since a kind is read in batches.
_SMALLEST_SLICE, _LARGEST_SLICE = 50, 200
# Slices of one account and region at a time. More would only run into its rate limits.
_LANES = 2
# With so many, there is enough to do while a call waits, and a second lane would only take memory.
_MANY_SCOPES = 8
# Cloud Control's limit is not published. About 30 calls a second have been measured in one account and
# region, so the sweep's two workers leave a third of that to others.
_READS_PER_SECOND = {("cloudcontrol", "GetResource"): 10.0}
# How long after the last start a slice may still wait for a rate limit.
_GRACE_SECONDS = 45
OUT_OF_TIME = "The drift check ran out of time. The next one starts elsewhere"


def is_read_singly(record: Record) -> bool:
    """Cloud Control has no batched read."""
    return bool((kind := kind_of(record)) and kind.traits.long_operations)


def check(
    deployment: Deployment, graph: Graph, by_scope: Mapping[str, list[Key]], last_start: float
) -> tuple[Checked, dict[str, list[Key]]]:
    """Wakes what differs as soon as it is found. A slow account holds up no other.

    Returns what it found, and by scope the keys that it had not begun by `last_start`.
    """
    checked = Checked(kinds={scope: {key.kind for key in keys} for scope, keys in by_scope.items()})
    left: dict[str, list[Key]] = {}

    def check_slice(scope: str, keys: list[Key]) -> None:
        if time.time() > last_start:
            left.setdefault(scope, []).extend(keys)
            return
        records = (record for key in keys if (record := graph.records.get(key)))
        for done in assess(deployment, graph, records, read_only=True):
            woken = [a.record.key for a in done if _differs_anew(a)]
            deployment.work_queue.send(woken)
            failed = {a.record.key: a.obstacle.failure for a in done if isinstance(a.obstacle, Fail)}
            delegated = [key for key in woken if isinstance(failed.get(key), ReadDenied)]
            checked.differing.setdefault(scope, []).extend(key for key in woken if key not in delegated)
            checked.delegated.setdefault(scope, []).extend(delegated)
            checked.unread.setdefault(scope, {}).update(
                {key: str(failure) for key, failure in failed.items() if key not in delegated}
            )

    def check_scope(scope: str) -> None:
        with ThreadPoolExecutor(_LANES if len(by_scope) < _MANY_SCOPES else 1) as lanes:
            list(lanes.map(partial(check_slice, scope), _rotated(list(_slices(graph, by_scope[scope])))))

    limits = Limits(last_start + _GRACE_SECONDS, _READS_PER_SECOND)
    with deployment.accounts.within(limits), ThreadPoolExecutor(PARALLEL_ACCOUNTS) as pool:
        list(pool.map(check_scope, _rotated(list(by_scope))))
    checked.count = _size(by_scope) - _size(left) - _size(checked.unread)
    return checked, left


def leave_unread(checked: Checked, by_scope: Mapping[str, list[Key]], why: str) -> None:
    for scope, keys in by_scope.items():
        checked.unread.setdefault(scope, {}).update(dict.fromkeys(keys, why))


def _size(by_scope: Mapping[str, Sized]) -> int:
    return sum(map(len, by_scope.values()))


def _slices(graph: Graph, keys: Iterable[Key]) -> Iterator[list[Key]]:
    gathered: list[Key] = []
    for _, group in groupby(sorted(keys, key=lambda key: key.kind), lambda key: key.kind):
        sample = graph.records.get((of_kind := list(group))[0])
        # One read that fails loses those of the same kind in its slice.
        for chunk in chunks(
            of_kind, _SMALLEST_SLICE if sample and is_read_singly(sample) else _LARGEST_SLICE
        ):
            gathered += chunk
            if len(gathered) >= _SMALLEST_SLICE:
                yield gathered
                gathered = []
    if gathered:
        yield gathered


def _rotated(items: Sequence[T]) -> list[T]:
    """So that what one sweep has no time for is not always the same."""
    start = int(random.random() * len(items))
    return [*items[start:], *items[:start]]


def _differs_anew(a: Assessment) -> bool:
    state = a.record.state
    if a.route and not a.obstacle and a.admission != state.admission:
        return True
    if not a.obstacle and (a.lacks_digest or a.secrecy not in (None, a.applied.secrecy)):
        return True
    refusals = state.instance.refusals
    has_refusals = bool(refusals and refusals.final and not state.operation)
    if refusals and has_refusals:
        # What was refused is retried at its due time, so only what else `decide` finds is news.
        a.record = a.record.having(replace(state.instance, refusals=replace(refusals, final=False)))
    try:
        decision = decide(a.situation())
    except Exception as error:
        decision = Fail(Terminal(str(unexpected(error, a.has_secrets))))
    said = state.status.reason, state.status.message
    match decision:
        case Idle(reason, message, approval, compared=compared):
            is_same = (reason, message[:MAX_MESSAGE]) == said and approval == state.status.approval
            return _has_other_drift(compared, state) or not is_same
        case Fail(_, hold, compared) if has_refusals:
            return _has_other_drift(compared, state) or (hold and hold.approval) != state.status.approval
        case Update() if has_refusals:
            return True
        case Synced() as synced:
            outputs_moved = steady_outputs(a.outputs, a.kind) != steady_outputs(state.status.outputs, a.kind)
            provider_changed = a.place != state.instance.place
            return (
                said != (Reason.SYNCED, synced.message[:MAX_MESSAGE])
                or not a.reserved.issubset(state.uses)
                or a.neighbours.derived != state.status.derived
                or outputs_moved
                or provider_changed
                or (is_read_singly(a.record) and a.record.is_behind(a.neighbours.restored_at))
                or synced.delta.own_items != state.instance.applied.own_items
            )
        case Fail(failure) if isinstance(failure, Retryable):
            return False
        case _:
            # A write that has failed is tried again at its due time, not at every sweep.
            return state.schedule.due is None


def _has_other_drift(compared: Compared | None, state: State) -> bool:
    known = set(state.status.drift.paths) if state.status.drift and state.status.drift.active else set()
    return compared is not None and (not state.status.compared or set(compared.drifted) != known)
