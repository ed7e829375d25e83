"""CloudMapNamespace: private DNS, public DNS or HTTP."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Annotated, Literal

from botocore.exceptions import ClientError

from konverge.aws.errors import code_of, ignoring
from konverge.aws.paging import listed
from konverge.kinds.cloudmap import base
from konverge.kinds.cloudmap.base import API, NAMESPACES, READS, TAGGING, CloudMapKind, services_in
from konverge.kinds.ec2.base import TO_VPC
from konverge.kinds.listing import Found, Listing, separately
from konverge.kinds.native import actions, deleted_among
from konverge.model.abilities import Exclusive
from konverge.model.data import Json, Tags, dig, present
from konverge.model.delta import Delta
from konverge.model.errors import Conflict, Terminal
from konverge.model.kind import Aws, Finding, Live, Probe, Target, Traits, WriteResult
from konverge.model.marks import IMMUTABLE, WRITE_ONLY, Resets, like
from konverge.model.ownership import UID_TAG
from konverge.model.spec import IdRef, Name, Spec
from konverge.model.text import some

_PRIVATE = "PRIVATE_DNS"
_TYPES = {"DNS_PRIVATE": _PRIVATE, "DNS_PUBLIC": "PUBLIC_DNS", "HTTP": "HTTP"}
_IN_VPC = " in "
_ZONE = "Properties.DnsProperties.HostedZoneId"


class NamespaceSpec(Spec):
    name: Annotated[Name, IMMUTABLE, like(r"[!-~]{1,253}", "up to 253 ASCII characters, with no spaces")]
    type: Annotated[Literal["PRIVATE_DNS", "PUBLIC_DNS", "HTTP"], IMMUTABLE]
    vpcRef: Annotated[IdRef | None, IMMUTABLE, WRITE_ONLY, TO_VPC] = None
    description: Annotated[str | None, Resets("")] = None


class CloudMapNamespace(CloudMapKind, Exclusive):
    name = "CloudMapNamespace"
    spec = NamespaceSpec
    outputs = ("namespaceId", "arn", "hostedZoneId")
    id_prefix = "ns"
    traits = Traits(read_lag=300)
    reads = (*READS, "route53:GetHostedZone")
    writes = (
        *TAGGING,
        *actions(API, "CreateHttpNamespace", "CreatePrivateDnsNamespace", "CreatePublicDnsNamespace"),
        *actions(API, "UpdateHttpNamespace", "UpdatePrivateDnsNamespace", "UpdatePublicDnsNamespace"),
        *actions(API, "DeleteNamespace", "ListServices"),
        # Cloud Map makes and changes the hosted zone with its caller's permissions.
        *actions("route53", "CreateHostedZone", "ListHostedZonesByName", "ChangeResourceRecordSets"),
        *actions("ec2", "DescribeVpcs", "DescribeRegions"),
    )

    def check(self, spec: Json) -> Iterable[Finding]:
        if spec["type"] == _PRIVATE and "vpcRef" not in spec:
            yield Finding(("vpcRef",), f"a {_PRIVATE} namespace needs a VPC", "add vpcRef")
        if spec["type"] != _PRIVATE and "vpcRef" in spec:
            message = f"left out: only a {_PRIVATE} namespace has a VPC"
            yield Finding(("vpcRef",), message, "remove it", warning=True, drop=True)

    def aws_name(self, fields: Json) -> str:
        vpc = f"{_IN_VPC}{fields['vpcRef']}" if fields["type"] == _PRIVATE else ""
        return _typed_name(fields["type"], fields["name"]) + vpc

    def coexists(self, target: Target, live: Live) -> bool:
        new, old = target.fields, live.fields
        if _typed_name(new["type"], new["name"]) != _typed_name(old["type"], old["name"]):
            return True
        # The old VPC cannot be read. But if even the spelling is the same, only the VPC can have changed.
        return bool(new["type"] == _PRIVATE and new["name"] == old["name"])

    def to_live(self, raw: Json, tags: Tags) -> Live:
        fields = {"name": raw["Name"], "type": _TYPES[raw["Type"]], "description": raw.get("Description")}
        # Cloud Map never tells the VPC, so a private namesake may be in another, and is no rival.
        name = None if fields["type"] == _PRIVATE else self.aws_name(fields)
        return self.live_of(raw, name, fields, tags, hostedZoneId=dig(raw, _ZONE))

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        described = NAMESPACES.read(aws, {probe.identifier for probe in probes}, deleted_among(probes))
        return {live.identifier: live for live in self.with_tags(aws, described.values(), probes)}

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        names = {probe.name.partition(_IN_VPC)[0] for probe in probes if probe.name}
        return self.with_tags(
            aws, (n for n in own_namespaces(aws) if _typed_name(_TYPES[n["Type"]], n["Name"]) in names)
        )

    def named(self, aws: Aws, probe: Probe, name: str) -> Iterable[Json]:
        declared, _, vpc = (probe.name or "").partition(_IN_VPC)
        every = own_namespaces(aws)
        named = [n for n in every if _typed_name(n["Type"], n["Name"]) == _typed_name(n["Type"], name)]
        typed = [n for n in named if _typed_name(_TYPES[n["Type"]], name) == declared] or named
        return (vpc and len(typed) > 1 and [n for n in typed if vpc in vpcs_of(aws, n)]) or typed

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        """The VPC is not read again, so a manifest that names the wrong one is stopped here."""
        live, vpc = super().lookup(aws, probe, wanted), (probe.name or "").partition(_IN_VPC)[2]
        if live and vpc.startswith("vpc-") and (vpcs := vpcs_of(aws, live.raw)) and vpc not in vpcs:
            raise Terminal(f"{live.identifier} is in {some(vpcs)}, not in {vpc}. Correct vpcRef")
        return live

    def survey(self, aws: Aws) -> Listing:
        def describe(raw: Json) -> Iterator[Found]:
            for live in self.with_tags(aws, [raw]):
                # If the zone has several VPCs here, any of them will do for adoption.
                vpc = min(vpcs_of(aws, raw), default=None)
                yield Found(live, live.fields["name"], live.fields | {"vpcRef": vpc}, live.identifier)

        return separately(own_namespaces(aws), itemgetter("Id"), describe)

    def create(self, aws: Aws, target: Target) -> WriteResult:
        create = getattr(aws.client(API), f"create_{target.fields['type'].lower()}_namespace")
        try:
            started = create(**base.common_params(target), **present(Vpc=target.fields.get("vpcRef")))
        except ClientError as error:
            if code_of(error) == "NamespaceAlreadyExists":
                return base.existing(error, "NamespaceId", target)
            if code_of(error) == "DuplicateRequest":
                # That operation may be someone else's. Only the mark on its result can tell.
                return WriteResult(waiting="A namespace of this name is already being created")
            raise
        return WriteResult(operation=started["OperationId"])

    def items_in(self, fields: Json) -> set[str]:
        """A read lacks the VPC, so only a namespace that is to be created has one."""
        return {self.aws_name(fields)} if fields["type"] == _PRIVATE and fields.get("vpcRef") else set()

    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        probe = Probe("", self.aws_name(target.fields), mark={})
        others = (it for it in self.find(aws, [probe]) if it.tags.get(UID_TAG) != target.tags[UID_TAG])
        is_taken = any(target.fields["vpcRef"] in vpcs_of(aws, live.raw) for live in others)
        return WriteResult(failure=Conflict(base.DOMAIN_TAKEN)) if is_taken else None

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        return base.start(
            getattr(aws.client(API), f"update_{live.fields['type'].lower()}_namespace"),
            Id=live.identifier,
            UpdaterRequestId=target.token,
            Namespace={"Description": delta.alone()["description"]},
        )

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        with ignoring("ResourceInUse"):
            with ignoring("NamespaceNotFound"):
                return base.start(aws.client(API).delete_namespace, Id=live.identifier)
            return WriteResult()
        services = some(f"{each['Id']} ({each['Name']})" for each in services_in(aws, live.identifier))
        return WriteResult(waiting=f"{live.identifier} still holds {services or 'services'}; delete them")


def own_namespaces(aws: Aws) -> Iterable[Json]:
    """One that another account shares with us is no rival, and its tags cannot be read."""
    own = [{"Name": "RESOURCE_OWNER", "Values": ["SELF"]}]
    return listed(aws.client(API), "list_namespaces", "Namespaces", Filters=own)


def vpcs_of(aws: Aws, namespace: Json) -> list[str]:
    """The VPCs in this region that a private namespace serves. Only its hosted zone tells."""
    zone = dig(namespace, _ZONE)
    if not (zone and _TYPES[namespace["Type"]] == _PRIVATE):
        return []
    with ignoring("NoSuchHostedZone"):
        vpcs = aws.client("route53").get_hosted_zone(Id=zone).get("VPCs", ())
        return [vpc["VPCId"] for vpc in vpcs if vpc["VPCRegion"] == aws.client(API).meta.region_name]
    return []


def _typed_name(kind: str, name: str) -> str:
    """DNS names ignore case."""
    return f"{kind}/{name if kind == 'HTTP' else name.lower()}"
