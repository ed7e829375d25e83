"""Writes the sample for the current format: `python -m tests.state.make_sample`.

Run it once, when the format's number goes up. The samples of earlier formats are never written again.
"""

import json
import time
from pathlib import Path

import yaml

from konverge.model.layout import is_source
from konverge.store.table import FORMAT
from konverge_sandbox.sandbox import Sandbox
from tests.state.sample import FOLDER, readable, recording, table_items
from tests.support.manifests import DISPOSABLE, manifest, role, subnet, vpc
from tests.support.site import Site

EXAMPLES = Path(__file__).parents[2] / "examples"
POLICY = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:Get*", "Resource": "*"}]}
WORKER = {"name": "worker"}
CONTAINER = {
    "image": "app",
    "environment": {"PASSWORD": "{{resolve:secretsmanager:db}}"},
    "resourceRequirements": [{"type": "VCPU", "value": "1"}, {"type": "MEMORY", "value": "2048"}],
}
OTHER_KINDS = [
    role(description="Reads for ${{ BatchJobQueue/jobs.jobQueueArn }}"),
    manifest("IAMPolicy", "read", policyName="read", policyDocument=POLICY),
    manifest("IAMRolePolicy", "read", roleRef=WORKER, policyName="read", policyDocument=POLICY),
    manifest("IAMInstanceProfile", "worker", instanceProfileName="worker", roleRef=WORKER),
    manifest("PlacementGroup", "near", groupName="near", strategy="cluster"),
    manifest("BatchJobDefinition", "secret", name="secret", type="container", containerProperties=CONTAINER),
    manifest(
        "CloudControlResource", "logs", typeName="AWS::Logs::LogGroup", desiredState={"LogGroupName": "jobs"}
    ),
    manifest("IAMRole", "watched", annotations={"konverge/observe": "outside"}),
    role("adopted", annotations={"konverge/adopt": "adopted"}),
    role("drifted", description="As declared", annotations={"konverge/drift": "report"}),
]
HEADER = f"""\
# The stored state of format {FORMAT}, as make_sample.py took it from a sandbox. It never changes.
# `items` is the state table, `objects` and `inbox` are the sources, and `calls` made the cloud.
"""


def growing(cidr):
    allow = {"konverge/replace": "allow"}
    return [vpc(namespace="growing", cidrBlock=cidr, annotations=allow), subnet(namespace="growing")]


def live_a_little(site):
    secrets, iam, dynamodb = map(site.client, ("secretsmanager", "iam", "dynamodb"))
    secrets.create_secret(
        Name="db", SecretString="example", ClientRequestToken="the-first-version".ljust(32, "-")
    )
    for name in ("outside", "adopted"):
        iam.create_role(RoleName=name, AssumeRolePolicyDocument=role()["spec"]["assumeRolePolicyDocument"])
    for name in ("accounts", "team-stack", "fair-share", "web-service"):
        site.apply((EXAMPLES / f"{name}.yaml").read_text(), key=f"manifests/{name}.yaml")
    site.apply(*OTHER_KINDS, key="manifests/others.yaml")
    site.apply(role("tenant"), key="namespaces/payments/role.yaml")
    site.apply(role(description="A forgotten copy"), key="manifests/rival.yaml")
    site.apply(subnet("waiting", vpcRef={"name": "absent"}), key="manifests/waiting.yaml")
    item = {"path": {"S": "role"}, "manifest": {"S": json.dumps(role("inbox"))}}
    dynamodb.put_item(TableName=site.box.settings.inbox_table, Item=item)

    site.apply(*growing("10.0.0.0/16"), key="manifests/growing.yaml")
    site.apply(*growing("10.0.0.0/17"), key="manifests/growing.yaml")

    # One removal is done, one is held by the invalid source, and one is in its grace period.
    site.apply(
        role("gone"), role("held"), role("pending", annotations=DISPOSABLE), key="manifests/going.yaml"
    )
    site.apply(role("held"), role("pending", annotations=DISPOSABLE), key="manifests/going.yaml")
    site.apply(vpc("typo", cidrBlock="10/8"), key="manifests/invalid.yaml")
    site.apply(role("pending", annotations=DISPOSABLE), key="manifests/going.yaml")
    iam.update_role(RoleName="drifted", Description="Changed by hand")
    site.sweep()
    site.remove("manifests/going.yaml")
    site.box.drain()
    site.cloud.control.slow(60)
    site.start(manifest("BatchSchedulingPolicy", "in-flight", name="late"), key="manifests/late.yaml")


def take_sample(site):
    with recording(site.cloud) as calls:
        live_a_little(site)
    # The switch names its table, so any other would start paused.
    s3, items = site.client("s3"), [readable(it) for it in table_items(site) if it["sk"] != {"S": "switch"}]
    keys = [entry["Key"] for entry in s3.list_objects_v2(Bucket=site.bucket)["Contents"]]
    in_use = json.dumps([items, [call["params"] for call in calls if call["write"]]])
    in_use += json.dumps([call["params"] for call in calls if any(id in in_use for id in call["ids"])])
    for call in calls:
        call["ids"] = {id: path for id, path in call["ids"].items() if id in in_use}
    return {
        "at": time.time(),
        "items": items,
        "objects": {
            key: s3.get_object(Bucket=site.bucket, Key=key)["Body"].read().decode()
            for key in filter(is_source, keys)
        },
        "inbox": site.client("dynamodb").scan(TableName=site.box.settings.inbox_table)["Items"],
        "calls": [call for call in calls if call.pop("write") or call["ids"]],
    }


class Compact(yaml.SafeDumper):
    """An item's attributes each start a line, and files are written as they are."""

    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)

    def expect_node(self, *args, **options):
        if len(self.indents) > 2 and isinstance(self.event, yaml.CollectionStartEvent):
            self.event.flow_style = True
        super().expect_node(*args, **options)


Compact.add_representer(str, Compact.represent_str)

if __name__ == "__main__":
    with Sandbox() as box:
        sample = take_sample(Site(box))
    with (FOLDER / f"format-{FORMAT}.yaml").open("x") as file:
        file.write(HEADER + yaml.dump(sample, Dumper=Compact, sort_keys=False, width=110))
