import json

import pytest
import yaml

from konverge.client.formats import to_json, to_yaml
from tests.support.manifests import manifest, subnet, vpc

AWKWARD = ["012345678901", "0o17", "1e3", "1_000", "22:22", "y", "~", "", "2012-10-17", "a\n b \n", "é😀"]
CONTROLS = ["\x1b[2J", "\x9b", "\x85", "\u202e", "a\u2028b"]


def labelled(name, **labels):
    document = vpc(name)
    document["metadata"]["labels"] = labels
    return document


def names(result):
    return [item["metadata"]["name"] for item in result.json["items"]]


def interrupt():
    raise KeyboardInterrupt


def test_kinds_and_namespaces_are_named_as_in_kubectl(konverge, site):
    site.apply(vpc(), subnet(), vpc("theirs", namespace="team"), manifest("AWSProvider", "own"))
    for kind in ("VPC", "vpcs", "Vpc.aws.konfig.io", "vpcs.aws"):
        assert names(konverge("get", kind, "-o", "json")) == ["main"]
    assert names(konverge("get", "-o", "json")) == ["own", "a", "main"]
    assert names(konverge("get", "-n", "team", "-o", "json")) == ["theirs"]
    assert names(konverge("get", "vpc", "-A", "-o", "json")) == ["main", "theirs"]
    assert names(konverge("get", "awsproviders", "-n", "team", "-o", "json")) == ["own"]
    assert konverge("get", "VPC/main", "-o", "json").json["status"] == site.status("VPC/main")


def test_labels_select(konverge, site):
    site.apply(labelled("a", tier="web", team="x"), labelled("b", tier="db"), labelled("c"))
    expected = {
        "tier=web": "a",
        "tier == db": "b",
        "tier!=web": "bc",
        "tier in (web, db),!team": "b",
        "tier notin (web,db)": "c",
        "tier": "ab",
    }
    assert {s: "".join(names(konverge("get", "-l", s, "-o", "json"))) for s in expected} == expected
    for selector in ("tier in web", "a=b,", "!a=b", "a=(b"):
        assert "cannot read the selector" in konverge("get", "-l", selector, code=1).err


def test_a_piped_table_has_one_plain_line_for_each_resource(konverge, site):
    site.apply(vpc("v" * 120))
    header, row = konverge("get", "-o", "wide").out.splitlines()
    cells = dict(zip(header.split(), row.split(maxsplit=8), strict=True))
    assert (cells["NAME"], cells["READY"], cells["ID"]) == (
        "VPC/" + "v" * 120,
        "True",
        site.vpcs()[0]["VpcId"],
    )


def test_nothing_found_is_an_error_only_for_a_name(konverge):
    assert konverge("get", "vpc").out == ""
    assert konverge("get", "-o", "json").json == {"items": []}
    assert "there is no VPC/main" in konverge("get", "vpc", "main", code=1).err
    assert "there is no VPC/main" in konverge("describe", "vpc", "main", code=1).err
    assert "Did you mean Subnet?" in konverge("get", "subent", code=1).err


def test_a_bare_get_mentions_a_rejected_source(konverge, site):
    site.apply(vpc(cidrBlock="wide"))
    assert "manifests/stack.yaml was rejected" in konverge("get").err


@pytest.mark.parametrize("where", [(), ("-A",), ("-o", "json")])
def test_a_rejected_source_fails_the_check_for_what_is_not_ready(konverge, site, where):
    site.apply(vpc())
    konverge("get", "--not-ready", *where)
    site.apply(vpc(cidrBlock="wide"))
    assert "1 source rejected" in konverge("get", "--not-ready", *where, code=1).err
    konverge("get", "vpc", "--not-ready", *where)


def test_yaml_output_can_be_applied_again(konverge, site):
    site.apply(vpc(tags={"account": "012345678901"}), subnet())
    out = konverge("get", "-o", "yaml").out
    assert 'account: "012345678901"' in out
    understood = konverge("validate", "-", "-o", "json", stdin=out).json["items"]
    assert understood == [site.record(label).manifest.to_json() for label in ("Subnet/a", "VPC/main")]


@pytest.mark.parametrize(("write", "read"), [(to_yaml, yaml.safe_load), (to_json, json.loads)])
def test_data_reads_back_the_same_and_holds_no_control_characters(write, read):
    data = {text: text for text in [*AWKWARD, *CONTROLS, "word " * 100]}
    assert read(write(data)) == data
    assert write(data).replace("\n", "").isprintable()


def test_yaml_quotes_what_other_parsers_take_for_numbers_or_booleans():
    assert to_yaml(["089", "0o17", "1e3", "y", "plain"]) == '- "089"\n- "0o17"\n- "1e3"\n- "y"\n- plain\n'


def test_watch_prints_each_change_once(konverge, site, pauses):
    site.upload(vpc())
    pauses += [site.settle, site.sweep, site.remove, site.box.drain, site.settle, interrupt]
    rows = konverge("get", "--watch").out.splitlines()
    assert [row.split()[2] for row in rows] == ["REASON", "Synced", "PendingDeletion", "Gone"]


def test_describe_shows_the_whole_resource_and_its_neighbours(konverge, site):
    site.apply(vpc(tags={"note": "[bold]x[/bold]"}), subnet())
    out = konverge("describe", "vpc", "main").out
    for part in (
        "manifests/stack.yaml",
        "[bold]x[/bold]",
        site.vpcs()[0]["VpcId"],
        "AWS matches the manifest",
    ):
        assert part in out
    assert "Used by:\n  Subnet/a  Ready" in out
    assert "Uses:\n  VPC/main  Ready" in konverge("describe", "subnet/a").out
