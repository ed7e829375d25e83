"""The real CDK CLI deploys the real stack. ministack runs it, and enforces its roles.

The managed services go to the sandbox, because ministack's accept too much and delete too little.
"""

import json
import sys

import pytest
import yaml

from konverge.kinds.registry import KINDS
from konverge.topology import CLOUDTRAIL_CALL, SAVED_BATCHES
from konverge_sandbox.cloud import Cloud
from tests.infra.ministack import ACCOUNT, REGION, ROOT, drop_metric_math, running

TEAM_STACK = (ROOT / "examples/team-stack.yaml").read_text()
KEY = "manifests/team/stack.yaml"
SPARE = """
apiVersion: aws.konfig.io/v1alpha1
kind: VPC
metadata: {name: spare}
spec: {cidrBlock: 10.99.0.0/16, tags: {team: ours}}
"""
SPARE_ITEM = {"path": {"S": "spare"}, "manifest": {"S": SPARE}}
POLICY_KEY = "manifests/team/policy.yaml"
POLICY = """
apiVersion: aws.konfig.io/v1alpha1
kind: BatchSchedulingPolicy
metadata: {name: fair}
spec: {name: fair, fairsharePolicy: {shareDecaySeconds: 300}}
"""


@pytest.fixture
def cloud():
    with Cloud(port=0, account=ACCOUNT) as cloud:
        yield cloud


@pytest.fixture
def aws(cloud, tmp_path):
    prefixes = {action.partition(":")[0] for kind in KINDS.values() for action in kind.reads} | {
        "cloudcontrol"
    }
    with running(tmp_path, {f"AWS_ENDPOINT_URL_{name.upper()}": cloud.endpoint for name in prefixes}) as aws:
        yield aws


class User:
    """Has plain boto3, and knows only the deployment's name."""

    def __init__(self, aws):
        self.aws = aws
        self.s3, self.dynamodb = aws.client("s3"), aws.client("dynamodb")
        self.found = json.loads(aws.client("ssm").get_parameter(Name="/konverge/trial")["Parameter"]["Value"])
        self.bucket, self.inbox = self.found["bucket"], self.found["inboxTable"]

    def status(self, source):
        try:
            return json.load(self.s3.get_object(Bucket=self.bucket, Key=f"status/{source}.json")["Body"])
        except self.s3.exceptions.NoSuchKey:
            return None

    def ready(self, source):
        return self.aws.eventually(lambda: self.status(source), lambda status: status and status["ready"])

    def spare_vpc(self):
        (resource,) = self.ready("inbox/spare")["resources"]
        return resource["status"]["vpcId"]

    def gone(self, source):
        self.aws.eventually(lambda: self.status(source), lambda status: status is None)


def inventory(cloud):
    ec2, batch, cloud_map = cloud.client("ec2"), cloud.client("batch"), cloud.client("servicediscovery")
    definitions = batch.describe_job_definitions(status="ACTIVE")["jobDefinitions"]
    return {
        *(it["VpcId"] for it in ec2.describe_vpcs()["Vpcs"]),
        *(it["SubnetId"] for it in ec2.describe_subnets()["Subnets"]),
        *(
            it["GroupId"]
            for it in ec2.describe_security_groups()["SecurityGroups"]
            if it["GroupName"] != "default"
        ),
        *(
            it["Arn"]
            for it in cloud.client("iam").list_roles()["Roles"]
            if "/aws-service-role/" not in it["Arn"]
        ),
        *(
            it["computeEnvironmentArn"]
            for it in batch.describe_compute_environments()["computeEnvironments"]
            if it["status"] != "DELETED"
        ),
        *(it["jobQueueArn"] for it in batch.describe_job_queues()["jobQueues"] if it["status"] != "DELETED"),
        *(it["jobDefinitionArn"] for it in definitions),
        *(it["arn"] for it in batch.list_scheduling_policies()["schedulingPolicies"]),
        *(it["Arn"] for it in cloud_map.list_namespaces()["Namespaces"]),
        *(it["Arn"] for it in cloud_map.list_services()["Services"]),
    }


def job_queue(cloud):
    (queue,) = cloud.client("batch").describe_job_queues()["jobQueues"]
    return queue


def executions(aws):
    """Their statuses, by name."""
    states = aws.client("stepfunctions")
    (machine,) = states.list_state_machines()["stateMachines"]
    found = states.list_executions(stateMachineArn=machine["stateMachineArn"])["executions"]
    return {it["name"]: it["status"] for it in found}


def fire_schedule(aws):
    """Send what the deployed schedule sends, where it sends it, without waiting for its turn."""
    scheduler, sqs = aws.client("scheduler"), aws.client("sqs")
    (schedule,) = scheduler.list_schedules()["Schedules"]
    target = scheduler.get_schedule(Name=schedule["Name"])["Target"]
    queue = sqs.get_queue_url(QueueName=target["Arn"].rpartition(":")[2])["QueueUrl"]
    sqs.send_message(QueueUrl=queue, MessageBody=target["Input"])


def report_call(aws, service, name, parameters):
    """Only AWS can put such an event, so hand it to the target of the deployed rule that matches it."""
    detail = {
        "eventSource": f"{service}.amazonaws.com",
        "eventName": name,
        "eventTime": "2030-01-02T03:04:05Z",
        "userIdentity": {"principalId": "AIDAEXAMPLE", "arn": f"arn:aws:iam::{ACCOUNT}:user/ops"},
        "requestParameters": parameters,
        "readOnly": False,
    }
    envelope = {"id": "1", "account": ACCOUNT, "region": REGION, "time": detail["eventTime"], "resources": []}
    event = envelope | {"source": f"aws.{service}", "detail-type": CLOUDTRAIL_CALL, "detail": detail}
    events, rule = aws.client("events"), "konverge-trial-trail-local"
    pattern = events.describe_rule(Name=rule)["EventPattern"]
    assert events.test_event_pattern(EventPattern=pattern, Event=json.dumps(event))["Result"]
    (target,) = events.list_targets_by_rule(Rule=rule)["Targets"]
    answer = aws.client("lambda").invoke(FunctionName=target["Arn"], Payload=json.dumps(event))
    assert "FunctionError" not in answer, answer["Payload"].read()


@pytest.mark.slow
def test_a_deployment_creates_repairs_and_deletes_and_its_data_outlives_it(aws, cloud, tmp_path):
    out = tmp_path / "cdk.out"
    settings = ("buildFor=host", "deployment=trial", "graceSeconds=0", "removalLimit=20")
    aws.cdk("synth", "--quiet", f"--output={out}", *(f"--context=konverge:{it}" for it in settings))
    drop_metric_math(out / "konverge-trial.template.json")
    aws.cdk("bootstrap", f"--app={out}")
    aws.cdk("deploy", f"--app={out}", "--require-approval=never")
    aws.translate_actions()
    user, before = User(aws), inventory(cloud)
    ec2, batch = cloud.client("ec2"), cloud.client("batch")

    # A manifest in the bucket, and another in the inbox, become resources.
    user.s3.put_object(Bucket=user.bucket, Key=KEY, Body=TEAM_STACK)
    user.dynamodb.put_item(TableName=user.inbox, Item=SPARE_ITEM)
    user.s3.put_object(Bucket=user.bucket, Key=POLICY_KEY, Body=POLICY)
    declared = len(list(yaml.safe_load_all(TEAM_STACK)))
    assert len(user.ready(KEY)["resources"]) == declared
    spare = user.spare_vpc()
    assert ec2.describe_vpcs(VpcIds=[spare])["Vpcs"][0]["CidrBlock"] == "10.99.0.0/16"

    # The state machine follows Cloud Control's operation, under the name of its token.
    user.ready(POLICY_KEY)
    (request,) = cloud.client("cloudcontrol").list_resource_requests()["ResourceRequestStatusSummaries"]
    aws.eventually(lambda: executions(aws), lambda it: it == {request["RequestToken"]: "SUCCEEDED"})
    assert request["Identifier"] in inventory(cloud)
    assert len(inventory(cloud) - before) == declared + 2

    # A change behind its back is undone.
    priority = job_queue(cloud)["priority"]
    batch.update_job_queue(jobQueue=job_queue(cloud)["jobQueueArn"], priority=priority + 7)
    aws.eventually(
        lambda: job_queue(cloud), lambda it: it["status"] == "VALID" and it["priority"] != priority
    )
    # The same sweep has a saved batch of the stream finished.
    batches = {"Bucket": user.bucket, "Prefix": SAVED_BATCHES}
    empty = json.dumps({"payload": json.dumps({"Records": []})})
    user.s3.put_object(Bucket=user.bucket, Key=f"{SAVED_BATCHES}a", Body=empty)
    fire_schedule(aws)
    aws.eventually(lambda: job_queue(cloud), lambda it: it["priority"] == priority)
    aws.eventually(lambda: user.s3.list_objects_v2(**batches), lambda it: not it.get("Contents"))
    # Its last write. Until then it could be the one to notice the next change.
    swept = {"TableName": user.found["stateTable"], "KeyConditionExpression": "pk = :pk"}
    swept["ExpressionAttributeValues"] = {":pk": {"S": "_sweeps"}}
    aws.eventually(lambda: user.dynamodb.query(**swept), lambda it: it["Items"])

    # With CloudTrail's event, that needs no sweep.
    ec2.create_tags(Resources=[spare], Tags=[{"Key": "team", "Value": "theirs"}])
    report_call(aws, "ec2", "CreateTags", {"resourcesSet": {"items": [{"resourceId": spare}]}})
    aws.eventually(lambda: json.dumps(user.status("inbox/spare")), lambda it: "user/ops" in it)

    # Removing a manifest deletes what it declared, and nothing else.
    user.s3.delete_object(Bucket=user.bucket, Key=KEY)
    user.s3.delete_object(Bucket=user.bucket, Key=POLICY_KEY)
    user.gone(KEY)
    user.gone(POLICY_KEY)
    assert inventory(cloud) == before | {spare}
    user.dynamodb.delete_item(TableName=user.inbox, Key={"path": SPARE_ITEM["path"]})
    user.gone("inbox/spare")
    assert inventory(cloud) == before
    assert aws.complaints() == []

    # Removing konverge deletes no data and no managed resource.
    user.dynamodb.put_item(TableName=user.inbox, Item=SPARE_ITEM)
    spare = user.spare_vpc()
    aws.cdk("destroy", f"--app={out}", "--force")
    assert aws.client("lambda").list_functions()["Functions"] == []
    assert user.status("inbox/spare")["ready"]
    assert user.dynamodb.scan(TableName=user.inbox)["Items"] == [SPARE_ITEM]
    assert user.dynamodb.scan(TableName=user.found["stateTable"])["Items"]
    assert inventory(cloud) == before | {spare}

    # What was kept is not in the way of a new deployment.
    aws.cdk("deploy", f"--app={out}", "--require-approval=never")
    assert User(aws).bucket != user.bucket

    # The same app deploys a spoke, whose output is a provider for its roles.
    spoke, outputs = ("deployment=trial", f"hubAccount={ACCOUNT}"), tmp_path / "outputs.json"
    aws.cdk(
        *(
            "deploy",
            f"--output={tmp_path / 'spoke'}",
            f"--outputs-file={outputs}",
            "--require-approval=never",
        ),
        *(f"--context=konverge:{it}" for it in spoke),
    )
    spec = json.loads(json.loads(outputs.read_text())["konverge-trial-spoke"]["Provider"])["spec"]
    for field, name in (("roleArn", "konverge-trial"), ("readRoleArn", "konverge-trial-read")):
        assert spec[field] == aws.client("iam").get_role(RoleName=name)["Role"]["Arn"]


@pytest.mark.slow
def test_a_deploy_stops_unless_it_can_tell_that_no_setting_is_left_out(aws, tmp_path):
    """With `--profile`, CDK has credentials and the app has none."""
    (profiles := tmp_path / "credentials").write_text(
        "[x]\naws_access_key_id=test\naws_secret_access_key=test"
    )
    keys = dict.fromkeys(("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"))

    def cdk(*arguments, **more):
        app = (f"--app={sys.executable} infra/app.py", f"--output={tmp_path / 'out'}")
        spoke = f"--context=konverge:hubAccount={ACCOUNT}"
        return aws.cdk(*arguments, *app, spoke, AWS_SHARED_CREDENTIALS_FILE=str(profiles), **keys, **more)

    deploy = ("deploy", "--require-approval=never")
    cdk("bootstrap", "--profile=x")
    assert "AWS_PROFILE" in cdk(*deploy, "--profile=x", code=1)
    cdk(*deploy, "--profile=x", "--context=konverge:reset=all", "--context=konverge:externalId=s3same")
    assert "left out: externalId" in cdk(*deploy, AWS_PROFILE="x", code=1)
    cdk("destroy", "--profile=x", "--force")


@pytest.mark.slow
def test_what_is_synthesized_without_credentials_drops_no_setting(aws, tmp_path):
    from cfnlint.api import lint_file

    out, stack = tmp_path / "out", "konverge-default-spoke"

    def synth(*settings, has_credentials=False):
        context = (f"--context=konverge:{it}" for it in (f"hubAccount={ACCOUNT}", *settings))
        app = (f"--app={sys.executable} infra/app.py", f"--output={out}")
        keys = {} if has_credentials else {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}
        aws.cdk("synth", "--quiet", *app, *context, **keys)
        assert lint_file(out / f"{stack}.template.json") == []

    def chosen():
        (found,) = aws.client("cloudformation").describe_stacks(StackName=stack)["Stacks"]
        return next(it["OutputValue"] for it in found["Outputs"] if it["OutputKey"] == "ChosenSettings")

    deploy, afresh = ("deploy", f"--app={out}", "--require-approval=never"), "--no-previous-parameters"
    synth()
    aws.cdk("bootstrap", f"--app={out}")
    aws.cdk(*deploy)

    synth("externalId=s3same", has_credentials=True)
    assert afresh in aws.cdk(*deploy, code=1)
    aws.cdk(*deploy, afresh)

    synth()
    assert "may leave out a setting" in aws.cdk(*deploy, code=1)
    assert "externalId" in chosen()
