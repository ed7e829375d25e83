"""Describing the specs that are Cloud Control schemas, as `dialects.properties` reads them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.cloudcontrol.outputs import arn_path, status_members
from konverge.kinds.cloudcontrol.schema import Property, path_of
from konverge.kinds.cloudcontrol.secrets import is_secret_property
from konverge.manifests.properties import HOLDS_JSON
from konverge.model.data import canonical
from konverge.model.spec import Spec
from konverge_cli.outline.blocks import Blocks
from konverge_cli.outline.forms import ANYTHING, TEXT, TEXT_MAP, Field, Form, object_of

LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "maxLength": "at most {} characters",
    "maxItems": "at most {} items",
    "pattern": "a match for {}",
}
_SECRET = "It is secret: status does not show it, and a template passes it on as a secret reference would."
_PAIR = object_of({"key": Field([TEXT], required=True), "value": Field([TEXT])})


def spec_of(kind: CloudControlKind, shared: Collection[str] = ()) -> Form:
    """Other fields may supply what the `shared` ones require."""
    root = kind.type.root
    fields = _fields(root, checked=True)
    fields |= {name: _field(root.members[name], checked=False) for name in fields if name in shared}
    if tags := kind.tag_property:
        own = fields[tags.name]
        pairs = next((form for form in own.forms if form.type == "array"), Form("array", [_PAIR]))
        # A tag with no value has the empty one, and the ownership mark meets a type's demand for tags.
        pairs = Form("array", [_with_optional("value", form) for form in pairs.inner])
        either = replace(own, forms=[TEXT_MAP, pairs], required=False, replaces=own.replaces or tags.frozen)
        fields |= dict.fromkeys(sorted(tags.names), either)
    return object_of(fields | {"providerRef": Blocks().form(Spec).fields["providerRef"]})


def status_fields(kind: CloudControlKind) -> dict[str, Field]:
    path = ".".join(arn_path(kind.type))
    arn = {"arn": Field([TEXT], False, f"Its ARN, which AWS calls {path}.")} if path else {}
    return arn | _status_fields(kind.type.root)


def _status_fields(node: Property) -> dict[str, Field]:
    return {
        name: replace(
            _field(part, checked=False),
            forms=_status_forms(part),
            replaces=False,
            notes=[_SECRET] if is_secret_property(part) else [],
        )
        for name, part in status_members(node).items()
    }


def _status_forms(node: Property) -> list[Form]:
    """Of an object that a manifest sets too, status has only the members that AWS sets."""
    if not node.is_in(node.type.read_only):
        if "array" in node.types:
            return [Form("array", _status_forms(node.item))]
        return [object_of(_status_fields(node))]
    return _forms(node, checked=False)


def _fields(node: Property, checked: bool) -> dict[str, Field]:
    """Where a schema is one of several that a value may match, it is not `checked` for what it requires."""
    own, required = node.schema.get("properties", {}), node.schema.get("required", ()) if checked else ()
    return {
        name: _field(member, checked and member.path[-1] in own, member.path[-1] in required)
        for name, member in node.members.items()
        if not member.read_only or node.is_in(node.type.read_only)
    }


def _field(node: Property, checked: bool, required: bool = False) -> Field:
    return Field(
        _forms(node, checked),
        required,
        " ".join(node.schema.get("description", "").split()),
        replaces=not node.fact("moves")
        and (
            node.is_in(node.type.create_only) or not (node.type.updatable or node.is_in(node.type.read_only))
        ),
        write_only=node.is_in(node.type.write_only),
        notes=list(_notes(node)),
    )


def _forms(node: Property, checked: bool) -> list[Form]:
    forms = [_form(node, name, checked) for name in sorted(node.types or ["object"] * bool(node.members))]
    if node.types == {"string"} and HOLDS_JSON.search(node.path[-1]):
        forms.append(Form("object", [ANYTHING]))
    elif "object" in node.types and "string" not in node.types and not node.members:
        forms.append(Form("json"))
    return forms or [ANYTHING]


def _form(node: Property, name: str, checked: bool) -> Form:
    schema = node.schema
    if name == "array":
        return Form(name, _forms(node.item, checked and "items" in schema))
    if name != "object":
        listed = (each.get(key, ()) for each in node.alternatives for key in ("enum", "enumCaseInsensitive"))
        return Form(name, choices=list(dict.fromkeys(choice for choices in listed for choice in choices)))
    closed = node.members and (not node.raw or schema.get("additionalProperties") is False)
    # Members that AWS sets are left out, and it is their path that tells which those are.
    place = node.path if node.holds(node.type.read_only) else None
    return Form(
        name,
        () if closed and "patternProperties" not in schema else _forms(node.entry, checked=False),
        members=partial(_fields, node, checked),
        identity=(canonical(schema), node.raw, checked, place),
    )


def _notes(node: Property) -> Iterator[str]:
    type = node.type
    if limits := [words.format(node.schema[key]) for key, words in LIMITS.items() if key in node.schema]:
        yield f"AWS expects {', '.join(limits)}."
    if node.unordered:
        yield "Order does not matter."
    if node.path in map(path_of, type.schema.get("conditionalCreateOnlyProperties", ())):
        yield "AWS cannot make every change to it in place."
    elif node.holds(type.create_only) and not node.is_in(type.create_only):
        yield "Changing some of its fields needs a replacement."


def _with_optional(name: str, form: Form) -> Form:
    fields = {key: replace(each, required=each.required and key != name) for key, each in form.fields.items()}
    return replace(form, members=lambda: fields, identity=(form.identity, name))
