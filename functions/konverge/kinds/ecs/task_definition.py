"""ECSTaskDefinition: a family of revisions, of which our newest stands for the resource."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice

from botocore.exceptions import ClientError

from konverge.aws.errors import message_of
from konverge.aws.paging import listed
from konverge.diff.three_way import declared, same
from konverge.kinds.ecs.base import PASS_ROLE, TAGGING, EcsKind, tags_in, to_tags, writing
from konverge.kinds.ecs.revision import (
    UNSET_MODE,
    TaskDefinitionSpec,
    as_request,
    content_of,
    intended,
    log_options,
    stated,
)
from konverge.kinds.ecs.specs import short
from konverge.kinds.listing import Found, Listing, separately
from konverge.kinds.revisions import IN_USE, family_of, in_place_of, is_marked
from konverge.model.data import Json, Tags, dig, digest
from konverge.model.delta import Change, Delta
from konverge.model.kind import Aws, Finding, Live, Probe, Target, Verdict, WriteResult

# ECS allows a burst of 20 writes to task definitions, and then one a second.
_REVISIONS_PER_PASS = 15
_LOG_REGION = "awslogs-region"
_MODE = "networkMode"
# Batch registers a task definition for each job definition that runs.
_REGISTERED_BY_AWS = re.compile(r":assumed-role/AWSServiceRoleFor|/aws-batch$")
_ROLES = ("executionRoleArn", "taskRoleArn")


class TaskDefinition(EcsKind):
    name = "ECSTaskDefinition"
    spec = TaskDefinitionSpec
    outputs = ("taskDefinitionArn", "family", "revision", "specHash")
    reads = ("ecs:DescribeTaskDefinition", "ecs:ListTaskDefinitions")
    writes = (*TAGGING, "ecs:RegisterTaskDefinition", "ecs:DeregisterTaskDefinition", PASS_ROLE)

    def check(self, spec: Json) -> Iterable[Finding]:
        for index, container in enumerate(spec["containerDefinitions"]):
            driver = dig(container, "logConfiguration.logDriver")
            if "logGroup" in container and driver not in (None, "awslogs"):
                at = ("containerDefinitions", index, "logGroup")
                yield Finding(at, f"selects awslogs, and logConfiguration {driver}", "keep one of the two")

    def desired(self, fields: Json) -> Json:
        return intended(fields)

    def aws_name(self, fields: Json) -> str | None:
        return fields.get("family")

    def judge(self, change: Change, live: Live) -> Verdict:
        return Verdict(
            same=change.path in _ROLES and _is_same_role(change.old, change.new),
            frozen=super().judge(change, live).frozen,
            renews=("taskDefinitionArn", "revision", "specHash"),
        )

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        """ECS describes one revision a call. While the newest is ours, that is the only call."""
        found = {p.identifier: live for p in probes if (live := _current(aws, p))}
        for p in probes:
            if IN_USE in p.memo and p.identifier in found and (used := active_revision(aws, p.memo[IN_USE])):
                found[p.identifier] = in_place_of(found[p.identifier], to_live(used, p.memo))
        return found

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        for probe in probes:
            if probe.name and (newest := active_revision(aws, probe.name)):
                yield _behind(newest, next(_ours(aws, probe.name, probe.mark, "DESC"), newest), {})

    def survey(self, aws: Aws) -> Listing:
        """The newest revision of each family."""

        def describe(family: str) -> Iterator[Found]:
            if revision := active_revision(aws, family):
                live = to_live(revision, {})
                by_aws = _REGISTERED_BY_AWS.search(revision.get("registeredBy", ""))
                spec = stated(live.fields) | {"networkMode": revision.get("networkMode", UNSET_MODE)}
                yield Found(live, family, spec, family, bool(by_aws))

        families = listed(aws.client("ecs"), "list_task_definition_families", "families", status="ACTIVE")
        return separately(families, str, describe)

    def create(self, aws: Aws, target: Target) -> WriteResult:
        content, memo = _localised(aws, target.fields)
        with writing(aws) as ecs:
            made = ecs.register_task_definition(**as_request(content), tags=to_tags(target.tags))
        return WriteResult(identifier=made["taskDefinition"]["taskDefinitionArn"], memo=memo)

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        content, memo = _localised(aws, target.fields)
        # After a crash, the revision is there and only the memo is missing.
        registered = content_of(live.raw)
        changes = (Change(path, dig(registered, path), new) for path, new in declared(self, content).items())
        has_mode = _MODE not in delta or as_request(content).get(_MODE) == live.raw.get(_MODE)
        are_same = (same(self.leaves[c.path], c.old, c.new) or self.judge(c, live).same for c in changes)
        if has_mode and all(are_same):
            return WriteResult(memo=memo)
        return self.create(aws, target)

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        """Oldest first, so that work that is cut short leaves the current revision alone."""
        revisions = list(islice(_ours(aws, live.identifier, target.tags, "ASC"), _REVISIONS_PER_PASS))
        with writing(aws) as ecs:
            for revision in revisions:
                ecs.deregister_task_definition(taskDefinition=revision["taskDefinitionArn"])
        return WriteResult(
            waiting="Deregistering revisions" if len(revisions) == _REVISIONS_PER_PASS else None
        )

    def release(self, aws: Aws, target: Target, live: Live, mark_keys: Sequence[str]) -> None:
        for revision in _ours(aws, live.identifier, live.tags, "ASC"):
            super().release(aws, target, to_live(revision, {}), mark_keys)


def active_revision(aws: Aws, name: str) -> Json | None:
    """With its tags. A family alone means its newest active revision."""
    try:
        answer = aws.client("ecs").describe_task_definition(taskDefinition=name, include=["TAGS"])
    except ClientError as error:
        # ECS has no code for one that does not exist.
        if "unable to describe task definition" in message_of(error).lower():
            return None
        raise
    revision: Json = answer["taskDefinition"] | {"tags": answer.get("tags", [])}
    return revision if revision["status"] == "ACTIVE" else None


def _is_same_role(one: str, other: str) -> bool:
    """ECS takes a role's name, and reports its ARN. Two ARNs that differ, if only in path, are two roles."""
    return short(one) == short(other) and not (one.startswith("arn:") and other.startswith("arn:"))


def _current(aws: Aws, probe: Probe) -> Live | None:
    """Other people's revisions, such as a pipeline's, are passed over however many there are."""
    newest = active_revision(aws, family_of(probe.identifier))
    if newest and (newest["taskDefinitionArn"] == probe.identifier or is_marked(tags_in(newest), probe.mark)):
        return to_live(newest, probe.memo)
    ours = active_revision(aws, probe.identifier) or next(
        _ours(aws, probe.identifier, probe.mark, "DESC"), None
    )
    return _behind(newest or ours, ours, probe.memo) if ours else None


def _behind(newest: Json, ours: Json, memo: Json) -> Live:
    """A read that lags may take an earlier revision for the newest."""
    later = newest if newest["revision"] > ours["revision"] else ours
    return replace(to_live(ours, memo), newest=to_live(later, memo).fields)


def _ours(aws: Aws, bound: str, mark: Tags, order: str) -> Iterator[Json]:
    """The active revisions of `bound`'s family that have our mark, and `bound` even without it."""
    ecs, family = aws.client("ecs"), family_of(bound)
    for arn in listed(ecs, "list_task_definitions", "taskDefinitionArns", familyPrefix=family, sort=order):
        revision = active_revision(aws, arn) if family_of(arn) == family else None
        if revision and (arn == bound or is_marked(tags_in(revision), mark)):
            yield revision


def _localised(aws: Aws, fields: Json) -> tuple[Json, Json]:
    """The content with our own region for logs that name none, and a memo of whose those are."""
    content = deepcopy(fields)
    regionless = {
        name: options for name, options in log_options(content).items() if _LOG_REGION not in options
    }
    for options in regionless.values():
        options[_LOG_REGION] = aws.client("ecs").meta.region_name
    return content, {"logsHere": list(regionless)}


def to_live(revision: Json, memo: Json) -> Live:
    arn, family, content = revision["taskDefinitionArn"], revision["family"], content_of(revision)
    outputs = {
        "taskDefinitionArn": arn,
        "family": family,
        "revision": revision["revision"],
        "specHash": digest(content),
    }
    for name, options in log_options(content).items():
        if name in memo.get("logsHere", ()) and options.get(_LOG_REGION) == arn.split(":")[3]:
            del options[_LOG_REGION]
    return Live(
        arn, family, content, tags_in(revision), outputs, fingerprint=arn, newest=content, raw=revision
    )
