"""A manifest is Ready only once the parts that derive from it are, and is usable before that."""

import json

import pytest

from konverge.drift import shards
from konverge.lifecycle.decisions import MATCHES
from konverge.lifecycle.status.conditions import status_of
from konverge.model.derived import derived_from
from konverge.store import pages
from tests.dialects.test_konfig import QUEUE, QUEUE_POLICY, allowing, only, queue
from tests.support import crossplane
from tests.support.manifests import manifest

JOBS, PART = "SQSQueue/jobs", "SQSQueueInlinePolicy/jobs"
REFUSED = f"See the status of its part {PART} (Error)"
USER = queue("user", redrivePolicy={"deadLetterQueueRef": {"name": "jobs"}, "maxReceiveCount": 3})
INLINE = [{"name": "Read@All", "policy": json.dumps(allowing("*"))}]
SECRET = {"writeConnectionSecretToRef": {"name": "out", "namespace": "apps"}}


def refuse(site, operation):
    for _ in range(30):
        site.cloud.control.fail_next(QUEUE_POLICY, operation, "InvalidRequest")


def ready(site, label=JOBS):
    return tuple(site.condition(label)[name] for name in ("status", "reason", "message"))


def told(site, name, since=0):
    """What each event said of the queue's readiness."""
    details = (event["detail"] for event in site.box.events[since:])
    return [
        each["status"]["conditions"][0]["status"]
        for each in details
        if each.get("kind") == "SQSQueue" and each["metadata"]["name"] == name
    ]


def test_a_refused_policy_shows_on_its_queue_until_it_is_accepted(site):
    site.cloud.control.fail_next(QUEUE_POLICY, "CREATE", "InvalidRequest")
    site.upload(queue(policy=allowing("*")), USER)
    site.settle(40)
    assert ready(site) == ("False", "PartNotReady", REFUSED)
    assert "True" not in told(site, "jobs")
    assert site.reason("SQSQueue/user") == "Synced"
    before = site.condition(JOBS)["lastTransitionTime"]
    site.settle()
    assert ready(site) == ("True", "Synced", MATCHES)
    assert site.condition(JOBS)["lastTransitionTime"] > before
    assert site.report()["ready"]


def test_a_refused_edit_disturbs_no_user_and_does_not_flap(site, stuck):
    site.apply(queue(policy=allowing("old")), USER)
    refuse(site, "UPDATE")
    seen = len(site.box.events)
    site.apply(queue(policy=allowing("new")), USER)
    site.settle(7200)
    assert ready(site) == ("False", "PartNotReady", REFUSED)
    assert (set(told(site, "jobs", seen)), told(site, "user", seen)) == ({"False"}, [])
    assert stuck() == [1]


def test_its_own_edits_go_ahead_meanwhile(site):
    refuse(site, "CREATE")
    site.apply(queue(policy=allowing("*")))
    site.apply(queue(policy=allowing("*"), delaySeconds=7))
    assert (only(site, QUEUE)["DelaySeconds"], site.message(JOBS)) == (7, REFUSED)


def test_a_policy_that_waits_for_a_reference_shows_too(site):
    site.apply(queue(policy=allowing("${{ SNSTopic/news.topicArn }}")))
    assert ready(site) == ("False", "PartNotReady", f"See the status of its part {PART}")
    site.apply(manifest("SNSTopic", "news"), key="manifests/topic.yaml")
    assert site.reason(JOBS) == "Synced"


def test_a_dropped_policy_that_aws_keeps_shows_until_it_has_gone(site):
    site.apply(queue(policy=allowing("*")))
    site.cloud.control.fail_next(QUEUE_POLICY, "DELETE", "InvalidRequest")
    seen = len(site.box.events)
    site.apply(queue())
    assert told(site, "jobs", seen)[-3:] == ["True", "False", "True"]
    assert (site.reasons(), site.record(JOBS).status.derived.keys) == ({JOBS: "Synced"}, [])


@pytest.mark.parametrize("sharded", [False, True])
def test_the_sweep_makes_up_for_a_lost_event_and_is_then_quiet(site, monkeypatch, sharded):
    if sharded:
        monkeypatch.setattr(pages, "PAGE_ITEMS", 3)
        monkeypatch.setattr(shards, "SHARD_WEIGHT", 2)
    monkeypatch.setattr("konverge.dispatch.waking._holders", lambda *_: ())
    site.apply(queue(policy=allowing("*")))
    assert site.reason(JOBS) == "PartNotReady"
    site.sweep()
    assert site.reason(JOBS) == "Synced"
    site.apply(queue(policy=allowing("${{ SNSTopic/absent.topicArn }}")))
    with site.calls() as calls:
        site.sweep()
    assert (site.reason(JOBS), {call.caller for call in calls}) == ("PartNotReady", {"sweep"})


def message_of(site, kind, name):
    (record,) = (
        it for key, it in site.store.snapshot().records.items() if (key.kind, key.name) == (kind, name)
    )
    return status_of(record)["conditions"][0]["message"]


def test_a_refused_inline_policy_shows_on_its_role(site):
    site.cloud.faults.refuse("iam", "PutRolePolicy", "MalformedPolicyDocument", 400, times=None)
    site.apply(crossplane.role(parameters={"inlinePolicy": INLINE}))
    assert "its part IAMRolePolicy/worker.read-all-" in message_of(site, "Role", "worker")


def test_a_secret_that_another_manifest_holds_is_a_conflict_for_the_second(site):
    site.apply(crossplane.role("first", **SECRET))
    site.apply(crossplane.role("second", **SECRET), key="manifests/second.yaml")
    assert message_of(site, "Role", "first") == MATCHES
    assert message_of(site, "Role", "second").endswith("SecretsManagerSecret/apps.out (Conflict)")


@pytest.mark.parametrize(
    "document",
    [
        queue(),
        queue(policy=""),
        queue(policy=allowing("*")),
        queue(annotations={"konverge/observe": "url"}, policy=allowing("*")),
        manifest("SNSTopic", "t", policy=json.dumps(allowing("*"))),
        crossplane.role(parameters={"inlinePolicy": INLINE}, **SECRET),
        crossplane.role(parameters={"inlinePolicy": []}, publishConnectionDetailsTo={"name": "a.b"}),
        crossplane.role(initProvider={"inlinePolicy": INLINE}),
        crossplane.role(parameters={"inlinePolicy": INLINE}, annotations={"konverge/observe": "r"}, **SECRET),
        crossplane.role(
            parameters={"inlinePolicy": INLINE},
            annotations={"crossplane.io/external-name": "r"},
            managementPolicies=["Observe"],
        ),
        crossplane.managed("InstanceProfile.iam", "p", {"role": "worker"}),
    ],
)
def test_the_engine_names_the_parts_that_the_reader_makes(document):
    parsed = crossplane.parsed(document)
    assert parsed.valid, parsed.problems
    holder, *rest = (each.manifest for each in parsed.documents)
    assert derived_from(holder) == [each.key for each in rest if not each.policy.observe]


@pytest.mark.parametrize("skip", range(6))
def test_an_edit_is_not_ready_before_its_part_is_declared(site, skip):
    site.apply(queue(policy=allowing("old")))
    refuse(site, "UPDATE")
    site.box.crash("dynamodb", "UpdateItem", "before", skip)
    site.upload(queue(policy=allowing("new")))
    site.settle(30)
    shown = site.condition(JOBS)
    assert (shown["status"], shown["observedGeneration"]) != ("True", 2)
