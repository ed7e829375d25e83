"""Paths that are left to others, as `konverge/ignore` writes them.

A path passes through a list to reach every item: `indexes.throughput`. `indexes[by-date].throughput`
reaches only the item that has `by-date` as one of its values.
"""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from konverge.diff.items import identifying, matching_items, tells_apart
from konverge.model.data import Json, Location, canonical, under
from konverge.model.secret import PLACEHOLDER, UNKNOWN

_STEP = re.compile(r"([^.\[\]]+)(?:\[([^\]]*)\])?")
# A path has no way to quote other characters.
_WRITABLE = re.compile(r"[\w/@-]+")
# An id such as `vpc-0a1b2c3d` will not do, since export may turn it into a reference.
_ITEM_NAME = re.compile(r"(?![a-z]+-(?=.*[0-9])[0-9a-z]{8,}$)[\w/@. -]+")


class Step(NamedTuple):
    name: str
    item: str | None
    """Chooses among the items of a list."""

    def chooses(self, item: Any) -> bool:
        return isinstance(item, dict) and (self.item is None or self.item in item.values())


def steps_of(path: str) -> list[Step]:
    return [Step(name, None if item in ("", "*") else item) for name, item in _STEP.findall(path)]


def is_ignored(path: str, ignored: Iterable[str]) -> bool:
    return any(under(path, each) for each in ignored)


def holds_ignored(path: str, ignored: Iterable[str]) -> bool:
    """Whether some part of the value at `path` is ignored."""
    return any(under(".".join(step.name for step in steps_of(each)), path) for each in ignored)


def reaches(path: str, fields: Json, at: Location) -> bool:
    """Whether `path` ignores the value that `fields` has at this location."""
    value: Any = fields
    for step in steps_of(path):
        if at[:1] != (step.name,):
            return False
        value, at = value[step.name], at[1:]
        if isinstance(value, list) and at:
            value, at = value[int(at[0])], at[1:]
        if step.item and not step.chooses(value):
            return False
    return True


def narrowest_path(fields: Json, at: Location) -> str:
    """The path that ignores this location, and as little else as it can. None leads into text."""
    path = ""
    value: Any = fields
    for step in at:
        if isinstance(value, dict) and _WRITABLE.fullmatch(str(step)):
            path, value = f"{path}.{step}", value.get(step)
        elif isinstance(items := value, list) and isinstance(value := items[int(step)], dict):
            path += _selector(value, [item for item in items if isinstance(item, dict)])
        else:
            break
    return path.removeprefix(".")


def _selector(item: Json, among: list[Json]) -> str:
    members = sorted(identifying(item), key=lambda member: not tells_apart(member, among))
    names = (name for member in members if isinstance(name := item[member], str) and name != PLACEHOLDER)
    return next((f"[{name}]" for name in names if _ITEM_NAME.fullmatch(name)), "")


def with_live_values(fields: Json, live: Json, ignored: Sequence[str]) -> Json:
    """`fields`, with what AWS has at the ignored paths."""
    merged = deepcopy(fields) if ignored else fields
    # Names go first, since items are matched by them.
    for steps in sorted(filter(None, map(steps_of, ignored)), key=lambda steps: steps[-1].name != "name"):
        _take(merged, live, steps, may_drop=False)
    return merged


def _take(ours: Json, theirs: Json, steps: Sequence[Step], may_drop: bool) -> None:
    """With `may_drop`, a value that AWS lacks is dropped. Otherwise it may be one that cannot be read."""
    step, *deeper = steps
    mine, actual = ours.get(step.name), theirs.get(step.name)
    if isinstance(mine, list) and (deeper or step.item):
        lists = [mine, actual if isinstance(actual, list) else []]
        # An item that the path names is matched by that name, whatever else in it has been edited.
        named = [list(filter(step.chooses, items)) for items in lists]
        is_chosen = bool(step.item and all(named))
        left, right = named if is_chosen else lists
        for item, live in _pairs(left, right, deeper, is_chosen):
            if step.chooses(item):
                for inner in [deeper] if deeper else [[Step(name, None)] for name in item | live]:
                    _take(item, live, inner, may_drop=True)
                    if len(inner) > 1 and item.get(inner[0].name) == {} and inner[0].name not in live:
                        # Nothing is left of it, and an item's empty map is not valid everywhere.
                        del item[inner[0].name]
    elif deeper:
        if isinstance(mine, dict | None) and isinstance(actual, dict | None):
            part = mine or {}
            _take(part, actual or {}, deeper, may_drop or bool(actual))
            ours.update({step.name: part} if part else {})
    elif actual is None:
        if may_drop or PLACEHOLDER in canonical(mine):
            ours.pop(step.name, None)
    elif not step.item and f"#{UNKNOWN}}}}}" not in canonical(actual):
        ours[step.name] = actual


def _pairs(
    ours: list[Any], theirs: list[Any], within: Sequence[Step], is_chosen: bool
) -> list[tuple[Json, Json]]:
    """Unnamed items of which none matches go by position, as after an edit of a list's only item."""
    if not all(isinstance(item, dict) for item in (*ours, *theirs)):
        return []
    pairs = matching_items(ours, theirs, but_for=[step.name for step in within[:1]])
    goes_by_name = not is_chosen and within[:1] != [Step("name", None)]
    is_named = goes_by_name and all("name" in item for item in (*ours, *theirs))
    return pairs if pairs or is_named or len(ours) != len(theirs) else list(zip(ours, theirs, strict=True))
