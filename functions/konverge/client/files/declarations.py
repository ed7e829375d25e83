"""What each source declares right now. The state table may be a moment behind the bucket and the inbox."""

from collections.abc import Mapping

from konverge.client.files.deployed import Deployed
from konverge.client.files.expanding import blueprint_errors, manifests_of
from konverge.client.remote import Remote, in_parallel
from konverge.manifests.parse import MAX_SOURCE_BYTES, Document, parse
from konverge.model.data import grouped
from konverge.model.layout import INBOX, NAMESPACES, WRITTEN_BY_APPLY, tenant_of
from konverge.model.manifest import Key, Manifest
from konverge.model.record import Record
from konverge.store.bucket import Content, Overwritten

# The values of `WRITTEN_BY_APPLY`.
FROM_FILE, FROM_STDIN = "file", "stdin"


class Declarations:
    def __init__(self, remote: Remote, tenant: str | None) -> None:
        """A tenant may read only its own objects, so other sources are known from the state table alone."""
        self._remote, self.tenant, store = remote, tenant, remote.store
        self.versions = remote.sources.versions(tenant)
        self.ingested = store.sources_of(tenant) if tenant else store.sources_named(self.versions)
        self.tenant_records = store.namespace(tenant) if tenant else {}
        self.fresh: dict[str, dict[Key, Manifest]] = {}
        """The content of the valid sources that the table has not caught up with."""
        self.fresh_documents: dict[str, list[Document]] = {}
        """The same as written, with no instance expanded."""
        self.blueprints = Deployed(remote)
        self._metadata: dict[str, Mapping[str, str]] = {}
        self._keys = {
            name: source.keys
            for name, source in self.ingested.items()
            if name in self.versions or (tenant and not name.startswith(f"{NAMESPACES}{tenant}/"))
        } | self._declared_from_outside()
        behind = [
            name
            for name, version in self.versions.items()
            if name not in self.ingested or self.ingested[name].version != version
        ]
        for name, content in zip(behind, in_parallel(self._read, behind), strict=True):
            self._catch_up(name, content)
        for name, documents in self.blueprints.as_ingested(self.fresh_documents).items():
            self.fresh[name] = manifests_of(documents)
            self._keys[name] = list(self.fresh[name])
        self._sources = grouped((key, name) for name, keys in self._keys.items() for key in keys)

    def keys_in(self, source: str) -> list[Key]:
        return self._keys.get(source, [])

    def sources_of(self, key: Key) -> list[str]:
        return self._sources.get(key, [])

    def manifest(self, source: str, key: Key, records: Mapping[Key, Record]) -> Manifest | None:
        """The manifest from that source if the table is behind it, or else the recorded one."""
        if fresh := self.fresh.get(source, {}).get(key):
            return fresh
        return records[key].manifest if key in records else None

    def content(self, source: str) -> Content:
        """The source's content. Raises if it has changed since these declarations were read."""
        content = self._read(source)
        if content is None or content.version != self.versions[source]:
            raise Overwritten(source)
        return content

    def origin(self, source: str) -> str | None:
        """Whether `apply` wrote it from a file or from standard input. None if `apply` did not."""
        return None if source.startswith(INBOX) else self.metadata(source).get(WRITTEN_BY_APPLY)

    def metadata(self, source: str) -> Mapping[str, str]:
        """An object's. It costs no call if the object has been read."""
        if source not in self._metadata:
            head = self._remote.s3.head_object(Bucket=self._remote.found.bucket, Key=source)
            self._metadata[source] = head["Metadata"]
        return self._metadata[source]

    def _declared_from_outside(self) -> dict[str, list[Key]]:
        """A tenant may not read the admins' sources, but its namespace's records name them."""
        return grouped(
            (each.source, key)
            for key, record in self.tenant_records.items()
            for each in (record.declared.current, *record.declared.rivals)
            if not (record.declared.released and each is record.declared.current)
            if tenant_of(each.source) != self.tenant
        )

    def _read(self, source: str) -> Content | None:
        if content := self._remote.sources.read(source, MAX_SOURCE_BYTES):
            self._metadata[source] = content.metadata
        return content

    def _catch_up(self, name: str, content: Content | None) -> None:
        if content is None:
            del self.versions[name]
            self._keys.pop(name, None)
            return
        self.versions[name] = content.version
        parsed = parse([(name, content.data)], tenant_of(name))
        # An invalid version changes nothing, so the source goes on declaring what it did.
        if parsed.valid and not blueprint_errors(parsed):
            self.fresh_documents[name] = parsed.documents
