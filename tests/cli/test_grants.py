"""Each command under each of the construct's grants, with the sandbox denying what IAM would."""

import pytest
from botocore.config import Config

from konverge import Client
from konverge.client import remote
from konverge_infra.access import statements
from konverge_sandbox.cloud import Call
from konverge_sandbox.wire import AwsError
from tests.support.iam import arns_of, refused
from tests.support.manifests import ABANDON, manifest, role, subnet, vpc

SHARED, OTHER = "222222222222", "333333333333"
PROVIDERS, PLATFORM = "manifests/providers.yaml", "manifests/platform.yaml"
RED = ("-n", "red")
UNCHANGED = "your credentials lack a permission, so nothing was changed"


def provider(account=SHARED):
    return manifest(
        "AWSProvider",
        "shared",
        roleArn=f"arn:aws:iam::{account}:role/konverge",
        default=True,
        allowedNamespaces=["red", "blue", "default"],
    )


def outsider():
    """An admin's resource, in another namespace, that uses the tenant's."""
    used = {"name": "worker", "namespace": "red"}
    return manifest("IAMInstanceProfile", "p", namespace="blue", instanceProfileName="p", roleRef=used)


@pytest.fixture
def grant(site, monkeypatch):
    """From then on, the command line holds only that grant. Gives the list of the calls that it is denied."""
    site.apply(provider(), key=PROVIDERS)
    strike, marker = site.cloud.faults.strike, "under-grant"
    monkeypatch.setattr(remote, "_CONFIG", remote._CONFIG.merge(Config(user_agent_extra=marker)))

    def hold(name, plans=False, **options):
        where = arns_of(site.box.settings), "red" if name == "tenant" else None
        allowed = statements(name, *where, **options)
        if plans:
            allowed += statements("planner", *where, read_roles=[provider()["spec"]["roleArn"]])
        denied = []

        def enforce(ask):
            call = Call(
                ask.service,
                ask.operation,
                ask.params,
                ask.identity.account,
                ask.region,
                None,
                ask.is_write,
                None,
            )
            if marker not in ask.http.headers.get("user-agent", "") or not refused(allowed, call):
                return strike(ask)
            denied.append(call)
            if call.service == "s3":
                return AwsError("AccessDenied", "Access Denied", 403)
            return AwsError("AccessDeniedException", "Not authorized", 400)

        monkeypatch.setattr(site.cloud.faults, "strike", enforce)
        return denied

    return hold


@pytest.fixture
def busy(konverge, project, site, grant):
    """In red, VPC/main is Ready, VPC/old is waiting to go, and VPC/failed has failed."""
    konverge("apply", project("a.yaml", vpc(), vpc("old")), *RED, "--wait")
    site.cloud.faults.refuse("ec2", "CreateVpc", times=None)
    konverge("apply", project("a.yaml", vpc(), vpc("failed")), *RED, "--prune")
    site.box.drain()
    project("new.yaml", vpc("new"))


def refusal(konverge, site, *command):
    since = len(site.cloud.calls)
    result = konverge(*command, code=1)
    assert [call for call in site.cloud.calls[since:] if call.is_write and not call.error] == []
    assert result.out == ""
    assert "nothing was" in result.err
    return result.err


@pytest.mark.parametrize(("held", "where"), [("tenant", RED), ("admin", RED), ("admin", ())])
def test_a_writer_takes_resources_through_their_life(konverge, project, site, grant, held, where):
    denied = grant(held)
    project("net/vpc.yaml", vpc(), vpc("spare"))
    project("net/subnet.yaml", subnet())
    assert "3 resources Ready" in konverge("apply", "net", *where, "--wait").err
    assert len(konverge("get", "vpc", *where, "-o", "json").json["items"]) == 2
    assert "Subnet/a" in konverge("get", *where).out
    assert "Subnet/a" in konverge("describe", "vpc", "main", *where).out
    assert "Subnet/a" in konverge("graph", *where).out
    assert "Created" in konverge("history", "vpc", "main", *where).out

    project("net/vpc.yaml", vpc())
    assert "--prune" in refusal(konverge, site, "apply", "net", *where)
    konverge("apply", "net", *where, "--prune", "--wait")
    assert "will be deleted" in konverge("approve", "--all", *where, "--yes").out

    site.cloud.faults.refuse("ec2", "CreateVpc", times=None)
    assert "Error" in konverge("apply", project("late.yaml", vpc("late")), *where, "--wait", code=1).err
    site.cloud.faults.clear()
    konverge("retry", "--all", *where, "--wait")
    assert len(site.vpcs(account=SHARED)) == 2

    assert "is used by" in refusal(konverge, site, "delete", "vpc", "main", *where, "--yes")
    konverge("delete", "vpc", "late", *where, "--yes", "--wait")
    konverge("delete", "net", *where, "--yes", "--wait")
    assert site.vpcs(account=SHARED) == []
    assert bool(denied) == (held == "tenant")


def test_an_admin_reaches_the_whole_deployment(konverge, project, site, grant):
    denied = grant("admin")
    konverge("apply", project("a.yaml", vpc(namespace="blue")), "--wait")
    assert "blue" in konverge("get", "-A").out
    konverge("sync", "--wait")
    konverge("approve", "--all", "-A")
    konverge("retry", "--all", "-A")
    assert denied == []


def test_a_tenant_is_told_how_far_its_grant_goes(konverge, site, grant, busy):
    grant("tenant")
    commands = [
        ("apply", "new.yaml"),
        ("get",),
        ("get", "--watch"),
        ("describe", "vpc", "main"),
        ("delete", "a.yaml", "--yes"),
        ("delete", "vpc", "main", "--yes"),
        ("approve", "--all", "--yes"),
        ("retry", "--all"),
    ]
    wider = [
        ("get", "-A"),
        ("get", "awsproviders", *RED),
        ("approve", "--all", "-A"),
        ("retry", "--all", "-A"),
    ]
    for command in (*commands, *((*command, "-n", "blue") for command in commands), *wider):
        assert "pass -n and your own namespace" in refusal(konverge, site, *command)
    assert "needs the admin grant" in refusal(konverge, site, "sync", "--wait")


def test_a_reader_reads_everything_and_changes_nothing(konverge, project, site, grant, busy):
    denied = grant("reader")
    assert "VPC/failed" in konverge("get", "-A").out
    assert konverge("get", "vpc", "main", *RED, "-o", "json").json["status"]["vpcId"]
    assert "Unknown" not in konverge("describe", "vpc", "main", *RED).out
    assert "VPC/main" in konverge("graph", *RED).out
    assert "Created" in konverge("history", "vpc", "main", *RED).out
    assert denied == []
    for command in [
        ("apply", "new.yaml"),
        ("apply", "new.yaml", *RED, "--wait"),
        ("delete", "a.yaml", *RED, "--yes"),
        ("delete", "vpc", "main", *RED, "--yes"),
        ("delete", "vpc", "old", *RED, "--yes"),
        ("approve", "--all", "-A", "--yes"),
        ("retry", "--all", "-A"),
    ]:
        first, _, advice = refusal(konverge, site, *command).splitlines()[-3:]
        assert first == f"error: {UNCHANGED}"
        assert "A reader's grant writes nothing" in advice
    assert "needs the admin grant" in refusal(konverge, site, "sync")


def test_a_grant_without_approvals_says_what_its_delete_left(konverge, site, grant, busy):
    grant("tenant", approve=False)
    assert "may leave out approvals" in refusal(konverge, site, "approve", "--all", *RED, "--yes")
    said = konverge("delete", "vpc", "main", *RED, "--yes", code=1).err
    assert "goes after the grace period" in said
    assert "nothing was changed" not in said
    assert site.reason("red/VPC/main") == "PendingDeletion"


def test_a_tenant_neither_takes_nor_deletes_what_an_admin_declares(konverge, project, site, grant):
    site.apply(vpc(namespace="red"), key=PLATFORM)
    grant("tenant")
    project("a.yaml", vpc())
    assert f"is declared by {PLATFORM}" in refusal(konverge, site, "apply", "a.yaml", *RED)
    assert f"is declared by {PLATFORM}" in refusal(konverge, site, "delete", "a.yaml", *RED, "--yes")
    assert "Ask an admin" in refusal(konverge, site, "delete", "vpc", "main", *RED, "--yes")
    assert "warning" not in konverge("apply", project("b.yaml", subnet()), *RED, "--wait").err


def test_a_user_that_a_tenant_cannot_read_still_counts(konverge, project, site, grant):
    konverge("apply", project("a.yaml", role(), vpc("spare")), *RED, "--wait")
    site.apply(outsider(), key=PLATFORM)
    grant("tenant")
    shown = konverge("describe", "iamrole", "worker", *RED).out
    assert [line.split()[0] for line in shown.splitlines() if "Unknown" in line] == ["AWSProvider/shared"]
    assert "(others): 1" in shown
    assert "blue" not in shown
    assert "used by another namespace" in refusal(
        konverge, site, "delete", "iamrole", "worker", *RED, "--yes"
    )
    konverge("apply", project("a.yaml", vpc("spare")), *RED, "--prune")
    site.settle()
    assert "is left out" in konverge("approve", "--all", *RED, "--yes").err
    assert site.reason("red/IAMRole/worker") == "PendingDeletion"


def test_a_tenant_deletes_by_name_what_is_not_ingested_yet(konverge, project, site, grant):
    grant("tenant")
    assert "`konverge get VPC -n red`" in konverge("delete", "vpc", "main", *RED, "--yes", code=1).err
    konverge("apply", project("a.yaml", vpc()), *RED)
    konverge("delete", "vpc", "main", *RED, "--yes", "--wait")
    assert (site.record("red/VPC/main"), site.vpcs(account=SHARED)) == (None, [])


def test_a_tenant_hears_of_its_own_rejected_sources(konverge, site, grant):
    for key in ("namespaces/red/bad.yaml", "namespaces/blue/bad.yaml", "manifests/bad.yaml"):
        site.apply("not: [yaml", key=key)

    def rejected(*where):
        return {line.split()[1] for line in konverge("get", *where).err.splitlines() if "rejected" in line}

    assert len(rejected("-A")) == 3
    assert rejected(*RED) == {"namespaces/red/bad.yaml", "manifests/bad.yaml"}
    grant("tenant")
    assert rejected(*RED) == {"namespaces/red/bad.yaml"}


@pytest.mark.parametrize("held", ["reader", "tenant"])
def test_nothing_claims_to_be_checked_while_the_deployment_is_paused(konverge, project, site, grant, held):
    def drifted():
        (item,) = Client().get("VPC/main", namespace="red")
        condition = item["status"]["conditions"][1]
        assert konverge("get", "vpc", "main", *RED, "-o", "json").json == item
        assert condition["reason"] in konverge("describe", "vpc", "main", *RED).out
        return condition["status"], condition["reason"]

    konverge("apply", project("a.yaml", vpc()), *RED, "--wait")
    grant(held)
    assert drifted() == ("False", "NoDrift")
    site.request("_cluster", "pause", {"deployment": True, "reason": "freeze"})
    assert drifted() == ("Unknown", "NotChecked")
    assert "the whole deployment is paused: freeze" in konverge("get", *RED).err
    site.request("_cluster", "resume", {"deployment": True})
    assert drifted() == ("False", "NoDrift")


def test_a_watch_does_not_keep_asking_for_what_was_denied(konverge, project, site, grant, pauses):
    def interrupt():
        raise KeyboardInterrupt

    konverge("apply", project("a.yaml", vpc()), *RED, "--wait")
    denied = grant("tenant")
    pauses += [lambda: site.apply(vpc("more"), key="namespaces/red/more.yaml"), interrupt]
    assert konverge("get", "vpc", *RED, "--watch", "-o", "yaml").out.count("kind: VPC") == 2
    assert len({str(call.params) for call in denied}) == len(denied) > 0


def test_a_move_to_another_account_is_approved_as_a_replacement(konverge, project, site, grant):
    grant("tenant")
    konverge("apply", project("a.yaml", vpc()), *RED, "--wait")
    site.apply(provider(OTHER), key=PROVIDERS)
    result = konverge("approve", "--all", *RED, terminal=True, stdin="y\n")
    assert all(text in result.err for text in (SHARED, OTHER, "Let 1 replacement go ahead"))
    assert "will be replaced" in result.out
    site.settle()
    assert [len(site.vpcs(account=account)) for account in (SHARED, OTHER)] == [0, 1]


def test_what_is_abandoned_out_of_reach_is_approved_to_be_forgotten(konverge, project, site, grant):
    grant("tenant")
    konverge("apply", project("a.yaml", vpc(annotations=ABANDON)), *RED, "--wait")
    site.cloud.faults.refuse("sts", "AssumeRole", "AccessDenied", times=None)
    site.box.advance(7200)
    assert "can be forgotten" in konverge("delete", "a.yaml", *RED, "--yes", "--wait", code=1).err
    assert "will be forgotten" in konverge("approve", "vpc", "main", *RED, "--yes").out
    site.settle()
    assert (site.record("red/VPC/main"), len(site.vpcs(account=SHARED))) == (None, 1)


def test_a_reviewed_replacement_still_waits_if_the_pipeline_may_not_approve(konverge, project, site, grant):
    konverge("apply", project("a.yaml", vpc()), "--wait")
    project("a.yaml", vpc(cidrBlock="10.1.0.0/16"))
    digest = konverge("plan", "a.yaml", "-o", "json", code=2).json["digest"]
    grant("admin", approve=False)
    assert "may not approve" in konverge("apply", "a.yaml", "--plan", digest, code=1).err
    site.settle()
    assert site.reason("VPC/main") == "ApprovalRequired"


def test_a_tenant_rolls_its_own_source_back_and_no_other(konverge, project, site, grant):
    site.apply(vpc(namespace="blue"), key="namespaces/blue/a.yaml")
    grant("tenant")
    for text in ("one", "two"):
        konverge("apply", project("a.yaml", role(description=text)), *RED, "--wait")

    assert len(konverge("rollback", "a.yaml", "--list", *RED).out.splitlines()) == 3
    assert '"two" -> "one"' in konverge("rollback", "a.yaml", *RED, "--wait").out
    assert [each.manifest.spec["description"] for each in site.store.namespace("red").values()] == ["one"]
    assert UNCHANGED in konverge("rollback", "namespaces/blue/a.yaml", code=1).err
