"""What removing a declaration does in AWS, in the words that a user confirms."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from konverge.aws.errors import ignoring
from konverge.client.files.upload import UploadSet
from konverge.client.grants import DENIED, GrantedStore
from konverge.client.operations.doubts import doubts_of
from konverge.client.remote import Remote
from konverge.client.scope import visible_state
from konverge.kinds.registry import kind_of
from konverge.lifecycle.fate import Fate, Lookup, destroys, fate, holder_key, leaves_behind, with_its_data
from konverge.lifecycle.inventory import Verdict, after_uploads
from konverge.model.manifest import Key, Manifest
from konverge.model.marks import Edge
from konverge.model.record import Record, Removal
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.removals.guards import Review
from konverge.removals.scope import left_out


def as_removed(manifest: Manifest, record: Record | None) -> Record:
    """The record as if this manifest were ingested and then dropped. Its state says what was adopted."""
    new = Record.of(manifest)
    new.declared.removal = Removal(at=0, due=0)
    if record:
        new.declared.pause = record.declared.pause
    return replace(new, state=record.state) if record else new


def with_holders(store: GrantedStore, records: Collection[Record]) -> dict[Key, Record]:
    """These records and those that they are parts of, which share in deciding their fate."""
    known = {record.key: record for record in records}
    return store.visible(set(filter(None, map(holder_key, records))) - known.keys()) | known


def has_a_pause(record: Record) -> bool:
    return bool(record.manifest.policy.paused or record.pause_at(time.time()))


def in_words(record: Record, lookup: Lookup) -> str:
    """What happens once its removal goes ahead."""
    if has_a_pause(record):
        return "left as it is, because it is paused"
    if not (kind := kind_of(record)) or (outcome := fate(record, lookup)) is Fate.FORGOTTEN:
        return "forgotten, with no change in AWS"
    if outcome is Fate.ABANDONED:
        return "abandoned, and left in AWS"
    return "deleted from AWS" + with_its_data(kind.traits.stateful, kind.traits.data_unknown)


class Foreseen(NamedTuple):
    """The records after an apply, and what the guards will say of each removal that is not cleared."""

    records: dict[Key, Record]
    verdicts: dict[Key, Verdict]


def outcomes_of_dropping(remote: Remote, uploads: UploadSet) -> dict[Key, str]:
    """What will happen to each declaration that an apply drops, by the engine's own removal guards."""
    records, verdicts = foresee(remote, uploads, visible_records(remote, uploads))
    return {
        key: _outcome(records[key], records.get, verdicts.get(key, Verdict()))
        for key in uploads.dropped
        if key in records
    }


def foresee(remote: Remote, uploads: UploadSet, before: Mapping[Key, Record]) -> Foreseen:
    now = time.time()
    removal = Removal(at=now, due=now + remote.settings.grace_seconds)
    # The table may not have caught up with the bucket yet.
    records, _ = after_uploads(before, uploads.now.fresh, removal, {})
    records, _ = after_uploads(records, uploads.by_source, removal, doubts_of(remote, uploads))
    graph = Graph(Records(records), kind_of, remote.home)
    # An edit may stop using what is dropped with it.
    for key in uploads.changed():
        records[key] = records[key].having(uses=graph.named_by(records[key]))
    return Foreseen(records, verdicts_on(remote, uploads, records))


def verdicts_on(remote: Remote, uploads: UploadSet, records: Mapping[Key, Record]) -> dict[Key, Verdict]:
    """For each removal that is not cleared: its hold, or else the verdict at the end of the grace period."""
    waiting = {key: r.declared.removal for key, r in records.items() if r.declared.removal and not r.leaving}
    if not waiting:
        return {}
    invalid = {
        name for name, source in uploads.now.ingested.items() if not source.valid
    } - uploads.by_source.keys()
    return Review(
        list(records.values()),
        kind_of,
        dict.fromkeys(sorted(invalid), "is invalid"),
        remote.store.visible_ledger(),
        remote.settings.removal_limit,
        max(time.time(), *(removal.due for removal in waiting.values())),
        left_out(uploads.now.ingested.values(), records),
    ).verdicts() | {key: Verdict(removal.hold) for key, removal in waiting.items() if removal.hold}


def held_removals(foreseen: Foreseen, covers: Callable[[str], bool]) -> dict[Key, str]:
    """Why each removal from the covered sources needs approval, now or once its grace period ends."""
    return {
        key: verdict.hold
        for key, verdict in sorted(foreseen.verdicts.items())
        if verdict.hold and covers(foreseen.records[key].declared.current.source)
    }


def deleted_from_under(
    going: Mapping[Key, Record], lookup: Lookup, others: Iterable[Record] = ()
) -> dict[Key, Key]:
    """Each resource that would be deleted while an abandoned one uses it, even indirectly, with its user."""
    staying = [record for record in (*going.values(), *others) if leaves_behind(record, lookup)]
    found: dict[Key, Key] = {}
    for user in staying:
        for key, edge in user.state.uses.items():
            used = going.get(key) if edge is not Edge.OUTLIVES and key not in found else None
            if used and destroys(used, lookup):
                found[key] = user.key
                staying.append(used)
    return found


def visible_records(remote: Remote, uploads: UploadSet) -> dict[Key, Record]:
    if tenant := uploads.now.tenant:
        return remote.store.namespace(tenant)
    with ignoring(*DENIED):
        return visible_state(remote, uploads).records
    return remote.store.records(uploads.records)


def _outcome(record: Record, lookup: Lookup, verdict: Verdict) -> str:
    if to := record.declared.moves_to:
        return f"to be moved to {to.label}, and kept in AWS"
    outcome = f"to be {in_words(record, lookup)}"
    if verdict.hold:
        return f"{outcome}. That waits for approval, because {verdict.hold}"
    if verdict.needed_by:
        return f"{outcome}. That waits until it is not needed by {verdict.needed_by}"
    return outcome
