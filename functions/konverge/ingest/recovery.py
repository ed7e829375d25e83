"""What the bucket remembers of a source's resources, for when the state table has forgotten them.

A status object is written after a create, so it can lack the newest resources. Those that no name can find
would then be made twice. So each is put on its namespace's list before it gets a record.
"""

import json
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from konverge.kinds.registry import kind_for
from konverge.lifecycle.status.recovery import LastKnown, instances_in
from konverge.model.data import grouped
from konverge.model.layout import NAMELESS, status_key
from konverge.model.manifest import Key, Manifest
from konverge.model.record import Record
from konverge.model.renames import former_keys
from konverge.model.source import Source
from konverge.runtime.deployment import Deployment
from konverge.store.bucket import Content, Overwritten, encode


class Recovery:
    """For one valid version of a source, before its inventory has grown."""

    def __init__(
        self,
        deployment: Deployment,
        source: Source,
        manifests: Mapping[Key, Manifest],
        known: Mapping[Key, Record],
    ) -> None:
        self._deployment, self._name = deployment, source.name
        inventory, new = set(source.keys), manifests.keys() - known.keys()
        arriving = manifests.keys() - inventory if source.whole else manifests.keys()
        self._added = {key for key in arriving if _is_nameless(manifests[key])}
        dropped = inventory - manifests.keys()
        self._dropped = {key for key in dropped if key not in known or _is_cloud_control(known[key].manifest)}
        namespaces = {key.namespace for key in self._added | self._dropped}
        self._lists = {name: deployment.bucket.read(NAMELESS + name) for name in sorted(namespaces)}
        listed = {key: names for each in self._lists.values() for key, names in _entries(each).items()}
        # The inventory grows before the list does, so a key in both was left by a crash, and not by a loss.
        crashed = inventory if source.listed_by and deployment.is_state_table(source.listed_by) else ()
        self._lost = {key for key in self._added & new if key in listed and key not in crashed}

        # A whole source's own status object is news only after a restore.
        reports = {name for key in self._lost for name in listed[key]}
        reports |= {source.name} if new and not source.whole else set()
        found = dict.fromkeys(self._lost, LastKnown())
        for name in sorted(reports):
            wanted = new if name == source.name else self._lost
            found |= {key: each for key, each in self._instances_of(name).items() if key in wanted}
        self.instances = _but_renamed(deployment, found, manifests)
        """Of the keys that have no record, those that an earlier table had."""

    def listed_by(self, source: Source) -> str:
        """For `Source.listed_by`."""
        if not self._added:
            return source.listed_by
        return "" if self._lost else self._deployment.table_identity()

    def write_lists(self) -> None:
        """Call it once the inventory has grown, and before the records are stored."""
        for namespace, keys in grouped((key.namespace, key) for key in self._added | self._dropped).items():
            stored = self._lists[namespace]
            while not self._rewrite(namespace, stored, keys):
                stored = self._deployment.bucket.read(NAMELESS + namespace)

    def _rewrite(self, namespace: str, stored: Content | None, keys: Collection[Key]) -> bool:
        """False if another writer got in."""
        before = _entries(stored)
        after = dict(before)
        for key in keys:
            others = set() if key in self._lost else set(before.get(key, ())) - {self._name}
            after[key] = sorted(others | {self._name} if key in self._added else others)
        after = {key: after[key] for key in sorted(after) if after[key]}
        with suppress(Overwritten):
            if after != before:
                self._deployment.bucket.swap(NAMELESS + namespace, stored, encode(after) if after else None)
            return True
        return False

    def _instances_of(self, source: str) -> dict[Key, LastKnown]:
        report = self._deployment.bucket.read(status_key(source))
        return instances_in(report.data, report.metadata, time.time()) if report else {}


def _entries(stored: Content | None) -> dict[str, list[str]]:
    """For each key, the sources that declare it."""
    return dict(json.loads(stored.data)) if stored else {}


def _is_cloud_control(manifest: Manifest) -> bool:
    return bool((kind := kind_for(manifest)) and kind.traits.long_operations)


def _is_nameless(manifest: Manifest) -> bool:
    """AWS chooses its identifier. A search by its mark, if it has one, can miss."""
    kind, policy = kind_for(manifest), manifest.policy
    may_create = _is_cloud_control(manifest) and policy.may_create and not policy.observe
    return bool(may_create and kind and not kind.aws_name(manifest.native_spec))


def _but_renamed(
    deployment: Deployment, found: Mapping[Key, LastKnown], manifests: Mapping[Key, Manifest]
) -> dict[Key, LastKnown]:
    """A restored table may still have the resource under its old name, which the new one then takes over."""
    formers = {key: list(former_keys(manifests[key])) for key in found}
    records = deployment.store.records(old for keys in formers.values() for old in keys)
    return {
        key: each
        for key, each in found.items()
        if not any(old in records and each.uid in ("", records[old].declared.uid) for old in formers[key])
    }
