"""What format 1 stored of text that was typed into AWS is scrubbed, with no write to AWS."""

import json
import time
from contextlib import contextmanager
from copy import deepcopy

import pytest

from konverge.model.control import Switch
from konverge.model.manifest import CLUSTER
from konverge.scrub import batch
from konverge.scrub.old_history import Unquoter
from tests.engine.test_guesses import APP, FUNCTION, WORD, report_mode
from tests.state.sample import FOLDER, read, restored, table_items
from tests.support.permissions import ungranted

SAMPLE = read(FOLDER / "outsiders-text.yaml")
EVERYTHING = {"deployment": True}


@contextmanager
def upgraded(site):
    # An upgrade starts new processes.
    batch._namespaces_done.clear()
    with restored(site, SAMPLE):
        for item in SAMPLE["history"]:
            site.client("dynamodb").put_item(TableName=site.box.settings.history_table, Item=item)
        # The updates that were refused have succeeded in the replay.
        patch = [{"op": "add", "path": "/Environment", "value": {"Variables": {"MODE": WORD}}}]
        site.client("cloudcontrol").update_resource(
            TypeName=FUNCTION, Identifier="refused", PatchDocument=json.dumps(patch)
        )
        site.box.advance(120)
        report_mode(site, WORD)
        site.cloud.control.rewrite(APP, lambda it: it | {"BuildSpec": WORD})
        for _ in range(400):
            site.cloud.control.fail_next(FUNCTION, "UPDATE", "InvalidRequest")
        assert told(site) == SAMPLE["telling"]
        yield


def told(site):
    tables = site.box.settings.state_table, site.box.settings.history_table
    text = json.dumps([site.client("dynamodb").scan(TableName=it) for it in tables], default=str)
    return [each for each in SAMPLE["telling"] if each in text]


@pytest.mark.parametrize("paused", [False, True])
def test_the_first_sweep_scrubs_it(site, paused):
    with upgraded(site), site.writes() as writes:
        reasons = site.reasons()
        if paused:
            site.request(CLUSTER, "pause", EVERYTHING | {"reason": "upgrade"})
        site.sweep()
        assert told(site) == []
        assert not any(record.state.unscrubbed for record in site.store.snapshot().records.values())
        if paused:
            site.request(CLUSTER, "resume", EVERYTHING)
        site.sweep()
        assert (told(site), site.reasons()) == ([], reasons)
        assert site.status("ECSTaskDefinition/theirs")["specHash"].startswith("k")
    # Only what AWS has refused is tried again.
    assert {each.params.get("Identifier") for each in writes} <= {"refused"}


def test_history_keeps_the_rest_and_gains_no_copy(site):
    with upgraded(site):
        before = site.history("LambdaFunction/repaired"), site.history("SNSTopic/stays")
        site.sweep()
        *earlier, repair = site.history("LambdaFunction/repaired")
        others = [each.having(id=None) for each in site.history("SNSTopic/stays")]
        assert (earlier, others) == (before[0][:-1], before[1])
        assert [(it.old, it.new) for it in repair.diff] == [('{"MODE": "(secret)"}', '{"MODE": "live"}')]


def test_an_edit_that_never_landed_is_still_taken_back_with_no_write(site):
    key = "manifests/refused.yaml"
    with upgraded(site):
        site.sweep()
        with site.writes() as writes:
            site.apply(SAMPLE["objects"][key].partition("  environment:")[0], key=key)
        assert (writes, site.reason("LambdaFunction/refused")) == ([], "Synced")


def left_by_an_empty_namespace(site, count, was_swept=True):
    """As format 1 wrote them. The new value is a secret status field, taken by template."""
    table, now = site.box.settings.history_table, time.time()
    diff = [{"path": "environment", "old": '{"MODE": "marker-typed"}', "new": '{"MODE": "marker-taken"}'}]
    body = json.dumps(json.loads(SAMPLE["history"][0]["body"]["S"]) | {"at": now, "diff": diff})
    if was_swept:
        site.store.stamp(Switch(table=site.store.identity()))
    for number in range(count):
        item = {
            "pk": {"S": "gone#history"},
            "sk": {"S": f"gone/aws.konfig.io/LambdaFunction/f{number} {now:017.6f} abcdef"},
            "body": {"S": body},
            "expires": {"N": str(int(now) + 86400)},
        }
        site.client("dynamodb").put_item(TableName=table, Item=item)
    return lambda: site.client("dynamodb").scan(TableName=table)["Items"]


def test_the_history_of_an_empty_namespace_is_scrubbed_once(site):
    items = left_by_an_empty_namespace(site, 2)
    before = [(it["sk"], it["expires"]) for it in items()]
    with site.calls() as calls:
        site.sweep()
    assert "marker-" not in repr(items())
    assert ([(it["sk"], it["expires"]) for it in items()], ungranted(calls)) == (before, ungranted([]))
    with site.calls() as calls:
        site.sweep()
    assert site.box.settings.history_table not in repr([call.params for call in calls])


def test_the_first_sweep_of_an_empty_table_takes_no_resource_for_removed(site):
    items = left_by_an_empty_namespace(site, 1, was_swept=False)
    site.sweep()
    assert "marker-" in repr(items())
    site.sweep()
    assert "marker-" not in repr(items())


def test_each_sweep_scrubs_a_bounded_part_of_history(site, monkeypatch):
    monkeypatch.setattr("konverge.scrub.leftovers.PAGE_ENTRIES", 2)
    monkeypatch.setattr("konverge.scrub.leftovers.MOST_PAGES", 1)
    items, left = left_by_an_empty_namespace(site, 5), []
    for _ in range(3):
        site.sweep()
        left.append(sum("marker-" in repr(it) for it in items()))
    assert left == [3, 1, 0]


def test_a_failure_to_scrub_history_stops_no_drift_check(site):
    items = left_by_an_empty_namespace(site, 1)
    site.cloud.faults.refuse("dynamodb", "PutItem", "AccessDeniedException", 400, times=1)
    site.box.sweep()
    assert "marker-" in repr(items())
    site.sweep()
    assert "marker-" not in repr(items())


@pytest.mark.parametrize(
    ("message", "clean"),
    [
        (
            'Still differs: spec.env from {"A": "theirs"} to {"A": "ours"}, spec.size from 1 to 2. Retry',
            'Still differs: spec.env from {"A": "(secret)"} to {"A": "ours"}, spec.size from 1 to 2. Retry',
        ),
        ('spec.args from unset to ["theirs"] (fixed)', 'spec.args from unset to ["(secret)"] (fixed)'),
        (f'AWS reports spec.env as "{"x" * 199}…, and more', 'AWS reports spec.env as "(secret)", and more'),
    ],
)
def test_a_message_loses_only_their_values(message, clean):
    unquoter = Unquoter(written=["ours"])
    assert [unquoter.message(each, of_update=True) for each in (message, clean)] == [clean, clean]


@pytest.mark.parametrize(
    ("label", "is_awaited", "stays"),
    [
        ("SNSTopic/stays", False, False),
        ("SNSTopic/stays", True, True),
        ("ECSService/web", True, False),
    ],
)
def test_an_approval_goes_unless_it_is_awaited_and_covers_no_ignored_text(site, label, is_awaited, stays):
    sample, approval = deepcopy(SAMPLE), "0123456789abcdef"
    item = next(each for each in sample["items"] if each["sk"].endswith(label) and "declared" in each)
    item["declared"]["json"]["approved"] = approval
    item["state"]["json"] |= {"approval": approval} if is_awaited else {}
    with restored(site, sample):
        site.sweep()
        assert (approval in repr(table_items(site))) == stays
