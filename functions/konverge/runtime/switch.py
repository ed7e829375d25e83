"""The deployment's pause, and noticing that its state table is a restored copy."""

import time
from dataclasses import replace

from konverge.model.control import Controls, Switch
from konverge.model.layout import PAUSE
from konverge.model.record import Pause
from konverge.runtime.deployment import Deployment
from konverge.runtime.messages import Changed
from konverge.store.sources import not_ingested

_RESTORED = "its state table was restored, and may be behind AWS. Look at `konverge plan` first"


def in_force(deployment: Deployment, stored: Controls) -> Controls:
    """A restored table has forgotten what was done since, so it does nothing until someone says so."""
    if stored.switch and not deployment.is_state_table(stored.switch.table):
        pause = Pause(reason=_RESTORED, at=time.time())
        return replace(stored, switch=stored.switch.having(pause=pause, restored_at=pause.at))
    return stored


def keep(deployment: Deployment, stored: Controls) -> Controls:
    """As `in_force`, and stores it: the table learns its identity, and users can see the pause."""
    controls = in_force(deployment, stored)
    if controls.switch is None:
        deployment.store.stamp(Switch(table=deployment.store.identity()))
    elif controls != stored:
        deployment.store.set_switch(controls.switch.having(table=deployment.store.identity()))
    return controls


def catch_up(deployment: Deployment) -> list[str]:
    """Has a restored table read the sources that changed since its backup, and returns them."""
    pause = in_force(deployment, deployment.store.cluster().controls).pause_at(time.time())
    if not pause or pause.reason != _RESTORED:
        return []
    sources = deployment.store.all_sources()
    behind = not_ingested(deployment.sources.versions(), sources)
    deployment.sources_queue.send(Changed(name=name).model_dump_json() for name in behind)
    # One that cannot be read never gets a version.
    unreadable = {name for name, source in sources.items() if source.problems and not source.version}
    return [name for name in behind if name not in unreadable]


def set_pause(deployment: Deployment, pause: Pause | None) -> None:
    """The copy in the bucket outlasts a loss of the table."""
    if pause:
        deployment.bucket.write_json(PAUSE, pause.model_dump())
    else:
        deployment.bucket.delete(PAUSE)
    _store(deployment, pause)


def restore_pause(deployment: Deployment) -> None:
    if copy := deployment.bucket.read(PAUSE):
        pause, now = Pause.model_validate_json(copy.data), time.time()
        if pause.holds(now) and not in_force(deployment, deployment.store.cluster().controls).pause_at(now):
            _store(deployment, pause)


def _store(deployment: Deployment, pause: Pause | None) -> None:
    restored_at = in_force(deployment, deployment.store.cluster().controls).restored_at
    deployment.store.set_switch(
        Switch(table=deployment.store.identity(), pause=pause, restored_at=restored_at)
    )
