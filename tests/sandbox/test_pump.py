"""The pump, with stand-ins for the handlers."""

import json
import re
import threading
from queue import SimpleQueue

import pytest

from konverge import topology
from konverge.model.layout import discovery_parameter
from konverge.model.settings import DEFAULT_SWEEP_MINUTES, Discovery

NEWS = {"news": {"S": "yes"}}


@pytest.fixture
def handle(box, monkeypatch):
    """Replaces a function's handler, and gives the batches that it gets."""

    def replace(function, behaviour=lambda records: ()):
        batches = []

        def handler(event, context):
            batches.append(event["Records"])
            return {
                "batchItemFailures": [{"itemIdentifier": each} for each in behaviour(event["Records"]) or ()]
            }

        monkeypatch.setattr(function.handler, handler)
        return batches

    for function in topology.FUNCTIONS:
        if function.triggers:
            replace(function)
    return replace


def send(box, body, **more):
    box.cloud.client("sqs").send_message(QueueUrl=box.settings.work_queue, MessageBody=body, **more)


def key(name):
    return {"pk": {"S": "a"}, "sk": {"S": name}}


def put(box, name, **attributes):
    box.cloud.client("dynamodb").put_item(TableName=box.settings.state_table, Item=key(name) | attributes)


def bodies(batches):
    return [[message["body"] for message in batch] for batch in batches]


def names(records):
    return [record["dynamodb"]["Keys"]["sk"]["S"] for record in records]


def test_the_deployment_can_be_discovered(box):
    value = box.cloud.client("ssm").get_parameter(Name=discovery_parameter("default"))["Parameter"]["Value"]
    assert Discovery.model_validate_json(value).bucket == box.settings.bucket


def test_every_change_to_a_watched_object_is_announced_as_s3_does(box, handle):
    batches, s3 = handle(topology.INGEST), box.cloud.client("s3")
    bucket = {"Bucket": box.settings.bucket}
    version = s3.put_object(**bucket, Key="manifests/a b+é.yaml", Body=b"a")["VersionId"]
    s3.copy_object(**bucket, Key="manifests/copy", CopySource=bucket | {"Key": "manifests/a b+é.yaml"})
    upload = bucket | {"Key": "manifests/big"}
    upload["UploadId"] = s3.create_multipart_upload(**upload)["UploadId"]
    part = {"PartNumber": 1, "ETag": s3.upload_part(**upload, PartNumber=1, Body=b"a")["ETag"]}
    s3.complete_multipart_upload(**upload, MultipartUpload={"Parts": [part]})
    s3.delete_objects(**bucket, Delete={"Objects": [{"Key": "manifests/copy"}]})
    s3.delete_object(**bucket, Key="manifests/a b+é.yaml", VersionId=version)
    box.expire("manifests/big")
    s3.put_object(**bucket, Key="status/a")
    s3.delete_object(**bucket, Key="requests/a")
    box.drain()
    events = [json.loads(body)["Records"][0] for body in bodies(batches)[0]]
    assert [(event["eventName"], event["s3"]["object"]["key"]) for event in events] == [
        ("ObjectCreated:Put", "manifests/a+b%2B%C3%A9.yaml"),
        ("ObjectCreated:Copy", "manifests/copy"),
        ("ObjectCreated:CompleteMultipartUpload", "manifests/big"),
        ("ObjectRemoved:DeleteMarkerCreated", "manifests/copy"),
        ("ObjectRemoved:Delete", "manifests/a+b%2B%C3%A9.yaml"),
        ("LifecycleExpiration:DeleteMarkerCreated", "manifests/big"),
    ]
    assert events[0]["s3"]["object"]["versionId"] == version


def test_a_stream_has_one_true_record_for_each_real_change(box, handle):
    batches = handle(topology.DISPATCH)
    for value in (b"\xff", b"\xfe", b"\xfe"):
        box.cloud.client("dynamodb").update_item(
            TableName=box.settings.state_table,
            Key=key("a"),
            UpdateExpression="SET news = :news, packed = :packed",
            ExpressionAttributeValues={":news": NEWS["news"], ":packed": {"B": value}},
        )
    put(box, "filtered out", news={"S": "no"})
    box.drain()
    [[made, changed]] = batches
    assert (made["eventName"], changed["eventName"]) == ("INSERT", "MODIFY")
    assert changed["dynamodb"]["OldImage"] == made["dynamodb"]["NewImage"]
    assert changed["dynamodb"]["NewImage"] == key("a") | NEWS | {"packed": {"B": "/g=="}}


def test_the_inbox_stream_carries_the_item(box, handle):
    batches, item = handle(topology.INGEST), {"path": {"S": "a"}, "manifest": {"S": "b"}}
    box.cloud.client("dynamodb").batch_write_item(
        RequestItems={box.settings.inbox_table: [{"PutRequest": {"Item": item}}]}
    )
    box.drain()
    [[record]] = batches
    assert record["dynamodb"]["Keys"] == {"path": {"S": "a"}}
    assert record["dynamodb"]["NewImage"] == item


def test_lost_events_never_arrive(box, handle):
    ingested, dispatched = handle(topology.INGEST), handle(topology.DISPATCH)
    with box.lose_events():
        box.cloud.client("s3").put_object(Bucket=box.settings.bucket, Key="manifests/a.yaml")
        put(box, "lost", **NEWS)
    put(box, "kept", **NEWS)
    box.settle()
    assert (ingested, [names(batch) for batch in dispatched]) == ([], [["kept"]])


def test_messages_come_in_batches_and_delayed_ones_when_due(box, handle):
    batches = handle(topology.RECONCILE)
    send(box, "late", DelaySeconds=600)
    for number in range(11):
        send(box, str(number))
    box.settle(seconds=300)
    assert [len(batch) for batch in batches] == [10, 1]
    box.settle(seconds=400)
    assert bodies(batches)[2:] == [["late"]]


def test_a_failing_message_returns_alone_until_it_is_a_dead_letter(box, handle):
    batches = handle(
        topology.RECONCILE, lambda records: [r["messageId"] for r in records if r["body"] == "bad"]
    )
    send(box, "bad")
    send(box, "good")
    box.settle(seconds=10**5)
    assert bodies(batches) == [["bad", "good"]] + [["bad"]] * (topology.MAX_RECEIVES - 1)
    assert [(letter.source, letter.body) for letter in box.dead_letters()] == [("work", "bad")]

    dead = f"arn:aws:sqs:{box.settings.region}:{box.settings.account}:konverge-default-work-dead"
    batches = handle(topology.RECONCILE, lambda _: ())
    box.cloud.client("sqs").start_message_move_task(SourceArn=dead)
    box.drain()
    assert (bodies(batches), box.dead_letters()) == ([["bad"]], [])


def test_a_stream_retries_from_the_failed_record_and_then_moves_on(box, handle):
    batches = handle(
        topology.DISPATCH,
        lambda records: [r["dynamodb"]["SequenceNumber"] for r in records if names([r]) == ["bad"]],
    )
    for name in ("first", "bad", "behind"):
        put(box, name, **NEWS)
    box.drain()
    put(box, "next", **NEWS)
    box.settle()
    retries = [["bad", "behind"]] * topology.STREAM_RETRIES
    assert [names(batch) for batch in batches] == [["first", "bad", "behind"], *retries, ["next"]]
    assert [names(letter.body) for letter in box.dead_letters()] == [["bad", "behind"]]


def test_only_the_state_streams_batches_are_saved_when_given_up_on(box, handle):
    batches, s3 = handle(topology.DISPATCH, lambda _: 1 / 0), box.cloud.client("s3")
    handle(topology.INGEST, lambda _: 1 / 0)
    put(box, "bad", **NEWS)
    box.cloud.client("dynamodb").put_item(TableName=box.settings.inbox_table, Item={"path": {"S": "a"}})
    box.settle()
    assert {letter.source for letter in box.dead_letters()} == {"state", "inbox"}
    (name,) = (it["Key"] for it in s3.list_objects_v2(Bucket=box.settings.bucket)["Contents"])
    assert re.fullmatch(r"aws/lambda/[\w-]{36}/shardId-\d+/\d{4}/\d\d/\d\d/[\d-]+T[\d.]+-[\w-]{36}", name)
    saved = json.load(s3.get_object(Bucket=box.settings.bucket, Key=name)["Body"])
    assert json.loads(saved["payload"]) == {"Records": batches[-1]}


def test_a_handlers_exception_is_kept_logged_and_retried(box, handle, caplog):
    batches = handle(topology.RECONCILE, lambda _: 1 / 0 if len(batches) == 1 else ())
    send(box, "a")
    box.settle()
    assert bodies(batches) == [["a"], ["a"]]
    assert [type(error) for error in box.errors] == [ZeroDivisionError]
    assert "reconcile failed" in caplog.text


@pytest.mark.parametrize(("when", "made"), [("before", []), ("after", ["PutItem"])])
def test_a_crash_allows_no_cleanup_and_the_message_comes_back(box, handle, when, made):
    def work(_):
        try:
            put(box, "a")
        finally:
            box.cloud.client("dynamodb").list_tables()

    batches = handle(topology.RECONCILE, work)
    send(box, "a")
    box.crash("dynamodb", "PutItem", when)
    box.settle(seconds=topology.RECONCILE.visibility_seconds / 2)
    assert [call.operation for call in box.cloud.calls if call.caller] == made
    box.settle()
    assert (len(batches), box.errors, box.crashes) == (2, [], [])


def test_handlers_that_never_rest_are_an_error(box, handle, monkeypatch):
    monkeypatch.setattr("konverge_sandbox.sandbox._MAX_ROUNDS", 5)
    handle(topology.RECONCILE, lambda _: send(box, "again"))
    send(box, "a")
    with pytest.raises(RuntimeError, match="still waking each other"):
        box.drain()


def test_only_the_schedule_sweeps(box, handle):
    batches = handle(topology.SWEEP)
    box.advance(3600)
    box.settle()
    box.sweep()
    assert bodies(batches) == [[topology.SCHEDULED_SWEEP]]


def test_serving_delivers_as_things_happen_and_sweeps_on_schedule(box, handle):
    seen, stop = SimpleQueue(), threading.Event()
    for function in (topology.RECONCILE, topology.SWEEP):
        handle(function, lambda records: seen.put(records[0]["body"]))
    server = threading.Thread(target=box.serve, args=(stop,))
    server.start()
    try:
        send(box, "a")
        assert seen.get(timeout=30) == "a"
        box.advance(DEFAULT_SWEEP_MINUTES * 60)
        assert seen.get(timeout=30) == topology.SCHEDULED_SWEEP
    finally:
        stop.set()
        server.join()
