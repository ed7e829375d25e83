"""The fields of a service that only its current revision shows."""

from collections.abc import Iterable, Iterator
from typing import Any

from konverge.aws.paging import chunks
from konverge.kinds.ecs import base
from konverge.kinds.ecs.rollout import controller_of, primary_of
from konverge.kinds.ecs.specs import includes, pruned, short
from konverge.model.context import Context
from konverge.model.data import Json
from konverge.model.delta import Change
from konverge.model.kind import Aws

ONLY_IN_REVISION = ("gatewayConnectors", "monitoring")
_REVISIONS_PER_CALL = 20
_USUAL_RESOLUTION = 60


def add_revised_fields(aws: Aws, services: Iterable[Json]) -> None:
    """Adds them to each description."""
    by_arn = {arn: service for service in services if (arn := _current_revision(service))}
    for arns in chunks(by_arn, _REVISIONS_PER_CALL):
        answer = aws.client("ecs").describe_service_revisions(serviceRevisionArns=arns)
        # One that is missing is older than revisions, and so than these fields.
        base.check_failures(answer)
        for revision in map(dict, answer["serviceRevisions"]):
            found = {name: revision[name] for name in ONLY_IN_REVISION if name in revision}
            by_arn[str(revision["serviceRevisionArn"])].update(found)


def _current_revision(service: Json) -> str | None:
    """A rollout lists several, in no order. Each has the number of its deployment."""
    number = short(primary_of(service).get("id", ""))
    arns = [each["arn"] for each in service.get("currentServiceRevisions", ())]
    return arns[0] if len(arns) == 1 else next((arn for arn in arns if short(arn) == number), None)


def resolutions(monitoring: Json) -> Json:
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
    if actual is None and controller_of(context.live) != "ECS":
        # There is no revision to read.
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
