"""An outage loses no event, however long it lasts."""

import json

from tests.support.manifests import vpc

TWO_HOURS = 7200


def reasons(events):
    statuses = (event["detail"]["status"] for event in events if "status" in event["detail"])
    return {status["conditions"][0]["reason"] for status in statuses}


def test_events_that_the_bus_refuses_hold_nothing_up_and_arrive_later(site):
    site.cloud.faults.refuse("events", "PutEvents", "AccessDeniedException", times=None)
    site.upload(vpc())
    site.settle(5)
    assert (site.report()["ready"], site.box.events) == (True, [])
    site.cloud.faults.clear()
    site.settle(TWO_HOURS)
    assert reasons(site.box.events) == {"Provisioning", "Synced"}
    assert "Source Accepted" in {event["detail-type"] for event in site.box.events}
    assert site.box.dead_letters() == []


def test_after_a_long_outage_they_are_whole_in_the_queue_that_can_be_sent_back(site):
    site.cloud.faults.refuse("events", "PutEvents", "AccessDeniedException", times=None)
    site.upload(vpc())
    site.settle(TWO_HOURS)
    letters = site.box.dead_letters()
    assert {letter.source for letter in letters} == {"sources"}
    assert reasons(json.loads(letter.body) for letter in letters) == {"Provisioning", "Synced"}


def test_a_batch_that_is_given_up_on_has_sent_its_events(site):
    site.apply(vpc("first"), key="manifests/first.yaml")
    site.box.events.clear()
    site.cloud.faults.refuse("sqs", "SendMessageBatch", "AccessDenied", times=None)
    site.upload(vpc())
    site.settle(TWO_HOURS)
    assert "state" in {letter.source for letter in site.box.dead_letters()}
    assert reasons(site.box.events) == {"Provisioning"}
    site.box.errors.clear()
