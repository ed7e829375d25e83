"""What format 1 stored of text that was typed into AWS is scrubbed, with no write to AWS."""

import json
from contextlib import contextmanager

import pytest

from konverge.model.manifest import CLUSTER
from konverge.scrub import batch
from konverge.scrub.old_history import Unquoter
from tests.engine.test_guesses import APP, FUNCTION, WORD, report_mode
from tests.state.sample import FOLDER, read, restored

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
