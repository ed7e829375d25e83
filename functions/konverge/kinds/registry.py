"""Every kind that konverge knows. Each is loaded on first use, so a command pays only for those it meets."""

from collections.abc import Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

from konverge.kinds.children.native import NATIVE_RELATIONS
from konverge.kinds.cloudcontrol.naming import types_by_kind
from konverge.model.abilities import ManyTypes
from konverge.model.data import Json
from konverge.model.kind import Kind
from konverge.model.manifest import Manifest
from konverge.model.record import Record


class Registration(NamedTuple):
    kind: str
    """Its class, by its path within this package, so that it is imported only when needed."""
    types: str = ""
    """The CloudFormation types that the kind stands for."""
    parts: str = ""
    """The CloudFormation types that are fields of its manifest."""


NATIVE = {
    "BatchComputeEnvironment": Registration(
        "batch.compute_environment:ComputeEnvironment", "Batch::ComputeEnvironment"
    ),
    "BatchJobDefinition": Registration("batch.job_definition:JobDefinition", "Batch::JobDefinition"),
    "BatchJobQueue": Registration("batch.job_queue:JobQueue", "Batch::JobQueue"),
    "CloudMapNamespace": Registration(
        "cloudmap.namespace:CloudMapNamespace",
        "ServiceDiscovery::PrivateDnsNamespace ServiceDiscovery::PublicDnsNamespace "
        "ServiceDiscovery::HttpNamespace",
    ),
    "CloudMapService": Registration("cloudmap.service:CloudMapService", "ServiceDiscovery::Service"),
    "ECSCluster": Registration(
        "ecs.cluster:Cluster", "ECS::Cluster", "ECS::ClusterCapacityProviderAssociations"
    ),
    "ECSService": Registration("ecs.service:Service", "ECS::Service"),
    "ECSTaskDefinition": Registration("ecs.task_definition:TaskDefinition", "ECS::TaskDefinition"),
    "IAMInstanceProfile": Registration("iam.instance_profile:InstanceProfile", "IAM::InstanceProfile"),
    "IAMPolicy": Registration("iam.policy:Policy", "IAM::ManagedPolicy"),
    "IAMPolicyAttachment": Registration("iam.role_policies:PolicyAttachment"),
    "IAMRole": Registration("iam.role:Role", "IAM::Role"),
    "IAMRolePolicy": Registration("iam.role_policies:RolePolicy", "IAM::RolePolicy"),
    "InternetGateway": Registration(
        "ec2.internet_gateway:InternetGateway", "EC2::InternetGateway", "EC2::VPCGatewayAttachment"
    ),
    "PlacementGroup": Registration("ec2.placement_group:PlacementGroup", "EC2::PlacementGroup"),
    "RouteTable": Registration(
        "ec2.route_table:RouteTable", "EC2::RouteTable", "EC2::Route EC2::SubnetRouteTableAssociation"
    ),
    "SecurityGroup": Registration(
        "ec2.security_group:SecurityGroup",
        "EC2::SecurityGroup",
        "EC2::SecurityGroupIngress EC2::SecurityGroupEgress",
    ),
    "SecurityGroupRules": Registration("ec2.group_rules:SecurityGroupRules"),
    "Subnet": Registration("ec2.subnet:Subnet", "EC2::Subnet"),
    "VPC": Registration("ec2.vpc:Vpc", "EC2::VPC"),
}

NATIVE_KINDS = {f"AWS::{each}": name for name, entry in NATIVE.items() for each in entry.types.split()}
"""The native kind for each CloudFormation type that has one."""


def types_of(name: str) -> list[str]:
    """The CloudFormation types that a native kind covers, its parts among them."""
    return [f"AWS::{each}" for each in f"{NATIVE[name].types} {NATIVE[name].parts}".split()]


@cache
def _load(name: str) -> Kind:
    kind: Kind = resolve_name(f"{__package__}.{NATIVE[name].kind}")()
    kind.relations = NATIVE_RELATIONS.get(name)
    return kind


class _Natives(Mapping[str, Kind]):
    def __getitem__(self, name: str) -> Kind:
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(NATIVE)

    def __len__(self) -> int:
        return len(NATIVE)


KINDS: Mapping[str, Kind] = _Natives()
"""The native kinds."""
ANY_TYPE = "CloudControlResource"


def kind_names() -> list[str]:
    """A native kind wins its name."""
    return list(dict.fromkeys([*NATIVE, ANY_TYPE, *types_by_kind()]))


@cache
def kind_named(name: str) -> Kind | None:
    if name in NATIVE:
        return _load(name)
    if name != ANY_TYPE and name not in types_by_kind():
        return None
    from konverge.kinds.cloudcontrol.any_type import AnyType
    from konverge.kinds.cloudcontrol.kind import CloudControlKind
    from konverge.kinds.cloudcontrol.schema import catalog_type
    from konverge.kinds.cloudcontrol.subnet_association import SubnetAssociation
    from konverge.kinds.cloudcontrol.subscription import Subscription

    if name == ANY_TYPE:
        return AnyType()
    special = {"EC2SubnetRouteTableAssociation": SubnetAssociation, "SNSSubscription": Subscription}
    return special.get(name, CloudControlKind)(name, catalog_type(types_by_kind()[name], verbatim=False))


def kind_for(manifest: Manifest, pinned: Json | None = None) -> Kind | None:
    """None for what has nothing in AWS, such as a provider or a blueprint's instance."""
    if not manifest.metadata.namespace or manifest.meaning.expansion:
        return None
    kind = kind_named(manifest.native_kind)
    return kind.for_spec(manifest.native_spec | (pinned or {})) if isinstance(kind, ManyTypes) else kind


def kind_of(record: Record) -> Kind | None:
    return kind_for(record.manifest, record.state.pinned if record.state.may_exist else None)
