"""Whether a live resource is ours."""

from collections.abc import Iterable

from konverge.model.data import Tags, canonical
from konverge.model.errors import Conflict
from konverge.model.kind import Kind, Live, Probe
from konverge.model.manifest import Key
from konverge.model.ownership import DEPLOYMENT_TAG, MARK_KEYS, RESOURCE_TAG, UID_TAG, is_of_another_namespace
from konverge.model.record import Record
from konverge.model.renames import HOW_TO_RECOVER, former_keys, how_to_rename
from konverge.model.state import Binding


def is_ours(live: Live | None, kind: Kind | None, record: Record, mark: Tags) -> bool:
    """`mark` includes the uid. A different uid is still ours: the state table was lost, and it was not."""
    if not (live and kind):
        return False
    names, subject, binding = (DEPLOYMENT_TAG, RESOURCE_TAG), record.subject, record.subject.binding
    if record.declared.moved_from and all(
        live.tags.get(tag) == mark[tag] for tag in (DEPLOYMENT_TAG, UID_TAG)
    ):
        return True
    if any(live.tags.get(tag, mark[tag]) != mark[tag] for tag in names):
        return False
    if all(tag in live.tags for tag in names) or live.tags.get(UID_TAG) == mark[UID_TAG]:
        return True
    if is_another(live, binding) or (binding and binding.unproven):
        return False
    if binding is None:
        # It was absent when we stored the intent to create it.
        ours_by_intent = not kind.traits.marked and bool(record.instance.pending_create)
        return ours_by_intent or bool(live.adopted_as)
    if binding.adopted_as and subject.synced_at and not subject.applied.tags.get(DEPLOYMENT_TAG):
        # It was adopted without the mark, which only a harmful update could have added.
        return True
    # With no mark, only AWS's own id or creation time, or the user's word, can vouch for it.
    is_adopted_so = binding.adopted_as == (record.manifest.policy.adopt or "")
    return not kind.traits.marked or bool(binding.fingerprint) or is_adopted_so


def is_another(live: Live, binding: Binding | None) -> bool:
    """Ours is gone, and this one took its name."""
    return bool(binding and binding.fingerprint and binding.fingerprint != live.fingerprint)


def pick(probe: Probe, candidates: Iterable[Live]) -> Live | None:
    """The one with our mark, or else the one with our name."""
    unique = {live.identifier: live for live in candidates}.values()
    marked = [live for live in unique if probe.marks(live.tags)]
    if len(marked) > 1:
        twins = " and ".join(sorted(live.identifier for live in marked))
        raise Conflict(f"{twins} carry this resource's mark. Remove the konverge: tags from all but one")
    return next(iter(marked or (live for live in unique if probe.name and live.name == probe.name)), None)


def is_hidden_from(record: Record, live: Live) -> bool:
    """Namespaces can share an account, and a tenant may still not look at the others' resources."""
    return record.is_tenant and is_of_another_namespace(live.tags, record.key.namespace)


def explain_claim(name: str, holder: Key, record: Record) -> str:
    key, is_hidden = record.key, record.is_tenant and holder.namespace != record.key.namespace
    who = "another namespace" if is_hidden else holder.label
    if is_hidden and name not in canonical([record.manifest.spec, record.manifest.policy.adopt]):
        # What AWS calls it is not the tenant's to see.
        name = "That resource"
    conflict = f"{name} belongs to {who}. Choose another name, or keep one manifest"
    # Two environments that share an AWS name by mistake must not be told to take it from each other.
    if holder == key or holder.named(key.name) != key or record.instance.binding:
        return conflict
    if record.instance.existence == "lost" and holder in former_keys(record.manifest):
        return f"{name} belongs to {who}, whose record was lost with the state table. {HOW_TO_RECOVER}"
    return f"{conflict}. If this is a rename, {how_to_rename(holder, key)}"


def explain_conflict(live: Live, record: Record, mark: Tags, bound: bool) -> str:
    if is_hidden_from(record, live):
        return (
            "That resource belongs to another namespace. Choose another name, or refer to it if it is shared"
        )
    deployment, resource = live.tags.get(DEPLOYMENT_TAG), live.tags.get(RESOURCE_TAG, "")
    is_sibling = deployment == mark[DEPLOYMENT_TAG] and resource.count("/") == 3
    if holder := Key(resource) if is_sibling else live.claimed_by:
        return explain_claim(live.identifier, holder, record)
    if deployment:
        return f"{live.identifier} belongs to the konverge deployment {deployment}. Choose another name"
    if bound:
        tags = ", ".join(f"{key}={mark[key]}" for key in MARK_KEYS)
        return f"{live.identifier} has lost its mark, and may be someone else's. If it is ours, tag it {tags}"
    if live.fills_slot:
        advice = f"AWS allows only one, so take it over with the annotation konverge/adopt: {live.identifier}"
        return f"One already exists, and konverge did not create it. {advice}"
    return (
        f"{live.identifier} already exists, and konverge did not create it. "
        "Choose another name, or take it over with the annotation konverge/adopt"
    )
