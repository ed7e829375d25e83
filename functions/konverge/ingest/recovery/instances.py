"""What the bucket remembers of a source's resources, for when the state table has forgotten them.

A status object is written after a create, so it can lack the newest resources. Those that no name can find
would then be made twice. So each is put on its namespace's list before it gets a record.
"""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache

from konverge.kinds.registry import kind_for
from konverge.lifecycle.status.recovery import LastKnown, instances_in
from konverge.model.data import grouped
from konverge.model.layout import NAMELESS, status_key, tenant_of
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
        self._deployment, self._source = deployment, source
        inventory, new = set(source.keys), manifests.keys() - known.keys()
        unlisted = (
            key
            for key, each in manifests.items()
            if key not in known
            or key not in inventory
            or not source.whole
            or _loses_its_name(known[key], each)
        )
        self._added = {key for key in unlisted if _is_nameless(manifests[key])}
        dropped = inventory - manifests.keys()
        self._dropped = {key for key in dropped if key not in known or _is_cloud_control(known[key].manifest)}
        self._lists: dict[str, Content | None] = {}
        self._entries = cache(lambda namespace: _entries(self._list(namespace)))

        formers = {key: _former_keys(source, manifests, key) for key in new}
        renamed = deployment.store.records(old for keys in formers.values() for old in keys)
        names = {key: [key, *(it for it in formers[key] if it not in renamed)] for key in new}
        self._lost = self._lost_among(name for key in self._added & new for name in names[key])
        # A whole source's own status object is news only after a restore.
        reports = {name for sources in self._lost.values() for name in sources}
        reports |= {source.name} if new and not source.whole else set()
        found = {name: self._instances_of(name) for name in sorted(reports)}
        self.instances: dict[Key, LastKnown] = {}
        """Of the keys that have no record, those that an earlier table had."""
        for key in sorted(new) if found else ():
            instance = self._last_known(names[key], found)
            if instance and instance.moved_from:
                # Of two that name the same old one, the first has it.
                del found[source.name][instance.moved_from]
            # A restored table may still have it under its old name, from which it then moves again.
            uids = [renamed[it].declared.uid for it in formers[key] if it in renamed]
            if instance and instance.uid not in uids:
                self.instances[key] = instance
        if any(each.uid for each in self.instances.values()):
            # State was lost, and a former name may have a resource that only another source knows of.
            self.instances = {key: LastKnown() for key in new if formers[key]} | self.instances

    def _lost_among(self, keys: Iterable[Key]) -> dict[Key, list[str]]:
        """Those that another table listed, each with the sources that declared it."""
        listed = {key: names for key in keys if (names := self._entries(key.namespace).get(key))}
        others = {name for names in listed.values() for name in names} - {self._source.name}
        sources = (
            [self._source, *self._deployment.store.sources_named(sorted(others)).values()] if listed else []
        )
        # The inventory grows before the list does, so a key in both was left by a crash, and not by a loss.
        ours = (it for it in sources if it.listed_by and self._deployment.is_state_table(it.listed_by))
        crashed = {(it.name, key) for it in ours for key in it.keys}
        return {key: names for key, names in listed.items() if any((it, key) not in crashed for it in names)}

    def _last_known(
        self, names: Sequence[Key], reports: Mapping[str, Mapping[Key, LastKnown]]
    ) -> LastKnown | None:
        """`names` are its key and its former ones. Another source may still declare one of the latter."""
        key, *formers = names
        own = reports.get(self._source.name, {})
        found = [own.get(key), *(reports[name].get(key) for name in self._lost.get(key, ()))]
        found += [own[old].having(moved_from=old) for old in formers if old in own and own[old].identifier]
        unsure = LastKnown() if any(found) or self._lost.keys() & names else None
        return next((each for each in found if each and each.uid), unsure)

    def listed_by(self) -> str:
        """For `Source.listed_by`."""
        if not self._added:
            return self._source.listed_by
        return "" if self._lost else self._deployment.table_identity()

    def write_lists(self) -> None:
        """Call it once the inventory has grown, and before the records are stored."""
        keys = self._added | self._dropped | self._lost.keys()
        for namespace, some in grouped((key.namespace, key) for key in sorted(keys)).items():
            while not self._rewrite(namespace, some):
                del self._lists[namespace]

    def _rewrite(self, namespace: str, keys: Iterable[Key]) -> bool:
        """False if another writer got in."""
        stored, name = self._list(namespace), self._source.name
        after = dict(before := _entries(stored))
        for key in keys:
            others = set() if key in self._lost and key in self._added else set(before.get(key, ())) - {name}
            after[key] = sorted(others | {name} if key in self._added else others)
        after = {key: after[key] for key in sorted(after) if after[key]}
        with suppress(Overwritten):
            if after != before:
                self._deployment.bucket.swap(NAMELESS + namespace, stored, encode(after) if after else None)
            return True
        return False

    def _list(self, namespace: str) -> Content | None:
        if namespace not in self._lists:
            self._lists[namespace] = self._deployment.bucket.read(NAMELESS + namespace)
        return self._lists[namespace]

    def _instances_of(self, source: str) -> dict[Key, LastKnown]:
        report = self._deployment.bucket.read(status_key(source))
        return instances_in(report.data, report.metadata, time.time()) if report else {}


def _former_keys(source: Source, manifests: Mapping[Key, Manifest], key: Key) -> list[Key]:
    """A name that is declared again is another resource's, and a tenant takes nothing from elsewhere."""
    tenant = tenant_of(source.name)
    return [
        it for it in former_keys(manifests[key]) if it not in manifests and tenant in (None, it.namespace)
    ]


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


def _loses_its_name(record: Record, manifest: Manifest) -> bool:
    return record.manifest != manifest and not _is_nameless(record.manifest)
