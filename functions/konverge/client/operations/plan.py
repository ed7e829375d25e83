"""`Client.plan`: the engine's planner, run here with the caller's credentials."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Unpack

from konverge.client.errors import Error
from konverge.client.files.declarations import Declarations
from konverge.client.files.inputs import Paths, load_valid
from konverge.client.files.placement import Inputs, Location, Placement
from konverge.client.files.upload import UploadSet
from konverge.client.formats import count
from konverge.client.operations.doubts import doubts_of
from konverge.client.operations.fate import foresee, held_removals
from konverge.client.operations.tenancy import check_tenant
from konverge.client.progress import Listener
from konverge.client.remote import Connection, Remote
from konverge.client.scope import plain_state, visible_state
from konverge.client.status.blockers import undeclared
from konverge.lifecycle.inventory import as_cleared
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.plan.changes import FAILURES, REMOVALS, UNFORESEEN, Action, PlannedChange, digest_of
from konverge.removals.scope import left_out
from konverge.store.state import Snapshot

if TYPE_CHECKING:
    from konverge.plan.planner import Planner

GRANT = "`plan` needs the planner's grant, with -n if it is a tenant's. See docs/plan.md."
# A summary says "2 to create" of any other action.
_COUNTED_AS = {Action.CONFLICT: "in conflict", Action.ERROR: "in error", Action.NONE: "unchanged"}
_WRITES = (Action.CREATE, Action.ADOPT, Action.UPDATE, Action.REPLACE)


@dataclass(frozen=True)
class Plan:
    owner: str
    planned_changes: list[PlannedChange]
    needs_prune: bool
    paused: bool
    """Whether the whole deployment is paused."""
    foreign_sources: Sequence[str] = ()
    """Those that `apply` would refuse as maybe another repository's. It is no error, so a fork can plan."""

    @cached_property
    def changes(self) -> list[PlannedChange]:
        """Causes come before what follows them, and what needs attention comes last."""
        order = list(Action)
        changing = (each for each in self.planned_changes if each.action is not Action.NONE)
        return sorted(
            changing, key=lambda f: (f.action in UNFORESEEN, bool(f.because), order.index(f.action))
        )

    @property
    def remarks(self) -> list[PlannedChange]:
        return [each for each in self.planned_changes if each.action is Action.NONE and each.notes]

    @property
    def failures(self) -> list[PlannedChange]:
        return [each for each in self.changes if each.action in FAILURES]

    @property
    def approvable(self) -> list[PlannedChange]:
        """The replacements, data losses and held removals, which `apply` can approve once they are shown."""
        return [each for each in self.changes if each.approval and _is_approvable(each)]

    @property
    def writes(self) -> list[PlannedChange]:
        """The changes that make or edit something in AWS, but for those that only follow another."""
        writing = {each.key: each for each in self.changes if each.action in _WRITES}
        return [each for each in writing.values() if each.drift or writing.keys().isdisjoint(each.because)]

    def raise_for_failures(self, consequence: str = "") -> None:
        if failures := self.failures:
            details = (f"{it.key.label}: {it.notes[-1]}" if consequence else it.key.label for it in failures)
            message = f"{count(len(failures), 'resource')} cannot be planned or applied{consequence}"
            raise Error(message, GRANT if any(each.denied for each in failures) else "", details)

    @property
    def counts(self) -> Counter[Action]:
        return Counter(each.action for each in self.planned_changes)

    @cached_property
    def digest(self) -> str | None:
        return digest_of(self.owner, self.planned_changes)

    @property
    def summary(self) -> str:
        counts = self.counts
        if not self.changes:
            return f"No changes. {count(counts[Action.NONE], 'resource')} checked against AWS."
        parts = (f"{counts[each]} {_COUNTED_AS.get(each, f'to {each}')}" for each in Action if counts[each])
        return f"Plan: {', '.join(parts)}."


def _is_approvable(planned: PlannedChange) -> bool:
    if planned.action in (Action.UPDATE, Action.ADOPT):
        return planned.loses_data
    return planned.action in REMOVALS or planned.action is Action.REPLACE


def plan(client: Connection, paths: Paths, *, prune: bool = False, **location: Unpack[Location]) -> Plan:
    """What `apply` would do. It writes nothing, to the deployment or to AWS."""
    placement = Placement(**location)
    inputs = load_valid(paths, placement.tenant, client.listener)
    with client.connect(if_denied=GRANT) as remote:
        return plan_inputs(remote, inputs, placement, prune, client.listener)


def plan_inputs(
    remote: Remote,
    inputs: Inputs,
    placement: Placement,
    prune: bool,
    listener: Listener,
    state: Snapshot | None = None,
) -> Plan:
    now, state = Declarations(remote, placement.tenant), state or plain_state(remote, placement.tenant)
    fetch = partial(_among, state.records) if state else remote.store.records
    uploads = UploadSet(inputs, placement, now, fetch)
    listener.problems(uploads.problems)
    state = state or visible_state(remote, uploads)
    planned = plan_uploads(remote, uploads, state, prune, placement.coverage(inputs, now.versions))
    if planned.failures:
        try:
            check_tenant(remote, (m for u in uploads.uploads for m in u.manifests.values()), now)
        except Error as refusal:
            listener.warning(refusal.advice)
    return planned


def _among(records: Mapping[Key, Record], keys: list[Key]) -> dict[Key, Record]:
    return {key: records[key] for key in keys if key in records}


@contextmanager
def planning(remote: Remote, now: Declarations, state: Snapshot) -> Iterator["Planner"]:
    # Imported here because the engine would slow every other method down.
    from konverge.plan.planner import Planner
    from konverge.runtime.deployment import logger

    invalid = {name for name, source in now.ingested.items() if not source.valid}
    # A version that is valid and not ingested yet is about to end its source's holds.
    blocking = (
        None if now.tenant else [it for it in now.ingested.values() if it.blocks and it.name not in now.fresh]
    )
    unread, ledger = left_out(now.ingested.values(), state.records), remote.store.visible_ledger
    # The engine logs to stdout, as a Lambda should.
    handler = logger.registered_handler
    stream, handler.stream = handler.stream, sys.stderr  # type: ignore[attr-defined]
    try:
        yield Planner(remote.engine(), state.records, state.controls, invalid, blocking, ledger, unread)
    finally:
        handler.stream = stream  # type: ignore[attr-defined]


def plan_uploads(
    remote: Remote,
    uploads: UploadSet,
    state: Snapshot,
    prune: bool,
    covers: Callable[[str], bool] | None = None,
) -> Plan:
    """`covers` tells the sources whose earlier removals belong in the plan."""
    with planning(remote, uploads.now, state) as planner:
        doubts = doubts_of(remote, uploads)
        by_key = {each.key: each for each in planner.plan(uploads.by_source, uploads.bystanders, doubts)}
        by_key |= _held_earlier(remote, uploads, planner, by_key, covers or uploads.by_source.__contains__)
    planned_changes = [by_key[key] for key in sorted(by_key)]
    for user, target in dangling_references(uploads):
        # The user keeps the value that it has, so the planner sees nothing wrong with it.
        record = state.records.get(target)
        is_dropped = target in uploads.dropped or (
            record and record.declared.removal and target not in by_key
        )
        if is_dropped and user in by_key and by_key[user].action not in FAILURES:
            why = f"{target.label} is no longer declared; declare it again, or remove the reference"
            by_key[user].becomes(Action.ERROR, why)
    for each in planned_changes if uploads.now.tenant else ():
        disturbs = each.action in REMOVALS or each.action is Action.REPLACE
        if disturbs and any(user.namespace != uploads.now.tenant for user in remote.store.users(each.key)):
            each.notes.append("Another namespace uses it. This plan cannot see what that means for either")
    needs_prune = bool(uploads.dropped.keys() - uploads.renamed) and not prune
    paused = bool(state.controls.pause_at(time.time()))
    foreign = uploads.repositories.off_limits(uploads.edited_sources())
    return Plan(remote.settings.owner, planned_changes, needs_prune, paused, foreign)


def dangling_references(uploads: UploadSet) -> Iterator[tuple[Key, Key]]:
    """Each uploaded resource that refers to something that no source will declare, with that target."""

    def is_declared(key: Key) -> bool:
        sources = uploads.now.sources_of(key)
        return key in uploads.homes or any(source != uploads.dropped.get(key) for source in sources)

    for source, manifests in uploads.by_source.items():
        for key, manifest in manifests.items():
            yield from ((key, target) for target in undeclared(Record.of(manifest, source), is_declared))


def _held_earlier(
    remote: Remote,
    uploads: UploadSet,
    planner: "Planner",
    planned: Mapping[Key, PlannedChange],
    covers: Callable[[str], bool],
) -> dict[Key, PlannedChange]:
    """The removals that earlier applies left waiting for approval, as they would go once approved."""
    records, moved = planner.records, {it.identifier for it in planned.values() if it.action is Action.MOVE}
    earlier = {
        key
        for key, record in records.items()
        if record.declared.removal
        and covers(record.declared.current.source)
        and (key not in planned or planned[key].action is Action.WAIT)
        and record.instance.identifier not in moved
    }
    holds = held_removals(foresee(remote, uploads, records), covers) if earlier else {}
    cleared = as_cleared(records, earlier & holds.keys())
    found = replace(planner, records={**records, **cleared}).as_they_stand(list(cleared)) if cleared else []
    for each in found:
        each.approval = holds[each.key]
        each.notes.append("It was dropped earlier. Declare it again to keep it")
    return {each.key: each for each in found}
