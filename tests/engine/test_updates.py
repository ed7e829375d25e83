"""Only what is ours, only declared fields, and quiet when equal."""

import pytest

from tests.support.manifests import manifest, role, subnet, trust, vpc
from tests.support.site import operations

MARK = ["konverge:deployment", "konverge:resource", "konverge:uid"]


def vpc_tags(site):
    return {tag["Key"]: tag["Value"] for tag in site.vpcs()[0].get("Tags", ())}


def aws_role(site):
    return site.client("iam").get_role(RoleName="worker")["Role"]


def test_another_teams_resource_is_a_conflict_until_it_is_gone(site):
    site.client("iam").create_role(RoleName="worker", AssumeRolePolicyDocument=trust("ec2.amazonaws.com"))
    with site.writes() as writes:
        site.apply(role())
        site.sweep()
    assert writes == []
    assert site.reason("IAMRole/worker") == "Conflict"
    site.client("iam").delete_role(RoleName="worker")
    site.sweep()
    assert site.reason("IAMRole/worker") == "Synced"


def test_two_manifests_never_drive_one_resource(site):
    site.cloud.faults.read_lag(30)
    with site.writes() as writes:
        site.apply(role("a", roleName="worker"), role("b", roleName="Worker", namespace="other"))
    assert operations(writes) == ["CreateRole"]
    assert sorted(site.reasons().values()) == ["Conflict", "Synced"]


def test_a_stripped_mark_is_restored_when_the_id_still_matches(site):
    site.apply(role())
    site.client("iam").untag_role(RoleName="worker", TagKeys=MARK)
    site.sweep()
    assert sorted(tag["Key"] for tag in aws_role(site)["Tags"]) == MARK


def test_a_namesake_that_took_our_resources_place_is_left_alone(site):
    site.apply(role())
    site.client("iam").delete_role(RoleName="worker")
    site.client("iam").create_role(RoleName="worker", AssumeRolePolicyDocument=trust())
    with site.writes() as writes:
        site.sweep()
        assert site.reason("IAMRole/worker") == "Conflict"
        site.apply("")
    assert (writes, site.reasons()) == ([], {})


def test_another_deployments_mark_is_respected(site):
    site.apply(vpc(tags={"team": "data"}))
    theirs = [
        {"Key": "konverge:deployment", "Value": "111111111111/eu-west-1/other"},
        {"Key": "team", "Value": "x"},
    ]
    site.client("ec2").create_tags(Resources=[site.status("VPC/main")["vpcId"]], Tags=theirs)
    with site.writes() as writes:
        site.sweep()
    assert writes == []
    assert "111111111111/eu-west-1/other" in site.message("VPC/main")


def test_other_peoples_tags_stay_and_only_ours_are_removed(site):
    site.apply(vpc(tags={"team": "data", "tier": "one"}))
    vpc_id = site.status("VPC/main")["vpcId"]
    site.client("ec2").create_tags(Resources=[vpc_id], Tags=[{"Key": "cost-centre", "Value": "42"}])
    site.apply(vpc(tags={"team": "data"}))
    assert vpc_tags(site).keys() == {"team", "cost-centre", *MARK}


def test_tags_that_aws_set_are_no_drift_and_survive_an_update(site):
    site.apply(vpc(tags={"team": "data"}))
    site.cloud.plant_tags(site.status("VPC/main")["vpcId"], {"aws:cloudformation:stack-name": "legacy"})
    with site.writes() as writes:
        site.sweep()
    assert writes == []
    site.apply(vpc())
    assert vpc_tags(site).keys() == {"aws:cloudformation:stack-name", *MARK}


def test_a_field_that_was_never_set_is_left_alone_and_a_removed_one_is_cleared(site):
    site.apply(role(description="ours"))
    site.client("iam").update_role(RoleName="worker", Description="ours", MaxSessionDuration=7200)
    site.sweep()
    site.apply(role())
    assert (aws_role(site).get("Description", ""), aws_role(site)["MaxSessionDuration"]) == ("", 7200)

    site.client("iam").update_role(RoleName="worker", Description="theirs now")
    site.sweep()
    assert aws_role(site)["Description"] == "theirs now"


def test_a_field_set_just_before_a_crash_is_still_cleared(site):
    site.apply(role())
    site.box.crash("iam", "UpdateRole", "after")
    site.start(role(maxSessionDuration=7200))
    assert aws_role(site)["MaxSessionDuration"] == 7200
    site.apply(role())
    assert aws_role(site)["MaxSessionDuration"] == 3600


def test_status_says_when_a_removed_field_cannot_be_cleared(site):
    site.apply(vpc(), subnet(availabilityZone="us-east-1b"))
    site.apply(vpc(), subnet())
    assert site.reason("Subnet/a") == "Synced"
    assert "cannot clear spec.availabilityZone" in site.message("Subnet/a")


def test_an_immutable_change_blocks_with_both_values_and_the_current_generation(site):
    site.apply(vpc())
    with site.writes() as writes:
        site.apply(vpc(cidrBlock="10.9.0.0/16", tags={"new": "tag"}))
        site.sweep()
    assert writes == []
    ready = site.condition("VPC/main")
    assert (ready["status"], ready["reason"], ready["observedGeneration"]) == ("False", "ApprovalRequired", 2)
    assert 'spec.cidrBlock from "10.0.0.0/16" to "10.9.0.0/16"' in ready["message"]


def test_an_edit_is_not_ready_before_aws_confirms_it(site):
    site.apply(role())
    with site.box.lose_events():
        site.upload(role(description="edited"))
        site.box.sweep()
    assert site.condition("IAMRole/worker")["status"] == "False"


def test_an_update_that_never_reads_back_stalls_after_three_and_names_the_field(site):
    site.apply(role())
    site.cloud.faults.swallow("iam", "UpdateRole")
    with site.writes() as writes:
        site.apply(role(maxSessionDuration=7200))
        site.sweep()
        site.sweep()
    assert operations(writes) == ["UpdateRole"] * 3
    assert site.reason("IAMRole/worker") == "Stalled"
    assert "spec.maxSessionDuration from 3600 to 7200" in site.message("IAMRole/worker")

    site.client("iam").update_role(RoleName="worker", MaxSessionDuration=7200)
    site.sweep()
    assert site.reason("IAMRole/worker") == "Synced"


def test_the_same_drift_is_repaired_however_often_it_comes_back(site):
    site.apply(role(description="ours"))
    for _ in range(5):
        site.client("iam").update_role(RoleName="worker", Description="theirs")
        site.sweep()
        assert aws_role(site)["Description"] == "ours"
    drifted = [
        event["detail"]["status"]["conditions"][1] for event in site.box.events if "kind" in event["detail"]
    ]
    assert [c["message"].partition(". ")[0] for c in drifted if c["status"] == "True"] == [
        "Changed outside konverge: description"
    ] * 5


def test_an_edit_is_not_called_drift(site):
    site.apply(role(description="one"))
    site.apply(role(description="two", tags={"a": "b"}))
    assert site.condition("IAMRole/worker", "Drifted")["reason"] == "NoDrift"


@pytest.mark.parametrize("count", [1, 12])
def test_a_clean_sweep_costs_the_same_however_many_there_are(site, count):
    site.apply(*(manifest("VPC", f"v{n}", cidrBlock="10.0.0.0/16") for n in range(count)))
    site.sweep()
    site.box.advance(300)
    before = site.status("VPC/v0")["lastSyncTime"]
    with site.calls() as calls:
        site.sweep()
    assert sorted(operations(calls)) == [
        "DescribeTable",
        "DescribeVpcs",
        "ListObjectsV2",
        "PutItem",
        "Scan",
        "Scan",
    ]
    assert site.status("VPC/v0")["lastSyncTime"] > before


def test_a_refused_edit_that_is_taken_back_clears_nothing(site):
    site.apply(role())
    site.client("iam").update_role(RoleName="worker", MaxSessionDuration=7200)
    site.client("iam").tag_role(RoleName="worker", Tags=[{"Key": "team", "Value": "theirs"}])
    site.cloud.faults.refuse("iam", "TagRole", "AccessDenied", times=None)
    site.apply(role(maxSessionDuration=4000, tags={"team": "ours"}))
    assert site.reason("IAMRole/worker") == "Error"
    with site.writes() as writes:
        site.apply(role())
    assert (writes, site.reason("IAMRole/worker")) == ([], "Synced")


def test_drift_is_repaired_while_an_edit_is_blocked(site):
    site.apply(role(description="ours"))
    site.apply(role(description="ours", path="/new/", maxSessionDuration=7200))
    site.client("iam").update_role(RoleName="worker", Description="theirs")
    site.sweep()
    assert (aws_role(site)["Description"], aws_role(site)["MaxSessionDuration"]) == ("ours", 3600)
    assert site.reason("IAMRole/worker") == "ApprovalRequired"


def test_a_retry_ends_a_stall(site):
    site.apply(role())
    site.cloud.faults.swallow("iam", "UpdateRole", times=3)
    site.apply(role(maxSessionDuration=7200))
    assert site.reason("IAMRole/worker") == "Stalled"
    assert site.retry("IAMRole/worker")["ok"]
    assert site.reason("IAMRole/worker") == "Synced"
