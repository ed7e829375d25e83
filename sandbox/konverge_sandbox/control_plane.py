"""The topology's bucket, tables, queues and state machine, made in the cloud and wired to the functions."""

import json
from fnmatch import fnmatchcase
from functools import partial
from typing import Any
from urllib.parse import unquote_plus

from konverge.model.data import Json
from konverge.model.layout import discovery_parameter
from konverge.model.settings import DEFAULT_DEPLOYMENT, DEFAULT_HISTORY_DAYS, Discovery, Settings
from konverge.topology import (
    EVENT_SOURCE,
    FUNCTIONS,
    MAX_RECEIVES,
    NOTIFICATIONS,
    POLL,
    QUEUES,
    SOURCES,
    TABLES,
    Queue,
    QueueTrigger,
    Table,
    machine_definition,
    machine_name,
)
from konverge_sandbox import backends
from konverge_sandbox.cloud import Cloud
from konverge_sandbox.functions import function_arn
from konverge_sandbox.machine import Machine
from konverge_sandbox.strict.s3 import S3
from konverge_sandbox.triggers import QueuePoller, StreamPoller


def _name(part: str) -> str:
    return f"konverge-{DEFAULT_DEPLOYMENT}-{part}"


def settings_for(
    cloud: Cloud, grace_seconds: int, removal_limit: int, cloud_control_services: str
) -> Settings:
    machine = machine_name(DEFAULT_DEPLOYMENT)
    return Settings(
        deployment=DEFAULT_DEPLOYMENT,
        account=cloud.account,
        region=cloud.region,
        bucket=_name("manifests"),
        state_machine=f"arn:aws:states:{cloud.region}:{cloud.account}:stateMachine:{machine}",
        cloud_control_services=cloud_control_services,
        grace_seconds=grace_seconds,
        removal_limit=removal_limit,
        digest_key="sandbox",
        history_days=DEFAULT_HISTORY_DAYS,
        **{f"{table.name}_table": _name(table.name) for table in TABLES},
        **{
            f"{queue.name}_queue": f"{cloud.endpoint}/{cloud.account}/{_name(queue.name)}" for queue in QUEUES
        },
    )


class ControlPlane:
    """Use it under the cloud's lock."""

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        self.events: list[Json] = []
        self.losing_events = False
        self._world = cloud.world
        self._settings = settings
        self._make_bucket()
        self._make_parameter()
        queues = {queue: self._make_queue(queue) for queue in QUEUES}
        self.pollers = [
            QueuePoller(function, trigger, queues[trigger.queue])
            if isinstance(trigger, QueueTrigger)
            else StreamPoller(function, trigger, self._put_object)
            for function in FUNCTIONS
            for trigger in function.triggers
        ]
        for table in TABLES:
            self._make_table(table)
        self._world.listeners["events",] = self._on_event
        self.machine = Machine(machine_definition(function_arn(settings, POLL), "aws"))
        self._world.machines[settings.state_machine] = self.machine

    def send(self, queue: Queue, body: str) -> None:
        self._moto("sqs").send_message(_name(queue.name), body)

    def expire(self, key: str) -> None:
        settings = self._settings
        S3(self._world, "s3", settings.account, settings.region).expire(settings.bucket, key)

    def _moto(self, service: str) -> Any:
        return backends.backend(service, self._settings.account, self._settings.region)

    def _put_object(self, key: str, data: bytes) -> None:
        self._moto("s3").put_object(self._settings.bucket, key, data)

    def _make_bucket(self) -> None:
        bucket = self._settings.bucket
        self._moto("s3").create_bucket(bucket, self._settings.region)
        self._moto("s3").put_bucket_versioning(bucket, "Enabled")
        self._world.listeners["s3", bucket] = self._on_object

    def _make_parameter(self) -> None:
        settings = self._settings
        unused = dict.fromkeys(("description", "allowed_pattern", "keyid", "tier", "policies"))
        self._moto("ssm").put_parameter(
            name=discovery_parameter(settings.deployment),
            value=Discovery.of(settings).model_dump_json(),
            parameter_type="String",
            data_type="text",
            overwrite=False,
            tags=[],
            **unused,
        )

    def _make_queue(self, queue: Queue) -> Any:
        dead = self._moto("sqs").create_queue(_name(f"{queue.name}-dead"))
        redrive = json.dumps({"deadLetterTargetArn": dead.queue_arn, "maxReceiveCount": MAX_RECEIVES})
        return self._moto("sqs").create_queue(_name(queue.name), RedrivePolicy=redrive)

    def _make_table(self, table: Table) -> None:
        keys = {
            name: role for name, role in ((table.partition_key, "HASH"), (table.sort_key, "RANGE")) if name
        }
        index = {
            "IndexName": table.index,
            "KeySchema": [{"AttributeName": table.index, "KeyType": "HASH"}],
            "Projection": {"ProjectionType": "KEYS_ONLY"},
        }
        self._moto("dynamodb").create_table(
            _name(table.name),
            schema=[{"AttributeName": name, "KeyType": role} for name, role in keys.items()],
            attr=[{"AttributeName": name, "AttributeType": "S"} for name in (*keys, table.index) if name],
            global_indexes=[index] if table.index else None,
            billing_mode="PAY_PER_REQUEST",
            tags=[],
            **dict.fromkeys(("throughput", "indexes", "streams", "sse_specification")),
            **dict.fromkeys(("deletion_protection_enabled", "warm_throughput")),
        )
        stream = ("dynamodb", self._settings.account, self._settings.region, _name(table.name))
        self._world.listeners[stream] = partial(self._on_item, table)

    def _on_object(self, record: Json) -> None:
        key, name = unquote_plus(record["s3"]["object"]["key"]), f"s3:{record['eventName']}"
        wanted = [
            event for prefix, events in NOTIFICATIONS.items() if key.startswith(prefix) for event in events
        ]
        if not self.losing_events and any(fnmatchcase(name, event) for event in wanted):
            self.send(SOURCES, json.dumps({"Records": [record]}))

    def _on_item(self, table: Table, record: Json) -> None:
        for poller in self.pollers:
            if not self.losing_events and isinstance(poller, StreamPoller) and poller.table == table:
                poller.add(record)

    def _on_event(self, event: Json) -> None:
        if event["source"] == EVENT_SOURCE:
            self.events.append(event)
