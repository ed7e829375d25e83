"""The rules for CloudTrail's events, the alarms, and a stack on a restored table."""

import json
from types import SimpleNamespace

import pytest

from konverge import topology
from konverge.handlers import runtime
from konverge.model.settings import Settings
from konverge_infra.options import ForwarderOptions, options_in

OWN_ROLES = "arn:<AWS::Partition>:iam::<AWS::AccountId>:role/konverge/default/"
BUS = "arn:aws:events:eu-west-1:111122223333:event-bus/konverge-default"
RESTORED = "arn:aws:dynamodb:us-east-1:123456789012:table/konverge-restored"


def test_every_rule_has_the_topologys_pattern_for_the_managed_services(default, forwarder):
    rules = [*default.of_type("Events::Rule").values(), *forwarder.of_type("Events::Rule").values()]
    pattern = rules[0]["EventPattern"]
    services = [source.removeprefix("aws.") for source in pattern["source"]]
    assert [rule["EventPattern"] for rule in rules] == [topology.trail_pattern(OWN_ROLES, services)] * 3
    assert {"ec2", "iam", "lambda", "monitoring", "rds", "sqs", "states"} <= set(services)
    assert "eks" not in services
    # EventBridge's limit.
    assert len(json.dumps(pattern)) < 2048


def test_a_rule_takes_every_service_when_their_names_would_not_fit(everything):
    assert everything["LocalRule"]["EventPattern"] == topology.trail_pattern(OWN_ROLES, None)


@pytest.mark.parametrize(
    ("function", "metric"),
    [("Sweep", "ResourcesStuck"), ("Sweep", "ResourcesUnread"), ("Trail", "ResourcesTouched")],
)
def test_alarms_and_graphs_read_what_the_functions_emit(custom, monkeypatch, capsys, function, metric):
    environment = custom[function]["Environment"]["Variables"]
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    running = SimpleNamespace(settings=Settings.from_environment(environment))
    monkeypatch.setattr(runtime, "deployment", lambda: running)
    runtime.count({metric: 1})

    sent = json.loads(capsys.readouterr().out)
    (emitted,) = sent["_aws"]["CloudWatchMetrics"]
    (names,) = emitted["Dimensions"]
    alarm = custom["MonitoringStuck"]
    assert emitted["Namespace"] == alarm["Namespace"]
    assert [{"Name": name, "Value": sent[name]} for name in names] == alarm["Dimensions"]
    line = [emitted["Namespace"], metric, *(it for name in names for it in (name, sent[name]))]
    assert (
        json.dumps(line, separators=(",", ":"))[:-1] + ",{" in custom["MonitoringDashboard"]["DashboardBody"]
    )


def test_the_stack_suits_a_new_accounts_lambda_quotas(default):
    functions = default.of_type("Lambda::Function").values()
    assert max(it["MemorySize"] for it in functions) <= 512
    assert not any("ReservedConcurrentExecutions" in it for it in functions)
    triggers = default.of_type("Lambda::EventSourceMapping").values()
    assert sum(it.get("ScalingConfig", {}).get("MaximumConcurrency", 0) for it in triggers) < 10


def test_only_its_two_rules_may_invoke_the_function(default):
    allowed = {(it["FunctionName"], it["SourceArn"]) for it in default.of_type("Lambda::Permission").values()}
    assert allowed == {("<Trail.Arn>", "<LocalRule.Arn>"), ("<Trail.Arn>", "<ForwardedRule.Arn>")}
    assert "EventBusName" not in default["LocalRule"]
    assert default["ForwardedRule"]["EventBusName"] == "<TrailBus>"
    assert {it["Targets"][0]["Arn"] for it in default.of_type("Events::Rule").values()} == {"<Trail.Arn>"}


def test_the_function_can_only_read_the_state_and_wake_resources(default):
    assert {pair for pair in default.allowed("trail") if not pair[0].startswith("logs:")} == {
        ("dynamodb:Query", "<StateTable.Arn>"),
        ("dynamodb:BatchGetItem", "<StateTable.Arn>"),
        ("sqs:SendMessage", "<WorkQueue.Arn>"),
    }


def test_the_bus_admits_only_the_forwarders_of_the_named_accounts(default, custom, forwarder):
    assert "TrailBusPolicy" not in default.resources
    assert custom["TrailBusPolicy"]["Statement"] == {
        "Effect": "Allow",
        "Principal": {"AWS": [f"arn:<AWS::Partition>:iam::{it}:root" for it in (111122223333, 444455556666)]},
        "Action": "events:PutEvents",
        "Resource": "<TrailBus.Arn>",
        "Condition": {
            "ArnLike": {"aws:PrincipalArn": "arn:<AWS::Partition>:iam::*:role/konverge/prod/forwarder/*"}
        },
    }
    assert forwarder["ForwarderRole"]["Path"] == "/konverge/default/forwarder/"
    (policy,) = forwarder["ForwarderRole"]["Policies"]
    sending = {"Effect": "Allow", "Action": "events:PutEvents", "Resource": BUS}
    assert policy["PolicyDocument"]["Statement"] == [sending]
    assert BUS.endswith("/" + default["TrailBus"]["Name"])
    assert forwarder["ForwarderSentRule"]["Targets"] == [
        {"Id": "konverge", "Arn": BUS, "RoleArn": "<ForwarderRole.Arn>"}
    ]


def test_a_forwarder_is_chosen_by_its_setting_and_must_name_its_own_deployments_bus():
    assert isinstance(options_in({"konverge:forwardTo": BUS}), ForwarderOptions)
    with pytest.raises(ValueError, match="not the bus of the deployment prod"):
        options_in({"konverge:forwardTo": BUS, "konverge:deployment": "prod"})
    with pytest.raises(ValueError, match="did you mean konverge:forwardTo"):
        options_in({"forwardTo": BUS})


def test_four_alarms_read_their_metrics_and_tell_the_topic(default):
    alarms = {it["AlarmName"]: it for it in default.of_type("CloudWatch::Alarm").values()}
    for alarm in alarms.values():
        assert alarm["AlarmActions"] == alarm["OKActions"] == ["<MonitoringTopic>"]
    names = ("stuck", "sweep-stopped", "queue-dead-letters", "stream-dead-letters")
    stuck, stopped, *dead = (alarms.pop(f"konverge-default-{it}") for it in names)
    assert not alarms
    total, *terms = dead[1]["Metrics"]
    assert total["Expression"] == " + ".join(it["Id"] for it in terms)
    read = [dead[0], *(it["MetricStat"]["Metric"] for it in terms)]
    assert [(it["Namespace"], it["MetricName"], it["Dimensions"][0]["Value"]) for it in read] == [
        ("AWS/SQS", "ApproximateNumberOfMessagesVisible", "<QueueFailures.QueueName>"),
        ("AWS/SQS", "ApproximateNumberOfMessagesVisible", "<StreamFailures.QueueName>"),
        ("konverge", "BatchesSaved", "default"),
        ("AWS/Lambda", "DestinationDeliveryFailures", "<Dispatch>"),
    ]
    assert (stuck["Namespace"], stuck["MetricName"]) == ("konverge", "ResourcesStuck")
    assert stuck["Dimensions"] == [{"Name": "deployment", "Value": "default"}]
    for alarm in (*dead, stuck):
        assert (alarm["ComparisonOperator"], alarm["Threshold"]) == ("GreaterThanThreshold", 0)
        assert alarm["TreatMissingData"] == "notBreaching"
    assert stopped["Dimensions"] == [{"Name": "QueueName", "Value": "<SweepsQueue.QueueName>"}]
    assert (stopped["MetricName"], stopped["Statistic"]) == ("NumberOfMessagesDeleted", "Sum")
    assert (stopped["ComparisonOperator"], stopped["Threshold"]) == ("LessThanOrEqualToThreshold", 0)
    assert stopped["TreatMissingData"] == "breaching"


def test_cloudwatch_may_publish_to_the_topic(default):
    (policy,) = default.of_type("SNS::TopicPolicy").values()
    (allowed,) = (it for it in policy["PolicyDocument"]["Statement"] if it["Effect"] == "Allow")
    assert allowed["Principal"] == {"Service": "cloudwatch.amazonaws.com"}
    assert allowed["Condition"] == {"StringEquals": {"aws:SourceAccount": "<AWS::AccountId>"}}


def test_the_dashboard_is_made_only_on_request(default, custom):
    assert "MonitoringDashboard" not in default.resources
    assert "ResourcesStuck" in custom["MonitoringDashboard"]["DashboardBody"]


def test_a_restored_table_takes_the_state_tables_place_everywhere(alone):
    assert "StateTable" not in alone.resources
    for function in alone.of_type("Lambda::Function").values():
        assert function["Environment"]["Variables"]["KONVERGE_STATE_TABLE"] == "konverge-restored"
    assert json.loads(alone["Discovery"]["Value"])["stateTable"] == "konverge-restored"
    triggers = alone.of_type("Lambda::EventSourceMapping").values()
    (stream,) = (it["EventSourceArn"] for it in triggers if it["FunctionName"] == "<Dispatch>")
    assert stream.startswith(f"{RESTORED}/stream/")
    assert alone.may("dispatch", "dynamodb:GetRecords", stream)
    assert alone.may("reconcile", "dynamodb:UpdateItem", RESTORED)
    assert alone.forbids("reconcile", "dynamodb:DeleteTable", RESTORED)


def test_no_manifest_can_switch_off_a_rule_or_an_alarm(default, spoke, forwarder):
    rules = [*default.of_type("Events::Rule").values(), *forwarder.of_type("Events::Rule").values()]
    bus, here = default["TrailBus"]["Name"], "us-east-1:123456789012"
    paths = [f"{bus}/{it['Name']}" if "EventBusName" in it else it["Name"] for it in rules]
    attempts = [
        ("events:PutPermission", f"arn:aws:events:{here}:event-bus/{bus}"),
        *(("events:DisableRule", f"arn:aws:events:{here}:rule/{path}") for path in paths),
        *(
            ("cloudwatch:DeleteAlarms", f"arn:aws:cloudwatch:{here}:alarm:{it['AlarmName']}")
            for it in default.of_type("CloudWatch::Alarm").values()
        ),
    ]
    for template, role in ((default, "reconcile"), (spoke, "write")):
        assert [it for it in attempts if not template.forbids(role, *it)] == []
        assert not template.forbids(
            role, "events:DisableRule", f"arn:aws:events:{here}:rule/konverge-to-chat"
        )
    assert default.forbids("reconcile", "sns:SetTopicAttributes", "<MonitoringTopic>")
