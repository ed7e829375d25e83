"""A subnet's route table association. Cloud Control can only delete and create one, and EC2 can move it."""

from collections.abc import Iterator
from dataclasses import replace

from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.ec2 import subnet_moves as moves
from konverge.kinds.ec2.subnet_moves import AWAITED, AWAITED_IN, Link, pair_in
from konverge.model.delta import Change, Delta
from konverge.model.errors import Retryable
from konverge.model.kind import Aws, Live, Probe, Target, Verdict, WriteResult

# A memo's key: the association that is about to be replaced, its subnet, and the table that this goes to.
_MOVE = "move"
# While a VPC is being replaced, the new table can be there well before the new subnet.
_PATIENCE_SECONDS = 900


class SubnetAssociation(CloudControlKind):
    peer_kinds = moves.PEER_KINDS

    def judge(self, change: Change, live: Live) -> Verdict:
        if not self._node(change).fact("moves"):
            return super().judge(change, live)
        return Verdict(renews=["identifier", self.type.root.manifest_key("Id")])

    def create(self, aws: Aws, target: Target) -> WriteResult:
        """Cloud Control gets only a subnet that has no table, since its handler is allowed to take one."""
        subnet, table = pair_in(target.fields)
        if not (link := moves.links_of(aws, [subnet]).get(subnet)):
            return super().create(aws, target)
        if link.table != table:
            _check_table(aws, link, table)
            waiting = moves.held_elsewhere({subnet: link})
        elif owner := next((peer for peer in target.peers() if peer.identifier == link.id), None):
            waiting = f"{link.id} belongs to {owner.label}; remove that manifest"
        else:
            # It has been handed over. EC2 answers a repeated association with the same id too.
            return WriteResult(identifier=link.id, memo={})
        return WriteResult(waiting=waiting, memo={AWAITED: [subnet], AWAITED_IN: table})

    def write(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        """The move is stored first. If its answer is lost, nothing else leads to the new identifier."""
        link, (_, table) = _link(live), pair_in(target.fields)
        if table == link.table:
            return WriteResult()
        if target.memo.get(_MOVE) != (move := [link.id, link.subnet, table]):
            _check_table(aws, link, table)
            return WriteResult(waiting=f"Moving {link.subnet} to {table}", memo={_MOVE: move})
        return WriteResult(identifier=moves.move(aws, link, table), memo={})

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        link, peers = _link(live), list(target.peers())
        if not moves.is_declared(link.subnet, peers):
            return super().delete(aws, target, live)
        release = moves.hand_over(aws, [link], peers)
        return WriteResult(waiting=release.waiting, left_to_peer=bool(release.left))

    def _get_known(self, aws: Aws, probe: Probe) -> Iterator[Live]:
        found = list(super()._get_known(aws, probe))
        moved, subnet, table = probe.memo.get(_MOVE, ("", "", ""))
        if not found and moved == probe.identifier:
            link = moves.links_of(aws, [subnet]).get(subnet)
            if link and link.table == table:
                found = list(super()._get_known(aws, replace(probe, identifier=link.id)))
        return iter(found)


def _link(live: Live) -> Link:
    return Link(live.identifier, *pair_in(live.fields))


def _check_table(aws: Aws, link: Link, table: str) -> None:
    """So that a table which cannot have the subnet shows in the status of the manifest that names it."""
    found = moves.tables_by(aws, "route-table-id", [link.table, table])
    networks = {each["RouteTableId"]: each["VpcId"] for each in found}
    if table not in networks or networks[table] != networks.get(link.table, networks[table]):
        raise Retryable(f"The VPC of {link.subnet} has no route table {table}", _PATIENCE_SECONDS)
