"""Looking up what `decide` needs to know of other records. Each look-up may cost a call."""

from dataclasses import replace

from konverge.lifecycle.derived import parts_now
from konverge.lifecycle.fate import holder_of
from konverge.lifecycle.moves import bars_move, predecessor
from konverge.lifecycle.replacement import frozen_in
from konverge.lifecycle.situation import Neighbours, Situation
from konverge.lifecycle.updates.child_lookup import left_in_predecessor, parts_of
from konverge.lifecycle.updates.children import may_explain
from konverge.lifecycle.updates.difference import difference
from konverge.lifecycle.updates.unknown_settings import without_harmful_mark
from konverge.model.kind import Kind, Live
from konverge.model.record import Record
from konverge.references.deletion import holding_back
from konverge.references.graph import Graph, ordering


def before_reading(record: Record, graph: Graph, now: float) -> Neighbours:
    """Enough to tell whether AWS may be read."""
    renamed = _renamed_to(record, graph)
    users = [user for user, _ in graph.users(renamed.key)] if renamed and renamed.declared.removal else []
    return Neighbours(
        holder=holder_of(record, graph.records.get),
        derived=None if record.declared.removal else parts_now(record, graph.records.get, now),
        deployment_pause=graph.records.controls.pause_at(now),
        restored_at=graph.records.controls.restored_at,
        blocking_deletion=holding_back(graph, record)
        if record.leaving and not record.state.operation
        else (),
        renamed=renamed,
        users_of_renamed=[
            user.key
            for user in users
            if renamed and not user.declared.removal and renamed.key in graph.named_by(user)
        ],
    )


def completed(s: Situation, graph: Graph) -> Situation:
    """With the difference from AWS, and with the neighbours that this makes relevant."""
    record, kind, live = s.record, s.kind, s.live
    if s.obstacle or not kind or record.leaving or record.retiring or record.manifest.policy.observe:
        return s
    neighbours = s.neighbours
    if live and s.is_ours:
        s = _with_difference(s, graph, kind, live)
        neighbours = _for_replacement(s, graph, kind)
    if s.target and (not live or (s.difference and s.difference.delta)):
        neighbours = replace(neighbours, attaching=graph.still_attaching(record, s.now))
    return s if neighbours is s.neighbours else replace(s, neighbours=neighbours)


def _with_difference(s: Situation, graph: Graph, kind: Kind, live: Live) -> Situation:
    s = replace(s, target=s.target and without_harmful_mark(s.record, live, s.target))
    target = None if s.unresolved or s.moving else s.target
    update = difference(s, kind, live, target) if target else None
    relations = kind.relations if kind.relations and kind.relations.is_parent else None
    if relations and (not update or update.reported or may_explain(s, kind, live, update.delta)):
        parts = list(parts_of(s, graph, relations.names(live.identifier, live.fields)))
        neighbours = replace(s.neighbours, parts=parts, more_may_arrive=graph.records.may_be_arriving)
        s = replace(s, neighbours=neighbours)
        update = difference(s, kind, live, target) if target else None
    return replace(s, difference=update)


def _for_replacement(s: Situation, graph: Graph, kind: Kind) -> Neighbours:
    record, neighbours = s.record, s.neighbours
    if record.state.serving:
        neighbours = replace(
            neighbours, not_moved=[*graph.not_moved(record), *left_in_predecessor(record, graph)]
        )
    if not (s.difference and s.difference.delta and frozen_in(s, kind, s.difference)):
        return neighbours
    targets = map(graph.records.get, ordering(graph.named_by(record)))
    return replace(
        neighbours,
        users=graph.live_users(record),
        unsettled_targets=[target.key for target in targets if target and not target.usable],
        host_is_replaced=graph.follows_its_host(record),
    )


def _renamed_to(record: Record, graph: Graph) -> Record | None:
    key = graph.records.controls.moves.get(record.key)
    old = graph.records.get(key) if key and not record.leaving else None
    is_agreed = old and old.declared.moves_to == record.key and not bars_move(old, record.key, record)
    return old if is_agreed else predecessor(record, graph.records.get)
