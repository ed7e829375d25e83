"""Ending the holds on new namespaces. One review serves them all."""

import math
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from konverge.aws.errors import classified
from konverge.ingest.arrivals.holds import QUIET_SECONDS
from konverge.ingest.arrivals.mentions import may_matter
from konverge.ingest.instances import outdated_sources
from konverge.lifecycle.arrivals import BLOCKED, is_blocked
from konverge.manifests.parse import MAX_SOURCE_BYTES
from konverge.model.control import Arrival, ReviewTimes
from konverge.model.errors import Terminal
from konverge.model.layout import tenant_of
from konverge.model.record import Record
from konverge.runtime.deployment import Deployment
from konverge.runtime.messages import ArrivalsDue
from konverge.store.sources import not_ingested
from konverge.topology import INGEST

_LONGEST_DELAY_SECONDS = 60
# A review lists the admins' sources, so reviews are a second apart for each so many.
_SOURCES_A_SECOND = 500
# So many unread sources are searched for the kinds that matter. With more, ingest first has to catch up.
_MOST_SEARCHED = 20
_MOST_WOKEN = 10_000


def review_arrivals(deployment: Deployment, order: ArrivalsDue) -> None:
    lease, times = deployment.arrivals.lease_review(INGEST.lease_seconds)
    try:
        now = time.time()
        if order.arrivals_at:
            # An order that a review chose counts only until another is chosen.
            times = _review(deployment) if order.arrivals_at == times.next else times
        elif now >= times.earliest:
            times = _review(deployment)
        elif not now < times.next <= times.earliest + 1:
            times = times.having(next=_order(deployment, times.earliest - now))
    finally:
        deployment.arrivals.release_review(lease, times)


def _order(deployment: Deployment, delay: float) -> float:
    """Returns the time of the review."""
    at = time.time() + math.ceil(delay)
    deployment.sources_queue.send([ArrivalsDue(arrivals_at=at).model_dump_json()], delay)
    return at


def _review(deployment: Deployment) -> ReviewTimes:
    """It orders no review for what is blocked, since a rejected source does that when it changes."""
    by_namespace, now = deployment.store.cluster().controls.arrivals, time.time()
    if not by_namespace:
        return ReviewTimes()
    uploads, waits, settled = _Uploads(deployment, by_namespace), [], []
    for arrival in (each for some in by_namespace.values() for each in some):
        if not arrival.is_over and (wait := uploads.wait_of(arrival, now)):
            waits.append(wait)
        elif arrival.is_over or not is_blocked(arrival.namespace, uploads.rejected.values()):
            settled.append(arrival.having(is_over=True))
        elif not arrival.is_blocked:
            settled.append(arrival.having(is_blocked=True))
    deployment.arrivals.put(settled)
    woken = _wake(deployment, {each.namespace for each in settled}, until=now + INGEST.timeout_seconds / 4)
    deployment.arrivals.drop(each for each in settled if each.is_over and each.namespace in woken)
    waits += [0 for each in settled if each.namespace not in woken]
    # While some wait, each new namespace would otherwise bring a review of them all.
    spacing = max(uploads.count / _SOURCES_A_SECOND, 1 if waits else 0)
    next_at = _order(deployment, max(min(waits), spacing)) if waits else 0
    return ReviewTimes(next=next_at, earliest=time.time() + spacing)


class _Uploads:
    """How far ingest has got with the admins' sources, and with those of these namespaces."""

    def __init__(self, deployment: Deployment, namespaces: Collection[str]) -> None:
        self._deployment = deployment
        listed = deployment.sources.admins_versions()
        stored = deployment.store.sources_of_each([None, *namespaces])
        admins = {name: each for name, each in stored.sources.items() if tenant_of(name) is None}
        unreadable = {name for name, each in admins.items() if not (each.valid or each.version)}
        self.count = len(listed)
        self.rejected = {name: each for name, each in admins.items() if each.blocks and name in listed}
        self._unread = [it for it in not_ingested(listed, admins) if it in listed and it not in unreadable]
        self._last_read_at = max(map(stored.saved_at.__getitem__, admins), default=0)
        # The last records of an unfinished source would start out waiting after the wake-up. The instances
        # of an outdated one were expanded before the provider came, and so with another account's id.
        busy = [name for name, each in stored.sources.items() if each.valid and not each.version]
        busy += outdated_sources(deployment, stored.sources.values())
        self._busy = {key.namespace for name in busy for key in stored.sources[name].keys}

    def wait_of(self, arrival: Arrival, now: float) -> float:
        """In seconds. 0 once all that could matter to it has been read."""
        backing_off = min(max(1, (now - arrival.since) / 4), _LONGEST_DELAY_SECONDS)
        if arrival.namespace in self._busy:
            return backing_off
        if now < arrival.gathers_until:
            quiet_in = max(arrival.since, self._last_read_at) + QUIET_SECONDS - now
            return max(quiet_in, backing_off if self._unread else 0)
        return backing_off if self._has_unread_that_matters else 0

    @cached_property
    def _has_unread_that_matters(self) -> bool:
        if len(self._unread) > _MOST_SEARCHED or not self.rejected.keys().isdisjoint(self._unread):
            return True
        return any(map(self._may_matter, self._unread))

    def _may_matter(self, name: str) -> bool:
        with suppress(Terminal), classified():
            content = self._deployment.sources.read(name, MAX_SOURCE_BYTES)
            return bool(content and may_matter(content.data))
        return False


def _wake(deployment: Deployment, namespaces: Collection[str], until: float) -> set[str]:
    """Returns the namespaces that it had time for."""
    woken, keys = set(), []
    for namespace in sorted(namespaces):
        keys += [key for key, it in deployment.store.namespace(namespace).items() if _may_be_held(it)]
        woken.add(namespace)
        if time.time() > until or len(keys) > _MOST_WOKEN:
            break
    # A worker reads each kind in one call, so those of a kind travel together.
    deployment.work_queue.send(sorted(keys, key=lambda key: key.kind))
    return woken


def _may_be_held(record: Record) -> bool:
    """What waits for a reference is woken by its target."""
    status = record.status
    return (
        bool(record.leased_until) or status.reason is not BLOCKED.reason or status.message == BLOCKED.message
    )
