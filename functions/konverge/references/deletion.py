"""The order of deletion: what has to go before a resource can."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from konverge.model.manifest import CLUSTER, INSTANCE_GROUP, Key
from konverge.model.marks import Edge
from konverge.model.record import Record
from konverge.references.cycles import known_to_be_acyclic, taken_in_order
from konverge.references.graph import Graph, ordering

MOST_HOLDERS = 20
"""The search for what holds a deletion back stops once it has found more than this."""


def holding_back(graph: Graph, record: Record) -> list[Key]:
    """What must go before a resource that is leaving can."""
    return [] if graph.records.is_planned else list(islice(_holders(graph, record), MOST_HOLDERS + 1))


def _holders(graph: Graph, record: Record) -> Iterator[Key]:
    yield from (user.key for user, edge in graph.relying_on(record) if _holds(graph, user, edge, record))
    for key, edge in record.state.uses.items():
        target = graph.records.get(key) if edge in (Edge.ATTACHES, Edge.OUTLIVES) else None
        if target and edge is Edge.OUTLIVES and target.declared.removal and key.namespace != CLUSTER:
            yield key
        elif target and edge is Edge.ATTACHES:
            # Alone, it is detached at once. With the rest, it stays for as long as they need it.
            yield from (
                user.key
                for user, how in graph.users(key)
                if how is not Edge.ATTACHES
                and user.state.may_exist
                and (target.declared.removal or user.declared.removal)
                and user.key not in record.state.uses
            )


def _holds(graph: Graph, user: Record, edge: Edge, target: Record) -> bool:
    """Among those that are leaving, a cycle of stored edges gives way at its weakest edges."""
    if edge is Edge.LATE:
        return not user.leaving
    if not user.leaving or (key := target.key).namespace == CLUSTER:
        return True
    if key in known_to_be_acyclic(user) and (_names_all_it_took(user) or key in graph.named_by(user)):
        return True
    if key in taken_in_order(user):
        return not _leads_to(graph, target, user.key, _in_use_while_leaving)
    if graph.kind_of(user) and not user.state.may_exist:
        # It was never created, and now never will be.
        return False
    return not _leads_to(graph, target, user.key, lambda each: ordering(each.state.uses))


def _leads_to(graph: Graph, start: Record, goal: Key, targets: Callable[[Record], Iterable[Key]]) -> bool:
    """For a `goal` that uses `start`. Its users running out also shows that there is no cycle."""
    level, seen = [start], {start.key}
    for _ in graph.all_users(goal):
        wanted = {key for each in level for key in targets(each)} - seen
        if not wanted or goal in wanted:
            return bool(wanted)
        seen |= wanted
        graph.records.load(wanted)
        level = [each for key in wanted if (each := graph.records.get(key))]
    return False


def _names_all_it_took(user: Record) -> bool:
    """Known without a read. An instance's output can move to another member with no edit of its user."""
    links = user.manifest.meaning.links
    is_unedited = user.status.confirmed == user.declared.generation
    return is_unedited and not any(link.target.group == INSTANCE_GROUP for link in links)


def _in_use_while_leaving(user: Record) -> set[Key]:
    return taken_in_order(user).intersection(ordering(user.state.uses)) if user.leaving else set()
