"""An outage loses no event, however long it lasts."""

import json
from contextlib import contextmanager

import pytest

from konverge import topology
from konverge.topology import SAVED_BATCHES
from tests.guardrails.test_enforcement import guardrail
from tests.support.manifests import vpc

TWO_HOURS = 7200
A_MONTH = 30 * 24 * 3600


def reasons(events):
    statuses = (event["detail"]["status"] for event in events if "status" in event["detail"])
    return {status["conditions"][0]["reason"] for status in statuses}


def accepted(site, by="ingest"):
    """Who publishes matters, since a sweep that mends a status object causes such an event too."""
    calls = (call for call in site.cloud.calls if (call.operation, call.caller) == ("PutEvents", by))
    entries = (it for call in calls if not call.error for it in call.params["Entries"])
    return [json.loads(it["Detail"])["source"] for it in entries if it["DetailType"] == "Source Accepted"]


def objects(site, prefix=SAVED_BATCHES):
    s3 = site.client("s3")
    keys = (it["Key"] for it in s3.list_objects_v2(Bucket=site.bucket, Prefix=prefix).get("Contents", ()))
    return {key: s3.get_object(Bucket=site.bucket, Key=key)["Body"].read().decode() for key in keys}


def refuse_events(site, times=None):
    site.cloud.faults.refuse("events", "PutEvents", "AccessDeniedException", times=times)


@pytest.fixture
def established(site):
    """The namespace has a resource, so an upload is not held, and gives one batch."""
    site.apply(vpc("first"), key="manifests/first.yaml")
    site.box.events.clear()


@pytest.fixture
def without_dispatch(site, established, monkeypatch):
    """Inside it, dispatch cannot run, and Lambda gives up on each batch."""

    @contextmanager
    def broken():
        with monkeypatch.context() as patch:
            patch.setattr(topology.DISPATCH.handler, lambda *_: 1 / 0)
            yield
            site.settle(TWO_HOURS)
        site.box.errors.clear()

    return broken


@pytest.fixture
def alarmed(site, monkeypatch, capsys):
    """Gives what the alarm has been told since it was last asked."""
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED")

    def told():
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return [count for line in lines for count in line.get("BatchesSaved", ())]

    return told


def test_events_that_the_bus_refuses_once_need_no_sweep_and_raise_no_alarm(site, alarmed):
    refuse_events(site, times=1)
    site.apply(vpc())
    assert reasons(site.box.events) == {"Provisioning", "Synced"}
    assert (len(accepted(site)), objects(site), alarmed()) == (1, {}, [])


def test_a_long_outage_of_the_bus_holds_nothing_up_and_its_events_arrive_later(site, alarmed):
    refuse_events(site)
    site.upload(vpc())
    site.settle(5)
    assert (site.report()["ready"], site.box.events) == (True, [])
    site.settle(TWO_HOURS)
    with site.calls() as calls:
        site.sweep()
    assert [call.operation for call in calls].count("PutEvents") == 1
    assert alarmed() == [len(objects(site))]

    site.box.advance(A_MONTH)
    site.cloud.faults.clear()
    site.sweep()
    assert reasons(site.box.events) == {"Provisioning", "Synced"}
    assert (len(accepted(site)), objects(site), site.box.dead_letters()) == (1, {}, [])


def test_a_batch_that_the_bucket_fails_has_sent_its_events(site):
    site.upload(guardrail("a", "true"))
    site.cloud.faults.refuse("s3", "PutObject", "AccessDenied", times=None)
    site.settle(TWO_HOURS)
    assert "state" in {letter.source for letter in site.box.dead_letters()}
    assert accepted(site, by="dispatch")
    site.box.errors.clear()


def test_events_outlast_an_outage_of_both_the_bus_and_the_queues(site, established):
    refuse_events(site)
    site.cloud.faults.refuse("sqs", "SendMessageBatch", "AccessDenied", times=None)
    site.upload(vpc())
    site.settle(TWO_HOURS)
    site.box.errors.clear()
    site.cloud.faults.clear()
    site.sweep()
    assert accepted(site)
    assert objects(site) == {}


def test_the_events_of_batches_that_dispatch_never_ran_on_are_published_once(site, without_dispatch, alarmed):
    names = [f"manifests/{number}.yaml" for number in range(7)]
    for number, name in enumerate(names):
        with without_dispatch():
            site.upload(vpc(f"n{number}"), key=name)
    assert site.box.events == []
    site.sweep()
    assert (accepted(site), objects(site), alarmed()) == (names, {}, [7])
    site.sweep()
    assert (accepted(site), alarmed()) == (names, [])


def test_a_crash_before_the_events_are_out_keeps_the_batch(site, without_dispatch):
    with without_dispatch():
        site.upload(vpc())
    site.box.crash("events", "PutEvents")
    site.sweep()
    assert (len(accepted(site)), objects(site), site.box.crashes) == (1, {}, [])


@pytest.mark.parametrize("body", ["{", "{}", '{"payload": "[]"}', '{"payload": "{\\"Records\\": [1]}"}'])
def test_a_batch_that_cannot_be_parsed_is_kept_and_told_of_and_holds_up_no_other(
    site, without_dispatch, alarmed, log, body
):
    bad = f"{SAVED_BATCHES}0"
    site.upload(body, key=bad)
    with without_dispatch():
        site.upload(vpc())
    site.sweep()
    site.sweep()
    assert (len(accepted(site)), objects(site), alarmed()) == (1, {bad: body}, [2, 1])
    assert any('"ERROR"' in line and bad in line for line in log)
    assert {letter.source for letter in site.box.dead_letters()} == {"state"}


def test_a_record_that_cannot_be_read_is_kept_alone(site, without_dispatch):
    with without_dispatch():
        site.upload(vpc())
    ((key, body),) = objects(site).items()
    odd = {"dynamodb": {"SequenceNumber": "1", "NewImage": {"type": {"S": "resource"}}}}
    records = [odd, *json.loads(json.loads(body)["payload"])["Records"]]
    site.upload(json.dumps({"payload": json.dumps({"Records": records})}), key=key)
    site.sweep()
    site.sweep()
    assert len(accepted(site)) == 1
    assert json.loads(json.loads(objects(site)[key])["payload"]) == {"Records": [odd]}
