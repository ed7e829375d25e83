"""InternetGateway, with its attachment to a VPC."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Annotated

from botocore.exceptions import ClientError

from konverge.aws.errors import code_of, ignoring
from konverge.kinds.ec2.base import TAGGING, TO_VPC, Ec2Kind, filtered, network_interfaces
from konverge.kinds.listing import Found, Listing
from konverge.kinds.native import actions
from konverge.model.abilities import Exclusive
from konverge.model.data import Json
from konverge.model.delta import Delta
from konverge.model.errors import Conflict
from konverge.model.kind import Aws, Live, Probe, Target, WriteResult
from konverge.model.spec import IdRef, Spec
from konverge.model.text import some

_BY_VPC = "attachment.vpc-id"


class InternetGatewaySpec(Spec):
    vpcRef: Annotated[IdRef, TO_VPC]


class InternetGateway(Ec2Kind, Exclusive):
    name = "InternetGateway"
    spec = InternetGatewaySpec
    outputs = ("internetGatewayId",)
    resource_type = "internet-gateway"
    listing = ("describe_internet_gateways", "InternetGateways")
    id_key, id_filter, id_prefix = "InternetGatewayId", "internet-gateway-id", "igw"
    reads = ("ec2:DescribeInternetGateways",)
    writes = (
        *TAGGING,
        *actions("ec2", "CreateInternetGateway", "AttachInternetGateway", "DetachInternetGateway"),
        *actions("ec2", "DeleteInternetGateway", "DescribeNetworkInterfaces", "DescribeVpcs"),
    )

    def aws_name(self, fields: Json) -> str:
        """A VPC takes one gateway."""
        return str(fields["vpcRef"])

    def to_live(self, raw: Json) -> Live:
        attachment: Json = next((a for a in raw.get("Attachments", ()) if a["State"] != "detached"), {})
        busy = attachment["State"] if attachment.get("State") in ("attaching", "detaching") else None
        return self.live_of(raw, {"vpcRef": attachment.get("VpcId")}, attachment.get("VpcId"), busy=busy)

    def survey(self, aws: Aws) -> Listing:
        default = {raw["VpcId"] for raw in filtered(aws, "describe_vpcs", "Vpcs", "is-default", "true")}
        return (
            replace(each, made_by_aws=each.live.name in default) if isinstance(each, Found) else each
            for each in super().survey(aws)
        )

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        """Ours is created loose, so until it is attached only its mark shows it."""
        yield from self.with_mark(aws, probes)
        yield from self.search(aws, _BY_VPC, (probe.name for probe in probes if probe.name))

    def create(self, aws: Aws, target: Target) -> WriteResult:
        tags = self.tag_specifications(target.tags)
        made = aws.client("ec2").create_internet_gateway(TagSpecifications=tags)
        return WriteResult(identifier=made["InternetGateway"]["InternetGatewayId"])

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        ec2, vpc = aws.client("ec2"), target.fields["vpcRef"]
        if live.name:
            # The old VPC keeps its gateway unless the new one exists, and can take it.
            ec2.describe_vpcs(VpcIds=[vpc])
            if conflict := self._conflict_in(aws, vpc):
                raise conflict
            try:
                _detach(aws, live)
            except ClientError as error:
                if code_of(error) != self.in_use:
                    raise
                return self.blocked(aws, live)
        ec2.attach_internet_gateway(InternetGatewayId=live.identifier, VpcId=vpc)
        return WriteResult()

    def items_in(self, fields: Json) -> set[str]:
        return {vpc} if (vpc := fields.get("vpcRef")) else set()

    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        conflict = self._conflict_in(aws, target.fields["vpcRef"])
        return WriteResult(failure=conflict) if conflict else None

    def _conflict_in(self, aws: Aws, vpc: str) -> Conflict | None:
        if rivals := some(rival.identifier for rival in self.search(aws, _BY_VPC, [vpc])):
            return Conflict(f"{vpc} already has {rivals}, and takes only one gateway. Detach that one")
        return None

    def destroy(self, aws: Aws, live: Live) -> None:
        _detach(aws, live)
        aws.client("ec2").delete_internet_gateway(InternetGatewayId=live.identifier)

    def blocked(self, aws: Aws, live: Live) -> WriteResult:
        if not live.name:
            return WriteResult(waiting=f"Waiting for {live.identifier} to leave its VPC")
        users = some(network_interfaces(aws, "vpc-id", live.name, only_public=True)) or "other resources"
        return WriteResult(
            waiting=f"{live.identifier} still serves the public addresses of {users}; release them"
        )


def _detach(aws: Aws, live: Live) -> None:
    if vpc := live.name:
        with ignoring("Gateway.NotAttached"):
            aws.client("ec2").detach_internet_gateway(InternetGatewayId=live.identifier, VpcId=vpc)
