"""`lastSyncTime` and `NoDrift` speak only of what was compared and found equal."""

import pytest

from konverge.drift import report
from konverge.handlers.runtime import deployment
from tests.support.manifests import vpc

AN_HOUR = 3600


def shown(site, name):
    return site.status(f"VPC/{name}")["lastSyncTime"], site.condition(f"VPC/{name}", "Drifted")["reason"]


def retag(site, name):
    tags = [{"Key": "team", "Value": "other"}]
    site.client("ec2").create_tags(Resources=[site.status(f"VPC/{name}")["vpcId"]], Tags=tags)


def sweep_with_reconcile_behind(site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(deployment().work_queue, "send", lambda *_: None)
        site.sweep()


@pytest.fixture
def earlier(site):
    """The time at which two VPCs last matched."""
    site.apply(vpc("changed", tags={"team": "a"}), vpc("same"))
    time = max(shown(site, name)[0] for name in ("changed", "same"))
    site.box.advance(AN_HOUR)
    retag(site, "changed")
    return time


def test_one_that_differs_is_not_called_in_sync_while_it_waits_for_its_repair(site, earlier, monkeypatch):
    sweep_with_reconcile_behind(site, monkeypatch)
    assert shown(site, "changed")[0] <= earlier
    assert shown(site, "changed")[1] == "NotChecked"
    assert shown(site, "same")[0] > earlier
    site.sweep()
    assert shown(site, "changed")[0] > earlier
    assert shown(site, "changed")[1] == "Repaired"


def test_when_too_many_differ_to_list_their_whole_kind_is_in_doubt(site, earlier, monkeypatch):
    monkeypatch.setattr(report, "_MOST_DIFFERING", 0)
    sweep_with_reconcile_behind(site, monkeypatch)
    assert shown(site, "changed")[0] <= earlier
    assert shown(site, "changed")[1] == "NotChecked"


def test_a_later_sweep_that_cannot_read_it_does_not_forget_that_it_differed(site, earlier, monkeypatch):
    sweep_with_reconcile_behind(site, monkeypatch)
    site.box.advance(300)
    site.cloud.faults.refuse("ec2", "DescribeVpcs", "RequestLimitExceeded", 503, times=None)
    site.sweep()
    assert shown(site, "changed")[0] <= earlier


def test_drift_that_is_only_reported_is_no_match(site):
    site.apply(vpc(annotations={"konverge/drift": "report"}, tags={"team": "a"}))
    before = shown(site, "main")[0]
    retag(site, "main")
    for _ in range(2):
        site.box.advance(AN_HOUR)
        site.sweep()
        assert shown(site, "main") == (before, "Drifted")
    site.apply(vpc(annotations={"konverge/drift": "report"}, tags={"team": "a", "tier": "b"}))
    assert shown(site, "main") == (before, "Drifted")


def test_one_that_could_not_be_read_is_not_checked(site, earlier):
    site.cloud.faults.refuse("ec2", "DescribeVpcs", "RequestLimitExceeded", 503, times=None)
    site.sweep()
    assert (site.reason("VPC/same"), shown(site, "same")[1]) == ("Synced", "NotChecked")
    site.cloud.faults.clear()
    site.sweep()
    assert shown(site, "same")[1] == "NoDrift"
