"""What konverge itself puts on its queues."""

from collections.abc import Iterator

from pydantic import ValidationError

from konverge.model.manifest import Key, Model


class Touch(Model):
    """A wake-up that says who changed the resource outside konverge."""

    key: Key
    actor: str
    action: str
    at: float


def wake_ups_in(body: str) -> Iterator[tuple[Key, Touch | None]]:
    """A message on the work queue has a key or a `Touch` on each line."""
    for line in body.split("\n"):
        try:
            touch = Touch.model_validate_json(line)
        except ValidationError:
            yield Key(line), None
        else:
            yield touch.key, touch


def namespace_of(body: str) -> str:
    """The namespace that all of a work message's wake-ups are in, or "" if they are in several."""
    first, *others = {key.namespace for key, _ in wake_ups_in(body)}
    return "" if others else first


class Changed(Model):
    """A hint that a source or a request deserves a look."""

    name: str
    expired: bool | None = None
    """Whether a lifecycle rule removed it. None where no event says."""
    unheeded: str | None = None
    """The version that the event announced, if that asks to keep something."""
    republish: bool = False
    """Its status object is out of date."""


class SavedBatches(Model):
    """Asks ingest to finish batches of the stream that wait in the bucket."""

    batches: list[str]
    """Their keys."""
    found: int = 0
    """For the alarm: how many a sweep has found there."""


class SweepOrder(Model):
    request: str | None = None
    """The key of the `sync` request to answer."""
    at_once: bool = False
    """A large deployment starts over, and does not spread the check over time."""
    step: str | None = None
    """The id of a step of the round that is under way."""


REVIEW_REMOVALS = '{"review": "removals"}'


class RemovalsDue(Model):
    """Asks for a review of removals, unless one has begun since `due`."""

    due: float


class ArrivalsDue(Model):
    """Asks for a review of the arrivals of new namespaces."""

    arrivals_at: float
    """The time that an earlier review chose for it, or 0 if it is to be at once."""


REVIEW_ARRIVALS = '{"arrivals_at": 0}'
