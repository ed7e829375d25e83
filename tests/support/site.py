"""A sandbox, driven and inspected as a user would."""

import json
import time
from contextlib import contextmanager
from uuid import uuid4

import yaml

from konverge.ingest.arrivals.holds import QUIET_SECONDS
from konverge.lifecycle.status.conditions import status_of
from konverge.model.layout import STATUS, status_key
from konverge.model.manifest import CLUSTER, Key
from konverge.model.provider import namespace_key
from konverge.model.request import request_key
from konverge.model.source import DriftChecks
from konverge.store.history import History
from konverge.store.state import Store

STACK = "manifests/stack.yaml"
MANAGED_SERVICES = {
    "batch",
    "cloudcontrol",
    "ec2",
    "ecs",
    "iam",
    "resourcegroupstaggingapi",
    "servicediscovery",
}


class Site:
    def __init__(self, box):
        self.box, self.cloud, self.bucket = box, box.cloud, box.settings.bucket
        self.client = box.cloud.client
        self.store = Store(self.client("dynamodb"), box.settings.state_table)

    # Acting

    def upload(self, *documents, key=STACK):
        """Documents, or one ready-made text."""
        ready_made = documents and isinstance(documents[0], str | bytes)
        body = documents[0] if ready_made else yaml.safe_dump_all(documents, sort_keys=False)
        self.client("s3").put_object(Bucket=self.bucket, Key=key, Body=body)

    def start(self, *documents, key=STACK):
        """Uploads, and delivers what follows with no delay. A new namespace's wait is skipped."""
        self.upload(*documents, key=key)
        self.box.drain()
        if self.store.cluster().controls.arrivals:
            self.box.advance(QUIET_SECONDS + 0.001)
            self.box.drain()

    def remove(self, key=STACK):
        self.client("s3").delete_object(Bucket=self.bucket, Key=key)

    def settle(self, seconds=900):
        self.box.settle(seconds)

    def apply(self, *documents, key=STACK):
        self.upload(*documents, key=key)
        self.settle()

    def sweep(self):
        self.box.sweep()
        self.settle()

    def lose_state(self):
        dynamodb, table = self.client("dynamodb"), self.box.settings.state_table
        with self.box.lose_events():
            for item in dynamodb.scan(TableName=table)["Items"]:
                dynamodb.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})

    def back_up_state(self):
        return self.client("dynamodb").scan(TableName=self.box.settings.state_table)["Items"]

    def restore_state(self, backup):
        """Under the same name, which is the case that a name alone cannot tell."""
        dynamodb, name = self.client("dynamodb"), self.box.settings.state_table
        table = dynamodb.describe_table(TableName=name)["Table"]
        self.box.advance(600)
        dynamodb.delete_table(TableName=name)
        schema = {key: table[key] for key in ("TableName", "KeySchema", "AttributeDefinitions")}
        (index,) = table["GlobalSecondaryIndexes"]
        indexes = [{key: index[key] for key in ("IndexName", "KeySchema", "Projection")}]
        dynamodb.create_table(**schema, GlobalSecondaryIndexes=indexes, BillingMode="PAY_PER_REQUEST")
        with self.box.lose_events():
            for item in backup:
                dynamodb.put_item(TableName=name, Item=item)

    def lose_status(self):
        """Without its status objects too, a resource can be found again only by its name or its mark."""
        s3 = self.client("s3")
        with self.box.lose_events():
            for each in s3.list_objects_v2(Bucket=self.bucket, Prefix=STATUS).get("Contents", ()):
                s3.delete_object(Bucket=self.bucket, Key=each["Key"])

    def request(self, namespace, verb, body):
        key = request_key(namespace, verb, uuid4().hex)
        self.upload(body if isinstance(body, str) else json.dumps(body), key=key)
        self.settle()
        return self.report(key)

    def approval(self, label):
        record = self.record(label)
        return {"key": record.key, "uid": record.declared.uid, "change": status_of(record)["approval"]}

    def approve(self, *labels):
        approvals = [self.approval(label) for label in labels]
        return self.request(approvals[0]["key"].namespace, "approve", {"approvals": approvals})

    def retry(self, label):
        record = self.record(label)
        retries = [{"key": record.key, "uid": record.declared.uid}]
        return self.request(record.key.namespace, "retry", {"retries": retries})

    # Looking. A label is `Kind/name` or `namespace/Kind/name`.

    def key(self, label):
        *namespace, kind, name = label.split("/")
        key = Key.of(CLUSTER if kind == "AWSProvider" else [*namespace, "default"][0], kind, name)
        return namespace_key(name) if kind == "Namespace" else key

    def record(self, label):
        return self.store.records([self.key(label)]).get(self.key(label))

    def history(self, label):
        """The earliest first."""
        history = History(self.client("dynamodb"), self.box.settings.history_table)
        return history.of(self.key(label), 100, time.time())[::-1]

    def status(self, label):
        return status_of(self.record(label), DriftChecks(self.store.sweeps()))

    def condition(self, label, name="Ready"):
        return next(c for c in self.status(label)["conditions"] if c["type"] == name)

    def reason(self, label):
        return self.condition(label)["reason"]

    def message(self, label):
        return self.condition(label)["message"]

    def reasons(self):
        """Of every resource, by `Kind/name`."""
        records = self.store.snapshot().records
        return {f"{k.kind}/{k.name}": status_of(r)["conditions"][0]["reason"] for k, r in records.items()}

    def report(self, key=STACK):
        s3 = self.client("s3")
        try:
            return json.load(s3.get_object(Bucket=self.bucket, Key=status_key(key))["Body"])
        except s3.exceptions.NoSuchKey:
            return None

    def vpcs(self, **where):
        return [vpc for vpc in self.client("ec2", **where).describe_vpcs()["Vpcs"] if not vpc["IsDefault"]]

    @contextmanager
    def calls(self):
        """Afterwards, the list holds every call that konverge made inside the block."""
        made, start = [], len(self.cloud.calls)
        yield made
        made += [call for call in list(self.cloud.calls)[start:] if call.caller]

    @contextmanager
    def writes(self):
        """The same, for writes to managed services only."""
        made = []
        with self.calls() as calls:
            yield made
        made += [call for call in calls if call.is_write and call.service in MANAGED_SERVICES]


def operations(calls):
    return [call.operation for call in calls]
