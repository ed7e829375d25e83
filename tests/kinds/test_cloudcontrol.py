"""Cloud Control kinds, and the state machine that follows their operations."""

import json
from itertools import count

import pytest

from konverge.kinds.cloudcontrol.kind import CloudControlKind
from tests.support.manifests import ABANDON, DISPOSABLE, manifest, vpc
from tests.support.permissions import ungranted
from tests.support.site import operations

POLICY, LOGS, SECRET = "AWS::Batch::SchedulingPolicy", "AWS::Logs::LogGroup", "AWS::SecretsManager::Secret"
HOURS = 3600
EPOCHS = count(1000 * HOURS, 1000 * HOURS)


def policy(**spec):
    return manifest(
        "BatchSchedulingPolicy",
        "fair",
        **{"name": "fair", "fairsharePolicy": {"shareDecaySeconds": 60}} | spec,
    )


def logs(**spec):
    return manifest("LogsLogGroup", "app", **{"logGroupName": "app"} | spec)


def widget(**properties):
    return manifest(
        "CloudControlResource",
        "w",
        annotations=DISPOSABLE,
        typeName="Acme::Shop::Widget",
        desiredState=properties,
    )


def register(site, properties, handlers=("create", "read", "update", "delete"), **keywords):
    """A private type. Each keyword lists property paths."""
    schema = {
        "typeName": "Acme::Shop::Widget",
        "properties": {"Id": {"type": "string"}, **properties},
        "additionalProperties": False,
        "primaryIdentifier": ["/properties/Id"],
        "readOnlyProperties": ["/properties/Id"],
        "tagging": {"taggable": "Tags" in properties},
        "handlers": {name: {"permissions": []} for name in handlers},
    }
    pointers = {name: [f"/properties/{path}" for path in paths] for name, paths in keywords.items()}
    site.cloud.control.register(schema | pointers)
    # Past the time for which an earlier test's schema is remembered.
    site.box.advance(next(EPOCHS))


def only(site, type_name="Acme::Shop::Widget"):
    (model,) = site.cloud.control.models(type_name).values()
    return model


def patches(writes):
    return [json.loads(call.params["PatchDocument"]) for call in writes if call.operation == "UpdateResource"]


def outside(site, type_name, *patch):
    (identifier,) = site.cloud.control.models(type_name)
    site.client("cloudcontrol").update_resource(
        TypeName=type_name, Identifier=identifier, PatchDocument=json.dumps(patch)
    )
    site.box.advance(5)


def assert_ready_and_quiet(site):
    assert set(site.reasons().values()) == {"Synced"}, site.report()
    with site.calls() as calls:
        site.sweep()
    assert {call.caller for call in calls} == {"sweep"}


TEXT = {"type": "string"}


def block(**members):
    return {"type": "object", "properties": members, "additionalProperties": False}


def test_a_whole_life_goes_through_the_state_machine(site):
    with site.calls() as calls:
        site.start(policy(tags={"team": "data"}))
        status = site.status("BatchSchedulingPolicy/fair")
        assert (status["operation"], status["operationStatus"], status["attempt"]) == (
            "CREATE",
            "IN_PROGRESS",
            0,
        )
        assert [execution.name for execution in site.box.executions] == [status["requestToken"]]
        site.settle()
        status = site.status("BatchSchedulingPolicy/fair")
        assert (status["identifier"], status["operationStatus"]) == (status["arn"], "SUCCESS")
        assert_ready_and_quiet(site)

        outside(site, POLICY, {"op": "add", "path": "/FairsharePolicy/ShareDecaySeconds", "value": 5})
        site.sweep()
        assert only(site, POLICY)["FairsharePolicy"]["ShareDecaySeconds"] == 60
        assert (
            "fairsharePolicy.shareDecaySeconds"
            in site.condition("BatchSchedulingPolicy/fair", "Drifted")["message"]
        )
        site.apply("")
    assert (site.cloud.control.models(POLICY), site.reasons()) == ({}, {})
    assert [execution.status for execution in site.box.executions] == ["SUCCEEDED"] * 3
    assert not ungranted(calls)


def test_a_long_operation_is_polled_with_back_off_by_the_machine_alone(site):
    site.cloud.control.slow(HOURS)
    with site.calls() as calls:
        site.upload(policy())
        site.settle(2 * HOURS)
    assert site.reason("BatchSchedulingPolicy/fair") == "Synced"
    polls = [call.caller for call in calls if call.operation == "GetResourceRequestStatus"]
    assert polls.count("reconcile") == 1
    assert 1 <= polls.count("poll") < 80


def test_a_typed_reference_takes_the_cloud_control_form_of_its_target(site):
    service = manifest(
        "CloudMapService",
        "api",
        name="api",
        namespaceRef={"name": "local"},
        dnsConfig={"recordType": "A", "ttl": 5},
    )
    site.apply(service)
    site.apply(
        manifest("CloudMapPrivateDnsNamespace", "local", name="app.local", vpc="${{ VPC/main.vpcId }}"),
        vpc(),
        service,
    )
    assert_ready_and_quiet(site)
    made = site.client("servicediscovery").get_service(Id=site.status("CloudMapService/api")["serviceId"])[
        "Service"
    ]
    assert made["NamespaceId"] == site.status("CloudMapPrivateDnsNamespace/local")["id"]
    site.apply("")
    assert (site.reasons(), site.vpcs()) == ({}, [])


def test_a_write_only_field_outlasts_other_edits_and_its_own_change_is_seen(site):
    def secret(**spec):
        return manifest("SecretsManagerSecret", "s", name="s", **spec)

    site.apply(secret(secretString="one"))
    assert_ready_and_quiet(site)
    site.apply(secret(secretString="one", description="edited"))
    assert (only(site, SECRET)["SecretString"], only(site, SECRET)["Description"]) == ("one", "edited")
    site.apply(secret(secretString="two", description="edited"))
    assert only(site, SECRET)["SecretString"] == "two"
    assert_ready_and_quiet(site)


def test_a_write_only_change_whose_operation_failed_is_sent_again(site):
    register(site, {"Password": TEXT}, writeOnlyProperties=["Password"])
    site.apply(widget(Password="one"))
    site.cloud.control.fail_next("Acme::Shop::Widget", "UPDATE", "InternalFailure")
    site.upload(widget(Password="two"))
    site.settle(20)
    assert (site.reason("CloudControlResource/w"), only(site)["Password"]) == ("Error", "one")
    site.settle()
    assert only(site)["Password"] == "two"


def test_create_only_fields_are_never_patched_at_any_depth(site):
    register(
        site,
        {"Config": block(Seed=TEXT, Key=TEXT, Zone=TEXT, Size=TEXT)},
        writeOnlyProperties=["Config/Seed", "Config/Key"],
        createOnlyProperties=["Config/Seed", "Config/Zone"],
    )
    config = {"Seed": "s", "Key": "k", "Zone": "a", "Size": "1"}
    site.apply(widget(Config=config))
    with site.writes() as writes:
        site.apply(widget(Config=config | {"Size": "2"}))
        assert_ready_and_quiet(site)
        for fixed in ("Seed", "Zone"):
            site.apply(widget(Config=config | {"Size": "2", fixed: "other"}))
            assert site.reason("CloudControlResource/w") == "ApprovalRequired"
            assert f"Config.{fixed} from" in site.message("CloudControlResource/w")
    assert [[operation["path"] for operation in patch] for patch in patches(writes)] == [["/Config/Size"]]


def test_a_type_with_no_update_handler_is_replaced_and_never_patched(site):
    register(site, {"Size": TEXT}, handlers=("create", "read", "delete"))
    site.apply(widget(Size="1"))
    with site.writes() as writes:
        site.apply(widget(Size="2"))
        assert "cannot be updated" in site.message("CloudControlResource/w")
        site.approve("CloudControlResource/w")
    assert (operations(writes), only(site)["Size"]) == (["CreateResource", "DeleteResource"], "2")


def test_a_composite_identifier_is_kept_as_given_and_a_malformed_one_is_not_absence(site):
    stream = {"logGroupName": "app", "logStreamName": "web"}
    site.apply(manifest("LogsLogStream", "web", **stream))
    assert site.status("LogsLogStream/web")["identifier"] == "app|web"
    with site.writes() as writes:
        site.apply(
            manifest("LogsLogStream", "other", annotations={"konverge/adopt": "web"}, **stream),
            key="manifests/b.yaml",
        )
    assert writes == []
    assert "GetResource" in site.message("LogsLogStream/other")


@pytest.mark.parametrize("mishap", ["lost response", "crash"])
def test_an_unanswered_create_is_repeated_word_for_word_under_its_token(site, mishap):
    register(site, {"Size": TEXT})
    if mishap == "crash":
        site.box.crash("cloudcontrol", "CreateResource", "after")
    else:
        site.cloud.faults.lose_response("cloudcontrol", "CreateResource")
    with site.writes() as writes:
        site.start(widget(Size="1"))
        site.upload(widget(Size="2"))
        site.settle(HOURS)
    first, second = (call.params for call in writes if call.operation == "CreateResource")
    assert first == second
    assert only(site)["Size"] == "2"


def test_a_token_is_new_after_each_known_outcome(site):
    site.cloud.control.fail_next(LOGS, "CREATE", "InternalFailure")
    with site.writes() as writes:
        site.upload(logs(retentionInDays=7, annotations=DISPOSABLE))
        site.settle(20)
        assert site.status("LogsLogGroup/app")["attempt"] == 1
        site.settle()
        for _ in range(2):
            outside(site, LOGS, {"op": "add", "path": "/RetentionInDays", "value": 1})
            site.sweep()
            assert only(site, LOGS)["RetentionInDays"] == 7
        site.client("cloudcontrol").delete_resource(TypeName=LOGS, Identifier="app")
        site.box.advance(120)
        site.sweep()
    assert only(site, LOGS)["RetentionInDays"] == 7
    assert len({call.params["ClientToken"] for call in writes}) == len(writes) == 5


def test_a_create_that_is_unanswered_past_its_tokens_life_stops_and_asks(site):
    register(site, {"Size": TEXT})
    site.box.crash("cloudcontrol", "CreateResource", "after")
    site.start(widget(Size="1"))
    site.box.advance(40 * HOURS)
    site.sweep()
    assert site.reason("CloudControlResource/w") == "ApprovalRequired"
    assert only(site)


def test_what_a_failed_create_left_behind_is_tracked_and_deleted(site):
    site.cloud.control.fail_next(POLICY, "CREATE", "InternalFailure", leaves_resource=True)
    with site.writes() as writes:
        site.upload(policy())
        site.settle(20)
        assert "InternalFailure" in site.message("BatchSchedulingPolicy/fair")
        site.apply("")
    assert operations(writes) == ["CreateResource", "DeleteResource"]
    assert site.cloud.control.models(POLICY) == {}


def test_already_exists_is_a_conflict_and_its_identifier_proves_nothing(site):
    site.client("cloudcontrol").create_resource(TypeName=POLICY, DesiredState=json.dumps({"Name": "fair"}))
    site.box.advance(5)
    before = only(site, POLICY)
    site.upload(policy())
    site.settle(30)
    assert site.reason("BatchSchedulingPolicy/fair") == "Conflict"
    site.apply("")
    assert (only(site, POLICY), site.reasons()) == (before, {})


def test_already_exists_with_our_mark_is_ours(site):
    site.apply(policy())
    site.lose_state()
    site.sweep()
    assert_ready_and_quiet(site)
    assert only(site, POLICY)


def test_a_type_that_cannot_be_tagged_is_read_first_since_its_create_overwrites(site):
    kind, theirs = (
        "AWS::SQS::QueueInlinePolicy",
        {"Queue": "https://queue", "PolicyDocument": {"Statement": []}},
    )
    site.client("cloudcontrol").create_resource(TypeName=kind, DesiredState=json.dumps(theirs))
    site.box.advance(5)
    with site.writes() as writes:
        site.apply(
            manifest("SQSQueueInlinePolicy", "p", queue="https://queue", policyDocument={"Id": "ours"})
        )
        assert site.reason("SQSQueueInlinePolicy/p") == "Conflict"
        site.apply("")
    assert writes == []


def test_failing_polls_and_throttled_operations_make_no_duplicate(site):
    register(site, {"Size": TEXT})
    site.cloud.faults.refuse("cloudcontrol", "CreateResource", "ThrottlingException", 400)
    site.cloud.control.fail_next("Acme::Shop::Widget", "CREATE", "Throttling")
    site.cloud.faults.refuse(
        "cloudcontrol", "GetResourceRequestStatus", "AccessDeniedException", 400, times=3
    )
    site.apply(widget(Size="1"))
    assert_ready_and_quiet(site)
    assert only(site)


def test_an_operation_that_stays_pending_is_shown_and_never_started_again(site):
    site.cloud.control.slow(100 * HOURS)
    with site.writes() as writes:
        site.upload(policy())
        for _ in range(3):
            site.settle(300)
            site.box.sweep()
    assert (operations(writes), len(site.box.executions)) == (["CreateResource"], 1)
    assert site.status("BatchSchedulingPolicy/fair")["requestToken"] in site.message(
        "BatchSchedulingPolicy/fair"
    )


def test_a_delete_that_arrives_during_a_create_leaks_nothing(site):
    site.cloud.control.slow(600)
    site.start(policy())
    site.remove()
    site.settle(HOURS)
    assert (site.cloud.control.models(POLICY), site.reasons()) == ({}, {})
    assert len(site.box.executions) == 2


@pytest.mark.parametrize(
    "tags", [{"b": "2", "a": ""}, [{"key": "b", "value": "2"}, {"key": "a", "value": ""}]]
)
def test_tags_take_either_form_and_other_peoples_stay(site, tags):
    site.apply(logs(tags=tags), policy(tags=tags))
    assert_ready_and_quiet(site)
    assert only(site, POLICY)["Tags"].items() >= {"b": "2", "a": ""}.items()
    outside(site, LOGS, {"op": "add", "path": "/Tags/-", "value": {"Key": "theirs", "Value": "x"}})
    site.apply(logs(tags={"b": "3"}, annotations=ABANDON))
    site.apply("")
    assert {tag["Key"]: tag["Value"] for tag in only(site, LOGS)["Tags"]} == {"b": "3", "theirs": "x"}


def test_unordered_lists_and_awss_defaults_are_no_difference_and_a_list_is_replaced_whole(site):
    item = block(Name=TEXT, Mode={"type": "string", "default": "auto"})
    register(site, {"Items": {"type": "array", "insertionOrder": False, "items": item}})
    items = [{"Name": "a"}, {"Name": "b", "Mode": "manual"}, {"Name": "c"}]
    site.apply(widget(Items=items))
    assert_ready_and_quiet(site)
    del items[1]["Mode"]
    with site.writes() as writes:
        site.apply(widget(Items=items))
    assert patches(writes) == [[{"op": "add", "path": "/Items", "value": items}]]
    assert_ready_and_quiet(site)


def test_a_removed_property_is_removed_and_one_never_set_is_left(site):
    register(site, {"Size": TEXT, "Colour": TEXT, "Inner": block(A=TEXT, B=TEXT)})
    site.apply(widget(Size="1", Inner={"A": "a", "B": "b"}))
    outside(site, "Acme::Shop::Widget", {"op": "add", "path": "/Colour", "value": "red"})
    site.apply(widget(Inner={"A": "a"}))
    assert {k: v for k, v in only(site).items() if k != "Id"} == {"Colour": "red", "Inner": {"A": "a"}}
    assert_ready_and_quiet(site)


def test_status_says_when_aws_keeps_a_removed_property(site):
    register(site, {"Size": TEXT})
    site.apply(widget(Size="1"))
    site.cloud.control.rewrite("Acme::Shop::Widget", lambda model: model | {"Size": "1"})
    site.apply(widget())
    assert "cannot clear spec.Size" in site.message("CloudControlResource/w")
    assert_ready_and_quiet(site)


def test_json_in_a_string_is_compared_by_meaning_and_sent_as_a_string(site):
    register(site, {"Policy": TEXT})
    site.cloud.control.rewrite(
        "Acme::Shop::Widget",
        lambda m: m | {"Policy": json.dumps(json.loads(m["Policy"]), indent=4, sort_keys=True)},
    )
    site.apply(widget(Policy='{"b":1,"a":[2]}'))
    assert_ready_and_quiet(site)
    site.apply(widget(Policy='{"b":1}'))
    assert json.loads(only(site)["Policy"]) == {"b": 1}


def test_a_create_only_value_that_reads_back_otherwise_is_never_replaced(site):
    register(site, {"Engine": TEXT}, createOnlyProperties=["Engine"])
    site.cloud.control.rewrite(
        "Acme::Shop::Widget", lambda model: model | {"Engine": model["Engine"].lower()}
    )
    document = widget(Engine="MySQL")
    document["metadata"]["annotations"] = {"konverge/replace": "allow"}
    site.apply(document)
    assert_ready_and_quiet(site)


def test_a_type_that_cannot_be_provisioned_here_says_so(site):
    register(site, {})
    site.cloud.control.withdraw("Acme::Shop::Widget")
    site.cloud.control.withdraw(POLICY)
    site.apply(widget(), policy())
    assert site.reasons() == {"CloudControlResource/w": "Error", "BatchSchedulingPolicy/fair": "Error"}
    assert all("in this region" in site.message(label) for label in site.reasons())


def test_a_denied_call_says_which_setting_to_change(site):
    site.cloud.control.fail_next(LOGS, "CREATE", "AccessDenied")
    site.upload(logs())
    site.settle(20)
    assert "Add Logs to the setting konverge:cloudControlServices" in site.message("LogsLogGroup/app")


def test_a_type_that_may_hold_data_asks_before_removal_or_shorter_retention(site):
    site.apply(logs(retentionInDays=7))
    outside(site, LOGS, {"op": "add", "path": "/RetentionInDays", "value": 90})
    site.sweep()
    assert (site.reason("LogsLogGroup/app"), only(site, LOGS)["RetentionInDays"]) == ("ApprovalRequired", 90)
    site.apply("")
    assert "holds data" in site.message("LogsLogGroup/app")


def test_the_type_of_a_resource_cannot_change_under_it(site):
    def any_type(type_name, **state):
        return manifest(
            "CloudControlResource", "r", annotations=DISPOSABLE, typeName=type_name, desiredState=state
        )

    site.apply(any_type(LOGS, LogGroupName="app"))
    assert site.status("CloudControlResource/r")["properties"]["LogGroupName"] == "app"
    site.apply(any_type(POLICY, Name="fair"))
    assert site.reason("CloudControlResource/r") == "Error"
    site.apply("")
    assert site.cloud.control.models(LOGS) == site.cloud.control.models(POLICY) == {}


@pytest.mark.parametrize("mishap", ["fail_executions", "lose_executions"])
def test_the_sweep_picks_up_an_execution_that_failed_or_was_lost(site, mishap):
    site.cloud.control.slow(60)
    with site.writes() as writes:
        site.start(policy())
        getattr(site.box, mishap)()
        # With the delayed message gone too, only the sweep is left.
        site.client("sqs").purge_queue(QueueUrl=site.box.settings.work_queue)
        site.box.advance(HOURS)
        site.settle()
        assert site.reason("BatchSchedulingPolicy/fair") == "Provisioning"
        site.sweep()
    assert (site.reason("BatchSchedulingPolicy/fair"), operations(writes)) == ("Synced", ["CreateResource"])


def test_the_machine_polls_no_sooner_than_aws_asks(site, monkeypatch):
    monkeypatch.setattr("konverge_sandbox.strict.cloudcontrol.requests.TRANSITION_SECONDS", 100)
    site.cloud.control.slow(250)
    with site.calls() as calls:
        site.apply(policy())
    assert site.reason("BatchSchedulingPolicy/fair") == "Synced"
    assert [call.caller for call in calls if call.operation == "GetResourceRequestStatus"].count("poll") == 3


def test_an_empty_object_is_a_choice_that_can_be_made_and_taken_back(site):
    register(site, {"Schedule": block(Daily=block(), Weekly=TEXT)})
    for schedule in ({"Weekly": "monday"}, {"Daily": {}}, {"Weekly": "friday"}):
        site.apply(widget(Schedule=schedule))
        assert only(site)["Schedule"] == schedule


def test_a_type_whose_tags_refuse_the_mark_is_owned_by_our_record(site):
    key = {"type": "string", "pattern": "^[a-z]+$"}
    register(site, {"Tags": {"type": "array", "items": block(Key=key, Value=TEXT)}})
    site.apply(widget(Tags={"team": "data"}))
    assert only(site)["Tags"] == [{"Key": "team", "Value": "data"}]
    assert_ready_and_quiet(site)
    site.apply("")
    assert site.cloud.control.models("Acme::Shop::Widget") == {}


def test_an_update_that_aws_both_needs_and_refuses_asks_for_a_replacement(site):
    register(site, {"Seed": TEXT, "Size": TEXT}, writeOnlyProperties=["Seed"], createOnlyProperties=["Seed"])
    site.cloud.control.register(site.cloud.control.type("Acme::Shop::Widget").schema | {"required": ["Seed"]})
    site.apply(widget(Seed="s", Size="1"))
    site.upload(widget(Seed="s", Size="2"))
    site.settle(20)
    assert (site.reason("CloudControlResource/w"), only(site)["Size"]) == ("ApprovalRequired", "1")
    assert "only at creation" in site.message("CloudControlResource/w")


@pytest.mark.parametrize("code", ["NotStabilized", "ServiceTimeout"])
def test_a_create_that_timed_out_is_read_again_and_not_made_twice(site, code):
    site.cloud.control.fail_next(LOGS, "CREATE", code, leaves_resource=True)
    with site.writes() as writes:
        site.apply(logs())
    assert operations(writes) == ["CreateResource"]
    assert_ready_and_quiet(site)


@pytest.mark.parametrize("tagged", [True, False])
def test_a_create_that_is_throttled_after_it_made_the_resource_makes_no_twin(site, tagged):
    register(
        site,
        {"Size": TEXT}
        | ({"Tags": {"type": "array", "items": block(Key=TEXT, Value=TEXT)}} if tagged else {}),
    )
    site.cloud.control.fail_next("Acme::Shop::Widget", "CREATE", "Throttling", leaves_resource=True)
    site.apply(widget(Size="1"))
    assert_ready_and_quiet(site)
    assert only(site)


def test_a_replay_that_is_refused_as_malformed_lets_a_corrected_manifest_through(site):
    register(site, {"Size": {"type": "string", "enum": ["1"]}})
    site.box.crash("cloudcontrol", "CreateResource", "before")
    site.upload(widget(Size="typo"))
    site.settle(1800)
    site.apply(widget(Size="1"))
    assert_ready_and_quiet(site)


def test_a_successor_that_clashes_with_its_predecessor_is_never_taken_for_it(site, monkeypatch):
    monkeypatch.setattr(CloudControlKind, "coexists", lambda *_: True)
    register(site, {"Id": TEXT, "Zone": TEXT}, readOnlyProperties=[], createOnlyProperties=["Id", "Zone"])
    site.apply(widget(Id="w", Zone="a"))
    site.apply(widget(Id="w", Zone="b"))
    with site.writes() as writes:
        site.approve("CloudControlResource/w")
        assert "another name" in site.message("CloudControlResource/w")
        site.apply(widget(Id="w", Zone="a"))
    assert "DeleteResource" not in operations(writes)
    assert (only(site)["Zone"], site.reason("CloudControlResource/w")) == ("a", "Synced")


@pytest.mark.parametrize("abandoned", [True, False])
def test_a_release_or_delete_that_never_shows_stalls_after_three(site, abandoned):
    site.apply(logs(annotations=ABANDON if abandoned else DISPOSABLE))
    tags = only(site, LOGS)["Tags"]
    site.cloud.control.rewrite(LOGS, lambda model: model | {"Tags": tags})
    for _ in range(9):
        site.cloud.control.fail_next(LOGS, "DELETE", "NotFound")
    with site.writes() as writes:
        site.apply("")
    assert (len(writes), site.reason("LogsLogGroup/app")) == (3, "Stalled")


def test_an_operation_that_runs_for_hours_is_called_overdue(site):
    site.cloud.control.slow(100 * HOURS)
    site.start(policy())
    site.box.advance(3 * HOURS)
    site.box.sweep()
    assert "overdue" in site.message("BatchSchedulingPolicy/fair")
