"""What each function may do."""

import json
import re

import pytest

from konverge import topology
from konverge.kinds.cloudcontrol.catalog import schema_of
from konverge.kinds.registry import KINDS
from konverge.model.kind import Grant
from konverge.secrets import values as secrets
from tests.support.iam import listed

READS = {action for kind in KINDS.values() for action in kind.reads} | set(secrets.READS)
WRITES = [need for kind in KINDS.values() for need in kind.writes]
GRANTS = [need for need in WRITES if isinstance(need, Grant)]
PLAIN_WRITES = {need for need in WRITES if isinstance(need, str)}
READING = ("Describe", "Get", "List")
managers = pytest.mark.parametrize("function", ["reconcile", "sweep", "poll"])


def on_anything(template, function):
    return {action for action, resource in template.allowed(function) if resource == "*"}


def assumable(template, function):
    return {resource for action, resource in template.allowed(function) if action == "sts:AssumeRole"}


def test_no_role_has_an_aws_managed_policy_or_a_wildcard_beyond_reading(default, custom, spoke, strict):
    for template in (default, custom, spoke, strict):
        allowing = [statement for statement in template.all_statements() if statement["Effect"] == "Allow"]
        wild = {action for it in allowing for action in listed(it["Action"]) if "*" in action}
        assert all(action.partition(":")[2].startswith(READING) for action in wild)
        assert not any("ManagedPolicyArns" in role for role in template.of_type("IAM::Role").values())


@pytest.mark.parametrize("function", ["sweep", "poll"])
def test_a_reader_can_only_read_managed_resources_and_none_of_their_data(default, custom, alone, function):
    assert on_anything(alone, function) == READS
    for template in (default, custom):
        others = {
            it
            for it in on_anything(template, function)
            if not re.match(r"(?i).*:(Batch|Admin)?(Describe|Get|List|Search)", it)
        }
        assert others == {"kms:Decrypt"}
        assert not template.may(function, "kms:Decrypt", "theirs")
        for action in ("secretsmanager:GetSecretValue", "s3:GetObject", "dynamodb:GetItem"):
            assert not template.may(function, action, "theirs")
    assert {"cloudformation:GetResource", "sqs:GetQueueAttributes"} <= on_anything(default, function)
    assert alone.effects(function, "ssm:GetParameters", "theirs") == set()
    assert default.effects(function, "ssm:GetParameters", "theirs") == {"Allow"}


def test_without_cloud_control_the_reconciler_has_what_the_kinds_declare_and_no_more(alone):
    conditional = {action for grant in GRANTS for action in grant.actions}
    assert on_anything(alone, "reconcile") == READS | PLAIN_WRITES | conditional | {
        *secrets.REVEALS,
        "kms:Decrypt",
    }


def test_the_reconciler_has_the_handlers_permissions_of_the_chosen_services_only(default, custom):
    for type_name in (
        "AWS::SQS::Queue",
        "AWS::Batch::QuotaShare",
        "AWS::ServiceDiscovery::PrivateDnsNamespace",
    ):
        for handler in map(schema_of(type_name)["handlers"].get, ("create", "read", "update", "delete")):
            for action in (*handler["permissions"], "cloudformation:CreateResource"):
                assert default.effects("reconcile", action, "theirs") == {"Allow"}
    assert default.effects("reconcile", "eks:CreateCluster", "theirs") == set()
    assert custom.effects("reconcile", "lambda:CreateFunction", "theirs") == {"Allow"}
    assert custom.effects("reconcile", "ecr:CreateRepository", "theirs") == set()


def test_no_service_lets_the_reconciler_assume_any_role(custom):
    assert (
        "sts:AssumeRole" in schema_of("AWS::EC2::VPCPeeringConnection")["handlers"]["create"]["permissions"]
    )
    assert custom.effects("reconcile", "sts:AssumeRole", "arn:aws:iam::111122223333:role/admin") == set()


def test_a_conditional_grant_keeps_its_condition(alone):
    assert GRANTS
    statements = [it for it in alone.statements("reconcile") if it["Resource"] == "*"]
    for grant in GRANTS:
        for action in grant.actions:
            conditions = [it.get("Condition") for it in statements if action in listed(it["Action"])]
            assert grant.condition in json.loads(
                json.dumps(conditions).replace(', "ec2.amazonaws.com.cn"', "")
            )
            assert None not in conditions


@pytest.mark.parametrize("function", ["ingest", "dispatch"])
def test_the_other_functions_cannot_touch_managed_resources(default, function):
    assert on_anything(default, function) == {"dynamodb:ListStreams"}
    assert assumable(default, function) == set()


def test_no_function_can_write_a_manifest(default):
    for function in topology.FUNCTIONS:
        for action, resource in default.allowed(function.name):
            if resource.startswith(("<Bucket.Arn>/manifests", "<Bucket.Arn>/namespaces", "<InboxTable.Arn>")):
                assert action.partition(":")[2].startswith(("Get", "Scan"))


@pytest.mark.parametrize("prefix", topology.NOTIFICATIONS)
def test_lambdas_need_for_the_whole_bucket_lets_dispatch_write_no_input(default, prefix):
    assert default.forbids("dispatch", "s3:PutObject", f"<Bucket.Arn>/{prefix}red/a.yaml")
    assert not default.forbids("dispatch", "s3:PutObject", "<Bucket.Arn>/*")


def test_only_ingest_reads_and_deletes_a_saved_batch(default):
    batch = f"<Bucket.Arn>/{topology.SAVED_BATCHES}a"
    for action in ("s3:GetObject", "s3:DeleteObject"):
        assert [it.name for it in topology.FUNCTIONS if default.may(it.name, action, batch)] == ["ingest"]


def test_access_reaches_only_the_part_that_it_names(default):
    objects = {pair for pair in default.allowed("dispatch") if pair[0].startswith("s3:")}
    assert objects == {
        ("s3:ListBucket", "<Bucket.Arn>"),
        *((f"s3:{verb}Object", "<Bucket.Arn>/status/*") for verb in ("Get", "Put", "Delete")),
        ("s3:PutObject", "<Bucket.Arn>/aws/lambda/*"),
        ("s3:PutObject", "<Bucket.Arn>/*"),
    }
    assert {
        "Effect": "Allow",
        "Action": "events:PutEvents",
        "Resource": "arn:<AWS::Partition>:events:<AWS::Region>:<AWS::AccountId>:event-bus/default",
        "Condition": {"ForAllValues:StringEquals": {"events:source": "konverge"}},
    } in default.statements("dispatch")


@managers
def test_providers_reach_only_the_chosen_roles(default, custom, alone, function):
    assert assumable(default, function) == {"arn:*:iam::*:role/konverge*"}
    chosen = {"arn:aws:iam::111122223333:role/spoke", "arn:aws:iam::*:role/teams/*"}
    assert assumable(custom, function) == chosen
    assert assumable(alone, function) == set()


@managers
def test_no_grant_reaches_the_deployments_own_parts(default, function):
    here = "arn:<AWS::Partition>:{}:<AWS::Region>:<AWS::AccountId>:{}".format
    attempts = {
        "S3::Bucket": [("s3:PutBucketPolicy", "<{}.Arn>"), ("s3:GetObject", "<{}.Arn>/manifests/a.yaml")],
        "DynamoDB::Table": [
            ("dynamodb:DeleteTable", "<{}.Arn>"),
            ("dynamodb:GetRecords", "<{}.Arn>/stream/1"),
        ],
        "SQS::Queue": [("sqs:SetQueueAttributes", "<{}.Arn>")],
        "Logs::LogGroup": [("logs:PutSubscriptionFilter", here("logs", "log-group:<{}>"))],
        "Lambda::Function": [("lambda:InvokeFunction", "<{}.Arn>"), ("lambda:InvokeFunction", "<{}.Arn>:1")],
        "Lambda::EventSourceMapping": [
            ("lambda:UpdateEventSourceMapping", here("lambda", "event-source-mapping:<{}>"))
        ],
        "SSM::Parameter": [("ssm:PutParameter", here("ssm", "parameter<{}>"))],
        "Scheduler::Schedule": [("scheduler:DeleteSchedule", here("scheduler", "schedule/default/<{}>"))],
        "StepFunctions::StateMachine": [("states:UpdateStateMachine", "<{}.Arn>")],
    }
    for kind, tries in attempts.items():
        for name in default.of_type(kind):
            for action, resource in tries:
                assert "Deny" in default.effects(function, action, resource.format(name)), (action, name)
    assert default.effects(function, "s3:PutObject", "<Bucket.Arn>/manifests/a.yaml") != {"Allow"}
    for name in default.attached(function).keys() - {guard := f"{function.title()}Guard"}:
        assert guard in default.depends_on(name)


@managers
def test_the_guard_leaves_a_function_all_that_it_was_given(default, function):
    given = {pair for pair in default.allowed(function) if pair[1] != "*"}
    assert given
    for action, resource in given:
        # The template reaches these two by name in one place, and by reference in the other.
        resource = re.sub(
            r"<(\w+Logs)\.Arn>",
            r"arn:<AWS::Partition>:logs:<AWS::Region>:<AWS::AccountId>:log-group:<\1>:*",
            resource,
        )
        resource = re.sub(r".*:stateMachine:.*", "<Machine.Arn>", resource)
        assert not default.forbids(function, action, resource), (action, resource)


def test_every_policy_fits_in_its_role(default, custom, everything):
    for template in (default, custom, everything):
        # CloudFormation's limits, for a template that comes from S3.
        assert template.path.stat().st_size < 1_000_000
        assert len(template.resources) <= 500
        for name, policy in template.of_type("IAM::ManagedPolicy").items():
            assert longest(policy) <= 6_144, name
        for function in topology.FUNCTIONS:
            assert len(template.attached(function.name)) <= 10
            assert sum(map(longest, template.inline(function.name))) <= 10_240


def longest(policy):
    """Its length, with room for each reference to become a long ARN or name."""
    text = json.dumps(policy["PolicyDocument"], separators=(",", ":"))
    return len(re.sub(r"<\w+\.\w*Arn>", "x" * 160, re.sub(r"<\w+>", "x" * 100, text)))
