"""The bucket and the inbox, seen as one set of named sources."""

from collections.abc import Mapping
from dataclasses import dataclass

from konverge.model.layout import INBOX, MANIFESTS, NAMESPACES, is_source, tenant_of
from konverge.model.source import Source
from konverge.store.bucket import Bucket, Content
from konverge.store.inbox import Inbox


@dataclass(frozen=True)
class Sources:
    bucket: Bucket
    inbox: Inbox

    def read(self, name: str, limit: int) -> Content | None:
        if name.startswith(INBOX):
            return self.inbox.read(name.removeprefix(INBOX))
        return self.bucket.read(name, limit)

    def versions(self, tenant: str | None = None) -> dict[str, str]:
        """A tenant's leave out the inbox, which it may not scan."""
        if tenant:
            return _sources_in(self.bucket.versions(f"{NAMESPACES}{tenant}/"))
        return self.with_inbox(self.bucket.versions(MANIFESTS) | self.bucket.versions(NAMESPACES))

    def admins_versions(self) -> dict[str, str]:
        listed = self.with_inbox(self.bucket.versions(MANIFESTS))
        return {name: version for name, version in listed.items() if tenant_of(name) is None}

    def with_inbox(self, objects: Mapping[str, str]) -> dict[str, str]:
        """As `versions`, for a caller that has listed the bucket."""
        uploaded = {key: etag for key, etag in objects.items() if key.startswith((MANIFESTS, NAMESPACES))}
        return _sources_in(uploaded | {INBOX + path: it for path, it in self.inbox.versions().items()})


def not_ingested(actual: Mapping[str, str], known: Mapping[str, Source]) -> list[str]:
    """The sources that are new, changed or gone since `known` was recorded."""
    recorded = {name: source.version or "unfinished" for name, source in known.items()}
    return sorted(name for name in actual.keys() | recorded if actual.get(name) != recorded.get(name))


def _sources_in(listed: Mapping[str, str]) -> dict[str, str]:
    return {name: version for name, version in listed.items() if is_source(name)}
