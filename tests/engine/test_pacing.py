"""AWS's rate limits, and an account that does not answer."""

import time
from collections import Counter

import pytest
from botocore.endpoint import Endpoint
from botocore.exceptions import ReadTimeoutError

from bench import load
from konverge.aws import pacing
from konverge.handlers.runtime import deployment
from konverge.topology import RECONCILE, SWEEP
from konverge_sandbox import rates
from konverge_sandbox.functions import Functions
from tests.support.site import operations


def throttled(calls):
    return [call for call in calls if call.error == "RequestLimitExceeded"]


def test_the_sandbox_allows_a_burst_and_then_the_published_rate(site):
    site.cloud.faults.limit_rates()
    ecs, start = site.client("ecs"), time.time()
    ecs.meta.events.register_first("needs-retry.ecs", no_retry := lambda **_: False)

    def allowed():
        with site.cloud.acting_as("reconcile"):
            try:
                return bool(ecs.create_cluster(clusterName="a"))
            except ecs.exceptions.ClientError:
                return False

    burst = sum(1 for _ in iter(allowed, False))
    site.box.advance(5)
    later = sum(1 for _ in iter(allowed, False))
    ecs.meta.events.unregister("needs-retry.ecs", no_retry)
    assert burst >= 20
    assert later >= 5
    assert burst + later <= 20 + time.time() - start


def test_a_throttled_create_is_sent_again_in_the_same_pass(site):
    site.cloud.faults.refuse("ec2", "CreateVpc", "RequestLimitExceeded", 503, times=2)
    site.start(load.SHARED_VPC)
    assert (site.reason("VPC/shared"), len(site.vpcs())) == ("Synced", 1)


def test_more_creates_than_the_bucket_holds_slow_to_its_rate(site):
    site.cloud.faults.limit_rates()
    with site.calls() as calls:
        site.apply(load.SHARED_VPC, *load.subnets(100))
    assert set(site.reasons().values()) == {"Synced"}
    assert len(throttled(calls)) <= 10
    assert operations(calls).count("CreateSubnet") == 100 + len(throttled(calls))
    assert not [event for event in site.box.events if "RequestLimitExceeded" in str(event)]


def test_an_operation_that_stays_throttled_is_not_sent_for_the_rest_of_the_batch(site):
    site.apply(load.SHARED_VPC)
    site.cloud.faults.refuse("ec2", "CreateSubnet", "RequestLimitExceeded", 503, times=None)
    with site.calls() as calls:
        site.start(load.SHARED_VPC, *load.subnets(10))
    assert len(throttled(calls)) == 4
    assert site.reason("Subnet/s9") == "Provisioning"

    site.cloud.faults.clear()
    site.settle()
    assert set(site.reasons().values()) == {"Synced"}


@pytest.fixture
def timeouts(site, monkeypatch):
    """EC2 never answers. The list has an entry for each call that waited for it."""
    waited, send = [], Endpoint._send

    def time_out(endpoint, request):
        if endpoint._endpoint_prefix != "ec2":
            return send(endpoint, request)
        waited.append(request)
        site.box.advance(20)
        raise ReadTimeoutError(endpoint_url=request.url)

    monkeypatch.setattr(Endpoint, "_send", time_out)
    return waited


def test_a_service_that_hangs_takes_little_of_a_workers_time(site, timeouts, monkeypatch):
    vpcs = [load.manifest("VPC", f"v{n}", cidrBlock="10.0.0.0/16") for n in range(12)]
    role = next(each for each in load.stack(0) if each["kind"] == "IAMRole")
    site.upload(*vpcs, role)
    site.settle(300)
    assert len(timeouts) <= 3
    assert site.reason("team-0/IAMRole/batch") == "Synced"
    assert site.reason("VPC/v0") == "Provisioning"

    monkeypatch.undo()
    site.settle()
    assert (set(site.reasons().values()), len(site.vpcs())) == ({"Synced"}, 12)


def log_groups(count):
    return [load.manifest("LogsLogGroup", f"g{n}", logGroupName=f"g{n}") for n in range(count)]


@pytest.fixture
def longest(monkeypatch):
    """The seconds of each function's longest invocation."""
    seconds, run = Counter(), Functions._run

    def timed(functions, function, event):
        start = time.time()
        try:
            return run(functions, function, event)
        finally:
            seconds[function.name] = max(seconds[function.name], time.time() - start)

    monkeypatch.setattr(Functions, "_run", timed)
    return seconds


def test_the_sweep_stays_under_cloud_controls_rate_limit(site, monkeypatch):
    monkeypatch.setattr(rates, "_CLOUD_CONTROL", rates._CLOUD_CONTROL._replace(size=4))
    monkeypatch.setattr(pacing, "_BURST", 2)
    site.apply(*log_groups(12))
    site.cloud.clock.freeze(time.time() + 60)
    site.cloud.faults.limit_rates()
    with site.calls() as calls:
        site.box.sweep()
    assert [call.error for call in calls if call.operation == "GetResource"] == [None] * 12


@pytest.mark.parametrize("service", ["cloudcontrol", "servicediscovery"])
def test_heavy_throttling_runs_no_function_into_its_timeout(site, monkeypatch, longest, service):
    """At a call every three seconds, most calls succeed on a retry, so no pause ends the work early."""
    space = load.manifest("CloudMapNamespace", "space", name="space", type="HTTP")
    services = [
        load.manifest("CloudMapService", f"s{n}", name=f"s{n}", namespaceRef={"name": "space"})
        for n in range(90)
    ]
    documents = log_groups(90) if service == "cloudcontrol" else [space, *services]
    site.apply(*documents)
    trickle = rates.Bucket("trickle", 2, 1 / 3)
    monkeypatch.setattr(rates, "_bucket", lambda ask: trickle if ask.service == service else None)
    site.cloud.faults.limit_rates()
    longest.clear()
    answer = site.request("_cluster", "sync", {})
    assert answer["unread"]
    # The first batch gives up at once. The second starts with the gap that the first has learnt.
    for _ in range(3):
        site.box.advance(20)
        deployment().work_queue.send(sorted(site.store.snapshot().records))
        site.box.drain()
    assert RECONCILE.timeout_seconds / 4 < longest["reconcile"] < RECONCILE.timeout_seconds * 0.75
    assert longest["sweep"] < SWEEP.timeout_seconds * 0.8

    site.cloud.faults.clear()
    with site.writes() as writes:
        site.settle()
        site.sweep()
    assert (writes, set(site.reasons().values())) == ([], {"Synced"})
