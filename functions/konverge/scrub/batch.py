"""Scrubbing a batch's records, and the history that quotes what they held."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from konverge.kinds.registry import kind_of
from konverge.model.history import Entry
from konverge.model.kind import Kind
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.secret import NO_KEY, DigestKey
from konverge.references.graph import Graph
from konverge.runtime.deployment import Deployment
from konverge.scrub.digests import resealed
from konverge.scrub.state import Scrubbed, quotes, scrubbed, scrubbed_entry, unquoting


def needs_scrubbing(record: Record, find: Callable[[Key], Record | None]) -> bool:
    return _cleaned(record, kind_of(record), find, NO_KEY) is not None


def scrub(deployment: Deployment, graph: Graph, records: Sequence[Record]) -> None:
    """History goes first, since the records are all that tells which values to look for."""
    key, states = deployment.digest_key, []
    values: dict[str, set[str]] = defaultdict(set)
    for record in records:
        if clean := _cleaned(record, graph.kind_of(record), graph.records.get, key):
            values[record.key.namespace] |= clean.values
            states.append((record, clean.state))
    for namespace, secrets in values.items():
        if secrets:
            _scrub_history(deployment, namespace, secrets)
    for record, state in states:
        record.state = state


def _cleaned(
    record: Record, kind: Kind | None, find: Callable[[Key], Record | None], key: DigestKey
) -> Scrubbed | None:
    clean = scrubbed(record, kind, find, key)
    record = replace(record, state=clean.state) if clean else record
    if not (kind and (found := resealed(record, kind, key))):
        return clean
    state, quotable = found
    return unquoting(replace(record, state=state), quotable | (clean.values if clean else set()))


def _scrub_history(deployment: Deployment, namespace: str, values: set[str]) -> None:
    """The whole namespace's, since a resource that used a value may be gone, or use it no longer."""
    paths: dict[Key, set[str]] = defaultdict(set)
    for key, entry in deployment.history.within(namespace, now=0):
        paths[key] |= {each.path for each in entry.diff if quotes(each, values)}

    def clean(key: Key, entry: Entry) -> Entry:
        return scrubbed_entry(entry, values, frozenset(paths[key]))

    deployment.history.rewrite(namespace, clean)
