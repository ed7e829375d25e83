import time

import pytest

from konverge.model.manifest import CLUSTER
from konverge.model.text import timestamp
from tests.support.manifests import role, vpc

EVERYTHING = {"deployment": True}


def team(site):
    return next(tag["Value"] for tag in site.vpcs()[0]["Tags"] if tag["Key"] == "team")


def fix_by_hand(site):
    site.client("ec2").create_tags(
        Resources=[site.vpcs()[0]["VpcId"]], Tags=[{"Key": "team", "Value": "fix"}]
    )


@pytest.fixture
def main(site):
    site.apply(vpc(tags={"team": "a"}))
    record = site.record("VPC/main")
    return {"resources": [{"key": record.key, "uid": record.declared.uid}]}


def test_a_pause_holds_off_repair_edits_and_removal_until_it_is_lifted(site, main):
    assert site.request("default", "pause", main | {"reason": "incident 12"})["ok"]
    fix_by_hand(site)
    with site.writes() as writes:
        site.sweep()
        site.apply(vpc(tags={"team": "b"}))
        site.remove()
        site.settle()
    assert not writes
    assert site.reason("VPC/main") == "Paused"
    assert "incident 12" in site.message("VPC/main")

    site.apply(vpc(tags={"team": "b"}))
    site.request("default", "resume", main)
    assert (site.reason("VPC/main"), team(site)) == ("Synced", "b")


@pytest.mark.parametrize("whole", [False, True])
def test_a_pause_ends_by_itself(site, main, whole):
    namespace, body = (CLUSTER, EVERYTHING) if whole else ("default", main)
    site.request(namespace, "pause", body | {"reason": "for now", "until": timestamp(time.time() + 7200)})
    fix_by_hand(site)
    site.box.advance(3600)
    site.sweep()
    assert team(site) == "fix"

    site.box.advance(3600)
    site.sweep()
    assert team(site) == "a"


def test_a_paused_deployment_touches_nothing_and_judges_no_removal(site, main):
    site.apply(role(), key="manifests/role.yaml")
    site.request(CLUSTER, "pause", EVERYTHING | {"reason": "freeze"})
    fix_by_hand(site)
    with site.writes() as writes:
        site.apply(role("second"), key="manifests/role.yaml")
        site.sweep()
    assert not writes
    assert site.reasons() == {
        "VPC/main": "Synced",
        "IAMRole/worker": "PendingDeletion",
        "IAMRole/second": "Paused",
    }

    site.request(CLUSTER, "resume", EVERYTHING)
    assert site.reasons() == {"VPC/main": "Synced", "IAMRole/second": "Synced"}
    assert team(site) == "a"


@pytest.mark.parametrize(
    ("namespace", "body", "why"),
    [
        ("default", EVERYTHING | {"reason": "x"}, "requests/_cluster/"),
        (CLUSTER, {"reason": "x"}, "either"),
        (CLUSTER, EVERYTHING, "reason"),
        (CLUSTER, EVERYTHING | {"reason": "x", "untill": "2100-01-01T00:00:00Z"}, "untill"),
        (CLUSTER, EVERYTHING | {"reason": "x", "until": "2001-01-01T00:00:00Z"}, "passed"),
    ],
)
def test_a_doubtful_pause_is_refused(site, namespace, body, why):
    answer = site.request(namespace, "pause", body)
    assert not answer["ok"]
    assert why in answer["message"]
    assert site.store.snapshot().controls.switch is None


def test_a_restored_table_starts_paused(site, main):
    site.sweep()
    backup = site.back_up_state()
    site.restore_state(backup)
    with site.box.lose_events():
        site.upload(vpc(tags={"team": "b"}))

    with site.writes() as writes:
        assert "still reading" in site.request(CLUSTER, "resume", EVERYTHING)["message"]
        site.sweep()
    assert not writes
    assert "restored" in site.message("VPC/main")

    site.request(CLUSTER, "resume", EVERYTHING)
    assert (site.reason("VPC/main"), team(site)) == ("Synced", "b")


@pytest.mark.parametrize(
    "wrong",
    [{"until": "9999-12-31T23:59:59-23:00"}, {"resources": [{"key": "default/" + "é" * 600, "uid": "u"}]}],
)
def test_a_request_that_could_not_be_stored_or_shown_is_refused(site, main, wrong):
    answer = site.request("default", "pause", main | {"reason": "x"} | wrong)
    assert answer["message"].startswith("Not such a request")
    assert site.reason("VPC/main") == "Synced"


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("is_lifted", [False, True])
def test_a_pause_outlasts_a_loss_of_state(site, main, whole, is_lifted):
    namespace, body = (CLUSTER, EVERYTHING) if whole else ("default", main)
    site.request(namespace, "pause", body | {"reason": "incident"})
    if is_lifted:
        site.request(namespace, "resume", body)
    fix_by_hand(site)
    site.lose_state()
    site.sweep()
    assert team(site) == ("a" if is_lifted else "fix")
    assert site.request(namespace, "resume", body)["ok"]
    site.sweep()
    assert (site.reason("VPC/main"), team(site)) == ("Synced", "a")
