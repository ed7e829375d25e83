"""One walk through all of history, a part in each sweep, for the entries that no record leads to."""

import time

from konverge.kinds.registry import kind_of
from konverge.model.history import Entry, Walk
from konverge.model.manifest import Key
from konverge.runtime.deployment import Deployment, logger
from konverge.scrub.old_history import Unquoter

PAGE_ENTRIES, MOST_PAGES = 200, 25
# No page is begun after this, since the drift check needs the time.
_SECONDS = 10


class _TooEarly(Exception):
    """No sweep has run on this table. If it replaces a lost one, living resources have no record yet."""


def scrub_leftovers(deployment: Deployment, seen: Walk | None) -> None:
    """`seen` is how far it has got, if the sweep has come across that."""
    try:
        _go_on(deployment, seen or deployment.store.history_walk())
    except _TooEarly:
        logger.info("Old history is scrubbed once the sources have been read")
    except Exception:
        logger.exception("Could not scrub old history. The next sweep tries again")


def _go_on(deployment: Deployment, walk: Walk) -> None:
    deadline = time.monotonic() + _SECONDS
    for _ in range(MOST_PAGES):
        if walk.is_done or time.monotonic() > deadline:
            return
        cursor = deployment.history.rewrite_page(walk.cursor, PAGE_ENTRIES, lambda it: _clean(deployment, it))
        walk = Walk(cursor=cursor, is_done=cursor is None)
        deployment.store.save_history_walk(walk)


def _clean(deployment: Deployment, entries: list[tuple[Key, Entry]]) -> list[Entry]:
    """Only format 1 wrote entries with no id. Reconcile sees to those of an unscrubbed record."""
    records = deployment.store.records(old := {key for key, entry in entries if not entry.id})
    if old - records.keys() and not deployment.store.cluster().controls.switch:
        raise _TooEarly

    def clean(key: Key, entry: Entry) -> Entry:
        record = records.get(key)
        if entry.id or (record and record.state.unscrubbed):
            return entry
        return (Unquoter.of(record, kind_of(record)) if record else Unquoter()).entry(entry)

    return [clean(*each) for each in entries]
