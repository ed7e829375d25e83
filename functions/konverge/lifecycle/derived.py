"""What a manifest's derived parts mean for its status: it is shown as Ready only once they are too.

They refer to it, so this never bears on `Record.ready`, by which it is usable.
"""

from konverge.lifecycle.decisions import MATCHES, Idle
from konverge.lifecycle.fate import Lookup
from konverge.model.derived import derived_from
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.state import STUCK, Derived, Reason
from konverge.model.text import some


def parts_to_read(holder: Record) -> list[Key]:
    """Those that it declares, and those that it has dropped and that may still be in AWS."""
    known = holder.status.derived.keys if holder.status.derived else ()
    return list(dict.fromkeys([*derived_from(holder.manifest), *known]))


def parts_now(holder: Record, lookup: Lookup, now: float) -> Derived | None:
    """None for a manifest that has never had a part."""
    was = holder.status.derived
    if not (keys := parts_to_read(holder)):
        return was
    declared, kept, awaited = derived_from(holder.manifest), [], {}
    for key in keys:
        part = lookup(key)
        holders = holders_of(part) if part else {}
        if key in declared or holder.key in holders:
            kept.append(key)
        is_met = part and part.ready and holder.key in holders
        # A dropped one has a grace period, so it counts only if its removal is stuck.
        if (why := holders.get(holder.key)) or (key in declared and not is_met):
            awaited[key] = why
    was = was or Derived()
    return Derived(kept, awaited, was.since if bool(awaited) == bool(was.awaited) else now)


def holders_of(part: Record) -> dict[Key, Reason | None]:
    """The manifests that declare it as a part, each with the reason why it is stuck for that one."""
    stuck = part.status.reason if part.status.reason in STUCK and not part.unseen else None
    claims = [*((each, Reason.CONFLICT) for each in part.declared.rivals), (part.declared.current, stuck)]
    return {
        meaning.owner: why
        for declaration, why in claims
        if (meaning := declaration.manifest.meaning).owner
        and meaning.owner != meaning.member_of
        and not meaning.policy.observe
    }


def held_by_parts(derived: Derived, own_message: str) -> Idle:
    """In place of Synced. What else its own message says stays."""
    names = some(key.label + (f" ({why})" if why else "") for key, why in derived.awaited.items())
    parts = "parts" if len(derived.awaited) > 1 else "part"
    rest = (each for each in own_message.split(". ") if each != MATCHES)
    return Idle(Reason.PART_NOT_READY, ". ".join([f"See the status of its {parts} {names}", *rest]))
