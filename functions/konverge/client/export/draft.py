"""One resource's manifest, held against the resource by the engine's own parser and diff."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from konverge.client.export.references import spell_literals
from konverge.client.export.withholding import Withholding
from konverge.client.formats import to_json
from konverge.diff.ignore import is_ignored, narrowest_path
from konverge.diff.three_way import diff, same, yielding
from konverge.kinds.cloudcontrol.naming import field_name
from konverge.kinds.listing import Found
from konverge.kinds.registry import KINDS
from konverge.manifests.annotations import ADOPT, IGNORE
from konverge.manifests.konfig.kinds import SPELLINGS
from konverge.manifests.parse import parse
from konverge.model.abilities import secret_outputs
from konverge.model.data import Json, Location, present, spell, under
from konverge.model.kind import Kind, Target
from konverge.model.manifest import API_VERSION, OBSERVE, Manifest
from konverge.model.marks import WHOLE, Resets
from konverge.model.ownership import MAX_TAGS, is_reserved
from konverge.model.record import Record
from konverge.model.spec import Block, Reference, Shape, fields_of
from konverge.model.state import Applied
from konverge.model.text import some
from konverge.references.records import Records
from konverge.references.resolve import resolve
from konverge.secrets.free_text import likely_secrets


@dataclass(eq=False)
class Draft:
    kind: Kind
    found: Found
    name: str
    spec: Json = field(default_factory=dict)
    """It holds literal values until the linker replaces them with references."""
    ignore: list[str] = field(default_factory=list)
    observed: bool = False
    notes: list[str] = field(default_factory=list)
    """Warnings for whoever reads the manifest."""

    @classmethod
    def of(cls, kind: Kind, found: Found, name: str) -> Self:
        # A narrow path can be invalid, as one into a member that the schema does not name is.
        for narrow in (True, False):
            draft = cls(kind, found, name, ignore=list(found.ignore))
            draft._declare(narrow)
            if not (why := draft._why_not_adoptable()):
                break
        if why:
            draft.observed = True
            draft.notes.append(f"It is only observed: {why}")
        elif found.live.at_risk:
            draft.notes.append(
                f"Cloud Control cannot read {some(found.live.at_risk)}. Adopting keeps whatever is set. "
                "Write it here before the first edit or repair, which otherwise waits for approval"
            )
        return draft

    @property
    def label(self) -> str:
        return f"{self.kind.name}/{self.name}"

    def document(self, namespace: str | None = None) -> Json:
        annotations = {OBSERVE if self.observed else ADOPT: self.found.adopt_as}
        annotations |= {IGNORE: ", ".join(sorted(set(self.ignore)))} if self.ignore else {}
        spec = deepcopy(self.spec)
        spell_literals(self.kind.spec, spec)
        metadata = present(name=self.name, namespace=namespace, annotations=annotations)
        return present(apiVersion=API_VERSION, kind=self.kind.name, metadata=metadata, spec=spec or None)

    def _declare(self, narrow: bool) -> None:
        found, native = self.found, self.kind.name in KINDS
        fields = without_defaults(self.kind.spec, found.spec) if native else _as_read(self.kind, found.spec)
        known = {*secret_outputs(self.kind, fields), *likely_secrets(self.kind, fields)}
        withholding = Withholding(known)
        self.spec = withholding.from_spec(fields)
        for at, why in withholding.places.items():
            path = narrowest_path(self.spec, at) if narrow else self._leaf_at(at)
            self._leave_to_aws(path, f"{spell(('spec', *at))} {why}")
        withholding = Withholding()
        tags = withholding.from_tags(
            {k: text for k, text in sorted(found.live.tags.items()) if not is_reserved(k)}
        )
        self.spec |= {found.tags_at: tags} if tags else {}
        self.notes += (f"The tag {at[1]} {why}, and is left out" for at, why in withholding.places.items())

    def _leaf_at(self, at: Location) -> str:
        path = ".".join(map(str, at))
        return next((leaf for leaf in self.kind.leaves if under(path, leaf)), str(at[0]))

    def _leave_to_aws(self, path: str, why: str) -> None:
        self.ignore.append(path)
        self.notes.append(f"{why}, so {path} is ignored. Write the real value before you stop ignoring it")

    def _why_not_adoptable(self) -> str | None:
        parsed = parse([(self.label, to_json(self.document()).encode())])
        if errors := [problem for problem in parsed.problems if problem.severity == "error"]:
            # A message may quote a value, but only one that the manifest would have shown.
            self.spec, self.ignore, self.notes = {}, [], []
            return f"its manifest would not be valid ({some(f'{e.path}: {e.message}' for e in errors)})"
        for path in self._differences(parsed.documents[0].manifest):
            self._leave_to_aws(path, f"spec.{path} cannot be written as AWS reports it")
        if self.kind.traits.marked and sum(not is_reserved(key) for key in self.found.live.tags) > MAX_TAGS:
            return "its tags leave no room for the ownership mark"
        return None

    def _differences(self, manifest: Manifest) -> list[str]:
        kind, live = self.kind, self.found.live
        fields, _ = kind.split_tags(resolve(kind, Record.of(manifest), Records()).fields)
        target = yielding(Target(kind.desired(fields), {}), live, self.ignore)
        changes = diff(kind, target, Applied(), live).changes
        return [path for path in changes if not is_ignored(path, self.ignore)]


def _as_read(kind: Kind, properties: Json) -> Json:
    """Where konfig's field has taken over a property's name, as `keySchema` has, it is spelt konfig's way."""
    taken = SPELLINGS[kind.name].fields.model_fields if kind.name in SPELLINGS else {}
    return {name: _camel(value) if name in taken else value for name, value in properties.items()}


def _camel(value: Any) -> Any:
    if isinstance(value, list):
        return [_camel(item) for item in value]
    return {field_name(key): inner for key, inner in value.items()} if isinstance(value, dict) else value


def without_defaults(block: type[Block], fields: Json) -> Json:
    """Required fields come first, and stay unless their whole block says nothing."""
    kept, needed = {}, {}
    required = [name for name, field in block.model_fields.items() if field.is_required()]
    for name in dict.fromkeys([*required, *block.model_fields]):
        shape = fields_of(block)[name]
        if (value := fields.get(name)) is None:
            continue
        by_member = shape.block and not (
            shape.is_list or WHOLE in shape or issubclass(shape.block, Reference)
        )
        if shape.block and by_member:
            value = without_defaults(shape.block, value)
        if not _is_default(shape, value):
            kept[name] = value
        if name in kept or name in required:
            needed[name] = value
    return needed if kept else {}


def _is_default(shape: Shape, value: Any) -> bool:
    if shape.get(Resets):
        return same(shape, value, None)
    return value == "" or (value == {} and WHOLE not in shape)
