"""The fields of a service that only its current revision shows."""

from collections.abc import Iterable, Iterator
from typing import Any

from konverge.aws.paging import chunks
from konverge.kinds.ecs import base
from konverge.kinds.ecs.rollout import primary_of
from konverge.kinds.ecs.specs import includes, pruned, short
from konverge.model.context import Context
from konverge.model.data import Json
from konverge.model.delta import Change
from konverge.model.kind import Aws

ONLY_IN_REVISION = ("gatewayConnectors", "monitoring")
UNREAD = "revisionUnread"
"""Among the live fields. The two are then compared with what was last sent."""
_REVISIONS_PER_CALL = 20
_USUAL_RESOLUTION = 60


def add_revised_fields(aws: Aws, services: Iterable[Json]) -> None:
    """Adds them to each description, or `UNREAD` where ECS shows no revision."""
    by_arn = {}
    for service in services:
        service[UNREAD] = True
        by_arn[_current_revision(service)] = service
    for arns in chunks(filter(None, by_arn), _REVISIONS_PER_CALL):
        answer = aws.client("ecs").describe_service_revisions(serviceRevisionArns=arns)
        base.check_failures(answer)
        for revision in map(dict, answer["serviceRevisions"]):
            service = by_arn[str(revision["serviceRevisionArn"])]
            service.update({name: revision[name] for name in ONLY_IN_REVISION if name in revision})
            del service[UNREAD]


def _current_revision(service: Json) -> str | None:
    """A rollout lists several, in no order. Each has the number of its deployment."""
    number = short(primary_of(service).get("id", ""))
    arns = [each["arn"] for each in service.get("currentServiceRevisions", ())]
    return arns[0] if len(arns) == 1 else next((arn for arn in arns if short(arn) == number), None)


def monitoring_changes(path: str, wanted: Any, last: Any, actual: Any, context: Context) -> Iterator[Change]:
    old = last if (is_unread := UNREAD in context.live) else actual
    if _resolutions(old or {}) != _resolutions(wanted or {}):
        yield Change(path, old, wanted or {"metricConfigurations": []}, blind=is_unread)


def _resolutions(monitoring: Json) -> Json:
    """By metric, however they are grouped."""
    return {
        name: each["resolutionSeconds"]
        for each in monitoring.get("metricConfigurations", ())
        for name in each["metricNames"]
        if each["resolutionSeconds"] != _USUAL_RESOLUTION
    }


def connector_changes(path: str, wanted: Any, last: Any, actual: Any, context: Context) -> Iterator[Change]:
    """ECS may fill in defaults, so only `last` tells that a member was taken out of the manifest."""
    new, old = _comparable(wanted), _comparable(actual)
    if UNREAD in context.live:
        if new != _comparable(last):
            yield Change(path, last, wanted or [], blind=True)
    elif old != new and not (includes(old, new) and (last is None or includes(new, _comparable(last)))):
        yield Change(path, actual, wanted or [])


def _comparable(connectors: list[Json] | None) -> list[Json]:
    return [
        each | {"filters": each["filters"] | {"accessTypes": sorted(each["filters"]["accessTypes"])}}
        if "accessTypes" in each.get("filters", ())
        else each
        for each in pruned(connectors or [])
    ]
