"""Holding a new namespace until the providers and guardrails that were uploaded with it are in force.

Uploads and their events come in any order, and a resource stays in the account where it was created. In a
namespace that has resources already, a later provider is an edit that moves them, and waits for approval.
"""

import math
import re
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from uuid import uuid4

from konverge.aws.errors import classified
from konverge.ingest.instances import outdated_sources
from konverge.manifests.parse import MAX_SOURCE_BYTES
from konverge.model.control import Arrival
from konverge.model.errors import Terminal
from konverge.model.guardrail import GUARDRAIL
from konverge.model.layout import WRITTEN_BY_APPLY, tenant_of
from konverge.model.manifest import CLUSTER, PROVIDER_ANNOTATION, Key
from konverge.model.provider import Namespace, Provider
from konverge.model.source import Problem, Source
from konverge.model.state import Reason
from konverge.runtime.deployment import Deployment
from konverge.runtime.messages import REVIEW_ARRIVALS, ArrivalsDue
from konverge.store.bucket import Content
from konverge.store.sources import not_ingested
from konverge.topology import INGEST

# Uploads belong together while less than this passes between them, for up to `_GATHERING_SECONDS`.
QUIET_SECONDS = 3
_GATHERING_SECONDS = 60
_LONGEST_DELAY_SECONDS = 60
# So many unread sources are searched for the kinds that matter. With more, ingest first has to catch up.
_MOST_SEARCHED = 20
_MOST_WOKEN = 10_000
_KINDS = (Provider.name, Namespace.name, GUARDRAIL)
_DECLARATION = re.compile(rf"kind\W+({'|'.join(_KINDS)})\b".encode(), re.IGNORECASE)
_SUGGESTION = re.compile(rf"did you mean ({'|'.join(_KINDS)})\?")


def hold_new_namespaces(
    deployment: Deployment, source: str, content: Content, keys: Iterable[Key], known: Iterable[Key]
) -> set[str]:
    """Call it before the records are stored. Returns the namespaces that it holds."""
    unknown = {key.namespace for key in keys} - {CLUSTER, *(key.namespace for key in known)}
    if new := deployment.arrivals.without_records(unknown):
        now = time.time()
        until = now if _is_ordered(content) else now + _GATHERING_SECONDS
        deployment.arrivals.put(
            Arrival(id=uuid4().hex[:8], namespace=name, source=source, since=now, gathers_until=until)
            for name in sorted(new)
        )
    return new


def order_review(deployment: Deployment, content: Content) -> None:
    deployment.sources_queue.send([REVIEW_ARRIVALS], delay=0 if _is_ordered(content) else QUIET_SECONDS)


def _is_ordered(content: Content) -> bool:
    """`apply` uploads providers and guardrails first, so none of its own can follow."""
    return WRITTEN_BY_APPLY in content.metadata


def blocks_arrivals(source: Source, data: bytes, problems: Iterable[Problem]) -> bool:
    """Whether a rejected version has more of the kinds that matter than the last good one."""
    misspelt = sum(bool(_SUGGESTION.search(each.suggestion)) for each in problems if each.path == "kind")
    found = _declared_kinds(data)
    if PROVIDER_ANNOTATION.encode() not in data.replace(b"\0", b""):
        found = [kind for kind in found if kind != Namespace.name.lower()]
    in_force = [key.kind.lower() for key in source.keys if key.namespace == CLUSTER]
    adds = misspelt or any(found.count(kind) > in_force.count(kind) for kind in set(found))
    return bool(adds) and tenant_of(source.name) is None


def _declared_kinds(data: bytes) -> list[str]:
    """By its words alone, since it may not parse. Dropping zero bytes makes UTF-16 readable too."""
    return [kind.decode().lower() for kind in _DECLARATION.findall(data.replace(b"\0", b""))]


def review_arrivals(deployment: Deployment, order: ArrivalsDue) -> None:
    """One review serves every arrival. So while the next is ordered already, other orders are dropped."""
    lease, next_at = deployment.arrivals.lease_review(INGEST.lease_seconds)
    try:
        if order.arrivals_at == next_at or time.time() >= next_at:
            delay = _review(deployment)
            next_at = 0 if delay is None else time.time() + delay
            if delay is not None:
                deployment.sources_queue.send([ArrivalsDue(arrivals_at=next_at).model_dump_json()], delay)
    finally:
        deployment.arrivals.release_review(lease, next_at)


def _review(deployment: Deployment) -> int | None:
    """Returns how soon to look again. A rejected source brings a review when it changes."""
    by_namespace, now = deployment.store.cluster().controls.arrivals, time.time()
    if not (arrivals := [each for some in by_namespace.values() for each in some]):
        return None
    uploads, waits, settled = _Uploads(deployment, arrivals), [], []
    for arrival in arrivals:
        if not arrival.is_over and (wait := uploads.wait_of(arrival, now)):
            waits.append(math.ceil(wait))
        elif arrival.is_over or not uploads.rejected:
            settled.append(arrival.having(is_over=True))
        elif arrival.blocked_by != uploads.rejected:
            settled.append(arrival.having(blocked_by=uploads.rejected))
    deployment.arrivals.put(settled)
    woken = _wake(deployment, {each.namespace for each in settled}, until=now + INGEST.timeout_seconds / 4)
    deployment.arrivals.drop(each for each in settled if each.is_over and each.namespace in woken)
    return min(waits, default=None) if all(each.namespace in woken for each in settled) else 0


class _Uploads:
    """How far ingest has got with the admins' sources."""

    def __init__(self, deployment: Deployment, arrivals: Sequence[Arrival]) -> None:
        self._deployment = deployment
        # In this order, a source that counts as read has its records stored.
        listed, stored = deployment.sources.admins_versions(), deployment.store.sources_of_each([None])
        tenants = (each.source for each in arrivals if tenant_of(each.source) is not None)
        self._sources: Mapping[str, Source] = stored.sources | deployment.store.sources_named(tenants)
        unreadable = {name for name, each in stored.sources.items() if not (each.valid or each.version)}
        self._unread = [
            it for it in not_ingested(listed, stored.sources) if it in listed and it not in unreadable
        ]
        self._last_read_at = max(stored.saved_at.values(), default=0)
        blocking = (name for name, each in stored.sources.items() if each.blocks_arrivals and name in listed)
        self.rejected = min(blocking, default=None)
        # Their instances were expanded before the provider came, and so with another account's id.
        outdated = outdated_sources(deployment, self._sources.values())
        self._outdated = {key.namespace for name in outdated for key in self._sources[name].keys}

    def wait_of(self, arrival: Arrival, now: float) -> float:
        """In seconds. 0 once all that could matter to it has been read."""
        backing_off = min(max(1, (now - arrival.since) / 4), _LONGEST_DELAY_SECONDS)
        own = self._sources.get(arrival.source)
        if own and own.valid and not own.version:
            # Its last records would start out waiting after the wake-up.
            return backing_off
        if arrival.namespace in self._outdated:
            return backing_off
        if now < arrival.gathers_until:
            quiet_in = max(arrival.since, self._last_read_at) + QUIET_SECONDS - now
            return max(quiet_in, backing_off if self._unread else 0)
        return backing_off if self._has_unread_that_matters else 0

    @cached_property
    def _has_unread_that_matters(self) -> bool:
        if len(self._unread) > _MOST_SEARCHED or self.rejected in self._unread:
            return True
        return any(map(self._may_matter, self._unread))

    def _may_matter(self, name: str) -> bool:
        with suppress(Terminal), classified():
            content = self._deployment.sources.read(name, MAX_SOURCE_BYTES)
            return bool(content and _declared_kinds(content.data))
        return False


def _wake(deployment: Deployment, namespaces: Collection[str], until: float) -> set[str]:
    """Returns the namespaces that it had time for. What waits for a reference is woken by its target."""
    woken, keys = set(), []
    for namespace in sorted(namespaces):
        records = deployment.store.namespace(namespace).values()
        keys += [
            it.key for it in records if it.leased_until or it.status.reason is not Reason.REFERENCE_NOT_READY
        ]
        woken.add(namespace)
        if time.time() > until or len(keys) > _MOST_WOKEN:
            break
    # A worker reads each kind in one call, so those of a kind travel together.
    deployment.work_queue.send(sorted(keys, key=lambda key: key.kind))
    return woken
