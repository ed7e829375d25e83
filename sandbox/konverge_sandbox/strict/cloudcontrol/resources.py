"""The calls on resources, for any type."""

import json
from collections.abc import Container, Iterator, Sequence
from functools import partial

from konverge.model.data import Json, present
from konverge_sandbox.strict.cloudcontrol import handlers, models, reads
from konverge_sandbox.strict.cloudcontrol.bridges.base import Bridge
from konverge_sandbox.strict.cloudcontrol.bridges.registry import BRIDGES
from konverge_sandbox.strict.cloudcontrol.invention import Inventor
from konverge_sandbox.strict.cloudcontrol.paths import Path, values_at, without
from konverge_sandbox.strict.cloudcontrol.requests import Failed, Requests
from konverge_sandbox.strict.cloudcontrol.schema import ResourceType, text_of
from konverge_sandbox.strict.service import check_tags, page
from konverge_sandbox.wire import AwsError

_PAGE = 100


class CloudControl(Requests):
    def create_resource(self, params: Json) -> Json:
        if replay := self._replay(params):
            return replay
        kind = self._type(params, "create")
        model = models.desired(kind, params["DesiredState"])
        if identifier := kind.identifier(model):
            self._refuse_concurrent(kind.name, identifier)
        return self._start("CREATE", params, identifier, partial(self._create, kind, model))

    def update_resource(self, params: Json) -> Json:
        if replay := self._replay(params):
            return replay
        kind = self._type(params, "update")
        identifier = self._identify(kind, params["Identifier"])
        self._refuse_concurrent(kind.name, identifier)
        stored = self._require(kind, identifier)
        read = self._read(kind, stored)
        patched = models.patched(kind, stored, read, params["PatchDocument"])
        return self._start("UPDATE", params, identifier, partial(self._update, kind, read, patched))

    def delete_resource(self, params: Json) -> Json:
        if replay := self._replay(params):
            return replay
        kind = self._type(params, "delete")
        identifier = self._identify(kind, params["Identifier"])
        self._refuse_concurrent(kind.name, identifier)
        return self._start("DELETE", params, identifier, partial(self._delete, kind))

    def get_resource(self, params: Json) -> Json:
        kind = self._type(params, "read")
        identifier = self._identify(kind, params["Identifier"])
        properties = json.dumps(self._read(kind, self._require(kind, identifier)))
        return {
            "TypeName": kind.name,
            "ResourceDescription": {"Identifier": identifier, "Properties": properties},
        }

    def list_resources(self, params: Json) -> Json:
        """Like many real list handlers, it gives the identifiers' properties and no others."""
        kind = self._type(params, "list")
        filters = models.parsed(params.get("ResourceModel", "{}"), dict, "ResourceModel")
        if missing := [key for key in kind.list_filters.get("required", ()) if key not in filters]:
            raise AwsError(
                "InvalidRequestException",
                f"Missing or invalid ResourceModel property in {kind.name} list handler request input. "
                f"Required property: {missing}",
            )
        keys = {path[0] for path in kind.primary}
        listed = [
            {"Identifier": identifier, "Properties": json.dumps({key: model[key] for key in keys})}
            for identifier, model in self._all(kind).items()
            if all(
                model.get(key) == filters[key]
                for key in filters.keys() & kind.list_filters.get("properties", ())
            )
        ]
        found, token = page(listed, _PAGE, params.get("NextToken"), self.invalid_code)
        return {"TypeName": kind.name, "ResourceDescriptions": found, "NextToken": token}

    def retag(self, kind: ResourceType, identifier: str, put: dict[str, str], drop: Sequence[str]) -> None:
        """As the service's own tagging calls do: no handler runs, and every other property stays."""
        model, name = self._require(kind, identifier), kind.tags[0]
        tags = {key: value for key, value in models.tags_of(kind, model).items() if key not in drop} | put
        schema = kind.schema["properties"][name]
        schema = kind.schema.get("definitions", {}).get(schema.get("$ref", "").rpartition("/")[2], schema)
        pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
        tagged = model | {name: pairs if schema.get("type") == "array" else tags}
        _check_tags(kind, tagged, kept=models.system_tags(kind, model))
        if bridge := self._bridge(kind):
            bridge.retag(identifier, model, tagged)
        self._store(kind)[identifier] = tagged

    # The handlers.

    def _create(self, kind: ResourceType, model: Json, event: Json) -> Iterator[None]:
        _check_tags(kind, model)
        kind.fill_defaults(model, kind.schema)
        made = len(self._store(kind)) + len(self.world.control.deleted[self.account, self.region, kind.name])
        inventor = Inventor(kind, model, self.account, self.region, serial=made + 1)
        handlers.expand_scaling_target(model)
        inventor.name()
        if (twin := self._twin(kind, model)) and not (kind.overwrites and twin == kind.identifier(model)):
            event["Identifier"] = twin
            raise Failed("AlreadyExists", f"{_label(kind, twin)} already exists.")
        if bridge := self._bridge(kind):
            event["Identifier"] = bridge.create(model)
            yield from bridge.settling(event["Identifier"])
            self._store(kind)[event["Identifier"]] = model
            self._current(kind, event["Identifier"])
        else:
            handlers.manage_master_secret(self, kind, model)
            inventor.describe()
            # An identifier that is made from the account or a parent may be taken already.
            event["Identifier"] = reads.stored_identifier(
                kind.name, kind.identifier(model) or "", self._store(kind)
            )
            if event["Identifier"] in self._store(kind) and not kind.overwrites:
                raise Failed("AlreadyExists", f"{_label(kind, event['Identifier'])} already exists.")
            self._store(kind)[event["Identifier"]] = model

    def _update(self, kind: ResourceType, read: Json, patched: Json, event: Json) -> Iterator[None]:
        identifier, before = event["Identifier"], self._subject(kind, event)
        handlers.check_update(kind, patched)
        model = models.to_store(kind, before, read, patched)
        _check_tags(kind, model, kept=models.system_tags(kind, self._read(kind, before)))
        kind.fill_defaults(model, kind.schema)
        if bridge := self._bridge(kind):
            bridge.update(identifier, before, model)
            yield from bridge.settling(identifier)
        else:
            handlers.manage_master_secret(self, kind, model)
            Inventor(kind, model, self.account, self.region).describe()
        handlers.keep_omitted(kind, before, model)
        self._store(kind)[identifier] = model
        self._current(kind, identifier)

    def _delete(self, kind: ResourceType, event: Json) -> Iterator[None]:
        identifier = event["Identifier"]
        last = self._subject(kind, event)
        if bridge := self._bridge(kind):
            while bridge.read(identifier):
                bridge.delete(identifier)
                yield from bridge.settling(identifier)
        handlers.manage_master_secret(self, kind, last, deleted=True)
        self._store(kind).pop(identifier, None)
        self.world.control.deleted[self.account, self.region, kind.name][identifier] = last

    def _subject(self, kind: ResourceType, event: Json) -> Json:
        if (model := self._current(kind, event["Identifier"])) is None:
            raise Failed("NotFound", f"{_label(kind, event['Identifier'])} was not found.")
        return model

    def _twin(self, kind: ResourceType, model: Json) -> str | None:
        """The resource that already has this identifier or this name."""
        if (identifier := kind.identifier(model)) and self._current(kind, identifier):
            return identifier
        if kind.name_property not in model:
            return None
        name: list[Path] = [(kind.name_property or "",), *kind.parents]
        for other, stored in list(self._store(kind).items()):
            same = all(values_at(stored, path) == values_at(model, path) for path in name)
            if same and self._current(kind, other):
                return other
        return None

    # Finding and reading.

    def _type(self, params: Json, action: str) -> ResourceType:
        kind = self.world.control.type(params["TypeName"])
        if action not in kind.handlers:
            raise AwsError(
                "UnsupportedActionException",
                f"Resource type {kind.name} does not support {action.upper()} action",
            )
        return kind

    def _identify(self, kind: ResourceType, text: str) -> str:
        """The primary identifier, joined with `|`."""
        pointers = ", ".join(kind.schema["primaryIdentifier"])
        malformed = self.invalid(f"Identifier {text} is not valid for identifier [{pointers}]")
        text = reads.stored_identifier(kind.name, text, self._store(kind))
        if text in self._store(kind):
            return text
        if not text.startswith("{"):
            parts = text.split("|") if len(kind.primary) > 1 else [text]
            if len(parts) != len(kind.primary) or not all(parts):
                raise malformed
            for path, part in zip(kind.primary, parts, strict=True):
                if (
                    path in kind.read_only
                    and path[-1].lower().endswith("arn")
                    and not part.startswith("arn:")
                ):
                    raise malformed
            return text
        given = models.parsed(text, dict, "Identifier")
        for paths in (kind.primary, *kind.secondaries):
            values = [values_at(given, path) or values_at(given, path[-1:]) for path in paths]
            if not all(values) or len(given) > len(paths):
                continue
            if paths is kind.primary:
                return "|".join(text_of(value[0]) for value in values)
            for identifier, model in self._all(kind).items():
                if [values_at(model, path) for path in paths] == values:
                    return identifier
            return text
        raise malformed

    def _store(self, kind: ResourceType) -> dict[str, Json]:
        return self.world.control.stores[self.account, self.region, kind.name]

    def _bridge(self, kind: ResourceType) -> Bridge | None:
        """An EC2 type whose reads a test rewrites has none: the ids in those reads are not the sandbox's."""
        is_rewritten = kind.service == "EC2" and kind.name in self.world.control.rewrites
        return BRIDGES[kind.name](self) if kind.name in BRIDGES and not is_rewritten else None

    def _current(self, kind: ResourceType, identifier: str) -> Json | None:
        """The stored model, brought up to date with what native calls have done."""
        store = self._store(kind)
        if bridge := self._bridge(kind):
            if live := bridge.read(identifier):
                store[identifier] = present(**store.get(identifier, {}) | live)
            else:
                store.pop(identifier, None)
        return store.get(identifier)

    def _all(self, kind: ResourceType) -> dict[str, Json]:
        return {each: model for each in list(self._store(kind)) if (model := self._current(kind, each))}

    def _require(self, kind: ResourceType, identifier: str) -> Json:
        if (model := self._current(kind, identifier)) is None:
            raise AwsError("ResourceNotFoundException", f"{_label(kind, identifier)} was not found.")
        return model

    def _read(self, kind: ResourceType, stored: Json) -> Json:
        model: Json = handlers.with_flaws(kind, kind.respelled(without(stored, kind.write_only), kind.schema))
        model = reads.as_read(kind.name, model, self.account, self.region)
        rewrite = self.world.control.rewrites.get(kind.name)
        return rewrite(model) if rewrite else model


def _check_tags(kind: ResourceType, model: Json, kept: Container[str] = ()) -> None:
    keys = dict.fromkeys(key for key in models.tags_of(kind, model) if key not in kept)
    try:
        check_tags(keys, "InvalidRequest", "ServiceLimitExceeded")
    except AwsError as error:
        raise Failed(error.code, error.message) from error


def _label(kind: ResourceType, identifier: str) -> str:
    return f"Resource of type '{kind.name}' with identifier '{identifier}'"
