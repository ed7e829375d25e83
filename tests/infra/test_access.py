"""What the construct's grants let people do."""

import re

import pytest

from konverge.topology import SAVED_BATCHES
from konverge_infra.access import Arns, statements
from tests.support.iam import allows

ARNS = Arns("bucket", "state", "inbox", "history", "parameter")
ROLES = {"admin", "tenant", "pipeline", "reader"}
WRITERS = ROLES - {"reader"}


def who(people, action, resource, context=None):
    return {role for role in ROLES if people.may(role, action, resource, context)}


@pytest.mark.parametrize(
    ("key", "readers", "writers"),
    [
        ("manifests/a.yaml", ROLES - {"tenant"}, {"admin", "pipeline"}),
        ("namespaces/red/a.yaml", ROLES, WRITERS),
        ("namespaces/red-2/a.yaml", ROLES - {"tenant"}, {"admin", "pipeline"}),
        ("requests/red/retry/1.json", ROLES, WRITERS),
        ("requests/red/approve/1.json", ROLES, {"admin", "tenant"}),
        ("requests/blue/approve/1.json", ROLES - {"tenant"}, {"admin"}),
        ("status/namespaces/red/a.yaml.json", ROLES, set()),
        ("status/inbox/namespaces/red/a.json", ROLES, set()),
        ("status/requests/red/retry/1.json.json", ROLES, set()),
        ("status/namespaces/blue/a.yaml.json", ROLES - {"tenant"}, set()),
    ],
)
def test_objects(people, key, readers, writers):
    assert who(people, "s3:GetObject", f"<Bucket.Arn>/{key}") == readers
    assert who(people, "s3:ListBucket", "<Bucket.Arn>", {"s3:prefix": key}) == readers
    assert who(people, "s3:PutObject", f"<Bucket.Arn>/{key}") == writers
    assert who(people, "s3:DeleteObjectVersion", f"<Bucket.Arn>/{key}") == set()


@pytest.mark.parametrize("verb", ["GetObject", "GetObjectVersion", "PutObject", "DeleteObject"])
def test_nobody_reaches_a_saved_batch(people, default, verb):
    assert who(people, f"s3:{verb}", f"<Bucket.Arn>/{SAVED_BATCHES}a") == set()
    # A planner also gets the sweep's grants on managed resources.
    planner = statements("planner", ARNS) + [
        statement
        for name, policy in default.attached("sweep").items()
        if "Grants" in name
        for statement in policy["PolicyDocument"]["Statement"]
    ]
    assert not allows(planner, f"s3:{verb}", f"bucket/{SAVED_BATCHES}a")


@pytest.mark.parametrize(
    ("table", "keys", "readers", "writers"),
    [
        ("State", ["red#resources", "red/aws.konfig.io/VPC/a#users"], ROLES, set()),
        ("State", ["red#resources", "red-2#resources"], ROLES - {"tenant"}, set()),
        ("State", ["_cluster#resources"], ROLES - {"tenant"}, set()),
        ("Inbox", ["namespaces/red/a"], ROLES, WRITERS),
        ("Inbox", ["namespaces/red"], ROLES - {"tenant"}, {"admin", "pipeline"}),
    ],
)
def test_items(people, table, keys, readers, writers):
    arn, context = f"<{table}Table.Arn>", {"dynamodb:LeadingKeys": keys}
    assert who(people, "dynamodb:BatchGetItem", arn, context) == readers
    assert who(people, "dynamodb:PutItem", arn, context) == writers
    assert who(people, "dynamodb:Scan", arn) == ROLES - {"tenant"}


def test_all_but_a_tenant_read_the_index_and_many_partitions_at_once(people):
    assert who(people, "dynamodb:Scan", "<StateTable.Arn>/index/pending") == ROLES - {"tenant"}
    assert who(people, "dynamodb:PartiQLSelect", "<StateTable.Arn>") == ROLES - {"tenant"}


def test_everyone_can_find_the_deployment(people):
    parameter = "arn:<AWS::Partition>:ssm:<AWS::Region>:<AWS::AccountId>:parameter<Discovery>"
    assert who(people, "ssm:GetParameter", parameter) == ROLES


def test_a_tenants_pipeline_uploads_and_cannot_approve():
    granted = statements("tenant", ARNS, "red", approve=False)
    assert allows(granted, "s3:PutObject", "bucket/namespaces/red/a.yaml")
    assert not allows(granted, "s3:PutObject", "bucket/requests/red/approve/1.json")


@pytest.mark.parametrize("namespace", [None, "", "*", "red/..", "_cluster", "${aws:username}"])
def test_a_tenant_is_given_one_real_namespace(namespace):
    with pytest.raises(ValueError, match="namespace"):
        statements("tenant", ARNS, namespace)


@pytest.mark.parametrize("namespace", [None, "red"])
def test_a_planner_writes_nothing_and_assumes_only_read_roles(namespace):
    spoke = "arn:aws:iam::222222222222:role/konverge-red"
    granted = statements("planner", ARNS, namespace, read_roles=[f"{spoke}-read"] if namespace else None)
    allowed = {action for each in granted if each["Effect"] == "Allow" for action in each["Action"]}
    assert {it for it in allowed if not re.search(":(Get|BatchGet|List|Query|Scan|PartiQLSelect)", it)} == {
        "sts:AssumeRole"
    }
    assert allows(granted, "sts:AssumeRole", f"{spoke}-read")
    assert not allows(granted, "sts:AssumeRole", spoke)
    everything = {"Effect": "Allow", "Action": "*", "Resource": "*"}
    assert not allows([*granted, everything], "secretsmanager:GetSecretValue", "secret")


def test_a_tenants_planner_reads_the_providers_and_no_other_namespace():
    granted = statements("planner", ARNS, "red", read_roles=["arn:aws:iam::1:role/konverge-red-read"])
    partitions = ("red#resources", "_cluster#resources", "blue#resources", "_claims#1/global", "_removals")
    readable = [
        it for it in partitions if allows(granted, "dynamodb:Query", "state", {"dynamodb:LeadingKeys": [it]})
    ]
    assert readable == ["red#resources", "_cluster#resources"]
    assert not allows(granted, "dynamodb:Scan", "state")
    assert not allows(granted, "sts:AssumeRole", "arn:aws:iam::1:role/konverge-blue-read")
    with pytest.raises(ValueError, match="read_roles"):
        statements("planner", ARNS, "red")
