"""An unchanged credential, code or source that the schema requires is not sent again unasked."""

import pytest

from konverge_sandbox.strict.cloudcontrol import handlers
from konverge_sandbox.strict.cloudcontrol.requests import Failed
from tests.kinds.test_cloudcontrol import only
from tests.kinds.test_unknown_settings import TAGGING, applying
from tests.support import outsiders
from tests.support.manifests import DISPOSABLE, manifest

CONNECTION, STORE = "AWS::Events::Connection", "AWS::ElasticLoadBalancingV2::TrustStore"
C, T = "EventBridgeConnection/c", "ELBv2TrustStore/t"
KEY = "authParameters.apiKeyAuthParameters.apiKeyValue"


def connection(key="seed", description="ours", **more):
    login = {"apiKeyAuthParameters": {"apiKeyName": "k", "apiKeyValue": key}}
    spec = {"name": "c", "description": description, "authorizationType": "API_KEY", "authParameters": login}
    return manifest(*C.split("/"), **spec, **more)


def rotate(site, **more):
    login = {"ApiKeyAuthParameters": {"ApiKeyName": "k", "ApiKeyValue": "rotated"}}
    outsiders.update(site, CONNECTION, AuthParameters=login, **more)


def held(site):
    model = only(site, CONNECTION)
    return model["Description"], model["AuthParameters"]["ApiKeyAuthParameters"]["ApiKeyValue"]


def store(key="old.pem", **more):
    bundle = {"caCertificatesBundleS3Bucket": "b", "caCertificatesBundleS3Key": key}
    return manifest(*T.split("/"), name="t", **bundle, **more)


def bundle_and_tags(site):
    model = only(site, STORE)
    return model["CaCertificatesBundleS3Key"], {tag["Key"] for tag in model["Tags"] if ":" not in tag["Key"]}


@pytest.mark.parametrize(("ours", "theirs", "verb"), [("ours", "theirs", "repair"), ("new", "ours", "edit")])
def test_a_repair_or_an_edit_waits_for_approval_each_time(site, ours, theirs, verb):
    site.apply(connection())
    rotate(site, Description=theirs)
    assert applying(site, connection(description=ours)) == []
    assert (site.reason(C), held(site)) == ("ApprovalRequired", (theirs, "rotated"))
    for words in (f"The {verb}", KEY, "konverge approve", "secret reference", "disposable"):
        assert words in site.message(C)

    site.approve(C)
    assert (site.reason(C), held(site)) == ("Synced", (ours, "seed"))
    rotate(site, Description="again")
    site.sweep()
    assert (site.reason(C), held(site)) == ("ApprovalRequired", ("again", "rotated"))


def test_a_new_value_goes_unasked_and_takes_the_held_repair_with_it(site):
    site.apply(connection())
    rotate(site, Description="theirs")
    site.sweep()
    site.apply(connection("newer"))
    assert (site.reason(C), held(site)) == ("Synced", ("ours", "newer"))


def test_a_repair_that_is_split_from_a_refused_edit_does_not_carry_the_old_value(site, monkeypatch):
    def refuse(kind, patched):
        if "refused" in str(patched):
            raise Failed("InvalidRequest", "No")

    site.apply(connection())
    rotate(site, Description="theirs")
    monkeypatch.setattr(handlers, "check_update", refuse)
    site.apply(connection("refused"))
    assert (site.reason(C), held(site)) == ("Error", ("theirs", "rotated"))


@pytest.mark.parametrize(
    ("key", "annotations", "sent"),
    [("{{resolve:secretsmanager:s}}", {}, "now"), ("seed", DISPOSABLE, "seed")],
)
def test_a_secret_reference_and_a_disposable_resource_do_not_wait(site, key, annotations, sent):
    site.client("secretsmanager").create_secret(Name="s", SecretString="now")
    site.apply(connection(key, annotations=annotations))
    site.apply(connection(key, "new", annotations=annotations))
    assert (site.reason(C), held(site)) == ("Synced", ("new", sent))


def test_the_update_that_completes_a_create_does_not_wait(site):
    site.cloud.control.rewrite(
        CONNECTION, lambda model: {k: v for k, v in model.items() if k != "Description"}
    )
    assert applying(site, connection()) == ["CreateResource", "UpdateResource"]
    assert site.reason(C) == "Synced"


def test_tags_alone_go_through_the_tagging_api(site):
    site.apply(store(tags={"a": "1"}))
    outsiders.update(site, STORE, CaCertificatesBundleS3Bucket="b", CaCertificatesBundleS3Key="rotated.pem")
    assert applying(site, store(tags={"b": "1"})) == ["UntagResources", "TagResources"]
    assert (site.reason(T), bundle_and_tags(site)) == ("Synced", ("rotated.pem", {"b"}))


def test_adopting_sends_no_value_that_the_manifest_gives(site):
    bundle = {"CaCertificatesBundleS3Bucket": "b", "CaCertificatesBundleS3Key": "rotated.pem"}
    arn = outsiders.create(site, STORE, Name="t", **bundle)
    assert applying(site, store(annotations={"konverge/adopt": arn})) == ["TagResources"]
    assert (site.reason(T), bundle_and_tags(site)) == ("Synced", ("rotated.pem", set()))


def test_tags_that_the_tagging_api_refuses_wait_for_approval(site):
    site.apply(store(tags={"a": "1"}))
    site.cloud.faults.refuse(TAGGING, "UntagResources", "InvalidParameterException", times=None)
    assert applying(site, store()) == ["UntagResources"]
    assert site.reason(T) == "ApprovalRequired"
    site.approve(T)
    assert (site.reason(T), bundle_and_tags(site)) == ("Synced", ("old.pem", set()))


def function(key="1.zip", **spec):
    role = "arn:aws:iam::123456789012:role/x"
    return manifest("LambdaFunction", "f", role=role, code={"s3Bucket": "bucket", "s3Key": key}, **spec)


def secret(**spec):
    return manifest("SecretsManagerSecret", "s", secretString="seed", **spec)


def database(**spec):
    return manifest("RDSDBInstance", "d", engine="postgres", masterUserPassword="seedseed", **spec)


@pytest.mark.parametrize(
    ("make", "edit"),
    [
        (store, {"key": "new.pem"}),
        (function, {"key": "2.zip"}),
        (function, {"timeout": 9}),
        (function, {"tags": {"a": "1"}}),
        (secret, {"description": "new"}),
        (database, {"multiAZ": True}),
    ],
)
def test_other_edits_do_not_ask(site, make, edit):
    site.apply(make())
    assert applying(site, make(**edit)) == ["UpdateResource"]
    assert set(site.reasons().values()) == {"Synced"}
