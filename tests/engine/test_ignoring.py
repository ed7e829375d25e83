"""`konverge/ignore` within lists, and paths that match nothing."""

import json

import pytest

from konverge.diff.ignore import with_live_values
from tests.support.manifests import manifest, security_group

KEY = [{"attributeName": "id", "keyType": "HASH"}]
FIVE = {"readCapacityUnits": 5, "writeCapacityUnits": 5}


def table(ignore, write_units=5):
    throughput = FIVE | {"writeCapacityUnits": write_units}
    index = {"keySchema": KEY, "projection": {"projectionType": "ALL"}, "provisionedThroughput": throughput}
    return manifest(
        "DynamoDBTable",
        "t",
        annotations={"konverge/ignore": ignore},
        tableName="orders",
        keySchema=KEY,
        attributeDefinitions=[{"attributeName": "id", "attributeType": "S"}],
        provisionedThroughput=FIVE,
        globalSecondaryIndexes=[index | {"indexName": name} for name in ("one", "by.two")],
    )


def units(site, name):
    indexes = site.cloud.control.models("AWS::DynamoDB::Table")["orders"]["GlobalSecondaryIndexes"]
    return [index["ProvisionedThroughput"][name] for index in indexes]


@pytest.mark.parametrize(("item", "left"), [("", [80, 80]), ("[*]", [80, 80]), ("[by.two]", [5, 80])])
def test_a_field_within_list_items_is_left_to_others(site, item, left):
    ignore = f"globalSecondaryIndexes{item}.provisionedThroughput.readCapacityUnits"
    site.apply(table(ignore))
    path = "/GlobalSecondaryIndexes/{}/ProvisionedThroughput/ReadCapacityUnits"
    patch = [{"op": "replace", "path": path.format(index), "value": 80} for index in (0, 1)]
    site.client("cloudcontrol").update_resource(
        TypeName="AWS::DynamoDB::Table", Identifier="orders", PatchDocument=json.dumps(patch)
    )
    site.box.advance(5)
    site.sweep()
    assert units(site, "ReadCapacityUnits") == left
    site.apply(table(ignore, write_units=7))
    assert (units(site, "ReadCapacityUnits"), units(site, "WriteCapacityUnits")) == (left, [7, 7])
    assert site.reason("DynamoDBTable/t") == "Synced"


@pytest.mark.parametrize(
    ("document", "complaint"),
    [
        (table("globalSecondaryIndexes.provisionedThroughputs"), "has no field provisionedThroughputs"),
        (table("globalSecondaryIndexes[three].provisionedThroughput"), "matches no item"),
        (table("globalSecondaryIndexes.0.provisionedThroughput"), "by its position"),
        (table("provisionedThroughput.readCapacityUnits.more"), "has no field more"),
        (table("globalSecondaryIndexes[one"), "is not a field"),
        (security_group(annotations={"konverge/ignore": "ingressRules.port"}), "has no field port"),
        (security_group(annotations={"konverge/ignore": "description.text"}), "has no field text"),
    ],
)
def test_a_path_that_matches_nothing_is_an_error(site, document, complaint):
    site.apply(document)
    [problem] = site.report()["problems"]
    assert (problem["severity"], complaint in problem["message"]) == ("error", True)


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ([("a", 1), ("b", 1)], [("b", 2), ("a", 3)], [("a", 3), ("b", 2)]),
        ([("a", 1), ("new", 1)], [("gone", 2), ("a", 3)], [("a", 3), ("new", 1)]),
        ([("a", 1)], [("a", None)], [("a", None)]),
        ([("a", None)], [("a", 2)], [("a", 2)]),
    ],
)
def test_items_are_paired_by_name(ours, theirs, merged):
    def listed(pairs):
        return {"items": [{"name": name} | ({"size": size} if size else {}) for name, size in pairs]}

    assert with_live_values(listed(ours), listed(theirs), ["items.size"]) == listed(merged)


@pytest.mark.parametrize("ignored", [["r[a]"], ["r[a].v"], ["r.v", "r.name"]])
def test_an_item_whose_name_differs_keeps_its_ignored_value_if_the_paths_allow_for_that(ignored):
    ours, live = ({"r": [{"id": "a", "name": name, "v": value}]} for name, value in (("x", 1), ("y", 2)))
    assert with_live_values(ours, live, ignored)["r"][0]["v"] == 2
