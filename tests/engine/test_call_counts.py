"""What five team stacks cost in calls. `make bench` counts fifty, whose batches are fuller."""

import random
import time

from bench import load
from bench.usage import managed, own

STACKS = 5
# Managed and own calls.
LIMITS = {
    "create": (100, 320),
    "check for drift": (17, 6),
    "upload unchanged": (0, 3),
    "change a role": (3, 24),
    "delete": (104, 440),
}


def test_the_life_of_five_stacks_stays_within_its_calls(site, configure):
    random.seed(0)
    site.cloud.clock.freeze(time.time())
    configure(grace_seconds=0, removal_limit=STACKS * load.STACK_SIZE)
    spent = {}

    def measure(title, act, ready=STACKS * load.STACK_SIZE):
        with site.calls() as calls:
            act()
            site.settle()
        assert [record.ready for record in site.store.snapshot().records.values()] == [True] * ready
        spent[title] = (len(managed(calls)), len(own(calls)))
        return calls

    def upload(number, **changes):
        site.upload(*load.stack(number, **changes), key=load.source(number))

    measure("create", lambda: [upload(number) for number in range(STACKS)])
    site.box.advance(300)
    site.sweep()
    sweep = measure("check for drift", site.box.sweep)
    measure("upload unchanged", lambda: upload(0))
    measure("change a role", lambda: upload(0, IAMRole={"description": "changed"}))
    measure("delete", lambda: [site.remove(load.source(number)) for number in range(STACKS)], ready=0)

    # One item for the region, and one for IAM.
    assert [call.params["Item"]["pk"] for call in sweep if call.is_write] == [{"S": "_sweeps"}] * 2
    over = {it: calls for it, calls in spent.items() if any(map(int.__gt__, calls, LIMITS[it]))}
    assert not over, str(spent)
