"""An apply does all that its plan showed, also for a manifest that it leaves as it is."""

import pytest

from konverge import Client
from tests.cli.test_grants import RED, SHARED, grant  # noqa: F401
from tests.support.manifests import role, security_group, subnet, vpc


def group(**metadata):
    document = security_group(ingressRules=[])
    return document | {"metadata": document["metadata"] | metadata}


def digest(konverge, *arguments):
    return konverge("plan", *arguments, "-o", "json", code=2).json["digest"]


def open_a_port(site, label="SecurityGroup/jobs", **where):
    """Returns a function that tells whether it is still open."""
    ec2, group_id = site.client("ec2", **where), site.status(label)["groupId"]
    rule = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": "0.0.0.0/0"}
    ec2.authorize_security_group_ingress(GroupId=group_id, **rule)
    return lambda: bool(
        ec2.describe_security_groups(GroupIds=[group_id])["SecurityGroups"][0]["IpPermissions"]
    )


@pytest.fixture
def is_open(konverge, project, site):
    konverge("apply", project("a.yaml", vpc(), group()), "--wait")
    site.settle()
    return open_a_port(site)


@pytest.mark.parametrize(
    "documents",
    [(vpc(), group()), (vpc(), group(), role()), (vpc(), group(labels={"team": "a"}))],
    ids=["the same file", "another resource is new", "only a label is new"],
)
def test_the_wait_ends_only_after_the_repair(konverge, project, is_open, documents):
    project("a.yaml", *documents)
    reviewed = digest(konverge, "a.yaml")
    konverge("apply", "a.yaml", "--plan", reviewed, "--wait")
    assert not is_open()


def test_a_status_from_before_the_apply_does_not_end_the_wait(konverge, site, pauses, is_open):
    pauses.append(lambda: site.cloud.faults.swallow("sqs", "SendMessageBatch"))
    said = konverge("apply", "a.yaml", "--approve", "--yes", "--wait", "--timeout", 5, code=1).err
    assert "SecurityGroup/jobs: Queued" in said
    assert is_open()


def test_the_repair_starts_without_a_wait_too(site, is_open):
    client = Client()
    client.apply("a.yaml", digest=client.plan("a.yaml").digest)
    site.settle()
    assert not is_open()


@pytest.mark.parametrize("reviewed", [False, True])
def test_a_rollback_repairs_what_its_plan_showed(konverge, project, site, is_open, reviewed):
    konverge("apply", project("a.yaml", vpc(tags={"a": "b"}), group()), "--wait")
    assert is_open()
    plan = ("--plan", Client().plan_rollback("a.yaml").digest) if reviewed else ()
    konverge("rollback", "a.yaml", *plan, "--wait")
    assert not is_open()


def test_what_was_deleted_outside_is_made_again(konverge, project, site):
    konverge("apply", project("a.yaml", vpc(), subnet(), role()), "--wait")
    site.settle()
    ec2 = site.client("ec2")
    site.client("iam").delete_role(RoleName="worker")
    ec2.delete_subnet(SubnetId=site.status("Subnet/a")["subnetId"])
    ec2.delete_vpc(VpcId=site.status("VPC/main")["vpcId"])
    site.box.advance(3600)
    konverge("apply", "a.yaml", "--plan", digest(konverge, "a.yaml"), "--wait")
    assert konverge("plan", "a.yaml").out.startswith("No changes")


def test_a_repair_that_a_pause_holds_back_fails_the_wait(konverge, is_open):
    konverge("pause", "--whole-deployment", "--reason", "freeze")
    said = konverge("apply", "a.yaml", "--plan", digest(konverge, "a.yaml"), "--wait", code=1).err
    assert "a pause holds back 1 resource" in said
    assert is_open()


def test_a_tenant_that_may_not_approve_can_start_the_repair(konverge, project, site, grant):  # noqa: F811
    konverge("apply", project("a.yaml", vpc(), group()), *RED, "--wait")
    site.settle()
    is_open = open_a_port(site, "red/SecurityGroup/jobs", account=SHARED)
    reviewed = digest(konverge, "a.yaml", *RED)
    grant("tenant", approve=False, plans=True)
    konverge("apply", "a.yaml", *RED, "--plan", reviewed, "--wait")
    assert not is_open()
