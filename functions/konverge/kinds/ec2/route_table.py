"""RouteTable, with its routes and its subnets."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Annotated

from konverge.aws.errors import ignoring
from konverge.kinds.ec2 import routes
from konverge.kinds.ec2 import subnet_moves as moves
from konverge.kinds.ec2.base import TAGGING, TO_SUBNET, TO_VPC, Ec2Kind
from konverge.kinds.ec2.routes import RouteSpec, route_changes
from konverge.kinds.ec2.subnet_moves import AWAITED, OFFERED, OWN, Link, associations, links_in, state_of
from konverge.kinds.native import actions
from konverge.model.abilities import Exclusive
from konverge.model.data import Json
from konverge.model.delta import Delta
from konverge.model.handover import HandsOver
from konverge.model.kind import Aws, Finding, Live, Probe, Target, WriteResult
from konverge.model.marks import IMMUTABLE, Differs
from konverge.model.spec import IdRef, Name, NameRef, Spec
from konverge.model.state import USABLE
from konverge.model.text import some

_CHANGING = ("associating", "disassociating")
# A memo's key: the associations that it had when it was adopted or found again. Some may be konverge's.
_FOUND = "found"


class SubnetRef(NameRef):
    id: Name | None = None


class RouteTableSpec(Spec):
    vpcRef: Annotated[IdRef, IMMUTABLE, TO_VPC]
    routes: Annotated[list[RouteSpec] | None, Differs(route_changes)] = None
    subnetAssociations: Annotated[list[SubnetRef] | None, TO_SUBNET] = None


class RouteTable(Ec2Kind, HandsOver, Exclusive):
    name = "RouteTable"
    spec = RouteTableSpec
    outputs = ("routeTableId",)
    resource_type = "route-table"
    listing = ("describe_route_tables", "RouteTables")
    id_key, id_filter, id_prefix = "RouteTableId", "route-table-id", "rtb"
    item_prefix = moves.SUBNET_PREFIX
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

    def noted(self, memo: Json, live: Live, applied: Json, wanted: Json | None, delta: Delta) -> Json:
        """A subnet that an association takes over in this table causes no write that could note it."""
        held, awaited = links_in(live.raw), set(memo.get(AWAITED, ()))
        listed = set(wanted["subnetAssociations"] if wanted else ())
        asked = {*listed, *awaited, *(applied.get("subnetAssociations") or ())}
        ids = {link.id: subnet for subnet, link in held.items()}
        found = memo.get(_FOUND, () if applied else ids)
        notes = {
            OWN: {it: subnet for it, subnet in ids.items() if subnet in asked or it in memo.get(OWN, ())},
            _FOUND: [it for it in found if it in ids],
            OFFERED: {k: v for k, v in memo.get(OFFERED, {}).items() if k in ids and ids[k] not in listed},
            AWAITED: sorted(awaited - held.keys()),
            USABLE: memo.get(USABLE)
            and delta.paths == ["subnetAssociations"]
            and listed <= {*held, *awaited},
        }
        return {name: value for name, value in notes.items() if value}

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
        held, own = links_in(live.raw).keys(), dict(target.memo.get(OWN, {}))
        taken = moves.links_of(aws, wanted - held)
        for subnet in sorted(wanted - held - taken.keys()):
            made = aws.client("ec2").associate_route_table(RouteTableId=live.identifier, SubnetId=subnet)
            own[made["AssociationId"]] = subnet
        release = _let_go(aws, replace(target, peers_may_arrive=True), live, keeping=wanted)
        waiting = moves.held_elsewhere(taken) or release.waiting
        # An association that names this table cannot move until it may refer to it.
        is_usable = bool(waiting) and all(_is_held_up(target, link) for link in taken.values())
        notes = {OWN: own, AWAITED: sorted(taken), OFFERED: release.offered, USABLE: is_usable}
        return WriteResult(waiting=waiting, memo=target.memo | notes)

    def items_in(self, fields: Json) -> set[str]:
        return set(fields.get("subnetAssociations") or ())

    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        kept = {
            subnet: link
            for subnet, link in moves.links_of(aws, items).items()
            if not any(moves.offers(peer, link) for peer in target.peers(subnet))
        }
        return WriteResult(waiting=moves.held_elsewhere(kept)) if kept else None

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        # Its subnets keep their routes while the deletion could not succeed.
        if _other_uses(live.raw):
            return self.blocked(aws, live)
        release = _let_go(aws, replace(target, peers_may_arrive=False), live, keeping=())
        if not release.waiting:
            return super().delete(aws, target, live)
        return WriteResult(waiting=release.waiting, memo=target.memo | {OFFERED: release.offered})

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


def _let_go(aws: Aws, target: Target, live: Live, keeping: Collection[str]) -> moves.Release:
    leaving = [link for subnet, link in links_in(live.raw).items() if subnet not in keeping]
    ours = {*target.memo.get(OWN, ()), *target.memo.get(_FOUND, ())}
    release = moves.let_go(aws, target, leaving, ours)
    for link in release.free:
        with ignoring("InvalidAssociationID.NotFound"):
            aws.client("ec2").disassociate_route_table(AssociationId=link.id)
    release.kept += [f"{link.subnet}, which {by} declares in this table" for link, by in release.left.items()]
    return release


def _is_held_up(target: Target, link: Link) -> bool:
    """Whether an association manifest has the subnet, and is waiting for what it refers to."""
    return any(link.id in peer.holds and peer.blocked for peer in target.peers(link.subnet))
