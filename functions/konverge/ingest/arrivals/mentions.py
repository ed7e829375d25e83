"""Whether a source that is not in force could matter to a new namespace. It may not parse."""

import re
from collections import Counter

from konverge.manifests.parse import Parsed
from konverge.model.guardrail import GUARDRAIL
from konverge.model.layout import tenant_of
from konverge.model.manifest import CLUSTER, PROVIDER_ANNOTATION, Manifest
from konverge.model.provider import Namespace, Provider
from konverge.model.source import Source
from konverge.store.state import Store

_KINDS = "|".join((Provider.name, Namespace.name, GUARDRAIL))
_DECLARATION = re.compile(rf"kind\W+({_KINDS})\b", re.IGNORECASE)
_MISSPELT_KIND = re.compile(rf"did you mean ({_KINDS})\?")


def may_matter(data: bytes) -> bool:
    return bool(_DECLARATION.search(_words(data)))


def blocks_arrivals(store: Store, source: Source, data: bytes, parsed: Parsed) -> bool:
    """Whether a rejected version seems to choose a provider, or add a guardrail, beyond the last good one."""
    if tenant_of(source.name) is not None:
        return False
    if any(each.path == "kind" and _MISSPELT_KIND.search(each.suggestion) for each in parsed.problems):
        return True
    words = _words(data)
    if not (written := Counter(kind.lower() for kind in _DECLARATION.findall(words))):
        return False
    records = store.records(key for key in source.keys if key.namespace == CLUSTER)
    in_force = {key: _choice(record.manifest) for key, record in records.items()}
    readable = {each.manifest.key: _choice(each.manifest) for each in parsed.documents}
    if any(choice and choice != in_force.get(key) for key, choice in readable.items()):
        return True
    # A document with a mistake is known only by its words.
    if any(each.suggestion == "did you mean default?" for each in parsed.problems):
        return True
    if PROVIDER_ANNOTATION not in words:
        del written[Namespace.name.lower()]
    return bool(written - Counter(key.kind.lower() for key in in_force))


def _choice(manifest: Manifest) -> object:
    """What it says of where resources go."""
    if manifest.key.namespace != CLUSTER:
        return None
    is_provider = manifest.kind == Provider.name
    return (
        manifest.spec.get("default")
        if is_provider
        else manifest.metadata.annotations.get(PROVIDER_ANNOTATION)
    )


def _words(data: bytes) -> str:
    """Dropping zero bytes makes UTF-16 readable too."""
    return data.replace(b"\0", b"").decode(errors="replace")
