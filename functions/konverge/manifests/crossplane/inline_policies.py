"""A role's `inlinePolicy`, as an IAMRolePolicy for each item."""

from collections.abc import Iterator
from dataclasses import replace

from konverge.manifests.annotations import ADOPT
from konverge.manifests.faults import Invalid
from konverge.manifests.reading import ReaderFor
from konverge.model.data import Json, Location, dig
from konverge.model.derived import INLINE_POLICY, inline_policies_in, inline_policy_key
from konverge.model.kind import Finding
from konverge.model.manifest import API_VERSION, Key, Link, ManagementPolicy, Manifest, Meaning, Metadata
from konverge.model.marks import Edge

_KIND = "IAMRolePolicy"
_WRITTEN_AS = {"policyName": "name", "policyDocument": "policy"}


def inline_policies(
    role: Key, metadata: Metadata, spec: Json, meaning: Meaning, reader_for: ReaderFor
) -> Iterator[Manifest]:
    """`metadata`, `spec` and `meaning` are the role's."""
    block, items = inline_policies_in(spec)
    arn, names = f"${{{{ Role.iam/{role.name}.arn }}}}", set()
    adopts = meaning.policy.adopt or ADOPT in metadata.annotations
    for index, item in enumerate(items):
        at = (block, INLINE_POLICY, index)
        if not (item.get("name") and item.get("policy")):
            advice = "give it a name and a policy, or remove it: other inline policies are never deleted"
            raise Invalid(Finding(at, "cannot be honoured", advice))
        if (name := item["name"].lower()) in names:
            raise Invalid(Finding((*at, "name"), f"{item['name']} is repeated", "keep one"))
        names.add(name)
        own = Metadata(name=inline_policy_key(role, name).name, namespace=role.namespace)
        fields = {native: item[written] for native, written in _WRITTEN_AS.items()}
        try:
            reading = reader_for(API_VERSION, _KIND).read(own, fields | {"roleRef": {"arn": arn}})
            if errors := [finding for finding in reading.findings if not finding.warning]:
                raise Invalid(*errors)
        except Invalid as invalid:
            raise Invalid(*(_within(at, finding) for finding in invalid.findings)) from None
        policy = ManagementPolicy(
            adopt=item["name"] if adopts else None,
            # To add a policy is to update the role.
            may_create=meaning.policy.may_create or meaning.policy.may_update,
            ignore=["policyDocument"] if block == "initProvider" else [],
        )
        yield Manifest(
            apiVersion=API_VERSION,
            kind=_KIND,
            metadata=own,
            spec=reading.spec | {"providerRef": dig(meaning.spec, "providerRef")},
            meaning=Meaning(
                policy=policy, links=[Link(target=role, output="arn", text=arn, edge=Edge.ATTACHES)]
            ),
        )


def _within(item: Location, finding: Finding) -> Finding:
    return replace(
        finding, at=(*item, *(_WRITTEN_AS[step] for step in finding.at[:1] if step in _WRITTEN_AS))
    )
