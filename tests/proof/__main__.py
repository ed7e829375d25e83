"""Runs the crash points and the histories, and prints the counts. See docs/contributing/reliability.md."""

import argparse
import gc
import os
import random
import sys
from collections import Counter
from contextlib import nullcontext

from konverge.drift import shards
from konverge.store import pages
from tests.proof.crashes import Life, points_in
from tests.proof.histories import CASTS, block_of, with_losses
from tests.proof.lab import Forks, opened, outcome_of
from tests.proof.mutants import MUTANTS, STORIES
from tests.proof.parts import with_needs
from tests.proof.simulation import Simulation
from tests.support.tuning import tune

HISTORIES = 1000
_SHARDED_EVERY, _LOSING_EVERY = 5, 4
_STARTED = os.times().elapsed


def crash(lab, options):
    step, at_a_call, _ = (options.point or "").partition(":")
    rehearsal = Life(lab, trace=options.trace and not at_a_call)
    if failure := rehearsal.run(step):
        _tell(options, f"--point {failure['step']}", failure, "the undisturbed life")
        return [failure]
    if step in dict(rehearsal.calls.keys()) and not at_a_call:
        return []
    every = dict(points_in(rehearsal.calls))
    chosen = [point for point, distinct in every.items() if distinct and point.step.startswith(options.steps)]
    if options.managed:
        chosen = [it for it in chosen if rehearsal.calls[it.step, it.call].changes_a_resource]
    if options.point:
        chosen = [point for point in every if str(point) == options.point]
    elif options.crashes is not None:
        chosen = random.Random(options.seed).sample(chosen, min(options.crashes, len(chosen)))

    if not chosen:
        sys.exit("There is no such crash point")

    def tell(point, result):
        call = rehearsal.calls[point.step, point.call]
        _tell(options, f"--point {point}", result, f"a crash at {call.function}'s {call.operation}")

    forks = Forks(options.jobs, _with_progress(tell, len(chosen), "crash points"))
    steps = {point.step for point in chosen}
    last = next(point.step for point in reversed(every) if point.step in steps)
    Life(lab, forks, chosen, rehearsal.calls, options.trace).run(last)
    results = forks.results()

    kills = [point for point in every if point.mishap != "lost"]
    print(f"{len(rehearsal.calls)} calls, {len(every)} crash points")
    print(f"  {len(kills)} kills, which leave {sum(every[point] for point in kills)} different worlds")
    print(f"  {len(every) - len(kills)} lost responses")
    print(f"{len(results)} run")
    _tally(results)
    return [result for _, result in results]


def simulate(lab, options):
    numbers = (
        [options.history]
        if options.history is not None
        else range(options.first, options.first + options.histories)
    )

    def tell(number, result):
        _tell(options, f"--history {number}{' --losing' * options.losing}", result, "a history")

    forks, drawn = Forks(options.jobs, _with_progress(tell, len(numbers), "histories")), {}
    for number in numbers:
        drawn = drawn if number in drawn else block_of(number, numbers[-1])
        steps = drawn[number]
        if options.losing or number % _LOSING_EVERY == 0:
            steps = with_losses(number, steps)
        steps = _shrunk(lab, number, steps) if options.shrink else steps
        _play(lab, forks, number, steps, options.trace)
    results = sorted(forks.results())
    print(f"{len(results)} histories")
    _tally(results)
    return [result for _, result in results]


def mutate(lab, options):
    """Each story has to pass with its safeguard, and to break its promise without."""
    results = []
    for name, (promise, words, steps) in STORIES.items():
        intact = _played(lab, 0, steps)
        _tell(options, f"--story {name}", intact, "a story")
        with MUTANTS[name]():
            broken = _played(lab, 0, steps)
        if broken.get("promise") == promise and words in broken["fault"]:
            print(f"Without the {name}: caught by promise {promise}")
            results.append(intact)
        else:
            results.append({"fault": f"NOT CAUGHT by promise {promise}: {broken}"})
            _tell(options, f"--story {name} --without {name}", results[-1], "a story without its safeguard")
    return results


def replay_story(lab, options):
    result = _played(lab, 0, STORIES[options.story][2], trace=True)
    _tell(options, f"--story {options.story}", result, "a story")
    return [result]


def _warm_up(lab):
    """Imports and clients are made once, here, and not in every copy."""
    kinds = with_needs(kind for cast in CASTS for kind in cast)
    lab.start()
    outcome_of(Simulation(lab, [("begin", kinds, True, 0), ("declare", kinds, "a")]).run)
    lab.start()
    # Most of what exists by now lives until the end, so the garbage collector need not visit it.
    gc.freeze()


def _play(lab, forks, number, steps, trace=False):
    if forks.split(number):
        lab.reseed(number)
        if number % _SHARDED_EVERY == _SHARDED_EVERY - 1:
            # Only in this copy of the process. It then counts as a large deployment.
            pages.PAGE_ITEMS, shards.SHARD_WEIGHT = 15, 12
        if trace:
            print(*steps, sep="\n")
            lab.trace()
        forks.report(outcome_of(Simulation(lab, steps).run))


def _played(lab, number, steps, trace=False):
    forks = Forks(1)
    _play(lab, forks, number, steps, trace)
    return forks.results()[0][1]


def _shrunk(lab, number, steps):
    """Without every step that the fault does not need."""
    promise = _played(lab, number, steps).get("promise")
    for index in reversed(range(1, len(steps))) if promise else ():
        fewer = steps[:index] + steps[index + 1 :]
        steps = fewer if _played(lab, number, fewer).get("promise") == promise else steps
    return steps


def _tell(options, replay, result, where):
    if fault := result.get("fault"):
        without = f" --without {options.without}" if options.without else ""
        print(f"FAULT in {where}\n  {fault}\n  Replay: {sys.executable} -m tests.proof {replay}{without}")


def _with_progress(tell, total, noun):
    """Also prints the counts so far, about twenty times in a long run."""
    counts = Counter()

    def count(label, result):
        tell(label, result)
        counts.update(done=1, faults="fault" in result)
        if counts["done"] % max(total // 20, 50) == 0:
            minutes = (os.times().elapsed - _STARTED) / 60
            print(f"{counts['done']} of {total} {noun} after {minutes:.1f} min, {counts['faults']} faults")

    return count


def _tally(results):
    counts = Counter()
    for _, result in results:
        counts.update({note: count for note, count in result.items() if note not in ("fault", "promise")})
    for note, count in sorted(counts.items()):
        print(f"  {count:6} {note}")
    print(f"  {sum('fault' in result for _, result in results):6} faults")


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.proof", description=__doc__)
    add = parser.add_argument
    add("--crashes", type=int, metavar="N", help="a sample of the crash points, not all")
    add("--seed", type=int, default=0, help="of that sample")
    add("--steps", default="", metavar="PREFIX", help="only the crash points of these steps, such as create")
    add("--managed", action="store_true", help="only those at writes to managed services")
    add("--histories", type=int, default=HISTORIES, metavar="N")
    add("--first", type=int, default=0, metavar="N", help="the number of the first history")
    add("--losing", action="store_true", help="lose the state table in every history")
    add("--point", help="replay this crash point, or this step of the undisturbed life, with a trace")
    add("--history", type=int, metavar="N", help="replay this history, with a trace")
    add("--shrink", action="store_true", help="first drop the steps that its fault does not need")
    add("--story", choices=STORIES, help="replay the history that depends on this safeguard, with a trace")
    add("--without", choices=MUTANTS, help="take a safeguard out of konverge")
    add("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.trace = bool(options.point or options.story) or options.history is not None
    return options


def main():
    if os.environ.get("PYTHONHASHSEED") != "0":
        # The order of sets has to repeat too.
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "PYTHONHASHSEED": "0"})
    sys.stdout.reconfigure(line_buffering=True)
    tune()
    options, results = _options(), []
    with opened() as lab, MUTANTS[options.without]() if options.without else nullcontext():
        # Histories come first, so that each starts from the same process as its replay does.
        _warm_up(lab)
        if options.story:
            results += replay_story(lab, options)
        if options.history is not None or (options.histories and not options.trace):
            results += simulate(lab, options)
        if not (options.trace or options.without):
            results += mutate(lab, options)
        if options.point or (options.crashes != 0 and not options.trace):
            results += crash(lab, options)
    faults = sum("fault" in result for result in results)
    print(f"\n{faults} faults in all, after {sum(os.times()[:4]):.0f} s of CPU")
    return bool(faults)


sys.exit(main())
