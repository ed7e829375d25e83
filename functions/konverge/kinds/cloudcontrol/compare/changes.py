"""The three-way comparison within one property, as deep as its schema goes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from konverge.kinds.cloudcontrol.compare import equivalence
from konverge.kinds.cloudcontrol.compare.equivalence import Comparison, Parent, is_unset, member, unwrapped
from konverge.kinds.cloudcontrol.compare.items import holds_settings, is_padded, item_key, key_members
from konverge.kinds.cloudcontrol.compare.scalars import Match, text_of
from konverge.kinds.cloudcontrol.facts import facts
from konverge.kinds.cloudcontrol.schema import Property
from konverge.model.context import Context
from konverge.model.data import Json
from konverge.model.delta import Change

# Written into the manifest or not, these must not be quoted in status and events.
_CREDENTIAL = re.compile("(?i)password|passphrase|secret|token|credential|private|key")


def changes(
    node: Property, path: str, wanted: Any, last: Any, actual: Any, context: Context | None = None
) -> Iterator[Change]:
    """Objects are compared member by member. A list or a map is one value."""
    return _Field(node, path, context or Context()).changes(wanted, last, actual)


def covers(node: Property, wanted: Any, actual: Any, unseen: bool = True) -> bool:
    """Whether `actual` has all that `wanted` says. It may have more, such as AWS's defaults.

    With `unseen`, `actual` is a read: it lacks what is write-only, and AWS may have respelt the rest.
    """
    comparison = Comparison(node.type, Match.PRESUMED if unseen else Match.CERTAIN, unseen)
    return comparison.covers(node, wanted, actual)


@dataclass(frozen=True)
class _Field:
    node: Property
    path: str
    context: Context
    parent: Parent = None

    def changes(self, wanted: Any, last: Any, actual: Any) -> Iterator[Change]:
        node, path = self.node, self.path
        if node.read_only or (wanted is None and last is None):
            return
        if node.write_only:
            if not self._equal(last, wanted):
                yield Change(path, last, wanted, blind=True, secret=bool(_CREDENTIAL.search(path)))
        elif _by_member(node, wanted, last, actual):
            yield from self._member_changes(wanted, last or {}, actual or {})
        elif node.is_map and isinstance(actual, dict) and _are(dict, wanted, last):
            yield from self._map_changes(wanted or {}, last or {}, actual)
        elif isinstance(actual, list) and _are(list, wanted, last) and holds_settings(node):
            yield from self._setting_changes(wanted or [], last or [], actual)
        elif wanted is None:
            if not is_unset(node, actual):
                yield Change(path, actual, None)
        elif self._differs(wanted, last, actual):
            is_list = all(isinstance(each, list) for each in (wanted, last, actual))
            dropped = self._removed(wanted, last, actual) if is_list and is_padded(node) else {}
            yield Change(path, actual, wanted, dropped=dropped)
        else:
            yield from self._presumed(wanted, actual)

    def _presumed(self, wanted: Any, actual: Any) -> Iterator[Change]:
        """For a value that does not differ as far as we can tell. Nobody can have changed a fixed one."""
        may_stand_in = equivalence.may_be_presumed(wanted) and not self.node.is_fixed
        if may_stand_in and not self._covers(Match.LIKELY, wanted, actual):
            yield Change(self.path, actual, wanted, presumed=True)

    def _member_changes(self, wanted: Any, last: Json, actual: Json) -> Iterator[Change]:
        node = self.node
        # What is left of a removed object still has to be valid.
        staying = node.schema.get("required", ()) if wanted is None else ()
        for key in (wanted or {}) | last:
            if node.aws_key(key) not in staying:
                field = _Field(node.part(key), f"{self.path}.{key}", self.context, (node, wanted or {}))
                yield from field.changes((wanted or {}).get(key), last.get(key), member(node, actual, key))

    def _map_changes(self, wanted: Json, last: Json, actual: Json) -> Iterator[Change]:
        """Keys that others added stay."""
        merged = {key: value for key, value in actual.items() if key not in last} | wanted
        ours = {key: value for key, value in last.items() if key in merged}
        if merged == actual:
            return
        if merged.keys() != actual.keys() or self._differs(wanted, ours or None, actual):
            yield Change(self.path, actual, merged or None)

    def _setting_changes(self, wanted: list[Any], last: list[Any], actual: list[Any]) -> Iterator[Change]:
        """Settings that the manifest never had stay. A removed one gets its default, where that is known."""
        node, removed = self.node, self._removed(wanted, last, actual)
        rows = (row for row in facts(node.type.name, "setting default") if row.steps == node.path)
        defaults = dict(row.value.split("=", 1) for row in rows)
        resets = [
            {key_members(node)[0]: key, node.item.manifest_key("Value"): defaults[key]}
            for key in removed
            if key in defaults
        ]
        unknown = {key: item for key, item in removed.items() if key not in defaults}
        declared = {self._label(item) for item in wanted}
        kept = [item for item in last if self._label(item) in declared]
        if unknown or self._differs(wanted + resets, kept or None, actual):
            others = [
                item for item in actual if (key := self._label(item)) not in declared and key not in removed
            ]
            yield Change(self.path, actual, wanted + resets + others or None, dropped=unknown)

    def _removed(self, wanted: list[Any], last: list[Any], actual: list[Any]) -> Json:
        """By key, the live items that were applied and are no longer wanted."""
        gone = {self._label(item) for item in last} - {self._label(item) for item in wanted}
        return {key: item for item in actual if (key := self._label(item)) in gone}

    def _label(self, item: Any) -> str:
        key = item_key(self.node, item)
        return "/".join(map(text_of, key if isinstance(key, tuple) else [key]))

    def _differs(self, wanted: Any, last: Any, actual: Any) -> bool:
        if not self._covers(Match.PRESUMED, wanted, actual):
            return True
        fixed = self.node.is_fixed
        if last is None:
            # A field that is new in the manifest is sent unless AWS certainly has it.
            return self.context.remembered and not fixed and not self._covers(Match.CERTAIN, wanted, actual)
        if last == wanted:
            return False
        if self._edits_write_only(wanted, last):
            return True
        return self._hides_an_edit(wanted, last, actual) and not (
            fixed and self._respells(wanted, last, actual)
        )

    def _edits_write_only(self, wanted: Any, last: Any) -> bool:
        return not self._equal(*(self.node.only(each, self.node.type.write_only) for each in (last, wanted)))

    def _hides_an_edit(self, wanted: Any, last: Any, actual: Any) -> bool:
        """A removal within the value does not show against the live one, and a new order or case may not."""
        if wanted == actual:
            return False
        if isinstance(unwrapped(wanted), dict | list) and not self._covers(Match.CERTAIN, last, wanted):
            return True
        return not (self._covers(Match.CERTAIN, wanted, last) or self._covers(Match.CERTAIN, wanted, actual))

    def _respells(self, wanted: Any, last: Any, actual: Any) -> bool:
        """Whether an edit only changes an order or a case that AWS did not keep the last time either."""
        alike = self._covers(Match.PRESUMED, last, wanted) or text_of(last).lower() == text_of(wanted).lower()
        return alike and not self._covers(Match.CERTAIN, last, actual)

    def _covers(self, needs: Match, wanted: Any, actual: Any, unseen: bool = True) -> bool:
        comparison = Comparison(self.node.type, needs, unseen, self.context)
        return comparison.covers(self.node, wanted, actual, self.parent)

    def _equal(self, one: Any, other: Any) -> bool:
        return all(self._covers(Match.CERTAIN, a, b, unseen=False) for a, b in ((one, other), (other, one)))


def _by_member(node: Property, wanted: Any, last: Any, actual: Any) -> bool:
    if not node.members or not _are(dict, wanted, last, actual):
        return False
    if any("." in key for key in (wanted or {}) | (last or {})):
        # A dotted path could not name it.
        return False
    if wanted is None:
        # Removing the whole object would take its create-only parts along.
        return node.only(actual, node.type.create_only) is not None
    return actual is not None or node.only(wanted, node.type.write_only) is not None


def _are(shape: type, *values: Any) -> bool:
    return all(value is None or isinstance(value, shape) for value in values)
