"""The native kinds, against what real AWS accounts answered."""

import json
import os
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from konverge.client.export.draft import Draft
from konverge.client.formats import to_yaml
from konverge.diff.three_way import declared
from konverge.drift.handles import handles_of
from konverge.drift.trail import Call, wake_touched
from konverge.kinds.listing import Found, survey
from konverge.kinds.registry import KINDS, kind_of
from konverge.lifecycle.decide import decide
from konverge.lifecycle.decisions import Idle, Synced, Update, Wait
from konverge.lifecycle.neighbours import completed
from konverge.lifecycle.situation import Situation
from konverge.manifests.parse import parse
from konverge.model.kind import Probe, Target
from konverge.model.ownership import MARK_KEYS, UID_TAG, mark_of
from konverge.model.provider import Route
from konverge.model.record import Record
from konverge.model.secret import PLACEHOLDER, each_text
from konverge.model.state import AccountRegion, Binding, Instance, Status
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.references.resolve import resolve
from tests.support.manifests import manifest
from tests.support.recordings import ROLE, RecordedAccount, Write, accounts_in

CORPUS = Path(os.environ.get("KONVERGE_CORPUS", "unset")) / "aws" / "native"
pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="KONVERGE_CORPUS is not set")


def recordings(folder):
    return {file.name: json.loads(file.read_text()) for file in sorted((CORPUS / folder).glob("*.json"))}


def record_of(document):
    parsed = parse([("recorded.yaml", to_yaml(document).encode())])
    assert parsed.valid, parsed.problems
    return Record.of(parsed.documents[0].manifest)


def target_of(kind, record):
    fields, tags = kind.split_tags(resolve(kind, record, Records()).fields)
    mark = mark_of("test", record.key) | {UID_TAG: "new"}
    return Target(kind.desired(fields), tags | mark if kind.traits.marked else {}, "a" * 32), mark


def assert_only_marks(kind, record, live):
    """With no state, the engine neither changes a field nor asks for a replacement."""
    (target, mark), graph = target_of(kind, record), Graph(Records(), kind_of, Route("1" * 12, "us-east-1"))
    decision = decide(completed(Situation(record, kind, 0, mark, target=target, live=live), graph))
    match decision:
        case Update(delta=delta):
            assert (delta.changes, delta.drop_tags) == ({}, ())
            assert delta.put_tags.keys() <= set(MARK_KEYS)
        case Wait(message) | Idle(message=message):
            # It was recorded in a transition, or in a state that AWS calls unusable.
            assert (why := live.busy or live.pending or live.broken), message
            assert why in message
        case _:
            assert isinstance(decision, Synced)


def check(kind, account, found):
    assert isinstance(found, Found), repr(found.__cause__)
    draft = Draft.of(kind, found, "recorded")
    assert [note for note in draft.notes if "may be a secret" not in note] == []
    document = draft.document()
    adopting = record_of(document)
    target, mark = target_of(kind, adopting)
    probe = Probe(
        "",
        kind.aws_name(target.fields),
        mark_of("test", adopting.key),
        frozenset(declared(kind, target.fields)),
    )
    live = kind.lookup(account, probe, found.adopt_as)
    assert_only_marks(kind, adopting, replace(live, adopted_as=found.adopt_as))

    if kind.traits.marked:
        # As if konverge had made it, and then lost its state: it is searched for, and may be replaced.
        document = each_text(document, lambda text: text.replace(PLACEHOLDER, "typed"))
        del document["metadata"]["annotations"]["konverge/adopt"]
        document["metadata"]["annotations"]["konverge/replace"] = "allow"
        # One that has no name is searched for by its mark, which a recording lacks.
        candidates = kind.find(account, [probe]) if probe.name else [live]
        [again] = [each for each in candidates if each.identifier == live.identifier]
        marked = replace(again, tags=again.tags | mark | {UID_TAG: "lost"})
        assert_only_marks(kind, record_of(document), marked)

    empty = RecordedAccount({"GetRole": {"Role": ROLE | {"Arn": target.fields.get("roleRef")}}})
    with pytest.raises(Write):
        kind.create(empty, target)


@pytest.mark.parametrize("service", ["batch", "cloudmap", "ec2", "ecs", "iam"])
def test_each_resource_is_exported_adopted_and_found_again_with_no_change(service):
    checked, failures = 0, []
    for file, recording in recordings(service).items():
        for kind, name, account in accounts_in(recording):
            for found in list(survey(KINDS[kind], account)):
                checked += 1
                try:
                    check(KINDS[kind], account, found)
                except Exception as error:
                    failures.append(f"{file}: {kind} {name}: {error!r:.400}")
    assert checked
    assert not failures, "\n".join(failures[:20])


def managed(resource, name, call):
    record = record_of(manifest(resource["kind"], name, annotations={"konverge/observe": name}))
    place = AccountRegion(provider="default", account=call.account, region=call.region)
    instance = Instance(place, existence=Binding(resource["identifier"], 0))
    return record.having(instance, Status(outputs=resource["outputs"]))


def woken_by(call, records):
    handles = [handle for record in records for handle in handles_of(record, kind_of(record))]
    deployment, woken = Mock(), set()
    deployment.handles.ending_in = lambda _, word: [each for each in handles if each.words[-1] == word]
    deployment.store.records = lambda keys: {each.key: each for each in records if each.key in keys}
    deployment.work_queue.send = lambda touches: woken.update(json.loads(each)["key"] for each in touches)
    wake_touched(deployment, call)
    return [record.key in woken for record in records]


def test_each_cloudtrail_event_wakes_just_what_it_changed():
    events = recordings("cloudtrail")
    assert events
    for file, recording in events.items():
        call, resources = Call.model_validate(recording["event"]), recording["resources"]
        records = [managed(resource, f"r{index}", call) for index, resource in enumerate(resources)]
        assert woken_by(call, records) == [resource["woken"] for resource in resources], file
