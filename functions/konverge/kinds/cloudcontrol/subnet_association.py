"""A subnet's route table association. Cloud Control can only delete and create one, and EC2 can move it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.ec2 import subnet_moves as moves
from konverge.kinds.ec2.subnet_moves import ACCEPTED, OFFERED, OWN, Link, pair_in
from konverge.model.abilities import Exclusive
from konverge.model.data import Json, present
from konverge.model.delta import Change, Delta
from konverge.model.errors import Conflict, Retryable
from konverge.model.handover import HandsOver
from konverge.model.kind import Aws, Live, Peer, Probe, Target, Verdict, WriteResult

# A memo's key: the association that is about to be replaced, its subnet, and the table that this goes to.
_MOVE = "move"
# While a VPC is being replaced, the new table can be there well before the new subnet.
_PATIENCE_SECONDS = 900
_CANNOT_MOVE = "with a roleArn, a subnet that changes its table is on the VPC's main route table meanwhile"


class SubnetAssociation(CloudControlKind, HandsOver, Exclusive):
    item_prefix = moves.SUBNET_PREFIX

    @property
    def bar_to_moves(self) -> str | None:
        """With a role of its own, only the handler is known to have the right to move a subnet."""
        return _CANNOT_MOVE if "RoleArn" in self._request else None

    def judge(self, change: Change, live: Live) -> Verdict:
        verdict = super().judge(change, live)
        if not self._node(change).fact("moves"):
            return verdict
        if self.bar_to_moves:
            return replace(verdict, frozen=self.bar_to_moves)
        return Verdict(renews=["identifier", self.type.root.manifest_key("Id")])

    def noted(self, memo: Json, live: Live, applied: Json, wanted: Json | None, delta: Delta) -> Json:
        """A removal or a replacement may have been called off."""
        return {k: v for k, v in memo.items() if k not in (OFFERED, ACCEPTED)} if wanted else memo

    def instead_of_create(self, aws: Aws, target: Target) -> WriteResult | None:
        """Cloud Control gets only a subnet that has no table, since its handler is allowed to take one."""
        accepted = target.memo.get(ACCEPTED)
        if target.replayed and not accepted:
            return None
        subnet, table = pair_in(target.fields)
        link = moves.links_of(aws, [subnet]).get(subnet)
        if not link and not accepted:
            return None
        peers = list(target.peers(subnet))
        if link and link.table == table and _is_given(link, accepted, peers):
            return WriteResult(identifier=link.id, memo={})
        if not link or target.outdated:
            return WriteResult(waiting=f"{subnet} is no longer being handed over", memo={})
        if link.table != table and accepted != [link.id, subnet, table]:
            _check_table(aws, link, table)
        if (link.table == table or not self.bar_to_moves) and (giver := _giver(link, table, peers)):
            waiting = f"Waiting for {giver.label} to hand {subnet} over"
            return WriteResult(waiting=waiting, memo={ACCEPTED: [link.id, subnet, table]}, from_peer=True)
        return _not_handed_over(link, table, peers)

    def items_in(self, fields: Json) -> set[str]:
        return {pair_in(fields)[0]}

    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        subnet, table = pair_in(target.fields)
        if not (link := moves.links_of(aws, items).get(subnet)):
            return None
        peers = list(target.peers(subnet))
        is_given = link.table == table and _is_given(link, target.memo.get(ACCEPTED), peers)
        return None if is_given or _giver(link, table, peers) else _not_handed_over(link, table, peers)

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
        link, may_move = _link(live), not self.bar_to_moves
        accepted = _accepted_ahead(aws, target) if may_move else None
        target = replace(target, peers_may_arrive=target.peers_may_arrive and may_move)
        release = moves.let_go(aws, target, [link], ours=[link.id], moves=may_move)
        result = super().delete(aws, target, live) if release.free else WriteResult(waiting=release.waiting)
        memo = (result.memo or {}) | present(**{OFFERED: release.offered, ACCEPTED: accepted})
        return replace(result, memo=memo, left_to=release.left.get(link))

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


def _not_handed_over(link: Link, table: str, peers: Sequence[Peer]) -> WriteResult:
    if link.table != table:
        return WriteResult(waiting=moves.held_elsewhere({link.subnet: link}), memo={})
    if owner := next((it for it in peers if link.id in (*it.holds, *it.memo.get(OWN, ()))), None):
        waiting = f"{link.id} belongs to {owner.label}; take {link.subnet} out of that"
        return WriteResult(waiting=waiting, memo={})
    conflict = Conflict(
        f"{link.subnet} is already associated with {table}, and this manifest did not do that. "
        f"Take it over with the annotation konverge/adopt: {link.id}"
    )
    return WriteResult(identifier=link.id, failure=conflict, memo={})


def _giver(link: Link, table: str, peers: Sequence[Peer]) -> Peer | None:
    """A table also offers what an outsider has put in it, and only a move would make that konverge's."""
    offering = (it for it in peers if moves.offers(it, link))
    return next((it for it in offering if link.table != table or link.id in it.holds), None)


def _is_given(link: Link, accepted: Sequence[str] | None, peers: Sequence[Peer]) -> bool:
    """By the manifest whose offer was accepted, or by a table that made it and has stopped listing it."""
    if any(link.id in it.holds for it in peers):
        return False
    if accepted and list(accepted[1:]) == [link.subnet, link.table]:
        return True
    return any(link.id in it.memo.get(OWN, ()) and not moves.declares(it, link.subnet) for it in peers)


def _accepted_ahead(aws: Aws, target: Target) -> list[str] | None:
    """Two that swap their subnets each have to let go before they can be created, so they accept first."""
    if not target.successor:
        return None
    subnet, table = pair_in(target.successor)
    if not (link := moves.links_of(aws, [subnet]).get(subnet)):
        return None
    peers = list(target.peers(subnet))
    if _giver(link, table, peers):
        _check_table(aws, link, table)
        return [link.id, subnet, table]
    accepted: list[str] | None = target.memo.get(ACCEPTED)
    return accepted if link.table == table and _is_given(link, accepted, peers) else None


def _check_table(aws: Aws, link: Link, table: str) -> None:
    """So that a table which cannot have the subnet shows in the status of the manifest that names it."""
    found = moves.tables_by(aws, "route-table-id", [link.table, table])
    networks = {each["RouteTableId"]: each["VpcId"] for each in found}
    if table not in networks or networks[table] != networks.get(link.table, networks[table]):
        raise Retryable(f"The VPC of {link.subnet} has no route table {table}", _PATIENCE_SECONDS)
