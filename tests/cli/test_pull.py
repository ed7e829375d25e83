"""`pull` writes AWS's values into the user's files, and nothing else in them changes."""

import errno
import io
import json
import random
from pathlib import Path

import pytest
import yaml

from konverge.client.pull.operation import _spliced
from konverge.client.pull.splicing import Unwritable, with_live_value
from konverge.diff.leaves import within
from konverge.manifests.parse import parse
from konverge.plan.changes import FieldChange
from tests.engine.test_guesses import function, set_variables
from tests.support.blueprints import instance, network

QUEUE = """\
# Zoë's queue 🙂
apiVersion: aws.konfig.io/v1alpha1
kind: SQSQueue
metadata: {name: jobs}
spec:
  queueName: jobs
  visibilityTimeout: 30   # seconds
  delaySeconds: 5
  tags: {app.example/tier: 'low', team: data}

# The end
"""
GROUP = """\
apiVersion: aws.konfig.io/v1alpha1
kind: VPC
metadata: {name: main}
spec: {cidrBlock: 10.0.0.0/16}
---
apiVersion: aws.konfig.io/v1alpha1
kind: SecurityGroup
metadata: {name: web}
spec:
  groupName: web
  description: Web
  vpcRef: {name: main}
  tags:
    network: ${{ VPC/main.vpcId }}
  ingressRules:
    - protocol: tcp  # the site
      fromPort: 443
      toPort: 443
      cidrIpv4: 10.0.0.0/8
"""


def fix_queue(site):
    control = site.client("cloudcontrol")
    queue = {
        "TypeName": "AWS::SQS::Queue",
        "Identifier": site.record("SQSQueue/jobs").state.instance.identifier,
    }
    tags = json.loads(control.get_resource(**queue)["ResourceDescription"]["Properties"])["Tags"]
    tags = [tag | {"Value": "high"} if tag["Value"] == "low" else tag for tag in tags]
    values = {"/VisibilityTimeout": 120, "/DelaySeconds": 9, "/Tags": tags}
    patch = [{"op": "add", "path": path, "value": value} for path, value in values.items()]
    control.update_resource(**queue, PatchDocument=json.dumps(patch))
    site.box.advance(5)


def fixed(text):
    return text.replace(": 30 ", ": 120 ").replace(": 5", ": 9").replace("'low'", "'high'")


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_fix_made_during_a_pause_is_kept(konverge, site, saved):
    file = Path("queue.yaml")
    file.write_bytes(saved(QUEUE).encode())
    konverge("apply", file, "--wait")
    konverge("pause", "sqsqueue", "jobs", "--reason", "An incident")
    fix_queue(site)

    assert "+  visibilityTimeout: 120   # seconds" in konverge("pull", file, "--dry-run").out
    assert file.read_bytes() == saved(QUEUE).encode()
    before = len(site.cloud.calls)
    konverge("pull", file)
    assert file.read_bytes() == saved(fixed(QUEUE)).encode()
    assert not [call for call in site.cloud.calls[before:] if call.is_write]

    konverge("apply", file)
    konverge("resume", "sqsqueue", "jobs")
    site.settle()
    assert "No changes" in konverge("plan", file).out
    assert "Nothing has drifted" in konverge("pull", file).err


@pytest.mark.parametrize("added", [{}, {"THEIRS": "x"}])
def test_a_functions_variable_is_pulled_and_then_needs_no_write(konverge, project, site, added):
    text = yaml.safe_dump(function({"MODE": "live", "OTHER": "a"}))
    konverge("apply", project("f.yaml", text), "--wait")
    set_variables(site, MODE="safe", OTHER="a", **added)
    konverge("pull", "f.yaml")
    assert Path("f.yaml").read_text() == text.replace("live", "safe")
    with site.writes() as writes:
        konverge("apply", "f.yaml", "--wait")
    assert writes == []


def test_an_edit_that_is_not_applied_yet_stays(konverge, project, site):
    konverge("apply", project("queue.yaml", QUEUE), "--wait")
    fix_queue(site)
    konverge("pull", project("queue.yaml", QUEUE.replace(": 5", ": 7")))
    assert Path("queue.yaml").read_text() == fixed(QUEUE).replace(": 9", ": 7")


def test_drift_that_is_only_reported_is_pulled_into_an_item_of_a_json_list(konverge, project, site):
    queue = yaml.safe_load(QUEUE)
    queue["metadata"]["annotations"] = {"konverge/drift": "report"}
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": [queue]}, indent=2)
    konverge("apply", project("all.json", listed), "--wait")
    fix_queue(site)
    konverge("pull", "all.json")
    expected = listed.replace(": 30", ": 120").replace(": 5", ": 9").replace('"low"', '"high"')
    assert Path("all.json").read_text() == expected


def test_compact_json_with_an_escaped_emoji_is_edited_in_the_right_item(konverge, project, site):
    queue, other = yaml.safe_load(QUEUE), yaml.safe_load(QUEUE.replace("jobs", "jobs-2"))
    queue["metadata"]["annotations"] = {"note": "🙂"}
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": [queue, other]})
    konverge("apply", project("all.json", listed), "--wait")
    fix_queue(site)
    konverge("pull", "all.json")
    expected = listed.replace(": 30", ": 120", 1).replace(": 5", ": 9", 1).replace('"low"', '"high"', 1)
    assert Path("all.json").read_text() == expected


def test_the_diff_hides_a_password_that_is_next_to_an_edit(konverge, project, site):
    text = QUEUE.replace("team: data", "password: hunter2")
    konverge("apply", project("queue.yaml", text), "--wait")
    fix_queue(site)
    pulled = konverge("pull", "queue.yaml")
    assert "'high'" in pulled.out
    assert "hunter2" not in pulled.out + pulled.err
    assert Path("queue.yaml").read_text() == fixed(text)


def test_a_rule_is_added_and_a_reference_is_left_to_the_user(konverge, project, site):
    konverge("apply", project("net.yaml", GROUP), project("queue.yaml", QUEUE), "--wait")
    ec2 = site.client("ec2")
    (group,) = ec2.describe_security_groups(Filters=[{"Name": "group-name", "Values": ["web"]}])[
        "SecurityGroups"
    ]
    rule = {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "IpRanges": [{"CidrIp": "10.1.0.0/16"}]}
    ec2.authorize_security_group_ingress(GroupId=group["GroupId"], IpPermissions=[rule])
    ec2.create_tags(Resources=[group["GroupId"]], Tags=[{"Key": "network", "Value": "other"}])
    fix_queue(site)

    said = konverge("pull", "net.yaml", "queue.yaml", "securitygroup", "web", code=1).err
    assert 'net.yaml:6: SecurityGroup/web tags.network is "other" in AWS: its value comes from a ref' in said
    text = Path("net.yaml").read_text()
    assert "${{ VPC/main.vpcId }}" in text
    assert "- protocol: tcp  # the site\n      fromPort: 443" in text
    assert {each["fromPort"] for each in list(yaml.safe_load_all(text))[1]["spec"]["ingressRules"]} == {
        80,
        443,
    }
    assert Path("queue.yaml").read_text() == QUEUE


ROLE = """\
apiVersion: aws.konfig.io/v1alpha1
kind: IAMRole
metadata: {name: app}
spec:
  roleName: app
  assumeRolePolicyDocument:
    Version: "2012-10-17"
    Statement: [{Effect: Allow, Principal: {Service: ecs-tasks.amazonaws.com}, Action: "sts:AssumeRole"}]
---
apiVersion: aws.konfig.io/v1alpha1
kind: IAMRolePolicy
metadata: {name: own}
spec:
  roleRef: {name: app}
  policyName: own
  policyDocument:
    Version: "2012-10-17"
    Statement:
    - Effect: Allow  # reports
      Action: [s3:GetObject]
      Resource: "*"
    # itself
    - Effect: Allow
      Action: iam:GetRole
      Resource: ${{ IAMRole/app.arn }}
"""


@pytest.mark.parametrize("member", ["Action", "Resource"])
def test_an_item_that_was_edited_beside_a_new_one_is_edited_in_place(konverge, project, site, member):
    konverge("apply", project("role.yaml", ROLE), "--wait")
    iam, names = site.client("iam"), {"RoleName": "app", "PolicyName": "own"}
    policy = iam.get_role_policy(**names)["PolicyDocument"]
    reports, itself = policy["Statement"]
    reports["Action"].append("s3:PutObject")
    itself[member] = {"Action": "iam:TagRole", "Resource": "arn:aws:iam::123456789012:role/other"}[member]
    policy["Statement"].append({"Effect": "Deny", "Action": "s3:Delete*", "Resource": "arn:aws:s3:::logs"})
    iam.put_role_policy(**names, PolicyDocument=json.dumps(policy))

    said = konverge("pull", "role.yaml", code=int(member == "Resource")).err
    assert ("comes from a reference" in said) is (member == "Resource")
    expected = ROLE.replace("GetObject]", "GetObject, 's3:PutObject']")
    expected += "    - Effect: Deny\n      Action: s3:Delete*\n      Resource: arn:aws:s3:::logs\n"
    pulled = expected.replace("GetRole", "TagRole") if member == "Action" else expected
    assert Path("role.yaml").read_text() == pulled


def test_a_file_is_as_it_was_if_the_disk_has_no_room_for_the_edit(konverge, project, site, monkeypatch):
    konverge("apply", project("queue.yaml", QUEUE), "--wait")
    fix_queue(site)
    room, opening = len(QUEUE.encode()), Path.open

    class Full(io.FileIO):
        def write(self, data):
            super().write(data[:room])
            if data[room:]:
                raise OSError(errno.ENOSPC, "No space left on device")

    def limited(path, mode="r", *args, **more):
        return Full(path, mode) if mode in ("wb", "r+b") else opening(path, mode, *args, **more)

    monkeypatch.setattr(Path, "open", limited)
    assert "cannot write queue.yaml: No space" in konverge("pull", "queue.yaml", code=1).err
    assert Path("queue.yaml").read_text() == QUEUE


def test_a_member_points_to_its_instance(konverge, project, site):
    konverge("apply", project("all.yaml", network(tags={"team": "a"}), instance("Network", "net")), "--wait")
    written = Path("all.yaml").read_text()
    site.client("ec2").create_tags(Resources=[site.vpcs()[0]["VpcId"]], Tags=[{"Key": "team", "Value": "b"}])
    assert "comes from a blueprint" in konverge("pull", "all.yaml", code=1).err
    assert Path("all.yaml").read_text() == written


def test_an_edit_that_the_second_plan_does_not_bear_out_is_not_written(konverge, project, site, monkeypatch):
    konverge("apply", project("queue.yaml", QUEUE), "--wait")
    fix_queue(site)
    monkeypatch.setattr(
        "konverge.client.pull.operation.with_live_value", lambda text, _: text.replace("30", "31")
    )
    assert "would still differ" in konverge("pull", "queue.yaml", code=1).err
    assert Path("queue.yaml").read_text() == QUEUE


@pytest.mark.parametrize(
    ("text", "path", "live", "written", "expected"),
    [
        ("a: x # why", "a", "1.10", "x", "a: '1.10' # why"),
        ("a: [x, y]", "a[1]", "b, c", "y", "a: [x, 'b, c']"),
        ("a: [y, x]", "a[0]", None, "x", "a: [y]"),
        ("a:\n  - x # one\n  - y # two\n  b: 1", "a[0]", None, "x", "a:\n  - y # two\n  b: 1"),
        ('a: |\n    {"b": ["x"]}', "a.b[1]", "y", None, 'a: |\n    {"b": ["x", "y"]}'),
        ("tags:\n  - {key: a, value: x}", "tags.a", "y", "x", "tags:\n  - {key: a, value: y}"),
        ("a:\n  - # a-b\n    x: 1\n  - x: 2", "a[0]", None, {"x": 1}, "a:\n  - x: 2"),
        ("a:\n  - # a-b\n    x: 1", "a[1]", {"x": 2}, None, "a:\n  - # a-b\n    x: 1\n  - x: 2"),
        ("a:\n  - p: 1\n    # why\n    q: 2", "a[0].p", None, 1, "a:\n  - # why\n    q: 2"),
        ("a: | # why\n    x", "a", "z\n", "x\n", "a: | # why\n    z"),
        ("a: [\n   x, # one\n   z # two\n  ]", "a[1]", None, "z", "a: [\n   x # one\n  ]"),
        ("a: [\n   x, # one\n   z # two\n  ]", "a[0]", None, "x", "a: [\n   z # two\n  ]"),
        ("a: [\n   x # one\n  ]", "a[1]", "z", None, "a: [\n   x, # one\n   z\n  ]"),
        ("a: [\n   x, # one\n  ]", "a[1]", "z", None, "a: [\n   x, # one\n   z,\n  ]"),
        ("a: [x,]", "a[0]", None, "x", "a: []"),
        ('policy: |\n    {"b": "x"}', "policyDocument.b", "y", "x", 'policy: |\n    {"b": "y"}'),
        ("a: True", "a", False, True, "a: false"),
        ("a: 1.0", "a", 2, 1, "a: 2"),
        ('a: "x"', "a", "b\x85c", "x", 'a: "b\\u0085c"'),
        ("forProvider: {a: 1}", "a", 2, 1, "forProvider: {a: 2}"),
    ],
)
def test_a_value_is_written_in_the_style_around_it(text, path, live, written, expected):
    assert with_live_value(f"spec:\n  {text}\n", FieldChange(path, live, written)) == f"spec:\n  {expected}\n"


@pytest.mark.parametrize(
    ("text", "change", "why"),
    [
        ("{a: &n 1, b: *n}", FieldChange("b", 2, 1), "anchor"),
        ("{a: x}", FieldChange("a", "(secret)", "(secret)", secret=True), "secret"),
        ("{a: x}", FieldChange("a", "${{ VPC/main.vpcId }}", "x"), "template"),
        ("{a: x}", FieldChange("a", "{{resolve:ssm:/db}}", "x"), "template"),
        ("{vpcRef: {name: main}}", FieldChange("vpcRef", "vpc-2", "vpc-1"), "reference"),
        ("{taskDefinitionRef: {name: a}}", FieldChange("taskDefinitionArn", "a:2", "a:1"), "reference"),
        ("{a: x}", FieldChange("b", 2, 1), "default"),
    ],
)
def test_what_cannot_be_written_says_why(text, change, why):
    with pytest.raises(Unwritable, match=why):
        with_live_value(f"spec: {text}\n", change)


def test_any_one_change_in_any_style_gives_the_live_value():
    chance = random.Random(0)
    texts = ["a", "b: c", "é # d", "- e", "two\nlines", "007", "[f]", "it's", " g", "null"]

    def value(depth):
        shape = chance.randrange(4 if depth else 2)
        if shape < 2:
            return chance.choice(texts) if shape else chance.randrange(99)
        items = [value(depth - 1) for _ in range(chance.randint(1, 3))]
        return items if shape == 2 else dict(zip("xyz", items, strict=False))

    def changed(old):
        if not isinstance(old, dict | list):
            return "new: value"
        new, at = old.copy(), chance.choice(list(old) if isinstance(old, dict) else range(len(old)))
        if (step := chance.randrange(3)) == 0:
            new[at] = changed(old[at])
        elif step == 1:
            del new[at]
        elif isinstance(old, list):
            new.insert(chance.randint(0, len(old)), {"k": ["new\nline"]})
        else:
            new["w"] = "new"
        return new

    def pruned(tree):
        """An empty mapping says no more than a missing one."""
        if isinstance(tree, dict):
            return {key: kept for key, inner in tree.items() if (kept := pruned(inner)) != {}}
        return list(map(pruned, tree)) if isinstance(tree, list) else tree

    checked = 0
    for _ in range(400):
        written = {"f": value(3), "g": 1}
        live = written | {"f": changed(written["f"])}
        if len(leaves := list(within("f", live["f"], written["f"]))) != 1:
            continue
        block = yaml.safe_dump({"spec": written}, allow_unicode=True)
        flow = yaml.safe_dump({"spec": written}, default_flow_style=True)
        for text in (block, block.replace("\n", "\r\n"), flow, json.dumps({"spec": written}, indent=1)):
            edited = yaml.safe_load(with_live_value(text, FieldChange(*leaves[0])))
            assert pruned(edited) == pruned({"spec": live}), text
            checked += 1
    assert checked > 1000


APP = """\
apiVersion: aws.konfig.io/v1alpha1
kind: ECSCluster
metadata: {name: shop}
spec: {clusterName: shop}
---
apiVersion: aws.konfig.io/v1alpha1
kind: ECSTaskDefinition
metadata: {name: web}
spec:
  family: web
  networkMode: bridge
  containerDefinitions:
    - name: app
      image: shop:1  # the release
      memory: 512
      environment:
        - {name: MODE, value: fast}
        - {name: OLD, value: unused}
"""
SERVICE = """\
---
apiVersion: aws.konfig.io/v1alpha1
kind: ECSService
metadata: {name: web}
spec: {serviceName: web, clusterRef: {name: shop}, taskDefinitionRef: {name: web}}
"""
FIXED_APP = (
    APP.replace("shop:1", "shop:2")
    .replace("fast", "safe")
    .replace("{name: OLD, value: unused}", "name: NEW\n          value: used")
    + "  pidMode: task\n"
)


def register(site, image="shop:2", tags=()):
    variables = [{"name": "MODE", "value": "safe"}, {"name": "NEW", "value": "used"}]
    container = {"name": "app", "image": image, "memory": 512, "environment": variables}
    site.client("ecs").register_task_definition(
        family="web",
        networkMode="bridge",
        pidMode="task",
        containerDefinitions=[container],
        **({"tags": tags} if tags else {}),
    )


@pytest.mark.parametrize("copies_tags", [False, True])
def test_the_revision_that_a_service_was_moved_to_is_pulled(konverge, project, site, copies_tags):
    konverge("apply", project("app.yaml", APP + SERVICE), "--wait")
    konverge("pause", "ecsservice", "web", "--reason", "An incident")
    ecs = site.client("ecs")
    ours = ecs.describe_task_definition(taskDefinition="web", include=["TAGS"])
    register(site, tags=ours["tags"] if copies_tags else ())
    register(site, image="never:deployed")
    if not copies_tags:
        assert "Nothing has drifted" in konverge("pull", "app.yaml").err
    ecs.update_service(cluster="shop", service="web", taskDefinition="web:2")

    konverge("pull", "app.yaml", "ecsservice", "web")
    assert Path("app.yaml").read_text() == FIXED_APP + SERVICE
    konverge("apply", "app.yaml")
    konverge("resume", "ecsservice", "web")
    site.settle()
    [service] = ecs.describe_services(cluster="shop", services=["web"])["services"]
    running = ecs.describe_task_definition(taskDefinition=service["taskDefinition"])["taskDefinition"]
    assert running["containerDefinitions"][0]["image"] == "shop:2"
    assert "No changes" in konverge("plan", "app.yaml").out


def test_a_revision_that_only_one_of_two_services_runs_is_left_to_the_user(konverge, project, site):
    other = SERVICE.replace("metadata: {name: web}", "metadata: {name: b}").replace("Name: web", "Name: b")
    konverge("apply", project("app.yaml", APP + SERVICE + other), "--wait")
    register(site)
    site.client("ecs").update_service(cluster="shop", service="web", taskDefinition="web:2")
    assert "comes from a reference" in konverge("pull", "app.yaml", code=1).err
    assert Path("app.yaml").read_text() == APP + SERVICE + other


def test_with_no_service_the_newest_revision_is_pulled(konverge, project, site):
    job = """\
---
apiVersion: aws.konfig.io/v1alpha1
kind: BatchJobDefinition
metadata: {name: report}
spec:
  name: report
  type: container
  containerProperties: {image: "report:1", vcpus: 1, memory: 512}
"""
    konverge("apply", project("app.yaml", APP + job), "--wait")
    register(site)
    container = {"image": "report:2", "vcpus": 1, "memory": 512, "environment": [{"name": "A", "value": "b"}]}
    site.client("batch").register_job_definition(
        jobDefinitionName="report",
        type="container",
        containerProperties=container,
        retryStrategy={"attempts": 3},
    )
    konverge("pull", "app.yaml")
    job = job.replace("report:1", "report:2").replace("512}", "512, environment: {A: b}}")
    assert Path("app.yaml").read_text() == FIXED_APP + job + "  retryStrategy:\n    attempts: 3\n"


def test_crossplanes_fields_are_pulled_under_their_own_names(konverge, project, site):
    def manifest(kind, fields):
        head = f"apiVersion: ecs.aws.upbound.io/v1beta1\nkind: {kind}\nmetadata: {{name: web}}\n"
        return f"{head}spec:\n  forProvider:\n    region: {site.cloud.region}\n    {fields}\n"

    app = {
        "name": "app",
        "image": "shop:1",
        "memory": 512,
        "environment": [{"name": "MODE", "value": "fast"}],
    }
    text = "---\n".join(
        [
            manifest("Cluster", "setting: [{name: containerInsights, value: disabled}]"),
            manifest(
                "TaskDefinition", f"family: web\n    containerDefinitions: |\n      {json.dumps([app])}"
            ),
            manifest(
                "Service",
                "cluster: web\n    taskDefinitionRef: {name: web}\n    deploymentMaximumPercent: 200",
            ),
        ]
    )
    konverge("apply", project("app.yaml", text), "--wait")
    ecs = site.client("ecs")
    register(site)
    ecs.update_cluster(cluster="web", settings=[{"name": "containerInsights", "value": "enabled"}])
    ecs.update_service(
        cluster="web", service="web", taskDefinition="web:2", deploymentConfiguration={"maximumPercent": 150}
    )
    konverge("pull", "app.yaml")
    text = text.replace("disabled", "enabled").replace("shop:1", "shop:2").replace(": 200", ": 150")
    expected = text.replace('"fast"}]}]', '"safe"}, {"name": "NEW", "value": "used"}]}]\n    pidMode: task')
    assert Path("app.yaml").read_text() == expected


BUCKET = "aws.konfig.io/v1alpha1", "S3Bucket", "{bucketName: b, %s}"
NATIVE_SERVICE = (
    "aws.konfig.io/v1alpha1",
    "ECSService",
    "{serviceName: a, clusterName: a, taskDefinitionArn: a, %s}",
)
THEIR_SERVICE = (
    "ecs.aws.upbound.io/v1beta1",
    "Service",
    "{forProvider: {region: us-east-1, taskDefinition: a, %s}}",
)
CORS = {"allowedMethods": ["GET"], "allowedOrigins": ["b"], "maxAge": 5}
ENCRYPTION = "bucketEncryption.serverSideEncryptionConfiguration[0].serverSideEncryptionByDefault"


@pytest.mark.parametrize(
    ("kind", "text", "change", "expected"),
    [
        (
            BUCKET,
            "versioning: true",
            ("versioningConfiguration.status", "Suspended", "Enabled"),
            "versioning: false",
        ),
        (
            BUCKET,
            "lifecycleRules: [{status: Enabled, expirationDays: 7}]",
            ("lifecycleConfiguration.rules[0].expirationInDays", 30, 7),
            "lifecycleRules: [{status: Enabled, expirationDays: 30}]",
        ),
        (
            BUCKET,
            "serverSideEncryption: {sseAlgorithm: AES256}",
            (f"{ENCRYPTION}.sseAlgorithm", "aws:kms", "AES256"),
            "serverSideEncryption: {sseAlgorithm: 'aws:kms'}",
        ),
        (
            BUCKET,
            "corsRules: []",
            ("corsConfiguration.corsRules[0]", CORS, None),
            "corsRules: [{allowedMethods: [GET], allowedOrigins: [b], maxAgeSeconds: 5}]",
        ),
        (
            NATIVE_SERVICE,
            "networkConfiguration: {subnetRefs: [{name: a}]}",
            ("networkConfiguration.subnetRefs[1]", "subnet-2", None),
            "networkConfiguration: {subnetRefs: [{name: a}, {id: subnet-2}]}",
        ),
        (
            THEIR_SERVICE,
            "networkConfiguration: [{subnets: [subnet-1], assignPublicIp: false}]",
            ("networkConfiguration.assignPublicIp", "ENABLED", "DISABLED"),
            "networkConfiguration: [{subnets: [subnet-1], assignPublicIp: true}]",
        ),
        (
            THEIR_SERVICE,
            "networkConfiguration: {subnets: [subnet-1]}",
            ("networkConfiguration.subnetRefs[0]", "subnet-2", "subnet-1"),
            "networkConfiguration: {subnets: [subnet-2]}",
        ),
        (
            THEIR_SERVICE,
            "networkConfiguration: {subnetRefs: [{name: a}]}",
            ("networkConfiguration.subnetRefs[0]", "subnet-2", "subnet-1"),
            None,
        ),
    ],
)
def test_a_value_is_written_in_the_manifests_dialect(kind, text, change, expected):
    whole = "apiVersion: {}\nkind: {}\nmetadata: {{name: a}}\nspec: {}\n".format(*kind)
    [document] = parse([("a.yaml", (whole % text).encode())]).documents
    if expected:
        assert _spliced(document, whole % text, FieldChange(*change), None) == whole % expected
    else:
        with pytest.raises(Unwritable, match="reference"):
            _spliced(document, whole % text, FieldChange(*change), None)


def test_a_password_in_a_revision_made_by_hand_reaches_neither_the_file_nor_the_output(
    konverge, project, site
):
    konverge("apply", project("app.yaml", APP), "--wait")
    variables = {"MODE": "fast", "OLD": "unused", "DB_PASSWORD": "hunter2"}
    container = {"name": "app", "image": "shop:2", "memory": 512}
    container["environment"] = [{"name": name, "value": value} for name, value in variables.items()]
    site.client("ecs").register_task_definition(
        family="web", networkMode="bridge", containerDefinitions=[container]
    )
    pulled = konverge("pull", "app.yaml", code=1)
    assert "it holds a secret" in pulled.err
    assert "hunter2" not in pulled.out + pulled.err + Path("app.yaml").read_text()
