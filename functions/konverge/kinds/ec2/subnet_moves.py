"""How a subnet changes its route table. Tables and association manifests follow the same rule.

A subnet with no table uses the VPC's main one, which may be public. So whoever has a subnet keeps it for as
long as another manifest declares it, and moves it in one call once that manifest is ready. None takes it.

An association carries no mark, so only this exchange makes it the next manifest's: the holder offers the
subnet, the taker accepts that offer, and then the holder moves it or leaves it.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from konverge.aws.errors import ignoring
from konverge.aws.paging import chunks
from konverge.kinds.ec2.base import FILTER_VALUES, filtered
from konverge.model.data import Json
from konverge.model.kind import Aws, Peer, Target
from konverge.model.text import some

ASSOCIATION = "AWS::EC2::SubnetRouteTableAssociation"
SUBNET_PREFIX = "subnet-"

# The keys of a memo.
OFFERED = "offered"
"""A holder's: by the id of each association that it is giving up, the subnet and the start of any wait."""
OWN = "own"
"""A table's: by id, the subnet of each association that it has because its manifest listed that."""
AWAITED = "awaitedSubnets"
"""A table's: the subnets that it is waiting to be given, with its routes in place."""
ACCEPTED = "accepted"
"""An association's: the id that is on offer, its subnet, and the table that it wants that in."""

# Files that go together are ingested apart.
_ARRIVAL_SECONDS = 60
# A manifest that is able to take a subnet has looked again by then.
_ANSWER_SECONDS = 180


class Link(NamedTuple):
    """A subnet's association, as EC2 has it."""

    id: str
    subnet: str
    table: str


@dataclass
class Release:
    """What became of the subnets that were not moved."""

    free: list[Link] = field(default_factory=list)
    """These are for the caller to disassociate."""
    kept: list[str] = field(default_factory=list)
    """Each with the reason."""
    left: dict[Link, str] = field(default_factory=dict)
    """Each with the manifest that wants it where it is."""
    offered: Json = field(default_factory=dict)

    @property
    def waiting(self) -> str | None:
        return f"It keeps {some(self.kept)}" if self.kept else None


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


def let_go(
    aws: Aws, target: Target, links: Iterable[Link], ours: Collection[str], moves: bool = True
) -> Release:
    """One whose id is not among `ours` is an outsider's change, and its repair does not wait for long."""
    release, now = Release(), time.time()
    for link in links:
        takers = {it.label: it for it in target.peers(link.subnet) if _can_take(it, link, moves)}
        ready = {table: label for label, it in takers.items() if (table := _ready_with(it, link))}
        since = target.memo.get(OFFERED, {}).get(link.id, {}).get("since") or now
        if link.table in ready:
            release.left[link] = ready[link.table]
            release.offered[link.id] = {"subnet": link.subnet}
        elif ready:
            with ignoring("InvalidAssociationID.NotFound"):
                move(aws, link, min(ready))
        elif takers and link.id in ours:
            release.kept.append(f"{link.subnet} until {min(takers)} is ready for it, or stops declaring it")
            release.offered[link.id] = {"subnet": link.subnet}
        elif any(it.active for it in takers.values()) and now < since + _ANSWER_SECONDS:
            release.kept.append(f"{link.subnet} for a few minutes, in case {min(takers)} takes it")
            release.offered[link.id] = {"subnet": link.subnet, "since": since}
        elif link.id in ours and target.peers_may_arrive and now < since + _ARRIVAL_SECONDS:
            release.kept.append(f"{link.subnet} for a minute, in case another manifest declares it")
            release.offered[link.id] = {"subnet": link.subnet, "since": since}
        else:
            release.free.append(link)
    return release


def declares(peer: Peer, subnet: str) -> bool:
    if peer.type == ASSOCIATION:
        return pair_in(peer.fields)[0] == subnet
    return subnet in peer.fields.get("subnetAssociations", ())


def offers(peer: Peer, link: Link) -> bool:
    return peer.active and link.id in peer.memo.get(OFFERED, ())


def _can_take(peer: Peer, link: Link, moves: bool) -> bool:
    is_in_reach = (moves and peer.moves) or _table_of(peer) == link.table
    return peer.takes and is_in_reach and declares(peer, link.subnet)


def _table_of(peer: Peer) -> str | None:
    return pair_in(peer.fields)[1] if peer.type == ASSOCIATION else peer.identifier


def _ready_with(taker: Peer, link: Link) -> str | None:
    """Its table. Only its own pass makes it ready, so no move evades a guardrail or a tenant's limits.

    A table that was Ready with the subnet has lost it to an outsider, and can have it back at once.
    """
    if not taker.active or taker.blocked:
        return None
    table = _table_of(taker)
    if taker.type == ASSOCIATION:
        return table if taker.memo.get(ACCEPTED) == [link.id, link.subnet, table] else None
    has_asked = link.subnet in (*taker.memo.get(AWAITED, ()), *taker.memo.get(OWN, {}).values())
    had_it = link.subnet in (taker.confirmed.get("subnetAssociations") or ())
    return table if had_it or (has_asked and taker.current) else None
