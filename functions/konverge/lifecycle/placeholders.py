"""Keeping export's placeholder out of writes, where validation cannot tell that it would be sent.

AWS may have lost the item whose value is ignored, and a repair goes by what was last applied.
"""

from konverge.lifecycle.decisions import Update
from konverge.model.data import Json, spell, strings
from konverge.model.kind import Kind
from konverge.model.secret import PLACEHOLDER
from konverge.model.text import some


def bar_to_sending(fields: Json) -> str | None:
    if not (places := [spell(("spec", *at)) for at, text in strings(fields) if PLACEHOLDER in text]):
        return None
    return (
        f"{some(places)} would be sent as {PLACEHOLDER}, since AWS has no real value to keep there. "
        "Write the real value or a secret reference, and take the path out of konverge/ignore"
    )


def bar_to_update(kind: Kind, update: Update) -> str | None:
    """A patch carries only its changes. A native kind's API may take every field each time."""
    changed = {path: change.new for path, change in update.delta.changes.items()}
    return bar_to_sending(update.target.fields if changed and not kind.traits.long_operations else changed)
