"""Following an apply to its end."""

from collections import defaultdict
from collections.abc import Mapping

from konverge.client.files.upload import UploadSet
from konverge.client.grants import GrantedStore
from konverge.client.progress import Row
from konverge.client.status import blockers
from konverge.client.status.blockers import is_paused, is_stuck, with_dependencies
from konverge.kinds.registry import kind_of
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.state import Reason
from konverge.references.graph import is_on, ordering


class Rollout:
    def __init__(self, store: GrantedStore, uploads: UploadSet, woken: set[Key]) -> None:
        """`woken` are those that the apply acts on with no new manifest. Some may be in other sources."""
        self._store, self._uploads, self._changed = store, uploads, uploads.changed() | woken
        self._rows = dict.fromkeys((*uploads.homes, *sorted(woken)), Row("Queued"))
        self._seen: dict[Key, Record] = {}

    def look(self) -> dict[Key, Row]:
        """Rows for the applied resources, and for anything stuck that one of them waits for."""
        unfinished = [key for key, row in self._rows.items() if not row.done]
        records, causes = with_dependencies(self._store, unfinished), {}
        paused = blockers.blocked_by(filter(is_paused, records.values()), records)
        for key in unfinished:
            self._rows[key] = self._row(key, records, paused.get(key))
        for key, waiting in blockers.awaited_by(unfinished, records).items():
            if key not in self._rows and is_stuck(records[key]) and not self._outdated(records[key], records):
                causes[key] = blockers.as_cause(records[key], waiting)
        self._seen |= records
        self._hold_back_users([key for key in unfinished if key in records])
        return self._rows | causes

    def _hold_back_users(self, keys: list[Key]) -> None:
        """Marks a Ready resource as Queued while it still uses the old version of a changed dependency."""
        users = defaultdict(list)
        behind: list[tuple[Key, Key]] = []
        for key in keys:
            record = self._seen[key]
            for used in ordering(record.state.uses) if record.ready else ():
                users[used].append(key)
                if used in self._rows and not self._has_taken_up(record, used):
                    behind.append((key, used))
        for key, used in behind:
            if self._rows[key].done:
                self._rows[key] = Row("Queued", f"Waiting for {used.label}")
                behind += [(user, key) for user in users[key]]

    def _has_taken_up(self, record: Record, used: Key) -> bool:
        if not self._rows[used].done:
            return False
        target = self._seen[used]
        kind = kind_of(target)
        return not target.ready or is_on(record, target, but_for=kind.traits.volatile_outputs if kind else ())

    def _row(self, key: Key, records: Mapping[Key, Record], paused: Record | None) -> Row:
        record, before = records.get(key), self._uploads.records.get(key)
        home = self._uploads.homes.get(key) or (record and record.declared.current.source)
        if not home:
            return Row(Reason.CONFLICT, "Someone has removed it")
        if record is None or home not in record.declared.sources or record.declared.removal:
            return Row(Reason.CONFLICT, f"Someone has changed {home}, which no longer declares it")
        if (holder := record.declared.current.source) != home and not record.declared.released:
            if before and before.declared.current.source == holder:
                return Row("Queued", f"Waiting for {holder} to let go")
            return Row(Reason.CONFLICT, f"{holder} declared it first, and keeps it. Remove one of the two")
        if record.ready and record.unseen:
            # A request or a new label leaves it Ready, on the word of an earlier pass.
            return Row("Queued")
        if is_stuck(record) and self._outdated(record, records):
            return Row("Queued", "To be tried again after what it uses has changed")
        return blockers.outcome_behind(record, paused)

    def _outdated(self, stuck: Record, records: Mapping[Key, Record]) -> bool:
        """Whether this apply changed something that the stuck record uses, and it has not been retried."""
        return any(
            not used.usable or _usable_since(used) > stuck.state.schedule.checked_at
            for key in stuck.state.uses.keys() & self._changed
            if (used := records.get(key)) and not is_stuck(used) and stuck.key not in used.state.uses
        )


def _usable_since(record: Record) -> float:
    """A replacement serves from when it is confirmed, which is before it is Ready."""
    state = record.state
    return max(
        record.declared.current.at, state.status.since, (state.serving and state.instance.synced_at) or 0
    )
