"""After a loss of the state table: what each source's status object remembers of its resources."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

from pydantic import Field, ValidationError

from konverge.lifecycle.status.deferral import Deferral
from konverge.model.data import Json
from konverge.model.kind import Kind
from konverge.model.manifest import Key, Manifest, Model
from konverge.model.record import Pause, Record
from konverge.model.renames import former_keys
from konverge.model.state import AccountRegion, Binding, Instance, Resolved
from konverge.references.sharing import borrowed

# How long after its deadline a deferred write may still be outstanding. Drift checks repeat a lost one.
_LATE_SECONDS = 3600


class LastKnown(Model):
    """What stood in AWS for a manifest."""

    uid: str = ""
    """Empty if it is not known to have had a resource."""
    place: AccountRegion | None = None
    identifier: str | None = None
    """None if a create had not ended, if there were two, or if the identifier is a secret."""
    aws_name: str | None = None
    fingerprint: str | None = None
    adopted_as: str | None = None
    pinned: Json = Field(default_factory=dict)
    borrowed: Resolved = Field(default_factory=dict)
    """What it uses of other namespaces. If a share has been withdrawn, nothing else says that it may."""
    pause: Pause | None = None
    is_going: bool = False
    """Its removal waits for nobody."""
    moved_from: Key | None = None
    """The name under which it was found, if the manifest has been renamed since."""

    @property
    def is_lasting(self) -> bool:
        """Otherwise a status object that is merely behind could explain why it has no record."""
        return bool(self.uid) and not self.is_going


def instances_of(records: Iterable[Record]) -> Json:
    """For a status object."""
    remembered = filter(_is_worth_remembering, records)
    return dumped({each.key: _instance_of(each).having(pause=each.declared.pause) for each in remembered})


def _is_worth_remembering(record: Record) -> bool:
    has_resource = record.state.may_exist or record.instance.existence == "lost"
    return bool(has_resource or record.declared.pause or borrowed(record) or _may_move(record))


def dumped(instances: Mapping[Key, LastKnown]) -> Json:
    return {key: each.model_dump(mode="json", exclude_defaults=True) for key, each in instances.items()}


def loaded(instances: Json) -> dict[Key, LastKnown]:
    return {Key(key): LastKnown.model_validate(each) for key, each in instances.items()}


def _may_move(record: Record) -> bool:
    """It has a former name, and has had no resource yet."""
    declared = record.declared
    has_had_one = record.state.may_exist or record.status.confirmed or declared.had_resource
    return not (has_had_one or declared.removal) and bool(former_keys(record.manifest))


def _instance_of(record: Record) -> LastKnown:
    if _may_move(record):
        return LastKnown()
    state, binding = record.state, record.instance.binding
    is_going = bool((removal := record.declared.removal) and not removal.hold)
    instance = LastKnown(uid=record.declared.uid, borrowed=borrowed(record), is_going=is_going)
    if not (binding and binding.seen and state.instance.place) or state.replacement:
        return instance
    if state.status.outputs.get("identifier", binding.identifier) == binding.identifier:
        instance.place, instance.pinned = state.instance.place.having(hops=()), state.pinned
        instance.identifier, instance.fingerprint = binding.identifier, binding.fingerprint
        instance.adopted_as, instance.aws_name = binding.adopted_as, state.instance.aws_name
    return instance


def instances_in(report: bytes, metadata: Mapping[str, str], now: float) -> dict[Key, LastKnown]:
    """Leaves out what was being removed if writes are deferred, since it may be gone by now."""
    deferral = Deferral.from_metadata(metadata)
    may_lag = deferral and now < deferral.until + _LATE_SECONDS
    with suppress(ValueError, KeyError, TypeError, ValidationError):
        written = json.loads(report)
        if "instances" in written:
            listed = (each["metadata"] for each in written["resources"] if may_lag)
            removed = {each["uid"] for each in listed if "deletionTimestamp" in each}
            return {
                key: each for key, each in loaded(written["instances"]).items() if each.uid not in removed
            }
        # A status object of format 1 tells only that there was one.
        entries = (each for each in written["resources"] if "awsProvider" in each["status"])
        return {Manifest.model_validate(each).key: LastKnown(uid=each["metadata"]["uid"]) for each in entries}
    return {}


def recovered(record: Record, instance: LastKnown, kind: Kind | None) -> Record:
    """A new record, tied to what its manifest had."""
    record.declared.uid, spec = instance.uid or record.declared.uid, record.manifest.native_spec
    record.declared.moved_from, record.declared.pause = instance.moved_from, instance.pause
    record.declared.had_resource = bool(instance.uid and former_keys(record.manifest))
    record = record.having(resolved=dict(instance.borrowed))
    if not kind or record.manifest.policy.observe:
        return record
    if not instance.identifier or instance.pinned != {name: spec.get(name) for name in kind.traits.pinned}:
        return record.having(Instance(existence="lost"))
    binding = Binding(instance.identifier, 0, instance.fingerprint, seen=True, adopted_as=instance.adopted_as)
    return record.having(Instance(instance.place, instance.aws_name, binding), pinned=instance.pinned)
