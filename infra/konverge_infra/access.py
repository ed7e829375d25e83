"""What people and pipelines may do to a deployment, as IAM statements."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from konverge.model.data import Json
from konverge.model.layout import INBOX, MANIFESTS, NAMESPACES, PAUSE, REQUESTS, STATUS
from konverge.model.manifest import CLUSTER
from konverge.model.request import APPROVE, RESUME
from konverge.topology import STATE
from konverge_infra import denials
from konverge_infra.names import PREFIX

Role = Literal["admin", "tenant", "reader", "planner"]

_READ_OBJECTS = ("s3:GetObject", "s3:GetObjectVersion")
# Not DeleteObjectVersion: history stays, whatever a writer does.
_WRITE_OBJECTS = ("s3:PutObject", "s3:DeleteObject")
_READ_ITEMS = ("dynamodb:GetItem", "dynamodb:BatchGetItem", "dynamodb:Query")
_WRITE_ITEMS = ("dynamodb:PutItem", "dynamodb:UpdateItem", "dynamodb:DeleteItem")
_SPOKES_READ_ROLES = f"arn:*:iam::*:role/{PREFIX}-*-read"


@dataclass(frozen=True)
class Arns:
    bucket: str
    state_table: str
    inbox_table: str
    history_table: str
    parameter: str


def statements(
    role: Role,
    arns: Arns,
    namespace: str | None = None,
    *,
    approve: bool = True,
    read_roles: Sequence[str] | None = None,
) -> list[Json]:
    """A tenant needs a namespace. Without `approve`, a writer can neither approve nor lift a pause."""
    if role != "planner" and (role == "tenant") != (namespace is not None):
        raise ValueError("a tenant has a namespace, and an admin or a reader has none")
    found, write = [_allow(["ssm:GetParameter"], [arns.parameter])], role in ("admin", "tenant")
    found += _whole(arns, write) if namespace is None else _confined(arns, namespace, write)
    if role == "planner":
        found += _planning(arns, namespace, read_roles)
    if not approve:
        approvals = _objects(arns, [f"{REQUESTS}{namespace or '*'}/{verb}/" for verb in (APPROVE, RESUME)])
        found.append({"Effect": "Deny", "Action": ["s3:PutObject"], "Resource": approvals})
    return found


def _whole(arns: Arns, write: bool) -> list[Json]:
    inputs = (MANIFESTS, NAMESPACES, REQUESTS)
    reads = [
        _allow(["s3:ListBucket", "s3:ListBucketVersions"], [arns.bucket]),
        _allow(_READ_OBJECTS, _objects(arns, (*inputs, STATUS))),
        _allow((*_READ_ITEMS, "dynamodb:Scan"), [arns.state_table, arns.inbox_table, arns.history_table]),
        _allow(["dynamodb:PartiQLSelect"], [arns.state_table]),
        _allow(["dynamodb:Scan"], [f"{arns.state_table}/index/{STATE.index}"]),
    ]
    writes = [_allow(_WRITE_OBJECTS, _objects(arns, inputs)), _allow(_WRITE_ITEMS, [arns.inbox_table])]
    return reads + writes if write else reads


def _confined(arns: Arns, namespace: str, write: bool) -> list[Json]:
    # A wildcard, a slash or a policy variable would reach other namespaces.
    if not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", namespace):
        raise ValueError(
            f"{namespace!r} is not a namespace: use up to 63 lower-case letters, digits or hyphens"
        )
    sources, requests = f"{NAMESPACES}{namespace}/", f"{REQUESTS}{namespace}/"
    readable = (sources, requests, STATUS + sources, STATUS + INBOX + sources, STATUS + requests, PAUSE)
    # Where it cannot list, S3 answers 403 rather than 404 for a missing key.
    listing = {"StringLike": {"s3:prefix": [f"{prefix}*" for prefix in readable]}}
    on_inbox = (*_READ_ITEMS, *_WRITE_ITEMS) if write else _READ_ITEMS
    return [
        _allow(["s3:ListBucket", "s3:ListBucketVersions"], [arns.bucket], listing),
        _allow(_READ_OBJECTS, _objects(arns, readable)),
        *([_allow(_WRITE_OBJECTS, _objects(arns, (sources, requests)))] if write else ()),
        _allow(
            _READ_ITEMS,
            [arns.state_table, arns.history_table],
            _partitions(f"{namespace}#*", f"{namespace}/*"),
        ),
        _allow(on_inbox, [arns.inbox_table], _partitions(f"{sources}*")),
    ]


def _planning(arns: Arns, namespace: str | None, read_roles: Sequence[str] | None) -> list[Json]:
    """A plan follows providers into their accounts, so even a tenant's has to read them."""
    if read_roles is None and not namespace:
        read_roles = [_SPOKES_READ_ROLES]
    if namespace and not read_roles:
        raise ValueError("a tenant's planner needs read_roles: the readRoleArn of each of its providers")
    providers = _allow(["dynamodb:Query"], [arns.state_table], _partitions(f"{CLUSTER}#resources"))
    return [
        *([providers, _claimed_names(arns, read_roles)] if namespace and read_roles else ()),
        *([_allow(["sts:AssumeRole"], list(read_roles))] if read_roles else ()),
        *denials.of_revealing(),
    ]


def _claimed_names(arns: Arns, read_roles: Sequence[str]) -> Json:
    """Only the keys: a tenant's plan learns that a name in its accounts is claimed, but never by whom."""
    accounts = dict.fromkeys(arn.split(":")[4] for arn in read_roles)
    condition = _partitions(*(f"_claims#{account}/*" for account in accounts)) | {
        "ForAllValues:StringEquals": {"dynamodb:Attributes": ["pk", "sk"]},
        "StringEquals": {"dynamodb:Select": "SPECIFIC_ATTRIBUTES"},
    }
    return _allow(["dynamodb:BatchGetItem"], [arns.state_table], condition)


def _partitions(*patterns: str) -> Json:
    """Never for Scan, which names no partition and so would pass."""
    return {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": list(patterns)}}


def _objects(arns: Arns, prefixes: Iterable[str]) -> list[str]:
    return [f"{arns.bucket}/{prefix}*" for prefix in prefixes]


def _allow(actions: Iterable[str], resources: list[str], condition: Json | None = None) -> Json:
    statement = {"Effect": "Allow", "Action": list(actions), "Resource": resources}
    return statement | ({"Condition": condition} if condition else {})
