"""A replaced service starts with the old one's count, unless the manifest owns that."""

import pytest

from tests.engine.test_children import every_service, scaler  # noqa: F401
from tests.kinds.cases.ecs import cluster, definition, ecs, look_at_service, service
from tests.kinds.test_ecs_service import ADDRESS, WEB, assert_ready_and_quiet

SCALER = "AppAutoScalingScalableTarget/web"
LEFT_OUT, IGNORED = {"desiredCount": None}, {"annotations": {"konverge/ignore": "desiredCount"}}
RENAMED, SAME_NAME = {"serviceName": "web2"}, {"launchType": "FARGATE", "capacityProviderStrategy": None}
SPOT = {"launchType": None, "capacityProviderStrategy": [{"capacityProvider": "FARGATE_SPOT", "weight": 1}]}
unowned = pytest.mark.parametrize("count", [LEFT_OUT, IGNORED], ids=["left out", "ignored"])
either_order = pytest.mark.parametrize("edit", [RENAMED, SAME_NAME], ids=["beside", "deleted first"])


def deploy(site, spec, *more):
    site.apply(cluster(), definition(), service(**SPOT | spec), *more)


def scaled(site, spec, *more, to=7):
    deploy(site, spec, *more)
    ecs(site).update_service(**ADDRESS, desiredCount=to)
    site.box.advance(600)


def replaced(site, spec, *more):
    """Each count that the successor was given."""
    deploy(site, spec, *more)
    with site.writes() as writes:
        site.approve(WEB)
        site.settle(3600)
        if site.reasons().get(SCALER) == "ApprovalRequired":
            site.approve(SCALER)
            site.settle(3600)
    assert_ready_and_quiet(site)
    sent = [call for call in writes if "desiredCount" in call.params]
    first = [call.operation for call in sent].index("CreateService")
    name = sent[first].params["serviceName"]
    return [call.params["desiredCount"] for call in sent[first:] if name in call.params.values()]


@unowned
@either_order
@pytest.mark.parametrize("live", [7, 0])
def test_the_successor_starts_with_the_live_count(site, count, edit, live):
    scaled(site, count, to=live)
    assert replaced(site, count | edit) == [live]


def test_a_forced_deletion_passes_the_count_on(site):
    scaled(site, IGNORED)
    assert replaced(site, IGNORED | SAME_NAME | {"forceDelete": True}) == [7]


@either_order
@pytest.mark.parametrize("operation", ["UpdateService", "DeleteService", "CreateService"])
def test_a_crash_does_not_lose_the_count(site, edit, operation):
    scaled(site, IGNORED)
    site.box.crash("ecs", operation, "after")
    assert (replaced(site, IGNORED | edit), site.box.crashes) == ([7], [])


@either_order
@pytest.mark.parametrize(("declared", "first"), [(2, 7), (4, 4)])
def test_a_declared_scaler_keeps_its_count_unless_that_is_edited(site, edit, declared, first):
    def target(name):
        made = scaler("web", f"service/main/{name}", "table")
        made["spec"] |= {"scalableDimension": "ecs:service:DesiredCount", "serviceNamespace": "ecs"}
        return made

    name = "${{ ECSService/web.serviceName }}" if edit is RENAMED else "web"
    scaled(site, {}, target(name))
    assert replaced(site, edit | {"desiredCount": declared}, target(name)) == [first]


@either_order
def test_a_count_that_the_manifest_owns_wins(site, edit):
    deploy(site, {})
    deploy(site, edit)
    ecs(site).update_service(**ADDRESS, desiredCount=7)
    site.approve(WEB)
    site.settle(3600)
    assert look_at_service(site, site.status(WEB))["desiredCount"] == 2


@unowned
def test_a_replacement_that_is_called_off_at_zero_restores_the_count(site, count):
    scaled(site, count)
    deploy(site, count | SAME_NAME)
    site.cloud.faults.refuse("ecs", "DeleteService", "AccessDeniedException", times=None)
    site.approve(WEB)
    assert look_at_service(site)["desiredCount"] == 0
    deploy(site, count)
    assert look_at_service(site)["desiredCount"] == 7
    assert_ready_and_quiet(site)


def test_a_refused_scale_down_does_not_fix_the_count(site):
    scaled(site, IGNORED)
    deploy(site, IGNORED | SAME_NAME)
    site.cloud.faults.refuse("ecs", "UpdateService", "AccessDeniedException", times=None)
    site.approve(WEB)
    site.cloud.faults.clear()
    ecs(site).update_service(**ADDRESS, desiredCount=20)
    with site.writes() as writes:
        site.retry(WEB)
        site.settle(3600)
    assert [call.params["desiredCount"] for call in writes if call.operation == "CreateService"] == [20]
