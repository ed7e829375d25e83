"""Finding the work that lost events have left undone. It needs no call to a managed account."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from konverge.aws.paging import chunks
from konverge.blueprints.catalog import Catalog
from konverge.drift.guardrails import mend_copies
from konverge.lifecycle.status.conditions import needs_a_person, source_report
from konverge.model.control import Controls
from konverge.model.layout import REQUESTS, source_of
from konverge.model.manifest import CLUSTER, Key
from konverge.model.record import Record
from konverge.model.source import Source
from konverge.model.state import STUCK
from konverge.removals.guards import is_due
from konverge.runtime.deployment import Deployment
from konverge.runtime.messages import REVIEW_ARRIVALS, REVIEW_REMOVALS, Changed, SavedBatches
from konverge.store.bucket import encode, version_of
from konverge.store.sources import not_ingested
from konverge.topology import SAVED_BATCHES

# With more, each look takes a sample.
_MOST_PENDING = 5000
# Their keys fit one message.
_MOST_SAVED = 1000


@dataclass
class Census:
    """What the sweep needs of each record, gathered in one pass since few are kept parsed."""

    now: float
    retry_failed: bool = False
    by_source: dict[str, list[Key]] = field(default_factory=lambda: defaultdict(list))
    resting: dict[str, list[Key]] = field(default_factory=lambda: defaultdict(list))
    """By scope, which is empty for what is not in an account."""
    overdue: set[Key] = field(default_factory=set)
    has_due_removal: bool = False
    stuck: int = 0

    def count(self, record: Record) -> None:
        state = record.state
        for name in record.declared.sources:
            self.by_source[name].append(record.key)
        self.has_due_removal |= is_due(record, self.now)
        self.stuck += needs_a_person(record, self.now)
        if (record.leased_until or 0) >= self.now:
            return
        if self._is_overdue(record):
            self.overdue.add(record.key)
        elif (
            state.schedule.due is None
            or state.status.reason in STUCK
            or (state.instance.refusals and state.instance.refusals.final)
        ):
            self.resting[state.instance.place.scope if state.instance.place else ""].append(record.key)

    def wake(self, deployment: Deployment) -> list[Key]:
        """Starts what is overdue, and returns the resources that it woke."""
        deployment.sources_queue.send([REVIEW_REMOVALS] if self.has_due_removal else [])
        deployment.work_queue.send(overdue := sorted(self.overdue))
        return overdue

    def _is_overdue(self, record: Record) -> bool:
        due = record.state.schedule.due
        worker_died = record.leased_until is not None
        return record.unseen or worker_died or (due is not None and (due < self.now or self.retry_failed))


def wake_overdue(deployment: Deployment, now: float) -> None:
    """By the index, so that lost work does not wait for a large deployment's next survey."""
    census, keys = Census(now), deployment.store.pending() or []
    for some in chunks(random.sample(keys, min(len(keys), _MOST_PENDING)), 100):
        for record in deployment.lagging_store.records(some).values():
            census.count(record)
    census.wake(deployment)


def review_arrivals(deployment: Deployment, controls: Controls) -> None:
    deployment.sources_queue.send([REVIEW_ARRIVALS] if controls.arrivals else [])


def report_version(name: str, source: Source | None, records: Iterable[Record]) -> str:
    """The ETag that the source's status object should have. It shows a stale object with no read."""
    return version_of(encode(source_report(name, source, records)))


def catch_up_sources(
    deployment: Deployment,
    sources: Mapping[str, Source],
    reports: Mapping[str, str],
    records: Mapping[Key, Record],
) -> None:
    """Hands ingest the missed sources and requests, the sources with a stale status, and the saved batches.

    It also mends the copies of guardrails, which the same listing shows.
    `reports` has each `report_version`, and `records` at least those that have no namespace.
    """
    objects = deployment.bucket.versions("")
    missed = not_ingested(deployment.sources.with_inbox(objects), sources)
    mend_copies(deployment, objects, records, is_caught_up=bool(sources) and not missed)
    if expanding := [source for source in sources.values() if source.expanded_with]:
        catalog = Catalog({key: records[key] for key in records if key.namespace == CLUSTER}, deployment.home)
        missed += [source.name for source in expanding if catalog.outdates(source)]
    missed += [key for key in objects if key.startswith(REQUESTS)]
    written = {name: version for key, version in objects.items() if (name := source_of(key))}
    names = {*sources, *reports, *written}
    stale = (name for name in sorted(names) if written.get(name) != reports.get(name, "unknown"))
    hints = {name: Changed(name=name, republish=True) for name in stale}
    hints |= {name: Changed(name=name) for name in missed}
    deployment.sources_queue.send(hint.model_dump_json() for hint in hints.values())
    if saved := [key for key in objects if key.startswith(SAVED_BATCHES)]:
        some = sorted(random.sample(saved, min(len(saved), _MOST_SAVED)))
        deployment.sources_queue.send([SavedBatches(batches=some, found=len(saved)).model_dump_json()])
