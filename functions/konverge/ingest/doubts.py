"""Why what a source has dropped should not be deleted unasked."""

import re
from collections.abc import Collection, Iterable, Mapping

from konverge.manifests.parse import MAX_SOURCE_BYTES
from konverge.model.blueprint import Blueprint
from konverge.model.data import canonical
from konverge.model.layout import INBOX
from konverge.model.manifest import INSTANCE_GROUP, Key
from konverge.model.record import Record
from konverge.model.source import Source
from konverge.runtime.deployment import Deployment
from konverge.runtime.messages import Changed
from konverge.store.bucket import Content

_KEEPING = re.compile(rb"abandon|Orphan|managementPolicies|/(observe|adopt|paused)")


def doubt_of(
    deployment: Deployment,
    source: Source,
    hint: Changed,
    content: Content | None,
    dropped: Collection[Key],
    known: Mapping[Key, Record],
) -> str | None:
    drops_member = any(key in known and known[key].manifest.meaning.member_of for key in dropped)
    return (
        _doubt_of_versions(deployment, source, hint, content)
        or _doubt_of_blueprints(deployment, source, dropped)
        or (_doubt_of_inputs(deployment, source) if drops_member else None)
    )


def _doubt_of_versions(
    deployment: Deployment, source: Source, hint: Changed, content: Content | None
) -> str | None:
    bucket = None if source.name.startswith(INBOX) else deployment.bucket
    if not content and (hint.expired or (hint.expired is None and bucket and bucket.can_expire(source.name))):
        return f"{source.name} expired by a lifecycle rule"
    # Marking a resource `abandon` and removing it at once must not delete it.
    skipped = (
        bucket.passed_over(source.name, source.version, MAX_SOURCE_BYTES) if bucket and source.version else ()
    )
    announced = hint.unheeded not in (None, source.version, content and content.version)
    if source.unheeded or announced or any(map(asks_to_keep, skipped)):
        return f"a version of {source.name} that never took effect may have asked to keep it"
    return None


def _doubt_of_blueprints(deployment: Deployment, source: Source, dropped: Iterable[Key]) -> str | None:
    """The same for members, whose blueprint may have been edited since the source was last read."""
    drops_instance = any(key.group == INSTANCE_GROUP for key in dropped)
    for key, record in deployment.store.records(source.blueprints).items():
        was, edits = source.blueprints[key], record.declared.generation - source.blueprints[key].generation
        if not edits:
            continue
        if was.source.startswith(INBOX) or record.declared.current.source != was.source or not was.version:
            skipped = edits != 1
        else:
            versions = deployment.bucket.passed_over(was.source, was.version, MAX_SOURCE_BYTES)
            skipped = any(map(asks_to_keep, versions))
        # The members of an instance that is dropped never take up the latest edit either.
        if skipped or (drops_instance and asks_to_keep(canonical(record.manifest.spec).encode())):
            return f"a version of {key.label} that never took effect may have asked to keep it"
    return None


def _doubt_of_inputs(deployment: Deployment, source: Source) -> str | None:
    """An input, or a blueprint's other version, can ask to keep a member with no such word in the source."""
    keys = [*source.blueprints, *(key for key in source.keys if key.kind == Blueprint.name)]
    specs = (record.manifest.spec for record in deployment.store.records(keys).values())
    if not any(asks_to_keep(canonical(spec).encode()) for spec in specs):
        return None
    has_versions = source.version and not source.name.startswith(INBOX)
    skipped = deployment.bucket.passed_over(source.name, source.version or "", MAX_SOURCE_BYTES)
    if not source.whole or (has_versions and any(skipped)):
        return f"a version of {source.name} that never took effect may have asked to keep it"
    return None


def asks_to_keep(data: bytes) -> bool:
    """By its words alone, since it may not parse. Dropping zero bytes makes UTF-16 readable too."""
    return bool(_KEEPING.search(data.replace(b"\0", b"")))
