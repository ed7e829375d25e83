"""How a subnet changes its route table. Tables and association manifests follow the same rule.

A subnet with no table uses the VPC's main one, which may be public. So whoever has a subnet keeps it for as
long as another manifest declares it, and moves it in one call once that manifest is ready. None takes it.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from konverge.aws.errors import ignoring
from konverge.aws.paging import chunks
from konverge.kinds.ec2.base import FILTER_VALUES, filtered
from konverge.model.data import Json
from konverge.model.kind import Aws, Peer
from konverge.model.manifest import GROUP
from konverge.model.spec import is_template
from konverge.model.text import some

ASSOCIATION = "AWS::EC2::SubnetRouteTableAssociation"
PEER_KINDS = (
    (GROUP, "RouteTable"),
    (GROUP, "EC2SubnetRouteTableAssociation"),
    (GROUP, "CloudControlResource"),
    ("ec2.aws.upbound.io", "RouteTableAssociation"),
)
# A memo's keys: the subnets that a manifest, its routes in place, is waiting to be given. An association
# adds the table that it wants them in.
AWAITED, AWAITED_IN = "awaitedSubnets", "awaitedIn"


class Link(NamedTuple):
    """A subnet's association, as EC2 has it."""

    id: str
    subnet: str
    table: str


@dataclass
class Release:
    """What became of the subnets that were not moved or disassociated."""

    kept: list[str] = field(default_factory=list)
    """Each with the reason."""
    left: list[Link] = field(default_factory=list)
    """Another manifest wants these where they are."""

    @property
    def waiting(self) -> str | None:
        return f"It keeps {some(self.kept)}" if self.kept else None


class _Taker(NamedTuple):
    label: str
    table: str | None
    is_ready: bool


def state_of(association: Json) -> str:
    return str(association.get("AssociationState", {}).get("State", "associated"))


def associations(table: Json) -> list[Json]:
    return [it for it in table.get("Associations", ()) if state_of(it) not in ("disassociated", "failed")]


def links_in(table: Json) -> dict[str, Link]:
    """By subnet."""
    return {
        it["SubnetId"]: Link(it["RouteTableAssociationId"], it["SubnetId"], table["RouteTableId"])
        for it in associations(table)
        if "SubnetId" in it
    }


def tables_by(aws: Aws, by: str, values: Iterable[str]) -> Iterator[Json]:
    for chunk in chunks(sorted(values), FILTER_VALUES):
        yield from filtered(aws, "describe_route_tables", "RouteTables", by, *chunk)


def links_of(aws: Aws, subnets: Collection[str]) -> dict[str, Link]:
    """For those that have a table."""
    tables = tables_by(aws, "association.subnet-id", subnets)
    return {subnet: link for it in tables for subnet, link in links_in(it).items() if subnet in subnets}


def pair_in(fields: Json) -> tuple[str, str]:
    """An association's subnet and table, in either spelling."""
    model = fields.get("desiredState", fields)
    subnet, table = (
        model.get("subnetId", model.get("SubnetId")),
        model.get("routeTableId", model.get("RouteTableId")),
    )
    return str(subnet or ""), str(table or "")


def held_elsewhere(links: Mapping[str, Link]) -> str | None:
    holders = some(f"{subnet} uses {link.table}" for subnet, link in sorted(links.items()))
    return f"{holders}; take it out of that table" if holders else None


def move(aws: Aws, link: Link, table: str) -> str:
    """Returns the id of the new association. The old id is gone."""
    answer = aws.client("ec2").replace_route_table_association(AssociationId=link.id, RouteTableId=table)
    return answer["NewAssociationId"]


def is_declared(subnet: str, peers: Iterable[Peer]) -> bool:
    return any(_takers(subnet, peers))


def hand_over(aws: Aws, links: Iterable[Link], peers: Collection[Peer]) -> Release:
    """For subnets that other manifests declare."""
    release = Release()
    for link in links:
        takers = list(_takers(link.subnet, peers))
        ready = [taker.table for taker in takers if taker.is_ready and taker.table]
        if link.table in ready:
            release.left.append(link)
        elif ready:
            with ignoring("InvalidAssociationID.NotFound"):
                move(aws, link, ready[0])
        else:
            release.kept.append(f"{link.subnet} until {takers[0].label} is ready for it")
    return release


def _takers(subnet: str, peers: Iterable[Peer]) -> Iterator[_Taker]:
    """Only a manifest's own pass can make it ready, so a move never evades a guardrail or a tenant's limits.

    One that was Ready with the subnet has lost it to an outsider, and can have it back at once.
    """
    for peer in peers:
        awaits = subnet in peer.memo.get(AWAITED, ())
        if peer.type == "RouteTable" and subnet in peer.fields.get("subnetAssociations", ()):
            had_it = subnet in (peer.confirmed.get("subnetAssociations") or ())
            yield _Taker(peer.label, peer.identifier, awaits or had_it)
        elif peer.type == ASSOCIATION:
            wanted, table = pair = pair_in(peer.fields)
            if wanted == subnet:
                awaits = awaits and peer.memo.get(AWAITED_IN) == table
                # Two that swap subnets each have to let go before they can ask.
                is_next = peer.replacing and not is_template(table)
                yield _Taker(peer.label, table, awaits or is_next or pair_in(peer.confirmed) == pair)
