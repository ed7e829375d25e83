"""What a type's schema says about its models."""

import json
import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from functools import cache, cached_property
from typing import Any

from jsonschema import Draft7Validator, ValidationError, validators

from konverge.model.data import Json
from konverge_sandbox.strict.cloudcontrol.paths import Path, is_within, path_of, values_at
from konverge_sandbox.strict.cloudcontrol.reads import KEEPS_ORDER

_PARENT = re.compile(r"(?!.*(Kms|KMS|Role)).*(Id|Arn|ARN|Identifier|Name|Vpc)")


class ResourceType:
    def __init__(self, schema: Json) -> None:
        self.schema = schema
        self.name: str = schema["typeName"]
        _, self.service, self.noun = self.name.split("::")
        self.handlers: Json = schema.get("handlers", {})
        self.primary = self._paths("primaryIdentifier")
        self.secondaries = [list(map(path_of, each)) for each in schema.get("additionalIdentifiers", ())]
        self.read_only = sorted(self._paths("readOnlyProperties"))
        self.write_only = self._paths("writeOnlyProperties")
        self.create_only = self._paths("createOnlyProperties")
        self.sealed = [
            *(it for it in self.write_only if any(is_within(it, path) for path in self.create_only)),
            *(it for it in self.create_only if any(is_within(it, path) for path in self.write_only)),
        ]
        """Both write-only and create-only, so that a patch can neither see nor send them."""
        tagging = schema.get("tagging", {})
        self.tags = path_of(tagging.get("tagProperty", "/properties/Tags"))
        self.taggable = tagging.get("taggable", True) and self.tags[0] in schema["properties"]

    def _paths(self, key: str) -> list[Path]:
        paths = map(path_of, self.schema.get(key, ()))
        return [path[:-1] if path[-1] == "*" else path for path in paths]

    @cached_property
    def name_property(self) -> str | None:
        """The create-only property in which a resource's own name is given."""
        for name, *deeper in self.create_only:
            is_own = name.endswith("Name") and self.noun.lower().endswith(name[:-4].lower())
            if is_own and not deeper and self.at((name,)).get("type") == "string":
                return name
        return None

    @cached_property
    def list_filters(self) -> Json:
        """The schema of ListResources' ResourceModel."""
        filters: Json = self.handlers.get("list", {}).get("handlerSchema", {})
        return filters

    @cached_property
    def parents(self) -> list[Path]:
        """What a name is unique within. Schemas do not say, so this goes by the properties' names."""
        filters = self.list_filters.get("properties", ())
        return [
            path
            for path in self.create_only
            if path != (self.name_property,)
            and path not in self.read_only
            and (path in self.primary or path[0] in filters or _PARENT.fullmatch(path[0]))
        ]

    @property
    def overwrites(self) -> bool:
        """Its create is a Put call, which replaces whatever is there."""
        nouns = ("Policy", "Configuration", "Settings", "RotationSchedule", "SecretTargetAttachment")
        return (not self.taggable and self.noun.endswith(nouns)) or self.name == "AWS::ApiGateway::Account"

    def identifier(self, model: Json) -> str | None:
        parts = [values_at(model, path) for path in self.primary]
        return "|".join(text_of(part[0]) for part in parts) if all(parts) else None

    def resolved(self, node: Json) -> Json:
        while "$ref" in node:
            target = self.schema
            for step in node["$ref"].split("/")[1:]:
                target = target[step]
            node = target | {key: value for key, value in node.items() if key != "$ref"}
        return node

    def child(self, node: Json, step: str) -> Json:
        """The schema of a member or, for `*`, of an item. Empty if there is none."""
        if "items" in node:
            item = self.resolved(node["items"]) if isinstance(node["items"], dict) else {}
            return item if step == "*" else self.child(item, step)
        if step in node.get("properties", ()):
            return self.resolved(node["properties"][step])
        for pattern, member in node.get("patternProperties", {}).items():
            if _matches(pattern, step):
                return self.resolved(member)
        branches = (branch for key in ("oneOf", "anyOf", "allOf") for branch in node.get(key, ()))
        return next(filter(None, (self.child(self.resolved(branch), step) for branch in branches)), {})

    def at(self, path: Path) -> Json:
        node = self.schema
        for step in path:
            node = self.child(node, step)
        return node

    def fill_defaults(self, value: Any, node: Json) -> None:
        if isinstance(value, list):
            for item in value:
                self.fill_defaults(item, self.child(node, "*"))
        elif isinstance(value, dict):
            for key in node.get("properties", ()):
                if key not in value and (default := self.child(node, key).get("default")) is not None:
                    value[key] = deepcopy(default)
            for key, member in value.items():
                self.fill_defaults(member, self.child(node, key))

    def respelled(self, value: Any, node: Json, name: str = "") -> Any:
        """The same meaning in another form, as services return it."""
        if isinstance(value, dict):
            return {key: self.respelled(each, self.child(node, key), key) for key, each in value.items()}
        if isinstance(value, list):
            items = [self.respelled(item, self.child(node, "*"), name) for item in value]
            keeps_order = node.get("insertionOrder", True) or (self.name, name) in KEEPS_ORDER
            return items if keeps_order else items[::-1]
        if isinstance(value, str) and "Polic" in name and value.lstrip().startswith("{"):
            try:
                document = json.loads(value)
            except ValueError:
                return value
            if "object" in node.get("type", ()):
                return document
            return json.dumps(document, indent=2, separators=(",", " : "))
        return value

    @cached_property
    def _validator(self) -> Any:
        # With `$schema`, jsonschema would switch to its own validator for that draft.
        return _Validator({key: value for key, value in self.schema.items() if key != "$schema"})

    def errors(self, model: Json) -> list[ValidationError]:
        return list(self._validator.iter_errors(model))


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


@cache
def _compiled(pattern: str) -> re.Pattern[str] | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile(pattern)
        except re.error:
            return None


def _matches(pattern: str, text: str) -> bool:
    """The patterns are Java's. One that Python cannot compile lets everything through."""
    compiled = _compiled(pattern)
    return compiled is None or bool(compiled.search(text))


def _pattern(_: Any, pattern: str, value: Any, __: Json) -> Iterator[ValidationError]:
    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError(f"failed validation constraint for keyword [pattern] {pattern}")


def _pattern_properties(validator: Any, members: Json, value: Any, _: Json) -> Iterator[ValidationError]:
    for key in value if isinstance(value, dict) else ():
        for pattern, member in members.items():
            if _matches(pattern, key):
                yield from validator.descend(value[key], member, path=key)


def _additional_properties(validator: Any, other: Any, value: Any, node: Json) -> Iterator[ValidationError]:
    for key in value if isinstance(value, dict) else ():
        known = key in node.get("properties", ())
        if known or any(_matches(pattern, key) for pattern in node.get("patternProperties", ())):
            continue
        if other is False:
            yield ValidationError(f"extraneous key [{key}] is not permitted")
        else:
            yield from validator.descend(value[key], other, path=key)


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft7Validator,
    {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
    },
)
