"""RouteTable, with its routes and its subnets."""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated

from konverge.aws.errors import ignoring
from konverge.kinds.ec2 import routes
from konverge.kinds.ec2 import subnet_moves as moves
from konverge.kinds.ec2.base import TAGGING, TO_SUBNET, TO_VPC, Ec2Kind
from konverge.kinds.ec2.routes import RouteSpec, route_changes
from konverge.kinds.ec2.subnet_moves import AWAITED, associations, links_in, state_of
from konverge.kinds.native import actions
from konverge.model.data import Json
from konverge.model.delta import Delta
from konverge.model.kind import Aws, Finding, Live, Probe, Target, WriteResult
from konverge.model.marks import IMMUTABLE, Differs
from konverge.model.spec import IdRef, Name, NameRef, Spec
from konverge.model.text import some

_CHANGING = ("associating", "disassociating")
# A memo's key: the subnets that the manifest has listed during an update which has not ended.
_LISTED = "listedSubnets"


class SubnetRef(NameRef):
    id: Name | None = None


class RouteTableSpec(Spec):
    vpcRef: Annotated[IdRef, IMMUTABLE, TO_VPC]
    routes: Annotated[list[RouteSpec] | None, Differs(route_changes)] = None
    subnetAssociations: Annotated[list[SubnetRef] | None, TO_SUBNET] = None


class RouteTable(Ec2Kind):
    name = "RouteTable"
    spec = RouteTableSpec
    outputs = ("routeTableId",)
    resource_type = "route-table"
    listing = ("describe_route_tables", "RouteTables")
    id_key, id_filter, id_prefix = "RouteTableId", "route-table-id", "rtb"
    peer_kinds = moves.PEER_KINDS
    reads = ("ec2:DescribeRouteTables",)
    writes = (
        *TAGGING,
        *actions("ec2", "CreateRouteTable", "DeleteRouteTable", "CreateRoute", "ReplaceRoute", "DeleteRoute"),
        *actions("ec2", "AssociateRouteTable", "DisassociateRouteTable", "ReplaceRouteTableAssociation"),
    )

    def check(self, spec: Json) -> Iterable[Finding]:
        return routes.check_routes(spec.get("routes", ()))

    def desired(self, fields: Json) -> Json:
        return fields | {
            "routes": routes.in_order(map(routes.with_one_target, fields.get("routes", ()))),
            "subnetAssociations": sorted(set(fields.get("subnetAssociations", ()))),
        }

    def aws_name(self, fields: Json) -> None:
        return None

    def to_live(self, raw: Json) -> Live:
        fields = {
            "vpcRef": raw["VpcId"],
            "routes": routes.from_description(raw.get("Routes", ())),
            "subnetAssociations": sorted(links_in(raw)),
        }
        busy = next((state for state in map(state_of, associations(raw)) if state in _CHANGING), None)
        return self.live_of(raw, fields, name=None, busy=busy)

    def is_default(self, raw: Json) -> bool:
        return any(link.get("Main") for link in raw.get("Associations", ()))

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        return self.with_mark(aws, probes)

    def create(self, aws: Aws, target: Target) -> WriteResult:
        made = aws.client("ec2").create_route_table(
            VpcId=target.fields["vpcRef"],
            ClientToken=target.token,
            TagSpecifications=self.tag_specifications(target.tags),
        )
        return WriteResult(identifier=made["RouteTable"]["RouteTableId"])

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        """Routes come first, so that no subnet joins a table that leads nowhere."""
        if "routes" in delta:
            routes.set_routes(aws.client("ec2"), live.raw, target.fields["routes"])
        if "subnetAssociations" in delta:
            return self._set_subnets(aws, target, live)
        return WriteResult()

    def _set_subnets(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        """A subnet has one table. It is not taken from another, whose owner might take it back."""
        wanted = set(target.fields["subnetAssociations"])
        held = links_in(live.raw).keys()
        taken = moves.links_of(aws, wanted - held)
        for subnet in sorted(wanted - held - taken.keys()):
            aws.client("ec2").associate_route_table(RouteTableId=live.identifier, SubnetId=subnet)
        # What the manifest never listed is an outsider's, and no other upload is expected to declare it.
        listed = {*(target.applied.get("subnetAssociations") or ()), *target.memo.get(_LISTED, ())}
        kept = _let_go(aws, target, live, keeping=wanted, dropped=listed if target.peers_may_arrive else ())
        waiting = moves.held_elsewhere(taken) or kept
        memo = {AWAITED: sorted(taken), _LISTED: sorted(wanted | (listed & held))}
        return WriteResult(waiting=waiting, memo=memo if waiting else {})

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        # Its subnets keep their routes while the deletion could not succeed.
        if _other_uses(live.raw):
            return self.blocked(aws, live)
        waiting = _let_go(aws, target, live, keeping=(), dropped=())
        return WriteResult(waiting=waiting) if waiting else super().delete(aws, target, live)

    def destroy(self, aws: Aws, live: Live) -> None:
        aws.client("ec2").delete_route_table(RouteTableId=live.identifier)

    def blocked(self, aws: Aws, live: Live) -> WriteResult:
        users = some(_other_uses(live.raw)) or "other resources"
        return WriteResult(waiting=f"{live.identifier} is still used by {users}; give them another table")


def _other_uses(raw: Json) -> list[str]:
    """A manifest cannot declare these, so they are never removed."""
    return [
        link.get("GatewayId") or link.get("PublicIpv4Pool") or f"{raw['VpcId']} (as its main table)"
        for link in associations(raw)
        if "SubnetId" not in link
    ]


def _let_go(
    aws: Aws, target: Target, live: Live, keeping: Collection[str], dropped: Collection[str]
) -> str | None:
    """Returns what it has to wait for. Those just `dropped` stay even if nothing declares them yet."""
    leaving = [link for subnet, link in links_in(live.raw).items() if subnet not in keeping]
    peers = list(target.peers()) if leaving else []
    declared = [link for link in leaving if moves.is_declared(link.subnet, peers)]
    undeclared = [link for link in leaving if link not in declared]
    for link in undeclared:
        if link.subnet not in dropped:
            with ignoring("InvalidAssociationID.NotFound"):
                aws.client("ec2").disassociate_route_table(AssociationId=link.id)
    release = moves.hand_over(aws, declared, peers)
    release.kept += [f"{link.subnet}, which another manifest declares in this table" for link in release.left]
    if held := some(link.subnet for link in undeclared if link.subnet in dropped):
        release.kept.append(f"{held} for a minute, in case another manifest declares it")
    return release.waiting
