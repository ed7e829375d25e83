"""Reading a managed resource."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from konverge.kinds.registry import kind_named
from konverge.manifests.crossplane.conversion import Conversion
from konverge.manifests.crossplane.inline_policies import inline_policies
from konverge.manifests.crossplane.policies import aws_name, external_name, identify, is_observed, policy_of
from konverge.manifests.crossplane.rules import Table, native_paths
from konverge.manifests.crossplane.schema import as_written, located, spec_block
from konverge.manifests.crossplane.secrets import connection_secrets, other_stores
from konverge.manifests.faults import Invalid, typed
from konverge.manifests.reading import ReaderFor, Reading
from konverge.model.data import Json, canonical, dig, overlaps, present
from konverge.model.derived import INLINE_POLICY
from konverge.model.kind import Finding
from konverge.model.manifest import API_VERSION, Key, Meaning, Metadata


class ManagedReader:
    namespaced = True

    def __init__(self, group: str, kind: str, table: Table, reader_for: ReaderFor) -> None:
        self._group, self._kind, self._table = group, kind, table
        self._spec, self._native = spec_block(table.rules), reader_for(API_VERSION, table.native)
        self._reader_for = reader_for
        native_kind = kind_named(table.native)
        assert native_kind
        self._compared = list(native_kind.leaves)

    @property
    def outputs(self) -> Sequence[str]:
        return list(dict.fromkeys([*self._table.aliases, *self._native.outputs]))

    def bare(self, spec: Json) -> Reading:
        return Reading(spec, self._meaning())

    def read(self, metadata: Metadata, tree: Any) -> Reading:
        try:
            reading = self._convert(metadata, typed(self._spec, tree))
        except Invalid as invalid:
            raise Invalid(*(replace(f, at=located(f.at, tree)) for f in invalid.findings)) from None
        reading.spec = as_written(reading.spec, tree)
        reading.findings = [replace(f, at=located(f.at, tree)) for f in reading.findings]
        return reading

    def _adjusted(self, native: Json) -> Json:
        try:
            return self._table.adjust(native)
        except ValueError as error:
            raise Invalid(Finding(("forProvider",), "cannot be honoured", str(error))) from None

    def _meaning(self) -> Meaning:
        return Meaning(kind=self._table.native, aliases=dict(self._table.aliases), status_block="atProvider")

    def _convert(self, metadata: Metadata, spec: Json) -> Reading:
        assert metadata.namespace
        key, provider = Key.of(metadata.namespace, self._kind, metadata.name, self._group), _provider(spec)
        table, meaning = self._table, self._meaning()
        conversion = Conversion(key, provider, bool(external_name(metadata)))
        managed = conversion.block(table.rules, spec.get("forProvider", {}), ("forProvider",))
        initial = conversion.block(table.rules, spec.get("initProvider", {}), ("initProvider",))
        initial = table.invented(metadata.name) | initial
        native = table.defaults | conversion.merged(managed, initial)
        if not all(finding.warning for finding in conversion.findings):
            raise Invalid(*conversion.findings)

        meaning.policy = policy_of(metadata, spec)
        findings = [*conversion.findings, *identify(meaning.policy, table, metadata, spec)]
        findings += other_stores(spec)
        meaning.spec = {"providerRef": provider}
        derived = list(connection_secrets(key, spec, self.outputs, provider))
        if not is_observed(metadata, spec):
            if native.pop(INLINE_POLICY, None):
                derived += inline_policies(key, metadata, spec, meaning, self._reader_for)
            native = self._adjusted(native)
            named = {table.named_by: aws_name(metadata, table.slashes_in_name)} if table.named_by else {}
            try:
                checked = self._native.read(metadata, native | named)
            except Invalid as invalid:
                raise Invalid(*map(conversion.respelt, invalid.findings)) from None
            findings += map(conversion.respelt, checked.findings)
            meaning.spec |= checked.spec
            kept = canonical(checked.spec)
            meaning.links = [link for link in conversion.links if (link.text or "") in kept]
            derived += [observer for text, observer in conversion.observers.items() if text in kept]
            meaning.policy.ignore = list(self._only_initial(managed, initial))
        return Reading(spec, meaning, findings, derived, self._native_paths, conversion.origin)

    def _only_initial(self, managed: Json, initial: Json) -> Iterator[str]:
        """The compared paths that `forProvider` does not set."""
        yield from (f"tags.{key}" for key in initial.get("tags", ()) if key not in managed.get("tags", ()))
        for leaf in self._compared:
            yield from _missing(leaf, dig(managed, leaf), dig(initial, leaf))

    def _native_paths(self, path: str) -> Sequence[str]:
        """One that leads nowhere stays as it is, to be reported under its own spelling."""
        root, *steps = path.split(".")
        found = native_paths(self._table.rules, steps) if root == "forProvider" else ()
        compared = [*self._compared, "tags"]
        return [p for p in found if any(overlaps(p, leaf) for leaf in compared)] or [path]


def _missing(path: str, managed: Any, initial: Any) -> Iterator[str]:
    if managed is None and initial is not None:
        yield path
    elif isinstance(managed, dict) and isinstance(initial, dict):
        for name, inner in initial.items():
            yield from _missing(f"{path}.{name}", managed.get(name), inner)


def _provider(spec: Json) -> Json:
    name = dig(spec, "providerConfigRef.name") or "default"
    return present(name=name, optional=name == "default" or None, region=dig(spec, "forProvider.region"))
