"""The bucket's copies of guardrails follow the table, even if the stream's batches are lost."""

import json

import pytest

from konverge.drift.guardrails import mend_copies
from konverge.handlers.runtime import deployment
from konverge.model.guardrail import COPIES
from konverge.store import pages
from tests.guardrails.test_enforcement import RULES, guardrail
from tests.support.manifests import vpc


def copies(site):
    bucket = deployment().bucket
    found = {name: json.loads(bucket.read(name).data) for name in bucket.versions(COPIES)}
    return {name.removeprefix(COPIES): json.dumps(it["manifest"]) for name, it in found.items()}


@pytest.fixture
def apply_unseen(site, monkeypatch):
    """Applies an upload, and leaves the copies as a lost batch does."""

    def apply(*documents):
        with monkeypatch.context() as patch:
            patch.setattr("konverge.dispatch.guardrails.on_guardrail_changes", lambda *_: None)
            site.apply(*documents, key=RULES)

    return apply


@pytest.mark.parametrize("page_items", [pages.PAGE_ITEMS, 3])
def test_the_sweep_mends_the_copies(site, apply_unseen, monkeypatch, page_items):
    site.apply(guardrail("edited", "1 == 1"), guardrail("removed", "true"), key=RULES)
    apply_unseen(guardrail("edited", "2 == 2"), guardrail("added", "true"))
    assert copies(site).keys() == {"edited", "removed"}
    monkeypatch.setattr(pages, "PAGE_ITEMS", page_items)
    site.sweep()
    assert copies(site).keys() == {"edited", "added"}
    assert "2 == 2" in copies(site)["edited"]


def test_a_copy_that_is_right_costs_the_sweep_no_call(site):
    def sweep():
        with site.calls() as calls:
            site.sweep()
        return sorted(call.operation for call in calls if call.caller == "sweep")

    site.apply(vpc())
    # The first two stamp the table and learn its identity.
    site.sweep()
    site.sweep()
    without = sweep()
    site.apply(guardrail("a", "true"), key=RULES)
    assert sweep() == without


@pytest.mark.parametrize("has_sources", [True, False])
def test_a_sweep_of_a_lost_table_deletes_no_copy(site, has_sources):
    site.apply(guardrail("a", "true"), key=RULES)
    site.lose_state()
    if not has_sources:
        with site.box.lose_events():
            site.remove(RULES)
    with site.calls() as calls:
        site.box.sweep()
        site.settle(5)
    assert "DeleteObject" not in {call.operation for call in calls if call.caller == "sweep"}
    assert copies(site).keys() == {"a"}


def test_a_table_that_is_older_than_a_guardrail_keeps_its_copy(site):
    site.apply(vpc())
    backup = site.back_up_state()
    site.apply(guardrail("a", "true"), key=RULES)
    site.apply("kind: [", key=RULES)
    site.restore_state(backup)
    site.sweep()
    site.sweep()
    assert copies(site).keys() == {"a"}


@pytest.mark.parametrize("is_lost", [False, True])
def test_what_a_sweep_read_earlier_does_not_undo_a_copy(site, is_lost):
    site.apply(guardrail("a", "1 == 1"), key=RULES)
    earlier = site.store.cluster().records
    site.apply(guardrail("a", "2 == 2"), guardrail("b", "true"), key=RULES)
    if is_lost:
        site.lose_state()
    mend_copies(deployment(), deployment().bucket.versions(""), earlier, is_caught_up=True)
    assert "2 == 2" in copies(site)["a"]
    assert is_lost or "b" in copies(site)


def test_a_copy_that_the_bucket_refuses_does_not_stop_the_sweep(site, apply_unseen, log):
    apply_unseen(guardrail("a", "true"))
    site.cloud.faults.refuse("s3", "PutObject", "AccessDenied")
    site.sweep()
    assert (copies(site), site.box.errors) == ({}, [])
    assert any("Could not mend" in line for line in log)
    site.sweep()
    assert copies(site).keys() == {"a"}
