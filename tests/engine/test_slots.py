import heapq
import json
import math
import random
import time
from types import SimpleNamespace

import pytest

from konverge.model.manifest import Key
from konverge.model.source import Slots
from konverge.reconcile import job, slots
from tests.support.manifests import manifest, vpc

CAP = 3
REAL_CAP = slots.MAX_OPERATIONS


@pytest.fixture(autouse=True)
def low_cap(monkeypatch):
    monkeypatch.setattr(slots, "MAX_OPERATIONS", CAP)


def policies(count):
    return [manifest("BatchSchedulingPolicy", f"p{n}", name=f"p{n}") for n in range(count)]


def in_flight(site):
    running = {"OperationStatuses": ["PENDING", "IN_PROGRESS"]}
    listing = site.client("cloudcontrol").list_resource_requests(ResourceRequestStatusFilter=running)
    return len(listing["ResourceRequestStatusSummaries"])


def test_operations_in_flight_are_capped_and_all_get_their_turn(site):
    site.cloud.control.slow(20)
    seen = []
    site.upload(*policies(8))
    site.box.settle(on_step=lambda: seen.append(in_flight(site)))
    assert set(site.reasons().values()) == {"Synced"}
    site.remove()
    site.box.settle(1800, on_step=lambda: seen.append(in_flight(site)))

    assert max(seen) == CAP
    assert not site.reasons()


def test_operations_that_never_end_give_up_their_slots_and_are_not_started_again(site):
    site.cloud.control.slow(30 * 3600)
    site.start(*policies(CAP + 1))
    assert in_flight(site) == CAP
    assert "Waiting its turn" in site.message(f"BatchSchedulingPolicy/p{CAP}")

    site.box.advance(slots.OVERDUE_SECONDS + 1)
    site.box.drain()
    assert in_flight(site) == CAP + 1


@pytest.mark.parametrize(
    ("held", "is_repair", "taken"),
    [
        ({}, False, 20),
        ({}, True, 22),
        ({"mine": 20}, True, 2),
        ({"red": 20}, False, 3),
        ({"red": 20}, True, 5),
        ({"red": 22}, False, 1),
        ({"red": 13}, False, 10),
        ({"red": 12, "mine": 10}, False, 0),
        ({f"n{n}": 1 for n in range(23)}, False, 0),
        ({f"n{n}": 1 for n in range(23)}, True, 1),
        ({"red": 25}, True, 0),
    ],
)
def test_how_many_slots_a_namespace_can_take(monkeypatch, held, is_repair, taken):
    monkeypatch.setattr(slots, "MAX_OPERATIONS", REAL_CAP)
    holders = [Key.of(name, "LogGroup", f"old{n}") for name, count in held.items() for n in range(count)]
    for n in range(30):
        if slots.has_room(holders, key := Key.of("mine", "LogGroup", f"new{n}"), is_repair):
            holders.append(key)
    assert len(holders) - sum(held.values()) == taken
    assert all(slots.has_room(holders, holder, False) for holder in holders)


@pytest.mark.parametrize("namespace", ["red", "blue"])
@pytest.mark.parametrize("write", ["UpdateResource", "CreateResource"])
def test_a_repair_passes_slow_creates(site, monkeypatch, namespace, write):
    monkeypatch.setattr(slots, "MAX_OPERATIONS", 10)
    policy = manifest("BatchSchedulingPolicy", "a", name="a", fairsharePolicy={"shareDecaySeconds": 60})
    policy["metadata"]["namespace"] = namespace
    site.apply(policy)
    control, type_name = site.client("cloudcontrol"), "AWS::Batch::SchedulingPolicy"
    [identifier] = site.cloud.control.models(type_name)
    site.box.advance(3600)
    if write == "UpdateResource":
        patch = [{"op": "replace", "path": "/FairsharePolicy/ShareDecaySeconds", "value": 61}]
        control.update_resource(TypeName=type_name, Identifier=identifier, PatchDocument=json.dumps(patch))
    else:
        control.delete_resource(TypeName=type_name, Identifier=identifier)
    site.box.advance(5)

    site.cloud.control.slow(1800)
    bulk = policies(11)
    for each in bulk:
        each["metadata"]["namespace"] = "red"
    site.upload(*bulk, key="manifests/bulk.yaml")
    site.box.settle(5)
    assert in_flight(site) == 8

    before = len(site.cloud.calls)
    site.box.sweep()
    site.box.settle(120)
    assert [call.operation for call in list(site.cloud.calls)[before:]].count(write) == 1
    assert in_flight(site) == 9


def simulated(monkeypatch, count, seconds):
    """The tries and the time that it takes to start so many operations, in batches, with no sandbox."""
    now, tries, stored, rng = 0, 0, Slots(), random.Random(0)
    due, ends = [(0, Key.of("red", "LogGroup", str(n)), 0) for n in range(count)], {}

    def change_slots(_, change):
        nonlocal stored
        stored = change(stored) or stored

    store = SimpleNamespace(change_slots=change_slots, records=lambda keys: {key: key for key in keys})
    monkeypatch.setattr(slots, "_in_use", lambda key, *_: now < ends[key])
    monkeypatch.setattr(slots, "time", SimpleNamespace(time=lambda: now))
    monkeypatch.setattr(slots, "random", rng)
    monkeypatch.setattr(job, "random", rng)
    heapq.heapify(due)
    while due:
        now, gate = due[0][0], slots.OperationSlots(store)
        for _ in range(50):
            if due and due[0][0] <= now:
                (_, key, waits), tries = heapq.heappop(due), tries + 1
                if gate.admits("scope", key, is_repair=False):
                    ends[key] = now + seconds * rng.uniform(0.5, 1.5)
                else:
                    delay = max(job._POLLING.after(waits), gate.enqueue("scope", "red"))
                    heapq.heappush(due, (now + math.ceil(delay), key, waits + 1))
        gate.save_queues()
    return tries, now


@pytest.mark.parametrize("seconds", [5, 30])
def test_ten_times_the_operations_take_ten_times_the_tries_and_keep_the_slots_busy(monkeypatch, seconds):
    monkeypatch.setattr(slots, "MAX_OPERATIONS", REAL_CAP)
    (few, _), (many, took) = (simulated(monkeypatch, count, seconds) for count in (150, 1500))
    assert many <= 12 * few
    assert took <= 1.25 * 1500 * seconds / 20


def test_an_edit_and_another_namespace_pass_a_queue_of_creates(site):
    site.cloud.clock.freeze(time.time())
    edited = manifest("BatchSchedulingPolicy", "a", name="a", fairsharePolicy={"shareDecaySeconds": 60})
    site.apply(edited)
    site.apply(vpc(namespace="blue"), key="manifests/blue.yaml")
    site.cloud.control.slow(600)
    site.upload(*policies(CAP + 12), key="manifests/bulk.yaml")
    site.box.settle(120)

    def waits():
        records = site.store.snapshot().records.values()
        return {
            it.key.name: it.state.schedule.due - time.time() for it in records if "turn" in it.status.message
        }

    edited["spec"]["fairsharePolicy"]["shareDecaySeconds"] = 120
    site.start(edited, manifest("BatchSchedulingPolicy", "b", "blue", name="b"))
    due = waits()
    assert max(due["a"], due["b"]) <= 1
    assert max(due.values()) > job._POLLING.longest
