"""A Cloud Control type as a kind."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any

from botocore.exceptions import ClientError

from konverge.aws.errors import MALFORMED, code_of, describe, ignoring
from konverge.kinds.children.cloudcontrol import relations_of
from konverge.kinds.cloudcontrol.compare.changes import covers
from konverge.kinds.cloudcontrol.compare.items import filled_at_creation
from konverge.kinds.cloudcontrol.data import losses
from konverge.kinds.cloudcontrol.direct_reads import DIRECT_READS
from konverge.kinds.cloudcontrol.key_aliases import alias_names_key, may_respell_key, wrong_alias
from konverge.kinds.cloudcontrol.key_ids import real_identifier, with_digests
from konverge.kinds.cloudcontrol.listing import resources
from konverge.kinds.cloudcontrol.operations import TIMED_OUT, explained, fixed_pointers, step_of, token_holder
from konverge.kinds.cloudcontrol.outputs import output_names, outputs_of
from konverge.kinds.cloudcontrol.readiness import with_readiness
from konverge.kinds.cloudcontrol.renewals import is_lasting, renewed_by
from konverge.kinds.cloudcontrol.schema import Property, ResourceType, path_of
from konverge.kinds.cloudcontrol.search import Search, identifiers_of
from konverge.kinds.cloudcontrol.secrets import free_text_in, secrets_in
from konverge.kinds.cloudcontrol.slots import Slot
from konverge.kinds.cloudcontrol.tags import TagProperty, system_tags
from konverge.kinds.cloudcontrol.updates.direct_tags import TAGGING_REFUSED, own_arn, tag_directly, write_tags
from konverge.kinds.cloudcontrol.updates.patch import Patch, changes_to_patch, needs_sealed
from konverge.kinds.cloudcontrol.updates.write_only import holds_credential, is_code, settings_at_risk
from konverge.kinds.listing import Listing, Lists
from konverge.kinds.native import only
from konverge.model.abilities import Generated, GuardsData, MakesPrincipals, Polls, with_boundary
from konverge.model.data import Json, Location, Tags, canonical, dig
from konverge.model.delta import Change, Delta, Loss, Upgrade
from konverge.model.errors import NotUpdatable, Terminal, Uncertain
from konverge.model.kind import Aws, Kind, Live, Probe, Target, Traits, Verdict, WriteResult
from konverge.model.marks import Differs, FreeText
from konverge.model.secret import each_text
from konverge.model.spec import Shape, Spec
from konverge.model.text import some

_BIRTH = re.compile(r"(Create|Created|Creation)(At|Date|DateTime|Time|Timestamp)")
_CLOCKS = re.compile(r"(?i)^last|modified|updated")
_PLAIN_ID = re.compile(r"[\w.-]+")


class CloudControlKind(Kind, Polls, Lists, Generated, GuardsData, MakesPrincipals):
    """Its fields are the type's properties."""

    spec = Spec
    # The stack grants these by service.
    reads = writes = ()

    def __init__(self, name: str, type: ResourceType, options: Json | None = None) -> None:
        """`options` go with every request."""
        self.name, self.type, self._request = name, type, {"TypeName": type.name, **(options or {})}
        self.tag_property = TagProperty.of(type)
        self._marks = self.tag_property if self.tag_property and self.tag_property.holds_the_mark else None
        self._slot = None if self._marks else Slot.of(type)
        self.relations = relations_of(type)
        self.outputs = output_names(type)
        self.traits = Traits(
            marked=bool(self._marks),
            stateful=losses.holds_data(type),
            data_unknown=losses.is_unclassified(type),
            long_operations=True,
            takes_attachments=type.name in ("AWS::SQS::Queue", "AWS::SNS::Topic"),
            freezes_unmarked=True,
            volatile_outputs=frozenset(filter(_CLOCKS.search, self.outputs)),
        )

    @property
    def aws_type(self) -> str:
        return self.type.name

    @cached_property
    def changed_by(self) -> Sequence[str]:
        handlers = (self.type.schema["handlers"].get(name, {}) for name in ("create", "update", "delete"))
        return [action for handler in handlers for action in handler.get("permissions", ())]

    @cached_property
    def leaves(self) -> Mapping[str, Shape]:
        leaves = {name: _shape(node) for name, node in self.type.root.members.items() if not node.read_only}
        if self._marks:
            del leaves[self._marks.name]
        elif self.tag_property:
            leaves[self.tag_property.name] = Shape((Differs(self.tag_property.changes),))
        return leaves

    def split_tags(self, fields: Json) -> tuple[Json, Tags]:
        return self.tag_property.split(fields) if self.tag_property else (fields, {})

    def names_in(self, spec: Json) -> list[Any]:
        return [spec.get(name) for name in self._name_fields] + [
            self.type.root.only(spec, frozenset(self.type.identifier))
        ]

    def secret_outputs(self, outputs: Json, private: Sequence[str]) -> Collection[Location]:
        return secrets_in(self.type, outputs)

    def bounded(self, fields: Json, boundary: str) -> Json:
        if self.type.name not in ("AWS::IAM::Role", "AWS::IAM::User"):
            return fields
        return with_boundary(
            fields, "PermissionsBoundary" if self.type.root.raw else "permissionsBoundary", boundary
        )

    @cached_property
    def _name_fields(self) -> list[str]:
        members, fixed = self.type.root.members.items(), self.type.create_only
        return [name for name, node in members if node.name.endswith("Name") and node.is_in(fixed)]

    def aws_name(self, fields: Json) -> str | None:
        """The primary identifier, where the manifest gives all of it, or else the slot that it fills."""
        if self._slot:
            return self._slot.name(fields)
        return self._identifier_of(fields) if self.type.read_only.isdisjoint(self.type.identifier) else None

    def _identifier_of(self, fields: Json) -> str | None:
        model = self.type.root.to_aws(fields)
        parts = [dig(model, ".".join(path)) for path in self.type.identifier]
        if not all(isinstance(part, str | int | float) for part in parts):
            return None
        return "|".join(part if isinstance(part, str) else canonical(part) for part in parts)

    def judge(self, change: Change, live: Live) -> Verdict:
        is_tags = self._marks and change.path == "tags"
        renews = [] if is_tags else renewed_by(self.type, change.path, live.fields)
        node = self._node(change)
        sent_once = holds_credential(node, change.new) or is_code(node)
        return Verdict(False, self._frozen(change, live), self._may_be_frozen(change), renews, sent_once)

    def may_renew(self, output: str) -> bool:
        return not is_lasting(output)

    def _frozen(self, change: Change, live: Live) -> str | None:
        if may_respell_key(self._node(change), change):
            # `write` asks KMS whether it is another key.
            return None
        if not self.type.updatable:
            return f"{self.type.name} cannot be updated"
        if self.type.sealed and needs_sealed(self.type.root, change, live.fields):
            return "an update would need a value that AWS takes only at creation"
        if (tags := self.tag_property) and change.path in tags.names:
            return "AWS takes tags only at creation" if tags.frozen else None
        node, fixed = self._node(change), self.type.create_only
        if node.is_in(fixed):
            return "AWS sets it only at creation"
        old, new = node.only(change.old, fixed), node.only(change.new, fixed)
        kept = old is None if new is None else covers(node, new, old, unseen=not change.blind)
        return None if kept else "part of it is set only at creation"

    def _may_be_frozen(self, change: Change) -> bool:
        fixed = frozenset(map(path_of, self.type.schema.get("conditionalCreateOnlyProperties", ())))
        node = self._node(change)
        if may_respell_key(node, change):
            return True
        old, new = node.only(change.old, fixed), node.only(change.new, fixed)
        return node.is_in(fixed) or (new is not None and not covers(node, new, old))

    def loss(self, change: Change, target: Target, live: Live) -> Loss | None:
        return losses.loss(self._node(change), change, live.fields, target.fields)

    def upgrade(self, change: Change, target: Target, live: Live) -> Upgrade | None:
        return losses.upgrade(self._node(change), change, target.fields, live.fields)

    def _node(self, change: Change) -> Property:
        return reduce(Property.part, change.path.split("."), self.type.root)

    def coexists(self, target: Target, live: Live) -> bool:
        """A generated identifier may still hide a name that has to be unique."""
        root = self.type.root

        def is_kept(name: str) -> bool:
            """AWS may have respelt the name, as RDS does in lower case."""
            return name in target.fields and covers(
                root.part(name), target.fields[name], live.fields.get(name)
            )

        names = [name for name in self._name_fields if name in target.fields]
        identifying = [root.manifest_key(path[0]) for path in self.type.identifier]
        keeps_its_names = bool(names) and all(map(is_kept, names))
        keeps_its_identifier = self.aws_name(target.fields) is not None and all(map(is_kept, identifying))
        deletes_first = self.type.schema.get("replacementStrategy") == "delete_then_create"
        return super().coexists(target, live) and not (
            keeps_its_names or keeps_its_identifier or deletes_first
        )

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        """A call for each, since listings leave properties out."""
        return {probe.identifier: live for probe in probes for live in self._get_known(aws, probe)}

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        named = [
            replace(live, name=probe.name)
            for probe in probes
            if probe.name
            for live in self._named(aws, probe.name)
        ]
        nameless = [probe for probe in probes if self._marks and not probe.name]
        return (
            named + Search(aws, self.type, self._request, partial(self.get_by_guess, aws), nameless).marked()
        )

    def _named(self, aws: Aws, name: str) -> Iterator[Live]:
        if not (slot := self._slot):
            yield from self._get(aws, name)
            return
        # A name that AWS calls invalid holds nothing, and the create will say what is wrong with it.
        with ignoring(*MALFORMED), explained(self.type.name):
            for guess in slot.candidates(aws, self._request, name):
                yield from (live for live in self.get_by_guess(aws, guess) if slot.is_taken_by(live, name))

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        """The id that AWS gives a resource may be only one part of its identifier, as an EIP's is."""
        paths = self.type.identifier
        given = [index for index, path in enumerate(paths) if path in self.type.read_only]
        if given and paths[1:] and _PLAIN_ID.fullmatch(wanted) and not self.type.bar_to_listing:
            with explained(self.type.name):
                listed = [each.split("|") for each in identifiers_of(aws, self._request)]
            whole = ("|".join(it) for it in listed if any(it[at : at + 1] == [wanted] for at in given))
            if not (wanted := only(wanted, whole) or ""):
                return None
        return super().lookup(aws, probe, wanted)

    def survey(self, aws: Aws) -> Listing:
        return resources(self, aws)

    def create(self, aws: Aws, target: Target) -> WriteResult:
        tags = {self._marks.name: self._marks.written(target.tags)} if self._marks else {}
        model = self.type.root.to_aws(target.fields | tags)
        return self._start(aws, "create_resource", target.token, DesiredState=json.dumps(model))

    def bar_to_adoption(self, aws: Aws, target: Target, live: Live) -> str | None:
        return wrong_alias(aws, self.type.root, target.fields, live.fields)

    def write(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        if arn := self._arn_for_tags_alone(target, live, delta):
            return tag_directly(aws, arn, target, live, delta)
        for change in delta.changes.values():
            if may_respell_key(self._node(change), change) and not alias_names_key(aws, change):
                raise NotUpdatable(f"{change.new} names another key, and AWS sets that only at creation")
        patch = self._patch_for(target, live, delta)
        if theirs := [f"spec.{path}" for path in patch.forced if patch.is_ignored(path)]:
            raise Terminal(
                f"AWS needs {some(theirs)} with every update, and konverge/ignore leaves that to others. "
                "Put its current value in the manifest, and stop ignoring it"
            )
        try:
            return self._update(aws, target, live, patch)
        except NotUpdatable as failure:
            if self._is_about(failure, delta):
                raise
            raise Terminal(str(failure)) from failure

    def sent_with(self, target: Target, live: Live, delta: Delta) -> Sequence[str]:
        if self._arn_for_tags_alone(target, live, delta):
            return ()
        return self._patch_for(target, live, delta).extra

    def overwritten_by(self, target: Target, live: Live, delta: Delta) -> Sequence[str]:
        if not self.type.write_only or self._arn_for_tags_alone(target, live, delta):
            return ()
        patch = self._patch_for(target, live, delta)
        # `write` refuses to send an ignored one, so there is nothing to approve.
        return () if any(map(patch.is_ignored, patch.forced)) else sorted(set(patch.stale))

    def _arn_for_tags_alone(self, target: Target, live: Live, delta: Delta) -> str | None:
        """Set if only tags change, and an update would do harm."""
        if delta.changes or not live.tagged_as:
            return None
        return live.tagged_as if target.avoids_update or self._patch_for(target, live, delta).stale else None

    def release(self, aws: Aws, target: Target, live: Live, mark_keys: Sequence[str]) -> WriteResult | None:
        """The mark stays where tags cannot change, or only with a credential, code or a loss of settings."""
        if target.avoids_update:
            if live.tagged_as:
                write_tags(aws, live.tagged_as, {}, [key for key in mark_keys if key in live.tags])
            return None
        kept = {key: value for key, value in live.tags.items() if key not in mark_keys}
        edits = self._retagging(kept, live)
        if not edits or self._frozen(edits[0], live) or (patch := self._patch(target, live, edits)).forced:
            return None
        return self._update(aws, target, live, patch)

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        with ignoring("ResourceNotFoundException"):
            if identifier := real_identifier(aws, self._request, live.identifier):
                return self._start(aws, "delete_resource", target.token, Identifier=identifier)
        return WriteResult()

    def poll(self, aws: Aws, operation: str) -> WriteResult:
        with ignoring("RequestTokenNotFoundException"), explained(self.type.name):
            return self._step(aws.client("cloudcontrol").get_resource_request_status(RequestToken=operation))
        return WriteResult(failure=Uncertain(f"AWS no longer knows how request {operation} ended"))

    def _patch_for(self, target: Target, live: Live, delta: Delta) -> Patch:
        retagging = self._retagging(target.tags, live) if delta.put_tags or delta.drop_tags else []
        changes = (it for it in delta.changes.values() if not may_respell_key(self._node(it), it))
        return self._patch(target, live, [*changes, *retagging])

    def _retagging(self, tags: Tags, live: Live) -> list[Change]:
        tags = {**tags, **system_tags(live.tags)}
        return [Change(self._marks.name, None, self._marks.written(tags) or None)] if self._marks else []

    def _patch(self, target: Target, live: Live, edits: Sequence[Change]) -> Patch:
        ignored, tags = [self.compared_as(path) for path in target.ignored], self.tag_property
        read = live.raw or live.fields
        return Patch(self.type.root, read, target.fields, edits, ignored, tags.name if tags else None)

    def _update(self, aws: Aws, target: Target, live: Live, patch: Patch) -> WriteResult:
        if not patch.operations:
            return WriteResult()
        document = json.dumps(patch.operations)
        identifier = real_identifier(aws, self._request, live.identifier) or live.identifier
        return self._start(
            aws, "update_resource", target.token, Identifier=identifier, PatchDocument=document
        )

    def _is_about(self, failure: NotUpdatable, delta: Delta) -> bool:
        """Cloud Control also refuses a patch for a create-only value that it does not touch."""
        if not (named := frozenset(map(path_of, fixed_pointers(failure)))):
            return bool(delta.changes)
        parts = ((self._node(change), change) for change in delta.changes.values())
        return any(
            node.is_in(named) or not covers(node, node.only(change.new, named), node.only(change.old, named))
            for node, change in parts
            if node.is_in(named) or node.only(change.new, named) is not None
        )

    def _start(self, aws: Aws, operation: str, token: str, **params: str) -> WriteResult:
        call = getattr(aws.client("cloudcontrol"), operation)
        try:
            with explained(self.type.name, operation.removesuffix("_resource").upper()):
                return self._step(call(**self._request, ClientToken=token, **params))
        except ClientError as error:
            if request := token_holder(error):
                return WriteResult(operation=request)
            if code_of(error) == "ClientTokenConflictException":
                raise Uncertain(describe(error)) from error
            raise

    def _step(self, answer: Mapping[str, Any]) -> WriteResult:
        event = {"TypeName": self.type.name, **each_text(answer["ProgressEvent"], with_digests)}
        step = step_of(event)
        may_exist = event["Operation"] == "CREATE" and event.get("ErrorCode") in TIMED_OUT
        is_named = self._slot or self.type.read_only.isdisjoint(self.type.identifier)
        can_be_found = step.identifier or self._marks or is_named
        # No read could find what it may have made, so another create could make a twin.
        return replace(step, failure=Uncertain(str(step.failure))) if may_exist and not can_be_found else step

    def _get(self, aws: Aws, identifier: str) -> Iterator[Live]:
        with ignoring("ResourceNotFoundException"), explained(self.type.name):
            # With a role of its own, the handler reads as that role.
            if (direct := DIRECT_READS.get(self.type.name)) and "RoleArn" not in self._request:
                yield from [self._to_live(*read)] if (read := direct(aws, identifier)) else []
                return
            if real := real_identifier(aws, self._request, identifier):
                answer = aws.client("cloudcontrol").get_resource(**self._request, Identifier=real)
                found = answer["ResourceDescription"]
                yield self._to_live(found["Identifier"], json.loads(found["Properties"]))

    def _get_known(self, aws: Aws, probe: Probe) -> Iterator[Live]:
        """Once AWS has reported the deletion, a handler that calls the identifier invalid means the same."""
        is_deleted = probe.leaving and probe.memo.get("deleted") == probe.identifier
        with ignoring(*MALFORMED if is_deleted else ()):
            for live in self._get(aws, probe.identifier):
                yield replace(live, tagged_as=None) if probe.memo.get(TAGGING_REFUSED) else live

    def get_by_guess(self, aws: Aws, guess: str) -> Iterator[Live]:
        """Some handlers take an ARN for a name. A resource must have one identifier, however it was found."""
        for live in self._get(aws, guess):
            proper = self._identifier_of(live.fields) or live.identifier
            yield from [live] if proper == live.identifier else self._get(aws, proper)

    def _to_live(self, identifier: str, model: Json) -> Live:
        fields = self.type.root.from_aws(model)
        born = (str(model[it]) for it in model if _BIRTH.fullmatch(it) and (it,) in self.type.read_only)
        name = self.aws_name(fields)
        live = Live(
            identifier=with_digests(identifier),
            name=identifier if name and not self._slot else name,
            fills_slot=bool(self._slot and self._slot.is_filled_by(fields)),
            fields=fields,
            tags=self._marks.read(fields.get(self._marks.name)) if self._marks else {},
            outputs=outputs_of(self.type, identifier, fields),
            fingerprint=next(born, None),
            at_risk=settings_at_risk(self.type, fields),
            raw=fields,
        )
        # With a role of its own, only the handler is known to have the right to tag.
        if self.type.write_only and self._marks and not self._marks.frozen and "RoleArn" not in self._request:
            live = replace(live, tagged_as=own_arn(self.type, identifier, fields))
        return with_readiness(self.type, live, model)


def _shape(node: Property) -> Shape:
    differs = Differs(partial(changes_to_patch, node), takes_context=True)
    marks = differs, FreeText(partial(free_text_in, node)), filled_at_creation(node)
    return Shape(tuple(filter(None, marks)))
