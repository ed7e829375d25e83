"""The events that changes of state give."""

from collections.abc import Iterator

from konverge.dispatch.batch import Batch, SourceChange
from konverge.dispatch.waking import RecordChange
from konverge.lifecycle.status.conditions import is_worth_an_event, summary
from konverge.model.data import Json
from konverge.runtime.deployment import Deployment
from konverge.store.messaging import publish

_PROBLEMS_IN_EVENT = 10


def publish_events(deployment: Deployment, batch: Batch) -> None:
    publish(deployment.client("events"), (it for change in batch.changes.values() for it in _events(change)))


def _events(change: RecordChange | SourceChange) -> Iterator[tuple[str, Json]]:
    if isinstance(change, SourceChange):
        if change.is_news:
            source = change.source
            problems = [problem.model_dump() for problem in source.problems[:_PROBLEMS_IN_EVENT]]
            detail = {"source": source.name, "version": source.version, "problems": problems}
            yield "Source Accepted" if source.valid else "Source Rejected", detail
    elif change.new is None:
        yield "Resource Removed", summary(change.record)
    elif change.old is None or is_worth_an_event(change.old, change.new):
        yield "Resource Status Changed", summary(change.new)
