"""From changes to an RFC 6902 patch against the model as it was read."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeAlias

from konverge.kinds.cloudcontrol.compare.changes import changes, covers
from konverge.kinds.cloudcontrol.compare.items import item_key
from konverge.kinds.cloudcontrol.schema import Property
from konverge.kinds.cloudcontrol.updates import write_only
from konverge.kinds.cloudcontrol.updates.refused import remove_refused
from konverge.kinds.cloudcontrol.updates.write_only import Resend
from konverge.model.context import Context
from konverge.model.data import Json, canonical, dig, plant, under
from konverge.model.delta import Change
from konverge.model.secret import concealed

Names: TypeAlias = tuple[str, ...]
"""A path as manifests spell it. A step into a list adds nothing."""

_LOGIN = re.compile(r"(?i)(user|username|login|clientid|keyid)$")


@dataclass(frozen=True)
class ChangeSince(Change):
    """A change to a value with write-only parts. Only `last` can tell whether those changed too."""

    last: Any = field(default=None, repr=False)


def changes_to_patch(
    node: Property, path: str, wanted: Any, last: Any, actual: Any, context: Context | None = None
) -> Iterator[Change]:
    for change in changes(node, path, wanted, last, actual, context):
        if change.blind or node.only(wanted, node.type.write_only) is None:
            yield change
        else:
            yield ChangeSince(
                **vars(change), last=dig({"last": last}, "last" + change.path.removeprefix(path))
            )


class Patch:
    """The model is changed as the update should leave it, and then compared with the read."""

    def __init__(
        self,
        root: Property,
        live: Json,
        wanted: Json,
        edits: Sequence[Change],
        ignored: Sequence[str] = (),
        tags: str | None = None,
    ) -> None:
        """`wanted` supplies only what has to go unchanged. `tags` is the name of the tag property."""
        self.operations: list[Json] = []
        self.extra: list[str] = []
        """The paths that it carries or removes although they have not changed."""
        self.forced: list[str] = []
        """Those of them with a credential or code that AWS refuses to go without, or with a secret."""
        self.stale: list[str] = []
        """Those that only the schema makes it carry, and for which AWS may hold a newer value."""
        self._ignored, self._edited = ignored, {tuple(edit.path.split(".")) for edit in edits}
        self._only_tags = self._edited == {(tags,)}
        model, source = deepcopy(live), root.without(deepcopy(wanted), root.type.sealed)
        for edit in edits:
            self._edit(root, model, source, edit)
        if not any(self._between(root, live, model, (), "")):
            return
        self._complete(root, model, live, source, ())
        self.extra = sorted({*self.extra, *remove_refused(root, model, source, self._edited)})
        self.operations = list(self._between(root, live, model, (), ""))

    def is_ignored(self, path: str) -> bool:
        return any(under(path, prefix) for prefix in self._ignored)

    def _edit(self, root: Property, model: Json, source: Json, edit: Change) -> None:
        path = tuple(edit.path.split("."))
        node = reduce(Property.part, path, root)
        # A switch that is on has to be turned off in so many words.
        if node.says_by_absence(edit.new) and edit.new is not False:
            for each in (model, source):
                holder = dig(each, ".".join(path[:-1])) if path[1:] else each
                if isinstance(holder, dict):
                    holder.pop(path[-1], None)
            return
        new = _sendable(node, edit.new)
        last = edit.last if isinstance(edit, ChangeSince) else edit.old if edit.blind else None
        plant(source, edit.path, deepcopy(new))
        plant(model, edit.path, self._trimmed(node, new, last, edit.old, path))

    def _trimmed(self, node: Property, new: Any, last: Any, old: Any, path: Names) -> Any:
        """A value that is replaced whole, without the unchanged credentials and code within it."""
        if isinstance(new, list):
            return [
                self._trimmed(
                    node.item, item, _counterpart(node, new, at, last), _counterpart(node, new, at, old), path
                )
                for at, item in enumerate(new)
            ]
        if not isinstance(new, dict):
            return new
        # What AWS no longer has is made again, with all its parts.
        last, old = (last, old) if isinstance(last, dict) and isinstance(old, dict) else ({}, {})
        changed = [key for key in new if concealed(new[key]) != last.get(key)]
        kept = {}
        for key, value in new.items():
            part, here = node.part(key), (*path, key)
            is_hidden = key in node.members and part.is_in(node.type.write_only)
            is_kept_by_aws = key not in changed and _stays_behind(node, part, value, changed)
            if not (is_hidden and (is_kept_by_aws or self.is_ignored(".".join(here)))):
                kept[key] = self._trimmed(part, value, last.get(key), old.get(key), here)
        return kept

    def _complete(self, node: Property, model: Any, live: Any, source: Any, path: Names) -> None:
        """Adds to `model` what the handler needs from `source` although it has not changed."""
        is_edited = any(path[: len(edited)] == edited for edited in self._edited)
        if isinstance(model, list) and isinstance(source, list):
            for at, item in enumerate(model):
                given = source[at] if is_edited else _same_item(node, item, source, len(model))
                self._complete(node.item, item, item, given, path)
        if not (isinstance(model, dict) and isinstance(source, dict)):
            return
        hidden = node.type.write_only
        for key, value in source.items():
            part, here = node.part(key), (*path, key)
            if value is None or not (part.holds(hidden) or part.is_in(hidden)):
                continue
            if key in model:
                self._complete(part, model[key], (live or {}).get(key), value, here)
            elif part.is_in(hidden):
                if not is_edited and self._goes_again(node, part, value, here):
                    self._resend(part, model, value, here)
                elif (row := part.fact("kept by")) and (switch := node.manifest_key(row.value)) not in model:
                    # This sibling tells AWS to keep the credential.
                    model[switch] = True
                    self.extra.append(".".join((*path, switch)))
            elif isinstance(value, dict):
                inner: Json = {}
                self._complete(part, inner, None, value, here)
                model |= {key: inner} if inner else {}
        if model or live is not None:
            self._add_required(node, model, source, path, is_new=live is None)

    def _add_required(self, node: Property, model: Json, source: Json, path: Names, is_new: bool) -> None:
        """Cloud Control checks the patched read against the schema, write-only members included."""
        for key in _missing(node, model, source):
            part, here = node.part(key), (*path, key)
            if part.is_in(node.type.write_only):
                self._resend(part, model, source[key], here)
                self.stale += [".".join(here)] if write_only.may_be_stale(part, source[key]) else []
            elif isinstance(source[key], dict) and part.holds(node.type.write_only):
                model[key] = {}
                self._add_required(part, model[key], source[key], here, is_new=True)
            elif is_new:
                model[key] = deepcopy(source[key])
                self.extra.append(".".join(here))

    def _goes_again(self, parent: Property, node: Property, value: Any, path: Names) -> bool:
        if self.is_ignored(".".join(path)) or _requires_sealed(node):
            return False
        siblings = (parent.part(edited[-1]) for edited in self._edited if edited[:-1] == path[:-1])
        if any(write_only.same_code(node, sibling) for sibling in siblings):
            return True
        when = write_only.when_resent(node, value)
        return when is Resend.ALWAYS or (when is Resend.EDITS and not self._only_tags)

    def _resend(self, node: Property, holder: Json, value: Any, path: Names) -> None:
        holder[path[-1]] = _sendable(node, value)
        self.extra.append(".".join(path))
        is_harmful = write_only.holds_credential(node, value) or write_only.is_code(node, value)
        if write_only.holds_reference(value) or (
            is_harmful and write_only.when_resent(node, value) is Resend.NEVER
        ):
            self.forced.append(".".join(path))

    def _between(self, node: Property, old: Json, new: Json, path: Names, pointer: str) -> Iterator[Json]:
        """Objects go member by member. A list or a map is replaced whole, since AWS may reorder it."""
        for key in (*(key for key in old if key not in new), *new):
            part, here = node.part(key), (*path, key)
            at = f"{pointer}/{node.aws_key(key).replace('~', '~0').replace('/', '~1')}"
            are_objects = isinstance(old.get(key), dict) and isinstance(new.get(key), dict)
            if key not in new:
                yield {"op": "remove", "path": at}
            elif here not in self._edited and part.members and are_objects:
                yield from self._between(part, old[key], new[key], here, at)
            elif here in self._edited or key not in old or canonical(old[key]) != canonical(new[key]):
                yield {"op": "add", "path": at, "value": part.to_aws(new[key])}


def needs_sealed(root: Property, change: Change, live: Json) -> bool:
    """Whether a patch for this change would need a value that is required, unreadable and create-only.

    AWS refuses a patch that has such a value, and a model that lacks it.
    """
    node, read = root, live
    for key in change.path.split("."):
        if any(name not in read for name in _requires_sealed(node)):
            return True
        node, inner = node.part(key), read.get(key)
        read = inner if isinstance(inner, dict) else {}
    return _changes_unsendable(node, change.new, change.old)


def _changes_unsendable(node: Property, new: Any, old: Any) -> bool:
    if new == old or not node.holds(node.type.sealed):
        return False
    if isinstance(new, list):
        return any(_changes_unsendable(node.item, item, None) for item in new)
    old = old if isinstance(old, dict) else {}
    return isinstance(new, dict) and bool(
        _requires_sealed(node) or any(_changes_unsendable(node.part(k), new[k], old.get(k)) for k in new)
    )


def _requires_sealed(node: Property) -> list[str]:
    required = map(node.manifest_key, node.schema.get("required", ()))
    return [key for key in required if node.part(key).path in node.type.sealed]


def _sendable(node: Property, value: Any) -> Any:
    """A copy without the sealed parts, and without the objects that are not valid without them."""
    value = node.without(deepcopy(value), node.type.sealed)
    if not (isinstance(value, dict) and node.holds(node.type.sealed)):
        return value
    return {k: _sendable(node.part(k), v) for k, v in value.items() if not _requires_sealed(node.part(k))}


def _stays_behind(holder: Property, node: Property, value: Any, changed: Sequence[str]) -> bool:
    """Whether AWS keeps this unchanged member, given the siblings that did change."""
    if write_only.is_credential(node, value):
        return not any(map(_LOGIN.search, changed))
    if holder.is_in(node.type.write_only) or not write_only.is_code(node, value):
        return False
    return not any(write_only.same_code(node, holder.part(key)) for key in changed)


def _missing(node: Property, model: Json, source: Json) -> list[str]:
    """The required members that `model` lacks and `source` has."""

    def lacking(schema: Json) -> list[str]:
        return [key for key in map(node.manifest_key, schema.get("required", ())) if key not in model]

    missing = []
    for schema in (node.schema, *map(node.type.resolved, node.schema.get("allOf", ()))):
        missing += lacking(schema)
        for keyword in ("oneOf", "anyOf"):
            choices = [lacking(node.type.resolved(branch)) for branch in schema.get(keyword, ())]
            possible = [keys for keys in choices if source.keys() >= set(keys)]
            missing.extend(sorted(possible, key=len)[0] if possible else [])
    return [key for key in dict.fromkeys(missing) if source.get(key) is not None]


def _same_item(node: Property, item: Any, others: list[Any], count: int) -> Any:
    """The one of `others` that stands for `item`, whose own list has `count` items."""
    if (key := item_key(node, item)) is not None:
        named = [other for other in others if item_key(node, other) == key]
        if len(named) <= 1:
            return next(iter(named), None)
    alike = (it for it in others if covers(node.item, it, item) or covers(node.item, item, it))
    return next(alike, others[0] if count == len(others) == 1 else None)


def _counterpart(node: Property, items: list[Any], at: int, others: Any) -> Any:
    """An edited item that has no key is known only by its place."""
    if not (isinstance(others, list) and node.only(items[at : at + 1], node.type.write_only)):
        return None
    by_place = others[at] if len(others) == len(items) and item_key(node, items[at]) is None else None
    return _same_item(node, concealed(items[at]), others, len(items)) or by_place
