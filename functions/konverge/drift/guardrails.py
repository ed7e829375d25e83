"""The bucket's copies of the guardrails in force, which bring them back first after a loss of state.

Dispatch writes them, and the sweep mends them.
"""

from collections.abc import Mapping

from botocore.exceptions import BotoCoreError, ClientError

from konverge.model.data import Json
from konverge.model.guardrail import COPIES, copy_key, is_guardrail
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.runtime.deployment import Deployment, logger
from konverge.store.bucket import encode, version_of


def copy_of(record: Record | None) -> Json | None:
    return record.declared.current.model_dump(mode="json") if record and not record.leaving else None


def write_copy(deployment: Deployment, name: str, copy: Json | None) -> None:
    if copy:
        deployment.bucket.write_json(name, copy)
    else:
        deployment.bucket.delete(name)


def mend_copies(
    deployment: Deployment, objects: Mapping[str, str], records: Mapping[Key, Record], is_caught_up: bool
) -> None:
    """Until the table has caught up with the sources, a copy with no record may be one that it has lost."""
    wanted = dict.fromkeys(name for name in objects if is_caught_up and name.startswith(COPIES))
    wanted |= _copies(records)
    stale = [
        name for name, copy in wanted.items() if objects.get(name) != (copy and version_of(encode(copy)))
    ]
    if not stale:
        return
    # Dispatch may have copied a change that came after `records` were read.
    latest = _copies(deployment.store.cluster().records)
    try:
        for name in stale:
            if latest.get(name) == wanted[name]:
                write_copy(deployment, name, wanted[name])
    except (BotoCoreError, ClientError):
        logger.exception("Could not mend the copies of guardrails")


def _copies(records: Mapping[Key, Record]) -> dict[str, Json | None]:
    return {copy_key(key): copy_of(records[key]) for key in records if is_guardrail(key)}
