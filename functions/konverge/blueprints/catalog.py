"""What an expansion may know of the deployment: its blueprints, and where its providers lead."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from konverge.lifecycle.inventory import Uploads, after_uploads
from konverge.model.blueprint import Blueprint
from konverge.model.data import digest
from konverge.model.manifest import CLUSTER, Key, Manifest
from konverge.model.provider import Namespace, Provider, Route
from konverge.model.record import Record, Removal
from konverge.model.source import Source
from konverge.references.providers import Providers, aws_values

PROVIDERS = "aws"
"""In `Source.expanded_with`, the providers and namespaces. Every other name there is a blueprint's kind."""


class Unusable(Exception):
    """There is no single blueprint for a kind and version."""

    def __init__(self, message: str, suggestion: str, missing: bool) -> None:
        self.message, self.suggestion, self.missing = message, suggestion, missing


class Catalog:
    def __init__(self, cluster: Mapping[Key, Record], home: Route) -> None:
        """`cluster` holds the cluster-scoped records, and `home` is the deployment's own account."""
        self._cluster, self.home = cluster, home
        self._by_kind: dict[str, list[Record]] = defaultdict(list)
        self._digests: dict[str, str] = {}
        for key in sorted(cluster):
            if key.kind == Blueprint.name and not cluster[key].declared.released:
                self._by_kind[cluster[key].manifest.spec["kind"]].append(cluster[key])

    def after(self, uploads: Uploads, now: float) -> "Catalog":
        """As it will be once these sources are ingested."""
        scoped = {
            source: {key: each for key, each in manifests.items() if key.namespace == CLUSTER}
            for source, manifests in uploads.items()
        }
        return Catalog(after_uploads(self._cluster, scoped, Removal(at=now, due=now), {})[0], self.home)

    def kinds(self) -> list[str]:
        return sorted(self._by_kind)

    def versions_of(self, kind: str) -> list[Record]:
        return self._by_kind.get(kind, [])

    def find(self, kind: str, version: str) -> Record:
        """Raises Unusable. Choosing between two would depend on the order of their uploads."""
        found = [each for each in self.versions_of(kind) if each.manifest.spec["version"] == version]
        if not found:
            others = sorted({each.manifest.spec["version"] for each in self.versions_of(kind)})
            instead = f"use {' or '.join(others)}" if others else "correct the kind"
            raise Unusable(
                f"no blueprint defines {kind} {version}", f"declare one, or {instead}", missing=True
            )
        if any(each.manifest.spec != found[0].manifest.spec for each in found):
            names = " and ".join(each.key.label for each in found)
            raise Unusable(
                f"{names} both define {kind} {version}", "remove one, or change its version", False
            )
        return found[0]

    def aws_for(self, manifest: Manifest, source: str) -> dict[str, str] | None:
        """Where a resource with this manifest would go. None while it has no provider to use."""
        return aws_values(self._providers, Record.of(manifest, source))

    def digest(self, name: str) -> str:
        """Of all that the catalog can say about a blueprint's kind, or about `PROVIDERS`."""
        if name not in self._digests:
            records = self._places() if name == PROVIDERS else self.versions_of(name)
            facts = [
                (r.key, r.manifest.spec, r.manifest.metadata.annotations, bool(r.declared.removal))
                for r in records
            ]
            self._digests[name] = digest(facts)
        return self._digests[name]

    def outdates(self, source: Source) -> bool:
        """Whether the source's instances were expanded with something that has changed since."""
        return any(self.digest(name) != was for name, was in source.expanded_with.items())

    def _places(self) -> list[Record]:
        return [self._cluster[key] for key in sorted(self._cluster) if key.kind in _PLACES]

    @cached_property
    def _providers(self) -> Providers:
        places = self._places()
        removed = {each.key for each in places if each.declared.removal}
        return Providers({each.key: each.manifest for each in places}, self.home, removed)


_PLACES = (Provider.name, Namespace.name)


def names_for(manifests: Iterable[Manifest]) -> set[str]:
    """The names in `Source.expanded_with` that these manifests bear on."""
    scoped = [each for each in manifests if not each.metadata.namespace]
    kinds = {each.spec["kind"] for each in scoped if each.kind == Blueprint.name}
    return kinds | {PROVIDERS for each in scoped if each.kind in _PLACES}


def index_key(name: str) -> Key:
    """The key on which a source hangs an edge for each name in its `expanded_with`. It has no record."""
    return Key.of("_blueprints", name, "*")
