"""Writing tags through the Resource Groups Tagging API, which runs no update handler."""

from collections.abc import Mapping, Sequence
from typing import Any

from botocore.exceptions import ClientError

from konverge.aws.errors import classified
from konverge.kinds.cloudcontrol.outputs import arn_of, arn_path
from konverge.kinds.cloudcontrol.schema import ResourceType
from konverge.model.data import Json, Tags
from konverge.model.delta import Delta
from konverge.model.errors import Terminal
from konverge.model.kind import Aws, Live, Target, WriteResult
from konverge.model.ownership import DEPLOYMENT_TAG

TAGGING_REFUSED = "taggingRefused"
"""A memo's key: the Tagging API would not tag this resource."""


def own_arn(type: ResourceType, identifier: str, fields: Json) -> str | None:
    """Only an ARN that AWS assigns. One that a manifest can set may name another resource."""
    path, arn = arn_path(type), arn_of(type, identifier, fields)
    is_assigned = type.identifier == [path] or not type.read_only.isdisjoint([path, path[:1]])
    return arn.removesuffix(":*") if is_assigned and isinstance(arn, str) and arn.startswith("arn:") else None


def tag_directly(aws: Aws, arn: str, target: Target, live: Live, delta: Delta) -> WriteResult:
    """The API does not serve every type. Where it refuses, an adopted resource goes unmarked."""
    try:
        with classified():
            write_tags(aws, arn, delta.put_tags, delta.drop_tags)
    except Terminal as refusal:
        if not target.avoids_update:
            # Waiting keeps the tags from counting as applied. The next pass asks about an update.
            return WriteResult(memo={TAGGING_REFUSED: True}, waiting=f"The Tagging API refused: {refusal}")
        if DEPLOYMENT_TAG in live.tags:
            raise
        return WriteResult(memo={TAGGING_REFUSED: True})
    return WriteResult()


def write_tags(aws: Aws, arn: str, put: Tags, drop: Sequence[str]) -> None:
    client = aws.client("resourcegroupstaggingapi")
    if drop:
        _check("UntagResources", client.untag_resources(ResourceARNList=[arn], TagKeys=drop))
    if put:
        _check("TagResources", client.tag_resources(ResourceARNList=[arn], Tags=put))


def _check(operation: str, answer: Mapping[str, Any]) -> None:
    """The API reports a resource's failure inside an answer that succeeds."""
    for failure in answer.get("FailedResourcesMap", {}).values():
        response: Any = {
            "Error": {"Code": failure.get("ErrorCode", ""), "Message": failure.get("ErrorMessage", "")},
            "ResponseMetadata": {"HTTPStatusCode": failure.get("StatusCode", 400)},
        }
        raise ClientError(response, operation)
