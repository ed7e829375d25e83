"""Somebody who changes the cloud behind konverge's back."""

import json
from contextlib import suppress
from uuid import uuid4

from botocore.exceptions import ClientError

from tests.proof.census import CLOUD_CONTROL, census, service_of
from tests.proof.parts import PARTS, allowing
from tests.support.manifests import trust

THEIRS = {"Key": "made-by", "Value": "outsider"}
COST_CENTRE = {"cost-centre": "42"}
_WRONG_TAG = {"edit": "tampered"}


def is_theirs(thing):
    return THEIRS["Key"] in thing.tags


def tampered_in(kind, thing):
    """Which of `setting` and `tags` hold a value that only an outsider writes."""
    settings = thing.setting if isinstance(thing.setting, list) else [thing.setting]
    is_changed = (kind in _TAMPERED and _TAMPERED[kind] in settings) or thing.raw.get("ReplicaRegions")
    found = {"setting"} if is_changed else set()
    return found | ({"tags"} if _WRONG_TAG.items() <= thing.tags.items() else set())


class Outsider:
    def __init__(self, cloud):
        self.namesakes = {}
        """What they made, by kind."""
        self.tagged = {}
        """The id of what they put their own tag on, by kind."""
        self.rotated = {}
        """The value that they gave each secret, by its ARN."""
        self.meddled, self.destroyed = False, set()
        self._cloud = cloud

    def add_tag(self, kind):
        for thing in self._ours(kind):
            with suppress(ClientError):
                if self.tag(kind, thing, COST_CENTRE):
                    self.tagged[kind] = thing.id

    def tamper(self, kind):
        """Changes a declared field, where one call does that, and a declared tag."""
        self.meddled = True
        for thing in self._ours(kind):
            with suppress(ClientError):
                if kind in _TAMPER:
                    _TAMPER[kind](self._client(kind), thing)
                # Cloud Control takes one update at a time, so the tag is in that patch.
                if not (kind in _TAMPER and kind in CLOUD_CONTROL):
                    self.tag(kind, thing, _WRONG_TAG)

    def rotate(self, kind):
        """Gives a secret a new value, which no read of Cloud Control's shows."""
        for thing in self._ours(kind):
            value = f"rotated-{uuid4()}"
            self._cloud.client("secretsmanager").put_secret_value(SecretId=thing.id, SecretString=value)
            self.rotated[thing.id] = value

    def destroy(self, kind):
        """Unless AWS refuses."""
        self.meddled = True
        for thing in self._ours(kind) if kind in DESTROY else ():
            with suppress(ClientError):
                DESTROY[kind](self._client(kind), thing)
                self.tagged.pop(kind, None)
                self.destroyed.add(kind)

    def take_name(self, kind, name):
        """If it is free."""
        taken = any(thing.name == name for thing in census(self._cloud, kind))
        if kind in _MAKE and kind not in self.namesakes and not taken:
            with suppress(ClientError):
                _MAKE[kind](self._client(kind), name)
                (self.namesakes[kind],) = filter(is_theirs, census(self._cloud, kind))

    def leave(self):
        for kind, thing in self.namesakes.items():
            DESTROY[kind](self._client(kind), thing)
        self.namesakes.clear()

    def _client(self, kind):
        return self._cloud.client(service_of(kind))

    def _ours(self, kind):
        return [thing for thing in census(self._cloud, kind) if not is_theirs(thing)][:1]

    def tag(self, kind, thing, tags):
        if not PARTS[kind].tagged:
            return False
        client, pairs = self._client(kind), _pairs(tags)
        match service_of(kind), kind:
            case _, "SecurityGroupRules":
                client.create_tags(Resources=[thing.raw["rule"]], Tags=pairs)
            case "ec2", _:
                client.create_tags(Resources=[thing.raw.get("GroupId", thing.id)], Tags=pairs)
            case _, "IAMRole":
                client.tag_role(RoleName=thing.id, Tags=pairs)
            case _, "IAMPolicy":
                client.tag_policy(PolicyArn=thing.id, Tags=pairs)
            case _, "IAMInstanceProfile":
                client.tag_instance_profile(InstanceProfileName=thing.id, Tags=pairs)
            case _, "BatchComputeEnvironment" | "BatchJobQueue":
                client.tag_resource(resourceArn=thing.id, tags=tags)
            case _, "ECSCluster" | "ECSService":
                client.tag_resource(
                    resourceArn=thing.id, tags=[{"key": k, "value": v} for k, v in tags.items()]
                )
            case "servicediscovery", _:
                client.tag_resource(ResourceARN=thing.raw["Arn"], Tags=pairs)
            case _, "SSMParameter":
                _patch(client, kind, thing, Tags=thing.tags | tags)
            case "cloudcontrol", _:
                _patch(client, kind, thing, Tags=_pairs(thing.tags | tags))
            case _:
                # A tag belongs to one revision, and does not outlast an edit.
                return False
        return True


def _pairs(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def _patch(control, kind, thing, **values):
    patch = json.dumps([{"op": "add", "path": f"/{name}", "value": value} for name, value in values.items()])
    control.update_resource(TypeName=CLOUD_CONTROL[kind], Identifier=thing.id, PatchDocument=patch)


def delete_stored(kind):
    return lambda control, thing: control.delete_resource(TypeName=CLOUD_CONTROL[kind], Identifier=thing.id)


_TAMPER = {
    "VPC": lambda ec2, it: ec2.modify_vpc_attribute(
        VpcId=it.id, EnableDnsHostnames={"Value": not it.setting}
    ),
    "SecurityGroup": lambda ec2, it: ec2.authorize_security_group_ingress(
        GroupId=it.id, IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="0.0.0.0/0"
    ),
    "IAMRole": lambda iam, it: iam.update_role(RoleName=it.id, Description="Tampered"),
    "IAMRolePolicy": lambda iam, it: iam.put_role_policy(
        RoleName=it.raw["role"], PolicyName=it.name, PolicyDocument=allowing("s3:*")
    ),
    "BatchJobQueue": lambda batch, it: batch.update_job_queue(jobQueue=it.id, priority=99),
    "ECSService": lambda ecs, it: ecs.update_service(
        cluster=it.raw["clusterArn"], service=it.id, desiredCount=0
    ),
    "LogGroup": lambda control, it: _patch(
        control, "LogGroup", it, RetentionInDays=365, Tags=_pairs(it.tags | _WRONG_TAG)
    ),
    "SecretsManagerSecret": lambda control, it: _patch(
        control,
        "SecretsManagerSecret",
        it,
        ReplicaRegions=[{"Region": "eu-west-1"}],
        Tags=_pairs(it.tags | _WRONG_TAG),
    ),
}
# The settings that those calls leave. A VPC's is left out, since a manifest may ask for either value.
_TAMPERED = {
    "SecurityGroup": 22,
    "IAMRole": "Tampered",
    "IAMRolePolicy": "s3:*",
    "BatchJobQueue": 99,
    "ECSService": 0,
    "LogGroup": 365,
}
DESTROY = {
    "VPC": lambda ec2, it: ec2.delete_vpc(VpcId=it.id),
    "Subnet": lambda ec2, it: ec2.delete_subnet(SubnetId=it.id),
    "SecurityGroup": lambda ec2, it: ec2.delete_security_group(GroupId=it.id),
    "SecurityGroupRules": lambda ec2, it: ec2.revoke_security_group_ingress(
        GroupId=it.raw["group"], SecurityGroupRuleIds=[it.raw["rule"]]
    ),
    "PlacementGroup": lambda ec2, it: ec2.delete_placement_group(GroupName=it.id),
    "IAMRole": lambda iam, it: iam.delete_role(RoleName=it.id),
    "IAMPolicy": lambda iam, it: iam.delete_policy(PolicyArn=it.id),
    "IAMPolicyAttachment": lambda iam, it: iam.detach_role_policy(
        RoleName=it.raw["role"], PolicyArn=it.raw["arn"]
    ),
    "IAMRolePolicy": lambda iam, it: iam.delete_role_policy(RoleName=it.raw["role"], PolicyName=it.name),
    "ECSCluster": lambda ecs, it: ecs.delete_cluster(cluster=it.id),
    "ECSService": lambda ecs, it: ecs.delete_service(cluster=it.raw["clusterArn"], service=it.id, force=True),
    "CloudMapService": lambda cloud_map, it: cloud_map.delete_service(Id=it.id),
    "LogsLogStream": delete_stored("LogsLogStream"),
    "ApiGatewayApiKey": delete_stored("ApiGatewayApiKey"),
    "CognitoUserPoolClient": delete_stored("CognitoUserPoolClient"),
}
_MAKE = {
    "PlacementGroup": lambda ec2, name: ec2.create_placement_group(
        GroupName=name,
        Strategy="cluster",
        TagSpecifications=[{"ResourceType": "placement-group", "Tags": [THEIRS]}],
    ),
    "IAMRole": lambda iam, name: iam.create_role(
        RoleName=name, AssumeRolePolicyDocument=trust(), Tags=[THEIRS]
    ),
    "IAMPolicy": lambda iam, name: iam.create_policy(
        PolicyName=name, PolicyDocument=allowing("s3:*"), Tags=[THEIRS]
    ),
    "ECSCluster": lambda ecs, name: ecs.create_cluster(
        clusterName=name, tags=[{"key": THEIRS["Key"], "value": THEIRS["Value"]}]
    ),
}
NAMESAKES = tuple(_MAKE)
