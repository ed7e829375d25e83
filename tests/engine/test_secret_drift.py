"""A secret's readable value is compared by a keyed digest, once AWS has returned it as sent."""

import json

import pytest

from konverge.model.data import digest
from konverge.secrets.values import references_in
from tests.engine.test_secrets import (
    FIRST,
    FUNCTION,
    PASSWORD,
    SECOND,
    description,
    external_id,
    function,
    rotate,
    secrets,
    stored,
    variables,
    writes_of_a_sweep,
)
from tests.support.manifests import manifest, role
from tests.support.permissions import ungranted
from tests.support.site import operations

__all__ = ["secrets"]

THEIRS = "marker-theirs-55d0"
ROLE, REPORT = "IAMRole/worker", {"konverge/drift": "report"}


def describe_as(site, text=THEIRS):
    site.client("iam").update_role(RoleName="worker", Description=text)


def patch(site, path, value):
    document = json.dumps([{"op": "add", "path": path, "value": value}])
    site.client("cloudcontrol").update_resource(TypeName=FUNCTION, Identifier="f", PatchDocument=document)
    site.box.advance(5)


def begin_rotation(secrets):
    pending = json.dumps({"password": SECOND})
    secrets.put_secret_value(SecretId="db", SecretString=pending, VersionStages=["AWSPENDING"])


def drift(site, label=ROLE):
    return site.condition(label, "Drifted")["reason"]


def fetches(calls):
    return [call.caller for call in calls if call.operation == "GetSecretValue"]


def is_quiet(site):
    site.box.advance(120)
    with site.calls() as calls:
        site.sweep()
    return "reconcile" not in {call.caller for call in calls}


def edit_secrecy(site, change, label=ROLE):
    dynamodb, table = site.client("dynamodb"), site.box.settings.state_table
    address = {"pk": {"S": "default#resources"}, "sk": {"S": site.key(label)}}
    item = dynamodb.get_item(TableName=table, Key=address)["Item"]
    state = json.loads(item["state"]["S"])
    for each in state["state"]["instance"]["applied"]["secrecy"]:
        change(each)
    text = json.dumps(state, separators=(",", ":"))
    dynamodb.put_item(TableName=table, Item=item | {"state": {"S": text}})


def as_before_the_upgrade(site):
    edit_secrecy(site, lambda each: each.pop("checks", None))


def test_a_changed_value_is_repaired_and_never_shown(site, secrets, log):
    with site.calls() as calls:
        site.apply(role(description=PASSWORD))
        describe_as(site)
        assert writes_of_a_sweep(site) == ["UpdateRole"]
    assert (description(site), drift(site), is_quiet(site)) == (FIRST, "Repaired", True)
    assert "description" in site.condition(ROLE, "Drifted")["message"]
    assert (set(fetches(calls)), ungranted(calls)) == ({"reconcile"}, ungranted([]))
    everything = repr([stored(site), log, site.history(ROLE)])
    assert not [it for it in ("marker-", digest(FIRST), digest(THEIRS)) if it in everything]


@pytest.mark.parametrize("text", [PASSWORD, f"postgres://app:{PASSWORD}@db/app", f'{{"a": "{PASSWORD}"}}'])
def test_a_variable_is_repaired(site, secrets, text):
    site.apply(function(text))
    patch(site, "/Environment/Variables/PASSWORD", text.replace(PASSWORD, THEIRS))
    assert writes_of_a_sweep(site) == ["UpdateResource"]
    assert variables(site)["PASSWORD"] == text.replace(PASSWORD, FIRST)


def test_a_value_in_a_policy_is_repaired(site, secrets):
    site.apply(role(assumeRolePolicyDocument=external_id(PASSWORD)))
    site.client("iam").update_assume_role_policy(RoleName="worker", PolicyDocument=external_id(THEIRS))
    assert writes_of_a_sweep(site) == ["UpdateAssumeRolePolicy"]


def test_a_plain_parameter_is_repaired(site, secrets):
    site.apply(manifest("SSMParameter", "p", name="/p", type="String", value=PASSWORD))
    ssm = site.client("ssm")
    ssm.put_parameter(Name="/p", Value=THEIRS, Overwrite=True)
    assert len(writes_of_a_sweep(site)) == 1
    assert ssm.get_parameter(Name="/p")["Parameter"]["Value"] == FIRST


def test_one_of_two_uses_in_a_task_definition_is_repaired(site, secrets):
    def containers(second):
        environment = [{"name": "A", "value": FIRST}, {"name": "B", "value": second}]
        return [{"name": "c", "image": "i", "memory": 128, "environment": environment}]

    written = [containers(FIRST)[0] | {"environment": {"A": PASSWORD, "B": PASSWORD}}]
    site.apply(
        manifest("ECSTaskDefinition", "t", family="t", networkMode="bridge", containerDefinitions=written)
    )
    ecs = site.client("ecs")
    tags = ecs.describe_task_definition(taskDefinition="t", include=["TAGS"])["tags"]
    ecs.register_task_definition(
        family="t", networkMode="bridge", containerDefinitions=containers(THEIRS), tags=tags
    )
    assert writes_of_a_sweep(site) == ["RegisterTaskDefinition"]
    assert THEIRS not in repr(ecs.describe_task_definition(taskDefinition="t"))


def test_a_secret_taken_by_template_is_repaired(site):
    pool = manifest("CognitoUserPool", "pool", userPoolName="pool")
    client = manifest(
        "CognitoUserPoolClient",
        "web",
        userPoolId="${{ CognitoUserPool/pool.userPoolId }}",
        generateSecret=True,
    )
    site.apply(pool, client, role(description="${{ CognitoUserPoolClient/web.clientSecret }}"))
    value = description(site)
    describe_as(site)
    assert writes_of_a_sweep(site) == ["UpdateRole"]
    assert (description(site), value in stored(site), is_quiet(site)) == (value, False, True)


def test_a_rotation_is_one_update_and_the_new_value_is_compared(site, secrets):
    site.apply(role(description=PASSWORD))
    rotate(secrets)
    assert (writes_of_a_sweep(site), drift(site)) == (["UpdateRole"], "NoDrift")
    describe_as(site, FIRST)
    assert (writes_of_a_sweep(site), description(site)) == (["UpdateRole"], SECOND)


def test_a_read_that_lags_behind_a_rotation_is_no_drift(site, secrets):
    site.apply(role(description=PASSWORD))
    rotate(secrets)
    site.cloud.faults.swallow("iam", "UpdateRole", times=1)
    assert (writes_of_a_sweep(site), description(site)) == (["UpdateRole"], FIRST)
    describe_as(site, SECOND)
    assert (writes_of_a_sweep(site), drift(site)) == ([], "NoDrift")
    describe_as(site)
    assert writes_of_a_sweep(site) == ["UpdateRole"]


@pytest.mark.parametrize("respell", [str.upper, lambda _: "****"], ids=["normalised", "masked"])
def test_what_aws_never_returns_as_sent_is_not_compared(site, secrets, respell):
    site.cloud.control.rewrite(FUNCTION, lambda it: it | {"Description": respell(it["Description"])})
    site.apply(function(Description=PASSWORD))
    assert (writes_of_a_sweep(site), is_quiet(site)) == ([], True)
    (status,) = (each["status"] for each in site.report()["resources"])
    assert "The secret in spec.Description could not be verified" in status["conditions"][0]["message"]
    patch(site, "/Environment/Variables/PASSWORD", THEIRS)
    assert (writes_of_a_sweep(site), is_quiet(site)) == (["UpdateResource"], True)


def test_a_list_that_aws_reorders_is_no_drift(site, secrets):
    topic = "AWS::SNS::Topic"
    ours = [{"Protocol": "https", "Endpoint": it} for it in (PASSWORD, PASSWORD.replace("password", "user"))]
    state = {"TopicName": "t", "Subscription": ours}
    site.apply(manifest("CloudControlResource", "t", typeName=topic, desiredState=state))
    (model,) = site.cloud.control.models(topic).values()
    document = json.dumps([{"op": "add", "path": "/Subscription", "value": model["Subscription"][::-1]}])
    identifier = site.record("CloudControlResource/t").instance.identifier
    site.client("cloudcontrol").update_resource(TypeName=topic, Identifier=identifier, PatchDocument=document)
    assert (writes_of_a_sweep(site), is_quiet(site)) == ([], True)


def test_a_write_only_value_is_fetched_only_to_be_sent(site, secrets):
    with site.calls() as calls:
        site.apply(manifest("RDSDBInstance", "db", dbInstanceIdentifier="db", masterUserPassword=PASSWORD))
    assert (len(fetches(calls)), is_quiet(site)) == (1, True)


def new_key(site):
    def of_another_key(each):
        for check in each.get("checks", {}).values():
            check["digest"] = "0" * len(check["digest"])

    edit_secrecy(site, of_another_key)


@pytest.mark.parametrize("event", [as_before_the_upgrade, new_key, lambda site: site.lose_state()])
def test_without_a_digest_it_is_verified_once_with_no_write(site, secrets, event):
    site.apply(role(description=PASSWORD))
    with site.calls() as calls:
        event(site)
        assert writes_of_a_sweep(site) == []
    assert (fetches(calls), is_quiet(site)) == (["reconcile"], True)
    describe_as(site)
    assert writes_of_a_sweep(site) == ["UpdateRole"]


@pytest.mark.parametrize(("held", "updates"), [(FIRST, 0), (THEIRS, 1)])
def test_an_adoption_sends_the_secret_only_if_aws_has_another_value(site, secrets, held, updates):
    document = role(description=PASSWORD, annotations={"konverge/adopt": "worker"})
    policy = document["spec"]["assumeRolePolicyDocument"]
    site.client("iam").create_role(RoleName="worker", AssumeRolePolicyDocument=policy, Description=held)
    with site.writes() as writes:
        site.apply(document)
    assert (operations(writes).count("UpdateRole"), description(site)) == (updates, FIRST)
    describe_as(site)
    assert writes_of_a_sweep(site) == ["UpdateRole"]


def test_a_secret_that_cannot_be_fetched_is_tried_again_in_an_hour(site, secrets):
    site.apply(role(description=PASSWORD))
    as_before_the_upgrade(site)
    site.cloud.faults.refuse("secretsmanager", "GetSecretValue", "AccessDeniedException", 400, times=1)
    assert (writes_of_a_sweep(site), is_quiet(site)) == ([], True)
    site.box.advance(3600)
    assert writes_of_a_sweep(site) == []
    describe_as(site)
    assert writes_of_a_sweep(site) == ["UpdateRole"]


def test_a_parameter_that_is_made_again_with_the_same_version_does_not_stall(site):
    ssm = site.client("ssm")
    ssm.put_parameter(Name="/key", Value=FIRST, Type="SecureString")
    site.apply(role(description="{{resolve:ssm-secure:/key}}"))
    ssm.delete_parameter(Name="/key")
    ssm.put_parameter(Name="/key", Value=SECOND, Type="SecureString")
    describe_as(site)
    assert (writes_of_a_sweep(site), description(site), is_quiet(site)) == (["UpdateRole"], SECOND, True)


def test_drift_that_is_only_reported_survives_an_edit(site, secrets):
    site.apply(role(description=PASSWORD, annotations=REPORT))
    describe_as(site)
    assert (writes_of_a_sweep(site), drift(site), is_quiet(site)) == ([], "Drifted", True)
    site.apply(role(description=PASSWORD, annotations=REPORT, maxSessionDuration=7200))
    assert (description(site), drift(site), "marker-" in stored(site)) == (THEIRS, "Drifted", False)
    site.apply(role(description=PASSWORD, maxSessionDuration=7200))
    assert description(site) == FIRST


def annotated(document, annotations):
    return document | {"metadata": document["metadata"] | {"annotations": annotations}}


def test_a_reported_variable_survives_a_patch_of_another_field(site, secrets):
    site.apply(annotated(function(), REPORT))
    patch(site, "/Environment/Variables/PASSWORD", THEIRS)
    site.apply(annotated(function(Description="edited"), REPORT))
    assert (variables(site)["PASSWORD"], drift(site, "CloudControlResource/f")) == (THEIRS, "Drifted")


@pytest.mark.parametrize("value", [FIRST, SECOND], ids=["same", "rotated"])
def test_an_ignored_value_is_left_alone_by_an_edit_beside_it(site, secrets, value):
    ignoring = {"konverge/ignore": "desiredState.Environment.Variables.PASSWORD"}
    edited = function(Environment={"Variables": {"PASSWORD": PASSWORD, "MODE": "test"}})
    site.apply(annotated(function(), ignoring))
    patch(site, "/Environment/Variables/PASSWORD", THEIRS)
    if value == SECOND:
        rotate(secrets)
    assert (writes_of_a_sweep(site), is_quiet(site)) == ([], True)
    site.apply(annotated(edited, ignoring))
    assert variables(site) == {"PASSWORD": THEIRS, "MODE": "test"}
    site.apply(edited)
    assert (variables(site)["PASSWORD"], "marker-" in stored(site)) == (value, False)


@pytest.mark.parametrize(
    "edit",
    [
        {"description": "${{ IAMRole/nope.arn }}"},
        {"description": "plain", "path": "/replaced/"},
        {
            "description": PASSWORD,
            "permissionsBoundary": "${{ IAMPolicy/nope.arn }}",
            "assumeRolePolicyDocument": external_id("{{resolve:secretsmanager:notyet}}"),
        },
    ],
)
def test_an_earlier_value_is_not_put_back_over_a_rotated_one_while_an_edit_waits(site, secrets, edit):
    site.apply(role(description=PASSWORD))
    site.apply(role(**edit))
    rotate(secrets)
    describe_as(site, SECOND)
    site.sweep()
    assert (description(site), drift(site), is_quiet(site)) == (SECOND, "Drifted", True)


def test_it_is_repaired_while_an_edit_waits_if_the_secret_is_unchanged(site, secrets):
    site.apply(role(description=PASSWORD))
    site.apply(role(description=PASSWORD, permissionsBoundary="${{ IAMPolicy/nope.arn }}"))
    describe_as(site)
    site.sweep()
    assert description(site) == FIRST


def test_the_next_value_is_left_alone_during_a_rotation(site, secrets):
    site.apply(role(description=PASSWORD))
    begin_rotation(secrets)
    describe_as(site, SECOND)
    assert (writes_of_a_sweep(site), is_quiet(site)) == ([], True)
    assert drift(site) == "Drifted"


def test_a_secret_that_cannot_be_fetched_is_said_not_to_be_compared(site, secrets):
    site.apply(role(description=PASSWORD))
    as_before_the_upgrade(site)
    site.cloud.faults.refuse("secretsmanager", "GetSecretValue", "AccessDeniedException", 400, times=None)
    site.sweep()
    assert "spec.description could not be verified" in site.message(ROLE)


@pytest.mark.parametrize("write", ["repair", "edit"])
def test_a_write_beside_it_carries_the_next_value_during_a_rotation(site, secrets, write):
    site.apply(function())
    mode = variables(site)["MODE"]
    begin_rotation(secrets)
    patch(site, "/Environment/Variables/PASSWORD", SECOND)
    if write == "repair":
        patch(site, "/Environment/Variables/MODE", "theirs")
        site.sweep()
    else:
        site.apply(function(Environment={"Variables": {"PASSWORD": PASSWORD, "MODE": (mode := "edited")}}))
    assert (variables(site), "marker-" in stored(site)) == ({"PASSWORD": SECOND, "MODE": mode}, False)


def test_a_repair_beside_it_carries_the_rotated_value_while_an_edit_waits(site, secrets):
    site.apply(function())
    before = variables(site)
    site.apply(function("${{ IAMRole/nope.arn }}"))
    rotate(secrets)
    patch(site, "/Environment/Variables", {"PASSWORD": SECOND, "MODE": "theirs"})
    site.sweep()
    assert variables(site) == before | {"PASSWORD": SECOND}


def test_another_secret_is_repaired_during_a_rotation(site, secrets):
    secrets.create_secret(Name="api", SecretString="marker-api-1234")
    site.apply(function(Description="{{resolve:secretsmanager:api}}"))
    begin_rotation(secrets)
    patch(site, "/Description", THEIRS)
    site.sweep()
    assert site.cloud.control.models(FUNCTION)["f"]["Description"] == "marker-api-1234"


def test_an_edit_of_the_policy_around_it_is_sent_during_a_rotation(site, secrets):
    site.apply(role(assumeRolePolicyDocument=external_id(PASSWORD)))
    begin_rotation(secrets)
    site.client("iam").update_assume_role_policy(RoleName="worker", PolicyDocument=external_id(SECOND))
    site.apply(role(assumeRolePolicyDocument=external_id(PASSWORD).replace("Allow", "Deny")))
    policy = repr(site.client("iam").get_role(RoleName="worker"))
    assert ("Deny" in policy, SECOND in policy, "marker-" in stored(site)) == (True, True, False)
    assert (site.reason(ROLE), drift(site), is_quiet(site)) == ("Synced", "Drifted", True)


def test_an_edit_of_the_list_around_it_is_sent_during_a_rotation(site, secrets):
    def definition(image):
        container = {"name": "c", "image": image, "memory": 128, "environment": {"A": PASSWORD}}
        return manifest(
            "ECSTaskDefinition", "t", family="t", networkMode="bridge", containerDefinitions=[container]
        )

    site.apply(definition("old"))
    begin_rotation(secrets)
    ecs = site.client("ecs")
    found = ecs.describe_task_definition(taskDefinition="t", include=["TAGS"])
    (container,) = found["taskDefinition"]["containerDefinitions"]
    container["environment"] = rotated = [{"name": "A", "value": SECOND}]
    ecs.register_task_definition(
        family="t", networkMode="bridge", tags=found["tags"], containerDefinitions=[container]
    )
    site.apply(definition("new"))
    (container,) = ecs.describe_task_definition(taskDefinition="t")["taskDefinition"]["containerDefinitions"]
    assert (container["image"], container["environment"], "marker-" in stored(site)) == (
        "new",
        rotated,
        False,
    )


@pytest.mark.parametrize("why", ["ignored", "rotating"])
def test_a_reference_that_an_outsider_typed_stays_text_when_it_is_carried(site, secrets, why):
    version = secrets.create_secret(Name="api", SecretString="marker-api-1234")["VersionId"]
    typed = f"{{{{resolve:secretsmanager:api:SecretString:::{version}}}}}"
    ignoring = {"konverge/ignore": "desiredState.Environment.Variables.PASSWORD"} if why == "ignored" else {}
    site.apply(annotated(function(), ignoring))
    if why == "rotating":
        begin_rotation(secrets)
    patch(site, "/Environment/Variables/PASSWORD", typed)
    site.apply(annotated(function(Environment={"Variables": {"PASSWORD": PASSWORD, "MODE": "b"}}), ignoring))
    assert variables(site) == {"PASSWORD": typed, "MODE": "b"}


def test_nor_can_an_outsider_have_the_manifests_own_secret_copied(site, secrets):
    def ignoring(description):
        return annotated(
            function(Description=description), {"konverge/ignore": "desiredState.Environment.Variables.MODE"}
        )

    site.apply(ignoring("a"))
    (pinned,) = references_in(site.record("CloudControlResource/f").instance.applied.fields)
    patch(site, "/Environment/Variables/MODE", pinned)
    site.apply(ignoring("b"))
    assert variables(site) == {"PASSWORD": FIRST, "MODE": pinned}
    assert "Take that text out in AWS" in site.message("CloudControlResource/f")


def test_a_changed_value_does_not_spread_to_another_use_of_the_secret(site, secrets):
    site.apply(function(Description=PASSWORD))
    begin_rotation(secrets)
    patch(site, "/Description", THEIRS)
    assert (writes_of_a_sweep(site), variables(site)["PASSWORD"]) == ([], FIRST)


def test_a_list_in_which_only_one_use_has_been_rotated_is_left_alone(site, secrets):
    container = {"name": "c", "image": "i", "memory": 128, "environment": {"A": PASSWORD, "B": PASSWORD}}
    spec = {"family": "t", "networkMode": "bridge"}
    site.apply(manifest("ECSTaskDefinition", "t", containerDefinitions=[container], **spec))
    begin_rotation(secrets)
    ecs = site.client("ecs")
    container["environment"] = [{"name": "A", "value": SECOND}, {"name": "B", "value": FIRST}]
    tags = ecs.describe_task_definition(taskDefinition="t", include=["TAGS"])["tags"]
    ecs.register_task_definition(tags=tags, containerDefinitions=[container], **spec)
    assert (writes_of_a_sweep(site), drift(site, "ECSTaskDefinition/t")) == ([], "Drifted")
