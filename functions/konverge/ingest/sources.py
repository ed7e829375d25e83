"""Make the state table say what a source says. Safe to repeat, and to resume after a crash."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import accumulate, groupby

from konverge.aws.errors import classified
from konverge.ingest.doubts import asks_to_keep, doubt_of
from konverge.ingest.grants import missing_grants
from konverge.ingest.guardrails import lost_guardrails, restore_guardrail
from konverge.ingest.instances import expand, notify_users, stored_catalog, unindex
from konverge.ingest.newcomers import first_records
from konverge.kinds.registry import kind_of
from konverge.lifecycle.inventory import declare, withdraw
from konverge.lifecycle.status.recovery import LastKnown, instances_in
from konverge.manifests.parse import MAX_SOURCE_BYTES, Parsed, parse, problem
from konverge.model.data import canonical
from konverge.model.errors import Terminal
from konverge.model.layout import status_key, tenant_of
from konverge.model.manifest import CLUSTER, Key, Manifest
from konverge.model.record import Declaration, Declared, Record, Removal
from konverge.model.source import Problem, Source
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import Changed, RemovalsDue
from konverge.store.bucket import Content
from konverge.store.item_codec import rivals_fit
from konverge.store.state import Store
from konverge.store.table import Lease, Refused
from konverge.topology import INGEST

# Twenty of the largest manifests fit a transaction, which takes 4 MB.
_NEW_AT_ONCE = 20
_MAX_PROBLEMS = 100
_MAX_PROBLEM_TEXT = 500
_MAX_PROBLEMS_BYTES = 60_000


def ingest(deployment: Deployment, hint: Changed) -> None:
    """The event is only a hint: events repeat and reorder, so the source is read again under a lease."""
    lease, source = deployment.store.lease_source(hint.name, INGEST.lease_seconds)
    try:
        with classified():
            if not (source.version and source.keys) and (lost := lost_guardrails(deployment)):
                # Released first, or two sources that declare guardrails could each wait for the other.
                deployment.store.release(lease)
                for declaration in lost:
                    restore_guardrail(deployment, declaration)
                lease, source = deployment.store.lease_source(hint.name, INGEST.lease_seconds)
            _ingest(deployment, lease, source, hint)
    except Terminal as refusal:
        # With no version, the sweep will try it again.
        advice = "use the bucket's own encryption, and split a source that is very large"
        problems = [problem("error", source.name, 1, "", f"could not be ingested: {refusal}", advice)]
        rejected = Source(name=source.name, keys=source.keys, problems=problems)
        deployment.store.save_source(lease, rejected, done=True)
    except Exception:
        with suppress(Refused):
            deployment.store.release(lease)
        raise


def _ingest(deployment: Deployment, lease: Lease, source: Source, hint: Changed) -> None:
    store, name = deployment.store, source.name
    content = deployment.sources.read(name, MAX_SOURCE_BYTES)
    is_read = content and content.version == source.version and source.valid
    if is_read and not (source.expanded_with and stored_catalog(deployment).outdates(source)):
        store.release(lease, news=hint.republish)
        return
    parsed = parse([(name, content.data)], tenant_of(name)) if content else Parsed()
    expansion = expand(deployment, source, parsed) if parsed.valid else None
    keys = [document.manifest.key for document in parsed.documents]
    known = store.records([*keys, *source.keys]) if parsed.valid else {}
    parsed.problems += _crowded(parsed, known)
    parsed.problems += missing_grants(deployment.settings, parsed.documents)
    if parsed.valid:
        # The inventory grows first, so a crash leaves no record that it does not list.
        dropped = set(source.keys) - set(keys)
        doubt = doubt_of(deployment, source, hint, content, dropped, known) if dropped else None
        instances = _instances(deployment, source) if set(keys) - known.keys() else {}
        both = list(dict.fromkeys(source.keys + keys))
        grown = Source(name=name, keys=both, unheeded=source.unheeded, blueprints=source.blueprints)
        store.save_source(lease, grown, done=False)
        source.keys = both
        now, grace = time.time(), deployment.settings.grace_seconds
        if dropped and deployment.rounds.current().is_indexed:
            store.note_removals({key.namespace for key in dropped}, now)
        removal = Removal(at=now, due=now + grace, doubt=doubt)
        if _match_inventory(store, source, parsed, known, instances, removal, content):
            # A review that began while the records were being written may have missed some.
            order = RemovalsDue(due=max(removal.due, time.time()))
            deployment.sources_queue.send([order.model_dump_json()], delay=grace)
        notify_users(deployment, source, parsed, known)
    else:
        keys, expansion = source.keys, None
    unindex(deployment, name, source.expanded_with.keys() - (expansion.expanded_with if expansion else ()))
    logger.info("Ingested" if parsed.valid else "Rejected", extra={"source": name})
    if content:
        result = Source(name=name, version=content.version, keys=keys, problems=_worst(parsed.problems))
        result.unheeded = not parsed.valid and (source.unheeded or asks_to_keep(content.data))
        result.blueprints = {} if parsed.valid else source.blueprints
        if expansion:
            # An instance that does not expand has not taken up what its blueprint says now.
            result.blueprints = expansion.blueprints | (source.blueprints if expansion.unexpanded else {})
            result.expanded_with, result.unexpanded = expansion.expanded_with, expansion.unexpanded
        store.save_source(lease, result, done=True)
    else:
        store.drop_source(lease)


def _instances(deployment: Deployment, source: Source) -> dict[Key, LastKnown]:
    """A source that the table has never held in full may have a status object from before a loss of state."""
    report = None if source.whole else deployment.bucket.read(status_key(source.name))
    return instances_in(report.data, report.metadata, time.time()) if report else {}


def _crowded(parsed: Parsed, known: Mapping[Key, Record]) -> list[Problem]:
    """A record holds its rivals' manifests too, and they must leave room for its state."""
    problems = []
    for document in parsed.documents:
        record = known.get(document.manifest.key)
        if record and record.declared.rivals and (holder := record.declared.current.source) != document.file:
            others = [rival for rival in record.declared.rivals if rival.source != document.file]
            if not rivals_fit([*others, Declaration(source=document.file, manifest=document.manifest, at=0)]):
                message = f"{holder} declares {record.key.label}, and there is no room for another copy"
                problems.append(document.error("metadata.name", message, "remove all but one"))
    return problems


def _match_inventory(
    store: Store,
    source: Source,
    parsed: Parsed,
    known: Mapping[Key, Record],
    instances: Mapping[Key, LastKnown],
    removal: Removal,
    content: Content | None,
) -> bool:
    """Returns whether the source let go of anything."""
    manifests = {document.manifest.key: document.manifest for document in parsed.documents}
    dropped = [key for key in source.keys if key not in manifests]
    version, origin = (content.version, content.origin) if content else (None, None)
    in_turn = (
        Declaration(source=source.name, manifest=manifest, at=removal.at, version=version, origin=origin)
        for manifest in _in_turn(manifests)
    )

    def declare_new(some: list[Declaration]) -> bool:
        return store.declare_new(first_records(some, kind_of, instances))

    for is_known, run in groupby(in_turn, lambda declaration: declaration.manifest.key in known):
        for some in _together(run):
            if is_known or len(some) == 1 or not declare_new(some):
                for each in some:
                    key = each.manifest.key
                    # Without its last known instance, what cannot be searched for would be made twice.
                    if is_known or key not in instances or not declare_new([each]):
                        store.redeclare(key, known.get(key), partial(_declare, each))
    store.redeclare_each(dict.fromkeys(dropped, partial(_withdraw, source.name, removal)), known)
    return bool(dropped)


def _in_turn(manifests: Mapping[Key, Manifest]) -> list[Manifest]:
    """An instance follows its last member, or it could be Ready by what they were before this edit."""
    members = {key: it.members for key, each in manifests.items() if (it := each.meaning.expansion)}
    awaited = {key: {member for member in keys if member in manifests} for key, keys in members.items()}
    first = (each for key, each in manifests.items() if not awaited.get(key))
    ordered = []
    for manifest in sorted(first, key=_turn):
        ordered.append(manifest)
        while (key := manifest.meaning.member_of) and manifest.key in awaited.get(key, ()):
            awaited[key].remove(manifest.key)
            if not awaited[key]:
                ordered.append(manifest := manifests[key])
    placed = {manifest.key for manifest in ordered}
    return ordered + [each for key, each in manifests.items() if key not in placed]


def _together(declarations: Iterable[Declaration]) -> Iterator[list[Declaration]]:
    """Batches for one transaction each. An instance that shares one with its members is spared a pass."""
    batch: list[Declaration] = []
    for declaration in declarations:
        batch.append(declaration)
        expansion = declaration.manifest.meaning.expansion
        # The next instance is likely to be as large as this one.
        if len(batch) + (len(expansion.members) if expansion else 0) >= _NEW_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


def _turn(manifest: Manifest) -> int:
    """Providers and namespaces come first, or their resources could start in the wrong account. What
    selects by label comes last, or it could start with only some of its matches."""
    if manifest.key.namespace == CLUSTER:
        return 0
    has_selector = '"matchLabels"' in canonical(manifest.spec)
    return 2 if has_selector or any(link.labels for link in manifest.meaning.links) else 1


def _declare(declaration: Declaration, record: Record | None) -> Declared:
    return declare(record.declared if record else None, declaration)


def _withdraw(source: str, removal: Removal, record: Record | None) -> Declared | None:
    return withdraw(record.declared, source, removal) if record else None


def _worst(problems: list[Problem]) -> list[Problem]:
    """As many as fit beside the inventory, errors first."""
    worst = sorted(problems, key=lambda p: p.severity != "error")[:_MAX_PROBLEMS]
    short = [p.having(path=p.path[:_MAX_PROBLEM_TEXT], message=p.message[:_MAX_PROBLEM_TEXT]) for p in worst]
    totals = accumulate(len(p.model_dump_json().encode()) for p in short)
    return [p for p, total in zip(short, totals, strict=True) if total <= _MAX_PROBLEMS_BYTES]
