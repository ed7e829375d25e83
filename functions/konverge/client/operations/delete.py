"""`Client.delete`: what it would remove, the reasons to refuse, and the removal. Every check comes first."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Unpack

from konverge.aws.errors import ignoring
from konverge.client.errors import Confirm, Error, leaving_behind, require
from konverge.client.files.declarations import Declarations
from konverge.client.files.editing import without
from konverge.client.files.inputs import Paths, as_words, load_valid
from konverge.client.files.placement import Inputs, Location, Placement
from konverge.client.files.repositories import Repositories
from konverge.client.grants import DENIED
from konverge.client.operations.fate import as_removed, deleted_from_under, has_a_pause, in_words
from konverge.client.operations.requests import approve
from konverge.client.progress import GONE, Listener, Row, row_of
from konverge.client.query import Query, as_query, key_of, not_found
from konverge.client.remote import Connection, Remote, in_parallel
from konverge.client.scope import plain_state, state_around
from konverge.client.spelling import names_a_kind
from konverge.client.status.blockers import is_paused
from konverge.client.status.waiting import Patience, await_ingest, follow
from konverge.kinds.registry import kind_of
from konverge.lifecycle.fate import Fate, destroys, fate
from konverge.model.data import grouped
from konverge.model.layout import NAMESPACES, WRITTEN_BY_APPLY, tenant_of
from konverge.model.manifest import CLUSTER, DELETION_POLICY, Key
from konverge.model.marks import Edge
from konverge.model.provider import Route
from konverge.model.record import Record
from konverge.model.text import some
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.store.bucket import Content

_Survey = tuple[Declarations, dict[Key, Record]]


@dataclass
class Deletion:
    now: Declarations
    records: Mapping[Key, Record]
    """Every record that could refer to the targets."""
    targets: dict[Key, str]
    """Each key to delete, with the source that declares it or last declared it."""

    def __post_init__(self) -> None:
        """Adds the parts of each target, such as a queue's policy, to the targets."""
        for source in set(self.targets.values()):
            for key in self.now.keys_in(source):
                manifest = self.now.manifest(source, key, self.records)
                if manifest and manifest.meaning.owner in self.targets:
                    self.targets.setdefault(key, source)

    @cached_property
    def going(self) -> dict[Key, Record]:
        """The targets' records as they will be once removed, with the latest manifest of each."""
        return {
            key: as_removed(manifest, self.records.get(key))
            for key, source in self.targets.items()
            if (manifest := self.now.manifest(source, key, self.records))
        }

    def lookup(self, key: Key) -> Record | None:
        """A record as it will be once the targets are dropped."""
        return self.going.get(key) or self.records.get(key)


def check(remote: Remote, deletion: Deletion) -> None:
    _refuse_what_others_declare(deletion)
    _refuse_a_part_alone(deletion)
    _refuse_what_is_paused(deletion)
    _refuse_what_is_in_use(remote, deletion)
    _refuse_what_the_abandoned_use(deletion)


def _refuse_what_others_declare(deletion: Deletion) -> None:
    details = []
    for key, own in deletion.targets.items():
        sources = deletion.now.sources_of(key) or [deletion.records[key].declared.current.source]
        if others := [source for source in sources if source != own]:
            link = "as well as" if own in sources else "not by"
            details.append(f"{key.label} is declared by {some(others)}, {link} {own}")
    if details:
        raise Error(
            "another source declares what would be deleted, so nothing was changed",
            "Remove it there first, or give the --project and --prefix that it was applied with.",
            details,
        )


def _refuse_a_part_alone(deletion: Deletion) -> None:
    for key, record in deletion.going.items():
        owner = record.manifest.meaning.owner
        if owner and owner not in deletion.targets and deletion.now.sources_of(key):
            raise Error(
                f"{key.label} is part of {owner.label}, so nothing was changed",
                "Take it out of that manifest, and run `konverge apply --prune`.",
            )


def _refuse_what_is_paused(deletion: Deletion) -> None:
    """An approval would outlast the pause, and delete the resource whenever the pause ended."""
    if paused := [key.label for key, record in deletion.going.items() if has_a_pause(record)]:
        raise Error(
            "konverge does nothing to a paused resource, so nothing was changed",
            "Run `konverge resume`, or apply it without the annotation that pauses it. Then delete it.",
            (f"{label} is paused" for label in paused),
        )


def _refuse_what_the_abandoned_use(deletion: Deletion) -> None:
    """The deployment protects what an abandoned resource uses only until it forgets that resource."""
    leaving = (
        record for key, record in deletion.records.items() if record.leaving and key not in deletion.going
    )
    if held := deleted_from_under(deletion.going, deletion.lookup, leaving):
        raise Error(
            "what is abandoned would lose something that it uses, so nothing was changed",
            f"Apply these with the annotation `{DELETION_POLICY}: abandon` too. "
            "To delete them all the same, delete the abandoned one first, by name.",
            (f"{key.label} is held: {user.label} stays in AWS, and uses it" for key, user in held.items()),
        )


def _refuse_what_is_in_use(remote: Remote, deletion: Deletion) -> None:
    users = defaultdict(set)
    for user, used in _edges(remote, deletion):
        if used in deletion.targets and user not in deletion.targets:
            # A tenant is not told the names of another namespace's resources.
            is_hidden = deletion.now.tenant not in (None, user.namespace)
            users[used].add("another namespace" if is_hidden else user.label)
    if users:
        raise Error(
            "something still refers to what would be deleted, so nothing was changed",
            "Delete those first, or point them elsewhere.",
            (f"{key.label} is used by {some(sorted(labels))}" for key, labels in users.items()),
        )


def _edges(remote: Remote, deletion: Deletion) -> Iterator[tuple[Key, Key]]:
    fresh = [Record.of(m, name) for name, manifests in deletion.now.fresh.items() for m in manifests.values()]
    records = [r for r in deletion.records.values() if not r.leaving or is_paused(r)] + fresh
    graph = Graph(Records({record.key: record for record in records}), kind_of, Route("", ""))
    for record in records:
        uses = record.state.uses | graph.named_by(graph.records.known[record.key])
        yield from ((record.key, used) for used, edge in uses.items() if edge is not Edge.OUTLIVES)
    # A tenant's survey misses other namespaces, whose edges are all that it may read of them.
    unseen = list(deletion.targets) if deletion.now.tenant else []
    for key, users in zip(unseen, in_parallel(remote.store.users, unseen), strict=True):
        yield from ((user, key) for user in users if user not in deletion.records)


@dataclass(frozen=True)
class Edit:
    source: str
    origin: str
    old: Content
    new: bytes | None


@dataclass(frozen=True)
class Deleted:
    fates: dict[Key, str]
    """What happens to each resource in AWS, in words. It is empty if none of them existed."""
    still_in_files: bool = False
    """Whether a resource was cut out of an uploaded file, whose local copy still declares it."""


def delete(
    client: Connection,
    what: Paths | Query,
    *,
    confirm: Confirm[dict[Key, str]],
    wait: bool = False,
    **location: Unpack[Location],
) -> Deleted:
    """Deletes `Kind/name`, what a `Query` chooses, or what some paths declare, with no grace period.

    `confirm` is shown each resource's fate.
    """
    placement, listener = Placement(**location), client.listener
    subject = _subject(what, placement.tenant, listener)
    with client.connect() as remote:
        if isinstance(subject, Query):
            deletion = _by_query(remote, subject)
        elif isinstance(subject, Key):
            deletion = _by_key(remote, subject)
        else:
            deletion = _by_files(remote, subject, placement)
        if not deletion.targets:
            return Deleted({})
        check(remote, deletion)
        edits, repositories = _edits(deletion), Repositories(placement, deletion.now)
        repositories.check(edit.source for edit in edits)
        fates = {key: in_words(record, deletion.lookup) for key, record in deletion.going.items()}
        require(confirm, fates)
        patience = Patience(client.timeout)
        records = _remove(remote, deletion, edits, repositories, patience)
        if wait:
            with leaving_behind("The deletion goes on."):
                follow(lambda: _look(remote, deletion, records), patience, listener)
    return Deleted(fates, not isinstance(subject, Inputs) and bool(edits))


def _subject(what: Paths | Query, namespace: str | None, listener: Listener) -> Key | Query | Inputs:
    if not isinstance(what, Query):
        words = as_words(what)
        return (
            key_of(words, namespace) if _names_a_resource(words) else load_valid(words, namespace, listener)
        )
    query = as_query(what, namespace)
    if not (query.is_filtered or query.key or (query.namespace and not query.everywhere)):
        raise Error(
            "this chooses too much to delete", "Name a namespace with -n, or a label, source or instance."
        )
    return query.key if query.key and not query.is_filtered else query


def _by_query(remote: Remote, query: Query) -> Deletion:
    namespaces = [CLUSTER] if query.spans_namespaces else query.namespaces
    now, records = _widest_survey(remote, None if query.spans_namespaces else namespaces[0], namespaces)
    # The table may not have caught up with the bucket yet.
    latest = records | {
        key: Record.of(manifest, source)
        for source, manifests in now.fresh.items()
        for key, manifest in manifests.items()
        if key not in records
        or records[key].declared.current.source not in set(now.sources_of(key)) - {source}
    }
    inside = {
        key: r for key, r in latest.items() if query.spans_namespaces or key.namespace in query.namespaces
    }
    return Deletion(now, records, {r.key: r.declared.current.source for r in query.among(inside)})


def _names_a_resource(words: Sequence[str]) -> bool:
    if len(words) == 1:
        return names_a_kind(words[0].partition("/")[0]) and not Path(words[0]).exists()
    return len(words) == 2 and names_a_kind(words[0])


def _by_key(remote: Remote, key: Key) -> Deletion:
    record = remote.store.records([key]).get(key)
    holder = record.declared.current.source if record else ""
    now, records = (_survey if holder.startswith(NAMESPACES) else _widest_survey)(
        remote, key.namespace, [key.namespace]
    )
    sources = now.sources_of(key)
    if not sources and key not in records:
        raise not_found(key)
    return Deletion(now, records, {key: sources[0] if sources and holder not in sources else holder})


def _by_files(remote: Remote, inputs: Inputs, placement: Placement) -> Deletion:
    now, records = _survey(
        remote, placement.tenant, {it.manifest.key.namespace for it in inputs.parsed.documents}
    )
    sources = {file.name: source for source, file in placement.place(inputs, now.versions).items()}
    declared = {document.manifest.key: sources[document.file] for document in inputs.parsed.documents}
    targets = {key: source for key, source in declared.items() if key in records or now.sources_of(key)}
    return Deletion(now, records, targets)


def _widest_survey(remote: Remote, tenant: str | None, namespaces: Collection[str]) -> _Survey:
    """A tenant may survey only its own namespace."""
    with ignoring(*DENIED if tenant else ()):
        return _survey(remote, None, namespaces)
    return _survey(remote, tenant, namespaces)


def _survey(remote: Remote, tenant: str | None, namespaces: Collection[str]) -> _Survey:
    now = Declarations(remote, tenant)
    if tenant:
        return now, now.tenant_records
    # What is cluster-scoped can be used from anywhere.
    state = remote.store.snapshot() if CLUSTER in namespaces else plain_state(remote, None)
    return now, (state or state_around(remote, now, (), namespaces)).records


def _edits(deletion: Deletion) -> list[Edit]:
    now = deletion.now
    keys = grouped((source, key) for key, source in deletion.targets.items() if source in now.sources_of(key))

    def edit(source: str) -> Edit:
        labels = some(sorted(key.label for key in keys[source]))
        if now.tenant and tenant_of(source) != now.tenant:
            raise Error(
                f"{source} is outside {NAMESPACES}{now.tenant}/, so nothing was changed",
                f"Ask an admin to take {labels} out of it.",
            )
        if not (origin := now.origin(source)):
            raise Error(
                f"{source} was not written by `konverge apply`, so nothing was changed",
                f"Take {labels} out of it where it is kept.",
            )
        old = now.content(source)
        return Edit(source, origin, old, without(source, old.data, keys[source]))

    return in_parallel(edit, keys)


def _remove(
    remote: Remote, deletion: Deletion, edits: Sequence[Edit], repositories: Repositories, patience: Patience
) -> dict[Key, Record]:
    """Returns the records that are now on their way out."""

    def swap(edit: Edit) -> tuple[str, str | None]:
        metadata = {WRITTEN_BY_APPLY: edit.origin} | repositories.metadata_for(edit.source)
        return edit.source, remote.bucket.swap(edit.source, edit.old, edit.new, Metadata=metadata)

    now = deletion.now
    # A version that was never read may be the one that says "abandon".
    unread = {edit.source: edit.old.version for edit in edits if edit.source in now.fresh}
    await_ingest(remote, unread, now.ingested, patience)
    with leaving_behind("What is no longer declared goes after the grace period, or on `konverge approve`."):
        versions = {source: now.versions.get(source) for source in deletion.targets.values()}
        versions |= in_parallel(swap, edits)
        await_ingest(remote, _not_yet_shown(deletion, versions), now.ingested, patience)
        records = remote.store.records(deletion.targets)
        if kept := [key.label for key, record in records.items() if not _is_removed(record, deletion)]:
            raise Error("these were declared again meanwhile, so nothing was approved", details=kept)
        _refuse_what_changed(deletion, records)
        refused = approve(remote, (record for record in records.values() if not record.leaving), patience)
        # One that is gone already needed no approval.
        if refusals := [f"{key.label}: {refused[key]}" for key in remote.store.records(refused)]:
            raise Error("the deployment refused to go ahead", details=refusals)
    return records


def _refuse_what_changed(deletion: Deletion, records: Mapping[Key, Record]) -> None:
    """While the question was open, someone may have paused a target, or edited a member's blueprint."""
    lookup, details = {**deletion.records, **records}.get, []
    for key, record in records.items():
        shown = deletion.going.get(key)
        if record.leaving or not shown:
            continue
        if has_a_pause(record):
            details.append(f"{key.label} is paused")
        elif destroys(record, lookup) and fate(shown, deletion.lookup) is not Fate.DELETED:
            details.append(f"{key.label} would now be {in_words(record, lookup)}")
    if details:
        raise Error("these changed after they were listed, so nothing was approved", details=details)


def _not_yet_shown(deletion: Deletion, versions: Mapping[str, str | None]) -> dict[str, str | None]:
    """The versions to wait for: those of the sources whose targets were not yet marked as removed."""
    return {
        source: versions[source]
        for key, source in deletion.targets.items()
        if deletion.now.sources_of(key) or not deletion.records[key].declared.removal
    }


def _is_removed(record: Record, deletion: Deletion) -> bool:
    before = deletion.records.get(record.key, record)
    return record.declared.removal is not None and record.declared.uid == before.declared.uid


def _look(remote: Remote, deletion: Deletion, leaving: dict[Key, Record]) -> dict[Key, Row]:
    """Drops from `leaving` what is gone, so that it is not read again."""
    rows, found = dict.fromkeys(deletion.targets, GONE), remote.store.records(leaving)
    for key in leaving.keys() - found.keys():
        del leaving[key]
    for key, record in found.items():
        if not _is_removed(record, deletion):
            raise Error(f"{key.label} has been declared again, by {record.declared.current.source}")
        rows[key] = row_of(record)
    return rows
