"""Types whose identifier AWS assigns, and of which an account or a parent can have only one.

Their create is often a Put call, which overwrites what is there. So the slot serves as the AWS name.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from konverge.kinds.cloudcontrol.compare.equivalence import is_unset
from konverge.kinds.cloudcontrol.facts import facts
from konverge.kinds.cloudcontrol.schema import Property, ResourceType, path_of
from konverge.kinds.cloudcontrol.search import identifiers_of
from konverge.model.data import Json
from konverge.model.kind import Aws, Live

_ACCOUNT = ("AccountId", "AwsAccountId", "RegistryId")
_IN_A_SCALING_TARGET_ID = ("ResourceId", "ScalableDimension", "ServiceNamespace")


@dataclass(frozen=True)
class Slot(ABC):
    """Each subclass is a way to find what is in it."""

    type: ResourceType
    keys: Sequence[str]
    """The properties that choose the slot. With none, an account and region has only one."""
    has_optional_keys: ClassVar[bool] = False
    """Otherwise AWS may generate a value that is left out, and the slot is not known."""

    @staticmethod
    def of(type: ResourceType) -> "Slot | None":
        if rows := facts(type.name, "one per"):
            way = {"identifier": _ByIdentifier, "listing": _ByListing}[rows[0].value]
            return way(type, [row.path for row in rows if row.path])
        assigned = {".".join(path) for path in type.identifier if path in type.read_only}
        if not assigned:
            return None
        if assigned <= {*_ACCOUNT, "Region"}:
            return _ByIdentifier(type, [path[0] for path in type.identifier if path not in type.read_only])
        for pointers in type.schema.get("additionalIdentifiers", ()):
            # Some schemas give only a parent's id as one, which many resources share.
            if (paths := {*map(path_of, pointers)}) == type.create_only - type.read_only:
                return _ByAdditionalIdentifier(type, sorted(path[0] for path in paths))
        return None

    def name(self, fields: Json) -> str | None:
        if not self.keys:
            return f"the account's {self.type.name.rpartition('::')[2]}"
        model = self.type.root.to_aws(fields)
        if isinstance(target := model.get("ScalingTargetId"), str):
            model = dict(zip(_IN_A_SCALING_TARGET_ID, target.split("|"), strict=False)) | model
        values = [str(model.get(key, "")) for key in self.keys]
        is_given = any(values) if self.has_optional_keys else all(values)
        return "|".join(values) if is_given else None

    def values_in(self, name: str) -> dict[str, str]:
        """The reverse of `name`, which is all that a probe carries."""
        return dict(zip(self.keys, name.rsplit("|", len(self.keys) - 1), strict=False))

    @abstractmethod
    def candidates(self, aws: Aws, request: Json, name: str) -> list[str]:
        """The identifiers to read, to learn what is in the slot of this name."""

    def is_taken_by(self, candidate: Live, name: str) -> bool:
        return candidate.fills_slot

    def is_filled_by(self, fields: Json) -> bool:
        """AWS may answer the read of an empty slot with its keys, or with a setting's defaults."""
        members = self.type.root.members
        defaults = {row.path: row.value for row in facts(self.type.name, "free if")}
        settings = {it.name for it in members.values() if not (it.read_only or it.write_only)}
        telling = defaults.keys() or settings.difference(self.keys)
        return not telling or any(
            _is_set(node, fields.get(key)) and fields[key] != defaults.get(node.name)
            for key, node in members.items()
            if node.name in telling
        )


class _ByIdentifier(Slot):
    has_optional_keys = True

    def candidates(self, aws: Aws, request: Json, name: str) -> list[str]:
        values = self.values_in(name)
        known = {"Region": aws.region, **dict.fromkeys(_ACCOUNT, aws.account), **values}
        # Any other part is the ARN of what the keys name, or an id that the handler makes up and ignores.
        other = ":".join(filter(None, values.values())) or aws.account
        return ["|".join(known.get(path[0], other) for path in self.type.identifier)]


class _ByAdditionalIdentifier(Slot):
    def candidates(self, aws: Aws, request: Json, name: str) -> list[str]:
        return [json.dumps(self.values_in(name))]


class _ByListing(Slot):
    def candidates(self, aws: Aws, request: Json, name: str) -> list[str]:
        values, filters = self.values_in(name), self.type.schema["handlers"]["list"]["handlerSchema"]
        within = json.dumps({key: value for key, value in values.items() if key in filters["properties"]})
        # The identifier has each value in it, which saves a read of all the others.
        parts = [re.compile(rf"[:/|]{re.escape(value)}([:/|]|$)") for value in values.values()]
        listed = identifiers_of(aws, request | {"ResourceModel": within})
        return [each for each in listed if all(part.search(each) for part in parts)]

    def is_taken_by(self, candidate: Live, name: str) -> bool:
        return candidate.name == name and super().is_taken_by(candidate, name)


def _is_set(node: Property, value: Any) -> bool:
    if isinstance(value, dict) and node.members:
        return any(_is_set(node.part(key), inner) for key, inner in value.items())
    return not is_unset(node, value)
