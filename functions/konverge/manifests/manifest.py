"""From one document's tree to its manifest, whatever its dialect."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from konverge.kinds.registry import kind_for
from konverge.manifests import envelope
from konverge.manifests.annotations import apply_annotations
from konverge.manifests.equivalents import BY_EXPORT
from konverge.manifests.faults import UNKNOWN_FIELD, Invalid, typed
from konverge.manifests.ignore import check_ignored
from konverge.manifests.konfig.names import has_other_fields
from konverge.manifests.limits import MAX_ERRORS, MAX_MANIFEST_BYTES
from konverge.manifests.links import link_templates
from konverge.manifests.placeholders import check_placeholders
from konverge.manifests.policy_dates import restore_policy_dates
from konverge.manifests.reading import Reader, Reading
from konverge.manifests.registry import reader_for
from konverge.manifests.renames import check_moved_from
from konverge.manifests.secrets import check_secrets
from konverge.manifests.sharing import attachments_elsewhere
from konverge.manifests.yaml_tree import Blank
from konverge.model.blueprint import Blueprint
from konverge.model.data import Json
from konverge.model.kind import Finding, Kind
from konverge.model.manifest import OBSERVE, Manifest, Metadata
from konverge.model.ownership import MARK_KEYS, MAX_TAGS, is_reserved
from konverge.model.spec import Spec

_TOO_LARGE = Finding((), f"larger than {MAX_MANIFEST_BYTES // 1000} KB", "make the manifest smaller")


def read_manifest(tree: Json, namespace: str, tenant: str | None) -> tuple[list[Manifest], list[Finding]]:
    """The document's manifest, then any that derive from it. `namespace` is for one that names none."""
    restore_policy_dates(tree)
    written = envelope.typed_envelope(tree)
    reader = reader_for(written["apiVersion"], written["kind"])
    metadata = Metadata.model_validate(written["metadata"])
    metadata.annotations.pop(envelope.LAST_APPLIED, None)
    metadata.namespace = (metadata.namespace or namespace) if reader.namespaced else None
    manifest = Manifest(apiVersion=written["apiVersion"], kind=written["kind"], metadata=metadata)
    try:
        reading = _read_spec(reader, metadata, tree.get("spec", {}))
    except Invalid as invalid:
        findings = _in_spec(_with_konfig_advice(manifest.kind, invalid.findings))
        raise Invalid(*_enough(apply_annotations(manifest)), *findings) from None
    manifest.spec, manifest.meaning = reading.spec, reading.meaning
    _check_size(manifest)
    findings = [*_enough(apply_annotations(manifest)), *_in_spec(reading.findings)]
    if manifest.kind == Blueprint.name:
        # Its templates and secret references are checked in each member that it makes.
        return [manifest], findings + (list(_check_tenancy(manifest, tenant)) if tenant else [])
    findings += _in_spec(_enough(link_templates(manifest)))
    _check_size(manifest)
    for derived in reading.derived:
        _inherit(derived, manifest)
        findings += _in_spec(_enough(link_templates(derived)))
    if kind := kind_for(manifest):
        findings += [*_check_tags(kind, manifest, reading), *_enough(check_ignored(kind, manifest, reading))]
    findings += _in_spec(_enough(check_placeholders(manifest, reading)))
    findings += check_moved_from(manifest, reading.derived, tenant)
    findings += _in_spec(check_secrets(kind, manifest))
    if tenant is not None:
        findings += _check_tenancy(manifest, tenant)
    return [manifest, *reading.derived], findings


def _with_konfig_advice(kind: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The first unknown field may mean that the manifest was written for konfig's kind of the same name."""
    is_due = has_other_fields(kind)
    for finding in findings:
        if is_due and finding.message == UNKNOWN_FIELD:
            advice = f"konfig's {kind} has other fields than ours, and {BY_EXPORT}"
            finding, is_due = replace(finding, suggestion=f"{finding.suggestion}; {advice}"), False
        yield finding


def _check_size(manifest: Manifest) -> None:
    """Before its links are looked for, which spares the search, and after, since they are stored too."""
    if len(manifest.model_dump_json(exclude_defaults=True).encode()) > MAX_MANIFEST_BYTES:
        raise Invalid(_TOO_LARGE)


def _enough(errors: Iterable[Finding]) -> Iterable[Finding]:
    return islice(errors, MAX_ERRORS + 1)


def _read_spec(reader: Reader, metadata: Metadata, tree: Any) -> Reading:
    tree = {} if isinstance(tree, Blank) else tree
    if OBSERVE in metadata.annotations and isinstance(tree, dict) and tree.keys() <= {"providerRef"}:
        return reader.bare(typed(Spec, tree))
    return reader.read(metadata, tree)


def _inherit(derived: Manifest, owner: Manifest) -> None:
    derived.meaning.owner = owner.key
    for name in ("on_removal", "paused", "may_update", "repairs_drift"):
        if name not in derived.policy.model_fields_set:
            setattr(derived.policy, name, getattr(owner.policy, name))


def _in_spec(findings: Iterable[Finding]) -> list[Finding]:
    return [replace(finding, at=("spec", *finding.at)) for finding in findings]


def _check_tags(kind: Kind, manifest: Manifest, reading: Reading) -> Iterator[Finding]:
    _, tags = kind.split_tags(manifest.native_spec)
    at = ("spec", *reading.origin(("tags",)))
    for key in tags:
        if is_reserved(key):
            yield Finding((*at, key), f"the prefix {key.partition(':')[0]}: is reserved", "rename the tag")
    if len(tags) > MAX_TAGS:
        message = f"AWS allows 50 tags, and the ownership mark takes {len(MARK_KEYS)}"
        yield Finding(at, message, f"keep {MAX_TAGS} or fewer", warning=True)


def _check_tenancy(manifest: Manifest, tenant: str) -> Iterator[Finding]:
    if manifest.metadata.namespace != tenant:
        message = f"a source under namespaces/{tenant} may declare only resources in that namespace"
        yield Finding(("metadata", "namespace"), message, "move it under manifests/")
        return
    yield from attachments_elsewhere(manifest, tenant)
