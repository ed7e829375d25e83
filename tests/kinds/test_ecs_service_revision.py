"""The fields that only a service's revision shows."""

import pytest

from konverge_sandbox.strict.ecs.services import Ecs
from tests.kinds.cases.ecs import current_revision, ecs, look_at_service
from tests.kinds.test_ecs_service import ADDRESS, WEB, assert_ready_and_quiet, deploy, updates
from tests.support.site import operations

CPU, MEMORY = "CPUUtilization", "MemoryUtilization"
HTTP = {"portName": "http"}


def every(seconds, *groups):
    return {"metricConfigurations": [{"metricNames": it, "resolutionSeconds": seconds} for it in groups]}


def revision(site):
    return current_revision(site, look_at_service(site))


@pytest.mark.parametrize(
    ("field", "ours", "theirs"),
    [
        ("monitoring", every(20, [CPU]), every(60, [CPU])),
        ("gatewayConnectors", [HTTP], [{"portName": "admin"}]),
        ("gatewayConnectors", [HTTP], []),
    ],
)
def test_drift_is_repaired(site, field, ours, theirs):
    with site.calls() as calls:
        deploy(site, **{field: ours})
        assert_ready_and_quiet(site)
        ecs(site).update_service(**ADDRESS, **{field: theirs})
        site.sweep()
    assert updates(calls) == [{field: ours}]
    assert field in site.condition(WEB, "Drifted")["message"]
    assert_ready_and_quiet(site)


def test_the_same_resolutions_in_another_form_are_no_change(site):
    deploy(site, monitoring=every(20, [CPU, MEMORY]))
    ecs(site).update_service(**ADDRESS, monitoring=every(20, [MEMORY], [CPU]))
    with site.writes() as writes:
        site.sweep()
    assert writes == []
    assert_ready_and_quiet(site)


def test_a_member_that_is_taken_out_of_a_connector_goes(site):
    deploy(site, gatewayConnectors=[HTTP | {"healthCheck": {"healthCheckPath": "/up"}}])
    deploy(site, gatewayConnectors=[HTTP])
    assert "healthCheck" not in revision(site)["gatewayConnectors"][0]
    assert_ready_and_quiet(site)


def test_once_they_are_cleared_no_revision_is_read(site):
    deploy(site, gatewayConnectors=[HTTP], monitoring=every(20, [CPU]))
    deploy(site)
    assert (revision(site)["gatewayConnectors"], revision(site)["monitoring"]) == ([], every(20))
    with site.calls() as calls:
        assert_ready_and_quiet(site)
    assert "DescribeServiceRevisions" not in operations(calls)


def test_a_rollout_is_compared_with_its_own_revision(site):
    deploy(site, monitoring=every(20, [CPU]))
    with site.calls() as calls:
        deploy(site, "app:broken", monitoring=every(20, [MEMORY]))
    assert len(look_at_service(site)["currentServiceRevisions"]) > 1
    assert sum("monitoring" in sent for sent in updates(calls)) == 1


def test_under_another_controller_a_connector_is_compared_with_what_was_sent(site):
    deploy(site, deploymentController={"type": "CODE_DEPLOY"}, gatewayConnectors=[HTTP])
    assert_ready_and_quiet(site)


def test_a_revision_that_ecs_does_not_show_is_no_drift(site, monkeypatch):
    deploy(site, gatewayConnectors=[HTTP], monitoring=every(20, [CPU]))

    def missing(_, params):
        failures = [{"arn": arn, "reason": "MISSING"} for arn in params["serviceRevisionArns"]]
        return {"serviceRevisions": [], "failures": failures}

    monkeypatch.setattr(Ecs, "describe_service_revisions", missing)
    with site.calls() as calls:
        site.sweep()
        deploy(site, gatewayConnectors=[HTTP], monitoring=every(20, [MEMORY]))
    assert updates(calls) == [{"monitoring": every(20, [MEMORY])}]
    assert_ready_and_quiet(site)
