"""Crashes, lagging reads and failing calls cause no duplicate and no leak."""

import pytest

from konverge.store.table import FORMAT, NewerFormat
from tests.support.manifests import manifest, role, subnet, vpc

AN_HOUR = 3600


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_worker_that_dies_at_a_create_leaves_exactly_one(site, when):
    site.box.crash("ec2", "CreateVpc", when)
    site.upload(vpc())
    site.settle(AN_HOUR)
    assert not site.box.crashes
    assert [v["VpcId"] for v in site.vpcs()] == [site.status("VPC/main")["vpcId"]]
    assert site.reason("VPC/main") == "Synced"


def test_what_a_dead_worker_made_is_deleted_if_the_manifest_went_meanwhile(site):
    site.box.crash("ec2", "CreateVpc", "after")
    site.start(vpc())
    assert len(site.vpcs()) == 1
    site.remove()
    site.settle(AN_HOUR)
    assert (site.vpcs(), site.reasons()) == ([], {})


def test_what_a_dead_worker_made_is_found_under_the_name_that_it_was_given(site):
    site.box.crash("iam", "CreateRole", "after")
    site.start(role(roleName="first"))
    site.upload(role(roleName="second"))
    site.settle(AN_HOUR)
    assert [r["RoleName"] for r in site.client("iam").list_roles()["Roles"]] == ["first"]
    assert 'from "first" to "second"' in site.message("IAMRole/worker")


def test_a_new_resource_that_reads_as_missing_is_not_made_again(site):
    site.cloud.faults.read_lag(200)
    site.upload(vpc())
    site.settle(100)
    assert site.reason("VPC/main") == "Provisioning"
    site.settle()
    assert site.reason("VPC/main") == "Synced"
    assert len(site.vpcs()) == 1


def test_the_search_for_an_unanswered_create_waits_out_read_lag(site):
    site.cloud.faults.read_lag(200)
    site.cloud.faults.lose_response("ec2", "CreateVpc")
    site.apply(vpc())
    assert site.reason("VPC/main") == "Synced"
    assert len(site.vpcs()) == 1


def test_removal_waits_out_read_lag_rather_than_leak(site):
    site.cloud.faults.read_lag(200)
    site.start(vpc())
    site.remove()
    site.box.drain()
    site.approve("VPC/main")
    assert (site.vpcs(), site.reasons()) == ([], {})


@pytest.mark.parametrize(
    ("code", "status", "reason"),
    [("UnauthorizedOperation", 403, "Error"), ("RequestLimitExceeded", 503, "Synced")],
)
def test_a_denied_or_throttled_read_never_means_absent(site, code, status, reason):
    site.apply(vpc())
    site.box.advance(AN_HOUR)
    synced_at = site.status("VPC/main")["lastSyncTime"]
    site.cloud.faults.refuse("ec2", "DescribeVpcs", code, status, times=None)
    with site.writes() as writes:
        site.sweep()
    assert writes == []
    assert site.reason("VPC/main") == reason
    assert site.status("VPC/main")["lastSyncTime"] == synced_at

    site.cloud.faults.clear()
    site.sweep()
    assert site.reason("VPC/main") == "Synced"
    assert site.status("VPC/main")["lastSyncTime"] > synced_at


def test_a_throttled_create_is_soon_tried_again(site):
    site.cloud.faults.refuse("ec2", "CreateVpc", "RequestLimitExceeded", 503, times=3)
    site.upload(vpc())
    site.settle(30)
    assert site.reason("VPC/main") == "Synced"


def test_a_refused_create_shows_its_cause_and_backs_off(site):
    site.cloud.faults.refuse("ec2", "CreateVpc", "VpcLimitExceeded", 400, times=None)
    with site.writes() as writes:
        site.apply(vpc())
        for _ in range(12):
            site.box.advance(300)
            site.box.sweep()
    assert site.reason("VPC/main") == "Error"
    assert "CreateVpc: VpcLimitExceeded" in site.message("VPC/main")
    assert 4 <= len(writes) <= 8

    site.cloud.faults.clear()
    site.request("_cluster", "sync", {})
    assert site.reason("VPC/main") == "Synced"


def test_after_the_state_is_lost_marked_resources_are_found_again(site):
    site.apply(vpc(), subnet(), role())
    before = site.status("Subnet/a")["subnetId"]
    site.lose_state()
    with site.writes() as writes:
        site.sweep()
    assert set(site.reasons().values()) == {"Synced"}
    assert site.status("Subnet/a")["subnetId"] == before
    assert writes == []


def test_two_resources_with_our_mark_stop_the_search(site):
    site.box.crash("ec2", "CreateVpc", "after")
    site.start(vpc())
    tags = [{"ResourceType": "vpc", "Tags": site.vpcs()[0]["Tags"]}]
    site.client("ec2").create_vpc(CidrBlock="10.0.0.0/16", TagSpecifications=tags)
    site.settle(AN_HOUR)
    assert site.reason("VPC/main") == "Conflict"
    assert all(v["VpcId"] in site.message("VPC/main") for v in site.vpcs())


def test_an_ingest_that_dies_halfway_is_resumed_and_leaks_no_record(site, monkeypatch):
    monkeypatch.setattr("konverge.ingest.sources._NEW_AT_ONCE", 2)
    site.box.crash("dynamodb", "TransactWriteItems", "after")
    site.start(role("a"), role("b"), role("c"))
    assert site.reasons().keys() == {"IAMRole/a", "IAMRole/b"}
    assert not site.report()["ready"]
    site.upload(role("c"))
    site.settle(AN_HOUR)
    assert site.reasons() == {"IAMRole/c": "Synced"}


def test_the_sweep_makes_up_for_every_lost_event(site):
    def by_sweeps_alone(change):
        with site.box.lose_events():
            change()
            for _ in range(4):
                site.sweep()

    by_sweeps_alone(lambda: site.upload(subnet(), vpc()))
    assert site.reasons() == {"VPC/main": "Synced", "Subnet/a": "Synced"}
    by_sweeps_alone(site.remove)
    assert (site.vpcs(), site.reasons()) == ([], {})


def test_state_in_a_newer_format_is_refused_and_not_written(site):
    site.apply(vpc())
    key = site.record("VPC/main").key
    dynamodb, table = site.client("dynamodb"), site.box.settings.state_table
    item = next(item for item in dynamodb.scan(TableName=table)["Items"] if "declared" in item)
    item["format"] = {"N": str(FORMAT + 1)}
    dynamodb.put_item(TableName=table, Item=item)
    with pytest.raises(NewerFormat, match="Upgrade"):
        site.store.lease_record(key, 60)
    assert item in dynamodb.scan(TableName=table)["Items"]


def test_a_denied_poll_does_not_forget_the_create(site):
    site.cloud.faults.refuse("servicediscovery", "GetOperation", "AccessDeniedException", 400)
    site.upload(manifest("CloudMapNamespace", "n", name="first", type="HTTP"))
    site.settle(20)
    assert site.reason("CloudMapNamespace/n") == "Error"
    site.remove()
    site.settle(AN_HOUR)
    assert (site.client("servicediscovery").list_namespaces()["Namespaces"], site.reasons()) == ([], {})


def test_a_claim_on_a_name_that_was_never_made_is_let_go(site):
    site.apply(role("taken"), key="manifests/first.yaml")
    site.cloud.faults.refuse("iam", "CreateRole", "MalformedPolicyDocument", 400)
    site.upload(role("a", roleName="x"))
    site.settle(5)
    site.apply(role("a", roleName="taken"))
    site.apply(role("a", roleName="taken"), role("b", roleName="x"))
    assert site.reason("IAMRole/b") == "Synced"
