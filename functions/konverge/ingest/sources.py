"""Make the state table say what a source says. Safe to repeat, and to resume after a crash."""

import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import accumulate, groupby

from konverge.aws.errors import classified
from konverge.ingest.arrivals.holds import QUIET_SECONDS, hold_new_namespaces, was_ordered
from konverge.ingest.arrivals.mentions import blocked_namespaces
from konverge.ingest.doubts import asks_to_keep, doubt_of
from konverge.ingest.grants import missing_grants
from konverge.ingest.guardrails import lost_guardrails, restore_guardrail
from konverge.ingest.instances import expand, notify_users, stored_catalog, unindex
from konverge.ingest.newcomers import first_records
from konverge.ingest.recovery.instances import Recovery
from konverge.kinds.registry import kind_of
from konverge.lifecycle.inventory import declare, withdraw
from konverge.manifests.parse import MAX_SOURCE_BYTES, Parsed, parse, problem
from konverge.model.data import canonical
from konverge.model.derived import derived_from
from konverge.model.errors import Terminal
from konverge.model.layout import tenant_of
from konverge.model.manifest import CLUSTER, Key, Manifest
from konverge.model.record import Declaration, Declared, Record, Removal
from konverge.model.source import Problem, Source
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import REVIEW_ARRIVALS, Changed, RemovalsDue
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
        rejected = source.unfinished(problems=problems)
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
    # A crash may have come between a new namespace's hold and the order for its review.
    holds_arrivals = source.blocks or (source.keys and not source.version)
    if parsed.valid:
        result = _accept(deployment, lease, source, hint, content, parsed, known)
    else:
        assert content
        expansion, result = None, source.unfinished(unheeded=source.unheeded or asks_to_keep(content.data))
        result.blocks = blocked_namespaces(store, source, content.data, parsed)
    unindex(deployment, name, source.expanded_with.keys() - (expansion.expanded_with if expansion else ()))
    deployment.sources_queue.send([REVIEW_ARRIVALS] if holds_arrivals else [], delay=1)
    logger.info("Ingested" if parsed.valid else "Rejected", extra={"source": name})
    if content:
        result.version, result.problems = content.version, _worst(parsed.problems)
        if expansion:
            # An instance that does not expand has not taken up what its blueprint says now.
            result.blueprints = expansion.blueprints | (source.blueprints if expansion.unexpanded else {})
            result.expanded_with, result.unexpanded = expansion.expanded_with, expansion.unexpanded
        store.save_source(lease, result, done=True)
    else:
        store.drop_source(lease)


def _accept(
    deployment: Deployment,
    lease: Lease,
    source: Source,
    hint: Changed,
    content: Content | None,
    parsed: Parsed,
    known: Mapping[Key, Record],
) -> Source:
    """Makes the records match a valid version. Returns the source with its new inventory."""
    store, manifests = deployment.store, {each.manifest.key: each.manifest for each in parsed.documents}
    dropped, new = set(source.keys) - manifests.keys(), manifests.keys() - known.keys()
    doubt = doubt_of(deployment, source, hint, content, dropped, known) if dropped else None
    recovery = Recovery(deployment, source, manifests, known)
    instances = recovery.recover()
    # The inventory grows first, so a crash leaves no record that it does not list.
    source.keys = list(dict.fromkeys([*source.keys, *manifests]))
    source.listed_by = recovery.lists.listed_by()
    store.save_source(lease, source.unfinished(), done=False)
    recovery.lists.write()
    is_ordered = bool(content and was_ordered(content, manifests))
    arriving = hold_new_namespaces(deployment, new, known, is_ordered)
    now, grace = time.time(), deployment.settings.grace_seconds
    if dropped and deployment.rounds.current().is_indexed:
        store.note_removals({key.namespace for key in dropped}, now)
    removal = Removal(at=now, due=now + grace, doubt=doubt)
    first = partial(first_records, kind_of=kind_of, instances=instances, arriving=arriving)
    _declare_all(store, _declarations(source, _in_turn(manifests, known), content, now), known, first)
    withdrawal = partial(_withdraw, source.name, removal)
    store.redeclare_each({key: withdrawal for key in source.keys if key in dropped}, known)
    if dropped:
        # A review that began while the records were being written may have missed some.
        order = RemovalsDue(due=max(removal.due, time.time()))
        deployment.sources_queue.send([order.model_dump_json()], delay=grace)
    notify_users(deployment, source, parsed, known)
    if arriving:
        deployment.sources_queue.send([REVIEW_ARRIVALS], delay=0 if is_ordered else QUIET_SECONDS)
    return Source(name=source.name, keys=list(manifests))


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


def _declarations(
    source: Source, manifests: Iterable[Manifest], content: Content | None, now: float
) -> Iterator[Declaration]:
    version, origin = (content.version, content.origin) if content else (None, None)
    for manifest in manifests:
        yield Declaration(source=source.name, manifest=manifest, at=now, version=version, origin=origin)


def _declare_all(
    store: Store,
    declarations: Iterable[Declaration],
    known: Mapping[Key, Record],
    first: Callable[[list[Declaration]], list[Record]],
) -> None:
    """`first` makes the records of new resources, with the state in which they start."""
    for is_known, run in groupby(declarations, lambda declaration: declaration.manifest.key in known):
        for some in _together(run):
            if is_known or len(some) == 1 or not store.declare_new(first(some)):
                for each in some:
                    if is_known or not store.declare_new(first([each])):
                        key = each.manifest.key
                        store.redeclare(key, known.get(key), partial(_declare, each))


def _in_turn(manifests: Mapping[Key, Manifest], known: Container[Key]) -> list[Manifest]:
    """An instance follows its members and a holder its parts, or it could be Ready by their old status."""
    parts = {key for each in manifests.values() for key in derived_from(each) if key in known}
    members = {key: it.members for key, each in manifests.items() if (it := each.meaning.expansion)}
    awaited = {key: {member for member in keys if member in manifests} for key, keys in members.items()}
    first = (each for key, each in manifests.items() if not awaited.get(key))
    ordered = []
    for manifest in sorted(first, key=lambda each: _turn(each, each.key in parts)):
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


def _turn(manifest: Manifest, is_known_part: bool) -> int:
    """Providers and namespaces come first, or their resources could start in the wrong account. What
    selects by label comes last, or it could start with only some of its matches."""
    if manifest.key.namespace == CLUSTER:
        return 0
    if is_known_part:
        return 1
    has_selector = '"matchLabels"' in canonical(manifest.spec)
    return 3 if has_selector or any(link.labels for link in manifest.meaning.links) else 2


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
