"""Types whose identifier AWS assigns, and of which an account or a parent can have only one.

Their create is often a Put call, which overwrites what is there. So the slot serves as the AWS name.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from konverge.kinds.cloudcontrol.compare.equivalence import is_unset
from konverge.kinds.cloudcontrol.facts import facts
from konverge.kinds.cloudcontrol.schema import ResourceType, path_of
from konverge.kinds.cloudcontrol.search import identifiers_of
from konverge.model.data import Json, present
from konverge.model.kind import Aws, Live

_ACCOUNT = ("AccountId", "AwsAccountId", "RegistryId")
_IN_A_SCALING_TARGET_ID = ("ResourceId", "ScalableDimension", "ServiceNamespace")


@dataclass(frozen=True)
class Slot:
    type: ResourceType
    keys: Sequence[str]
    """The properties that choose the slot. With none, an account and region has only one."""
    found_by: str
    """`identifier`, `additional identifier` or `listing`."""

    @classmethod
    def of(cls, type: ResourceType) -> Self | None:
        if rows := facts(type.name, "one per"):
            return cls(type, [row.path for row in rows if row.path], rows[0].value)
        assigned = {".".join(path) for path in type.identifier if path in type.read_only}
        if not assigned:
            return None
        if assigned <= {*_ACCOUNT, "Region"}:
            return cls(
                type, [path[0] for path in type.identifier if path not in type.read_only], "identifier"
            )
        for pointers in type.schema.get("additionalIdentifiers", ()):
            # Some schemas give only a parent's id as one, which many resources share.
            if (paths := {*map(path_of, pointers)}) == type.create_only - type.read_only:
                return cls(type, sorted(path[0] for path in paths), "additional identifier")
        return None

    def name(self, fields: Json) -> str | None:
        if not self.keys:
            return f"the account's {self.type.name.rpartition('::')[2]}"
        model = self.type.root.to_aws(fields)
        if isinstance(target := model.get("ScalingTargetId"), str):
            model = dict(zip(_IN_A_SCALING_TARGET_ID, target.split("|"), strict=False)) | model
        values = [str(model.get(key, "")) for key in self.keys]
        # Only an identifier has optional parts, such as a qualifier. Elsewhere AWS may generate the value.
        is_given = any(values) if self.found_by == "identifier" else all(values)
        return "|".join(values) if is_given else None

    def candidates(self, aws: Aws, request: Json, name: str) -> list[str]:
        """The identifiers to read, to learn what is in the slot of this name."""
        values = dict(zip(self.keys, name.rsplit("|", len(self.keys) - 1), strict=False))
        if self.found_by == "additional identifier":
            return [json.dumps(values)]
        if self.found_by == "listing":
            parents = self.type.schema["handlers"]["list"]["handlerSchema"]["required"]
            within = json.dumps({key: values[key] for key in parents})
            # An ARN has the name in it, which saves a read of all the others.
            listed = identifiers_of(aws, request | {"ResourceModel": within})
            return [each for each in listed if values[self.keys[0]] in each]
        known = {"Region": aws.region, **dict.fromkeys(_ACCOUNT, aws.account), **values}
        # Any other part is the ARN of what the keys name, or an id that the handler makes up and ignores.
        other = ":".join(filter(None, values.values())) or aws.account
        return ["|".join(known.get(path[0], other) for path in self.type.identifier)]

    def is_taken_by(self, live: Live, name: str) -> bool:
        """Some settings always exist, and are nobody's while they have AWS's defaults."""
        if self.found_by == "listing" and live.name != name:
            return False
        if not (defaults := {row.path: row.value for row in facts(self.type.name, "free if")}):
            return True
        read = ((self.type.root.part(key), value) for key, value in present(**live.fields).items())
        return any(
            not (is_unset(node, value) or value == defaults[node.name])
            for node, value in read
            if node.name in defaults
        )
