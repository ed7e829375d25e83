"""Where AWS has room for only one, someone else's is a conflict and is not overwritten."""

import json

import pytest

from konverge.kinds.cloudcontrol.catalog import type_names
from konverge.kinds.cloudcontrol.facts import all_rows
from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.cloudcontrol.schema import catalog_type
from konverge.kinds.cloudcontrol.slots import Slot
from konverge.model.enabled_types import is_enabled
from tests.support import outsiders
from tests.support.manifests import DISPOSABLE, manifest
from tests.support.permissions import ungranted
from tests.support.site import operations

ARN = "arn:aws:{}:us-east-1:123456789012:{}"
SECRET, FUNCTION = ARN.format("secretsmanager", "secret:s-AbCdEf"), ARN.format("lambda", "function:f")
DOCUMENT = {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "*"}]}
SCANNING, SCALING = "ECR::RegistryScanningConfiguration", "ApplicationAutoScaling::ScalingPolicy"
SETTINGS = {
    "ApiGateway::Account": {"CloudWatchRoleArn": "arn:aws:iam::123456789012:role/logs"},
    SCALING: {
        "PolicyName": "cpu",
        "PolicyType": "StepScaling",
        "ScalingTargetId": "service/c/web|ecs:service:DesiredCount|ecs",
    },
    "ECR::RegistryPolicy": {"PolicyText": DOCUMENT},
    SCANNING: {"ScanType": "ENHANCED", "Rules": []},
    "ECR::ReplicationConfiguration": {
        "ReplicationConfiguration": {
            "Rules": [{"Destinations": [{"Region": "eu-west-1", "RegistryId": "123456789012"}]}]
        }
    },
    "ECR::SigningConfiguration": {
        "Rules": [{"SigningProfileArn": ARN.format("signer", "/signing-profiles/ours")}]
    },
    "Lambda::Url": {"TargetFunctionArn": FUNCTION, "Qualifier": "live", "AuthType": "AWS_IAM"},
    "Logs::AccountPolicy": {
        "PolicyName": "p",
        "PolicyType": "DATA_PROTECTION_POLICY",
        "PolicyDocument": json.dumps(DOCUMENT),
    },
    "Logs::StorageTierPolicy": {"StorageTier": "INTELLIGENT_TIERING"},
    "RDS::DBProxyTargetGroup": {
        "DBProxyName": "proxy",
        "TargetGroupName": "default",
        "DBInstanceIdentifiers": ["db"],
    },
    "SecretsManager::ResourcePolicy": {"SecretId": SECRET, "ResourcePolicy": DOCUMENT},
    "SecretsManager::RotationSchedule": {"SecretId": SECRET, "RotationRules": {"AutomaticallyAfterDays": 30}},
    "SecretsManager::SecretTargetAttachment": {
        "SecretId": SECRET,
        "TargetId": "db",
        "TargetType": "AWS::RDS::DBInstance",
    },
}
IT, RIVAL, POLICY = "CloudControlResource/it", "CloudControlResource/rival", "ECR::RegistryPolicy"


def ours(type, name="it", annotations=DISPOSABLE, **changes):
    state = SETTINGS[type] | changes
    return manifest(
        "CloudControlResource", name, annotations=annotations, typeName=f"AWS::{type}", desiredState=state
    )


def theirs(site, type, **changes):
    return outsiders.create(site, f"AWS::{type}", **SETTINGS[type] | changes)


def test_every_such_type_that_is_enabled_by_default_has_a_case():
    types = (catalog_type(name, verbatim=True) for name in type_names() if is_enabled(name, ["default"]))
    unmarked = (it for it in types if Slot.of(it) and not CloudControlKind("It", it).traits.marked)
    assert {it.name.removeprefix("AWS::") for it in unmarked} == SETTINGS.keys()


def test_each_row_about_slots_names_a_real_property():
    rows = [row for row in all_rows() if row.fact in ("one per", "free if")]
    assert rows
    for row in rows:
        type = catalog_type(row.type, verbatim=True)
        assert Slot.of(type), row
        assert not row.path or row.path in type.root.members, row


@pytest.mark.parametrize("type", SETTINGS)
def test_someone_elses_is_a_conflict_until_it_is_adopted(site, type):
    identifier = theirs(site, type)
    with site.calls() as calls:
        site.apply(ours(type))
    assert site.reason(IT) == "Conflict"
    assert f"konverge/adopt: {identifier}" in site.message(IT)
    assert "CreateResource" not in operations(calls)
    assert not ungranted(calls)

    site.apply(ours(type, annotations={"konverge/adopt": identifier}))
    assert (site.reason(IT), site.status(IT)["identifier"]) == ("Synced", identifier)


@pytest.mark.parametrize("type", SETTINGS)
def test_a_free_slot_is_filled_by_one_manifest_and_recovered_after_a_loss_of_state(site, type):
    site.apply(ours(type), ours(type, "rival"))
    reasons = site.reasons()
    assert sorted(reasons.values()) == ["Conflict", "Synced"]
    [winner] = (label for label, reason in reasons.items() if reason == "Synced")
    site.apply(ours(type, winner.partition("/")[2]))
    with site.writes() as writes:
        site.lose_state()
        site.sweep()
    assert (site.reasons(), operations(writes)) == ({winner: "Synced"}, [])


@pytest.mark.parametrize(
    ("type", "changes"),
    [
        (SCANNING, {"ScanType": "BASIC"}),
        ("RDS::DBProxyTargetGroup", {"DBProxyName": "other"}),
        (SCALING, {"PolicyName": "cpu-high"}),
        (SCALING, {"ScalingTargetId": "service/c/other|ecs:service:DesiredCount|ecs"}),
        ("Lambda::Url", {"Qualifier": "beta"}),
        ("SecretsManager::ResourcePolicy", {"SecretId": "other"}),
    ],
)
def test_awss_default_and_another_slot_are_not_in_the_way(site, type, changes):
    theirs(site, type, **changes)
    site.apply(ours(type))
    assert site.reason(IT) == "Synced"


@pytest.mark.parametrize("adopts", [False, True])
def test_a_second_manifest_is_told_whose_it_is_however_aws_spells_the_slot(site, adopts):
    url = "Lambda::Url"
    site.cloud.control.rewrite(f"AWS::{url}", lambda model: model | {"TargetFunctionArn": "f"})
    site.apply(ours(url))
    annotations = {"konverge/adopt": site.status(IT)["identifier"]} if adopts else {}
    site.apply(ours(url, "rival", annotations), key="manifests/b.yaml")
    assert site.reasons() == {IT: "Synced", RIVAL: "Conflict"}
    assert IT in site.message(RIVAL)


def test_one_that_exists_is_claimed_by_its_identifier(site):
    site.apply(ours(POLICY))
    assert site.record(IT).state.claim.endswith(f"/{site.status(IT)['identifier']}")


@pytest.mark.parametrize("annotations", [{}, {"konverge/adopt": "123456789012"}])
def test_a_manifest_that_declares_awss_default_keeps_its_slot(site, annotations):
    site.apply(ours(SCANNING, ScanType="BASIC"))
    with site.writes() as writes:
        site.apply(ours(SCANNING, "rival", annotations), key="manifests/b.yaml")
    assert (site.reasons(), operations(writes)) == ({IT: "Synced", RIVAL: "Conflict"}, [])


def test_the_scaling_policies_of_other_targets_are_not_read(site):
    for service in ("api", "web-2"):
        theirs(site, SCALING, ScalingTargetId=f"service/c/{service}|ecs:service:DesiredCount|ecs")
    with site.calls() as calls:
        site.apply(ours(SCALING))
    [read] = {call.params["Identifier"] for call in calls if call.operation == "GetResource"}
    assert read == site.status(IT)["identifier"]
    assert read.endswith(":resource/ecs/service/c/web:policyName/cpu|ecs:service:DesiredCount")


def test_an_empty_slot_that_aws_answers_with_a_model_is_free(site):
    type = "SecretsManager::SecretTargetAttachment"
    theirs(site, type, TargetId="none")
    empty = {"Id": SECRET, "SecretId": SECRET}
    site.cloud.control.rewrite(f"AWS::{type}", lambda model: empty if model["TargetId"] == "none" else model)
    site.apply(ours(type))
    assert site.reason(IT) == "Synced"


@pytest.mark.parametrize(
    ("type", "model", "is_filled"),
    [
        ("ApiGateway::Account", {"Id": "a", "CloudWatchRoleArn": ""}, False),
        ("ECR::SigningConfiguration", {"Rules": []}, False),
        ("ECR::ReplicationConfiguration", {"ReplicationConfiguration": {"Rules": []}}, False),
        ("RDS::DBProxyTargetGroup", {"ConnectionPoolConfigurationInfo": {"MaxConnectionsPercent": 9}}, False),
        ("SSM::ServiceSetting", {"SettingValue": "false", "Status": "Default"}, False),
        ("SSM::ServiceSetting", {"SettingValue": "false", "Status": "Customized"}, True),
        ("IoT::EncryptionConfiguration", {"EncryptionType": "AWS_OWNED_KMS_KEY"}, False),
        ("IoT::EncryptionConfiguration", {"EncryptionType": "CUSTOMER_MANAGED_KMS_KEY"}, True),
        ("Route53Resolver::FirewallConfig", {"FirewallFailOpen": "DISABLED"}, False),
        ("Route53Resolver::FirewallConfig", {"FirewallFailOpen": "ENABLED"}, True),
        ("ApplicationSignals::Discovery", {"AccountId": "123456789012"}, True),
    ],
)
@pytest.mark.parametrize("verbatim", [False, True])
def test_which_reads_fill_a_slot(type, model, is_filled, verbatim):
    type = catalog_type(f"AWS::{type}", verbatim)
    assert Slot.of(type).is_filled_by(type.root.from_aws(model)) == is_filled


def test_a_secret_is_the_same_by_its_name(site):
    theirs(site, "SecretsManager::ResourcePolicy")
    site.apply(ours("SecretsManager::ResourcePolicy", SecretId="s"))
    assert site.reason(IT) == "Conflict"


def test_a_denied_look_does_not_mean_free(site):
    site.cloud.faults.refuse("cloudcontrol", "GetResource", "AccessDeniedException", 400, times=None)
    site.apply(ours(POLICY))
    assert (site.reason(IT), site.cloud.control.models(f"AWS::{POLICY}")) == ("Error", {})


def test_our_own_unanswered_create_is_no_conflict(site):
    site.cloud.faults.lose_response("cloudcontrol", "CreateResource")
    with site.writes() as writes:
        site.apply(ours(POLICY))
    assert site.reason(IT) == "Synced"
    assert len(writes) == 2
    assert len({call.params["ClientToken"] for call in writes}) == 1


def test_other_untaggable_types_are_created_with_no_look(site):
    with site.calls() as calls:
        site.apply(manifest("LogsQueryDefinition", "q", name="q", queryString="fields @message"))
    assert operations(call for call in calls if call.service == "cloudcontrol")[0] == "CreateResource"


@pytest.mark.parametrize("type", ["ApiGateway::Account", POLICY, "SecretsManager::RotationSchedule"])
def test_the_sandbox_overwrites_as_a_put_call_does(site, type):
    assert theirs(site, type) == theirs(site, type)
    assert len(site.cloud.control.models(f"AWS::{type}")) == 1


def test_a_rival_does_not_fill_a_slot_that_was_emptied_outside(site):
    url = "Lambda::Url"
    site.cloud.control.rewrite(f"AWS::{url}", lambda model: model | {"TargetFunctionArn": "f"})
    site.apply(ours(url, annotations={}))
    site.apply(ours(url, "rival", {}, AuthType="NONE"), key="manifests/b.yaml")
    gone = {"TypeName": f"AWS::{url}", "Identifier": site.status(IT)["identifier"]}
    site.client("cloudcontrol").delete_resource(**gone)
    site.box.advance(60)
    with site.writes() as writes:
        site.sweep()
        site.sweep()
    assert (writes, site.reasons()) == ([], {IT: "ApprovalRequired", RIVAL: "Conflict"})
    site.remove("manifests/b.yaml")
    site.approve(IT)
    assert site.reasons() == {IT: "Synced"}


def test_an_adopted_one_claims_the_slot_that_it_is_in(site):
    url = "Lambda::Url"
    theirs(site, url, Qualifier="beta")
    [identifier] = site.cloud.control.models(f"AWS::{url}")
    for qualifier in ("live", "beta"):
        site.apply(ours(url, annotations={"konverge/adopt": identifier}, Qualifier=qualifier))
    site.apply(ours(url, "rival", Qualifier="live"), key="manifests/b.yaml")
    assert site.reasons() == {IT: "Synced", RIVAL: "Synced"}
