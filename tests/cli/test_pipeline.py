"""A pipeline is green only when all is well, and `apply --approve` approves only what it showed."""

from pathlib import Path

import pytest

from konverge import Client, Error
from tests.engine.test_partial_updates import change_outside
from tests.support.manifests import manifest, role, subnet, vpc
from tests.support.planning import actions, changes

JSON = ("-o", "json")


def queue(name="jobs", **spec):
    return manifest("SQSQueue", name, queueName=name, **spec)


@pytest.mark.parametrize("whole_file", [False, True])
def test_a_held_removal_keeps_the_pipeline_red_until_it_is_settled(plan, konverge, project, site, whole_file):
    project("m/a.yaml", role())
    project("m/q.yaml", queue(), role("spare"))
    konverge("apply", "m", project("other.yaml", vpc()), "--wait")
    Path("m/q.yaml").unlink() if whole_file else project("m/q.yaml", role("spare"))
    for seconds in (1, 3600):
        assert "because it holds data" in konverge("apply", "m", "--prune", "--wait", code=1).err
        site.settle(seconds)
        held = changes(plan("m", "--prune", *JSON))["SQSQueue/jobs"]
        assert (held["action"], held["approval"]) == ("delete", "it holds data")
    plan("other.yaml", code=0)
    konverge("apply", "other.yaml", "--prune", "--wait")
    digest = plan("m", "--prune", *JSON).json["digest"]
    konverge("apply", "m", "--prune", "--plan", digest, "--wait", code=1)
    konverge("apply", "m", "--prune", "--plan", digest, "--approve", "--yes", "--wait")
    assert "SQSQueue/jobs" not in site.reasons()
    plan("m", code=0)


def test_one_answer_approves_a_replacement_a_loss_and_a_removal(konverge, project, site):
    konverge("apply", project("a.yaml", vpc(), subnet(), queue(), queue("old")), "--wait")
    konverge("apply", project("b.yaml", queue("theirs"), role()), "--wait")
    konverge("apply", project("b.yaml", role()), "--prune")
    site.settle()
    project(
        "a.yaml", vpc(cidrBlock="10.0.0.0/17"), subnet(), queue(messageRetentionPeriod=60, delaySeconds=5)
    )
    with site.calls() as calls:
        konverge("apply", "a.yaml", "--approve", "--yes", code=1)
        konverge("apply", "a.yaml", "--prune", "--approve", code=1)
        konverge("apply", "a.yaml", "--prune", "--approve", terminal=True, stdin="n\n", code=1)
    assert [call for call in calls if call.is_write] == []
    said = konverge("apply", "a.yaml", "--prune", "--approve", terminal=True, stdin="y\n").err
    assert (said.count("[y/N]"), "approve 4 changes" in said) == (1, True)
    site.settle()
    synced = dict.fromkeys(("VPC/main", "Subnet/a", "SQSQueue/jobs", "IAMRole/worker"), "Synced")
    assert site.reasons() == synced | {"SQSQueue/theirs": "ApprovalRequired"}


def test_a_replacement_that_loses_data_heads_the_comment(plan, konverge, project, site):
    def logs(name):
        return manifest("LogGroup", "audit", logGroupName=name)

    konverge("apply", project("a.yaml", role(), logs("/audit")), "--wait")
    project("a.yaml", logs("/shop/audit"))
    _, warning, *_ = (comment := plan("a.yaml", "--prune", "-o", "markdown").out).split("\n\n")
    assert warning == "**1 change would lose data. Applying with --plan approves that for 1 replacement.**"
    assert "```diff\n! LogGroup/audit will be replaced, and loses data\n" in comment
    assert "1 change would lose data" in plan("a.yaml").out
    konverge("apply", "a.yaml", "--prune", "--plan", plan("a.yaml", *JSON).json["digest"], "--wait")
    assert list(site.cloud.control.models("AWS::Logs::LogGroup")) == ["/shop/audit"]


def test_a_loss_that_differs_from_the_one_shown_is_not_approved(konverge, project, site):
    konverge("apply", project("a.yaml", queue(messageRetentionPeriod=600)), "--wait")

    def while_the_user_thinks(plan):
        change_outside(site, MessageRetentionPeriod=9000)
        return True

    with pytest.raises(Error, match="cannot go on without you"):
        Client().apply(project("a.yaml", queue(messageRetentionPeriod=60)), approve=while_the_user_thinks)
    assert site.reason("SQSQueue/jobs") == "ApprovalRequired"


def test_a_repair_that_loses_data_is_approved_before_any_drift_check(konverge, project, site):
    konverge("apply", project("a.yaml", queue(messageRetentionPeriod=600)), "--wait")
    site.box.advance(600)
    change_outside(site, MessageRetentionPeriod=9000)
    applied = Client(timeout=60).apply("a.yaml", approve=True)
    assert [key.label for key in applied.approved] == ["SQSQueue/jobs"]
    konverge("plan", "a.yaml")


def test_a_removal_is_approved_once_its_user_has_let_go(konverge, project, site):
    konverge("apply", project("a.yaml", queue(), role(description="${{ SQSQueue/jobs.arn }}")), "--wait")
    konverge("apply", project("a.yaml", role(description="none")), "--prune", "--approve", "--yes", "--wait")
    assert site.reasons() == {"IAMRole/worker": "Synced"}


@pytest.mark.parametrize(
    "broken",
    [
        subnet(vpcRef={"name": "mian"}),
        subnet(vpcRef={"selector": {"matchLabels": {"no": "such"}}}),
        role(providerRef={"name": "typo"}),
        role(description="${{ IAMRole/failed.arn }}"),
        role(description="${{ Subnet/dangling.subnetId }}"),
    ],
)
def test_a_change_that_cannot_succeed_fails_the_plan(plan, konverge, project, site, broken):
    site.cloud.faults.refuse("iam", "CreateRole", times=None)
    site.apply(role("failed"), subnet("dangling", vpcRef={"name": "nothing"}))
    result = plan(project("a.yaml", vpc(), broken), *JSON, code=1)
    assert sorted(actions(result).values()) == ["create", "error"]
    assert "nothing was uploaded" in konverge("apply", "a.yaml", "--approve", "--yes", code=1).err


def test_dropping_what_the_same_files_refer_to_fails(plan, konverge, project):
    konverge("apply", project("a.yaml", vpc(), subnet()), "--wait")
    project("a.yaml", subnet())
    for _ in range(2):
        assert actions(plan("a.yaml", *JSON, code=1))["Subnet/a"] == "error"
        assert "Subnet/a refers to it" in konverge("apply", "a.yaml", "--prune", "--wait", code=1).err


def test_an_edit_that_a_pause_holds_back_fails_the_wait(konverge, project):
    konverge("apply", project("a.yaml", role()), "--wait")
    konverge("pause", "iamrole", "worker", "--reason", "incident")
    konverge("apply", "a.yaml", "--wait")
    project("a.yaml", role(description="new"))
    for _ in range(2):
        assert "a pause holds back 1 resource" in konverge("apply", "a.yaml", "--wait", code=1).err


def test_a_tenant_that_no_provider_lets_in_is_told_before_the_upload(konverge, project, site):
    with site.calls() as calls:
        said = konverge("apply", project("a.yaml", vpc()), "-n", "dev", code=1).err
    assert "metadata.namespace" in said
    assert [call for call in calls if call.is_write] == []
    assert "metadata.namespace" in konverge("plan", "a.yaml", "-n", "dev", code=1).err
    arn = "arn:aws:iam::222222222222:role/konverge-dev"
    provider = manifest("AWSProvider", "dev", roleArn=arn, default=True, allowedNamespaces=["dev"])
    konverge("apply", project("providers.yaml", provider))
    konverge("apply", "a.yaml", "-n", "dev")
    assert "does not list prod" in konverge("apply", "a.yaml", "-n", "prod", code=1).err


def test_a_removal_that_no_guard_holds_keeps_its_grace_period(konverge, project, site):
    konverge("apply", project("a.yaml", vpc(), role()), "--wait")
    applied = Client().apply(project("a.yaml", role()), prune=True, approve=True, wait=True)
    assert (applied.approved, site.reason("VPC/main")) == ([], "PendingDeletion")


def test_a_denied_read_is_data_in_the_plan(plan, project, site):
    site.apply(vpc(), key="manifests/shop/a.yaml")
    site.cloud.faults.refuse("ec2", "DescribeVpcs", "UnauthorizedOperation", 403, times=None)
    result = plan(project("a.yaml", vpc(), role(description="${{ VPC/AccessDenied.vpcId }}")), *JSON, code=1)
    assert {label: each["denied"] for label, each in changes(result).items()} == {
        "VPC/main": True,
        "IAMRole/worker": False,
    }


@pytest.mark.parametrize("scope", [("iamrole", "worker"), ("--whole-deployment",)])
def test_resume_never_overtakes_the_manifest_that_keeps_a_fix(konverge, project, site, scope):
    konverge("apply", project("a.yaml", role(description="old")), "--wait")
    konverge("pause", *scope, "--reason", "incident")
    site.settle(200)
    iam = site.client("iam")
    iam.update_role(RoleName="worker", Description="fix")
    with site.box.lose_events():
        konverge("apply", project("a.yaml", role(description="fix")))
        site.box.drain()
    assert "Nothing was resumed" in konverge("resume", *scope, "--timeout", 5, code=1).err
    site.sweep()
    konverge("resume", *scope)
    site.settle()
    assert site.reason("IAMRole/worker") == "Synced"
    assert iam.get_role(RoleName="worker")["Role"]["Description"] == "fix"
