"""Matching the items of a manifest's list with AWS's, for any kind."""

import re
from collections.abc import Collection, Iterable
from typing import Any

_IDENTIFYING = re.compile(r"(?i)(name|id|key|region|arn)$")


def is_within(ours: Any, theirs: Any) -> bool:
    """Whether `theirs` has all that `ours` says. AWS may have filled in more."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return all(is_within(value, theirs.get(name)) for name, value in ours.items())
    if isinstance(ours, list) and isinstance(theirs, list):
        return all(any(is_within(item, other) for other in theirs) for item in ours)
    return bool(ours == theirs)


def matching_items(
    ours: list[Any], theirs: list[Any], but_for: Collection[str] = ()
) -> list[tuple[Any, Any]]:
    """By a member that tells the items apart, or else by all members. Those in `but_for` may differ."""
    first = ours[0] if ours and all(isinstance(item, dict) for item in (*ours, *theirs)) else {}
    for name in identifying(first.keys() - but_for):
        if tells_apart(name, ours) and tells_apart(name, theirs):
            by_value = {item[name]: item for item in theirs}
            return [(item, by_value[item[name]]) for item in ours if item[name] in by_value]
    pairs, left = [], list(theirs)
    for item in ours:
        rest = {name: item[name] for name in item.keys() - but_for} if first else item
        if (at := next((at for at, other in enumerate(left) if is_within(rest, other)), None)) is not None:
            pairs.append((item, left.pop(at)))
    return pairs


def identifying(members: Iterable[str]) -> list[str]:
    """Those that may say which item this is, the likeliest first."""
    names = filter(_IDENTIFYING.search, members)
    return sorted(names, key=lambda name: (name.lower() != "name", not name.lower().endswith("name"), name))


def tells_apart(name: str, items: list[Any]) -> bool:
    return len({item[name] for item in items if isinstance(item.get(name), str | int)}) == len(items)
