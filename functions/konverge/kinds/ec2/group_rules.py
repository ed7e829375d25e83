"""SecurityGroupRules: some of a group's rules, declared apart from it.

EC2 stores a rule for each peer, and each carries the mark. Together they are one resource, so peers can
come and go in place. Its identifier is `GROUP/DIRECTION/RULE_ID,RULE_ID…`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from botocore.exceptions import ClientError

from konverge.aws.errors import code_of, ignoring
from konverge.aws.paging import chunks
from konverge.aws.tags import from_pairs, to_pairs
from konverge.kinds.ec2 import rules
from konverge.kinds.ec2.base import FILTER_VALUES, TAGGING, TO_GROUP, filtered, retag
from konverge.kinds.ec2.rule_writes import RULE_WRITES, RuleWriter
from konverge.kinds.ec2.rules import GroupRef, Rules, RuleSpec
from konverge.kinds.listing import Listing
from konverge.kinds.native import NativeKind, id_in
from konverge.model.abilities import Exclusive
from konverge.model.data import Json, Tags, dig, grouped, present
from konverge.model.delta import Delta
from konverge.model.errors import Conflict
from konverge.model.kind import Aws, Finding, Live, Probe, Target, Traits, WriteResult
from konverge.model.marks import IMMUTABLE
from konverge.model.ownership import DEPLOYMENT_TAG, MARK_KEYS, RESOURCE_TAG
from konverge.model.spec import IdRef, Spec
from konverge.model.text import some
from konverge.model.unknown import holds_unknown

TERRAFORM_ID = "sgrule-"
"""How Terraform's id for a rule starts. The rest is a hash, which AWS does not know."""


class SeparateRuleSpec(RuleSpec):
    # Unlike a group, these rules cannot be made before the group that they name.
    sourceGroupRef: Annotated[GroupRef | None, TO_GROUP] = None


class SecurityGroupRulesSpec(Spec):
    groupRef: Annotated[IdRef, IMMUTABLE, TO_GROUP]
    direction: Annotated[Literal["ingress", "egress"], IMMUTABLE]
    rules: list[SeparateRuleSpec]


class SecurityGroupRules(NativeKind, Exclusive):
    name = "SecurityGroupRules"
    spec = SecurityGroupRulesSpec
    outputs = ("securityGroupRuleId", "securityGroupRuleIds")
    traits = Traits(read_lag=300, name_in_calls=lambda identifier: identifier.partition("/")[0])
    reads = ("ec2:DescribeSecurityGroupRules",)
    writes = (*TAGGING, *RULE_WRITES)

    def check(self, spec: Json) -> Iterable[Finding]:
        if not spec["rules"]:
            yield Finding(("rules",), "has no rule", "add one, or remove the manifest")
        for index, written in enumerate(spec["rules"]):
            yield from rules.check_rule(written, ("rules", index))

    def desired(self, fields: Json) -> Json:
        return fields | {"rules": rules.to_spec(rules.from_spec(fields["rules"]))}

    def aws_name(self, fields: Json) -> str:
        """A group cannot have the same rule twice."""
        words = sorted(_word(rule) for rule in fields["rules"])
        return " ".join([f"{fields['groupRef']}/{fields['direction']}", *words])

    def names_in(self, spec: Json) -> list[Any]:
        return [*super().names_in(spec), spec["rules"]]

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        found = self._read_bare(aws, [probe for probe in probes if "/" not in probe.identifier])
        probes = [probe for probe in probes if "/" in probe.identifier]
        sides = _sides(aws, "group-id", (probe.identifier.partition("/")[0] for probe in probes))
        for probe in probes:
            side, _, ids = probe.identifier.rpartition("/")
            known = ids.split(",")
            # A rule that was added just before a crash has only its mark.
            if ours := [raw for raw in sides[side] if _id(raw) in known or _is_marked(raw, probe)]:
                found[probe.identifier] = self._to_live(ours, probe)
        return found

    def _read_bare(self, aws: Aws, probes: Sequence[Probe]) -> dict[str, Live]:
        """A rule that Cloud Control made is stored by its id alone, and is ours with no mark."""
        sides, found = _sides(aws, "security-group-rule-id", (probe.identifier for probe in probes)), {}
        held = {_id(raw): raw for side in sides.values() for raw in side}
        for probe in (probe for probe in probes if probe.identifier in held):
            live = self._to_live([held[probe.identifier]], probe)
            if DEPLOYMENT_TAG not in live.tags:
                # The missing uid causes a write, which marks it. Only then does its identifier change.
                live = replace(live, identifier=probe.identifier, tags={**live.tags, **probe.mark})
            found[probe.identifier] = live
        return found

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        sides = _sides(aws, "group-id", (_side_of(probe).partition("/")[0] for probe in probes))
        for probe in probes:
            held = sides[_side_of(probe)]
            if ours := [raw for raw in held if _is_marked(raw, probe)]:
                yield self._to_live(ours, probe)
            elif theirs := [raw for raw in _declared(held, probe) if RESOURCE_TAG not in _tags(raw)]:
                yield replace(self._to_live(theirs, probe), name=probe.name)

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        """Any one of its rules stands for all that the manifest declares, and only within its group."""
        ids = id_in(wanted).rpartition("/")[2].split(",")
        if not probe.name:
            named = next(iter(_sides(aws, "security-group-rule-id", ids).values()), [])
            return self._to_live(named, probe) if named else None
        side = _side_of(probe)
        held = _sides(aws, "group-id", [side.partition("/")[0]])[side]
        named = [raw for raw in held if _id(raw) in ids or _is_marked(raw, probe)]
        declared = _declared(held, probe) if named or wanted.startswith(TERRAFORM_ID) else []
        chosen = [raw for raw in held if raw in named or raw in declared]
        return self._to_live(chosen, probe) if chosen else None

    def survey(self, aws: Aws) -> Listing:
        """Rules are exported within their group."""
        return iter(())

    def create(self, aws: Aws, target: Target) -> WriteResult:
        return _write(aws, target, [], target.fields["rules"])

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        if "rules" not in delta:
            return WriteResult()
        # A repair during a held replacement is made where the rules are.
        here = replace(target, fields=live.fields)
        return _write(aws, here, live.raw["rules"], delta.changes["rules"].new)

    def items_in(self, fields: Json) -> set[str]:
        side = f"{fields['groupRef']}/{fields['direction']}"
        return {f"the rule {_word(rule)} in {side}" for rule in fields["rules"]}

    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        group, direction = target.fields["groupRef"], target.fields["direction"]
        there = [
            _id(raw)
            for raw in _sides(aws, "group-id", [group])[f"{group}/{direction}"]
            if self.items_in(target.fields | {"rules": rules.to_spec(_rules([raw]))}).intersection(items)
        ]
        why = f"a rule that it declares already exists as {some(sorted(there))}"
        return WriteResult(failure=_duplicate(group, why)) if there else None

    def tag(self, aws: Aws, live: Live, put: Tags, drop: Sequence[str]) -> None:
        is_bare = "/" not in live.identifier
        mark = {key: live.tags[key] for key in MARK_KEYS if is_bare and key in live.tags and key not in drop}
        retag(aws, live.outputs["securityGroupRuleIds"], {**mark, **put}, drop)

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        revoke = getattr(aws.client("ec2"), f"revoke_security_group_{live.fields['direction']}")
        with ignoring("InvalidGroup.NotFound", "InvalidSecurityGroupRuleId.NotFound"):
            revoke(GroupId=live.fields["groupRef"], SecurityGroupRuleIds=live.outputs["securityGroupRuleIds"])
        return WriteResult()

    def _to_live(self, held: Sequence[Json], probe: Probe) -> Live:
        """Its tags are those that every rule has. If one rule has another's mark, so has the whole."""
        group, _, direction = (side := _side(held[0])).partition("/")
        fields = {"groupRef": group, "direction": direction, "rules": rules.to_spec(_rules(held))}
        ids, each = sorted(map(_id, held)), [_tags(raw) for raw in held]
        tags = {key: value for key, value in each[0].items() if all(it.get(key) == value for it in each)}
        for marked in (it for it in each if DEPLOYMENT_TAG in it and not probe.marks(it)):
            tags |= {key: marked[key] for key in MARK_KEYS if key in marked}
        outputs = {"securityGroupRuleId": ids[0], "securityGroupRuleIds": ids}
        name, raw = self.aws_name(fields), {"rules": held}
        return Live(f"{side}/{','.join(ids)}", name, fields, tags, outputs, fingerprint=side, raw=raw)


def _write(aws: Aws, target: Target, held: Sequence[Json], written: list[Json]) -> WriteResult:
    group, direction = target.fields["groupRef"], target.fields["direction"]
    tags = [{"ResourceType": "security-group-rule", "Tags": to_pairs(target.tags)}]
    writer, wanted = RuleWriter(aws, group, direction, {"TagSpecifications": tags}), rules.from_spec(written)
    try:
        writer.change(_rules(held), wanted)
    except ClientError as error:
        if code_of(error) != "InvalidPermission.Duplicate":
            raise
        raise _duplicate(group, error.response["Error"]["Message"]) from error
    kept = [_id(raw) for raw in held if _rules([raw]).keys() <= wanted.keys()]
    return WriteResult(identifier=f"{group}/{direction}/{','.join(sorted(kept + writer.added))}")


def _duplicate(group: str, why: str) -> Conflict:
    return Conflict(f"In {group}, {why}. Declare that rule in one place, or revoke it")


def _sides(aws: Aws, by: str, values: Iterable[str]) -> Mapping[str, list[Json]]:
    """EC2's rules, by `GROUP/DIRECTION`."""
    # In a plan, a group may be yet to be made.
    known = (value for value in values if value and not holds_unknown(value))
    each_chunk = chunks(sorted(set(known)), FILTER_VALUES)
    listing = ("describe_security_group_rules", "SecurityGroupRules")
    return grouped((_side(raw), raw) for chunk in each_chunk for raw in filtered(aws, *listing, by, *chunk))


def _declared(held: Iterable[Json], probe: Probe) -> list[Json]:
    words = (probe.name or "").split()
    return [raw for raw in held if _word(rules.to_spec(_rules([raw]))[0]) in words]


def _rules(held: Iterable[Json]) -> Rules:
    return rules.from_spec(
        present(
            protocol=raw["IpProtocol"],
            fromPort=raw.get("FromPort"),
            toPort=raw.get("ToPort"),
            cidrIpv4=raw.get("CidrIpv4"),
            cidrIpv6=raw.get("CidrIpv6"),
            prefixListId=raw.get("PrefixListId"),
            sourceGroupRef=dig(raw, "ReferencedGroupInfo.GroupId"),
            description=raw.get("Description"),
        )
        for raw in held
    )


def _word(rule: Json) -> str:
    return ":".join(str(value) for name, value in sorted(rule.items()) if name != "description")


def _side(raw: Json) -> str:
    return f"{raw['GroupId']}/{'egress' if raw['IsEgress'] else 'ingress'}"


def _side_of(probe: Probe) -> str:
    return (probe.name or "").partition(" ")[0]


def _id(raw: Json) -> str:
    return str(raw["SecurityGroupRuleId"])


def _tags(raw: Json) -> Tags:
    return from_pairs(raw.get("Tags", ()))


def _is_marked(raw: Json, probe: Probe) -> bool:
    """A probe with no mark would match every rule."""
    return bool(probe.mark) and probe.marks(_tags(raw))
