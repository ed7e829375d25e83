"""A sample of stored state, and the cloud that goes with it. It holds no code, so it outlives its writer.

The cloud is kept as the calls that made it. Replayed, they give new ids, so every later call has its ids
translated both ways. The state itself, digests included, is then restored exactly as it was written.
"""

import json
import re
import threading
import time
import zlib
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import time_machine
import yaml
from boto3.dynamodb.types import Binary, TypeDeserializer, TypeSerializer
from botocore.client import BaseClient

from konverge.model.data import dig, strings
from konverge.model.secret import each_text
from tests.support.site import MANAGED_SERVICES

FOLDER = Path(__file__).parent
_SERVICES = MANAGED_SERVICES | {"secretsmanager"}
_INVENTED_ID = re.compile(
    r"\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[a-z]+-[0-9a-f]{17}|(?:ns|srv)-[0-9a-z]{16}"
    r"|(?<=:app/)[0-9a-f]{16}"
    r"|ecs-svc/[0-9]+|[AZ][0-9A-Z]{11,24}|[0-9a-z]{20}|[0-9a-z]{32}(?:-[0-9a-z]{8})?)\b"
)


def read(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def table_items(site):
    pages = site.client("dynamodb").get_paginator("scan").paginate(TableName=site.box.settings.state_table)
    return sorted(pages.search("Items"), key=lambda item: (item["pk"]["S"], item["sk"]["S"]))


def readable(item):
    """JSON text becomes `{json: value}`, and compressed JSON `{zlib: value}`."""

    def opened(value):
        if isinstance(value, Binary):
            return {"zlib": json.loads(zlib.decompress(bytes(value)))}
        if not isinstance(value, str):
            return int(value)
        return {"json": json.loads(value)} if value.startswith("{") else value

    return {name: opened(TypeDeserializer().deserialize(value)) for name, value in item.items()}


def stored(item):
    def closed(value):
        if not isinstance(value, dict):
            return value
        ((form, inner),) = value.items()
        text = json.dumps(inner, separators=(",", ":"))
        return zlib.compress(text.encode()) if form == "zlib" else text

    return {name: TypeSerializer().serialize(closed(value)) for name, value in item.items()}


@contextmanager
def _around_managed_calls(wrapper):
    make_call = BaseClient._make_api_call

    def call(client, operation, params):
        if client.meta.service_model.service_name not in _SERVICES:
            return make_call(client, operation, params)
        return wrapper(params, lambda sent: make_call(client, operation, sent))

    with patch.object(BaseClient, "_make_api_call", call):
        yield


@contextmanager
def recording(cloud):
    """Lists each write, and each read that showed an id for the first time, with where its ids were."""
    calls, seen, one_at_a_time = [], set(), threading.Lock()

    def record(params, send):
        with one_at_a_time:
            at, start = round(time.time(), 3), len(cloud.calls)
            # Each call takes no time, here and when it is replayed, so AWS's timestamps come out the same.
            with time_machine.travel(at, tick=False):
                answer = send(params)
            call = next(each for each in cloud.calls[start:] if each.service in _SERVICES)
            seen.update(_INVENTED_ID.findall(json.dumps(params)))
            ids = {}
            for location, text in strings(answer | {"ResponseMetadata": None}):
                if (found := _INVENTED_ID.search(text)) and found[0] not in seen:
                    seen.add(found[0])
                    ids[found[0]] = ".".join(map(str, location))
            if call.is_write or ids:
                where = f"{call.account} {call.region} {call.service} {call.operation}"
                params = json.loads(json.dumps(params))
                calls.append({"at": at, "call": where, "params": params, "ids": ids, "write": call.is_write})
        return answer

    with _around_managed_calls(record):
        yield calls


@contextmanager
def restored(site, sample):
    """Inside it, the cloud, the sources, the table and the time are those of the sample."""
    todays, samples = {}, {}

    def translated(data, ids):
        return each_text(data, lambda text: _INVENTED_ID.sub(lambda id: ids.get(id[0], id[0]), text))

    def translate(params, send):
        return translated(send(translated(params, todays)), samples)

    with time_machine.travel(sample["calls"][0]["at"], tick=False) as clock, _around_managed_calls(translate):
        site.box.reset()
        for call in sample["calls"]:
            clock.move_to(call["at"])
            account, region, service, operation = call["call"].split()
            answer = site.client(service, region, account)._make_api_call(operation, call["params"])
            for then, path in call.get("ids", {}).items():
                now = _INVENTED_ID.search(dig(answer, path))[0]
                todays[then], samples[now] = now, then
        clock.move_to(sample["at"], tick=True)
        dynamodb, settings = site.client("dynamodb"), site.box.settings
        with site.box.lose_events():
            for key, text in sample["objects"].items():
                site.upload(text, key=key)
            for item in sample["inbox"]:
                dynamodb.put_item(TableName=settings.inbox_table, Item=item)
            for item in sample["items"]:
                dynamodb.put_item(TableName=settings.state_table, Item=stored(item))
        try:
            yield
        finally:
            site.cloud.clock.reset()
