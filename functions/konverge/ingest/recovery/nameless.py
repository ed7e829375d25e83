"""The lists of resources that no name can find.

A status object is written after a create, so it can lack the newest resources. Those that no name can find
would then be made twice. So each is put on its namespace's list before it gets a record.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache

from konverge.kinds.registry import kind_for
from konverge.model.data import grouped
from konverge.model.layout import NAMELESS
from konverge.model.manifest import Key, Manifest
from konverge.model.record import Record
from konverge.model.source import Source
from konverge.runtime.deployment import Deployment
from konverge.store.bucket import Content, Overwritten, encode


class NamelessLists:
    """For one valid version of a source, before its inventory has grown.

    `names` has each key that lacks a record, followed by those of its former keys that lack one too.
    """

    def __init__(
        self,
        deployment: Deployment,
        source: Source,
        manifests: Mapping[Key, Manifest],
        known: Mapping[Key, Record],
        names: Mapping[Key, Iterable[Key]],
    ) -> None:
        self._deployment, self._source = deployment, source
        inventory = set(source.keys)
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
        self.lost = self._lost_among(name for key in self._added & names.keys() for name in names[key])
        """Those that another table listed, each with the sources that declared it."""

    def _lost_among(self, keys: Iterable[Key]) -> dict[Key, list[str]]:
        entries = cache(lambda namespace: _entries(self._list(namespace)))
        listed = {key: names for key in keys if (names := entries(key.namespace).get(key))}
        others = {name for names in listed.values() for name in names} - {self._source.name}
        sources = (
            [self._source, *self._deployment.store.sources_named(sorted(others)).values()] if listed else []
        )
        # The inventory grows before the list does, so a key in both was left by a crash, and not by a loss.
        ours = (it for it in sources if it.listed_by and self._deployment.is_state_table(it.listed_by))
        crashed = {(it.name, key) for it in ours for key in it.keys}
        return {key: names for key, names in listed.items() if any((it, key) not in crashed for it in names)}

    def listed_by(self) -> str:
        """For `Source.listed_by`."""
        if not self._added:
            return self._source.listed_by
        return "" if self.lost else self._deployment.table_identity()

    def write(self) -> None:
        """Call it once the inventory has grown, and before the records are stored."""
        keys = self._added | self._dropped | self.lost.keys()
        for namespace, some in grouped((key.namespace, key) for key in sorted(keys)).items():
            while not self._rewrite(namespace, some):
                del self._lists[namespace]

    def _rewrite(self, namespace: str, keys: Iterable[Key]) -> bool:
        """False if another writer got in."""
        stored, name = self._list(namespace), self._source.name
        after = dict(before := _entries(stored))
        for key in keys:
            others = set() if key in self.lost and key in self._added else set(before.get(key, ())) - {name}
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
