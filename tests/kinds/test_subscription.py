"""SNS would answer a create with somebody else's subscription, which a removal would then delete."""

import json

import pytest

from tests.engine.test_unknown_outcomes import SUBSCRIPTION, TOPIC
from tests.support.manifests import manifest, trust

HOOK = "https://example.com/hook"
LABEL = "SNSSubscription/s"


def theirs(site, topic=TOPIC):
    state = {"TopicArn": topic, "Protocol": "https", "Endpoint": HOOK}
    site.client("cloudcontrol").create_resource(TypeName=SUBSCRIPTION, DesiredState=json.dumps(state))
    site.box.advance(10)
    return made(site)


def made(site):
    return list(site.cloud.control.models(SUBSCRIPTION))


def ours(annotations=None, topic=TOPIC, endpoint=HOOK, **more):
    spec = {"topicArn": topic, "protocol": "https", "endpoint": endpoint, **more}
    return manifest("SNSSubscription", "s", annotations=annotations, **spec)


@pytest.mark.parametrize("topic", [TOPIC, TOPIC.replace("123456789012", "222222222222")])
def test_an_existing_one_is_a_conflict_until_it_is_adopted(site, topic):
    [arn] = theirs(site, topic)
    site.apply(ours(topic=topic))
    assert (site.reason(LABEL), made(site)) == ("Conflict", [arn])
    assert "konverge/adopt" in site.message(LABEL)
    site.apply(ours({"konverge/adopt": arn}, topic))
    assert (site.reason(LABEL), made(site)) == ("Synced", [arn])


def test_removing_the_manifest_leaves_theirs(site):
    before = theirs(site)
    site.apply(ours())
    site.apply("")
    assert (site.reasons(), made(site)) == ({}, before)


def test_an_endpoint_from_a_secret_is_compared_too(site):
    before = theirs(site)
    site.client("secretsmanager").create_secret(Name="hook", SecretString=HOOK)
    site.apply(ours(endpoint="{{resolve:secretsmanager:hook}}"))
    assert (site.reason(LABEL), made(site)) == ("Conflict", before)


def test_so_is_a_cloud_control_resource(site):
    before = theirs(site)
    state = {"TopicArn": TOPIC, "Protocol": "https", "Endpoint": HOOK}
    site.apply(manifest("CloudControlResource", "s", typeName=SUBSCRIPTION, desiredState=state))
    assert (site.reason("CloudControlResource/s"), made(site)) == ("Conflict", before)


@pytest.mark.parametrize("adopts", [False, True])
def test_a_tenant_is_not_told_the_arn_of_another_namespaces(site, adopts):
    role = site.client("iam").create_role(RoleName="konverge-pay", AssumeRolePolicyDocument=trust())["Role"][
        "Arn"
    ]
    site.apply(
        ours(), manifest("AWSProvider", "p", region="us-east-1", roleArn=role, allowedNamespaces=["pay"])
    )
    [arn], tenants = made(site), f"pay/{LABEL}"
    annotations = {"konverge/adopt": arn} if adopts else None
    site.apply(ours(annotations, providerRef={"name": "p"}), key="namespaces/pay/s.yaml")
    assert "another namespace" in site.message(tenants).lower()
    assert (arn in json.dumps(site.status(tenants))) == adopts


def test_another_endpoint_is_created(site):
    theirs(site)
    site.apply(ours(endpoint=f"{HOOK}/2"))
    assert (site.reason(LABEL), len(made(site))) == ("Synced", 2)


def test_our_own_unanswered_create_is_no_conflict(site):
    site.box.crash("cloudcontrol", "CreateResource", "after")
    site.upload(ours())
    site.settle(3600)
    assert (site.box.crashes, site.reason(LABEL), len(made(site))) == ([], "Synced", 1)
