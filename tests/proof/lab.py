"""A sandbox in which a run depends on nothing but its seed, and which can be forked at any call."""

import gc
import json
import logging
import os
import random
import resource
import tempfile
import time
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import Context, copy_context
from unittest.mock import patch

from moto.moto_api._internal import mock_random

from konverge.runtime.deployment import logger
from konverge_sandbox import functions
from konverge_sandbox.sandbox import Sandbox
from konverge_sandbox.strict.cloudcontrol import handlers
from tests.proof.census import CLOUD_CONTROL
from tests.proof.deliveries import Deliveries
from tests.proof.parts import GENERATED, NO_SUCH_KEY, SECRET
from tests.support.site import Site

START = 1_800_000_000
CALL_SECONDS = 0.01
# Several times what the longest run needs.
_MAX_CALLS, _MAX_CPU_SECONDS = 15_000, 120
OURS = ("dynamodb", "events", "s3", "sqs", "stepfunctions")
_TRACE_WIDTH = 200
_REFUSALS = {
    CLOUD_CONTROL[kind]: (lambda model: model.get("KmsKeyId") == NO_SUCH_KEY, "The KMS key does not exist")
    for kind in ("LogGroup", "SecretsManagerSecret")
}


class Broken(BaseException):
    """A promise, by its number. Not an Exception, so that it gets out of a handler."""

    def __init__(self, promise, what):
        super().__init__(f"promise {promise}: {what}")
        self.promise = promise


class Lab:
    def __init__(self, box):
        self.box, self.cloud, self.bucket = box, box.cloud, box.settings.bucket
        self.log, self.deliveries = [], Deliveries()
        self._tracing = False
        self.chance = random.Random()

    def start(self, seed=0):
        """From an empty account."""
        self.reseed(seed)
        self.box.reset()
        self.cloud.clock.freeze(START)
        self.cloud.world.timeline.catch_up()
        self.log.clear()
        self.deliveries.clear()
        self.cloud.control.rewrite(CLOUD_CONTROL["CognitoUserPoolClient"], _with_client_secret)
        self.watchers = self.box._functions.watchers
        self.watchers.append(self._take_time)
        self.pollers = self.box._plane.pollers
        self.cloud.client("secretsmanager").create_secret(Name="db", SecretString=SECRET)

    def reseed(self, seed):
        for source in (random, mock_random, self.chance):
            source.seed(seed)

    def watch(self, watcher):
        """What it calls in AWS counts as somebody else's."""
        self.watchers.append(lambda *call: Context().run(watcher, *call))

    def trace(self):
        """Print each call as it is made, and each line of the log."""

        def show(worker, service, operation, when):
            call = (
                next(call for call in reversed(self.cloud.calls) if call.caller) if when == "after" else None
            )
            if call:
                subject = call.params.get("Key") or call.params.get("Entries") or call.params
                told = f"{worker.function.name} {operation} {call.error or ''} {subject}"
                print(f"{time.time() - START:9.2f}{'  ' if service in OURS else ' *'} {told[:_TRACE_WIDTH]}")

        self.watchers.insert(0, show)
        self._tracing = True

    def _take_time(self, worker, service, operation, when):
        if when == "before":
            self.cloud.clock.advance(CALL_SECONDS)
        if len(self.cloud.calls) > _MAX_CALLS:
            raise Broken(3, f"{_MAX_CALLS} calls, and it has not come to rest")

    def step(self):
        """One invocation for each trigger that has something due."""
        return self.box._round(time.time())

    def schedule_sweep(self):
        self.box._schedule()

    def lose_state(self):
        Site(self.box).lose_state()

    def wait(self, seconds):
        end = time.time() + seconds
        self.box.settle(seconds)
        self.box.advance(max(0, end - time.time()))

    def _keep(self, record):
        fault = traceback.format_exception(record.exc_info[1]) if record.exc_info else ()
        extras = [str(value) for name, value in vars(record).items() if name not in _PLAIN_RECORD]
        self.log.append(" ".join([record.getMessage(), *extras, *fault]))
        if self._tracing:
            print(f"{time.time() - START:9.2f} > {self.log[-1]}")
        return False


_PLAIN_RECORD = vars(logging.makeLogRecord({})).keys()


def _with_client_secret(model):
    """One that can be searched for, and that tells whose it is."""
    return model | {"ClientSecret": f"{model['UserPoolId']}|{model['ClientId']}:{GENERATED}"}


def _run_now(pool, work, *given, **named):
    done = Future()
    try:
        done.set_result(copy_context().run(work, *given, **named))
    except Exception as error:
        done.set_exception(error)
    return done


@contextmanager
def opened():
    with Sandbox() as box, ExitStack() as stack:
        lab = Lab(box)
        for target, name, stand_in in (
            (ThreadPoolExecutor, "submit", _run_now),
            (os, "urandom", lab.chance.randbytes),
            (random, "_urandom", lab.chance.randbytes),
            (time, "monotonic", lambda: time.time()),
            (time, "sleep", box.advance),
        ):
            stack.enter_context(patch.object(target, name, stand_in))
        stack.enter_context(patch.dict(handlers._REFUSALS, _REFUSALS))
        stack.enter_context(lab.deliveries.followed())
        logger.setLevel("INFO")
        for each in (logging.getLogger(logger.name), functions.log):
            each.addFilter(lab._keep)
            stack.callback(each.removeFilter, lab._keep)
        yield lab


class Forks:
    """Copies of this process, a few at a time. Each ends by reporting one result."""

    def __init__(self, jobs, tell=lambda label, result: None):
        self.label = None
        """In a copy, what it was made for."""
        self._jobs, self._running = jobs, {}
        self._results, self._tell = [], tell

    def split(self, label):
        """Returns True in the copy."""
        self._reap(self._jobs - 1)
        state, file = random.getstate(), tempfile.TemporaryFile()  # noqa: SIM115
        if process := os.fork():
            self._running[process] = label, file
            return False
        # A collection would touch, and so duplicate, every page.
        gc.disable()
        # A loop that makes no call would otherwise hold up the whole run.
        resource.setrlimit(resource.RLIMIT_CPU, (_MAX_CPU_SECONDS, _MAX_CPU_SECONDS))
        random.setstate(state)
        self.label, self._file = label, file
        return True

    def report(self, result):
        self._file.write(json.dumps(result).encode())
        self._file.flush()
        os._exit(0)

    def results(self):
        self._reap(0)
        return self._results

    def _reap(self, leaving):
        while len(self._running) > leaving:
            label, file = self._running.pop(os.wait()[0])
            with file:
                file.seek(0)
                result = json.loads(file.read() or '{"fault": "the process died"}')
            self._results.append((label, result))
            self._tell(label, result)


def outcome_of(run):
    """What `run` returns, or the fault that it met."""
    try:
        return run()
    except Broken as broken:
        return {"fault": str(broken), "promise": broken.promise}
    except Exception:
        return {"fault": traceback.format_exc()}
