"""What the stack creates."""

import json

import pytest

from konverge import topology
from konverge.model.settings import Discovery, Settings
from tests.support.iam import listed

each_function = pytest.mark.parametrize("function", topology.FUNCTIONS, ids=lambda function: function.name)


def refuses_plain_http(policy, resources):
    return any(
        statement["Effect"] == "Deny"
        and statement["Action"].endswith(":*")
        and statement["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}
        and listed(statement["Resource"]) == resources
        for statement in policy["PolicyDocument"]["Statement"]
    )


def trigger_on(template, source):
    triggers = template.of_type("Lambda::EventSourceMapping").values()
    (trigger,) = (trigger for trigger in triggers if trigger["EventSourceArn"] == source)
    return trigger


def test_the_bucket_is_versioned_encrypted_private_and_tls_only(default):
    bucket = default["Bucket"]
    assert bucket["VersioningConfiguration"] == {"Status": "Enabled"}
    (encryption,) = bucket["BucketEncryption"]["ServerSideEncryptionConfiguration"]
    assert encryption["ServerSideEncryptionByDefault"] == {"SSEAlgorithm": "AES256"}
    assert list(bucket["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert refuses_plain_http(default["BucketPolicy"], ["<Bucket.Arn>", "<Bucket.Arn>/*"])


def test_only_bookkeeping_expires_and_never_a_manifest(default):
    rules = default["Bucket"]["LifecycleConfiguration"]["Rules"]
    assert {rule.get("Prefix", ""): rule.keys() - {"Id", "Status", "Prefix"} for rule in rules} == {
        "": {"AbortIncompleteMultipartUpload"},
        "status/": {"NoncurrentVersionExpiration"},
        "status/requests/": {"ExpirationInDays"},
        "requests/": {"NoncurrentVersionExpiration", "ExpiredObjectDeleteMarker"},
        "aws/lambda/": {"NoncurrentVersionExpiration", "ExpiredObjectDeleteMarker"},
    }


def test_the_bucket_announces_sources_and_requests_but_never_status(default):
    notifications = default["Bucket"]["NotificationConfiguration"]["QueueConfigurations"]
    sent = {(it["Filter"]["S3Key"]["Rules"][0]["Value"], it["Event"], it["Queue"]) for it in notifications}
    assert sent == {
        (prefix, event, "<SourcesQueue.Arn>")
        for prefix, events in topology.NOTIFICATIONS.items()
        for event in events
    }
    assert {prefix for prefix, _, _ in sent} == {"manifests/", "namespaces/", "requests/"}


def test_the_queue_admits_this_accounts_s3_before_the_bucket_is_made(default):
    assert "SourcesQueuePolicy" in default.depends_on("Bucket")
    assert {
        "Effect": "Allow",
        "Principal": {"Service": "s3.amazonaws.com"},
        "Action": "sqs:SendMessage",
        "Resource": "<SourcesQueue.Arn>",
        "Condition": {"StringEquals": {"aws:SourceAccount": "<AWS::AccountId>"}},
    } in default["SourcesQueuePolicy"]["PolicyDocument"]["Statement"]


@pytest.mark.parametrize("table", topology.TABLES, ids=lambda table: table.name)
def test_a_table_is_recoverable_protected_and_paid_by_use(default, table):
    made = default[f"{table.name.title()}Table"]
    keys = [key["AttributeName"] for key in made["KeySchema"]]
    assert keys == [key for key in (table.partition_key, table.sort_key) if key]
    if table == topology.HISTORY:
        assert made["TimeToLiveSpecification"] == {"AttributeName": "expires", "Enabled": True}
    elif table != topology.KEYS:
        assert made["StreamSpecification"] == {"StreamViewType": "NEW_AND_OLD_IMAGES"}
    assert made["PointInTimeRecoverySpecification"] == {"PointInTimeRecoveryEnabled": True}
    assert made["DeletionProtectionEnabled"] is True
    assert made["BillingMode"] == "PAY_PER_REQUEST"
    indexes = [(it["IndexName"], it["Projection"]) for it in made.get("GlobalSecondaryIndexes", ())]
    assert indexes == ([("pending", {"ProjectionType": "KEYS_ONLY"})] if table == topology.STATE else [])


def test_only_the_bucket_and_tables_outlive_the_stack_and_none_has_a_fixed_name(default):
    for policy in ("DeletionPolicy", "UpdateReplacePolicy"):
        kept = {name for name, resource in default.resources.items() if resource.get(policy) == "Retain"}
        assert kept == {"Bucket", "BucketPolicy", "StateTable", "InboxTable", "HistoryTable", "KeysTable"}
    assert not any({"BucketName", "TableName"} & default[name].keys() for name in kept)


def test_every_queue_is_encrypted_and_tls_only(default):
    for name, queue in default.of_type("SQS::Queue").items():
        assert queue["SqsManagedSseEnabled"] is True
        assert refuses_plain_http(default[f"{name}Policy"], [f"<{name}.Arn>"])


@each_function
def test_a_message_or_record_that_keeps_failing_is_set_aside(default, function):
    for trigger in function.triggers:
        if isinstance(trigger, topology.QueueTrigger):
            name = trigger.queue.name.title()
            made = trigger_on(default, f"<{name}Queue.Arn>")
            assert made["ScalingConfig"] == {"MaximumConcurrency": trigger.max_concurrency}
            assert default[f"{name}Queue"]["VisibilityTimeout"] == function.visibility_seconds
            assert default[f"{name}Queue"]["RedrivePolicy"] == {
                "deadLetterTargetArn": "<QueueFailures.Arn>",
                "maxReceiveCount": topology.MAX_RECEIVES,
            }
        else:
            name = trigger.table.name.title()
            made = trigger_on(default, f"<{name}Table.StreamArn>")
            assert made["MaximumRetryAttempts"] == topology.STREAM_RETRIES
            assert made["BisectBatchOnFunctionError"] is True
            # Lambda has to give up on a record while the stream still has it.
            assert 0 < made["MaximumRecordAgeInSeconds"] < 24 * 3600
            destination, needs = {
                "State": ("<Bucket.Arn>", {("s3:PutObject", "/*"), ("s3:ListBucket", "")}),
                "Inbox": ("<StreamFailures.Arn>", {("sqs:SendMessage", "")}),
            }[name]
            assert made["DestinationConfig"] == {"OnFailure": {"Destination": destination}}
            assert {(action, destination + end) for action, end in needs} <= default.allowed(function.name)
        assert made["FunctionName"] == f"<{function.name.title()}>"
        assert made["BatchSize"] == trigger.batch_size
        assert made["FunctionResponseTypes"] == ["ReportBatchItemFailures"]


def test_bookkeeping_writes_are_filtered_out_of_the_state_stream(default):
    filters = trigger_on(default, "<StateTable.StreamArn>")["FilterCriteria"]["Filters"]
    assert tuple(json.loads(it["Pattern"]) for it in filters) == topology.DISPATCH.triggers[0].filters


@each_function
def test_a_function_runs_on_arm_with_its_own_role_and_logs(default, function):
    name = function.name.title()
    assert (
        default[name].items()
        >= {
            "Handler": function.handler,
            "Runtime": "python3.14",
            "Timeout": function.timeout_seconds,
            "MemorySize": function.memory_mb,
            "RecursiveLoop": "Allow",
            "Role": f"<{name}Role.Arn>",
        }.items()
    )
    assert default[name]["Architectures"] == ["arm64"]
    assert default[name]["LoggingConfig"] == {"LogGroup": f"<{name}Logs>"}
    assert default[f"{name}Logs"] == {"RetentionInDays": 30}


def test_no_function_is_there_only_to_deploy_the_stack(default):
    names = {function.name.title() for function in topology.FUNCTIONS}
    assert default.of_type("Lambda::Function").keys() == names


@each_function
def test_a_function_can_read_its_settings(custom, function):
    environment = custom[function.name.title()]["Environment"]["Variables"]
    settings = Settings.from_environment(environment)
    assert settings.owner == "<AWS::AccountId>/<AWS::Region>/prod"
    assert (settings.grace_seconds, settings.removal_limit) == (900, 3)
    assert (settings.bucket, settings.state_table) == ("<Bucket>", "<StateTable>")
    assert settings.default_tags == {"org": "acme"}
    assert settings.boundary_in("222222222222") == "arn:aws:iam::222222222222:policy/org/limit"
    assert settings.work_queue == "<WorkQueue>"
    assert settings.state_machine.endswith(f":stateMachine:{custom['Machine']['StateMachineName']}")
    assert all(map(settings.enables, ("AWS::EC2::EIP", "Acme::Shop::Widget")))
    assert not any(map(settings.enables, ("AWS::SQS::Queue", "Acme::EC2::EIP", "AWS::Shop::Widget")))
    assert settings.digest_key == "<StackUuid>"
    assert "StackUuid" not in custom["Discovery"]["Value"]
    assert environment["POWERTOOLS_SERVICE_NAME"] == function.name
    assert environment["POWERTOOLS_METRICS_NAMESPACE"] == "konverge"
    assert custom[f"{function.name.title()}Logs"] == {"RetentionInDays": 365}


def test_the_machine_runs_the_topologys_definition_and_logs_no_data(default):
    machine = default["Machine"]
    assert json.loads(machine["DefinitionString"]) == topology.machine_definition(
        "<Poll.Arn>", "<AWS::Partition>"
    )
    assert machine["StateMachineType"] == "STANDARD"
    assert machine["LoggingConfiguration"]["IncludeExecutionData"] is False
    (policy,) = default["MachineRole"]["Policies"]
    invoking = {"Effect": "Allow", "Action": "lambda:InvokeFunction", "Resource": "<Poll.Arn>"}
    assert invoking in policy["PolicyDocument"]["Statement"]


def test_the_schedule_asks_for_a_sweep(default, custom):
    assert default["Schedule"]["ScheduleExpression"] == "rate(5 minutes)"
    assert custom["Schedule"]["ScheduleExpression"] == "rate(1 minute)"
    target = default["Schedule"]["Target"]
    assert (target["Arn"], target["Input"]) == ("<SweepsQueue.Arn>", topology.SCHEDULED_SWEEP)
    assert target["RoleArn"] == "<ScheduleRole.Arn>"
    (policy,) = default["ScheduleRole"]["Policies"]
    assert policy["PolicyDocument"]["Statement"] == [
        {"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "<SweepsQueue.Arn>"}
    ]


def test_each_deployment_is_found_through_a_parameter_of_its_own(default, custom):
    assert default["Discovery"]["Name"] == "/konverge/default"
    assert custom["Discovery"]["Name"] == "/konverge/prod"
    found = Discovery.model_validate_json(default["Discovery"]["Value"])
    assert (found.bucket, found.inboxTable, found.stateTable) == ("<Bucket>", "<InboxTable>", "<StateTable>")
    assert Settings.model_validate(found.settings).owner == "<AWS::AccountId>/<AWS::Region>/default"


def test_the_outputs_name_the_stores_and_the_roles_to_trust(default):
    stores = {"Bucket", "HistoryTable", "InboxTable", "KeysTable", "StateTable", "DiscoveryParameter"}
    running = {"AlarmTopicArn", "TrailBusArn", "QueueFailuresUrl", "StreamFailuresUrl"}
    assert default.raw["Outputs"].keys() == stores | running | {
        "ReconcileRoleArn",
        "SweepRoleArn",
        "PollRoleArn",
    }
