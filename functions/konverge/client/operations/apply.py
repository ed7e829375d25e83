"""`Client.apply`. Every check comes before the first upload."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Unpack

from konverge.client.errors import Confirm, Error, leaving_behind, require
from konverge.client.files.declarations import Declarations
from konverge.client.files.inputs import Paths, load_valid
from konverge.client.files.placement import Location, Placement
from konverge.client.files.upload import Upload, UploadSet
from konverge.client.formats import count
from konverge.client.operations import fate, requests
from konverge.client.operations.consent import review
from konverge.client.operations.interim import check_interim
from konverge.client.operations.plan import Plan, dangling_references
from konverge.client.operations.rollout import Rollout
from konverge.client.operations.tenancy import check_tenant
from konverge.client.progress import READY, Listener, Rows, row_of, spelt_out
from konverge.client.provenance import metadata_of, origin_of
from konverge.client.remote import Connection, Remote, in_parallel
from konverge.client.status.blockers import is_stuck
from konverge.client.status.waiting import Patience, await_ingest, follow
from konverge.model.manifest import Key
from konverge.model.text import some
from konverge.store.bucket import Content


@dataclass(frozen=True)
class Applied:
    versions: dict[str, str | None]
    """The version that each source now has, or None if it was removed."""
    dropped: list[Key]
    rows: Rows | None
    """Where each resource ended, if the call waited."""
    approved: list[Key] = field(default_factory=list)


def apply(
    client: Connection,
    paths: Paths,
    *,
    wait: bool = False,
    prune: bool = False,
    confirm: Confirm[list[str]] = True,
    digest: str | None = None,
    approve: Confirm[Plan] = False,
    **location: Unpack[Location],
) -> Applied:
    """Checks manifests and uploads them. Dropping a declaration needs `prune`, and then asks `confirm`.

    With a plan's `digest`, it goes ahead only if that plan still holds, and approves its replacements.
    `approve` is shown the plan. If it agrees, the plan's replacements, data losses and held removals are
    approved as they come up. With either, the plan's repairs start at once.
    With `wait` and `prune`, a removal that is left held raises.
    """
    placement, listener = Placement(**location), client.listener
    inputs = load_valid(paths, placement.tenant, listener)
    with client.connect() as remote:
        now = Declarations(remote, placement.tenant)
        check_tenant(remote, (document.manifest for document in inputs.parsed.documents), now)
        uploads = UploadSet(inputs, placement, now, remote.store.records)
        uploads.repositories.check(uploads.edited_sources())
        # Members are known only now that the instances are expanded.
        members = (m for u in uploads.uploads for m in u.manifests.values() if m.meaning.member_of)
        check_tenant(remote, members, now)
        covers = placement.coverage(inputs, now.versions)
        return apply_uploads(client, remote, uploads, wait, prune, digest, confirm, approve, covers)


def apply_uploads(
    client: Connection,
    remote: Remote,
    uploads: UploadSet,
    wait: bool,
    prune: bool,
    digest: str | None,
    confirm: Confirm[list[str]] = True,
    approve: Confirm[Plan] = False,
    covers: Callable[[str], bool] | None = None,
    shown: Plan | None = None,
) -> Applied:
    """`covers` tells the sources whose earlier removals count too. The default is the uploaded ones.

    `shown` is a plan that the caller has shown already.
    """
    listener, covers, consent = client.listener, covers or uploads.by_source.__contains__, None
    listener.problems(uploads.problems)
    check_interim(remote, uploads)
    drops = _drops(remote, uploads, prune) if uploads.dropped.keys() - uploads.renamed else []
    if approve or digest is not None:
        consent = review(remote, uploads, covers, digest, approve)
        shown = consent.plan
    if drops:
        require(confirm, drops)
    for key, target in dangling_references(uploads):
        listener.warning(f"{key.label} refers to {target.label}, which nothing declares")
    patience, rows = Patience(client.timeout), None
    uploads.join_repositories()
    versions = _carry_out(remote, uploads, patience, listener)
    moving = {key for key, record in uploads.records.items() if record.declared.moves_to}
    if uploads.dropped.keys() - moving - uploads.renamed - set(consent.granted if consent else ()):
        listener.note(
            "What was dropped waits out the grace period, and the removal guards still apply. "
            "Declare it again to keep it, or run `konverge approve` to go ahead now."
        )
    planned = {each.key for each in shown.writes} if shown else set()
    # An upload wakes only what it changes, so the rest of the plan would wait for the next drift check.
    to_wake = planned - uploads.changed()
    # A change can be approved only once it asks.
    follows = wait or (consent and consent.granted)
    with leaving_behind("The manifests are uploaded."):
        if follows or to_wake:
            await_ingest(remote, versions, uploads.now.ingested, patience)
            uploads.await_expansion(patience)
            refused = requests.retry(remote, remote.store.records(to_wake).values(), patience)
            requests.stop_if_refused("look at", refused)
        if follows:
            look = Rollout(remote.store, uploads, to_wake).look
            rows = follow(consent.approving(look, patience) if consent else look, patience, listener)
            if wait:
                _refuse_paused_edits(remote, rows, planned)
            _report_held_removals(remote, uploads, covers, listener, fail=wait and prune)
        else:
            _warn_of_stuck_resources(uploads, to_wake, listener)
    return Applied(versions, list(uploads.dropped), rows, consent.approved if consent else [])


def _refuse_paused_edits(remote: Remote, rows: Rows, planned: Collection[Key]) -> None:
    """A pause ends the wait. That is a success only where the manifest asks for it, or nothing is undone."""
    records = remote.store.records(key for key, row in rows.items() if row.state != READY)
    undone = [
        spelt_out(key, rows[key])
        for key, record in sorted(records.items())
        if not record.manifest.policy.paused
        and (key in planned or record.leaving or record.status.confirmed != record.declared.generation)
    ]
    if undone:
        advice = "The change goes ahead when the pause ends. `konverge resume` ends one."
        raise Error(f"a pause holds back {count(len(undone), 'resource')}", advice, undone)


def _report_held_removals(
    remote: Remote, uploads: UploadSet, covers: Callable[[str], bool], listener: Listener, fail: bool
) -> None:
    """The guards rule only after the grace period, so their verdict is worked out here and not awaited."""
    records = fate.visible_records(remote, uploads)
    holds = fate.held_removals(fate.Foreseen(records, fate.verdicts_on(remote, uploads, records)), covers)
    held = [f"{key.label} is not removed without approval, because {why}" for key, why in holds.items()]
    needed = [
        f"{target.label} is not removed while {user.label} refers to it"
        for user, target in dangling_references(uploads)
        if target in records and records[target].declared.removal
    ]
    if fail and (held or needed):
        raise Error(
            f"{count(len(held) + len(needed), 'removal')} cannot go on without you",
            "Declare each again to keep it. To go ahead, "
            + ("run `konverge approve`, or apply with --approve." if held else "remove the references."),
            [*held, *needed],
        )
    for line in held:
        listener.warning(line)


def _drops(remote: Remote, uploads: UploadSet, prune: bool) -> list[str]:
    """A line for each dropped declaration, which says what becomes of it."""
    outcomes = fate.outcomes_of_dropping(remote, uploads)
    details = [
        f"{key.label}, from {source}: {_left_to_others(uploads, key) or outcomes.get(key, 'gone already')}"
        for key, source in uploads.dropped.items()
        if key not in uploads.renamed
    ]
    if not prune:
        message = f"this drops {count(len(details), 'declaration')}, so nothing was uploaded"
        raise Error(message, "Pass --prune if that is what you want.", details)
    return details


def _left_to_others(uploads: UploadSet, key: Key) -> str | None:
    others = some(source for source in uploads.now.sources_of(key) if source not in uploads.by_source)
    return others and f"left to {others}"


def _warn_of_stuck_resources(uploads: UploadSet, woken: set[Key], listener: Listener) -> None:
    changed = uploads.changed() | woken
    for key, record in uploads.records.items():
        if key in uploads.homes and key not in changed and not record.declared.released and is_stuck(record):
            listener.warning(spelt_out(key, row_of(record)))


def _carry_out(
    remote: Remote, uploads: UploadSet, patience: Patience, listener: Listener
) -> dict[str, str | None]:
    """Returns the version that each source now has."""
    versions = {upload.source: uploads.now.versions.get(upload.source) for upload in uploads.uploads}
    origin_in = cache(origin_of)

    def put(upload: Upload) -> None:
        source, file, old = upload.source, upload.file, versions[upload.source]
        origin = metadata_of(upload, origin_in) | uploads.repositories.metadata_for(source)
        versions[source] = remote.bucket.swap(
            source, Content(old, b"") if old else None, file.data if file else None, Metadata=origin
        )
        if not upload.interim:
            listener.step(source, "uploaded" if file else "removed", _summary(uploads, upload))

    def catch_up(sources: Iterable[str]) -> None:
        await_ingest(remote, {source: versions[source] for source in sources}, uploads.now.ingested, patience)

    # A version that was never read may be the one that says "abandon".
    catch_up(source for source in uploads.dropped.values() if source in uploads.now.fresh)
    for upload in uploads.uploads:
        if upload.unchanged:
            listener.step(upload.source, "unchanged")
    stages = uploads.stages()
    with leaving_behind("Not every file was uploaded. Apply again to finish."):
        for stage in stages:
            in_parallel(put, [upload for upload in stage.uploads if not upload.unchanged])
            if stage.must_be_ingested and stage is not stages[-1]:
                catch_up(upload.source for upload in stage.uploads)
    return versions


def _summary(uploads: UploadSet, upload: Upload) -> str:
    changes = Counter[str]()
    for key, manifest in upload.manifests.items():
        if upload.source not in (sources := uploads.now.sources_of(key)):
            changes["moved in" if sources else "new"] += 1
        elif uploads.now.manifest(upload.source, key, uploads.records) != manifest:
            changes["changed"] += 1
    changes.update("dropped" if key in uploads.dropped else "moved out" for key in upload.lost)
    return f" ({', '.join(f'{number} {what}' for what, number in changes.items())})" if changes else ""
