"""One deployment, many accounts."""

import json
import threading
from pathlib import Path

import pytest
import yaml

from tests.support.manifests import manifest, vpc

TEAM_STACK = (Path(__file__).parents[2] / "examples/team-stack.yaml").read_text()
PLACES = {
    "dev": ("111111111111", "us-east-1"),
    "test": ("222222222222", "eu-west-1"),
    "prod": ("333333333333", "eu-west-1"),
}
SLOW, WELL = "dev", "prod"
# Only a fault makes a test wait this long.
PATIENCE = 15


def spokes(*names):
    """A provider for each, and a namespace that uses it."""
    for name in names:
        account, region = PLACES[name]
        arn = f"arn:aws:iam::{account}:role/konverge-default"
        yield manifest("AWSProvider", name, roleArn=arn, readRoleArn=f"{arn}-read", region=region)
        yield manifest("Namespace", name, annotations={"aws.konfig.io/provider": name})


def client(site, service, name):
    account, region = PLACES[name]
    return site.client(service, account=account, region=region)


def contents(site, account, region):
    """What the account's own credentials see."""
    ec2, batch, iam, cloud_map = (
        site.client(service, account=account, region=region)
        for service in ("ec2", "batch", "iam", "servicediscovery")
    )
    ours = [{"Name": "tag:team", "Values": ["research"]}]
    environments = batch.describe_compute_environments()["computeEnvironments"]
    return {
        *(it["VpcId"] for it in ec2.describe_vpcs(Filters=ours)["Vpcs"]),
        *(it["SubnetId"] for it in ec2.describe_subnets(Filters=ours)["Subnets"]),
        *(it["GroupId"] for it in ec2.describe_security_groups(Filters=ours)["SecurityGroups"]),
        *(it["Arn"] for it in iam.list_roles()["Roles"] if it["RoleName"] == "team-batch"),
        *(it["computeEnvironmentArn"] for it in environments if it["status"] != "DELETED"),
        *(it["jobQueueArn"] for it in batch.describe_job_queues()["jobQueues"] if it["status"] != "DELETED"),
        *(it["jobDefinitionArn"] for it in batch.describe_job_definitions(status="ACTIVE")["jobDefinitions"]),
        *(it["Arn"] for it in cloud_map.list_namespaces()["Namespaces"]),
        *(it["Arn"] for it in cloud_map.list_services()["Services"]),
    }


def team_stack(namespace):
    return [
        it | {"metadata": it["metadata"] | {"namespace": namespace}} for it in yaml.safe_load_all(TEAM_STACK)
    ]


def test_the_same_stack_lives_in_three_accounts_and_two_regions(site, configure):
    configure(removal_limit=20)
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Resource": "${{ IAMRole/batch.arn }}"}
    # In dev's account, naming a role in prod's.
    across = manifest(
        "IAMRolePolicy",
        "promote",
        namespace="prod",
        providerRef={"name": "dev"},
        roleRef={"name": "batch", "namespace": "dev"},
        policyName="promote",
        policyDocument=json.dumps({"Version": "2012-10-17", "Statement": [statement]}),
    )
    site.apply(*spokes(*PLACES), across, *(it for name in PLACES for it in team_stack(name)))
    assert site.report()["ready"]

    for name, (account, region) in PLACES.items():
        found = contents(site, account, region)
        assert len(found) == len(team_stack(name))
        reported = json.dumps(
            [site.status(f"{name}/{it['kind']}/{it['metadata']['name']}") for it in team_stack(name)]
        )
        assert [it for it in found if it not in reported] == []
        (elsewhere,) = {"us-east-1", "eu-west-1"} - {region}
        assert contents(site, account, elsewhere) == {f"arn:aws:iam::{account}:role/team-batch"}
    assert contents(site, site.cloud.account, site.cloud.region) == set()
    policy = client(site, "iam", "dev").get_role_policy(RoleName="team-batch", PolicyName="promote")
    assert policy["PolicyDocument"]["Statement"][0]["Resource"] == "arn:aws:iam::333333333333:role/team-batch"

    # Drift is found through the read-only role, and repaired in its own account alone.
    client(site, "batch", "test").update_job_queue(jobQueue="team-jobs", priority=99)
    site.box.advance(60)
    with site.calls() as calls:
        site.sweep()
    assert client(site, "batch", "test").describe_job_queues()["jobQueues"][0]["priority"] == 10
    away = [call for call in calls if call.account != site.cloud.account]
    assert {call.account for call in away if call.is_write} == {PLACES["test"][0]}
    assert {(call.caller, call.role) for call in away} == {
        ("sweep", "konverge-default-read"),
        ("reconcile", "konverge-default"),
    }

    configure(removal_limit=100)
    site.apply(*spokes(*PLACES))
    site.settle()
    assert [contents(site, *place) for place in PLACES.values()] == [set()] * 3


@pytest.fixture
def pair(site):
    """Two accounts with a VPC each. The one that will be in trouble comes first in every order."""
    site.apply(*spokes(SLOW, WELL), key="manifests/providers.yaml")
    site.apply(*vpcs("old"))


def vpcs(tag):
    return [vpc(namespace=name, tags={"state": tag}) for name in (SLOW, WELL)]


def tag_in(site, name):
    (found,) = site.vpcs(account=PLACES[name][0], region=PLACES[name][1])
    return {tag["Key"]: tag["Value"] for tag in found["Tags"]}["state"]


def spoil(site, name):
    tags = [{"Key": "state", "Value": "spoilt"}]
    client(site, "ec2", name).create_tags(Resources=[site.status(f"{name}/VPC/main")["vpcId"]], Tags=tags)


def hang_until(site, operation, happened):
    """The slow account answers only after that. The list says, for each call, whether it did happen."""
    outcomes = []

    def wait():
        tick = threading.Event()
        outcomes.append(any(happened() or tick.wait(0.05) for _ in range(PATIENCE * 20)))

    site.cloud.faults.hang("ec2", operation, PLACES[SLOW][0], wait)
    return outcomes


@pytest.mark.parametrize("operation", ["DescribeVpcs", "CreateTags"])
def test_an_account_that_hangs_does_not_hold_up_anothers_change(site, pair, operation):
    def saved():
        condition = site.condition(f"{WELL}/VPC/main")
        return (condition["reason"], condition["observedGeneration"]) == ("Synced", 2)

    outcomes = hang_until(site, operation, saved)
    site.apply(*vpcs("new"))
    assert set(outcomes) == {True}
    assert (tag_in(site, SLOW), tag_in(site, WELL)) == ("new", "new")


def test_an_account_that_hangs_does_not_keep_the_sweep_from_waking_anothers_drift(site, pair):
    spoil(site, WELL)
    start, key = len(site.cloud.calls), site.record(f"{WELL}/VPC/main").key

    def woken():
        sent = (call for call in site.cloud.calls[start:] if (call.caller, call.service) == ("sweep", "sqs"))
        return any(entry["MessageBody"] == key for call in sent for entry in call.params["Entries"])

    outcomes = hang_until(site, "DescribeVpcs", woken)
    site.sweep()
    assert (set(outcomes), tag_in(site, WELL)) == ({True}, "old")


def test_an_account_that_is_throttled_holds_up_neither_changes_nor_repairs_in_another(site, pair):
    site.cloud.faults.refuse(
        "ec2", "DescribeVpcs", "RequestLimitExceeded", 503, times=None, account=PLACES[SLOW][0]
    )
    site.start(*vpcs("new"))
    assert (tag_in(site, SLOW), tag_in(site, WELL)) == ("old", "new")

    spoil(site, WELL)
    site.box.sweep()
    assert (tag_in(site, SLOW), tag_in(site, WELL)) == ("old", "new")

    site.cloud.faults.clear()
    site.settle()
    assert tag_in(site, SLOW) == "new"
