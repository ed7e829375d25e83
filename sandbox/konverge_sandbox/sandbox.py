"""Local AWS with konverge running in it: the pump that carries events to the real handlers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Self
from unittest.mock import patch

from konverge.handlers.runtime import deployment
from konverge.model.data import Json
from konverge.model.enabled_types import EVERY_TYPE
from konverge.model.settings import (
    DEFAULT_GRACE_SECONDS,
    DEFAULT_REMOVAL_LIMIT,
    DEFAULT_SWEEP_MINUTES,
    Settings,
)
from konverge.topology import SCHEDULED_SWEEP, SWEEPS, TRAIL
from konverge_sandbox import backends
from konverge_sandbox.callers import Moment
from konverge_sandbox.cloud import Cloud
from konverge_sandbox.control_plane import ControlPlane, settings_for
from konverge_sandbox.functions import Crash, Functions, deployed, function_arn
from konverge_sandbox.machine import Execution, Invocation
from konverge_sandbox.triggers import NEVER, DeadLetter

# A drain this long is a loop: handlers that keep waking each other with no delay.
_MAX_ROUNDS = 2000
# How many calls, events, errors and executions a sandbox remembers while it serves.
_REMEMBERED = 5000


class Sandbox:
    settings: Settings

    def __init__(
        self,
        port: int = 0,
        target: str | None = None,
        grace_seconds: int = DEFAULT_GRACE_SECONDS,
        removal_limit: int = DEFAULT_REMOVAL_LIMIT,
        cloud_control_services: str = EVERY_TYPE,
    ) -> None:
        self.cloud = Cloud(port, target=target)
        self._choices = (grace_seconds, removal_limit, cloud_control_services)
        self._pumping = threading.RLock()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.cloud)
            self.settings = settings_for(self.cloud, *self._choices)
            stack.enter_context(deployed(self.settings))
            self.reset()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._pumping:
            self._stack.close()

    @property
    def events(self) -> list[Json]:
        """What konverge put on EventBridge, as a rule's target would get it."""
        return self._plane.events

    @property
    def errors(self) -> list[Exception]:
        """What handlers raised."""
        return self._functions.errors

    @property
    def crashes(self) -> list[Crash]:
        """The crashes that have not happened yet."""
        return self._functions.crashes

    @property
    def executions(self) -> list[Execution]:
        """Those of the state machine, oldest first."""
        with self.cloud.lock:
            return list(self._plane.machine.executions.values())

    def fail_executions(self) -> None:
        """End the running executions as FAILED. Their names stay taken."""
        with self.cloud.lock:
            self._plane.machine.fail_all()

    def lose_executions(self) -> None:
        """Forget the running executions, as if they had never been started."""
        with self.cloud.lock:
            self._plane.machine.lose_all()

    def dead_letters(self) -> list[DeadLetter]:
        with self.cloud.lock:
            return [letter for poller in self._plane.pollers for letter in poller.dead_letters()]

    def reset(self) -> None:
        """Empty AWS and a fresh control plane, at the same endpoint and under the same names."""
        with self._pumping, self.cloud.lock:
            self.cloud.reset()
            self._plane = ControlPlane(self.cloud, self.settings)
            self._functions = Functions(self.settings)
            deployment().accounts.forget()
            deployment().last_reports.clear()
            vars(deployment()).pop("digest_key", None)
            vars(deployment())["_table_seen"] = ("", 0.0)

    def advance(self, seconds: float) -> None:
        self.cloud.clock.advance(seconds)
        self.cloud.activity.set()

    def drain(self) -> None:
        """Deliver what is due now, and whatever follows from it with no delay."""
        self._drain(lambda: None)

    def settle(self, seconds: float = 900, on_step: Callable[[], object] = lambda: None) -> None:
        """Drain and jump to the next message or poll, until none is pending or that much time has passed.

        `on_step` is called after each round of invocations.
        """
        deadline = time.time() + seconds
        self._drain(on_step)
        while (due := self._due()) != NEVER and time.time() < deadline:
            # The extra millisecond makes up for rounding.
            self.advance(max(0, min(due, deadline) - time.time()) + 0.001)
            self._drain(on_step)

    def sweep(self) -> None:
        self._schedule()
        self.drain()

    def start_trail(self) -> None:
        """From now until a reset, writes in every account and region reach the deployment as events."""
        self.cloud.trail.is_logging = True

    def expire(self, key: str) -> None:
        """Remove an object as a lifecycle rule does."""
        with self.cloud.lock:
            self._plane.expire(key)
        self.cloud.activity.set()

    @contextmanager
    def lose_events(self) -> Iterator[None]:
        """The S3 notifications and stream records caused inside it are never delivered."""
        with patch.object(self._plane, "losing_events", True):
            yield

    def crash(self, service: str, operation: str, when: Moment = "before", skip: int = 0) -> None:
        """Kill the handler that makes this call, once, after letting `skip` such calls pass."""
        self._functions.crash(service, operation, when, skip)

    def serve(self, stop: threading.Event) -> None:
        """Pump in real time, and sweep on the schedule, until `stop` is set."""
        activity = self.cloud.activity

        def wake_to_stop() -> None:
            stop.wait()
            activity.set()

        threading.Thread(target=wake_to_stop, daemon=True).start()
        period = DEFAULT_SWEEP_MINUTES * 60
        sweep_at = time.time() + period
        while True:
            activity.clear()
            if stop.is_set():
                return
            if time.time() >= sweep_at:
                sweep_at = time.time() + period
                self._schedule()
            if not self._round(time.time()):
                self._trim()
                activity.wait(min(self._due(), sweep_at) - time.time())

    def _drain(self, on_step: Callable[[], object]) -> None:
        # The time is read once, so that a slow machine delivers no more than a quick one.
        now = time.time()
        # Back-off and pacing move the clock rather than keeping a test waiting.
        with (
            patch("botocore.endpoint.time", SimpleNamespace(sleep=self.advance)),
            patch("konverge.aws.pacing.sleep", self.advance),
        ):
            for _ in range(_MAX_ROUNDS):
                if not self._round(now):
                    return
                on_step()
        raise RuntimeError(f"the handlers are still waking each other after {_MAX_ROUNDS} rounds")

    def _round(self, now: float) -> bool:
        """Give each trigger one batch and each execution one task, and say whether any had one."""
        busy = False
        with self._pumping:
            for poller in self._plane.pollers:
                with self.cloud.lock:
                    batch = poller.take(now)
                if batch:
                    busy = True
                    failed = self._functions.invoke(poller.function, batch.records, batch.ids)
                    with self.cloud.lock:
                        batch.finish(failed)
            with self.cloud.lock:
                events = self.cloud.trail.take(now)
            for event in events:
                self._functions.run_task(Invocation(function_arn(self.settings, TRAIL), event))
            with self.cloud.lock:
                tasks = self._plane.machine.take(now)
            for name, invocation in tasks.items():
                outcome = self._functions.run_task(invocation)
                with self.cloud.lock:
                    self._plane.machine.resume(name, outcome)
        return busy or bool(events or tasks)

    def _due(self) -> float:
        with self.cloud.lock:
            return min(it.due() for it in (self._plane.machine, self.cloud.trail, *self._plane.pollers))

    def _schedule(self) -> None:
        with self.cloud.lock:
            self._plane.send(SWEEPS, SCHEDULED_SWEEP)

    def _trim(self) -> None:
        with self.cloud.lock:
            for history in (self.cloud.calls, self.events, self.errors):
                del history[:-_REMEMBERED]
            self._plane.machine.trim(_REMEMBERED)
            backends.release_garbage()
