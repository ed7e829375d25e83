"""Renaming a manifest. The new one takes over the old one's state and uid, and then rewrites the mark."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from konverge.lifecycle.decisions import Inherit, Wait
from konverge.lifecycle.fate import Lookup
from konverge.lifecycle.situation import Neighbours
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.renames import former_keys
from konverge.model.text import some
from konverge.references.sharing import users_in_words


def bars_move(old: Record, to: Key, new: Record | None) -> str | None:
    """Why a request to move is refused. `new` is what stands at `to`."""
    if (to.group, to.kind) != (old.key.group, old.key.kind):
        return "A move changes the name or the namespace, and keeps the kind"
    if old.leaving:
        return "Its removal has begun"
    if not old.state.may_exist:
        return "It has nothing of its own in AWS, so just rename its manifest"
    if new and (new.state.may_exist or new.manifest.policy.observe):
        return f"{to.label} already has an AWS resource of its own. Delete that first"
    return None


def predecessor(record: Record, lookup: Lookup) -> Record | None:
    """The record that this one's `konverge/moved-from` names, if there is still a resource to take over."""
    # One that has ever had a resource is done moving, even if that has vanished and the old name is reused.
    if record.declared.removal or record.declared.moved_from or record.status.confirmed:
        return None
    if record.declared.had_resource:
        return None
    for key in former_keys(record.manifest):
        if record.state.may_exist or (record.is_tenant and key.namespace != record.key.namespace):
            continue
        old = lookup(key)
        if not old or old.declared.moves_to not in (None, record.key) or bars_move(old, record.key, record):
            continue
        # A name that was declared with this manifest, or after it, is another resource's.
        # In a plan, a new record's time is 0.
        is_reused = not old.declared.removal and 0 < record.declared.created_at <= old.declared.created_at
        # After a loss of state, those times are only when the sources were read again.
        if not is_reused or record.instance.existence == "lost":
            return old
    return None


def annotated_moves(records: Iterable[Record], lookup: Lookup) -> dict[Key, Key]:
    """For each new name, the old one. Of two manifests that name the same old one, the first has it."""
    olds = ((predecessor(record, lookup), record.key) for record in records)
    pairs = sorted(((new, old.key) for old, new in olds if old), reverse=True)
    return {new: old for old, new in {old: new for new, old in pairs}.items()}


def renamed_away(
    dropped: Iterable[Key], declared: Iterable[Record], records: Mapping[Key, Record]
) -> set[Key]:
    """Those of `dropped` that are only renamed, so that nothing in AWS is removed.

    `declared` has a new record for each manifest that is being uploaded, and `records` those that are stored.
    """
    moving, named = set[Key](), set[Key]()
    for new in declared:
        if keys := former_keys(new.manifest):
            named.update(keys)
            if stored := records.get(new.key):
                again = stored.declared.having(current=new.declared.current, removal=None)
                new = replace(stored, declared=again.having(created_at=0))
            if old := predecessor(new, records.get):
                moving.add(old.key)
    empty = {key for key in named if key in records and not records[key].state.may_exist}
    return (moving | empty).intersection(dropped)


def when_inheriting(neighbours: Neighbours) -> Inherit | Wait | None:
    """Until it has taken over, it must not make a resource of its own."""
    if not (old := neighbours.renamed):
        return None
    waiting = f"It takes over from {old.key.label} once"
    if not old.declared.removal:
        return Wait(f"{waiting} {some(sorted(old.declared.sources))} no longer declares that")
    if users := neighbours.users_of_renamed:
        # Once the old record is gone, nothing would keep the resource for them.
        return Wait(f"{waiting} {users_in_words(old, users)} no longer refers to that")
    return Inherit(old)


def inherited(new: Record, old: Record) -> Record:
    declared = new.declared.having(
        uid=old.declared.uid, created_at=old.declared.created_at, moved_from=old.key, pause=old.declared.pause
    )
    instance = old.instance
    if create := instance.pending_create:
        instance = replace(instance, existence=replace(create, made_as=create.made_as or old.key))
    return replace(new, declared=declared, state=old.state).having(
        instance,
        replace(old.status, revision=new.status.revision, generation=new.status.generation, confirmed=0),
        replace(old.state.schedule, retry=new.state.schedule.retry),
        replace(old.state.journal, entries=new.state.journal.entries),
        # AWS needs the old targets until it has confirmed the new manifest.
        uses=old.state.uses | new.state.uses,
    )
