"""Commands meeting replacements, pauses, selectors, adoption and Cloud Control's operations."""

from tests.support.manifests import ABANDON, manifest, subnet, vpc

PAUSED = {"konverge/paused": "true"}


def test_a_replacement_is_approved_as_one_and_a_removal_as_the_other(konverge, site):
    site.apply(vpc(), vpc("old"))
    before = site.status("VPC/main")["vpcId"]
    site.start(vpc(cidrBlock="10.9.0.0/16"))
    result = konverge("approve", "--all", terminal=True, stdin="y\n")
    assert "Let 1 removal and 1 replacement go ahead" in result.err
    assert f'to "10.9.0.0/16" (AWS sets it only at creation) needs a replacement: {before}' in result.err
    assert result.out.splitlines() == [
        "VPC/main approved, and will be replaced",
        "VPC/old approved, and will be deleted from AWS",
    ]
    site.settle()
    assert [each["CidrBlock"] for each in site.vpcs()] == ["10.9.0.0/16"]


def test_a_removal_that_something_needs_is_not_approved_ahead_of_time(konverge, site):
    site.apply(vpc(), subnet())
    site.apply(subnet())
    assert "needed by Subnet/a" in konverge("approve", "vpc", "main", "--yes", code=1).err
    assert "VPC/main is left out" in konverge("approve", "--all", "--yes").err
    site.settle()
    assert site.reason("VPC/main") == "PendingDeletion"


def test_waiting_ends_when_a_replacement_is_held_up_by_a_user_elsewhere(konverge, project, site):
    konverge("apply", project("a.yaml", vpc()), "--wait")
    site.apply(subnet())
    project("a.yaml", vpc(cidrBlock="10.0.0.0/20", annotations={"konverge/replace": "allow"}))
    assert "Subnet/a: ApprovalRequired" in konverge("apply", "a.yaml", "--wait", code=1).err
    assert "Subnet/a: ApprovalRequired" in konverge("sync", "--wait", code=1).err


def test_delete_does_not_take_away_what_an_abandoned_resource_uses(konverge, project, site):
    konverge("apply", project("a.yaml", vpc(), subnet(annotations=ABANDON)), "--wait")
    refusal = konverge("delete", "a.yaml", terminal=True, stdin="y\n", code=1).err
    assert "VPC/main is held: Subnet/a stays in AWS, and uses it" in refusal
    assert "[y/N]" not in refusal
    site.settle()
    assert set(site.reasons().values()) == {"Synced"}
    konverge("apply", project("a.yaml", vpc(annotations=ABANDON), subnet(annotations=ABANDON)))
    assert konverge("delete", "a.yaml", "--yes", "--wait").out == "2 resources abandoned, and left in AWS\n"


def test_approve_warns_of_what_an_abandoned_resource_uses(konverge, site):
    site.apply(vpc(), subnet(annotations=ABANDON))
    site.remove()
    site.box.drain()
    assert "deletes VPC/main, which Subnet/a uses" in konverge("approve", "--all", code=1).err


def test_a_pause_ends_the_wait_and_fails_only_what_did_not_ask_for_it(konverge, project, site):
    project("a.yaml", vpc(annotations=PAUSED), vpc("other"))
    assert "1 resource Ready, and 1 held by a pause" in konverge("apply", "a.yaml", "--wait").err
    project("a.yaml", vpc(annotations=PAUSED), subnet(), vpc("other"))
    err = konverge("apply", "a.yaml", "--wait", "--timeout", 60, code=1).err
    assert "Waiting for VPC/main, which is paused" in err
    assert "a pause holds back 1 resource" in err
    assert "Paused, and so not read: VPC/main" in konverge("sync", "--wait", "--timeout", 60).err
    project("a.yaml", vpc(), subnet(), vpc("other"))
    assert konverge("apply", "a.yaml", "--wait").err.endswith("3 resources Ready\n")


def test_delete_refuses_what_is_paused(konverge, project, site):
    konverge("apply", project("a.yaml", vpc()), "--wait")
    konverge("apply", project("a.yaml", vpc(annotations=PAUSED)))
    assert "VPC/main is paused" in konverge("delete", "vpc", "main", "--yes", code=1).err
    site.settle()
    assert site.record("VPC/main").declared.removal is None


def test_only_real_resources_are_named_as_targets(konverge, project):
    network = vpc()
    network["metadata"]["labels"] = {"env": "prod"}
    selecting = subnet(vpcRef={"selector": {"matchLabels": {"env": "prod"}}})
    project("a.yaml", network, selecting, subnet("b", cidrBlock="10.0.2.0/24"))
    assert "warning" not in konverge("apply", "a.yaml", "--wait").err
    uses = konverge("describe", "subnet", "a").out.partition("Uses:")[2]
    assert ("VPC/main" in uses, "*" in uses) == (True, False)
    err = konverge("apply", project("b.yaml", subnet("c", vpcRef={"name": "typo"}))).err
    assert err == "warning: Subnet/c refers to VPC/typo, which nothing declares\n"


def test_the_fate_of_what_is_observed_or_adopted_is_the_one_announced(konverge, project, site):
    seen, taken, given = (
        site.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"] for _ in "abc"
    )
    observed = manifest("VPC", "seen", annotations={"konverge/observe": seen})
    adopted = [
        vpc(name, annotations={"konverge/adopt": id}) for name, id in (("taken", taken), ("given", given))
    ]
    konverge("apply", project("a.yaml", observed, *adopted), "--wait")
    disposable = vpc("given", annotations={"aws.konfig.io/deletion-policy": "delete"})
    konverge("apply", project("a.yaml", observed, vpc("taken"), disposable))
    assert konverge("delete", "a.yaml", "--yes", "--wait").out.splitlines() == [
        "VPC/seen forgotten, with no change in AWS",
        "VPC/taken abandoned, and left in AWS",
        "VPC/given deleted from AWS",
    ]
    assert {each["VpcId"] for each in site.vpcs()} == {seen, taken}


def test_get_shows_an_operation_only_while_it_is_in_flight(konverge, site):
    site.start(manifest("BatchSchedulingPolicy", "fair", name="fair"))
    assert "CREATE IN_PROGRESS" in konverge("get", "batchschedulingpolicies").out
    site.settle()
    assert "CREATE" not in konverge("get").out


def test_retry_tries_at_once_and_reports_how_it_went(konverge, site):
    site.cloud.faults.refuse("ec2", "CreateVpc", times=None)
    site.start(vpc(), vpc("far", namespace="team"))
    konverge("retry", code=1)
    assert "UnauthorizedOperation" in konverge("retry", "vpc", "main", "--wait", code=1).err
    site.cloud.faults.clear()
    assert konverge("retry", "--all", "--wait", "--timeout", 20).out == "VPC/main will be tried again\n"
    assert site.reasons() == {"VPC/main": "Synced", "VPC/far": "Error"}
    assert "it has not failed" in konverge("retry", "vpc", "main", code=1).err
    assert "Nothing has failed" in konverge("retry", "--all").err
