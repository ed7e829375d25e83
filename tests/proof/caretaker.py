"""What a careful user does by hand after a loss of the state table, and only where the loss excuses it."""

from contextlib import suppress

from botocore.exceptions import ClientError

from tests.proof.census import CLOUD_CONTROL, service_of
from tests.proof.outsider import DESTROY, delete_stored
from tests.proof.parts import PARTS
from tests.proof.user import asks_to_create, ready_condition

MARK = [{"Key": f"konverge:{it}"} for it in ("deployment", "resource", "uid")]
TWINS = "Remove the konverge: tags from all but one"


class Caretaker:
    def __init__(self, lab, user, outsider, loss, notes):
        self._lab, self._user, self._outsider, self._loss, self._notes = lab, user, outsider, loss, notes

    def tidy(self):
        self._loss.look()
        for kind in reversed(PARTS):
            if self._loss.leftovers.get(kind) or self._loss.unshown.get(kind):
                self._tidy(kind)

    def _tidy(self, kind):
        user, loss = self._user, self._loss
        leftovers, shown = loss.leftovers[kind], user.shown(kind)
        said = ready_condition(shown)["message"] if shown else ""
        things = sorted(loss.ours(kind), key=lambda it: (not loss.fits(kind, it), it.id in leftovers))
        kept = things[: kind in user.declared]
        for thing in (it for it in things[len(kept) :] if it.id in leftovers):
            if not self._is_used(kind, thing):
                self._delete(kind, thing)
            elif TWINS in said:
                self._unmark(kind, thing)
        for thing in (it for it in kept if it.id in leftovers | loss.unshown[kind]):
            asks = shown and asks_to_create(shown)
            if loss.has_former_name(kind, thing) and (asks or " belongs to " in said):
                mark = thing.tags["konverge:resource"].rpartition("/")[0]
                self._outsider.tag(kind, thing, {"konverge:resource": f"{mark}/{user.names[kind]}"})
                self._notes["state lost: a move finished by hand"] += 1
            elif asks or "take it over with the annotation" in said:
                self._adopt(kind, thing)

    def _is_used(self, kind, thing):
        users = (other for other, part in PARTS.items() if kind in part.needs)
        return any(it.refers_to(thing.id) for other in users for it in self._loss.ours(other))

    def _delete(self, kind, thing):
        # AWS may refuse for now, and there is another try after the next sweep.
        with suppress(ClientError):
            _DELETE[kind](self._lab.cloud.client(service_of(kind)), thing)
            self._notes["state lost: leftovers deleted by hand"] += 1
            if self._outsider.tagged.get(kind) == thing.id:
                del self._outsider.tagged[kind]

    def _unmark(self, kind, thing):
        client = self._lab.cloud.client(service_of(kind))
        if service_of(kind) == "ec2":
            client.delete_tags(Resources=[thing.id], Tags=MARK)
        else:
            client.untag_resource(ResourceARN=thing.raw["Arn"], TagKeys=[it["Key"] for it in MARK])
        self._notes["state lost: one of two unmarked by hand"] += 1

    def _adopt(self, kind, thing):
        """The annotation is dropped again, since it bars a replacement."""
        user = self._user
        user.disposable.add(kind)
        user.adopting[kind] = thing.id if kind in CLOUD_CONTROL else thing.name or thing.raw["arn"]
        user.rewrite([kind])
        self._lab.box.settle(600)
        del user.adopting[kind]
        user.rewrite([kind])
        self._notes["state lost: adopted"] += 1


def _gateway(ec2, it):
    for attachment in it.raw["Attachments"]:
        ec2.detach_internet_gateway(InternetGatewayId=it.id, VpcId=attachment["VpcId"])
    ec2.delete_internet_gateway(InternetGatewayId=it.id)


def _route_table(ec2, it):
    for association in it.raw["Associations"]:
        ec2.disassociate_route_table(AssociationId=association["RouteTableAssociationId"])
    ec2.delete_route_table(RouteTableId=it.id)


def _rules(ec2, it):
    found = ec2.describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [it.raw["group"]]}])
    ids = [rule["SecurityGroupRuleId"] for rule in found["SecurityGroupRules"] if rule["IpProtocol"] == "udp"]
    ec2.revoke_security_group_ingress(GroupId=it.raw["group"], SecurityGroupRuleIds=ids)


def _policy(iam, it):
    for version in iam.list_policy_versions(PolicyArn=it.id)["Versions"]:
        if not version["IsDefaultVersion"]:
            iam.delete_policy_version(PolicyArn=it.id, VersionId=version["VersionId"])
    iam.delete_policy(PolicyArn=it.id)


def _profile(iam, it):
    for role in it.raw["roles"]:
        iam.remove_role_from_instance_profile(InstanceProfileName=it.id, RoleName=role)
    iam.delete_instance_profile(InstanceProfileName=it.id)


def _environment(batch, it):
    if it.raw["state"] == "ENABLED":
        batch.update_compute_environment(computeEnvironment=it.id, state="DISABLED")
    batch.delete_compute_environment(computeEnvironment=it.id)


def _queue(batch, it):
    if it.raw["state"] == "ENABLED":
        batch.update_job_queue(jobQueue=it.id, state="DISABLED")
    batch.delete_job_queue(jobQueue=it.id)


def _job_definition(batch, it):
    for each in batch.describe_job_definitions(jobDefinitionName=it.name, status="ACTIVE")["jobDefinitions"]:
        batch.deregister_job_definition(jobDefinition=each["jobDefinitionArn"])


def _task_definition(ecs, it):
    for arn in ecs.list_task_definitions(familyPrefix=it.name, status="ACTIVE")["taskDefinitionArns"]:
        ecs.deregister_task_definition(taskDefinition=arn)


_DELETE = {
    **DESTROY,
    **{kind: delete_stored(kind) for kind in CLOUD_CONTROL},
    "InternetGateway": _gateway,
    "RouteTable": _route_table,
    "SecurityGroupRules": _rules,
    "IAMPolicy": _policy,
    "IAMInstanceProfile": _profile,
    "BatchComputeEnvironment": _environment,
    "BatchJobQueue": _queue,
    "BatchJobDefinition": _job_definition,
    "ECSTaskDefinition": _task_definition,
    "CloudMapNamespace": lambda cloud_map, it: cloud_map.delete_namespace(Id=it.id),
}
