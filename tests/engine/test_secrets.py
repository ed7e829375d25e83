"""A secret's value goes to the resource that needs it, and nowhere else."""

import json

import pytest
import yaml

from konverge.kinds.registry import KINDS
from konverge.manifests.parse import parse
from konverge.model.data import digest
from konverge.model.secret import Sensitive, concealed
from konverge.secrets.masking import fitted
from tests.support.manifests import ABANDON, DISPOSABLE, manifest, role, trust, vpc
from tests.support.permissions import ungranted
from tests.support.site import operations

FIRST, SECOND = "marker-one-7f3a", "marker-two-91c4"
PASSWORD = "{{resolve:secretsmanager:db:SecretString:password}}"
FUNCTION, DATABASE = "AWS::Lambda::Function", "AWS::RDS::DBInstance"


@pytest.fixture
def secrets(site):
    client = site.client("secretsmanager")
    client.create_secret(Name="db", SecretString=json.dumps({"user": "admin", "password": FIRST}))
    return client


def rotate(secrets):
    secrets.put_secret_value(SecretId="db", SecretString=json.dumps({"user": "admin", "password": SECOND}))


def job(password=PASSWORD):
    container = {
        "image": "app",
        "environment": {"PASSWORD": password, "MODE": "live"},
        "command": ["run", f"--password={password}"],
        "resourceRequirements": [{"type": "VCPU", "value": "1"}, {"type": "MEMORY", "value": "2048"}],
    }
    return manifest("BatchJobDefinition", "job", name="job", type="container", containerProperties=container)


def function(password=PASSWORD, **more):
    state = {
        "FunctionName": "f",
        "Role": "arn:aws:iam::123456789012:role/r",
        "Code": {"ZipFile": "x"},
        "Environment": {"Variables": {"PASSWORD": password, "MODE": "live"}},
    }
    return manifest(
        "CloudControlResource", "f", annotations=DISPOSABLE, typeName=FUNCTION, desiredState=state | more
    )


def variables(site):
    return site.cloud.control.models(FUNCTION)["f"]["Environment"]["Variables"]


def newest_revision(site):
    found = site.client("batch").describe_job_definitions(jobDefinitionName="job", status="ACTIVE")[
        "jobDefinitions"
    ]
    return max(found, key=lambda each: each["revision"])


def description(site):
    return site.client("iam").get_role(RoleName="worker")["Role"]["Description"]


def test_a_marker_is_found_nowhere_through_create_drift_rotation_failure_and_delete(site, secrets, log):
    def stack(password=PASSWORD, **more):
        return job(password), function(password, **more), role(description=password)

    with site.calls() as calls:
        site.apply(*stack())
        assert (variables(site)["PASSWORD"], description(site)) == (FIRST, FIRST)
        assert newest_revision(site)["containerProperties"]["command"] == ["run", f"--password={FIRST}"]

        patch = [{"op": "add", "path": "/Environment/Variables/MODE", "value": "test"}]
        site.client("cloudcontrol").update_resource(
            TypeName=FUNCTION, Identifier="f", PatchDocument=json.dumps(patch)
        )
        site.box.advance(5)
        site.sweep()
        assert variables(site) == {"PASSWORD": FIRST, "MODE": "live"}

        rotate(secrets)
        site.cloud.faults.refuse(
            "iam", "UpdateRole", "ValidationError", 400, message=f"{FIRST} is not {SECOND}"
        )
        site.cloud.control.fail_next(FUNCTION, "UPDATE", "InvalidRequest", message=f"{FIRST} is not {SECOND}")
        site.box.sweep()
        site.settle(20)
        assert "ValidationError" in site.message("IAMRole/worker")
        assert "InvalidRequest" in site.message("CloudControlResource/f")
        site.settle()
        assert (variables(site)["PASSWORD"], description(site)) == (SECOND, SECOND)

        # The manifest stops using the secret, and AWS goes on echoing it.
        site.cloud.faults.swallow("iam", "UpdateRole")
        site.apply(*stack("plain", Description="edited"))
        assert site.reason("IAMRole/worker") == "Stalled"
        site.apply("")
    assert site.reasons() == {}
    assert not ungranted(calls)

    # All that konverge stores, sends or publishes passes through these calls.
    own = [
        call.params for call in calls if call.service in ("dynamodb", "s3", "sqs", "events", "stepfunctions")
    ]
    versions = site.client("s3").list_object_versions(Bucket=site.bucket, Prefix="status/")["Versions"]
    reports = [
        site.client("s3")
        .get_object(Bucket=site.bucket, Key=v["Key"], VersionId=v["VersionId"])["Body"]
        .read()
        for v in versions
    ]
    for where in (own, reports, site.box.events, log, site.box.executions):
        assert where
        assert "marker-" not in repr(where)
    assert "resolve:secretsmanager" in repr(own)


def test_a_rotation_is_one_update_and_the_sweep_never_reads_a_value(site, secrets):
    site.apply(job(), function())
    rotate(secrets)
    with site.calls() as calls, site.writes() as writes:
        site.sweep()
        site.sweep()
    assert sorted(operations(writes)) == ["RegisterJobDefinition", "UpdateResource"]
    assert {call.caller for call in calls if call.operation == "GetSecretValue"} == {"reconcile"}
    assert {"name": "PASSWORD", "value": SECOND} in newest_revision(site)["containerProperties"][
        "environment"
    ]
    assert site.condition("BatchJobDefinition/job", "Drifted")["reason"] == "NoDrift"


def test_a_rotation_does_not_replace_what_took_a_fixed_field_from_the_same_secret(site, secrets):
    user = PASSWORD.replace("password", "user")
    site.apply(
        manifest(
            "RDSDBInstance", "db", dbInstanceIdentifier="db", masterUsername=user, masterUserPassword=PASSWORD
        )
    )
    rotate(secrets)
    site.sweep()
    model = site.cloud.control.models(DATABASE)["db"]
    assert (site.reason("RDSDBInstance/db"), model["MasterUsername"], model["MasterUserPassword"]) == (
        "Synced",
        "admin",
        SECOND,
    )


def test_a_secure_parameter_is_followed_by_version_unless_it_is_pinned(site):
    ssm = site.client("ssm")
    ssm.put_parameter(Name="/app/key", Value=FIRST, Type="SecureString")
    site.apply(role(description="{{resolve:ssm-secure:/app/key}} {{resolve:ssm-secure:/app/key:1}}"))
    ssm.put_parameter(Name="/app/key", Value=SECOND, Type="SecureString", Overwrite=True)
    site.sweep()
    assert description(site) == f"{SECOND} {FIRST}"


def test_a_secret_is_read_with_the_resources_own_provider(site, secrets):
    far = "222222222222"
    site.client("secretsmanager", account=far).create_secret(Name="db", SecretString='{"password": "far"}')
    provider = manifest("AWSProvider", "p", default=True, roleArn=f"arn:aws:iam::{far}:role/konverge")
    site.apply(provider, role(description=PASSWORD))
    assert site.client("iam", account=far).get_role(RoleName="worker")["Role"]["Description"] == "far"


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (PASSWORD.replace("db", "none"), "ResourceNotFound"),
        (PASSWORD.replace("password", "pin"), "no JSON key pin"),
    ],
)
def test_a_missing_secret_or_key_is_an_error_and_nothing_is_made(site, secrets, reference, words):
    with site.writes() as writes:
        site.apply(role(description=reference))
    assert (writes, site.reason("IAMRole/worker")) == ([], "Error")
    assert words in site.message("IAMRole/worker")


def test_a_value_is_never_resolved_again(site, secrets):
    secrets.create_secret(Name="tricky", SecretString=PASSWORD)
    site.apply(function("{{resolve:secretsmanager:tricky}}"))
    assert variables(site)["PASSWORD"] == PASSWORD


def test_a_fault_of_our_own_does_not_quote_the_secret(site, secrets, log, monkeypatch):
    monkeypatch.setattr(
        type(KINDS["IAMRole"]), "create", lambda self, aws, target: int(target.fields["description"])
    )
    site.start(role(description=PASSWORD))
    assert "ValueError" in site.message("IAMRole/worker")
    assert FIRST not in repr([site.report(), log])


@pytest.mark.parametrize(
    "document",
    [
        role(roleName=PASSWORD),
        vpc(tags={"a": PASSWORD}),
        manifest("Subnet", "s", cidrBlock="10.0.0.0/24", vpcRef={"id": PASSWORD}),
        manifest("LogsLogGroup", "g", logGroupName=PASSWORD),
        manifest("BatchSchedulingPolicy", "p", name=PASSWORD),
        manifest("AWSProvider", "p", externalId=PASSWORD),
        function(FunctionName=PASSWORD),
        function(Environment={"Variables": {PASSWORD: "x"}}),
        role(description="{{resolve:ssm:plain}}"),
        role(description="{{resolve:secretsmanager:db"),
        role(description="{{resolve:secretsmanager:db#1}}"),
    ],
)
def test_a_secret_in_a_name_or_a_tag_or_a_malformed_one_is_refused(document):
    parsed = parse([("a.yaml", yaml.safe_dump(document).encode())])
    assert not parsed.valid
    assert "secret" in str(parsed.problems[-1])


def test_a_value_cannot_change_the_structure_of_json_that_it_goes_into(site, secrets):
    awkward = 'a", "admin": "yes\\'
    secrets.create_secret(Name="awkward", SecretString=awkward)
    site.apply(function('{"password": "{{resolve:secretsmanager:awkward}}"}'))
    assert json.loads(variables(site)["PASSWORD"]) == {"password": awkward}


def external_id(value):
    policy = json.loads(trust())
    policy["Statement"][0]["Condition"] = {"StringEquals": {"sts:ExternalId": value}}
    return json.dumps(policy)


def account(name, number, **spec):
    return manifest("AWSProvider", name, roleArn=f"arn:aws:iam::{number}:role/konverge", **spec)


def stored(site):
    own = ("dynamodb", "s3", "sqs", "events", "stepfunctions")
    return repr([call.params for call in site.cloud.calls if call.caller and call.service in own])


def writes_of_a_sweep(site):
    site.box.advance(120)
    with site.writes() as writes:
        site.sweep()
    assert set(site.reasons().values()) == {"Synced"}
    assert "marker-" not in stored(site)
    return operations(writes)


def test_an_observer_shows_only_read_only_properties_and_those_it_declares(site, secrets):
    state = function(Environment={"Variables": {"MODE": "any"}})["spec"]["desiredState"]
    annotations = {"konverge/observe": "f"}
    site.apply(function())
    site.apply(
        function(),
        manifest("CloudControlResource", "o", annotations=annotations, typeName=FUNCTION, desiredState=state),
    )
    shown = site.status("CloudControlResource/o")["properties"]
    assert shown["Environment"] == {"Variables": {"MODE": "live"}}
    assert shown["Arn"].startswith("arn:aws:lambda:")
    assert "marker-" not in stored(site)


@pytest.mark.parametrize("where", ["hook", "header"])
def test_what_a_service_remembers_is_not_derived_from_a_value(site, secrets, monkeypatch, where):
    hook = {
        "hookTargetArn": "arn:aws:lambda:us-east-1:123456789012:function:f",
        "roleArn": "${{ IAMRole/worker.arn }}",
        "lifecycleStages": ["PRE_SCALE_UP"],
        "hookDetails": {"token": PASSWORD},
    }
    alias = {"port": 80, "testTrafficRules": {"header": {"name": "x-test", "value": {"exact": PASSWORD}}}}
    connect = {"enabled": True, "namespace": "n", "services": [{"portName": "p", "clientAliases": [alias]}]}
    spec = {
        "hook": {"deploymentConfiguration": {"lifecycleHooks": [hook]}},
        "header": {"serviceConnectConfiguration": connect},
    }[where]
    container = {
        "name": "c",
        "image": "i",
        "memory": 128,
        "portMappings": [{"name": "p", "containerPort": 80}],
    }
    references = {"clusterRef": {"name": "c"}, "taskDefinitionRef": {"name": "t"}}
    site.client("servicediscovery").create_http_namespace(Name="n")
    site.box.advance(300)
    hashed = []
    monkeypatch.setattr(
        "konverge.kinds.ecs.base.digest", lambda value: hashed.append(concealed(value)) or digest(value)
    )
    site.apply(
        role(assumeRolePolicyDocument=trust("ecs.amazonaws.com")),
        manifest(
            "ECSTaskDefinition", "t", family="t", networkMode="bridge", containerDefinitions=[container]
        ),
        manifest("ECSCluster", "c", clusterName="c"),
        manifest("ECSService", "s", serviceName="s", desiredCount=0, **references, **spec),
    )
    assert writes_of_a_sweep(site) == []
    rotate(secrets)
    assert writes_of_a_sweep(site) == ["UpdateService"]
    assert "resolve:" in repr(hashed)
    assert "marker-" not in repr(hashed)


def test_a_digest_is_of_the_reference_and_not_of_the_value():
    assert digest({"a": [Sensitive.of(FIRST, PASSWORD)]}) == digest({"a": [PASSWORD]})


@pytest.mark.parametrize(
    "drifted", [trust("ec2.amazonaws.com"), external_id([FIRST, "another"])], ids=["principal", "second id"]
)
def test_drift_around_a_secret_in_a_policy_is_repaired_and_not_shown(site, secrets, drifted):
    site.apply(role(assumeRolePolicyDocument=external_id(PASSWORD)))
    assert writes_of_a_sweep(site) == []
    site.client("iam").update_assume_role_policy(RoleName="worker", PolicyDocument=drifted)
    assert writes_of_a_sweep(site) == ["UpdateAssumeRolePolicy"]


def test_drift_in_the_text_around_a_secret_is_repaired_and_not_shown(site, secrets):
    site.apply(role(description=f"user:{PASSWORD}@here"))
    site.client("iam").update_role(RoleName="worker", Description=f"user:{FIRST}@there")
    assert writes_of_a_sweep(site) == ["UpdateRole"]
    assert description(site) == f"user:{FIRST}@here"


def test_an_item_added_beside_a_secret_is_drift(site, secrets):
    topic, ours = "AWS::SNS::Topic", {"Protocol": "https", "Endpoint": f"https://x/{PASSWORD}"}
    state = {"TopicName": "t", "Subscription": [ours]}
    site.apply(manifest("CloudControlResource", "t", typeName=topic, desiredState=state))
    identifier = site.record("CloudControlResource/t").instance.identifier
    patch = [{"op": "add", "path": "/Subscription/-", "value": {"Protocol": "sms", "Endpoint": "1"}}]
    site.client("cloudcontrol").update_resource(
        TypeName=topic, Identifier=identifier, PatchDocument=json.dumps(patch)
    )
    assert writes_of_a_sweep(site) == ["UpdateResource"]
    assert len(site.cloud.control.models(topic)[identifier]["Subscription"]) == 1


@pytest.mark.parametrize(
    ("actual", "sent", "expected"),
    [
        ([FIRST, "run"], ["run", PASSWORD], [PASSWORD, "run"]),
        (
            [{"name": "b", "value": "x"}, {"name": "a", "value": FIRST, "filled": 1}],
            [{"name": "a", "value": PASSWORD}, {"name": "b", "value": "x"}],
            [{"name": "b", "value": "x"}, {"name": "a", "value": PASSWORD, "filled": 1}],
        ),
        ([{"name": "b", "value": "x"}], [{"name": "a", "value": PASSWORD}], [{"name": "b", "value": "x"}]),
        ({"id": FIRST}, json.dumps({"id": [PASSWORD]}), {"id": PASSWORD}),
        (5432, PASSWORD, PASSWORD),
    ],
    ids=["reordered", "filled in", "another item", "respelt", "number"],
)
def test_a_secret_is_found_in_whatever_form_aws_returns_its_surroundings(actual, sent, expected):
    assert fitted(actual, sent) == expected


def test_a_literal_in_a_policy_can_become_a_reference(site, secrets):
    site.apply(role(assumeRolePolicyDocument=external_id("old")))
    site.apply(role(assumeRolePolicyDocument=external_id(PASSWORD)))
    assert FIRST in repr(site.client("iam").get_role(RoleName="worker"))
    assert writes_of_a_sweep(site) == []


def test_a_policy_with_a_secret_is_not_sent_again_after_a_loss_of_state(site, secrets):
    site.apply(role(assumeRolePolicyDocument=external_id(PASSWORD)))
    site.lose_state()
    assert writes_of_a_sweep(site) == []


@pytest.mark.parametrize("by_arn", [False, True])
def test_a_global_kind_reads_a_secret_in_its_providers_region_or_its_arns(site, by_arn):
    far = "222222222222"
    arns = {
        region: site.client("secretsmanager", account=far, region=region).create_secret(
            Name="db", SecretString=region
        )["ARN"]
        for region in (site.cloud.region, "eu-west-1", "eu-west-2")
    }
    reference = "{{resolve:secretsmanager:" + (arns["eu-west-2"] if by_arn else "db") + "}}"
    site.apply(account("p", far, default=True, region="eu-west-1"), role(description=reference))
    made = site.client("iam", account=far).get_role(RoleName="worker")["Role"]
    assert made["Description"] == ("eu-west-2" if by_arn else "eu-west-1")


@pytest.mark.parametrize("path", ["Environment", "Environment.Variables.PASSWORD"])
def test_a_rotation_that_was_ignored_is_sent_once_it_no_longer_is(site, secrets, path):
    def ignoring(**more):
        document = function(**more)
        document["metadata"]["annotations"] = DISPOSABLE | {"konverge/ignore": f"desiredState.{path}"}
        return document

    edit = {"Description": "x", "Environment": {"Variables": {"PASSWORD": PASSWORD, "MODE": "test"}}}
    site.apply(ignoring())
    rotate(secrets)
    site.apply(ignoring(**edit))
    assert variables(site)["PASSWORD"] == FIRST
    site.apply(function(**edit))
    assert variables(site)["PASSWORD"] == SECOND


def test_a_move_needs_its_secret_only_in_the_new_account(site):
    numbers = {"a": "111111111111", "b": "222222222222"}
    for name, number in numbers.items():
        site.client("secretsmanager", account=number).create_secret(Name=name, SecretString=name)
    for name in numbers:
        moving = role(description="{{resolve:secretsmanager:" + name + "}}", providerRef={"name": name})
        site.apply(*(account(*each) for each in numbers.items()), moving)
    site.approve("IAMRole/worker")
    assert site.reason("IAMRole/worker") == "Synced"
    roles = [site.client("iam", account=number).list_roles()["Roles"] for number in numbers.values()]
    assert [[each["Description"] for each in found] for found in roles] == [[], ["b"]]


def test_a_resource_can_be_abandoned_after_its_secret_is_deleted(site, secrets):
    site.apply(role(description=PASSWORD, annotations=ABANDON))
    secrets.delete_secret(SecretId="db", ForceDeleteWithoutRecovery=True)
    site.apply("")
    assert (site.reasons(), description(site)) == ({}, FIRST)
