"""`CloudControlResource`: any type, in CloudFormation's own spelling."""

import json
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from konverge.kinds.cloudcontrol import catalog
from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.cloudcontrol.operations import explained
from konverge.kinds.cloudcontrol.outputs import ANY_TYPE_OUTPUTS, read_only_part, status_members
from konverge.kinds.cloudcontrol.schema import ResourceType, catalog_type
from konverge.kinds.cloudcontrol.secrets import secrets_in
from konverge.kinds.cloudcontrol.subnet_association import SubnetAssociation
from konverge.kinds.cloudcontrol.subscription import SUBSCRIPTION, Subscription
from konverge.kinds.ec2.subnet_moves import ASSOCIATION
from konverge.model.abilities import ManyTypes
from konverge.model.data import Json, Location, Tags, present
from konverge.model.delta import Change
from konverge.model.errors import Terminal
from konverge.model.kind import Aws, Kind, Live, Probe, Verdict

NAME = "CloudControlResource"
# A private type can be registered again at any time.
_SCHEMA_SECONDS = 300
_LIFE_CYCLE = {"create", "read", "delete"}


class _Base(CloudControlKind):
    """What holds whether or not the type's schema is at hand."""

    def __init__(self, type: ResourceType, options: Json | None) -> None:
        super().__init__(NAME, type, options)
        self.outputs = ANY_TYPE_OUTPUTS
        self.traits = replace(self.traits, pinned=("typeName",), volatile_outputs=())

    def compared_as(self, path: str) -> str:
        return path.removeprefix("desiredState.")

    def secret_outputs(self, outputs: Json, private: Sequence[str]) -> Collection[Location]:
        """Properties start with a capital, so the other status fields can be judged beside them."""
        others = {name: value for name, value in outputs.items() if name != "properties"}
        found = secrets_in(self.type, outputs.get("properties", {}) | others, private)
        return {at if at[0] in others else ("properties", *at) for at in found}


class Verbatim(_Base):
    def split_tags(self, fields: Json) -> tuple[Json, Tags]:
        return super().split_tags(fields["desiredState"])

    def aws_name(self, fields: Json) -> str | None:
        return super().aws_name(fields.get("desiredState", fields))

    def bounded(self, fields: Json, boundary: str) -> Json:
        """It takes the properties, or a whole spec."""
        if isinstance(properties := fields.get("desiredState"), dict):
            fields = fields | {"desiredState": super().bounded(properties, boundary)}
        return super().bounded(fields, boundary)

    def names_in(self, spec: Json) -> list[Any]:
        return [*super().names_in(spec["desiredState"]), {**spec, "desiredState": None}]

    def judge(self, change: Change, live: Live) -> Verdict:
        verdict = super().judge(change, live)
        paths = (*verdict.renews, self._marks.name if self._marks and change.path == "tags" else change.path)
        return replace(verdict, renews=[it if it == "identifier" else f"properties.{it}" for it in paths])

    def may_renew(self, output: str) -> bool:
        """What `desiredState` names changes only with it."""
        name = output.removeprefix("properties.").partition(".")[0]
        return name in ("properties", *status_members(self.type.root)) and super().may_renew(output)

    def published(self, outputs: Json, spec: Json) -> Json:
        model = outputs["properties"]
        read_only = read_only_part(self.type.root, model) or {}
        return outputs | {"properties": _picked(model, spec.get("desiredState", {}), read_only)}

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        return {identifier: _with_properties(live) for identifier, live in super().read(aws, probes).items()}

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        return map(_with_properties, super().find(aws, probes))


class _VerbatimSubnetAssociation(Verbatim, SubnetAssociation):
    pass


class _VerbatimSubscription(Verbatim, Subscription):
    pass


class AnyType(_Base, ManyTypes):
    """Stands for a type whose schema is not at hand yet. It can name and poll, and nothing more."""

    def __init__(self, type_name: str = "AWS::CloudControl::Resource", options: Json | None = None) -> None:
        blank = {
            "typeName": type_name,
            "properties": {},
            "primaryIdentifier": ["/properties/Id"],
            "handlers": {},
        }
        super().__init__(ResourceType(blank, verbatim=True), options)
        self._options = options or {}

    def for_spec(self, spec: Json) -> Kind:
        return _for_type(spec["typeName"], spec.get("roleArn"), spec.get("typeVersionId"))

    def within(self, aws: Aws) -> Kind:
        return _described(self, aws, time.time() // _SCHEMA_SECONDS)

    def described_by(self, aws: Aws, _period: float) -> Kind:
        version = present(VersionId=self._options.get("TypeVersionId"))
        with explained(self.type.name):
            found = aws.client("cloudformation").describe_type(
                Type="RESOURCE", TypeName=self.type.name, **version
            )
        schema = json.loads(found["Schema"])
        has_handlers = schema.get("handlers", {}).keys() >= _LIFE_CYCLE
        if found.get("ProvisioningType") == "NON_PROVISIONABLE" or not has_handlers:
            raise Terminal(f"Cloud Control cannot provision {self.type.name} in this region")
        return Verbatim(ResourceType(schema, verbatim=True), self._options)


@cache
def _for_type(type_name: str, role: str | None, version: str | None) -> Kind:
    options = present(RoleArn=role, TypeVersionId=version)
    if type_name in catalog.type_names():
        special = {ASSOCIATION: _VerbatimSubnetAssociation, SUBSCRIPTION: _VerbatimSubscription}
        return special.get(type_name, Verbatim)(catalog_type(type_name, verbatim=True), options)
    return AnyType(type_name, options)


_described = lru_cache(maxsize=256)(AnyType.described_by)


def _picked(model: Any, *outlines: Any) -> Any:
    """The members of `model` that an outline has too."""
    if not (isinstance(model, dict) and all(isinstance(outline, dict) for outline in outlines)):
        return model
    inner = {name: [outline[name] for outline in outlines if name in outline] for name in model}
    return {name: _picked(model[name], *within) for name, within in inner.items() if within}


def _with_properties(live: Live) -> Live:
    outputs = present(identifier=live.identifier, properties=live.fields, arn=live.outputs.get("arn"))
    return replace(live, outputs=outputs)
