"""Whether a source that is not in force could matter to a new namespace. It may not parse."""

import re
from collections import Counter

from konverge.manifests.parse import Parsed
from konverge.model.guardrail import GUARDRAIL
from konverge.model.layout import tenant_of
from konverge.model.manifest import ANY, CLUSTER, PROVIDER_ANNOTATION, Manifest
from konverge.model.provider import Namespace, Provider
from konverge.model.source import Source
from konverge.store.state import Store

_KINDS = "|".join((Provider.name, Namespace.name, GUARDRAIL))
_DECLARATION = re.compile(rf"kind\W+({_KINDS})\b", re.IGNORECASE)
_MISSPELT_KIND = re.compile(rf"did you mean ({_KINDS})\?")
_MISSPELT_CHOICES = ("did you mean default?", f"did you mean {PROVIDER_ANNOTATION}?")
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def may_matter(data: bytes) -> bool:
    return bool(_DECLARATION.search(_words(data)))


def blocked_namespaces(store: Store, source: Source, data: bytes, parsed: Parsed) -> list[str]:
    """Those for which a rejected version seems to choose a provider or add a guardrail. `ANY` is all."""
    suggestions = " ".join(each.suggestion for each in parsed.problems if each.path == "kind")
    words = _words(data)
    written = Counter(kind.lower() for kind in _DECLARATION.findall(words))
    if tenant_of(source.name) is not None or not (written or _MISSPELT_KIND.search(suggestions)):
        return []
    records = store.records(key for key in source.keys if key.namespace == CLUSTER)
    readable = {
        each.manifest.key: each.manifest
        for each in parsed.documents
        if each.manifest.key.namespace == CLUSTER
    }
    blocked = {
        key.name if key.kind == Namespace.name else ANY
        for key, manifest in readable.items()
        if (effect := _effect(manifest)) and not (key in records and effect == _effect(records[key].manifest))
    }
    # A document with a mistake is known only by its words. It may be one that is in force.
    has_bad_annotation = any(each.path.startswith("metadata.annotations") for each in parsed.problems)
    if not (PROVIDER_ANNOTATION in words or has_bad_annotation):
        del written[Namespace.name.lower()]
    is_new = written - Counter(key.kind.lower() for key in readable.keys() | records)
    chooses = written and any(each.suggestion in _MISSPELT_CHOICES for each in parsed.problems)
    return [ANY] if is_new or chooses or _MISSPELT_KIND.search(suggestions) else sorted(blocked)


def _effect(manifest: Manifest) -> object:
    """On a resource that does not name it."""
    if manifest.kind == Provider.name:
        # Crossplane's manifests use a provider called `default`, if there is one.
        return manifest.spec.get("default") or manifest.key.name == "default"
    return manifest.kind == GUARDRAIL or manifest.metadata.annotations.get(PROVIDER_ANNOTATION)


def _words(data: bytes) -> str:
    """Without comments. Dropping zero bytes makes UTF-16 readable too."""
    return _COMMENT.sub("", data.replace(b"\0", b"").decode(errors="replace"))
