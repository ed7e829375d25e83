"""A deployment that is too large to sweep in one invocation. Pages and shards are made small here."""

import gc
import json
import weakref
from collections import Counter
from random import Random
from types import SimpleNamespace
from unittest.mock import Mock
from uuid import uuid4

import pytest

from bench import load
from konverge.aws import accounts
from konverge.drift import compare, rounds, shards, survey, sweep
from konverge.model.manifest import Key
from konverge.model.request import request_key
from konverge.model.round import Shard
from konverge.store import pages
from konverge.store.rounds import Rounds
from konverge.topology import SWEEP
from tests.support.growth import group
from tests.support.site import operations

SUBNETS, PAGE, SHARD = 8, 8, 6
ALL = SUBNETS + 1
CHECK = shards.check


@pytest.fixture
def large(site, monkeypatch):
    site.apply(load.SHARED_VPC, *load.subnets(SUBNETS))
    monkeypatch.setattr(pages, "PAGE_ITEMS", PAGE)
    monkeypatch.setattr(shards, "SHARD_WEIGHT", SHARD)
    return site


def stored_round(site):
    return Rounds(site.client("dynamodb"), site.box.settings.state_table).current()


def sync(site):
    return site.request("_cluster", "sync", {})


def ask(site):
    site.upload("{}", key=(key := request_key("_cluster", "sync", uuid4().hex)))
    return key


def untag(site, numbers):
    ids = [site.status(f"Subnet/s{n}")["subnetId"] for n in numbers]
    site.client("ec2").delete_tags(Resources=ids, Tags=[{"Key": "konverge:uid"}])


def break_shard_of(monkeypatch, name, times):
    """Returns how often each resource's shard has been tried."""
    tried, check = Counter(), shards.check

    def failing(deployment, shard, consistent):
        names = [key.name for keys in shard.keys.values() for key in keys]
        tried.update(names)
        if name in names and tried[name] <= times:
            raise RuntimeError("broken")
        return check(deployment, shard, consistent)

    monkeypatch.setattr(shards, "check", failing)
    return tried


@pytest.mark.parametrize("sizes", [[1], [5000], [500] * 9, [3] * 40, [2500, 1, 1, 700]])
def test_each_resource_is_in_one_shard_and_no_shard_is_too_large(sizes):
    resting = {
        f"scope{n}": {Key.of(f"ns{n}", f"Kind{i % 3}", f"r{i}"): 1 + 4 * (i % 3 == 0) for i in range(size)}
        for n, size in enumerate(sizes)
    }
    made = list(shards.split(resting))
    pieces = [(scope, keys) for shard in made for scope, keys in shard.keys.items()]
    assert sorted((scope, key) for scope, keys in pieces for key in keys) == sorted(
        (scope, key) for scope in resting for key in resting[scope]
    )
    assert max(sum(resting[s][k] for s in it.keys for k in it.keys[s]) for it in made) <= shards.SHARD_WEIGHT
    assert len(made) <= 3 + 2 * sum(sum(it.values()) for it in resting.values()) / shards.SHARD_WEIGHT


def test_data_larger_than_an_item_is_stored_in_parts(site):
    store = Rounds(site.client("dynamodb"), site.box.settings.state_table)
    shard = Shard(keys={"": [Key.of("a", "B", Random(n).randbytes(100).hex()) for n in range(5000)]})
    assert list(store.get(Shard, store.put(1, [shard]))) == [shard]


def test_a_quiet_round_reads_each_resource_once_and_wakes_nothing(large):
    before = large.status("Subnet/s0")["lastSyncTime"]
    large.box.advance(300)
    with large.calls() as calls:
        large.sweep()
    scans = [it.params for it in calls if it.params.get("TableName") == large.box.settings.state_table]
    assert max(it.get("Limit", 0) for it in scans) == PAGE
    assert {call.caller for call in calls} == {"sweep"}
    assert (operations(calls).count("DescribeSubnets"), operations(calls).count("DescribeVpcs")) == (3, 1)
    assert large.status("Subnet/s0")["lastSyncTime"] > before


def test_a_shard_reads_its_records_and_their_targets_in_one_batch(site, monkeypatch):
    site.apply(*load.stack(0))
    monkeypatch.setattr(pages, "PAGE_ITEMS", 25)
    check, reads = shards.check, []

    def counting(*given, **named):
        with site.calls() as calls:
            result = check(*given, **named)
        reads.extend(call.params["RequestItems"] for call in calls if call.operation == "BatchGetItem")
        return result

    monkeypatch.setattr(shards, "check", counting)
    site.sweep()
    assert [len(request["Keys"]) for read in reads for request in read.values()] == [load.STACK_SIZE]


def test_sources_that_start_alike_do_not_make_one_survey_read_every_record(site, monkeypatch):
    sources, size, most_held = 12, 6, 8
    for n in range(sources):
        site.upload(*(group(f"g{i}-{n}") for i in range(size)), key=f"manifests/team{n}.yaml")
    site.settle()
    monkeypatch.setattr(pages, "PAGE_ITEMS", sources)
    monkeypatch.setattr(survey, "_MOST_HELD", most_held)
    reports, reads = survey._reports, []

    def counting(*given):
        with site.calls() as calls:
            result = reports(*given)
        batches = (it["Keys"] for call in calls for it in call.params["RequestItems"].values())
        reads.append([sum(key["pk"]["S"].endswith("#resources") for key in keys) for keys in batches])
        return result

    monkeypatch.setattr(survey, "_reports", counting)
    with site.calls() as calls:
        site.sweep()
    assert max(map(sum, reads)) <= sources * size / 3
    assert max(count for step in reads for count in step) <= most_held
    assert {call.caller for call in calls} == {"sweep"}


def test_sync_answers_for_all_the_shards(large):
    untag(large, range(SUBNETS))
    answer = sync(large)
    assert (answer["ok"], answer["message"]) == (True, f"Checked {ALL}; {SUBNETS} differed")
    assert len(answer["woken"]) == SUBNETS
    assert sync(large)["message"] == f"Checked {ALL}; 0 differed"


def test_the_data_of_old_rounds_does_not_stay(large):
    for _ in range(3):
        large.sweep()
    items = large.client("dynamodb").scan(TableName=large.box.settings.state_table)["Items"]
    assert {it["sk"]["S"].split()[0] for it in items if it["pk"]["S"] == "_round#data"} == {"3"}


def test_it_is_the_backstop_for_lost_events(large):
    with large.box.lose_events():
        large.upload(load.SHARED_VPC, *load.subnets(SUBNETS + 1))
        large.sweep()
        assert large.reason(f"Subnet/s{SUBNETS}") != "Synced"
        large.sweep()
        assert large.reason(f"Subnet/s{SUBNETS}") == "Synced"
    source = large.record("VPC/shared").declared.current.source
    assert len(large.report(source)["resources"]) == ALL
    large.sweep()
    assert len(large.report(source)["resources"]) == ALL + 1


def test_handles_are_mended_within_their_rounds(large, monkeypatch):
    monkeypatch.setattr(survey, "HANDLE_ROUNDS", 2)
    dynamodb, table = large.client("dynamodb"), large.box.settings.state_table
    handles = large.store.snapshot().handles
    for item in dynamodb.scan(TableName=table)["Items"]:
        if item["pk"]["S"].startswith("_handles#"):
            dynamodb.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})
    stray = {"pk": {"S": "_handles#1/x"}, "sk": {"S": Key.of("default", "VPC", "gone")}}
    dynamodb.put_item(TableName=table, Item=stray)
    for _ in range(2):
        large.sweep()
    assert large.store.snapshot().handles == handles != set()


def test_a_failed_shard_is_retried_alone(large, monkeypatch):
    tried = break_shard_of(monkeypatch, "s0", times=1)
    assert sync(large)["message"] == f"Checked {ALL}; 0 differed"
    assert Counter(tried.values()) == {2: SHARD // 2, 1: ALL - SHARD // 2}


def test_a_shard_that_keeps_failing_is_unread_and_reaches_the_alarms(large, monkeypatch):
    large.box.advance(300)
    before = {label: large.status(label)["lastSyncTime"] for label in ("Subnet/s0", "VPC/shared")}
    break_shard_of(monkeypatch, "s0", times=99)
    answer = sync(large)
    assert (answer["ok"], answer["checked"]) == (False, ALL - 3)
    assert sorted(Key(key).name for key in answer["unread"]) == ["s0", "s1", "s2"]
    assert large.status("Subnet/s0")["lastSyncTime"] == before["Subnet/s0"]
    assert large.status("VPC/shared")["lastSyncTime"] > before["VPC/shared"]
    assert "failed again and again" in large.status("Subnet/s0")["lastSyncError"]
    assert "lastSyncError" not in large.status("VPC/shared")

    counts = []
    monkeypatch.setattr("konverge.handlers.sweep.count", counts.append)
    monkeypatch.setattr(shards, "check", CHECK)
    large.sweep()
    large.sweep()
    assert counts == [{"ResourcesStuck": n, "ResourcesUnread": n} for n in (3, 0)]
    assert "lastSyncError" not in large.status("Subnet/s0")


def test_a_round_that_cannot_end_fails_the_schedules_messages(large, monkeypatch):
    monkeypatch.setattr(rounds, "catch_up_sources", lambda *_: 1 / 0)
    large.box.sweep()
    large.box.settle(200)
    large.box.sweep()
    large.box.settle(3 * 3600)
    assert "{}" in [letter.body for letter in large.box.dead_letters()]
    large.box.reset()


def test_the_schedule_starts_again_a_step_whose_worker_died(large):
    large.box.crash("ec2", "DescribeSubnets")
    request = ask(large)
    large.settle(60)
    large.box.sweep()
    assert [step.task for step in stored_round(large).steps.values()] == ["check"]
    large.box.advance(SWEEP.lease_seconds + 1)
    large.box.sweep()
    assert large.report(request)["message"] == f"Checked {ALL}; 0 differed"


def test_the_schedule_sends_again_the_steps_whose_messages_were_lost(large, monkeypatch):
    monkeypatch.setattr(rounds, "RESOURCES_PER_SECOND", 0.1)
    untag(large, range(SUBNETS))
    large.box.sweep()
    large.client("sqs").purge_queue(QueueUrl=large.box.settings.sweeps_queue)
    large.box.advance(600)
    large.sweep()
    assert (stored_round(large).number, stored_round(large).steps) == (1, {})
    assert sync(large)["message"] == f"Checked {ALL}; 0 differed"


def test_a_sync_is_answered_although_the_table_shrinks_to_one_page_meanwhile(large, monkeypatch):
    request = ask(large)

    def lose_the_steps():
        if stored_round(large).steps:
            large.client("sqs").purge_queue(QueueUrl=large.box.settings.sweeps_queue)

    large.box.settle(on_step=lose_the_steps)
    assert large.report(request) is None
    monkeypatch.setattr(pages, "PAGE_ITEMS", 1000)
    large.box.advance(300)
    large.sweep()
    assert large.report(request)["checked"] == ALL
    large.sweep()
    assert (stored_round(large).number, stored_round(large).steps) == (1, {})


def test_a_repeated_step_counts_once(large):
    request, sqs = ask(large), large.client("sqs")

    def repeat():
        for step in stored_round(large).steps:
            sqs.send_message(QueueUrl=large.box.settings.sweeps_queue, MessageBody=json.dumps({"step": step}))

    large.box.settle(on_step=repeat)
    assert large.report(request)["checked"] == ALL


def test_a_round_that_outlasts_the_interval_is_spread_evenly_and_no_other_starts(large, monkeypatch):
    monkeypatch.setattr(rounds, "RESOURCES_PER_SECOND", ALL / 3000)
    reads = []
    for _ in range(10):
        with large.calls() as calls:
            large.box.sweep()
            large.box.advance(290)
        reads.append(operations(calls).count("DescribeSubnets"))
    assert reads == [1, 0, 0, 0, 1, 0, 0, 1, 0, 0]
    assert stored_round(large).number == 1
    large.box.advance(290)
    large.box.sweep()
    assert stored_round(large).number == 2


def test_sync_does_not_wait_for_a_round_that_is_spread(large, monkeypatch):
    monkeypatch.setattr(rounds, "RESOURCES_PER_SECOND", 0.001)
    large.box.sweep()
    untag(large, [0])
    request = ask(large)
    large.box.drain()
    assert large.report(request)["message"] == f"Checked {ALL}; 1 differed"


def test_a_sync_during_another_is_answered_by_a_later_round(large, monkeypatch):
    break_shard_of(monkeypatch, "shared", times=1)
    first = ask(large)
    large.box.drain()
    untag(large, [0])
    second = ask(large)
    large.settle()
    assert [len(large.report(request)["woken"]) for request in (first, second)] == [0, 1]


def test_a_paused_deployment_is_not_checked_and_resuming_checks_it(large):
    large.request("_cluster", "pause", {"deployment": True, "reason": "freeze"})
    untag(large, [0])
    assert sync(large)["message"] == "Checked nothing, since the deployment is paused: freeze"
    large.request("_cluster", "resume", {"deployment": True})
    assert sync(large)["message"] == f"Checked {ALL}; 0 differed"


def test_what_a_shard_has_no_time_for_goes_on_in_another_invocation(large, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_WEIGHT", 100)
    monkeypatch.setattr(compare, "_SMALLEST_SLICE", 1)
    monkeypatch.setattr(compare, "_LARGEST_SLICE", 4)
    monkeypatch.setattr(compare, "_LANES", 1)
    large.cloud.faults.hang("ec2", "DescribeSubnets", large.cloud.account, lambda: large.box.advance(70))
    assert sync(large)["message"] == f"Checked {ALL}; 0 differed"


def test_many_cloud_control_resources_are_sharded_though_the_table_is_small(site, monkeypatch):
    site.apply(*(load.manifest("LogsLogGroup", f"g{n}", logGroupName=f"g{n}") for n in range(3)))
    site.sweep()
    assert stored_round(site).number == 0
    monkeypatch.setattr(sweep, "MOST_CLOUD_CONTROL_READS", 2)
    assert (sync(site)["checked"], stored_round(site).number) == (3, 1)


def test_a_shards_records_are_freed_without_the_garbage_collector(large, monkeypatch):
    """A warm function checks one shard after another, and full collections are rare."""
    alive, begin = weakref.WeakSet(), shards.ShardRecords.__init__
    monkeypatch.setattr(
        shards.ShardRecords, "__init__", lambda it, *given: (alive.add(it), begin(it, *given))[1]
    )
    gc.disable()
    try:
        assert (sync(large)["checked"], len(alive)) == (ALL, 0)
    finally:
        gc.enable()


def test_the_clients_that_are_dropped_do_not_pile_up(monkeypatch):
    class Client:
        def __init__(self, *_, **__):
            self.meta, self.itself = Mock(), self
            alive.add(self)

    alive, reach = weakref.WeakSet(), accounts.Accounts(SimpleNamespace(create_client=Client))
    monkeypatch.setattr(accounts, "_KEPT_CLIENTS", 4)
    for number in range(9):
        reach.client((), "ec2", f"region-{number}", retries=True)
    assert len(alive) == 5
