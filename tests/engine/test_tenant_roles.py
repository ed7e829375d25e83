"""A tenant that shares an account gets no role that lacks a permissions boundary."""

import json

import pytest
import yaml

from tests.engine.test_tenants import PROVIDERS, RED, SHARED, provider, refusal
from tests.support.manifests import manifest, role, trust

IAM = f"arn:aws:iam::{SHARED}"
BOUNDARY = f"{IAM}:policy/konverge/konverge-tenant-boundary"
EVERYTHING = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}
ADMINISTRATOR = {"arn": "arn:aws:iam::aws:policy/AdministratorAccess"}
PULLING = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
CONTAINERS = [{"name": "c", "image": "i", "memory": 128}]
OWN = {"name": "worker"}
INLINE = manifest("IAMRolePolicy", "p", roleRef=OWN, policyName="p", policyDocument=EVERYTHING)
ANYONE = json.dumps(
    {"Statement": [{"Effect": "Allow", "Principal": {"AWS": "*"}, "Action": "sts:AssumeRole"}]}
)


def boundary_of(site, name="worker", account=SHARED):
    found = site.client("iam", account=account).get_role(RoleName=name)["Role"]
    return found.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn")


def task(**spec):
    return manifest("ECSTaskDefinition", "t", family="t", containerDefinitions=CONTAINERS, **spec)


@pytest.fixture
def iam(site):
    """A shared account with an unbounded role, which has a policy and a profile."""
    site.apply(provider(), key=PROVIDERS)
    iam = site.client("iam", account=SHARED)
    iam.create_role(RoleName="admin", AssumeRolePolicyDocument=trust())
    iam.create_policy(PolicyName="admin", PolicyDocument=json.dumps(EVERYTHING))
    iam.attach_role_policy(RoleName="admin", PolicyArn=f"{IAM}:policy/admin")
    site.box.advance(120)
    return iam


def test_its_role_is_bounded_and_can_be_given_policies_and_passed(site, iam):
    attachment = manifest("IAMPolicyAttachment", "a", roleRef=OWN, policyRef={"arn": PULLING})
    site.apply(role(), attachment, task(taskRoleRef=OWN), key=RED)
    assert (site.report(RED)["ready"], boundary_of(site)) == (True, BOUNDARY)
    iam.delete_role_permissions_boundary(RoleName="worker")
    site.sweep()
    assert boundary_of(site) == BOUNDARY


def test_it_cannot_use_a_role_that_lacks_the_boundary(site, iam):
    arn = {"arn": f"{IAM}:role/admin"}
    attempts = [
        role("admin", annotations={"konverge/adopt": "admin"}),
        manifest("IAMPolicyAttachment", "a", roleRef=arn, policyRef=ADMINISTRATOR),
        manifest("IAMRolePolicy", "p", roleRef=arn, policyName="p", policyDocument=EVERYTHING),
        manifest("IAMInstanceProfile", "p", instanceProfileName="p", roleRef=arn),
        manifest(
            "IAMPolicy",
            "p",
            policyName="admin",
            policyDocument=EVERYTHING,
            annotations={"konverge/adopt": "admin"},
        ),
        task(taskRoleArn=arn["arn"]),
        manifest(
            "CloudControlResource", "c", typeName="AWS::Logs::LogGroup", desiredState={}, roleArn=arn["arn"]
        ),
    ]
    assert refusal(site, *attempts).count("lacks the") == len(attempts)


def test_observing_a_role_does_not_let_it_pass_that_role(site, iam):
    observed = manifest("IAMRole", "admin", annotations={"konverge/observe": "admin"})
    assert "lacks the" in refusal(site, observed, task(taskRoleRef={"name": "admin"}))


def test_it_cannot_get_around_the_boundary(site, iam, configure):
    configure(cloud_control_services="IAM")
    attempts = {
        "forces the permissions boundary": role(permissionsBoundary=ADMINISTRATOR["arn"]),
        "cannot ignore": role("ignoring", annotations={"konverge/ignore": "permissionsBoundary"}),
        "are konverge's own": role("trusted", path="/konverge/default/reconcile/"),
        "cannot declare AWS::IAM::Group": manifest("IAMGroup", "g", groupName="g"),
        "lacks the": manifest("IAMManagedPolicy", "m", roles=["admin"], policyDocument=EVERYTHING),
        "cannot use an IAM group": manifest("IAMUser", "u", userName="u", groups=["admins"]),
        "by a secret": task(taskRoleArn="{{resolve:secretsmanager:role}}"),
        "so a tenant cannot change it": manifest(
            "IAMPolicy",
            "b",
            policyName="b",
            policyDocument=EVERYTHING,
            annotations={"konverge/adopt": BOUNDARY},
        ),
    }
    site.client("secretsmanager", account=SHARED).create_secret(Name="role", SecretString=f"{IAM}:role/admin")
    said = refusal(site, *attempts.values())
    assert [words for words in attempts if words not in said] == []


def test_a_missing_boundary_is_explained(site, iam):
    iam.delete_policy(PolicyArn=BOUNDARY)
    assert f"{BOUNDARY}, which is missing" in refusal(site, role())


def test_the_stacks_boundary_serves_the_deployments_own_account(site):
    account = site.box.settings.account
    site.apply(
        provider(roleArn=f"arn:aws:iam::{account}:role/konverge", allowedNamespaces=["red"]), key=PROVIDERS
    )
    site.apply(role(), key=RED)
    assert boundary_of(site, account=account).endswith("/konverge-default-hub-us-east-1-tenant-boundary")


def trusted(iam):
    return json.dumps(iam.get_role(RoleName="worker")["Role"]["AssumeRolePolicyDocument"])


@pytest.fixture
def earlier(site):
    """A role that was made before its account was shared, as one of an earlier release was."""
    site.apply(provider(allowedNamespaces=["red"]), key=PROVIDERS)
    site.apply(role(), INLINE, task(taskRoleRef=OWN), key=RED)
    site.box.advance(5)
    site.apply(provider(), key=PROVIDERS)
    return site.client("iam", account=SHARED)


def test_an_earlier_role_keeps_working_through_repairs_and_harmless_edits(site, earlier):
    before = trusted(earlier)
    earlier.update_assume_role_policy(RoleName="worker", PolicyDocument=ANYONE)
    reading = {"Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}
    earlier.put_role_policy(
        RoleName="worker", PolicyName="p", PolicyDocument=json.dumps(EVERYTHING | reading)
    )
    site.sweep()
    site.apply(role(description="Edited", tags={"a": "b"}), INLINE, task(taskRoleRef=OWN, cpu="512"), key=RED)
    assert (site.report(RED)["ready"], boundary_of(site), trusted(earlier)) == (True, None, before)
    assert "s3:" not in str(earlier.get_role_policy(RoleName="worker", PolicyName="p")["PolicyDocument"])


@pytest.mark.parametrize("ignored_first", [False, True])
def test_an_earlier_role_is_widened_only_once_its_manifest_names_the_boundary(site, earlier, ignored_first):
    before = trusted(earlier)
    if ignored_first:
        ignore = {"konverge/ignore": "assumeRolePolicyDocument"}
        site.apply(role(assumeRolePolicyDocument=ANYONE, annotations=ignore), INLINE, key=RED)
    site.apply(role(assumeRolePolicyDocument=ANYONE), INLINE, key=RED)
    site.sweep()
    site.sweep()
    assert f"Set its permissionsBoundary to {BOUNDARY}" in site.message("red/IAMRole/worker")
    assert (boundary_of(site), trusted(earlier)) == (None, before)
    site.apply(role(assumeRolePolicyDocument=ANYONE, permissionsBoundary=BOUNDARY), INLINE, key=RED)
    assert boundary_of(site) == BOUNDARY
    assert trusted(earlier) != before
    site.apply(role(assumeRolePolicyDocument=ANYONE), INLINE, key=RED)
    assert (site.reason("red/IAMRole/worker"), boundary_of(site)) == ("Synced", BOUNDARY)


def test_an_earlier_role_is_not_written_after_a_loss_of_state(site, earlier):
    with site.writes() as writes:
        site.lose_state()
        site.sweep()
        site.sweep()
    assert (writes, site.reason("red/IAMRole/worker")) == ([], "Synced")
    assert site.reason("red/ECSTaskDefinition/t") == "Synced"


def test_the_replacement_of_an_earlier_role_is_bounded(site, earlier):
    site.apply(role(roleName="renamed", annotations={"konverge/replace": "allow"}), INLINE, key=RED)
    assert boundary_of(site, "renamed") == BOUNDARY


def test_the_boundary_is_put_back_while_a_reference_is_unresolved(site, iam):
    site.apply(role(), key=RED)
    site.apply(role(description="${{ IAMRole/absent.arn }}"), key=RED)
    iam.delete_role_permissions_boundary(RoleName="worker")
    site.sweep()
    assert (site.reason("red/IAMRole/worker"), boundary_of(site)) == ("ReferenceNotReady", BOUNDARY)


def test_it_cannot_reach_further_by_what_names_no_role_or_resource(site, iam):
    integration = {"x-amazon-apigateway-integration": {"credentials": f"{IAM}:role/admin"}}
    body = {"paths": {"/": {"get": integration}}}
    texts = json.dumps(body).replace("role/", "role\\/"), yaml.safe_dump(body)
    attempts = [
        *(
            manifest("ApiGatewayRestApi", f"a{n}", name="a", body=each)
            for n, each in enumerate((body, *texts))
        ),
        manifest("ApiGatewayRestApi", "s", name="s", bodyS3Location={"bucket": "mine", "key": "api.yaml"}),
        manifest(
            "LogsAccountPolicy",
            "l",
            policyName="l",
            policyType="SUBSCRIPTION_FILTER_POLICY",
            policyDocument="{}",
        ),
    ]
    said = refusal(site, *attempts)
    assert [said.count(words) for words in ("lacks the", "One in S3", "the whole account")] == [3, 1, 1]


def test_a_function_runs_as_its_own_role(site, iam):
    function = manifest(
        "LambdaFunction",
        "f",
        functionName="f",
        role="${{ IAMRole/worker.arn }}",
        code={"zipFile": "pass"},
        handler="index.handler",
        runtime="python3.13",
        environment={"variables": {"AUDITOR": f"{IAM}:role/admin"}},
    )
    invoker = {"action": "lambda:InvokeFunction", "principal": f"{IAM}:role/admin"}
    permission = manifest("LambdaPermission", "p", functionName="${{ LambdaFunction/f.arn }}", **invoker)
    site.apply(role(), function, permission, key=RED)
    assert site.report(RED)["ready"]

    # The environment has held this ARN all along, which does not make the role the function's.
    function["spec"]["role"] = f"{IAM}:role/admin"
    assert "lacks the" in refusal(site, role(), function, permission)


def test_an_earlier_job_definition_takes_an_edit_with_the_role_that_it_had(site):
    def job(image):
        needs = [{"type": "VCPU", "value": "1"}, {"type": "MEMORY", "value": "2048"}]
        container = {"image": image, "jobRoleArn": "${{ IAMRole/worker.arn }}", "resourceRequirements": needs}
        return manifest("BatchJobDefinition", "j", name="j", type="container", containerProperties=container)

    site.apply(provider(allowedNamespaces=["red"]), key=PROVIDERS)
    site.apply(role(), job("app:1"), key=RED)
    site.apply(provider(), key=PROVIDERS)
    site.apply(role(), job("app:2"), key=RED)
    assert (site.report(RED)["ready"], boundary_of(site)) == (True, None)


def test_it_cannot_adopt_what_already_runs_as_an_unbounded_role(site, iam):
    iam.create_instance_profile(InstanceProfileName="admin")
    iam.add_role_to_instance_profile(InstanceProfileName="admin", RoleName="admin")
    adopt = {"konverge/adopt": "admin", "konverge/ignore": "roleRef"}
    profile = manifest("IAMInstanceProfile", "p", instanceProfileName="admin", annotations=adopt)
    assert "lacks the" in refusal(site, profile)


def test_an_edit_is_checked_while_the_outcome_of_the_create_is_unknown(site, iam):
    site.cloud.faults.lose_response("ecs", "RegisterTaskDefinition")
    site.start(task(), key=RED)
    assert site.record("red/ECSTaskDefinition/t").instance.pending_create
    assert "lacks the" in refusal(site, task(taskRoleArn=f"{IAM}:role/admin"))
    site.apply(task(), key=RED)
    assert site.report(RED)["ready"]
