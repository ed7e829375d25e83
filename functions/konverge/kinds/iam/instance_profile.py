"""IAMInstanceProfile."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from konverge.aws.errors import ignoring
from konverge.aws.tags import to_pairs
from konverge.kinds.iam.base import Entity, IamName, IamPath, iam_name, own_role_name
from konverge.kinds.iam.profile_users import ProfileUsers
from konverge.kinds.native import actions, pass_role
from konverge.model.data import Json, present
from konverge.model.delta import Delta
from konverge.model.kind import Aws, Live, Probe, Target, WriteResult
from konverge.model.marks import Ref, Renews, Resets
from konverge.model.spec import RoleRef, Spec
from konverge.model.text import some

# In `Live.raw`. The memo keeps the second: the region whose instances last held up the deletion.
_USERS, _HELD_IN = "konverge:users", "heldIn"


class InstanceProfileSpec(Spec):
    instanceProfileName: Annotated[IamName, iam_name(128)]
    path: IamPath = None
    roleRef: Annotated[RoleRef | None, Resets(None), Ref("IAMRole", "arn"), Renews("roleName")] = None


class InstanceProfile(Entity):
    name = "IAMInstanceProfile"
    spec = InstanceProfileSpec
    outputs = ("arn", "instanceProfileId", "roleName")
    noun, call, name_field = "InstanceProfile", "instance_profile", "instanceProfileName"
    # No listing gives a profile's tags, so each is read by itself.
    reads = ("iam:GetInstanceProfile", "iam:ListInstanceProfiles")
    writes = (
        *actions("iam", "CreateInstanceProfile", "DeleteInstanceProfile"),
        *actions("iam", "TagInstanceProfile", "UntagInstanceProfile"),
        *actions("iam", "GetRole", "AddRoleToInstanceProfile", "RemoveRoleFromInstanceProfile"),
        *actions("ec2", "DescribeIamInstanceProfileAssociations", "DescribeRegions"),
        pass_role("ec2"),
    )

    def to_live(self, raw: Json) -> Live:
        role: Json = next(iter(raw["Roles"]), {})
        return self.live_of(raw, {"roleRef": role.get("Arn")}, present(roleName=role.get("RoleName")))

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        found, users = super().read(aws, probes), ProfileUsers()
        for probe in probes:
            if live := found.get(probe.identifier):
                live.raw.update({_USERS: users, _HELD_IN: probe.memo.get(_HELD_IN)})
        return found

    def create(self, aws: Aws, target: Target) -> WriteResult:
        made = aws.client("iam").create_instance_profile(
            InstanceProfileName=target.fields["instanceProfileName"],
            Tags=to_pairs(target.tags),
            **present(Path=target.fields.get("path")),
        )
        return WriteResult(identifier=made["InstanceProfile"]["InstanceProfileName"])

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        """A profile holds one role, so the old one has to go first: but only once the new one is found."""
        iam, arn = aws.client("iam"), delta.changes["roleRef"].new
        role = arn and own_role_name(iam, arn)
        _empty(aws, live)
        if role:
            iam.add_role_to_instance_profile(InstanceProfileName=live.identifier, RoleName=role)
        return WriteResult()

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        """IAM would delete a profile that instances still use, and leave them without credentials."""
        users = live.raw.get(_USERS) or ProfileUsers()
        if use := users.first_use(aws, live.outputs["arn"], live.raw.get(_HELD_IN)):
            instances = f"{some(use.instances)} in {use.region}"
            return WriteResult(
                waiting=f"Instances still use {live.identifier}: {instances}; take it off them",
                memo={_HELD_IN: use.region},
            )
        _empty(aws, live)
        with ignoring("NoSuchEntity"):
            aws.client("iam").delete_instance_profile(InstanceProfileName=live.identifier)
        return WriteResult()


def _empty(aws: Aws, live: Live) -> None:
    if role := live.outputs.get("roleName"):
        with ignoring("NoSuchEntity"):
            aws.client("iam").remove_role_from_instance_profile(
                InstanceProfileName=live.identifier, RoleName=role
            )
