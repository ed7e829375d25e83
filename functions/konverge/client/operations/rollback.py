"""`Client.rollback`: an apply whose one file is an earlier version of a source."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from konverge.aws.errors import ignoring
from konverge.client.errors import Confirm, Error, require
from konverge.client.files.declarations import Declarations
from konverge.client.files.inputs import InvalidManifests
from konverge.client.files.placement import File, Inputs, Placement
from konverge.client.files.upload import UploadSet
from konverge.client.grants import DENIED
from konverge.client.operations.apply import Applied, apply_uploads
from konverge.client.operations.plan import GRANT, Plan, plan_uploads
from konverge.client.progress import Listener
from konverge.client.provenance import INTERIM, Restored
from konverge.client.remote import Connection, Remote, in_parallel
from konverge.client.scope import visible_state
from konverge.manifests.parse import MAX_SOURCE_BYTES, parse
from konverge.model.history import EDITED, Origin
from konverge.model.layout import INBOX, MANIFESTS, NAMESPACES, is_source, tenant_of
from konverge.model.manifest import INSTANCE_GROUP, Key
from konverge.model.record import Record
from konverge.plan.changes import Action, FieldChange
from konverge.plan.field_changes import of_declaration
from konverge.store.bucket import Overwritten, Stored

_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Version:
    source: str
    version: str
    """The object's ETag, as history shows it."""
    at: float
    is_current: bool
    origin: Origin | None


@dataclass(frozen=True)
class Rollback:
    """What `confirm` is shown."""

    to: Version
    plan: Plan | None
    """None if the caller's grant does not cover a plan."""
    edits: dict[Key, list[FieldChange]]
    """How each manifest that is put back differs from the present one."""
    dropped: list[Key]


def versions(
    client: Connection, source: str, *, namespace: str | None = None, limit: int = 50
) -> list[Version]:
    """A source's latest versions, newest first. `source` is its name, or an end of it that no other has."""
    with client.connect() as remote:
        name, stored = _find(remote, source, namespace)
        return in_parallel(
            lambda each: _version(name, each, remote.bucket.metadata(name, each)), stored[:limit]
        )


def plan_rollback(
    client: Connection,
    source: str,
    *,
    to: str | None = None,
    namespace: str | None = None,
    prune: bool = False,
) -> Plan:
    """What `rollback` would do. It writes nothing."""
    with client.connect(if_denied=GRANT) as remote:
        _, uploads = _prepare(remote, source, to, namespace, client.listener)
        return plan_uploads(remote, uploads, visible_state(remote, uploads), prune)


def rollback(
    client: Connection,
    source: str,
    *,
    to: str | None = None,
    namespace: str | None = None,
    wait: bool = False,
    prune: bool = False,
    confirm: Confirm[Rollback] = True,
    digest: str | None = None,
) -> Applied:
    """Uploads an earlier version again, as `apply` would. `to` is a version or a commit.

    The default is the newest valid version that differs from the current one, or a deleted source's last.
    """
    with client.connect() as remote:
        version, uploads = _prepare(remote, source, to, namespace, client.listener)
        shown = None
        # A rollback that lacks `prune` is refused below, so nobody is asked about it.
        if prune or not uploads.dropped.keys() - uploads.renamed:
            preview = _preview(remote, version, uploads)
            _check_conflicts(preview)
            require(confirm, preview)
            shown = preview.plan
        return apply_uploads(client, remote, uploads, wait=wait, prune=prune, digest=digest, shown=shown)


class _InPlace(Placement):
    """A restored file's name is its source's."""

    def place(self, inputs: Inputs, existing: Collection[str]) -> dict[str, File]:
        return {file.name: file for file in inputs.files}


def _prepare(
    remote: Remote, source: str, to: str | None, namespace: str | None, listener: Listener
) -> tuple[Version, UploadSet]:
    name, stored = _find(remote, source, namespace)
    chosen = _named(remote, name, stored, to) if to is not None else _previous(remote, name, stored)
    inputs = _inputs(name, file := _restored(remote, name, chosen))
    listener.problems(inputs.parsed.problems)
    if not inputs.parsed.valid:
        raise InvalidManifests("that version has errors, so nothing was changed", inputs.parsed.problems)
    now = Declarations(remote, tenant := tenant_of(name))
    if now.versions.get(name) != next((each.etag for each in stored if each.is_current), None):
        raise Overwritten(name)
    uploads = UploadSet(inputs, _InPlace(namespace=tenant), now, remote.store.records)
    _check_renames(uploads)
    return _version(name, chosen, file.metadata), uploads


def _find(remote: Remote, source: str, namespace: str | None) -> tuple[str, list[Stored]]:
    if source.startswith(INBOX):
        raise Error("the inbox keeps no earlier versions", "Put the item that you want again.")
    placement, source = Placement(namespace=namespace), source.removeprefix("./")
    # A whole name spares listing every version in the bucket.
    prefixes = (placement.prefix,) if namespace else (MANIFESTS, NAMESPACES)
    if source.startswith(prefixes) and (stored := remote.bucket.history(source).get(source)):
        return source, stored
    found = {
        name: stored
        for prefix in prefixes
        for name, stored in remote.bucket.history(prefix).items()
        if is_source(name) and name.endswith(f"/{source}")
    }
    if not found:
        raise Error(f"no source is or was named {source}", "`konverge history` shows a resource's source.")
    if len(found) > 1:
        raise Error(f"{source} could mean several sources", "Give more of its name.", sorted(found))
    return found.popitem()


def _previous(remote: Remote, name: str, stored: list[Stored]) -> Stored:
    """It passes over what never took effect, and what `apply` wrote halfway through a move between files."""
    current = _restored(remote, name, stored[0]).data if stored[0].is_current else None
    for each in stored:
        if current is not None and each.etag == stored[0].etag:
            continue
        file = _restored(remote, name, each)
        if file.data != current and INTERIM not in file.metadata and _inputs(name, file).parsed.valid:
            return each
    raise Error(f"{name} has no earlier version that is valid", "To remove it, run `konverge delete`.")


def _named(remote: Remote, name: str, stored: list[Stored], to: str) -> Stored:
    if len(to) < _SHORTEST_PREFIX:
        raise Error(f"'{to}' is too short to name a version", f"Give at least {_SHORTEST_PREFIX} characters.")
    found = [each for each in stored if to == each.id or each.etag.startswith(to)] or list(
        _of_commit(remote, name, stored, to)
    )
    if not found:
        raise Error(f"{name} has no version or commit {to}", "Pass --list to see its versions.")
    if len(etags := {each.etag[:12] for each in found}) > 1:
        raise Error(f"{to} could mean several versions", "Give one of these.", sorted(etags))
    return found[0]


def _of_commit(remote: Remote, name: str, stored: list[Stored], commit: str) -> Iterator[Stored]:
    """A version with uncommitted edits is not that commit's."""
    for each, metadata in zip(
        stored, in_parallel(partial(remote.bucket.metadata, name), stored), strict=True
    ):
        recorded = (Origin.from_metadata(metadata) or Origin()).commit or ""
        if recorded.startswith(commit) and not recorded.endswith(EDITED) and INTERIM not in metadata:
            yield each


def _restored(remote: Remote, name: str, stored: Stored) -> Restored:
    if (content := remote.bucket.read(name, MAX_SOURCE_BYTES, stored)) is None:
        raise Overwritten(name)
    return Restored(name, content.data, None, Path(), metadata=dict(content.metadata))


def _inputs(name: str, file: File) -> Inputs:
    return Inputs(files=[file], parsed=parse([(name, file.data)], tenant_of(name)))


def _version(name: str, stored: Stored, metadata: dict[str, str]) -> Version:
    return Version(name, stored.etag, stored.at, stored.is_current, Origin.from_metadata(metadata))


def _check_renames(uploads: UploadSet) -> None:
    """The version from before a rename cannot say so, and would trade the resource for a new one."""
    undone = [
        f"konverge move {key.kind}/{key.name} {old.name} -n {key.namespace}"
        + (f" --to-namespace {old.namespace}" if old.namespace != key.namespace else "")
        for key in uploads.dropped.keys() - uploads.renamed
        if (record := uploads.records.get(key))
        and not (record.declared.moves_to or _moves_with_its_owner(record))
        if (old := record.declared.moved_from) in uploads.homes and old and old not in uploads.records
    ]
    if undone:
        raise Error(
            "this undoes a rename, which would replace the resource, so nothing was uploaded",
            "Move each back with its command first, and then roll back with --prune.",
            sorted(undone),
        )


def _check_conflicts(rollback: Rollback) -> None:
    """Only for the manifests that it changes, so that an older conflict cannot block a rollback."""
    conflicts = [
        f"{each.key.label}: {each.notes[-1]}"
        for each in (rollback.plan.failures if rollback.plan else ())
        if each.action is Action.CONFLICT and each.key in rollback.edits
    ]
    if conflicts:
        raise Error(
            "that version claims what now belongs to someone else, so nothing was uploaded",
            "Choose another version with --to, or correct your own file and apply it.",
            conflicts,
        )


def _moves_with_its_owner(record: Record) -> bool:
    """A queue's policy does. An instance's member is moved by itself."""
    owner = record.manifest.meaning.owner
    return owner is not None and owner.group != INSTANCE_GROUP


def _preview(remote: Remote, version: Version, uploads: UploadSet) -> Rollback:
    plan = None
    with ignoring(*DENIED):
        plan = plan_uploads(remote, uploads, visible_state(remote, uploads), prune=True)
    # A blueprint's rollback changes its instances' members too, which are in other sources.
    manifests = {key: each for upload in uploads.uploads for key, each in upload.manifests.items()}
    records = uploads.records
    edits = {
        key: of_declaration(records[key].manifest if key in records else None, manifests[key], with_spec=True)
        for key in sorted(uploads.changed())
    }
    return Rollback(version, plan, edits, list(uploads.dropped))
