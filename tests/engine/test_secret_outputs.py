"""A secret that AWS generates goes to the resources whose templates name it, and nowhere else."""

import json
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest
import yaml

from konverge.kinds.cloudcontrol.any_type import Verbatim
from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.manifests.parse import parse
from konverge.model.secret import DigestKey
from konverge.secrets import stand_ins
from konverge.secrets.stand_ins import stand_in
from tests.support.iam import allows
from tests.support.manifests import DISPOSABLE, manifest
from tests.support.permissions import _statements, ungranted
from tests.support.site import operations

FIRST, SECOND = "marker-one-7f3a", "marker-two-91c4"
CLIENT, TOPIC, PARAMETER = "AWS::Cognito::UserPoolClient", "AWS::SNS::Topic", "AWS::SSM::Parameter"
API_KEY = "AWS::AppSync::ApiKey"
SECRET = "${{ CognitoUserPoolClient/c.clientSecret }}"


@pytest.fixture
def generated(site):
    """What AWS reports as the client's secret."""
    current = {"ClientSecret": FIRST}
    site.cloud.control.rewrite(CLIENT, lambda model: model | current)
    return current


def client():
    return manifest("CognitoUserPoolClient", "c", userPoolId="us-east-1_abc", generateSecret=True)


def topic(text=SECRET, name="t", **more):
    return manifest("SNSTopic", name, annotations=DISPOSABLE, topicName=name, displayName=text, **more)


def parameter(value, name="p", **annotations):
    state = {"Name": f"/{name}", "Type": "String", "Value": value}
    annotations = DISPOSABLE | {f"konverge/{key}": text for key, text in annotations.items()}
    return manifest(
        "CloudControlResource", name, annotations=annotations, typeName=PARAMETER, desiredState=state
    )


def job():
    container = {
        "image": "app",
        "environment": {"SIGNER": SECRET, "MODE": "live"},
        "resourceRequirements": [{"type": "VCPU", "value": "1"}, {"type": "MEMORY", "value": "2048"}],
    }
    return manifest("BatchJobDefinition", "job", name="job", type="container", containerProperties=container)


def display_names(site):
    return sorted(model["DisplayName"] for model in site.cloud.control.models(TOPIC).values())


def leaks(site, marker="marker-", events=True):
    scan, settings = site.client("dynamodb").scan, site.box.settings
    places = {
        "state": scan(TableName=settings.state_table),
        "history": scan(TableName=settings.history_table),
        "status": site.report(),
        "events": list(site.box.events) if events else [],
    }
    return [name for name, data in places.items() if marker in json.dumps(data, default=str)]


@contextmanager
def storing_plain_text():
    with pytest.MonkeyPatch.context() as monkeypatch:
        for kind in (CloudControlKind, Verbatim):
            monkeypatch.setattr(kind, "secret_outputs", lambda *_: ())
        yield


def test_a_template_passes_it_on_and_a_new_value_is_one_update(site, generated):
    with site.calls() as calls:
        site.apply(client(), topic(f"a {SECRET}"), job())
    assert set(site.reasons().values()) == {"Synced"}
    assert display_names(site) == [f"a {FIRST}"]
    assert FIRST in json.dumps(site.client("batch").describe_job_definitions()["jobDefinitions"])
    assert site.status("CognitoUserPoolClient/c")["clientSecret"] == "(secret)"
    assert not ungranted(call for call in calls if call.service != "cloudcontrol")

    with site.calls() as calls:
        site.sweep()
    assert [name for name in operations(calls) if name.endswith("Resource")] == ["GetResource"] * 2

    generated["ClientSecret"] = SECOND
    with site.writes() as writes:
        site.sweep()
        site.sweep()
    assert (
        operations(writes).count("UpdateResource") == operations(writes).count("RegisterJobDefinition") == 1
    )
    assert display_names(site) == [f"a {SECOND}"]
    assert leaks(site) == []


def test_a_value_that_changed_unseen_is_read_by_its_owner_first(site, generated):
    site.apply(client())
    generated["ClientSecret"] = SECOND
    site.apply(client(), topic())
    assert display_names(site) == [SECOND]


def test_it_is_read_where_its_owner_is(site, generated):
    owner = client()
    owner["spec"]["providerRef"] = {"name": "far"}
    role = "arn:aws:iam::222222222222:role/konverge-default"
    site.apply(manifest("AWSProvider", "far", roleArn=role, region="eu-west-1"), owner, topic())
    assert site.cloud.control.models(CLIENT, "eu-west-1", "222222222222")
    assert display_names(site) == [FIRST]


def test_a_refusal_that_quotes_it_is_withheld(site, generated):
    site.cloud.control.fail_next(TOPIC, "CREATE", "InvalidRequest", message=f"{FIRST} is not valid")
    site.apply(client(), topic())
    assert any("withheld" in entry.message for entry in site.history("SNSTopic/t"))
    assert leaks(site) == []


def test_it_cannot_go_into_a_tag_or_a_name(site, generated):
    """Only the engine knows that this one is secret."""
    taken = "${{ CloudControlResource/p.properties.Value }}"
    named = manifest("SNSTopic", "n", topicName=taken)
    site.apply(client(), parameter(SECRET), topic("x", tags={"k": taken}), named)
    for label in ("SNSTopic/t", "SNSTopic/n"):
        assert "is secret, and so cannot be used in a name, a tag" in site.message(label)
    assert not site.cloud.control.models(TOPIC)


@pytest.mark.parametrize(
    ("document", "valid"),
    [
        (topic("x", tags={"k": SECRET}), False),
        (manifest("SNSTopic", "n", topicName=f"a-{SECRET}"), False),
        (topic("{{resolve:secretsmanager:" + SECRET + "}}"), False),
        (topic(tags={"k": "${{ CognitoUserPoolClient/c.clientId }}"}), True),
        (topic(tags={"k": "${{ KMSKey/k.keyId }} ${{ EC2KeyPair/k.keyPairId }}"}), True),
        (topic(tags={"k": "${{ SecretsManagerSecret/s.arn }} ${{ IAMRole/r.arn }}"}), True),
    ],
)
def test_validation_knows_where_it_cannot_go(document, valid):
    assert parse([("f", yaml.safe_dump(document).encode())]).valid is valid


def test_a_manifest_cannot_hold_a_stand_in():
    for text in (stand_in("0" * 16, "x", DigestKey()), "{{resolve:status:0000000000000000}}"):
        assert not parse([("f", yaml.safe_dump(topic(text)).encode())]).valid


def test_a_stand_in_that_aws_reports_does_not_reach_another_namespace(site, generated):
    site.apply(client() | {"metadata": {"name": "c", "namespace": "other"}}, key="manifests/other.yaml")
    copied = site.record("other/CognitoUserPoolClient/c").status.outputs["clientSecret"]
    generated["ClientSecret"] = copied
    site.apply(client(), topic())
    assert FIRST not in display_names(site)
    assert site.reason("SNSTopic/t") != "Synced"


def test_a_digest_that_the_stacks_id_would_reveal_is_keyed_again_with_no_write(site, generated):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(stand_ins, "has_outer_key", lambda _: True)
        site.apply(client(), topic(f"a {SECRET}"), job())
    outputs = site.store.namespace("default")
    (old,) = {it for each in outputs.values() for it in stand_ins.stand_ins_in(each.status.outputs).values()}
    name, settings = old.partition("#")[0][-16:], site.box.settings
    assert stand_ins.with_outer_key(old, DigestKey()) == stand_in(name, FIRST, DigestKey(settings.digest_key))

    with site.writes() as writes:
        site.sweep()
        site.sweep()
    assert (writes, set(site.reasons().values())) == ([], {"Synced"})
    (item,) = site.client("dynamodb").scan(TableName=settings.keys_table)["Items"]
    stored, key = repr(site.store.namespace("default")), item["material"]["S"]
    assert old not in stored
    assert stand_in(name, FIRST, DigestKey(settings.digest_key, lambda: key)) in stored
    assert leaks(site, key) == []


@pytest.mark.parametrize("caller", ["planner", "redplanner", "ingest", "reconcile", "sweep"])
def test_only_the_functions_that_read_resources_get_the_key(site, caller):
    settings = site.box.settings
    table = f"arn:aws:dynamodb:{settings.region}:{settings.account}:table/{settings.keys_table}"
    actions = ("GetItem", "BatchGetItem", "Query", "Scan", "PartiQLSelect", "UpdateItem", "PutItem")
    granted = [it for it in actions if allows(_statements("default", caller, None), f"dynamodb:{it}", table)]
    assert granted == (["UpdateItem"] if caller in ("reconcile", "sweep") else [])


@pytest.mark.parametrize("stored_earlier", [False, True])
def test_a_key_that_is_its_own_id_is_stored_nowhere(site, stored_earlier):
    def documents(**more):
        key = manifest("AppSyncApiKey", "k", apiId="abc", annotations=DISPOSABLE, **more)
        return key, topic("${{ AppSyncApiKey/k.apiKey }}")

    with ExitStack() as earlier:
        if stored_earlier:
            earlier.enter_context(storing_plain_text())
            earlier.enter_context(patch("konverge.kinds.cloudcontrol.kind.with_digests", str))
        site.apply(*documents())
    (model,) = site.cloud.control.models(API_KEY).values()
    with site.writes() as writes:
        site.sweep()
    assert (writes, display_names(site)) == ([], [model["ApiKeyId"]])
    assert leaks(site, model["ApiKeyId"], events=not stored_earlier) == []

    for operation in ("GetResource", "UpdateResource"):
        site.cloud.faults.refuse(
            "cloudcontrol", operation, "InvalidRequestException", 400, None, model["ApiKeyId"]
        )
        site.apply(*documents(description=operation))
        assert site.reason("AppSyncApiKey/k") == "Error"
        assert leaks(site, model["ApiKeyId"], events=not stored_earlier) == []
        site.cloud.faults.clear()
    site.apply(*documents(description="Edited"))
    assert [each["Description"] for each in site.cloud.control.models(API_KEY).values()] == ["Edited"]
    site.apply("")
    assert not site.cloud.control.models(API_KEY)
    assert leaks(site, model["ApiKeyId"], events=not stored_earlier) == []


def test_what_a_cloud_control_resource_ignores_is_hidden_and_can_still_be_read(site):
    user = topic("${{ CloudControlResource/p.properties.Value }}")
    site.apply(parameter("placeholder", ignore="desiredState.Value"), user)
    site.cloud.control.rewrite(PARAMETER, lambda model: model | {"Value": FIRST})
    site.sweep()
    assert site.status("CloudControlResource/p")["properties"]["Name"] == "/p"
    assert display_names(site) == [FIRST]
    assert leaks(site) == []


def test_a_secret_can_be_read_from_the_resource_that_took_it(site, generated):
    site.apply(client(), parameter(SECRET), topic("${{ CloudControlResource/p.properties.Value }}"))
    assert display_names(site) == [FIRST]
    assert leaks(site) == []


def test_a_read_only_property_that_repeats_it_is_hidden(site, generated):
    site.cloud.control.rewrite("AWS::ApiGateway::RestApi", lambda m: m | {"RootResourceId": m["Description"]})
    site.apply(client(), manifest("ApiGatewayRestApi", "a", name="a", description=SECRET))
    assert site.status("ApiGatewayRestApi/a")["rootResourceId"] == "(secret)"
    assert leaks(site) == []


def test_what_was_stored_in_plain_text_is_scrubbed_with_no_write(site, generated):
    chained = topic("${{ CloudControlResource/p.properties.Value }}", "chained")
    staying = [client(), parameter(SECRET), chained, job()]
    paused = topic(f"b {SECRET}", "paused")
    with storing_plain_text():
        site.apply(*staying, topic("x"), paused, topic("x", "gone"), topic(name="dropped"))
        site.apply(*staying, topic(), paused, topic(name="gone"), topic(name="dropped"))
        generated["ClientSecret"] = SECOND
        site.sweep()
        site.apply(*staying, topic(), paused, topic(name="dropped"))
        site.box.advance(600)
        site.sweep()
        assert site.record("SNSTopic/gone") is None
        paused["metadata"]["annotations"] = DISPOSABLE | {"konverge/paused": "true"}
        site.upload(*staying, topic(), paused)
        site.settle(10)
    assert (site.reason("SNSTopic/paused"), site.reason("SNSTopic/dropped")) == ("Paused", "PendingDeletion")
    assert leaks(site, events=False) == ["state", "history", "status"]

    with site.writes() as writes:
        site.box.sweep()
        site.settle(30)
        assert leaks(site, events=False) == []
        site.apply(*staying, topic(), topic(f"b {SECRET}", "paused"), topic(name="dropped"))
        site.sweep()
    assert operations(writes) == []
    assert set(site.reasons().values()) == {"Synced"}


def test_a_value_that_changed_before_it_was_scrubbed_is_still_passed_on(site, generated):
    with storing_plain_text():
        site.apply(client(), topic())
    generated["ClientSecret"] = SECOND
    with site.writes() as writes:
        site.sweep()
    assert (operations(writes), display_names(site)) == (["UpdateResource"], [SECOND])
    assert leaks(site, events=False) == []


def test_a_generated_secret_does_not_hide_the_id_beside_it(site):
    site.apply(manifest("CognitoUserPoolClient", "c", userPoolId="us-east-1_abc", generateSecret=True))
    [model] = site.cloud.control.models("AWS::Cognito::UserPoolClient").values()
    status = site.status("CognitoUserPoolClient/c")
    assert (status["clientId"], status["clientSecret"]) == (model["ClientId"], "(secret)")
