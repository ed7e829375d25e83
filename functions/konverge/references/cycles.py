"""Finding a cycle of references, with few look-ups."""

from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from konverge.model.manifest import INSTANCE_GROUP, Key
from konverge.model.record import Record
from konverge.model.state import Reason
from konverge.references.graph import Graph, ordering
from konverge.references.records import Records

# Every pass finds a cycle of up to this many resources. A longer one is found by a pass that can close it.
_SHORT_CYCLE = 4


def cycle_through(graph: Graph, record: Record) -> list[Key]:
    """The cycle to report in its status, if any."""
    if needs_only_ready_members(record, graph.records):
        return []
    may_close = _may_close_cycle(graph, record)
    # Typed references cannot form one alone, but an edit of one can close a cycle that has a link.
    if not (record.manifest.meaning.links or (may_close and record.instance.synced_at)):
        return []
    cycle = _search(graph, record, far=may_close)
    return cycle if may_close or len(cycle) <= _SHORT_CYCLE + 1 else []


def _may_close_cycle(graph: Graph, record: Record) -> bool:
    """Whether it waits for a target, or is about to take up a new one when others may rely on it.

    A new resource whose targets are usable is safe to create: a cycle through it also has a user that
    has yet to take it up, and that one looks.
    """
    taken = known_to_be_acyclic(record)
    new = [key for key in ordering(graph.named_by(record)) if key not in taken]
    if not new or _users_will_search(graph, record, new):
        return False
    is_relied_on = record.instance.synced_at or record.state.replacement
    return bool(is_relied_on) or not all((each := graph.records.get(key)) and each.usable for key in new)


def _users_will_search(graph: Graph, record: Record, targets: Collection[Key]) -> bool:
    """Spares each link of a chain its own search. On a cycle, the last to be confirmed makes it."""
    return (
        taken_in_order(record).issuperset(targets)
        and all((each := graph.records.get(key)) and each.ready for key in targets)
        and all(_waits_and_will_search(user) for user, _ in graph.users(record.key))
    )


def _search(graph: Graph, record: Record, far: bool) -> list[Key]:
    """Follows references a level at a time. Where each level costs a call, it stops as soon as it may."""
    needs: dict[Key, list[Key]] = {}
    level, depth, has_skipped, users = [record], 1, False, graph.all_users(record.key)
    while level:
        needs |= {each.key: ordering(graph.named_by(each)) for each in level}
        named = (key for each in level for key in needs[each.key])
        wanted = {key for key in named if key not in needs and key not in graph.acyclic}
        is_costly = graph.records.fetches and depth >= _SHORT_CYCLE
        # A cycle is among its users as well as among its targets, so either side can rule one out.
        if is_costly and wanted and not (far and next(users, None)):
            has_skipped = True
            break
        graph.records.load(wanted)
        level, depth = [each for key in sorted(wanted) if (each := graph.records.get(key))], depth + 1
        if is_costly:
            level = [each for each in level if not _has_yet_to_search(each)]
    if not (cycle := a_cycle(needs)) and not has_skipped:
        graph.acyclic.update(needs)
    return cycle if record.key in cycle else []


def needs_only_ready_members(record: Record, records: Records) -> bool:
    """Such an instance closes no cycle, unless others may rely on it and it takes up a new member."""
    members = set(record.manifest.members)
    if not members or any(link.target not in members for link in record.manifest.meaning.links):
        return False
    if record.instance.synced_at and not members <= known_to_be_acyclic(record):
        return False
    return all((member := records.get(key)) and member.ready for key in members)


def _has_yet_to_search(record: Record) -> bool:
    """Whether its first pass is still to come, and will find any cycle that it is on."""
    is_new = record.unseen and not record.instance.synced_at and record.leased_until is None
    return is_new and bool(record.manifest.meaning.links) and not record.declared.removal


def taken_in_order(user: Record) -> set[Key]:
    """The targets that it waited for and took up. For an instance's output, it waits only for members."""
    return {key for key, path in user.state.resolved if not (path and key.group == INSTANCE_GROUP)}


def known_to_be_acyclic(user: Record) -> set[Key]:
    """Empty after an unfinished change of its references: a target that it dropped may now need it."""
    taken = taken_in_order(user)
    return taken if taken.issuperset(ordering(user.state.uses)) and not _missed_an_edit(user) else set()


def _missed_an_edit(record: Record) -> bool:
    return record.status.confirmed < record.declared.generation - 1


def _waits_and_will_search(user: Record) -> bool:
    """One that is paused or lacks its provider never gets as far as its references."""
    is_waiting = user.status.reason is Reason.REFERENCE_NOT_READY and not user.unseen
    return is_waiting and _missed_an_edit(user) and not user.declared.removal


def a_cycle(needs: Mapping[Key, Iterable[Key]]) -> list[Key]:
    """One cycle, from its least key back to that key, or nothing."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        ring: list[Key] = error.args[1][:0:-1]
        start = ring.index(min(ring))
        return ring[start:] + ring[: start + 1]
    return []


def explain_cycle(cycle: Iterable[Key]) -> str:
    return f"references form a cycle: {' → '.join(key.label for key in cycle)}"
