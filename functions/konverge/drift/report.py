"""Ending a sweep: the time of each account's last check, and the answer to `sync`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from konverge.model.data import grouped
from konverge.model.layout import status_key
from konverge.model.manifest import Key
from konverge.model.request import SyncAnswer
from konverge.model.round import Checked, Totals
from konverge.model.secret import without_keys
from konverge.model.source import Sweep
from konverge.runtime.deployment import Deployment, logger

# One item holds a reason for each kind.
_LONGEST_REASON = 200
# With more in one account and region, their whole kinds count as changed.
_MOST_DIFFERING = 200


def report(
    deployment: Deployment,
    parts: Sequence[Checked],
    earlier: Mapping[str, Sweep],
    started_at: float,
    requests: Iterable[str],
) -> Totals:
    unread = {key: why for part in parts for keys in part.unread.values() for key, why in keys.items()}
    checked = sum(part.count for part in parts)
    differing = sorted(key for part in parts for keys in part.differing.values() for key in keys)
    delegated = sorted(key for part in parts for keys in part.delegated.values() for key in keys)
    paused = next((part.paused for part in parts if part.paused is not None), None)
    if paused is None:
        message = f"Checked {checked}; {len(differing)} differed"
        for sweep in _sweeps(parts, earlier, started_at):
            deployment.store.save_sweep(sweep)
    else:
        message = f"Checked {checked or 'nothing'}, since the deployment is paused: {paused}"
    answer = SyncAnswer(
        ok=paused is None and not unread,
        message=message,
        started_at=started_at,
        checked=checked,
        woken=[*sorted({key for part in parts for key in part.overdue}), *differing, *delegated],
        unread=unread,
        delegated=delegated,
        stuck=sum(part.stuck for part in parts) if paused is None else 0,
    )
    logger.info(message)
    for request in requests:
        deployment.bucket.write_json(status_key(request), answer.model_dump())
    return Totals(stuck=answer.stuck, unread=len(unread))


def _sweeps(parts: Sequence[Checked], earlier: Mapping[str, Sweep], started_at: float) -> Iterator[Sweep]:
    """One record for each account and region stands for the last sync time of all that is in it."""
    kinds: dict[str, set[str]] = defaultdict(set)
    unread: dict[str, dict[str, str]] = defaultdict(dict)
    for part in parts:
        for scope in part.kinds:
            kinds[scope] |= part.kinds[scope]
        for scope in part.unread:
            unread[scope] |= {
                key.kind: without_keys(why)[:_LONGEST_REASON] for key, why in part.unread[scope].items()
            }
    for part in parts:
        for scope, keys in part.delegated.items():
            # The reconciler's read sets their times.
            kinds[scope] -= {key.kind for key in keys}
    differing = grouped(
        (scope, key) for part in parts for scope, keys in part.differing.items() for key in keys
    )
    for scope in sorted(filter(None, kinds.keys() | unread)):
        before = earlier[scope].read_at if scope in earlier else {}
        # Each was read at some time after the start.
        in_full = sorted(kinds[scope] - unread[scope].keys())
        read_at = {kind: max(started_at, before.get(kind, 0)) for kind in in_full}
        still = (
            [it for it in earlier[scope].differing if _kind_of(it) not in in_full] if scope in earlier else []
        )
        found = {*still, *differing[scope]}
        listed = sorted(found if len(found) <= _MOST_DIFFERING else set(map(_kind_of, found)))
        yield Sweep(
            scope=scope, at=started_at, read_at=before | read_at, unread=unread[scope], differing=listed
        )


def _kind_of(key_or_kind: str) -> str:
    return Key(key_or_kind).kind if "/" in key_or_kind else key_or_kind
