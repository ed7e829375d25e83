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
    name, bucket = source.name, None if source.name.startswith(INBOX) else deployment.bucket
    if not content and (hint.expired or (hint.expired is None and bucket and bucket.can_expire(name))):
        return f"{name} expired by a lifecycle rule"
    drops_member = any(key in known and known[key].manifest.meaning.member_of for key in dropped)
    # An input, or a blueprint's other version, can ask to keep a member with no such word in the source.
    by_any_word = drops_member and _has_keeping_blueprint(deployment, source)
    # Marking a resource `abandon` and removing it at once must not delete it.
    skipped = bucket.passed_over(name, source.version, MAX_SOURCE_BYTES) if bucket and source.version else ()
    is_unheeded = (
        source.unheeded
        or hint.unheeded not in (None, source.version, content and content.version)
        or (by_any_word and not source.whole)
        or any(skipped if by_any_word else map(asks_to_keep, skipped))
    )
    what = name if is_unheeded else _unheeded_blueprint(deployment, source, dropped)
    return what and f"a version of {what} that never took effect may have asked to keep it"


def _unheeded_blueprint(deployment: Deployment, source: Source, dropped: Iterable[Key]) -> str | None:
    """The label of one whose edits since the source was last read may have asked to keep a member."""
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
            return key.label
    return None


def _has_keeping_blueprint(deployment: Deployment, source: Source) -> bool:
    keys = [*source.blueprints, *(key for key in source.keys if key.kind == Blueprint.name)]
    specs = (record.manifest.spec for record in deployment.store.records(keys).values())
    return any(asks_to_keep(canonical(spec).encode()) for spec in specs)


def asks_to_keep(data: bytes) -> bool:
    """By its words alone, since it may not parse. Dropping zero bytes makes UTF-16 readable too."""
    return bool(_KEEPING.search(data.replace(b"\0", b"")))
