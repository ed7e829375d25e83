"""The status object of a large source is written seldom, and still says the truth soon enough."""

import json
import time

import pytest

from konverge.dispatch import batch, reports
from konverge.lifecycle.status.deferral import Deferral
from konverge.lifecycle.status.recovery import instances_in
from konverge.model.manifest import Key
from tests.support.growth import group, links
from tests.support.manifests import manifest, subnet, vpc
from tests.support.site import operations

SIZE = 8
NETWORK = "manifests/network.yaml"


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    for module in (batch, reports):
        monkeypatch.setattr(module, "LARGE", 3)
    monkeypatch.setattr(reports, "_SMALL_BYTES", 2000)


@pytest.fixture
def frozen(site):
    """Time stands still, so `drain` delivers no delayed message."""
    site.cloud.clock.freeze(time.time())
    return site


def shown(site):
    report = site.report()
    return {it["metadata"]["name"]: it["status"]["conditions"][0]["reason"] for it in report["resources"]}


def half_finished(site):
    """Leaves a subnet Ready in the table and not in the object, beside one that waits for good."""
    site.start(*links(SIZE), subnet("a"), subnet("b", vpcRef={"name": "never"}))
    site.start(vpc(), key=NETWORK)
    assert (site.reason("Subnet/a"), shown(site)["a"]) == ("Synced", "Provisioning")


def test_the_start_and_the_end_are_written_at_once_and_nothing_between(frozen, configure):
    configure(grace_seconds=0, removal_limit=100)
    with frozen.calls() as calls:
        frozen.start(*links(SIZE))
    assert (frozen.report()["ready"], len(frozen.report()["instances"])) == (True, SIZE)
    assert operations(calls).count("PutObject") == 2
    frozen.remove()
    frozen.box.drain()
    assert (frozen.reasons(), frozen.report()) == ({}, None)


def test_it_stops_saying_ready_as_soon_as_a_resource_is_not(frozen):
    frozen.start(*links(SIZE))
    frozen.client("ec2").delete_placement_group(GroupName=f"g{SIZE - 1}")
    frozen.client("ec2").create_placement_group(GroupName=f"g{SIZE - 1}", Strategy="spread")
    frozen.box.sweep()
    assert frozen.reason(f"PlacementGroup/g{SIZE - 1}") != "Synced"
    assert not frozen.report()["ready"]


def test_what_was_deferred_is_written_at_the_deadline_with_no_second_event(frozen):
    half_finished(frozen)
    frozen.settle(8)
    assert shown(frozen)["a"] == "Synced"
    assert [event["detail-type"] for event in frozen.box.events].count("Source Accepted") == 2


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_crash_around_the_write_loses_nothing(frozen, when):
    frozen.box.crash("s3", "PutObject", when)
    frozen.upload(*links(SIZE), subnet("b", vpcRef={"name": "never"}))
    frozen.settle()
    assert not frozen.box.crashes
    assert list(shown(frozen).values()) == ["Synced"] * SIZE + ["ReferenceNotReady"]


def test_the_deadline_after_a_loss_of_state_keeps_what_recovery_needs(frozen):
    frozen.start(*links(SIZE))
    before = frozen.report()["instances"]
    frozen.lose_state()
    with frozen.writes() as writes:
        frozen.settle()
    assert (frozen.report()["instances"], frozen.report()["ready"], writes) == (before, True, [])


def test_a_resource_that_was_added_and_dropped_between_two_writes_is_listed(frozen):
    documents = [group(f"g{n}") for n in range(SIZE)]
    frozen.apply(*documents)
    frozen.box.crash("s3", "PutObject")
    frozen.start(*documents, manifest("VPC", "brief", cidrBlock="10.0.0.0/16"))
    frozen.upload(*documents)
    frozen.settle(3)
    assert shown(frozen)["brief"] == "PendingDeletion"


def test_recovery_ignores_what_a_lagging_object_shows_as_being_removed():
    entries = [{"metadata": {"uid": "stays"}}, {"metadata": {"uid": "goes", "deletionTimestamp": "then"}}]
    instances = {uid: {"uid": uid} for uid in ("stays", "goes")}
    report = json.dumps({"resources": entries, "instances": instances}).encode()
    metadata = Deferral.starting(0, 100).to_metadata()
    assert list(instances_in(report, metadata, now=1)) == ["stays"]
    assert (
        list(instances_in(report, metadata, now=86400)) == list(instances_in(report, {}, 1)) == [*instances]
    )


@pytest.mark.parametrize("length", [1, 253])
def test_a_deferral_fits_in_an_objects_metadata_and_allows_few_early_writes(length):
    keys = [Key.of("n" * 63, "VPC", f"{n}".rjust(length, "x")) for n in range(5000)]
    deferral = Deferral.starting(0, len(keys)).awaiting(keys, is_new_version=True)
    assert (deferral.awaited[0], deferral.awaited[-1]) == (keys[0], keys[-1])
    assert len(json.dumps(deferral.model_dump())) < 2000
    assert Deferral.from_metadata(deferral.to_metadata()) == deferral
    for _ in range(6):
        deferral = deferral.awaiting(keys, is_new_version=False)
    assert (deferral.awaited, deferral.until) == ([], 250)


def test_a_small_sources_object_is_not_read_before_each_write(site, monkeypatch):
    monkeypatch.undo()
    with site.calls() as calls:
        site.apply(*links(3))
    made = operations(call for call in calls if call.caller == "dispatch")
    assert (made.count("GetObject"), made.count("PutObject") > 2) == (1, True)
    site.lose_status()
    site.apply(*links(3, "2"))
    assert site.report()["ready"]
