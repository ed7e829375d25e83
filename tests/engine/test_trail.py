"""An outside change wakes what it touched, with no sweep."""

import json
from collections import Counter
from pathlib import Path

import pytest

from konverge.drift.handles import handles_of, is_named, may_change, words_of
from konverge.kinds.registry import kind_for
from konverge.model.manifest import Manifest
from konverge.model.record import Record
from konverge.model.state import AccountRegion, Binding, Instance, Status
from konverge.runtime.messages import wake_ups_in
from tests.support.manifests import DISPOSABLE, manifest, role, security_group, subnet, vpc
from tests.support.site import operations

TEAM_STACK = (Path(__file__).parents[2] / "examples/team-stack.yaml").read_text()
FAR, STRANGER = "222222222222", "999999999999"
ARN = "arn:aws:{}:us-east-1:123456789012:{}".format


@pytest.fixture
def site(site):
    site.box.start_trail()
    return site


def event(site, action, parameters, account=None, region="us-east-1", **detail):
    """In the shape that CloudTrail gives EventBridge."""
    service, name = action.split(":")
    user = {"type": "IAMUser", "principalId": "AIDAEXAMPLE", "arn": "arn:aws:iam::123456789012:user/ops"}
    site.cloud.trail.put(
        {
            "detail-type": "AWS API Call via CloudTrail",
            "source": f"aws.{service}",
            "account": account or site.cloud.account,
            "region": region,
            "detail": {
                "userIdentity": user,
                "eventTime": "2030-01-02T03:04:05Z",
                "eventSource": f"{service}.amazonaws.com",
                "eventName": name,
                "requestParameters": parameters,
                "responseElements": None,
                "readOnly": False,
                "eventCategory": "Management",
            }
            | detail,
        }
    )


def drained(site):
    with site.calls() as calls:
        site.box.drain()
    return calls


def woken(site):
    sent = [
        call.params["Entries"] for call in drained(site) if (call.caller, call.service) == ("trail", "sqs")
    ]
    keys = (key for entries in sent for entry in entries for key, _ in wake_ups_in(entry["MessageBody"]))
    return sorted(key.split("/", 2)[2] for key in keys)


def retag(site, label="VPC/main", **where):
    tags = [{"Key": "team", "Value": "theirs"}]
    site.client("ec2", **where).create_tags(Resources=[site.status(label)["vpcId"]], Tags=tags)


def team_of(described):
    return {tag["Key"]: tag["Value"] for tag in described["Tags"]}["team"]


def test_a_change_is_repaired_with_no_wait_and_says_who_made_it(site):
    site.apply(vpc(tags={"team": "ours"}))
    retag(site)
    # A drain delivers only what has no delay.
    assert "sweep" not in {call.caller for call in drained(site)}
    assert team_of(*site.vpcs()) == "ours"
    drifted = site.condition("VPC/main", "Drifted")
    assert drifted["reason"] == "Repaired"
    assert all(it in drifted["message"] for it in ("team", "user/sandbox", "CreateTags"))
    assert drifted in site.box.events[-1]["detail"]["status"]["conditions"]


def test_the_cost_of_a_change_does_not_grow_with_the_deployment_or_wake_its_users(site):
    def cost(subnets):
        more = (subnet(f"s{it}", cidrBlock=f"10.0.{it}.0/24") for it in range(subnets))
        site.apply(vpc(tags={"team": "ours"}), *more)
        retag(site)
        return Counter((call.caller, call.operation) for call in drained(site))

    few = cost(1)
    assert cost(15) == few
    assert few["reconcile", "CreateTags"] == 1
    assert not {"Scan", "DescribeSubnets"} & {operation for _, operation in few}


def test_a_user_that_came_during_a_repair_is_woken_at_its_end(site):
    site.apply(vpc(tags={"team": "ours"}))
    site.cloud.faults.refuse("ec2", "CreateTags", "RequestLimitExceeded", 503, times=None)
    retag(site)
    site.box.drain()
    site.start(subnet(), key="manifests/subnet.yaml")
    assert site.reason("Subnet/a") == "ReferenceNotReady"
    site.cloud.faults.clear()
    site.settle()
    assert site.reason("Subnet/a") == "Synced"


def test_our_own_calls_failed_calls_and_reads_cost_no_invocation(site):
    far = manifest("AWSProvider", "far", roleArn=f"arn:aws:iam::{FAR}:role/konverge-default")
    with site.calls() as calls:
        site.apply(far, vpc(), subnet(), role(providerRef={"name": "far"}))
        ec2, vpc_id = site.client("ec2"), site.status("VPC/main")["vpcId"]
        with pytest.raises(ec2.exceptions.ClientError, match="DependencyViolation"):
            ec2.delete_vpc(VpcId=vpc_id)
        event(site, "ec2:DescribeVpcAttribute", {"vpcId": vpc_id}, readOnly=True)
        event(site, "s3:PutObject", {"bucketName": "logs"}, eventCategory="Data")
        site.settle()
    assert {"CreateVpc", "CreateRole"} <= set(operations(calls))
    assert "trail" not in {call.caller for call in calls}


def test_our_own_calls_under_a_session_name_of_the_users_choosing_wake_nothing(site):
    far = manifest("AWSProvider", "far", roleArn=f"arn:aws:iam::{FAR}:role/konverge-own", sessionName="ci")
    site.apply(far, vpc(providerRef={"name": "far"}, tags={"team": "ours"}))
    retag(site, account=FAR)
    assert woken(site) == ["VPC/main"]


def test_a_change_in_another_account_and_region_is_repaired_and_so_is_one_to_iam(site):
    far = manifest("AWSProvider", "far", roleArn=f"arn:aws:iam::{FAR}:role/konverge", region="eu-west-1")
    there, where = {"providerRef": {"name": "far"}}, {"account": FAR, "region": "eu-west-1"}
    site.apply(far, vpc(tags={"team": "ours"}, **there), role(description="ours", **there))
    retag(site, **where)
    site.client("iam", **where).update_role(RoleName="worker", Description="theirs")
    assert woken(site) == ["IAMRole/worker", "VPC/main"]
    assert team_of(*site.vpcs(**where)) == "ours"
    assert site.client("iam", **where).get_role(RoleName="worker")["Role"]["Description"] == "ours"


def test_a_call_wakes_what_it_changes_and_not_what_it_uses_or_a_namesake(site):
    cluster = manifest("ECSCluster", "worker", clusterName="worker")
    site.apply(vpc(), subnet(), security_group(), role(), cluster)
    vpc_id, group = site.status("VPC/main")["vpcId"], site.status("SecurityGroup/jobs")["groupId"]
    site.client("ec2").create_subnet(VpcId=vpc_id, CidrBlock="10.0.9.0/24")
    event(site, "ecs:UpdateService", {"cluster": "worker", "service": "theirs", "desiredCount": 1})
    event(site, "ecs:DeleteCluster", {"cluster": "worker"}, region="eu-west-1")
    event(site, "ecs:DeleteCluster", {"cluster": "worker"}, account=STRANGER)
    assert woken(site) == []

    event(site, "ecs:UpdateClusterSettings", {"cluster": "worker"})
    rule = {"SecurityGroupRuleId": "sgr-0123", "SecurityGroupRule": {"CidrIpv4": "0.0.0.0/0"}}
    request = {"ModifySecurityGroupRulesRequest": {"GroupId": group, "SecurityGroupRule": rule}}
    event(site, "ec2:ModifySecurityGroupRules", request)
    assert woken(site) == ["ECSCluster/worker", "SecurityGroup/jobs"]


def test_a_change_to_a_cloud_control_type_is_repaired(site):
    site.apply(manifest("SQSQueue", "jobs", annotations=DISPOSABLE, queueName="jobs", visibilityTimeout=60))
    url = site.status("SQSQueue/jobs")["identifier"]
    patch = json.dumps([{"op": "replace", "path": "/VisibilityTimeout", "value": 5}])
    site.client("cloudcontrol").update_resource(
        TypeName="AWS::SQS::Queue", Identifier=url, PatchDocument=patch
    )
    site.settle()
    assert site.cloud.control.models("AWS::SQS::Queue")[url]["VisibilityTimeout"] == 60
    assert "user/sandbox" in site.condition("SQSQueue/jobs", "Drifted")["message"]


def test_who_made_a_change_is_kept_while_aws_is_still_making_it(site):
    site.apply(TEAM_STACK)
    ((label, queue),) = ((it, site.status(it)) for it in site.reasons() if it.startswith("BatchJobQueue/"))
    site.client("batch").update_job_queue(jobQueue=queue["jobQueueArn"], priority=999)
    site.box.drain()
    assert site.condition(label, "Drifted")["reason"] == "NoDrift"
    site.settle()
    assert "user/sandbox" in site.condition(label, "Drifted")["message"]


def test_an_untrue_event_causes_only_reads_and_blames_nobody(site):
    site.apply(vpc())
    before = site.status("VPC/main")
    event(site, "ec2:DeleteVpc", {"vpcId": before["vpcId"]})
    with site.writes() as writes:
        assert woken(site) == ["VPC/main"]
    assert writes == []
    assert site.status("VPC/main")["conditions"] == before["conditions"]


def test_an_event_does_not_bring_a_failed_write_forward(site):
    site.apply(vpc(tags={"team": "ours"}))
    site.cloud.faults.refuse("ec2", "CreateTags", "UnauthorizedOperation", 403, times=None)
    retag(site)
    assert woken(site) == ["VPC/main"]
    retag(site)
    assert woken(site) == []


@pytest.mark.parametrize(
    "change",
    [{"requestParameters": None}, {"eventTime": "soon"}, {"eventName": "Delete\nVpc"}, {"eventSource": 7}],
)
def test_a_malformed_event_wakes_nothing_and_fails_nothing(site, change):
    site.apply(vpc())
    event(site, "ec2:DeleteVpc", {"vpcId": site.status("VPC/main")["vpcId"]}, **change)
    assert woken(site) == []


def test_a_huge_event_costs_a_bounded_number_of_queries(site):
    items = [{"resourceId": f"i-{it}{'é' * 1000}"[::-1]} for it in range(1000)]
    event(site, "ec2:CreateTags", {"resourcesSet": {"items": items}})
    assert operations(drained(site)) == ["Query"] * 100


def test_the_index_follows_a_replacement_and_a_removal(site):
    def indexed():
        return {handle.words for handle in site.store.snapshot().handles}

    for block in ("10.0.0.0/16", "10.1.0.0/16"):
        site.apply(vpc(cidrBlock=block, annotations={"konverge/replace": "allow"}))
        assert (site.status("VPC/main")["vpcId"],) in indexed()
    site.sweep()
    assert len(indexed()) == 1
    site.apply("")
    assert indexed() == set()


def test_the_sweep_fills_in_the_index_once(site):
    site.apply(vpc(tags={"team": "ours"}))
    dynamodb, table = site.client("dynamodb"), site.box.settings.state_table
    for item in dynamodb.scan(TableName=table)["Items"]:
        if item["pk"]["S"].startswith("_handles#"):
            dynamodb.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})
    retag(site)
    assert woken(site) == []
    with site.calls() as calls:
        site.sweep()
        site.sweep()
    assert [call.operation for call in calls if call.caller == "sweep"].count("BatchWriteItem") == 1
    retag(site)
    assert woken(site) == ["VPC/main"]


QUEUE, BALANCER = "https://sqs.us-east-1.amazonaws.com/123456789012/jobs", "loadbalancer/app/web/50dc6c49"
POLICY, ROLE = "arn:aws:iam::aws:policy/service-role/Read", "arn:aws:iam::123456789012:role/team/worker"


@pytest.mark.parametrize(
    ("kind", "identifier", "action", "said", "touches"),
    [
        ("SQSQueue", QUEUE, "sqs:SetQueueAttributes", [QUEUE.replace("sqs.us-east-1", "queue")], True),
        ("S3Bucket", "logs", "s3:PutBucketEncryption", ["logs"], True),
        ("LogsLogGroup", "/app/a/out", "logs:PutRetentionPolicy", ["/app/a/out"], True),
        ("LogsLogGroup", "/app/a/out", "logs:TagResource", [ARN("logs", "log-group:/app/a/out:*")], True),
        ("LogsLogGroup", "/app/a/out", "logs:PutRetentionPolicy", ["/app/b/out"], False),
        ("LogsLogGroup", "/app/a/out", "logs:DeleteLogStream", ["/app/a/out"], False),
        ("DynamoDBTable", "Orders", "dynamodb:UpdateTimeToLive", [ARN("dynamodb", "table/Orders")], True),
        ("SNSTopic", ARN("sns", "news"), "sns:SetTopicAttributes", [ARN("sns", "news")], True),
        ("ECRRepository", "team/api", "ecr:PutImageTagMutability", ["team/api"], True),
        (
            "SecretsManagerSecret",
            ARN("secretsmanager", "secret:prod/db-a1B2c3"),
            "secretsmanager:UpdateSecret",
            ["prod/db"],
            True,
        ),
        (
            "ELBv2LoadBalancer",
            ARN("elasticloadbalancing", BALANCER),
            "elasticloadbalancing:SetSubnets",
            [ARN("elasticloadbalancing", BALANCER)],
            True,
        ),
        ("ECSService", "blue/web", "ecs:UpdateService", [ARN("ecs", "cluster/blue"), "web"], True),
        ("ECSService", "blue/web", "ecs:UpdateService", ["green", "web"], False),
        ("ECSService", "default/web", "ecs:UpdateService", ["web"], True),
        (
            "BatchJobDefinition",
            ARN("batch", "job-definition/etl:3"),
            "batch:DeregisterJobDefinition",
            ["etl:3"],
            True,
        ),
        ("BatchJobQueue", ARN("batch", "job-queue/etl"), "batch:SubmitServiceJob", ["etl"], False),
        ("IAMPolicyAttachment", f"{POLICY} on {ROLE}", "iam:DetachRolePolicy", ["Worker", POLICY], True),
        ("IAMPolicyAttachment", f"{POLICY} on {ROLE}", "iam:DetachRolePolicy", ["other", POLICY], False),
    ],
)
def test_a_resource_is_known_by_what_its_services_calls_say(kind, identifier, action, said, touches):
    record = Record.of(Manifest.model_validate(manifest(kind, "it", namespace="default")))
    place = AccountRegion(provider="", account="123456789012", region="us-east-1")
    record = record.having(Instance(place, existence=Binding(identifier, 0)), Status(outputs={"id": "it"}))
    found = kind_for(record.manifest)
    (handle,) = handles_of(record, found)
    names = list(map(words_of, said))
    looked_up = handle.words[-1] in {name[-1] for name in names}
    named = looked_up and is_named(handle, {word for name in names for word in name})
    assert (named and may_change(action, found.changed_by)) == touches
