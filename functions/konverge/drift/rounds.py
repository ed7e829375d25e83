"""Sweeping a large deployment in steps, each an invocation that the sweeps queue starts.

A round surveys the table a page at a time, splits the resting resources into shards, checks each shard, and
reports. The stored round says which steps are left, so a message may be lost or repeated: a step counts
once, and the schedule sends again what has stalled.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from konverge.drift import compare, shards
from konverge.drift.backstop import catch_up_sources, review_arrivals, wake_overdue
from konverge.drift.report import report
from konverge.drift.survey import survey
from konverge.model.manifest import Key
from konverge.model.round import Checked, Round, Shard, Step, Survey, Totals, new_id
from konverge.model.source import Source
from konverge.runtime import switch
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import SweepOrder
from konverge.store.messaging import MAX_DELAY_SECONDS
from konverge.store.pages import Page
from konverge.topology import SWEEP

# A scheduled round is spread over as long as this takes. It bounds the bill, and the load on each account.
RESOURCES_PER_SECOND = 80
_TRIES = 3
_RETRY_SECONDS = 30
_GAVE_UP = "Its shard of the drift check failed again and again. See the sweep function's logs"

Edit = Callable[[Round], None]
"""What a finished step changes in the round."""


def tick(deployment: Deployment, first: Page, now: float, requests: Sequence[str], at_once: bool) -> Totals:
    """Starts a round with the table's first page, or keeps the present one going."""
    review_arrivals(deployment, switch.keep(deployment, deployment.store.cluster().controls))
    first_step, hurried = new_id(), at_once or bool(requests)

    def edit(current: Round) -> bool:
        if hurried and current.at_once and current.steps:
            # It may have read too early for these. If they replaced it, a stream of them would starve all.
            current.again, current.next_requests = True, sorted({*current.next_requests, *requests})
        elif hurried or not is_under_way(current, now):
            _begin(current, now, hurried, requests)
            current.steps = {first_step: Step(task="survey", sent=True, due=now)}
        for step in current.steps.values():
            if _has_stalled(step, current, now):
                step.sent, step.due, step.began_at = False, now, None
        return True

    current = _change(deployment, edit)
    assert current
    if first_step in current.steps:
        take_step(deployment, first_step, first)
    else:
        wake_overdue(deployment, now)
    failing = any(step.tries > _TRIES for step in current.steps.values())
    return current.previous.having(failing=failing)


def take_step(deployment: Deployment, step_id: str, page: Page | None = None) -> None:
    now = time.time()

    def claim(current: Round) -> bool:
        step = current.steps.get(step_id)
        if step is None or (step.began_at and now < step.began_at + SWEEP.lease_seconds):
            return False
        step.began_at, step.tries, step.sent = now, step.tries + 1, True
        return True

    def release(current: Round) -> bool:
        if step := current.steps.get(step_id):
            step.began_at, step.due, step.sent = None, time.time() + _RETRY_SECONDS, step.tries > _TRIES
        return bool(step)

    def finish(current: Round) -> bool:
        if current.steps.pop(step_id, None) is None:
            return False
        current.progressed_at = time.time()
        edit(current)
        if not current.steps and step.task != "report":
            _add(current, Step(task="report"))
        return True

    if not (claimed := _change(deployment, claim)):
        return
    step = claimed.steps[step_id]
    try:
        edit = _perform(deployment, claimed, step, page)
    except Exception:
        _change(deployment, release)
        if step.tries > _TRIES:
            raise
        logger.exception("A step of the sweep failed, and will be tried again", extra={"task": step.task})
    else:
        _change(deployment, finish)


def _change(deployment: Deployment, edit: Callable[[Round], bool]) -> Round | None:
    """Stores the edit, if it says that it made one, and sends the steps that are near enough for SQS."""
    delays: dict[str, float] = {}

    def edited(current: Round) -> Round | None:
        delays.clear()
        if not edit(current):
            return None
        now = time.time()
        for step_id, step in current.steps.items():
            if not step.sent and step.due - now < MAX_DELAY_SECONDS:
                step.sent, step.due = True, max(now, step.due)
                delays[step_id] = step.due - now
        return current

    changed = deployment.rounds.change(edited)
    deployment.sweeps_queue.send_each((SweepOrder(step=it).model_dump_json(), delays[it]) for it in delays)
    return changed


def is_under_way(current: Round, now: float) -> bool:
    return bool(current.steps) or now < current.ends_at


def _has_stalled(step: Step, current: Round, now: float) -> bool:
    """Its worker died or its message was lost. While others finish, it may only be waiting in the queue."""
    return now > (step.began_at or max(step.due, current.progressed_at)) + SWEEP.lease_seconds


def _begin(current: Round, now: float, at_once: bool, requests: Sequence[str]) -> None:
    current.number += 1
    current.started_at = current.progressed_at = current.ends_at = now
    current.at_once, current.requests = at_once, list(requests)
    current.results, current.again, current.next_requests = [], False, []


def _add(current: Round, *steps: Step) -> None:
    current.steps |= {new_id(): step for step in steps}


def _perform(deployment: Deployment, current: Round, step: Step, page: Page | None) -> Edit:
    match step.task:
        case "survey":
            return _survey(deployment, current, page or deployment.page(bool(current.requests), step.cursor))
        case "split":
            return _split(deployment, current)
        case "check":
            return _check(deployment, current, step)
        case "report":
            return _report(deployment, current)


def _survey(deployment: Deployment, current: Round, page: Page) -> Edit:
    results = deployment.rounds.put(current.number, [survey(deployment, page.read(), current)])

    def edit(current: Round) -> None:
        current.results += results
        _add(current, Step(task="split") if page.is_last else Step(task="survey", cursor=page.cursor))

    return edit


def _split(deployment: Deployment, current: Round) -> Edit:
    resting: dict[str, dict[Key, int]] = defaultdict(dict)
    sources: dict[str, Source] = {}
    reports: dict[str, str] = {}
    found, linked, is_indexed = Checked(), True, True
    for page in deployment.rounds.get(Survey, current.results):
        for scope, weights in page.resting.items():
            resting[scope] |= weights
        sources |= {source.name: source for source in page.sources}
        reports |= page.reports
        found.overdue += page.woken
        found.stuck += page.stuck
        linked &= page.linked_children
        is_indexed &= page.is_indexed
    cluster, now = deployment.store.cluster(), time.time()
    catch_up_sources(deployment, sources, reports, cluster.records)
    if linked:
        deployment.store.index_children(())
    if pause := switch.in_force(deployment, cluster.controls).pause_at(now):
        found.paused = pause.reason
    deployment.rounds.drop_before(current.number)
    result, *names = deployment.rounds.put(current.number, [found, *(() if pause else shards.split(resting))])
    ends_at = current.started_at + sum(map(len, resting.values())) // RESOURCES_PER_SECOND
    span = 0 if current.at_once else max(0, ends_at - now)

    def edit(current: Round) -> None:
        current.results, current.ends_at, current.is_indexed = [result], ends_at, is_indexed
        for index, name in enumerate(names):
            _add(current, Step(task="check", shard=name, due=now + span * index / len(names)))

    return edit


def _check(deployment: Deployment, current: Round, step: Step) -> Edit:
    (shard,) = deployment.rounds.get(Shard, [step.shard])
    if step.tries > _TRIES:
        # They need a person, so the `stuck` alarm counts them.
        checked, left = Checked(stuck=sum(map(len, shard.keys.values()))), None
        compare.leave_unread(checked, shard.keys, _GAVE_UP)
    else:
        checked, left = shards.check(deployment, shard, consistent=bool(current.requests))
    result, *names = deployment.rounds.put(current.number, filter(None, (checked, left)))

    def edit(current: Round) -> None:
        current.results.append(result)
        _add(current, *(Step(task="check", shard=name) for name in names))

    return edit


def _report(deployment: Deployment, current: Round) -> Edit:
    parts = list(deployment.rounds.get(Checked, current.results))
    totals = report(deployment, parts, deployment.store.sweeps(), current.started_at, current.requests)

    def edit(current: Round) -> None:
        current.previous, current.results = totals, []
        if current.again:
            _begin(current, time.time(), True, current.next_requests)
            _add(current, Step(task="survey"))

    return edit
