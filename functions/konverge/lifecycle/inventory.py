"""Which source holds an identity, and what happens when it lets go."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias
from uuid import uuid4

from konverge.lifecycle.decisions import Idle
from konverge.lifecycle.fate import Fate, Lookup, fate, holder_key
from konverge.model.data import digest
from konverge.model.manifest import Key, Manifest
from konverge.model.record import Declaration, Declared, Record, Removal
from konverge.model.state import PendingApproval, Reason
from konverge.model.text import timestamp
from konverge.model.unknown import unknown

Uploads: TypeAlias = Mapping[str, Mapping[Key, Manifest]]
"""What each source would declare. One that is to go declares nothing."""

# A differing rival older than this is a forgotten copy, not the first half of a move.
_MOVE_SECONDS = 3600


class Verdict(NamedTuple):
    """On a removal."""

    hold: str | None = None
    needed_by: str | None = None

    @property
    def clears(self) -> bool:
        return not (self.hold or self.needed_by)


def declare(declared: Declared | None, new: Declaration) -> Declared:
    if declared is None:
        return Declared(uid=str(uuid4()), created_at=new.at, current=new)
    if declared.current.source == new.source:
        return _hand_to(declared, declared.current if declared.current.manifest == new.manifest else new)
    if not any(rival.source == new.source and rival.manifest == new.manifest for rival in declared.rivals):
        declared = declared.having(rivals=[*_rivals_but(declared, new.source), new], removal=None)
    return _succeed(declared, new.at)


def withdraw(declared: Declared, source: str, removal: Removal) -> Declared:
    """`removal` applies if no other source declares it."""
    released = declared.released or declared.current.source == source
    declared = declared.having(released=released, rivals=_rivals_but(declared, source))
    if released and not declared.rivals:
        return declared.having(removal=declared.removal or removal)
    return _succeed(declared, removal.at)


def after_uploads(
    records: Mapping[Key, Record], uploads: Uploads, removal: Removal, doubts: Mapping[str, str]
) -> tuple[dict[Key, Record], set[Key]]:
    """The records as ingest would leave them, and the keys that these sources declare or drop.

    `doubts` has the `Removal.doubt` of what each source drops.
    """
    after, keys = dict(records), set[Key]()
    for source, manifests in uploads.items():
        for key, manifest in manifests.items():
            new = Record.of(manifest, source)
            new.declared.uid = unknown()
            if record := after.get(key):
                declaration = Declaration(source=source, manifest=manifest, at=removal.at)
                new = replace(record, declared=declare(record.declared, declaration))
            after[key] = new
            keys.add(key)
    for key, record in records.items():
        for source in sorted(record.declared.sources & uploads.keys()):
            if key not in uploads[source] and not after[key].declared.removal:
                its_own = removal.having(doubt=doubts.get(source))
                after[key] = replace(record, declared=withdraw(after[key].declared, source, its_own))
                keys.add(key)
    return after, keys


def awaiting_consent(record: Record, lookup: Lookup | None = None) -> Idle | None:
    """Set while nothing may be done in AWS, because no source holds the resource.

    A part's fate depends on its holder. Without `lookup`, only what reconcile last said can tell it.
    """
    declared = record.declared
    removal, current = declared.removal, declared.current
    if removal and not removal.cleared:
        change, state = PendingApproval(digest(["remove", removal.at])), record.state
        if not lookup and holder_key(record) and not record.unseen and state.status.approval == change:
            return Idle(state.status.reason, state.status.message, change)
        outcome = _outcome(record, lookup)
        if removal.hold:
            return Idle(
                Reason.APPROVAL_REQUIRED,
                f"Not {outcome}, because {removal.hold}. "
                "Declare it again to keep it, or run `konverge approve`",
                change,
            )
        needed_by = removal.needed_by
        when = f"once it is not needed by {needed_by}," if needed_by else f"after {timestamp(removal.due)}"
        return Idle(
            Reason.PENDING_DELETION,
            f"{current.source} no longer declares it. "
            f"It will be {outcome} {when} unless it is declared again",
            change,
        )
    if declared.released and declared.rivals:
        rival = declared.rivals[0]
        return Idle(
            Reason.APPROVAL_REQUIRED,
            f"{current.source} no longer declares it, and {rival.source} has an older copy that differs. "
            "Update or remove that copy, or run `konverge approve` to apply it",
            PendingApproval(digest(["take over", rival.source, rival.at, current.at])),
        )
    return None


def approve(declared: Declared, change: str) -> Declared:
    """Let the change that is waiting go ahead."""
    declared = declared.having(approved=change)
    if declared.removal:
        return rule_on_removal(declared, Verdict())
    return _hand_to(declared, declared.rivals[0]) if declared.released else declared


def rule_on_removal(declared: Declared, verdict: Verdict) -> Declared:
    assert declared.removal
    return declared.having(removal=declared.removal.having(**verdict._asdict(), cleared=verdict.clears))


def as_cleared(records: Mapping[Key, Record], keys: Iterable[Key]) -> dict[Key, Record]:
    return {
        key: replace(records[key], declared=rule_on_removal(records[key].declared, Verdict())) for key in keys
    }


def _outcome(record: Record, lookup: Lookup | None) -> str:
    """Where the fate is not known yet, it is not guessed."""
    outcome = fate(record, lookup or (lambda _: None))
    unknown_yet = (holder_key(record) and not lookup) or (
        outcome is Fate.DELETED and not record.state.may_exist
    )
    return "removed" if unknown_yet else outcome


def _succeed(declared: Declared, now: float) -> Declared:
    if declared.released:
        current = declared.current
        for rival in declared.rivals:
            if rival.manifest == current.manifest or rival.at >= max(current.at, now - _MOVE_SECONDS):
                return _hand_to(declared, rival)
    return declared


def _hand_to(declared: Declared, holder: Declaration) -> Declared:
    return declared.having(
        generation=declared.generation + (holder.manifest != declared.current.manifest),
        current=holder,
        released=False,
        removal=None,
        rivals=_rivals_but(declared, holder.source),
    )


def _rivals_but(declared: Declared, source: str) -> list[Declaration]:
    return [rival for rival in declared.rivals if rival.source != source]
