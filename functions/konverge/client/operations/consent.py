"""Approving, during an apply, the changes that a reviewed plan showed, and no others."""

from collections.abc import Callable, Collection, Mapping, Sequence

from botocore.exceptions import ClientError

from konverge.aws.errors import code_of
from konverge.client.errors import Confirm, Error, require
from konverge.client.files.upload import UploadSet
from konverge.client.grants import DENIED
from konverge.client.operations import requests
from konverge.client.operations.approve import unneeded
from konverge.client.operations.plan import Plan, plan_uploads, planning
from konverge.client.progress import GONE, Row, Rows
from konverge.client.remote import Remote, in_parallel
from konverge.client.scope import visible_state
from konverge.client.status.blockers import outcome
from konverge.client.status.waiting import Patience
from konverge.lifecycle.status.conditions import standing
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.state import Reason
from konverge.model.unknown import holds_unknown
from konverge.plan.changes import REMOVALS, UNFORESEEN, Action, FieldChange, PlannedChange
from konverge.references.graph import ordering


def review(
    remote: Remote,
    uploads: UploadSet,
    covers: Callable[[str], bool],
    digest: str | None,
    approve: Confirm[Plan],
) -> "Consent":
    """Plans the apply. Raises unless the plan has the `digest`, if one is given, and `approve` accepts it."""
    state = visible_state(remote, uploads)
    plan = plan_uploads(remote, uploads, state, prune=True, covers=covers)
    if digest is not None and plan.digest != digest:
        unforeseen = (each for each in plan.changes if each.action in UNFORESEEN)
        raise Error(
            "this is no longer the plan that was reviewed, so nothing was uploaded",
            "The manifests, the options or AWS differ. Run `konverge plan`, and review that.",
            [plan.summary, *(f"{each.key.label}: {each.notes[-1]}" for each in unforeseen)],
        )
    if not approve:
        return Consent(remote, uploads, plan, [f for f in plan.approvable if f.action is Action.REPLACE])
    plan.raise_for_failures(", so nothing was uploaded")
    if plan.changes:
        require(approve, plan)
    return Consent(remote, uploads, plan, plan.approvable)


class Consent:
    def __init__(
        self, remote: Remote, uploads: UploadSet, plan: Plan, granted: Sequence[PlannedChange]
    ) -> None:
        self._remote, self._uploads, self.plan = remote, uploads, plan
        self._shown = {each.key: each for each in plan.changes}
        self.granted = [each.key for each in granted]
        self.approved: list[Key] = []
        self._removals = {each.key for each in granted if each.action in REMOVALS}
        self._unapproved = set(self.granted)
        """Each change is approved once at most."""

    def approving(self, look: Callable[[], Rows], patience: Patience) -> Callable[[], Rows]:
        """Wraps `look` to approve each change in turn, and to add rows for those that it leaves out."""

        def look_and_approve() -> Rows:
            rows, records = dict(look()), self._remote.store.records(self._shown)
            rows |= self._approve_edits(rows, records, patience)
            return rows | self._approve_removals(records, patience)

        return look_and_approve if self.granted else look

    def _approve_edits(self, rows: Rows, records: Mapping[Key, Record], patience: Patience) -> dict[Key, Row]:
        """For replacements, and updates that lose data."""
        present = [records[key] for key in self.granted if key in records and key not in self._removals]
        idle = {r.key for r in present if r.key in self._unapproved and (r.ready or standing(r).approval)}
        due = [key for key in sorted(idle) if not records[key].state.operation and self._is_due(key, records)]
        approved = self._send(self._asking_as_shown(due), patience)
        updated = {}
        for record in present:
            if record.key in approved or (record.key in idle and record.key in self._unapproved):
                updated[record.key] = Row("Approved" if record.key in approved else "Queued")
            elif record.key not in rows or rows[record.key].done:
                updated[record.key] = outcome(record, records)
        return updated

    def _is_due(self, key: Key, records: Mapping[Key, Record]) -> bool:
        """Whether the resources that it follows are in place. Any sooner, it would be replaced twice."""
        first = set(self._shown[key].because) & set(ordering(records[key].state.uses)) & records.keys()
        return all(
            each not in self._unapproved and records[each].usable and self._is_due(each, records)
            for each in first
        )

    def _asking_as_shown(self, keys: Sequence[Key]) -> list[Record]:
        """An approval names the values that it is for, and some were unknown. So each is planned afresh."""
        if not keys:
            return []
        state = visible_state(self._remote, self._uploads)
        records, asking = state.records, []
        with planning(self._remote, self._uploads.now, state) as planner:
            for actual in planner.as_they_stand([key for key in keys if key in records]):
                record = records[actual.key]
                if record.state.operation:
                    # The harmless part of the edit is being written, so the rest cannot be planned yet.
                    continue
                if not _was_shown(actual, self._shown[actual.key]):
                    self._unapproved.discard(actual.key)
                elif (asked := standing(record).approval) and asked.id == actual.approval_id:
                    asking.append(record)
        return asking

    def _approve_removals(self, records: Mapping[Key, Record], patience: Patience) -> dict[Key, Row]:
        going = {
            key
            for key, shown in self._shown.items()
            if shown.action in REMOVALS and key in records and _is_same_removal(records[key], shown)
        }
        asking = {key for key in going & self._unapproved if not records[key].leaving}
        free = self._unneeded(going, records) & asking if asking else set()
        just_approved = self._send([records[key] for key in sorted(free)], patience)
        rows = dict.fromkeys(just_approved, Row("Approved"))
        for key in sorted(self._removals.intersection(self.approved) - just_approved):
            rows[key] = outcome(records[key], records) if key in records else GONE
        return rows

    def _unneeded(self, going: Collection[Key], records: Mapping[Key, Record]) -> set[Key]:
        """The removals that nothing needs. If approved, any other could go much later, unreviewed."""
        store, keys = self._remote.store, list(going)
        edges = dict(zip(keys, in_parallel(store.users, keys), strict=True))
        known = {
            **store.visible({user for each in edges.values() for user in each} - records.keys()),
            **records,
        }
        users = {key: [known[user] for user in each if user in known] for key, each in edges.items()}
        return unneeded({key for key in going if not any(map(store.hides, edges[key]))}, users)

    def _send(self, asking: Sequence[Record], patience: Patience) -> set[Key]:
        try:
            refused = requests.approve(self._remote, asking, patience)
        except ClientError as error:
            if code_of(error) not in DENIED:
                raise
            raise Error(
                "your credentials may not approve, so these changes are waiting",
                "Someone who may can run `konverge approve`.",
                (f"{key.label}: {Reason.APPROVAL_REQUIRED}" for key in sorted(self._unapproved)),
            ) from None
        approved = [record.key for record in asking if record.key not in refused]
        self._unapproved.difference_update(approved)
        self.approved += approved
        return set(approved)


def _is_same_removal(record: Record, shown: PlannedChange) -> bool:
    """Whether it is still dropped, with the same manifest and the same AWS resource."""
    same_resource = record.instance.identifier in (None, shown.identifier)
    return bool(record.declared.removal) and record.manifest == shown.declaration.manifest and same_resource


def _was_shown(actual: PlannedChange, shown: PlannedChange) -> bool:
    replaces = actual.action is Action.REPLACE
    asked_about = [
        change for change in actual.fields if (change.forces if replaces else not change.unchanged)
    ]
    return _essence(actual) == _essence(shown) and all(
        any(_covers(each, change) for each in shown.fields) for change in asked_about
    )


def _essence(f: PlannedChange) -> object:
    # The harmless part of an adoption goes first, and what is left of it is an update.
    action = Action.UPDATE if f.action is Action.ADOPT else f.action
    return action, f.approval, f.loses_data, f.identifier, f.succession, f.declaration.manifest


def _covers(shown: FieldChange, actual: FieldChange) -> bool:
    """A list may come out in another order once its values are known, so those go by the list's own path."""
    if holds_unknown(shown.after):
        same_field = shown.path.partition("[")[0] == actual.path.partition("[")[0]
        return same_field and bool(shown.forces or not actual.forces)
    return shown == actual
