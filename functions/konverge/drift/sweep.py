"""The drift check, and the backstop for lost events. It reads, compares, and wakes what differs.

A small deployment is swept here, in one invocation. A larger one is swept in the steps of `rounds.py`.
"""

import time
from collections import Counter
from collections.abc import Sequence

from konverge.drift import compare, rounds
from konverge.drift.backstop import Census, catch_up_sources, report_version, review_arrivals
from konverge.drift.report import report
from konverge.drift.trail import mend_index
from konverge.kinds.registry import kind_of
from konverge.model.round import Checked, Totals
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.runtime import switch
from konverge.runtime.deployment import Deployment
from konverge.scrub.batch import needs_scrubbing
from konverge.scrub.leftovers import scrub_leftovers
from konverge.store.pages import Page
from konverge.topology import SWEEP

# A table that ends within so many calls is swept without asking whether a round is under way.
_FIRST_CALLS = 3
# In one account and region. More would take over a minute at the rate that the sweep keeps to.
MOST_CLOUD_CONTROL_READS = 600
# A slice that starts then may still hang for four timeouts.
_LAST_START_SECONDS = SWEEP.timeout_seconds / 2


def sweep(deployment: Deployment, requests: Sequence[str], at_once: bool) -> Totals:
    """One that someone has requested sees all that they have just done, and retries what has failed."""
    now, page = time.time(), deployment.page(consistent=bool(requests)).read(_FIRST_CALLS)
    scrub_leftovers(deployment, page.others.history_walk)
    # A round is finished even if the table has shrunk, since `sync` may be waiting for its answer.
    is_in_round = (
        page.round().steps if page.is_last else rounds.is_under_way(deployment.rounds.current(), now)
    )
    if not is_in_round and page.read().is_last:
        census, reads = Census(now, retry_failed=bool(requests)), Counter[str]()
        for record in page.records.values():
            census.count(record)
            if needs_scrubbing(record, page.records.get):
                census.overdue.add(record.key)
            if (place := record.instance.place) and compare.is_read_singly(record):
                reads[place.scope] += 1
        if max(reads.values(), default=0) <= MOST_CLOUD_CONTROL_READS:
            checked = _sweep_whole(deployment, page, census)
            return report(deployment, [checked], page.others.sweeps, now, requests)
    return rounds.tick(deployment, page, now, requests, at_once)


def _sweep_whole(deployment: Deployment, page: Page, census: Census) -> Checked:
    """With every record at hand, references are resolved with no further call."""
    records, sources = page.records, page.others.sources
    controls = switch.keep(deployment, page.others.controls)

    # Catching up comes first, so that an account that hangs cannot prevent it.
    reports = {
        name: report_version(name, sources.get(name), map(records.__getitem__, census.by_source[name]))
        for name in sorted(sources.keys() | census.by_source)
    }
    catch_up_sources(deployment, sources, reports, records)
    review_arrivals(deployment, controls)
    overdue = census.wake(deployment)
    if pause := controls.pause_at(census.now):
        return Checked(overdue=overdue, paused=pause.reason)

    mend_index(deployment, records.values(), page.others.handles)
    graph = Graph(Records(records, controls), kind_of, deployment.home)
    graph.records.may_lag = not census.retry_failed
    checked, left = compare.check(deployment, graph, census.resting, census.now + _LAST_START_SECONDS)
    compare.leave_unread(checked, left, compare.OUT_OF_TIME)
    checked.overdue, checked.stuck = overdue, census.stuck
    return checked
